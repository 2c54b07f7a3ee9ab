"""make site: gather the course into one folder, and build it with Sphinx into build/site."""

import argparse
import inspect
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat.v4 import new_markdown_cell
from sphinx.cmd.build import build_main

import trainwell
from trainwell.course.lessons import SOLUTIONS, all_lessons, as_json, exercises_name
from trainwell.course.slides.deck import PAGE, deck_of
from trainwell.course.slides.frames import run_all, slider_html
from trainwell.course.start import course_files, link_to_exercises
from trainwell.files import write_draft
from trainwell.lesson.sliders import FRAMES

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
CREDITS = "helpers/trainwell/datasets/README.md"


def toctree(pages: list[str], caption: str = "") -> str:
    options = [":hidden:", ":glob:", *([f":caption: {caption}"] if caption else [])]
    return "\n".join(["\n```{toctree}", *options, *pages, "```\n"])


def fold(cell: nbformat.NotebookNode, what: str) -> None:
    cell.metadata["tags"] = [*cell.metadata.get("tags", []), "hide-input"]
    prompts = {"code_prompt_show": f"Show {what}", "code_prompt_hide": f"Hide {what}"}
    cell.metadata["mystnb"] = cell.metadata.get("mystnb", {}) | prompts


def write_page(notebook: nbformat.NotebookNode, path: Path, links: dict[str, str]) -> None:
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if FRAMES in data:
                output.data = {"text/html": slider_html(data[FRAMES])}
            elif "image/png" in data:  # myst-nb looks for alt text on the cell
                cell.metadata["mystnb"] = {"image": {"alt": data["text/plain"]}}
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            fold(cell, "the code")
    if links:
        anchors = " · ".join(
            f'<a href="{address}"{" download" if address.endswith(".ipynb") else ""}>{text}</a>'
            for text, address in links.items()
        )
        notebook.cells.insert(1, new_markdown_cell(f'<p class="lesson-links">{anchors}</p>'))
    write_draft(path, as_json(notebook))


def write_lessons(source: Path) -> None:
    """Each is run, for its sliders' frames. Its exercises follow it in the order of the pages."""
    with run_all(all_lessons()) as runs:
        for path, lesson in runs:
            write_draft(source / "files" / "slides" / f"{path.stem}.html", deck_of(lesson, path))
            link_to_exercises(lesson, path)
            parameters, setup, *_ = (cell for cell in lesson.cells if cell.cell_type == "code")
            fold(parameters, "the parameters")
            fold(setup, "the set-up")
            if (SOLUTIONS / path.name).exists():
                page = f"exercises/{Path(exercises_name(path)).stem}"
                lesson.cells.append(new_markdown_cell(toctree([page])))
            links = {
                "Slides": f"../slides/{path.stem}.html",
                "Download the notebook": f"../download/{path.name}",
            }
            write_page(lesson, source / "notebooks" / path.name, links)


def reference() -> str:
    """Each public name's call and description, from the code itself."""
    names = {name: getattr(trainwell, name) for name in vars(trainwell)["__all__"]}
    plots = vars(names.pop("plots"))
    names |= {f"plots.{name}": plots[name] for name in plots["__all__"] if callable(plots[name])}
    page = ["# Helper reference"]
    for name, thing in names.items():
        parameters = inspect.signature(thing).parameters.values()
        call = ", ".join(str(p.replace(annotation=p.empty)) for p in parameters)
        page += [f"## {name}", f"```python\n{name}({call})\n```", inspect.getdoc(thing) or ""]
    return "\n\n".join(page)


def gather(source: Path, with_solutions: bool) -> None:
    shutil.copytree(ROOT / "docs", source / "docs", ignore=shutil.ignore_patterns("site"))
    for name in ("sliders.js", "sliders.css"):
        write_draft(source / "files" / "_static" / name, (PAGE / name).read_bytes())
    write_lessons(source)
    for name, notebook in course_files():
        write_draft(source / "files" / "download" / name, as_json(notebook))
        if name.startswith("exercises/"):
            links = {"Download the notebook": f"../../download/{name}"}
            write_page(notebook, source / "notebooks" / name, links)
    index = (HERE / "home.md").read_text(encoding="utf-8") + toctree(["notebooks/*"], "Lessons")
    if with_solutions:
        index += toctree(["notebooks/solutions/*"], "Solutions")
        for path in all_lessons(SOLUTIONS):
            solved = nbformat.read(path, 4)
            solved.cells[0].source = solved.cells[0].source.replace("Exercises", "Solutions", 1)
            write_page(solved, source / "notebooks" / "solutions" / path.name, {})
    write_draft(source / "index.md", index + toctree(["docs/*", "reference", CREDITS], "Manual"))
    write_draft(source / "reference.md", reference())
    write_draft(source / CREDITS, (ROOT / CREDITS).read_bytes())


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--solutions", choices=["yes", "no"], default="yes")
    parser.add_argument("--out", type=Path, default=ROOT / "build" / "site", help="is replaced")
    options = parser.parse_args()
    with_solutions, site = options.solutions == "yes", options.out
    if site.exists() and not (site / "searchindex.js").exists():
        parser.error(f"{site} is no earlier build, so it is not replaced")
    with TemporaryDirectory() as folder:
        source, html, files = (Path(folder, name) for name in ("source", "html", "files"))
        gather(source, with_solutions)
        (source / "files").rename(files)  # which are served as they are, and are no pages
        strict = ["--fail-on-warning", "--quiet", "--doctree-dir", str(Path(folder, "doctrees"))]
        if failed := build_main([*strict, "--conf-dir", str(HERE), str(source), str(html)]):
            return int(failed)
        shutil.rmtree(site, ignore_errors=True)
        for part in (html, files):
            shutil.copytree(part, site, dirs_exist_ok=True)
    print(f"Open {site / 'index.html'}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
