"""The built website, on a laptop, on a phone and in print. `make browser-test` builds it first."""

import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

from trainwell.course.lessons import SOLUTIONS, all_lessons, exercises_name

ROOT = Path(__file__).parents[2]
SITE = ROOT / "build" / "site"
PAGES = [path for path in sorted(SITE.rglob("*.html")) if path.parent.name != "slides"]
# Code or output that needs scrolling, or sticks out of the page.
CLIPPED = """() =>
    [...document.querySelectorAll('.cell :is(pre, table, img, .highlight), .cell_output')]
    .filter(part => part.scrollWidth > part.clientWidth + 1
        || part.getBoundingClientRect().right > document.documentElement.clientWidth + 1)
    .map(part => part.textContent.slice(0, 60))"""


@pytest.fixture(scope="module")
def address():
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=SITE)
    ) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_no_link_is_broken_and_every_figure_has_alt_text():
    pages = {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in PAGES}
    assert len(pages) > 40
    for path, page in pages.items():
        for tag in page.select("[href], [src]"):
            link = urlsplit(tag.get("href") or tag.get("src") or "")
            if not link.scheme:
                target = (path.parent / unquote(link.path)).resolve() if link.path else path
                assert target.is_file(), (path, link)
                assert not link.fragment or pages[target].find(id=unquote(link.fragment)), (
                    path,
                    link,
                )
        assert all(image["alt"].startswith("Figure:") for image in page.select(".cell_output img"))


def test_nothing_is_clipped_or_asked_of_the_network(page, address):
    for path in PAGES:
        page.goto(f"{address}/{path.relative_to(SITE).as_posix()}")
        page.wait_for_function(
            "[...document.querySelectorAll('.math')].every(m => m.querySelector('mjx-container'))",
            timeout=20_000,
        )
        assert page.locator("mjx-merror").count() == 0, path
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        for media, width in [("print", 700), *(("screen", w) for w in (375, 1100, 1280, 1500))]:
            page.emulate_media(media=media)
            page.set_viewport_size({"width": width, "height": 700})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, (path, width)
            assert page.evaluate(CLIPPED) == [], (path, width)
    assert page.outside == []


def test_a_notebook_downloads(page, address):
    page.goto(f"{address}/notebooks/03_scaling.html")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the notebook").click()
    assert download.value.suggested_filename == "03_scaling.ipynb"


def test_search(page, address):
    page.goto(f"{address}/search.html?q=softmax")
    page.locator("#search-results a", has_text="09 · Softmax").first.wait_for()


def test_next_leads_from_home_through_each_lesson_and_its_exercises(page):
    page.goto((SITE / "index.html").as_uri())
    for lesson in all_lessons():
        page.locator("a.next-page").click()
        assert page.url.endswith(f"/{lesson.stem}.html")
        first_screen = page.locator(".cell_input:visible").first.bounding_box()["y"]
        assert first_screen > page.locator(".lesson-links").bounding_box()["y"]
        assert "import " not in page.locator("article").inner_text()[:1500]
        if (SOLUTIONS / lesson.name).exists():
            page.locator("a.next-page").click()
            assert page.url.endswith(exercises_name(lesson).replace(".ipynb", ".html"))


@pytest.mark.parametrize("lesson", all_lessons(), ids=lambda path: path.stem)
def test_every_slider_works_from_a_file(page, lesson):
    page.goto((SITE / "notebooks" / f"{lesson.stem}.html").as_uri())
    sliders = page.locator(".frames").all()
    assert len(sliders) == lesson.read_text(encoding="utf-8").count("@slider(")
    assert page.locator("p.frame").count() == 0  # no position raised an error
    for slider in sliders:
        for control in slider.locator("input").all():
            before = slider.locator("img:visible").get_attribute("src")
            control.press("End" if control.input_value() == "0" else "Home")
            assert slider.locator("img:visible").get_attribute("src") != before


def test_a_tap_enlarges_a_figure_and_print_has_no_skip_link(page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto((SITE / "notebooks" / "04_learning_curves.html").as_uri())
    page.locator(".cell_output img:visible").first.click()
    assert page.locator("dialog img").bounding_box()["width"] == 960
    page.mouse.click(180, 350)
    page.locator("dialog").wait_for(state="detached")
    page.emulate_media(media="print")
    assert page.locator(".skip-to-content").is_hidden()


def test_it_can_be_built_without_the_solutions(tmp_path):
    build = [sys.executable, ROOT / "docs" / "site" / "build.py", "--solutions", "no"]
    subprocess.run([*build, "--out", tmp_path / "site"], check=True)
    files = [path for path in tmp_path.rglob("*") if path.suffix in (".html", ".js", ".ipynb")]
    solved = b"w * (1 - rate", b"It is z that is multiplied", b"notebooks/solutions/0"
    assert [path for path in files if any(text in path.read_bytes() for text in solved)] == []
    assert (tmp_path / "site" / "notebooks" / "exercises" / "03_exercises_scaling.html").is_file()
