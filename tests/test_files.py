import errno
import os
from pathlib import Path

import pytest

from trainwell.files import unused, write_files

BEFORE = {"a": "old a", "b": "old b", "d": "old d"}
CHANGES = {"a": "new a", "b": None, "c": "새 c", "d": b"new d"}


@pytest.fixture
def folder(tmp_path):
    for name, text in BEFORE.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def contents(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}


def test_files_are_replaced_removed_and_added(folder):
    write_files(folder, CHANGES)
    assert contents(folder) == {"a": "new a", "c": "새 c", "d": "new d"}
    assert unused(folder / "a") == folder / "a-2"


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "full"), KeyboardInterrupt()])
@pytest.mark.parametrize(
    ("owner", "step", "failing"),
    [(os, "fsync", n) for n in range(3)] + [(Path, "replace", n) for n in range(5)],
)
def test_a_failure_at_any_step_changes_nothing(folder, monkeypatch, owner, step, failing, error):
    real, calls = getattr(owner, step), iter(range(100))

    def sometimes(*arguments):
        if next(calls) == failing:
            raise error
        return real(*arguments)

    monkeypatch.setattr(owner, step, sometimes)
    with pytest.raises(type(error)):
        write_files(folder, CHANGES)
    assert contents(folder) == BEFORE


def test_a_folder_is_never_taken_for_a_file(tmp_path):
    (tmp_path / "a" / "inside").mkdir(parents=True)
    with pytest.raises(IsADirectoryError):
        write_files(tmp_path, {"a": "text", "b": "text"})
    assert (tmp_path / "a" / "inside").is_dir()
