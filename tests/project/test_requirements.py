"""The three lists of packages describe one course."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def test_conda_asks_for_the_same_ranges():
    conda = (
        (ROOT / "environment.yml")
        .read_text(encoding="utf-8")
        .replace("matplotlib-base", "matplotlib")
        .replace("jupyter_client", "jupyter-client")
    )
    for needed in PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]:
        assert f"- {needed}\n" in conda


def test_every_range_has_a_pin_inside_it():
    pins = [
        Requirement(line)
        for line in (ROOT / "constraints.txt").read_text(encoding="ascii").splitlines()
    ]
    extras = [name for names in PROJECT["optional-dependencies"].values() for name in names]
    for needed in map(Requirement, PROJECT["dependencies"] + extras):
        versions = [
            str(pin.specifier).removeprefix("==") for pin in pins if pin.name == needed.name
        ]
        assert versions and all(version in needed.specifier for version in versions), needed
