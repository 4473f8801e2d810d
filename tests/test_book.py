"""The PDFs, whose mathematics is all typeset and whose handout gives nothing away, and the site's sources."""

import io
import json
import re
import shutil

import pytest
import typst
from pypdf import PdfReader

from pgmlib.workbook.book import pdf, reference, site
from pgmlib.workbook.texts import ROOT, SOLUTIONS, questions

FORMULA = re.compile(r"\$\$.+?\$\$|\$[^$\n]+\$", re.DOTALL)


def faults(markdown):
    """How the mathematics in this Markdown fails to reach the page."""
    source = pdf.as_typst(markdown)
    typeset = json.loads(typst.query(source.encode(), "math.equation", root=SOLUTIONS))
    formulas, found = FORMULA.findall(markdown), []
    if len(typeset) != len(formulas):
        found.append(f"{len(formulas)} formulas are written, but {len(typeset)} are typeset")
    found += re.findall(r"\\[A-Za-z]+|\$|<details", FORMULA.sub("", markdown) + text_of(source))
    return found + re.findall(r"\\tag|\\\|", "".join(formulas))  # dropped or misplaced in silence


def text_of(source):
    return " ".join(page.extract_text() for page in PdfReader(io.BytesIO(pdf.compiled(source))).pages)


@pytest.mark.parametrize("document", [pdf.solutions, pdf.handout])
def test_no_mathematics_vanished_or_stayed_raw(document):
    assert faults(document()) == []


@pytest.mark.parametrize("trap", [r"$ A \perp B $", "\\begin{align}\nx\n\\end{align}", r"$\|x\|_2^2$"])
def test_that_test_catches_the_known_traps(trap):
    assert faults(f"Before $x$.\n\n{trap}\n\nAfter.")


def test_a_formula_that_cannot_be_converted_stops_the_build():
    with pytest.raises(RuntimeError, match="nonsense"):
        pdf.as_typst(r"$\nonsense{x}$")


def test_the_handout_has_the_questions_alone():
    handout, solutions = (" ".join(text_of(pdf.as_typst(d())).split()) for d in (pdf.handout, pdf.solutions))
    assert all(f"{number} " in handout for number in questions())
    for words in "Answer.", "Common mistake", "Ruling.", "In three lines.":
        assert words in solutions and words not in handout
    assert not any(hint in pdf.handout() for q in questions().values() for hint in q.hints)


def test_the_reference_finds_the_classes_of_results():
    assert all(f".{name}()" in reference.page() for name in ("Beliefs", "Message", "Fit", "Result"))


def test_the_site_takes_in_a_new_guide_from_a_clone_with_any_name(tmp_path, monkeypatch):
    clone = tmp_path / "Zoë's 图"
    shutil.copytree(
        ROOT, clone, ignore=shutil.ignore_patterns(".*", "book", "homework", "tests", "__pycache__")
    )
    guide = "# New\n\nSee [the Makefile](../Makefile), [the start](../README.md) and [a slip](gone.md).\n"
    (clone / "docs" / "new.md").write_text(guide, encoding="utf-8")
    monkeypatch.setattr(site, "ROOT", clone)
    monkeypatch.setattr(site, "SOLUTIONS", clone / "solutions")
    monkeypatch.setitem(site.SETTINGS, "html_static_path", [str(clone)])
    site._gather(tmp_path / "source", [])
    written = {path.name: path.read_text("utf-8") for path in (tmp_path / "source").rglob("*.[mp][dy]")}
    assert "\ndocs/new.md\n" in written["index.md"] and clone.name in written["conf.py"]
    assert "See the Makefile, [the start](../index.md) and [a slip](gone.md)." in written["new.md"]
