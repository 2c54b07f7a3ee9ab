"""The lessons in JupyterLab: sliders, slides, and who may connect."""

import os
import re
from pathlib import Path

import nbformat
import pytest

from trainwell.course.lessons import all_lessons, find_lesson

NOTEBOOK = "jupyterapp.shell.currentWidget.content"
SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session"
# With its answers unfolded, the slide's height and its widest sideways overflow, in pixels.
MEASURE = """() => {
    const cells = [...document.querySelectorAll('.jp-deck-mod-visible')];
    cells.forEach(cell => cell.querySelectorAll('details').forEach(fold => fold.open = true));
    const parts = cells.flatMap(cell => [...cell.querySelectorAll(
        '.cm-scroller, .jp-RenderedHTMLCommon, .jp-OutputArea-output, mjx-container[display]')]);
    return [
        document.querySelector('.jp-Deck .jp-WindowedPanel-outer').scrollHeight,
        Math.max(0, ...parts.map(part => part.scrollWidth - part.clientWidth)),
    ];
}"""


def move_slider(page, cell):
    picture = cell.locator(".widget-html img")
    at_start = cell.locator(".noUi-handle").first.get_attribute("aria-valuenow") == "0.0"
    key = "ArrowRight" if at_start else "ArrowLeft"
    before = picture.get_attribute("src")
    cell.locator(".noUi-handle").first.press(key)
    page.wait_for_function(
        "([cell, before]) => cell.querySelector('img').src != before",
        arg=[cell.element_handle(), before],
    )


def test_the_server_is_private_and_opens_at_lesson_00(lab, page):
    assert lab["hostname"] == "127.0.0.1" and len(lab["token"]) >= 32
    assert page.request.get(f"{lab['url']}api/contents").status == 403
    page.goto(f"{lab['url']}?token={lab['token']}")
    page.get_by_role("heading", name="00 · Start here").wait_for()


def test_lesson_12s_command_works_in_the_terminal(lab, page):
    folder = Path(lab["root_dir"])
    (folder / "sales.csv").write_text(
        "x,churn\n" + "".join(f"{n % 7}.5,{n % 2}\n" for n in range(99))
    )
    cells = nbformat.read(folder / "12_your_own_data.ipynb", 4).cells
    (command,) = re.findall(
        r"^    (papermill .*)", "\n".join(c.source for c in cells), re.MULTILINE
    )
    page.goto(f"{lab['url']}lab?reset&token={lab['token']}")
    page.locator(".jp-LauncherCard", has_text="Terminal").click()
    page.locator(".jp-Terminal .xterm-screen").click()
    page.wait_for_timeout(2000)  # for the shell to connect
    page.keyboard.type(f"{command}; echo $? > status.txt\n")
    status = folder / "status.txt"
    for _ in range(240):
        if status.exists() and status.read_text():
            break
        page.wait_for_timeout(500)
    assert status.read_text() == "0\n"
    assert (folder / "results" / "report.json").is_file()


def test_a_slider_changes_its_figure(page, run_lesson):
    run_lesson("03_scaling.ipynb")
    cell = page.locator(".jp-CodeCell", has=page.locator(".widget-slider")).first
    cell.scroll_into_view_if_needed()
    picture = cell.locator("img:visible")  # Playwright fails if there are two
    assert "smoothness × 5" in picture.get_attribute("alt")
    move_slider(page, cell)
    assert "smoothness × 4" in picture.get_attribute("alt")
    assert page.outside == []


def save_and_reload(page, shut_down):
    page.keyboard.press("Control+s")
    page.wait_for_function(f"!{NOTEBOOK}.model.dirty")
    if shut_down:
        page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    page.goto(page.url.replace("reset", ""))
    page.wait_for_function(f"{SESSION}?.kernel?.status == 'idle'")


def slider_cells(page):
    cells = nbformat.read(find_lesson("03"), 4).cells
    for place in (n for n, cell in enumerate(cells) if "@slider" in cell.source):
        page.evaluate(f"{NOTEBOOK}.activeCellIndex = {place}; {NOTEBOOK}.scrollToItem({place})")
        yield page.locator(".jp-Cell.jp-mod-active")


def test_a_slider_still_works_after_the_page_is_reloaded(page, run_lesson):
    run_lesson("03_scaling.ipynb")
    save_and_reload(page, shut_down=False)
    cell = next(slider_cells(page))
    move_slider(page, cell)
    assert "smoothness × 4" in cell.locator("img:visible").get_attribute("alt")


def test_the_pictures_are_there_after_saving_shutting_down_and_reopening(page, run_lesson):
    run_lesson("03_scaling.ipynb")
    move_slider(page, next(slider_cells(page)))
    before = [cell.locator("img:visible").get_attribute("src") for cell in slider_cells(page)]
    assert len(before) == 2
    save_and_reload(page, shut_down=True)
    for cell, picture in zip(slider_cells(page), before, strict=True):
        cell.get_by_text("model not found").wait_for(state="attached")  # the widget is dead
        assert "model not found" not in cell.inner_text()
        assert cell.locator("img:visible").get_attribute("src").strip() == picture


@pytest.mark.parametrize("lesson", all_lessons(), ids=lambda path: path.stem)
def test_every_slide_is_reached_and_fits(page, run_lesson, lesson):
    """Set SLIDE_SHOTS to a folder, to get a picture of each."""
    cells = nbformat.read(lesson, 4).cells
    kinds = {n: cell.metadata.slideshow.slide_type for n, cell in enumerate(cells)}
    steps = [n for n, kind in kinds.items() if kind in ("slide", "fragment")]
    run_lesson(lesson.name)
    page.evaluate(f"{NOTEBOOK}.activeCellIndex = 0; jupyterapp.commands.execute('deck:start')")
    too_large = {}
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        shown = f"{NOTEBOOK}.activeCell.hasClass('jp-deck-mod-visible')"
        page.wait_for_function(f"{NOTEBOOK}.activeCellIndex == {step} && {shown}", timeout=30_000)
        if kinds.get(following) != "fragment":
            page.wait_for_timeout(100)  # for the maths
            height, overflow = page.evaluate(MEASURE)
            if height > 720 or overflow > 4:
                too_large[step] = height, overflow
            if folder := os.environ.get("SLIDE_SHOTS"):
                page.screenshot(path=Path(folder, f"{lesson.name[:2]}-{step:02}.png"))
        if "@slider" in cells[step].source:
            move_slider(page, page.locator(".jp-Cell.jp-mod-active"))
            page.locator(
                ".jp-Cell.jp-mod-active img:visible"
            ).click()  # or the slider would take the keys
        page.keyboard.press("ArrowRight")
    assert not too_large, too_large
    assert page.outside == []
