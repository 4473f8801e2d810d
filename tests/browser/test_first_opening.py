"""The committed notebooks, as a new reader meets them: untrusted, and with nothing run."""

import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from pgmlib.workbook.cli import main
from pgmlib.workbook.texts import FIGURE, ROOT, sections

pytestmark = pytest.mark.browser
SHOWN = (
    """n => [...document.querySelectorAll(".jp-Cell img")].filter(image => image.naturalWidth).length == n"""
)
TOO_WIDE = """() => [...document.querySelectorAll(".jp-Cell img")].filter(
    image => image.getBoundingClientRect().right > image.closest(".jp-Cell").getBoundingClientRect().right
).length"""


@pytest.fixture(scope="module")
def clone(lab):
    for name in "notebooks", "solutions":
        shutil.copytree(ROOT / name, lab.folder / "clone" / name)
    assert main(["start", str(lab.folder / "clone" / "homework")]) == 0
    return lab.folder / "clone"


def shows_every_figure(lab, page, path, at_least):
    cells = nbformat.read(path, as_version=4).cells
    kinds = [" ".join(output.get("data", ())) for cell in cells for output in cell.get("outputs", ())]
    count = sum("image/" in kind for kind in kinds)
    count += sum(cell.source.count("![") for cell in cells if cell.cell_type == "markdown")
    assert count >= at_least > 0
    page.set_viewport_size({"width": 900, "height": 900})
    lab.open(page, path.relative_to(lab.folder).as_posix())
    page.wait_for_function(SHOWN, arg=count, timeout=60_000)
    assert page.evaluate(TOO_WIDE) == 0


@pytest.mark.parametrize("folder", ["notebooks", "homework/worked"])
@pytest.mark.parametrize("section", sections(), ids=lambda section: section.name)
def test_a_solved_notebook_shows_its_figures(lab, page, clone, folder, section):
    written = section.primer + "".join(q.setting + q.problem + q.solution for q in section.questions)
    shows_every_figure(lab, page, clone / folder / f"{section.name}.ipynb", len(FIGURE.findall(written)))
    assert not page.evaluate("[...jupyterapp.shell.currentWidget.model.cells].every(cell => cell.trusted)")


def test_the_homework_shows_its_figures(lab, page, clone):
    asked = "".join(q.setting + q.problem for section in sections() for q in section.questions)
    shows_every_figure(lab, page, clone / "homework" / "homework.ipynb", len(FIGURE.findall(asked)))


@pytest.mark.parametrize("folder", ["notebooks", "homework/worked"])
@pytest.mark.parametrize("number, file", [(2, "errata.md"), (4, "baum_welch.py")])
def test_a_solution_links_to_the_errata_and_the_hand_in(lab, page, clone, folder, number, file):
    lab.open(page, f"clone/{folder}/{sections()[number - 1].name}.ipynb")
    page.locator(f".jp-OutputArea a[href*='{file}']").first.click()
    expect(page.locator(".lm-DockPanel-tabBar .lm-mod-current")).to_have_text(file)
