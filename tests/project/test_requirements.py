"""The three lists of packages describe one course."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def is_pin(line):
    return line and not line.startswith("#")


def version_of(pin):
    return str(pin.specifier).removeprefix("==")


def test_conda_asks_for_the_same_ranges():
    conda = (
        (ROOT / "environment.yml")
        .read_text(encoding="utf-8")
        .replace("matplotlib-base", "matplotlib")
        .replace("jupyter_client", "jupyter-client")
    )
    for needed in PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]:
        assert f"- {needed}\n" in conda or Requirement(needed).marker  # which concerns wheels


def test_every_range_has_a_pin_inside_it():
    pins = [
        Requirement(line)
        for line in (ROOT / "constraints.txt").read_text(encoding="ascii").splitlines()
    ]
    extras = [name for names in PROJECT["optional-dependencies"].values() for name in names]
    for needed in map(Requirement, PROJECT["dependencies"] + extras):
        inside = [version_of(pin) in needed.specifier for pin in pins if pin.name == needed.name]
        assert any(inside) and (all(inside) or needed.marker), needed


def test_installing_on_colab_leaves_its_packages_alone():
    lines = (ROOT / "tests" / "platforms" / "colab.txt").read_text(encoding="ascii").splitlines()
    colab = {pin.name: version_of(pin) for pin in map(Requirement, filter(is_pin, lines))}
    needed = [n for n in map(Requirement, PROJECT["dependencies"]) if n.name in colab]
    assert [n.name for n in needed if colab[n.name] not in n.specifier] == ["scikit-learn"]
