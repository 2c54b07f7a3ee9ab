"""trainwell start: give the learner a copy of the course, keep it up to date, and open it."""

import json
import os
import sysconfig
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from trainwell.course.kernels import own_kernel
from trainwell.course.lessons import (
    SOLUTIONS,
    all_lessons,
    as_json,
    exercises_name,
    fingerprint,
    read_if_notebook,
)
from trainwell.files import numbered, unused, write_draft, write_files
from trainwell.practice.solved import Solved

RECORD = ".trainwell.json"  # the fingerprint of each notebook, as it was when copied
EARLIER = ".earlier"  # the copies that an update replaced, with their outputs and slide settings
# JupyterLab's pop-up about news, and the menus of a teacher's tool that may share the environment.
DISTRACTIONS = ["@jupyterlab/apputils-extension:announcements", "@jupyter/nbgrader"]
Contents = dict[str, str | bytes | None]
REMARKS = {
    "beside": "Your copies may hold your work, so these newer versions are beside them:",
    "damaged": "These cannot be read. For a fresh copy, rename yours and start again:",
}


def link_to_exercises(lesson: nbformat.NotebookNode, path: Path) -> None:
    solved, blank = f"](solutions/{path.name}", f"](exercises/{exercises_name(path)}"
    for cell in lesson.cells:
        cell.source = cell.source.replace(solved, blank)


def course_files() -> Iterator[tuple[str, nbformat.NotebookNode]]:
    for path in all_lessons():
        lesson = nbformat.read(path, as_version=4)
        link_to_exercises(lesson, path)
        yield path.name, lesson
    for path in all_lessons(SOLUTIONS):
        yield f"exercises/{exercises_name(path)}", Solved(path).blank()


class Workspace:
    """A learner's folder, and the record of what was copied into it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.record: dict[str, str] = dict(json.loads((folder / RECORD).read_bytes()))
        except (OSError, ValueError, TypeError):
            self.record = {}  # then no notebook counts as untouched, and none is replaced

    def receive(self, name: str, notebook: nbformat.NotebookNode) -> tuple[str, str]:
        """See that the learner has this version. Return what was done, and to which file."""
        newest, path = fingerprint(notebook), self.folder / name
        if not path.exists() or path.stat().st_size == 0:
            self.write(name, notebook)
            return "copied", name
        found = self.fingerprint_of(name)
        if self.record.get(name) == newest:
            return "kept" if found else "damaged", name
        if found == newest:
            self.record[name] = newest
            self.save({})
            return "kept", name
        if found in self.written_as(name):
            self.write(name, notebook)
            return "updated", name
        if newest in self.record.values():  # it was put beside before, if only to be deleted
            return "kept", name
        names = (other.as_posix() for other in numbered(Path(name).with_stem(f"{path.stem}-new")))
        beside = next(filter(self.is_free, names))
        self.write(beside, notebook)
        return "beside", beside

    def retire(self, lesson: str) -> bool:
        """Release 0.1.0 named exercises like their lesson. Say whether such a file holds work."""
        name = f"exercises/{lesson}"
        if name not in self.record or not (self.folder / name).is_file():
            return False
        if self.fingerprint_of(name) not in self.written_as(name):
            return True
        if name.encode() not in (self.folder / lesson).read_bytes():  # an edited one links to it
            self.save(self.set_aside(name) | {name: None})
        return False

    def fingerprint_of(self, name: str) -> str | None:
        notebook = read_if_notebook(self.folder / name)
        return None if notebook is None else fingerprint(notebook)

    def written_as(self, name: str) -> list[str]:
        """The fingerprints of an untouched copy. A learner may have renamed a new one to this."""
        stem = name.removesuffix(".ipynb")
        return [found for other, found in self.record.items() if other.startswith(stem) and found]

    def is_free(self, name: str) -> bool:
        return not (self.folder / name).exists() or self.fingerprint_of(name) in self.written_as(
            name
        )

    def set_aside(self, name: str) -> Contents:
        if not (self.folder / name).exists():
            return {}
        kept_as = unused(self.folder / EARLIER / name).relative_to(self.folder)
        return {kept_as.as_posix(): (self.folder / name).read_bytes()}

    def write(self, name: str, notebook: nbformat.NotebookNode) -> None:
        self.record[name] = fingerprint(notebook)
        self.save(self.set_aside(name) | {name: as_json(notebook)})

    def save(self, contents: Contents) -> None:
        write_files(self.folder, contents | {RECORD: json.dumps(self.record, indent=1)})


def copy_course(folder: Path) -> None:
    workspace = Workspace(folder)
    outcomes = [workspace.receive(name, notebook) for name, notebook in course_files()]
    for solved in all_lessons(SOLUTIONS):
        newer = f"exercises/{exercises_name(solved)}"
        if workspace.retire(solved.name) and ("copied", newer) in outcomes:
            outcomes[outcomes.index(("copied", newer))] = "beside", newer
    done = Counter(what for what, _ in outcomes)
    print(
        f"The course is in {folder}: {done['copied']} notebooks copied, {done['updated']} brought "
        f"up to date, {len(outcomes) - done['copied'] - done['updated']} of yours kept."
    )
    for outcome, heading in REMARKS.items():
        if done[outcome]:
            print(heading, *(f"  {name}" for what, name in outcomes if what == outcome), sep="\n")


def open_lab(folder: Path) -> None:
    from jupyterlab.labapp import LabApp  # slow to import, and only this needs it

    # So that papermill and trainwell are found in JupyterLab's terminal. Its default, a login
    # shell, would set the path afresh.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    shell = {} if os.name == "nt" else {"shell_command": [os.environ.get("SHELL") or "sh"]}
    os.chdir(folder)  # which is where a terminal opens
    with own_kernel(), TemporaryDirectory() as settings:
        page = json.dumps({"disabledExtensions": dict.fromkeys(DISTRACTIONS, True)})
        write_draft(Path(settings, "labconfig", "page_config.json"), page)
        searched = [settings, os.environ.get("JUPYTER_CONFIG_PATH", "")]
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, searched))
        LabApp.launch_instance(
            [
                f"--ServerApp.root_dir={Path.cwd()}",
                "--ServerApp.ip=127.0.0.1",
                f"--ServerApp.terminado_settings={shell!r}",
                "--MappingKernelManager.transport_encryption=auto",
                "--ServerApp.allow_root=True",  # containers often have no other user
                f"--LabApp.default_url=/lab/tree/{all_lessons()[0].name}",
            ]
        )
