"""trainwell start: give the learner a copy of the course, and open it."""

from pathlib import Path

from trainwell.course.kernel import own_kernel
from trainwell.course.lessons import all_lessons


def copy_course(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    copied = kept = 0
    for lesson in all_lessons():
        try:
            with (folder / lesson.name).open("xb") as copy:
                copy.write(lesson.read_bytes())
            copied += 1
        except FileExistsError:
            kept += 1
    print(f"The course is in {folder}: {copied} notebooks copied, {kept} of yours kept.")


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
