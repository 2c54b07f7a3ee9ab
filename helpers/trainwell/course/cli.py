"""The command line."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path

from trainwell.course.lessons import CourseError, all_lessons, find_lesson
from trainwell.course.run import run_lessons
from trainwell.course.start import copy_course, open_lab


def parse_value(text: str) -> object:
    """Read a value as papermill's own -p does."""
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return {"True": True, "False": False, "None": None}.get(text, text)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("trainwell", description="A course on training a model well.")
    commands = parser.add_subparsers(dest="command", required=True)

    start = commands.add_parser("start", help="copy the course to a folder and open JupyterLab")
    start.add_argument(
        "folder", nargs="?", type=Path, default=Path("workspace"), metavar="DIR",
        help="where your copy goes (default: workspace); no file in it is ever replaced",
    )  # fmt: skip
    start.add_argument("--no-lab", action="store_true", help="copy, but do not open JupyterLab")

    run = commands.add_parser("run", help="run lessons headless with papermill")
    run.add_argument("lessons", nargs="*", metavar="LESSON", help="such as 03 (default: all)")
    run.add_argument("--out", type=Path, default=Path("runs"), metavar="DIR", help="default: runs")
    run.add_argument(
        "-p", dest="parameters", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"),
        help="set a parameter in each lesson that has it",
    )  # fmt: skip
    return parser


def main(argv: list[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    try:
        if args.command == "start":
            copy_course(args.folder)
            if not args.no_lab:
                open_lab(args.folder)
            return 0
        lessons = [find_lesson(name) for name in args.lessons] or all_lessons()
        parameters = {name: parse_value(text) for name, text in args.parameters}
        return 0 if run_lessons(lessons, args.out, parameters) else 1
    except (CourseError, OSError) as error:
        print(f"trainwell: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
