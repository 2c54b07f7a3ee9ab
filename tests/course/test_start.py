import json
import os
import subprocess
import sys
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from trainwell.course import start
from trainwell.course.cli import main
from trainwell.course.lessons import all_lessons, fingerprint

SCALING = "03_scaling.ipynb"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "나의 course"


@pytest.fixture
def release(folder, monkeypatch, capsys):
    """Start a release whose lesson 03 ends with this text. Return what is printed."""
    original = dict(start.course_files())[SCALING]

    def run(text):
        lesson = deepcopy(original)
        lesson.cells[-1].source += text
        monkeypatch.setattr(start, "course_files", lambda: [(SCALING, lesson)])
        assert main(["start", str(folder), "--no-lab"]) == 0
        return capsys.readouterr().out

    return run


def edit(path, text):
    notebook = nbformat.read(path, 4)
    notebook.cells.append(new_code_cell(text))
    nbformat.write(notebook, path)
    return path.read_bytes()


def endings(folder):
    return {path.name: nbformat.read(path, 4).cells[-1].source[-2:] for path in all_lessons(folder)}


def test_a_second_start_keeps_edits_and_restores_what_is_missing(folder, capsys):
    assert main(["start", str(folder), "--no-lab"]) == 0
    first, second, *_ = all_lessons(folder)
    first.write_text("mine")
    second.unlink()
    assert main(["start", str(folder), "--no-lab"]) == 0
    assert first.read_text() == "mine"
    assert capsys.readouterr().out.endswith(f"start again:\n  {first.name}\n")
    assert [path.name for path in all_lessons(folder)] == [path.name for path in all_lessons()]
    assert nbformat.read(second, 4).cells[0].source.startswith("# 01")


def test_an_untouched_copy_is_brought_up_to_date_and_kept_out_of_sight(folder, release):
    release("v1")
    before = edit(folder / SCALING, "")  # the empty cell that Shift+Enter leaves at the end
    assert "1 brought up to date" in release("v2")
    assert endings(folder) == {SCALING: "v2"}
    assert (folder / start.EARLIER / SCALING).read_bytes() == before


def test_an_edited_copy_gets_each_new_version_beside_it_once(folder, release):
    release("v1")
    mine = edit(folder / SCALING, "me")
    assert "beside" not in release("v1")
    assert "03_scaling-new.ipynb" in release("v2")
    assert "beside" not in release("v2")
    release("v3")
    assert endings(folder) == {SCALING: "me", "03_scaling-new.ipynb": "v3"}

    edit(folder / "03_scaling-new.ipynb", "us")
    release("v3")
    release("v4")
    expected = {SCALING: "me", "03_scaling-new.ipynb": "us"}
    assert endings(folder) == expected | {"03_scaling-new-2.ipynb": "v4"}
    (folder / "03_scaling-new-2.ipynb").unlink()
    release("v4")
    assert endings(folder) == expected
    assert (folder / SCALING).read_bytes() == mine


def test_the_new_version_may_be_renamed_to_take_the_old_ones_place(folder, release):
    release("v1")
    edit(folder / SCALING, "me")
    release("v2")
    (folder / "03_scaling-new.ipynb").replace(folder / SCALING)
    release("v3")
    assert endings(folder) == {SCALING: "v3"}


@pytest.mark.parametrize("record", ["", "[1]", "{}", '{"03_scaling.ipynb": null}'])
def test_without_a_record_nothing_is_replaced(folder, release, record):
    release("v1")
    (folder / start.RECORD).write_text(record)
    release("v2")
    assert endings(folder) == {SCALING: "v1", "03_scaling-new.ipynb": "v2"}


def test_a_notebook_that_was_cut_short_does_not_pass_for_the_learners(folder, release):
    folder.mkdir()
    (folder / SCALING).write_text('{"cells": [')
    assert "03_scaling-new.ipynb" in release("v1")
    (folder / SCALING).write_text("")
    release("v1")
    assert endings(folder)[SCALING] == "v1"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no limit on a file's size to lower")
def test_a_full_disk_leaves_only_whole_notebooks(folder):
    import resource

    command = [sys.executable, "-m", "trainwell.course", "start", folder, "--no-lab"]
    limit = sorted(path.stat().st_size for path in all_lessons())[6]
    cut_short = subprocess.run(
        command,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )
    assert cut_short.returncode == 2 and "too large" in cut_short.stderr
    record = json.loads((folder / start.RECORD).read_bytes())
    assert {path.name for path in folder.iterdir()} == {start.RECORD, *record}

    subprocess.run(command, check=True)
    for name, notebook in start.course_files():
        assert fingerprint(nbformat.read(folder / name, 4)) == fingerprint(notebook)
