"""The built site, offline in a browser: its mathematics is typeset, and its search finds things."""

import re

import pytest
from playwright.sync_api import expect

from pgmlib.workbook.cli import main
from pgmlib.workbook.texts import sections

pytestmark = pytest.mark.browser
PROSE = """() => {
    const page = document.querySelector("article").cloneNode(true);
    page.querySelectorAll("pre, code, mjx-container, svg").forEach(part => part.remove());
    return page.textContent;
}"""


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
