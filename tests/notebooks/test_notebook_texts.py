"""The notebooks and the written solutions stay in step. (nbval checks that the stored outputs are current.)"""

import ast
import re
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest

import pgmlib.draw
import pgmlib.workbook
from pgmlib.workbook.course import TASKS
from pgmlib.workbook.texts import FIGURE, ROOT, SOLUTIONS, sections

each_section = pytest.mark.parametrize("section", sections(), ids=lambda section: section.name)


def cells(section):
    return nbformat.read(ROOT / "notebooks" / f"{section.name}.ipynb", as_version=4).cells


def sources(section, kind):
    return "\n".join(cell.source for cell in cells(section) if cell.cell_type == kind)


@each_section
def test_every_question_is_shown_and_every_written_answer_and_formula_is_checked(section):
    code, prose = sources(section, "code"), sources(section, "markdown")
    assert f"primer({section.name[1]})" in code
    for q in section.questions:
        assert f"## {q.number} {q.title}" in prose
        assert f'problem("{q.number}")' in code and f'solution("{q.number}")' in code
        assert (f'confirm("{q.number}"' in re.sub(r"\(\s+", "(", code)) == (q.answer is not None)
        assert (f'verify("{q.number}")' in code) == bool(TASKS[q.number].mathematics)


@each_section
def test_no_cell_is_exempt_but_live_widgets(section):
    live = 0
    for cell in cells(section):
        tags = cell.metadata.get("tags", [])
        assert "NBVAL" not in cell.source.upper()
        if cell.cell_type == "code":
            assert cell.execution_count
            assert tags in (
                [["live", "nbval-ignore-output"]] if "explore_" in cell.source else [[], ["play"]]
            )
            live += "live" in tags
    assert live


@each_section
def test_the_words_try_it_stand_over_the_cells_to_play_with_and_no_others(section):
    for above, cell in pairwise(cells(section)):
        assert ("**Try it.**" in above.source) == ("play" in cell.metadata.get("tags", [])), above.source


@each_section
def test_only_public_names_are_used(section):
    modules = {"pgm": pgmlib, "draw": pgmlib.draw, "pgmlib.workbook": pgmlib.workbook}
    for node in ast.walk(ast.parse(sources(section, "code"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("pgmlib."):
            assert {alias.name for alias in node.names} <= set(modules[node.module].__all__)
        if isinstance(node, ast.Attribute) and (owner := ast.unparse(node.value)) in modules:
            assert node.attr in modules[owner].__all__


@each_section
def test_the_errata_and_the_hand_in_are_linked(section):
    links = set(re.findall(r"\]\(\.\./solutions/([^)#]+)", sources(section, "markdown")))
    assert links == {"errata.md", "baum_welch.py"} and all((SOLUTIONS / link).is_file() for link in links)


@each_section
def test_the_stored_outputs_show_no_path_and_no_warning(section):
    for output in (output for cell in cells(section) for output in cell.get("outputs", [])):
        text = output.get("text") or output.data["text/plain"] + output.data.get("text/markdown", "")
        assert output.get("name") != "stderr" and not re.search(r"(?<![\w.)}])/[a-z]+/\w|\b[A-Z]:\\\w", text)


def test_the_source_of_each_algorithm_is_shown():
    outputs = [
        output for section in sections() for cell in cells(section) for output in cell.get("outputs", [])
    ]
    shown = "\n".join(output.get("data", {}).get("text/markdown", "") for output in outputs)
    graphs = "active_trail eliminate variable_elimination clique_tree"
    messages = "from_leaf_factor from_leaf_variable from_factor from_variable two_passes max_sum"
    hmms = "alpha_beta best_path m_step baum_welch"
    assert set(f"{graphs} {messages} {hmms}".split()) <= set(re.findall(r"^def (\w+)\(", shown, re.MULTILINE))


def test_every_figure_exists_and_is_used():
    used = {name for path in SOLUTIONS.glob("*.md") for _, name in FIGURE.findall(path.read_text("utf-8"))}
    used |= set(re.findall(r"solutions/figures/([\w.]+)", (ROOT / "README.md").read_text("utf-8")))
    both_forms = {Path(name).stem + suffix for name in used for suffix in (".svg", ".png")}
    assert both_forms == {path.name for path in (SOLUTIONS / "figures").iterdir()}
