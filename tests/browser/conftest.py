"""A real JupyterLab, started as a learner starts it, and a headless Chromium to look at it."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright  # only `make browser-test` installs it

    installed = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    )
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=installed, args=flags)


@pytest.fixture
def page(browser):
    """Requests that would leave this machine are refused, and listed in `page.outside`."""
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    page = context.new_page()
    page.set_default_timeout(120_000)
    page.outside = []

    def refuse(route):
        page.outside.append(route.request.url)
        route.abort()

    context.route(
        lambda url: not url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")), refuse
    )
    yield page
    context.close()


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """What the server says of itself: its url, token and so on."""
    home = tmp_path_factory.mktemp("lab")
    settings = {
        "LabApp": {"expose_app_in_browser": True, "open_browser": False},
        "ServerApp": {"port": 18888, "port_retries": 200},
    }
    (home / "jupyter_server_config.json").write_text(json.dumps(settings))
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR"]
    with (home / "log").open("w") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", "trainwell.course", "start", home / "나의 course"],
            env=os.environ | dict.fromkeys(folders, str(home)),
            stdin=subprocess.DEVNULL, stdout=log, stderr=log,
        )  # fmt: skip
    try:
        deadline = time.monotonic() + 120
        while "is running at" not in (home / "log").read_text():
            assert server.poll() is None and time.monotonic() < deadline, (home / "log").read_text()
            time.sleep(0.2)
        yield json.loads(next(home.glob("jpserver-*.json")).read_bytes())
    finally:
        server.terminate()
        server.wait(60)


@pytest.fixture
def run_lesson(page, lab):
    def run(name):
        page.goto(f"{lab['url']}lab/tree/{name}?reset&token={lab['token']}")
        session = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session"
        page.wait_for_function(f"{session}?.path == '{name}' && {session}.kernel.status == 'idle'")
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        page.wait_for_function(f"{session}.kernel.status == 'idle'")
        assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0

    yield run
    page.evaluate("window.jupyterapp?.serviceManager.sessions.shutdownAll()")
