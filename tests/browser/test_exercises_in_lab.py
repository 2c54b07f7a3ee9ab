"""An exercise in JupyterLab, with a learner's clicks and keys."""

import os
from pathlib import Path

from playwright.sync_api import expect


def test_from_the_lesson_to_a_wrong_answer_to_the_solution_to_a_right_one(lab, page):
    expect.set_options(timeout=120_000)
    page.goto(f"{lab['url']}lab/tree/03_scaling.ipynb?reset&token={lab['token']}")
    page.get_by_role("heading", name="03 · Scaling").click()
    link = page.get_by_role("link", name="the exercises for this lesson")
    while not link.is_visible():
        page.mouse.wheel(0, 3000)
        page.wait_for_timeout(100)
    link.click()
    expect(page.get_by_role("tab", name="03_exercises_scaling.ipynb")).to_be_visible()
    session = "jupyterapp.shell.currentWidget.sessionContext?.session"
    page.wait_for_function(
        f"{session}?.path.includes('exercises') && {session}.kernel.status == 'idle'"
    )
    setup, answer, check = (page.locator(".jp-CodeCell:visible").nth(n) for n in range(3))

    def run(cell, code=""):
        cell.locator(".cm-content").click()
        if code:
            page.keyboard.press("Control+a")
            page.keyboard.insert_text(code)
        page.keyboard.press("Control+Enter")

    def sees(text):
        expect(check.locator(".jp-OutputArea")).to_contain_text(text, use_inner_text=True)
        if shots := os.environ.get("SLIDE_SHOTS"):
            page.screenshot(path=Path(shots, f"exercise {text[:7]}.png"))

    run(setup)
    run(check)
    sees("Run the cell that defines new_weight")
    run(answer, "def new_weight(w, factor): return w * factor")
    run(check)
    sees("they need a smaller weight")
    run(check, 'check("03.1", solution=True)')
    sees("return w / factor")
    run(answer, "def new_weight(w, factor): return w * factor**-1")
    run(check, 'check("03.1")')
    sees("Why. The product")
    check.get_by_text("Our solution").click()
    sees("def new_weight")
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
