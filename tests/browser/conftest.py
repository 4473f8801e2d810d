"""A real browser (Chromium from the PATH, or wherever the CHROMIUM variable points), and a real JupyterLab."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=90_000)


@pytest.fixture(scope="session")
def browser():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, "install Chromium (apt-get install chromium), or set CHROMIUM to its path"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """A page that can reach nothing but this machine. What it tried to fetch elsewhere is in `outside`."""
    page = browser.new_page(viewport={"width": 1300, "height": 1300})
    page.outside = []

    def refuse(route):
        page.outside.append(route.request.url)
        route.abort()

    page.route(lambda url: url.startswith("http") and not url.startswith("http://127.0.0.1:"), refuse)
    yield page
    page.close()


class Lab(NamedTuple):
    folder: Path
    url: str
    token: str

    def open(self, page, path):
        """Open a notebook of the folder in a workspace of its own, and wait for its kernel."""
        page.goto(f"{self.url}lab/workspaces/w{secrets.token_hex(4)}/tree/{path}?token={self.token}")
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
        page.wait_for_function(kernel, timeout=90_000)


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """A JupyterLab of our own on a free port of this machine. It serves an empty folder, and trusts nothing."""
    folder, home = tmp_path_factory.mktemp("lab"), tmp_path_factory.mktemp("jupyter")
    names = "_RUNTIME", "_CONFIG", "_DATA", "LAB_SETTINGS", "LAB_WORKSPACES"
    environment = os.environ | {f"JUPYTER{name}_DIR": str(home / name) for name in names}
    environment["JUPYTER_TOKEN"] = secrets.token_hex()
    settings = home / "LAB_SETTINGS" / "@jupyterlab" / "notebook-extension" / "tracker.jupyterlab-settings"
    settings.parent.mkdir(parents=True)
    settings.write_text('{"windowingMode": "none"}')  # draw every cell, and not only those in view
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    options += ["--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.news_url=", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options], cwd=folder, env=environment
    ) as server:
        try:
            for _ in range(600):
                if list(home.glob("_RUNTIME/jpserver-*.html")):
                    break
                time.sleep(0.1)
            running = json.loads(next(home.glob("_RUNTIME/jpserver-*.json")).read_text())
            yield Lab(folder, running["url"], running["token"])
        finally:
            server.terminate()
