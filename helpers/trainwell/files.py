"""The one way to write files: whole or not at all, and never at the cost of what was there."""

import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path


@contextmanager
def drafts_in(folder: Path) -> Iterator[Path]:
    """A hidden folder to write in. It is on the same disk, so a move out of it is one step."""
    # Not tempfile's: on Windows, files from there could be read by their owner alone.
    drafts = folder / f".trainwell-{secrets.token_hex(4)}"
    try:
        drafts.mkdir(parents=True)
    except OSError as error:  # name the folder that the user knows
        raise OSError(error.errno, error.strerror, str(folder)) from None
    try:
        yield drafts
    finally:
        shutil.rmtree(drafts, ignore_errors=True)


def write_draft(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as draft:
        draft.write(content.encode(errors="replace") if isinstance(content, str) else content)
        draft.flush()
        os.fsync(draft.fileno())  # some disks admit only now that they are full


def move_all(moves: list[tuple[Path, Path]]) -> None:
    """Rename each path in turn. If one cannot be moved, put the others back."""
    done = []
    try:
        for source, target in moves:
            source.replace(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.replace(source)
        raise


def write_files(folder: Path, contents: Mapping[str, str | bytes | None]) -> None:
    """Give each named file its content, or remove it for None. If one fails, none has changed."""
    with drafts_in(folder) as drafts:
        moves = []
        for number, (name, content) in enumerate(contents.items(), start=1):
            path, draft = folder / name, drafts / f"new-{number}"
            if path.is_dir():
                raise IsADirectoryError(f"{path} is a folder, so it cannot be written as a file.")
            is_last = number == len(contents)  # after which nothing can fail
            if path.exists() and (content is None or not is_last):
                moves.append((path, drafts / f"old-{number}"))
            if content is not None:
                write_draft(draft, content)
                path.parent.mkdir(parents=True, exist_ok=True)
                moves.append((draft, path))
        move_all(moves)


def numbered(path: Path) -> Iterator[Path]:
    """The path itself, then name-2, name-3 and so on."""
    yield path
    for number in count(2):
        yield path.with_stem(f"{path.stem}-{number}")


def unused(path: Path) -> Path:
    return next(other for other in numbered(path) if not other.exists())
