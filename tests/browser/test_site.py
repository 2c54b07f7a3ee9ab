"""The built website, on a phone's screen. `make browser-test` builds it first."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

SITE = Path(__file__).parents[2] / "build" / "site"


@pytest.fixture(scope="module")
def address():
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=SITE)
    ) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_no_link_is_broken_and_every_figure_has_alt_text():
    pages = {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in SITE.rglob("*.html")}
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


def test_every_page_fits_a_phone_and_asks_nothing_of_the_network(page, address):
    page.set_viewport_size({"width": 375, "height": 700})
    for path in SITE.rglob("*.html"):
        page.goto(f"{address}/{path.relative_to(SITE).as_posix()}")
        page.wait_for_function(
            "[...document.querySelectorAll('.math')].every(m => m.querySelector('mjx-container'))",
            timeout=20_000,
        )
        assert page.locator("mjx-merror").count() == 0, path
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path
    assert page.outside == []


def test_search(page, address):
    page.goto(f"{address}/search.html?q=softmax")
    page.locator("#search-results a", has_text="09 · Softmax").first.wait_for()
