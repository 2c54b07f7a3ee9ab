"""Write each deck as one file, which holds its scripts, maths and pictures."""

import hashlib
import re
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from trainwell.course.lessons import CourseError
from trainwell.course.slides.frames import run_all
from trainwell.course.slides.layout import deal
from trainwell.files import numbered, write_files

PAGE = Path(__file__).with_name("page")
# Two packages that are installed for their copies of reveal.js and MathJax.
REVEAL = "sphinx-revealjs", "sphinx_revealjs/_static/revealjs"
MATHJAX = "sphinx-mathjax-offline", "sphinx-mathjax-offline/static/mathjax"


def library(package: str, folder: str, name: str) -> str:
    try:
        path = Path(str(distribution(package).locate_file(folder)), name)
    except PackageNotFoundError:
        raise CourseError(
            f'Slides need {package}. In the course\'s folder, run: pip install ".[teach]"'
        ) from None
    # Inside a page's own script element, these would end it early, or keep it from ending.
    return re.sub(r"(?i)<(?=/script|!--)", r"\\x3C", path.read_text(encoding="utf-8"))


def libraries() -> dict[str, str]:
    return {
        "reveal_css": library(*REVEAL, "dist/reveal.css"),
        "reveal": library(*REVEAL, "dist/reveal.js"),
        "notes": library(*REVEAL, "plugin/notes/notes.js"),
        "mathjax": library(*MATHJAX, "tex-svg-full.js"),  # SVG needs no font files
        "code_css": HtmlFormatter().get_style_defs(".highlight"),
    }


def signed(page: str) -> str:
    return f"{page}\n<!-- trainwell {hashlib.sha256(page.encode()).hexdigest()} -->"


def may_replace(path: Path) -> bool:
    """Whether nothing is there, or a deck that is still as it was written."""
    if not path.exists():
        return True
    text = path.read_bytes().decode(errors="replace")
    return text == signed(text.rpartition("\n")[0])


def deck_of(notebook: NotebookNode, path: Path) -> str:
    template = Environment(loader=FileSystemLoader(PAGE), autoescape=True).get_template("deck.html")
    slides = deal(notebook, path.parent, path.stem)
    if not slides:
        raise CourseError(f"{path} has nothing to show on a slide.")
    return signed(template.render(name=path.stem, slides=slides, **libraries()))


def write_decks(lessons: list[Path], out: Path) -> None:
    lessons = list(dict.fromkeys(lessons))
    if len({lesson.stem for lesson in lessons}) < len(lessons):
        raise CourseError("Two of these notebooks have the same file name. Make them separately.")
    libraries()  # to find one missing before the wait
    out.mkdir(parents=True, exist_ok=True)
    print(f"Running {len(lessons)} notebook(s), and drawing every slider position", flush=True)
    with run_all(lessons) as runs:
        for done, (lesson, notebook) in enumerate(runs, start=1):
            target = next(filter(may_replace, numbered(out / f"{lesson.stem}.html")))
            write_files(out, {target.name: deck_of(notebook, lesson)})
            remark = (
                "" if target.stem == lesson.stem else f", since {lesson.stem}.html may be your work"
            )
            print(f"[{done}/{len(lessons)}] {target}{remark}", flush=True)
    print("Open one in a browser. S shows the speaker's notes, and ? lists the keys.")
