"""Deal an executed notebook's cells onto slides, as HTML."""

import base64
import mimetypes
import re
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html_mistune, strip_ansi
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from trainwell.course.lessons import CourseError
from trainwell.course.slides.frames import slider_html
from trainwell.lesson.sliders import FRAMES, WIDGET_VIEW

PICTURES = ["image/png", "image/jpeg", "image/svg+xml"]
CLAIM = re.compile(r"(?m)^claim\((.*\)|\n([ \t].*\n)*\))$\n?")  # on one line, or as ruff breaks it
MOST_LINES = 12  # of printed text
HEADING = re.compile(r"\s*#{1,3} ")


@dataclass
class Slide:
    heading: str
    is_title: bool = False
    body: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def picture(kind: str, content: str) -> str:
    """As an address that holds it. Notebooks keep SVG as text, and the others in base64."""
    data = base64.b64encode(content.encode()).decode() if "<" in content else content
    return f"data:{kind};base64,{''.join(data.split())}"


def prose(markdown: str) -> BeautifulSoup:
    markdown = re.sub(r"(?<!\\)\\\$", "<span>&#36;</span>", markdown)  # a price, and no maths
    markdown = re.sub(r"(?<=[(\"'])attachment:", "pasted:", markdown)  # left to embed_pictures
    page = BeautifulSoup(markdown2html_mistune(markdown), "html.parser")
    for anchor in page.select("a.anchor-link"):
        anchor.decompose()
    for link in page.select("a[href]"):
        if urlsplit(str(link["href"])).scheme:
            link["target"] = "_blank"
        else:  # the other notebooks are not on the memory stick
            link.unwrap()
    for fold in page.select("details"):  # an answer is the next step
        for summary in fold.select("summary"):
            summary.name = "strong"
            if summary.get_text().strip() == "Answer":
                summary.decompose()
        fold.name, fold["class"] = "div", "fragment answer"
    return page


def embed_pictures(page: BeautifulSoup, cell: NotebookNode, folder: Path) -> None:
    for image in page.select("img[src]"):
        address = urlsplit(str(image["src"]))
        name = unquote(address.path)
        if address.scheme == "pasted" and name in cell.get("attachments", {}):
            image["src"] = picture(*next(iter(cell.attachments[name].items())))
        elif not address.scheme and (folder / name).is_file():
            content = base64.b64encode((folder / name).read_bytes()).decode()
            image["src"] = picture(mimetypes.guess_type(name)[0] or "image/png", content)
        elif address.scheme != "data":
            raise CourseError(
                f"The picture {image['src']} is no file beside the notebook. A deck must work with "
                "no network, so save it there, or paste it into the cell."
            )


def result(output: NotebookNode) -> str:
    data = output.get("data", {})
    if FRAMES in data:
        return slider_html(data[FRAMES])
    for kind in PICTURES:
        if kind in data:
            alt = escape(data.get("text/plain", ""))
            return f'<img class="figure" src="{picture(kind, data[kind])}" alt="{alt}">'
    if "text/markdown" in data:
        return f'<div class="result">{prose(data["text/markdown"])}</div>'
    if "text/html" in data:
        return f'<div class="result mathjax_ignore">{data["text/html"]}</div>'
    if WIDGET_VIEW in data:
        return "<p>This widget needs a kernel. Use trainwell's <code>slider</code> instead.</p>"
    text = output.text if output.get("name") == "stdout" else data.get("text/plain", "")
    lines = strip_ansi(text).rstrip().splitlines()
    if len(lines) > MOST_LINES:
        lines[MOST_LINES - 4 : -3] = [f"... {len(lines) - MOST_LINES + 1:,} more lines ..."]
    return '<pre class="result">{}</pre>'.format(escape("\n".join(lines))) if lines else ""


def code_and_results(cell: NotebookNode) -> str:
    """Folded code stays off, and so does the code that draws a figure or makes a claim."""
    draws = any({FRAMES, *PICTURES} & set(output.get("data", {})) for output in cell.outputs)
    # Beside a figure, a bare value is what its last line returned, such as Text(0.5, 0, 'x').
    outputs = [o for o in cell.outputs if not (draws and list(o.get("data", {})) == ["text/plain"])]
    results = "".join(map(result, outputs))
    code = CLAIM.sub("", cell.source).strip()
    if draws or cell.metadata.get("jupyter", {}).get("source_hidden") or not code:
        return results
    return str(highlight(code, PythonLexer(), HtmlFormatter())) + results


def kind_of(cell: NotebookNode) -> str:
    """A cell with no slide type, as a teacher's new one has, gets a slide of its own."""
    return str(cell.metadata.get("slideshow", {}).get("slide_type") or "slide")


def deal(notebook: NotebookNode, folder: Path, title: str) -> list[Slide]:
    """A slide with no heading of its own repeats the last one."""
    slides, opens = [Slide(escape(title))], False
    for cell in notebook.cells:
        kind, heading = kind_of(cell), None
        if kind == "skip" or cell.cell_type == "raw":
            continue
        if cell.cell_type == "code":
            content = code_and_results(cell)
        else:
            embed_pictures(page := prose(cell.source), cell, folder)
            if kind != "notes" and HEADING.match(cell.source):
                heading = page.select("h1, h2, h3")[0].extract()
            content = str(page).strip()
        if kind == "notes":
            slides[-1].notes.append(content)
            continue
        opens = opens or kind in ("slide", "subslide")  # once there is something to show
        if heading is not None:
            slides.append(Slide(heading.decode_contents(), is_title=heading.name == "h1"))
        elif not content:
            continue
        elif opens and slides[-1].body:
            slides.append(Slide(slides[-1].heading))
        is_step = kind == "fragment" and slides[-1].body
        if content:
            slides[-1].body.append(
                f'<div class="cell{" fragment" if is_step else ""}">{content}</div>'
            )
        opens = False
    return slides if slides[0].body or slides[0].notes else slides[1:]
