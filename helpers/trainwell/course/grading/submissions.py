"""Whose files are whose, in a folder or a zip: by folder, or by Moodle's or Canvas's names."""

import io
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from trainwell.course.grading.work import Work
from trainwell.course.lessons import CourseError

MOST_NOTEBOOK_MB, MOST_ZIP_MB, MOST_STUDENT_MB = 50, 200, 500
MOST_NOTEBOOKS, MOST_DEPTH = 500, 2  # for one student; zips within zips
MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+(_(?P<file>.*))?")
CANVAS = re.compile(
    r"(?P<name>[\w-]*?)_?(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]+|(?<=_)\d+)"
    r"_(\d+_(?P<file>.+)|text\.html|link\.html)"
)


class File(NamedTuple):
    parts: tuple[str, ...]
    size: int
    saved: datetime
    read: Callable[[], bytes] | None  # None for a folder


@dataclass(kw_only=True, eq=False)
class Student:
    name: str
    id: str = ""
    works: list[Work] = field(default_factory=list)
    other_files: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    bytes_left: int = MOST_STUDENT_MB * 10**6

    def receive(self, file: File, depth: int = 0) -> None:
        """Take in a notebook, or those in a zip. Nothing is written to the disk."""
        name = "/".join(file.parts)
        if file.read is None:
            return
        if not re.search(r"\.ipynb\b|\.zip$", file.parts[-1].lower()):
            self.other_files.append(name)
            return
        is_zip = name.lower().endswith(".zip")
        try:
            self.make_room(file.size, MOST_ZIP_MB if is_zip else MOST_NOTEBOOK_MB)
            if not is_zip:
                self.works.append(Work(name, file.saved, file.read()))
            elif depth == MOST_DEPTH:
                raise OverLimit(f"{MOST_DEPTH} zips within each other")
            else:
                for inner in visible(files_in_zip(zipfile.ZipFile(io.BytesIO(file.read())))):
                    self.receive(inner._replace(parts=file.parts + inner.parts), depth + 1)
        except OverLimit as limit:
            self.notes.append(f"{name} is over the limit of {limit}, and was not read")
        except Exception:  # a damaged file can fail in any way, and must cost nobody else
            self.notes.append(f"{name} is corrupt or locked, and could not be read")

    def make_room(self, size: int, most_mb: int) -> None:
        if size > most_mb * 10**6:
            raise OverLimit(f"{most_mb} MB")
        if size > self.bytes_left or len(self.works) + len(self.notes) >= MOST_NOTEBOOKS:
            raise OverLimit(f"{MOST_STUDENT_MB} MB and {MOST_NOTEBOOKS} notebooks for a student")
        self.bytes_left -= size


class OverLimit(Exception):
    pass


def readable(name: bytes) -> str:
    return unicodedata.normalize("NFC", name.decode(errors="backslashreplace"))


def files_in_folder(folder: Path) -> Iterator[File]:
    for top in sorted(folder.iterdir()):  # rglob would not enter a student's folder that is a link
        for path in [top, *sorted(top.rglob("*"))]:
            if path.is_file() or path.is_dir():
                parts = tuple(readable(os.fsencode(p)) for p in path.relative_to(folder).parts)
                about, read = path.stat(), path.read_bytes if path.is_file() else None
                yield File(parts, about.st_size, datetime.fromtimestamp(about.st_mtime), read)


def files_in_zip(archive: zipfile.ZipFile) -> Iterator[File]:
    for entry in archive.infolist():
        # macOS writes UTF-8 without the flag that says so, and zipfile then takes it for CP437.
        name = entry.filename.encode("utf-8" if entry.flag_bits & 0x800 else "cp437", "replace")
        parts = [readable(p) for p in re.split(rb"[/\\]", name) if p not in (b"", b".", b"..")]
        saved = datetime.min
        with suppress(ValueError):  # some programs write zeros for the date
            saved = datetime(*entry.date_time)
        read = None if entry.is_dir() else partial(read_entry, archive, entry)
        if parts:
            yield File(tuple(parts), entry.file_size, saved, read)


def read_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """No more than the size that the zip declares. zipfile can only hold these two kinds to it."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(entry.filename)
    with archive.open(entry) as file:
        return file.read(entry.file_size)


def visible(files: Iterator[File]) -> list[File]:
    """Checkpoints, and the copies that trainwell start sets aside, are in hidden folders."""
    hidden = (".", "__MACOSX")
    return [file for file in files if not any(part.startswith(hidden) for part in file.parts)]


def platform_name(file: File) -> re.Match[str] | None:
    is_loose = len(file.parts) == 1 and file.read is not None
    return MOODLE.fullmatch(file.parts[0]) or (
        CANVAS.fullmatch(file.parts[0]) if is_loose else None
    )


def unwrapped(files: list[File], is_zip: bool) -> list[File]:
    """Zipping or unzipping a class often puts one more folder around it."""
    inner = [file._replace(parts=file.parts[1:]) for file in files if len(file.parts) > 1]
    if len({file.parts[0] for file in files}) != 1 or not inner or platform_name(files[0]):
        return files
    folders = {file.parts[0] for file in inner if file.parts[1:] or ".zip" in file.parts[0]}
    has_own_work = any(len(file.parts) == 1 and ".ipynb" in file.parts[0] for file in inner)
    holds_students = is_zip and len(folders) > 1 and not has_own_work
    return inner if holds_students or any(map(platform_name, inner)) else files


def read_class(path: Path) -> tuple[list[Student], list[str]]:
    """The students, and the names of the files that are nobody's."""
    students: dict[str, Student] = {}
    strays = []
    with ExitStack() as stack:
        if path.is_dir():
            files = files_in_folder(path)
        elif zipfile.is_zipfile(path):
            files = files_in_zip(stack.enter_context(zipfile.ZipFile(path)))
        else:
            raise CourseError(f"There is no folder or readable zip {path}.")
        for file in unwrapped(visible(files), path.is_file()):
            top, *rest = file.parts
            if match := platform_name(file):
                owner = Student(name=match["name"] or match["id"], id=match["id"])
                rest = [match["file"], *rest] if match["file"] else rest
                if match.groupdict().get("late"):
                    owner.notes.append("handed in late")
            elif rest or file.read is None:
                owner = Student(name=top)
            elif top.lower().endswith(".zip"):
                owner = Student(name=top[:-4])
            else:
                strays.append(top)
                continue
            student = students.setdefault(f"{owner.name}/{owner.id}", owner)
            student.receive(file._replace(parts=tuple(rest) or file.parts))
    return sorted(students.values(), key=lambda student: student.name), strays
