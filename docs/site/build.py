"""make site: gather the course into one folder, and build it with Sphinx into build/site."""

import inspect
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from sphinx.cmd.build import build_main

import trainwell
from trainwell.course.lessons import SOLUTIONS, all_lessons
from trainwell.course.start import course_files

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
CREDITS = "helpers/trainwell/datasets/README.md"
SECTIONS = {
    "Lessons": ["notebooks/*"],
    "Exercises": ["notebooks/exercises/*"],
    "Solutions": ["notebooks/solutions/*"],
    "Manual": ["docs/*", "reference", CREDITS],
}


def write_notebook(notebook: nbformat.NotebookNode, path: Path) -> None:
    for cell in notebook.cells:
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            cell.metadata["tags"] = [*cell.metadata.get("tags", []), "hide-input"]
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):  # myst-nb looks for alt text on the cell
                cell.metadata["mystnb"] = {"image": {"alt": output.data["text/plain"]}}
    if path.parent.name == "solutions":
        notebook.cells[0].source = notebook.cells[0].source.replace("Exercises", "Solutions", 1)
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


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


def gather(source: Path) -> None:
    for name, notebook in course_files():
        write_notebook(notebook, source / "notebooks" / name)
    for path in all_lessons(SOLUTIONS):
        write_notebook(nbformat.read(path, 4), source / "notebooks/solutions" / path.name)
    shutil.copytree(ROOT / "docs", source / "docs", ignore=shutil.ignore_patterns("site"))
    (source / CREDITS).parent.mkdir(parents=True)
    shutil.copy(ROOT / CREDITS, source / CREDITS)
    (source / "reference.md").write_text(reference(), encoding="utf-8")
    index = (ROOT / "README.md").read_text(encoding="utf-8")
    for caption, pages in SECTIONS.items():
        index += "\n".join(
            ["\n```{toctree}", ":hidden:", ":glob:", f":caption: {caption}", *pages, "```\n"]
        )
    (source / "index.md").write_text(index, encoding="utf-8")


if __name__ == "__main__":
    shutil.rmtree(site := ROOT / "build" / "site", ignore_errors=True)
    with TemporaryDirectory() as folder:
        gather(source := Path(folder, "source"))
        strict = ["--fail-on-warning", "--quiet", "--doctree-dir", str(Path(folder, "doctrees"))]
        failed = build_main(
            [*strict, "--conf-dir", str(HERE), str(source), str(Path(folder, "html"))]
        )
        if not failed:
            shutil.copytree(Path(folder, "html"), site)
            print(f"Open {site / 'index.html'}")
    sys.exit(failed)
