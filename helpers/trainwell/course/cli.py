"""The command line."""

import argparse
import io
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from trainwell.course.lessons import CourseError, all_lessons, find_lesson, solved_version
from trainwell.course.start import copy_course, open_lab


def parse_value(text: str) -> object:
    """Read a value as papermill's own -p does."""
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return {"True": True, "False": False, "None": None}.get(text, text)


def seconds(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def stop_once(*_: object) -> None:
    """A second Ctrl-C must not break into the tidying up that the first began."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    raise KeyboardInterrupt


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("trainwell", description="A course on training a model well.")
    commands = parser.add_subparsers(dest="command", required=True)

    start = commands.add_parser("start", help="copy the course to a folder and open JupyterLab")
    start.add_argument(
        "folder", nargs="?", type=Path, default=Path("workspace"), metavar="DIR",
        help="where your copy goes (default: workspace); no edit of yours is ever replaced",
    )  # fmt: skip
    start.add_argument("--no-lab", action="store_true", help="copy, but do not open JupyterLab")

    run = commands.add_parser("run", help="run lessons headless with papermill")
    run.add_argument("lessons", nargs="*", metavar="LESSON", help="such as 03 (default: all)")
    run.add_argument("--out", type=Path, default=Path("runs"), metavar="DIR", help="default: runs")
    run.add_argument(
        "-p", dest="parameters", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"),
        help="set a parameter in each lesson that has it",
    )  # fmt: skip

    slides = commands.add_parser("slides", help="make a deck of slides from each lesson")
    slides.add_argument(
        "lessons", nargs="*", metavar="LESSON", help="such as 03, or your own copy (default: all)"
    )
    slides.add_argument(
        "--out", type=Path, default=Path("slides"), metavar="DIR", help="default: slides"
    )

    grade = commands.add_parser("grade", help="grade a class's exercises; this runs their code")
    grade.add_argument(
        "submissions", type=Path, metavar="SUBMISSIONS",
        help="a folder or zip with a subfolder for each student, or Moodle's or Canvas's download",
    )  # fmt: skip
    grade.add_argument("--roster", type=Path, help="a class list with the columns id and name")
    grade.add_argument("--out", type=Path, default=Path("grades.csv"), help="default: grades.csv")
    grade.add_argument(
        "--lessons", nargs="+", default=[], metavar="LESSON",
        help="numbers, or solved notebooks of your own (default: those that anybody handed in)",
    )  # fmt: skip
    grade.add_argument(
        "--timeout", type=seconds, default=30, help="seconds for an exercise (default: 30)"
    )

    handout = commands.add_parser("handout", help="cut the solutions out of your own exercises")
    handout.add_argument("lessons", nargs="+", metavar="NOTEBOOK", help="a solved notebook")
    handout.add_argument(
        "--out", type=Path, default=Path("handout"), metavar="DIR", help="default: handout"
    )
    return parser


def main(argv: list[str] | None = None) -> int:
    if argv is None and sys.getfilesystemencoding() == "ascii":  # it could not spell a Hangul path
        command = [sys.executable, "-m", "trainwell.course", *sys.argv[1:]]
        os.execve(sys.executable, command, os.environ | {"PYTHONUTF8": "1"})
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a terminal that lacks Hangul must not stop us
            stream.reconfigure(errors="backslashreplace")
    args = build_parser().parse_args(argv)
    try:
        if args.command == "start":
            copy_course(args.folder)
            if not args.no_lab:
                open_lab(args.folder)
            return 0
        if argv is None:  # the process is the command's own
            signal.signal(signal.SIGINT, stop_once)
        lessons = [find_lesson(name) for name in args.lessons]
        # Imported late, since each is slow to load.
        if args.command == "slides":
            from trainwell.course.slides.deck import write_decks

            write_decks(lessons or all_lessons(), args.out)
            return 0
        if args.command == "handout":
            from trainwell.course.handout import make_handout

            for lesson in lessons:
                make_handout(solved_version(lesson), args.out)
            return 0
        if args.command == "grade":
            from trainwell.course.grading.gradebook import grade_class

            grade_class(args.submissions, args.out, lessons, args.timeout, args.roster)
            return 0
        from trainwell.course.run import run_lessons

        parameters = {name: parse_value(text) for name, text in args.parameters}
        return 0 if run_lessons(lessons or all_lessons(), args.out, parameters) else 1
    except (CourseError, OSError) as error:
        print(f"trainwell: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("trainwell: stopped.", file=sys.stderr)
        return 130
