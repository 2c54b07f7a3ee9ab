"""The compiled loop is cached, shared between kernels, and optional to store."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import trainwell

PROGRAM = """
from trainwell import SingleLayerRegressor
from trainwell.models import loop
model = SingleLayerRegressor(epochs=5000).fit([[0], [1], [2]], [1, 3, 5])
print(round(model.coef_[0], 3), "cached" if loop.train.stats.cache_hits else "compiled")
"""


def launch(**env):
    command = [sys.executable, "-c", PROGRAM]
    return subprocess.Popen(command, env=os.environ | env, stdout=subprocess.PIPE, text=True)


def test_two_kernels_may_start_together_and_a_third_reuses_their_work(tmp_path):
    together = [launch(NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2)]
    assert [kernel.communicate()[0].split()[0] for kernel in together] == ["2.0", "2.0"]
    assert launch(NUMBA_CACHE_DIR=str(tmp_path)).communicate()[0] == "2.0 cached\n"


def test_it_works_with_nowhere_to_keep_the_cache(tmp_path):
    (tmp_path / "file").touch()  # not even root can make a folder inside a file
    kernel = launch(
        NUMBA_CACHE_DIR=str(tmp_path / "file" / "cache"),
        NUMBA_CACHE_LOCATOR_CLASSES="UserProvidedCacheLocator",
    )
    assert kernel.communicate()[0] == "2.0 compiled\n"


def test_a_change_in_another_file_is_not_hidden_by_the_cache(tmp_path):
    package = Path(trainwell.__file__).parent
    shutil.copytree(package, tmp_path / "trainwell", ignore=shutil.ignore_patterns("__pycache__"))
    program = """
from trainwell import SingleLayerRegressor
print(SingleLayerRegressor(0.125, epochs=1).fit([[1]], [1]).intercept_)
"""

    def first_step():
        return float(subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path))

    assert first_step() == 0.25
    losses = tmp_path / "trainwell" / "models" / "losses.py"  # its steps are inlined in loop.py
    source = losses.read_text(encoding="utf-8")
    losses.write_text(source.replace("= 2 * (z[model]", "= 1.0 * (z[model]"), encoding="utf-8")
    assert first_step() == 0.125
