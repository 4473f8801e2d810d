"""Each notebook's live figure, driven in JupyterLab."""

import json
import os
import secrets
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect

from pgmlib.workbook.texts import ROOT

pytestmark = pytest.mark.browser
expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A JupyterLab of our own, on a free port of this machine, with copies of the notebooks."""
    folder = tmp_path_factory.mktemp("lab")
    for path in (ROOT / "notebooks").glob("*.ipynb"):
        notebook = nbformat.read(path, as_version=4)
        last = max(i for i, cell in enumerate(notebook.cells) if "live" in cell.metadata.get("tags", []))
        notebook.cells = [cell for cell in notebook.cells[: last + 1] if cell.cell_type == "code"]
        for cell in notebook.cells:
            cell.outputs = []
        nbformat.write(notebook, folder / f"{path.name[:2]}.ipynb")
    homes = {
        f"JUPYTER{name}_DIR": str(folder / name)
        for name in ("_RUNTIME", "_CONFIG", "LAB_SETTINGS", "LAB_WORKSPACES")
    }
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--LabApp.expose_app_in_browser=True",
    ]
    options += ["--LabApp.news_url=", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    options += ["--LabApp.extension_manager=readonly"]
    environment = os.environ | homes | {"JUPYTER_TOKEN": secrets.token_hex()}
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options], cwd=folder, env=environment
    ) as server:
        try:
            for _ in range(600):
                if list(folder.glob("_RUNTIME/jpserver-*.html")):
                    break
                time.sleep(0.1)
            yield json.loads(next(folder.glob("_RUNTIME/jpserver-*.json")).read_text())
        finally:
            server.terminate()


@pytest.fixture
def live(lab, page):
    def run(number):
        page.goto(f"{lab['url']}lab/workspaces/w{number}/tree/{number}.ipynb?token={lab['token']}")
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
        page.wait_for_function(kernel, timeout=90_000)
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        widget = page.locator(".pgmlib-live").last
        expect(widget.locator("img")).to_be_visible()
        return widget

    return run


def after(widget, action, words):
    """The sentence changes to these words, and the picture is redrawn."""
    picture = widget.locator("img").get_attribute("src")
    action()
    expect(widget.locator(".widget-html-content")).to_contain_text(words)
    expect(widget.locator("img")).not_to_have_attribute("src", picture)


def button(widget, name):
    return widget.get_by_role("button", name=name, exact=True).click


def test_trails_open_and_close(live):
    widget = live("01")
    expect(widget).to_contain_text("A and D are not d-separated given nothing")
    after(widget, button(widget, "B"), "are d-separated given B.")
    after(widget, button(widget, "E"), "are not d-separated given B, E.")


def test_moving_an_entry_of_the_precision_matrix(live):
    widget = live("02")
    readout = widget.locator(".widget-readout")
    after(widget, lambda: (readout.fill("0.25"), readout.press("Enter")), "partial correlation is -0.25")


def test_eliminating_with_undo(live):
    widget = live("03")
    after(widget, button(widget, "F"), "Fill edges: 6. Width so far: 4")
    after(widget, button(widget, "Undo"), "none yet")
    after(widget, button(widget, "A"), "Fill edges: 1. Width so far: 2")


def test_stepping_through_em(live):
    widget = live("04")
    after(widget, button(widget, "Next"), "After 1 step")
    after(widget, button(widget, "Back"), "After 0 steps")


def test_stepping_through_messages(live):
    widget = live("05")
    after(widget, button(widget, "Next"), "1 of 16 messages sent. Rule 2")
    after(widget, button(widget, "max-sum"), "1 of 8 messages sent. Rule 1")
