"""trainwell start: give the learner a copy of the course, and open it."""

import json
from collections.abc import Iterator
from pathlib import Path

import nbformat

from trainwell.course.exercises import learner_version
from trainwell.course.kernel import own_kernel
from trainwell.course.lessons import SOLUTIONS, all_lessons, fingerprint

RECORD = ".trainwell.json"  # the fingerprint of each notebook, as it was when copied


def course_files() -> Iterator[tuple[str, nbformat.NotebookNode]]:
    for path in all_lessons():
        lesson = nbformat.read(path, as_version=4)
        for cell in lesson.cells:
            cell.source = cell.source.replace("](solutions/", "](exercises/")
        yield path.name, lesson
    for path in all_lessons(SOLUTIONS):
        yield f"exercises/{path.name}", learner_version(path)


def copy_course(folder: Path) -> None:
    (folder / "exercises").mkdir(parents=True, exist_ok=True)
    try:
        record = dict(json.loads((folder / RECORD).read_bytes()))
    except (OSError, ValueError, TypeError):
        record = {}
    copied, kept, newer = 0, 0, []
    for name, notebook in course_files():
        current = fingerprint(notebook)
        try:
            with (folder / name).open("x", encoding="utf-8") as copy:
                nbformat.write(notebook, copy)
            copied, record[name] = copied + 1, current
        except FileExistsError:
            kept += 1
            newer += [name] * (record.get(name, current) != current)
    (folder / RECORD).write_text(json.dumps(record, indent=1), encoding="utf-8")
    print(f"The course is in {folder}: {copied} notebooks copied, {kept} of yours kept.")
    if newer:
        print("These have a newer version. To get one, rename your copy and start again:")
        print(*(f"  {name}" for name in newer), sep="\n")


def open_lab(folder: Path) -> None:
    from jupyterlab.labapp import LabApp  # slow to import, and only this needs it

    with own_kernel():
        LabApp.launch_instance(
            [
                f"--ServerApp.root_dir={folder.resolve()}",
                "--ServerApp.ip=127.0.0.1",
                "--MappingKernelManager.transport_encryption=auto",
                "--ServerApp.allow_root=True",  # containers often have no other user
                f"--LabApp.default_url=/lab/tree/{all_lessons()[0].name}",
            ]
        )
