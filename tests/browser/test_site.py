"""The built site, offline in a browser: its mathematics is whole, its links lead somewhere, and its search works."""

import re
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

from pgmlib.workbook.cli import main
from pgmlib.workbook.texts import FIGURE, ROOT, questions, sections

pytestmark = pytest.mark.browser
PROSE = """() => {
    const page = document.querySelector("article").cloneNode(true);
    page.querySelectorAll("pre, code, mjx-container, svg").forEach(part => part.remove());
    return page.textContent;
}"""

# Formulas and figures that stick out of a box which clips them, unless a note says that the box scrolls.
CUT_OFF = """() => [...document.querySelectorAll("article mjx-container > svg, article img")].filter(part => {
    const own = part.getBoundingClientRect();
    for (let box = part.parentElement; box; box = box.parentElement) {
        if (box.previousElementSibling?.matches(".scroll-note")) return false;
        const room = box.getBoundingClientRect();
        const clips = getComputedStyle(box).overflowX !== "visible";
        if (clips && (own.right > room.right + 1 || own.left < room.left - 1)) return true;
    }
    return own.right > document.documentElement.clientWidth + 1;
}).map(part => part.alt ?? part.parentElement.textContent)"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    assert main(["book", str(folder)]) == 0
    assert all((folder / name).read_bytes().startswith(b"%PDF") for name in ("solutions.pdf", "handout.pdf"))
    return (folder / "html").as_uri()


@pytest.mark.parametrize("section", sections(), ids=lambda section: section.name)
def test_no_mathematics_vanished_or_stayed_raw(site, page, section):
    page.goto(f"{site}/notebooks/{section.name}.html")
    page.evaluate("MathJax.startup.promise")
    written = section.primer + "".join(q.setting + q.problem + q.solution for q in section.questions)
    lettered = [own for q in section.questions for own in q.checkpoints]
    written += "".join(own.problem + own.solution for own in lettered)
    assert page.locator("article details:not([open])").count() == len(lettered)
    assert page.locator("mjx-container").count() >= len(
        re.findall(r"\$\$.+?\$\$|\$[^$]+\$", written, re.DOTALL)
    )
    assert page.locator("[data-mjx-error], mjx-container [fill=red]").count() == 0
    assert re.findall(r"\\[A-Za-z]+|\$", page.evaluate(PROSE)) == []
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)") and page.outside == []


@pytest.mark.parametrize(
    "word, place", [("immorality", "Bayesian networks"), ("loopy_propagation", "Reference")]
)
def test_search(site, page, word, place):
    page.goto(f"{site}/search.html?q={word}")
    expect(page.locator("#search-results")).to_contain_text(place)


def test_a_search_for_a_number_leads_to_its_question(site, page):
    queries = {number: number for number in questions()} | {"question 4.3": "4.3", "Q1.1": "1.1"}
    for query, number in queries.items():
        page.goto(f"{site}/search.html?q={query}")
        first = page.locator("#search-results li a").first
        expect(first).to_contain_text(re.compile(rf"^{re.escape(number)} "))
    first.click()
    expect(page.locator(":target h2")).to_contain_text("1.1 ")


@pytest.mark.parametrize("width", [390, 900])
@pytest.mark.parametrize(
    "name", [*(f"notebooks/{section.name}" for section in sections()), "solutions/errata"]
)
def test_nothing_is_cut_off(site, page, name, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(f"{site}/{name}.html")
    page.evaluate("MathJax.startup.promise")
    page.evaluate("document.querySelectorAll('article details').forEach(answer => answer.open = true)")
    assert page.evaluate(CUT_OFF) == []


def test_that_test_sees_a_formula_that_is_cut_off(site, page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{site}/notebooks/{sections()[3].name}.html")
    page.evaluate("MathJax.startup.promise")
    page.evaluate("document.querySelector('div.math svg').style.minWidth = '900px'")
    page.evaluate("document.querySelectorAll('.scroll-note').forEach(note => note.remove())")
    assert page.evaluate(CUT_OFF)
    page.evaluate("noteScrolling()")
    assert not page.evaluate(CUT_OFF)


@pytest.mark.parametrize("section", sections(), ids=lambda section: section.name)
def test_figures_are_described_in_words(site, page, section):
    page.goto(f"{site}/notebooks/{section.name}.html")
    found = page.evaluate("[...document.querySelectorAll('article img')].map(image => image.alt)")
    written = section.primer + "".join(q.setting + q.problem + q.solution for q in section.questions)
    assert {description for description, _ in FIGURE.findall(written)} <= set(found)
    assert all(found) and not [alt for alt in found if alt.endswith((".png", ".svg"))]


def linked_files(page, selector):
    links = map(urlsplit, page.evaluate(f"[...document.querySelectorAll('{selector}')].map(a => a.href)"))
    return {Path(url2pathname(link.path)) for link in links if link.scheme == "file"}


def test_the_solutions_lead_to_the_errata_the_hand_in_the_pdfs_the_guides_and_the_licences(site, page):
    page.goto(f"{site}/notebooks/{sections()[3].name}.html")
    assert "hand-in.html" in {path.name for path in linked_files(page, "article a")}
    reached = linked_files(page, "a")
    for path in [path for path in reached if path.stem in ("hand-in", "pdfs", "licences")]:
        page.goto(path.as_uri())
        reached |= linked_files(page, "article a")
    wanted = {"errata.html", "baum_welch.py", "solutions.pdf", "handout.pdf", "MathJax-LICENSE.txt"}
    wanted |= {f"{guide.stem}.html" for guide in ROOT.glob("docs/*.md")}
    assert wanted <= {path.name for path in reached} and all(path.is_file() for path in reached)
