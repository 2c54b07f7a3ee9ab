"""Where make installs."""

import os
import subprocess
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("name", "is_root", "is_used"),
    [("base", True, False), ("", True, False), ("mine", False, True)],
)
def test_only_a_conda_environment_other_than_base_is_installed_into(
    tmp_path, name, is_root, is_used
):
    prefix = tmp_path / "my conda"
    (prefix / ("condabin" if is_root else "bin")).mkdir(parents=True)
    env = os.environ | {"CONDA_PREFIX": str(prefix), "CONDA_DEFAULT_ENV": name, "MAKEFLAGS": ""}
    plan = subprocess.check_output(["make", "-n", "lab"], cwd=Path(__file__).parents[2], env=env)
    assert (b"my conda" in plan, b"-c constraints.txt" in plan) == (is_used, not is_used)
