"""The lessons in JupyterLab: sliders, the terminal, and who may connect."""

import re
from pathlib import Path

import nbformat

from trainwell.course.lessons import find_lesson

NOTEBOOK = "jupyterapp.shell.currentWidget.content"
SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session"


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


def test_no_news_pop_up_and_no_teachers_menu(lab, page):
    """The menu could show only where nbgrader is installed, as after make bench."""
    page.goto(f"{lab['url']}lab?reset&token={lab['token']}")
    page.locator(".jp-LauncherCard").first.wait_for()
    page.wait_for_timeout(3000)
    assert page.get_by_text("Jupyter news").count() == page.get_by_text("Nbgrader").count() == 0
