"""The notebooks and the written solutions stay in step. (nbval checks that the stored outputs are current.)"""

import re

import nbformat
import pytest

from pgmlib.workbook.texts import FIGURE, ROOT, SOLUTIONS, questions, sections

each_section = pytest.mark.parametrize("section", sections(), ids=lambda section: section.name)


def cells(section):
    return nbformat.read(ROOT / "notebooks" / f"{section.name}.ipynb", as_version=4).cells


def computed(section):
    """All that the notebook's computations print, without the written texts that it shows."""
    texts = []
    for cell in cells(section):
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if data.get("text/plain") != "[written text]" and "image/svg+xml" not in data:
                texts += [output.get("text", ""), data.get("text/plain", ""), data.get("text/latex", "")]
    return " ".join(texts)


def numbers(text):
    """Fractions, decimals and whole numbers from 10; not question numbers, equation numbers or years."""
    text = re.sub(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r" \1/\2 ", FIGURE.sub("", text)).replace("{,}", ",")
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    text = re.sub(r"\(\d\.\d+[a-z]?\)|[Ee]quations? \d\.\d+|(?:19|20)\d\d\)|[Aa]lgorithm \d+\.\d+", "", text)
    found = re.findall(r"(?<![\d.])(?:\d+/\d+|\d+(?:\.\d+)*)", text)
    names = {*questions(), "3.1", "3.2"}
    return {
        n.rstrip("0") if "." in n else n
        for n in found
        if n not in names and not (n.isdigit() and int(n) < 10)
    }


@each_section
def test_numbers_quoted_in_a_solution_are_computed_in_its_notebook(section):
    given = numbers(" ".join(q.setting + q.problem for q in section.questions))
    known = given | numbers(computed(section))
    missing = {q.number: sorted(numbers(q.solution) - known) for q in section.questions}
    assert {number: lacking for number, lacking in missing.items() if lacking} == {}


@each_section
def test_every_question_is_shown_and_every_written_answer_is_confirmed(section):
    code = "\n".join(cell.source for cell in cells(section) if cell.cell_type == "code")
    prose = "\n".join(cell.source for cell in cells(section) if cell.cell_type == "markdown")
    assert f"primer({section.name[1]})" in code
    for q in section.questions:
        assert f"## {q.number} {q.title}" in prose
        assert f'problem("{q.number}")' in code and f'solution("{q.number}")' in code
        assert (f'confirm("{q.number}"' in re.sub(r"\(\s+", "(", code)) == (q.answer is not None)


@each_section
def test_no_cell_is_exempt_but_live_widgets(section):
    live = 0
    for cell in cells(section):
        tags = cell.metadata.get("tags", [])
        assert "NBVAL" not in cell.source.upper()
        if cell.cell_type == "code":
            assert cell.execution_count
            assert tags == (["live", "nbval-ignore-output"] if "explore_" in cell.source else [])
            live += bool(tags)
    assert live


def test_every_figure_exists_and_is_used():
    used = {name for path in SOLUTIONS.glob("*.md") for _, name in FIGURE.findall(path.read_text("utf-8"))}
    used |= set(re.findall(r"solutions/figures/([\w.]+)", (ROOT / "README.md").read_text("utf-8")))
    assert used == {path.name for path in (SOLUTIONS / "figures").iterdir()}
