"""Each notebook's live figure, driven in JupyterLab."""

import nbformat
import pytest
from playwright.sync_api import expect

from pgmlib.workbook.texts import ROOT

pytestmark = pytest.mark.browser


@pytest.fixture
def live(lab, page):
    """Run a notebook's code, up to its last live figure, in a window of 900 pixels."""

    def run(number):
        notebook = nbformat.read(next(ROOT.glob(f"notebooks/{number}*.ipynb")), as_version=4)
        last = max(i for i, cell in enumerate(notebook.cells) if "live" in cell.metadata.get("tags", []))
        notebook.cells = [cell for cell in notebook.cells[: last + 1] if cell.cell_type == "code"]
        for cell in notebook.cells:
            cell.outputs = []
        nbformat.write(notebook, lab.folder / f"live-{number}.ipynb")
        page.set_viewport_size({"width": 900, "height": 1300})
        lab.open(page, f"live-{number}.ipynb")
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        widget = page.locator(".pgmlib-live").last
        expect(widget.locator("img")).to_be_visible()
        assert widget.evaluate("w => w.querySelector('img').width <= w.clientWidth")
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
    readout.fill("1")
    readout.press("Enter")
    expect(widget).to_contain_text("Not drawn")
    expect(widget.locator("img")).to_be_hidden()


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
