"""Pictures and tables. What they look like in the notebooks is compared by nbval, through their checksums."""

import html
import io
import re
from base64 import b64decode
from collections import Counter
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from PIL import Image

import pgmlib as pgm
from pgmlib import draw
from pgmlib.workbook import problem, solution
from pgmlib.workbook.texts import SOLUTIONS
from tools.figures import FORMATS, figures

DICE = pgm.HMM([0.5, 0.5], [[0.9, 0.1], [0.2, 0.8]], pgm.Categorical([[0.7, 0.3], [0.1, 0.9]]))
LOOP = [pgm.Factor(edge, [[2, 1], [1, 3]]) for edge in ("ab", "bc", "cd", "da")]


@pytest.mark.parametrize("name, figure", figures().items())
def test_a_committed_figure_is_what_its_code_draws_and_fits_the_page(name, figure):
    picture, path = figure(), SOLUTIONS / "figures" / name
    assert repr(picture) in html.unescape(path.with_suffix(".svg").read_text("utf-8"))
    with Image.open(path.with_suffix(".png")) as image:
        assert image.info["Description"] == repr(picture)
    assert picture.figure.get_figwidth() < 8.5


def test_every_committed_figure_has_code():
    committed = {path.name for path in (SOLUTIONS / "figures").iterdir()}
    assert committed == {f"{name}.{format}" for name in figures() for format in FORMATS}


def test_a_text_embeds_its_figure_as_a_png_with_a_description(monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda data, metadata, raw: shown.append((data, metadata)))
    problem("3.1.1")._ipython_display_()
    ((data, metadata),) = [output for output in shown if "text/markdown" not in output[0]]
    assert set(data) == {"image/png", "text/plain"} and "grid" in metadata["image/png"]["alt"]
    assert metadata["image/png"]["width"] == Image.open(io.BytesIO(b64decode(data["image/png"]))).width // 2


@pytest.mark.parametrize("errata, here", [("solutions", "notebooks"), ("worked", "worked"), ("worked", ".")])
def test_a_text_links_to_the_hand_in_from_wherever_its_notebook_is(tmp_path, monkeypatch, errata, here):
    def links():
        shown = []
        monkeypatch.setattr("IPython.display.display", lambda data, **_: shown.append(str(data)))
        solution("4.5")._ipython_display_()
        return {Path(link).resolve() for link in re.findall(r"\]\(([^)]*\.py)\)", "".join(shown))}

    for folder in errata, here:
        (tmp_path / folder).mkdir(exist_ok=True)
    monkeypatch.chdir(tmp_path / here)
    assert links() == set()
    (tmp_path / errata / "errata.md").touch()
    assert links() == {(tmp_path / errata / "baum_welch.py").resolve()}


def test_edges_and_circles_are_stored_as_such(tmp_path):
    draw.network(pgm.grid(3, labels="ABCDEFGHI")).save(tmp_path / "grid.svg")
    paths = [path.get("d").split() for path in ElementTree.parse(tmp_path / "grid.svg").findall(".//{*}path")]
    shapes = Counter("".join(filter(str.isalpha, path)) for path in paths)
    assert (shapes["ML"], shapes["MCCCCz"]) == (12, 9)


@pytest.mark.parametrize("name, start", [("a.pdf", b"%PDF"), ("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml")])
def test_the_ending_sets_the_format(tmp_path, name, start):
    draw.network(pgm.dag("A->B")).save(str(tmp_path / name))
    assert (tmp_path / name).read_bytes().startswith(start)


def test_panels_wrap_to_fit_the_page():
    panel = draw.network(pgm.dag("A->B->C"))
    assert [draw.together(*[panel] * n).columns for n in (1, 3, 4, 9)] == [1, 3, 2, 3]
    assert draw.together(*[panel] * 9, columns=9).columns == 9
    assert draw.network(nx.path_graph(20)).figure.get_figwidth() < 1


def footnote(picture):
    return " ".join(word for text in picture.figure.texts for word in text.get_text().split())


def test_a_picture_says_what_it_leaves_out():
    full = nx.DiGraph(combinations("ABCDE", 2))  # 1 + 3 + 3·2 + 3·2·1 trails join two nodes
    assert footnote(draw.trails(full, "A", "E")).startswith("Only 6 of the 16 trails")
    full.remove_edge("A", "B")
    assert "all blocked too" in footnote(draw.trails(full, "A", "B"))
    assert "more than 50" in footnote(draw.trails(nx.DiGraph(combinations("ABCDEFGHIJ", 2)), "A", "B"))
    assert "first of the 2 sequences" in footnote(draw.fit(DICE, [[0, 1], [1]]))
    space = pgm.HMM([1], [[1]], pgm.Gaussian([[0, 0, 0]], [1]))
    assert "two of the 3 coordinates" in footnote(draw.fit(space, [np.eye(3)]))
    assert "junction tree" in footnote(draw.factor_graph(LOOP, messages=pgm.sum_product(LOOP).messages))
    die = [pgm.Factor("a", np.ones(6))]
    assert "cut short" in footnote(draw.factor_graph(die, messages=pgm.sum_product(die).messages))
    whole = draw.trails(pgm.dag("A->B"), "A", "B"), draw.fit(DICE, [[0, 1]]), draw.factor_graph(LOOP)
    assert not any(map(footnote, whole))


def test_messages_from_an_equal_model_are_not_taken_for_a_junction_tree():
    messages = pgm.sum_product(pgm.hmm_factors(DICE, [0, 1])).messages
    picture = draw.factor_graph(pgm.hmm_factors(DICE, [0, 1]), messages=messages)
    assert not footnote(picture) and "A" in [text.get_text() for text in picture.figure.axes[0].texts]


def test_a_wrong_edge_differs_from_a_right_addition():
    G = pgm.graph("A-B-C-D")
    axes = draw.network(G, added_edges=["AC", "BD"], marked_edges=["AC"], flagged_edges=["BD"]).figure.axes[0]
    assert len({p.get_edgecolor() for p in axes.patches if p.get_linestyle() == "--"}) == 2
    assert [text.get_text() for text in axes.texts].count("✗") == 1


@pytest.mark.parametrize(
    "marks, cause",
    [
        ({"pos": {"A": (0, 0)}}, "no place for 'B'"),
        ({"pos": {"A": (0, 0), "B": (0, np.nan)}}, "finite"),
        ({"added_edges": ["AZ"]}, "'Z' is not a node"),
        ({"notes": {"Z": "?"}}, "'Z' is not a node"),
        ({"arrows": {("A", "A"): "1"}}, "no edge"),
    ],
)
def test_bad_marks_are_named(marks, cause):
    with pytest.raises(ValueError, match=cause):
        draw.network(pgm.graph("A-B"), **marks)


def plotted(values, colour="black"):
    picture, axes = draw.chart("a curve")
    axes.plot(values, color=colour)
    return repr(picture)


def test_a_checksum_follows_the_content_but_not_the_last_digit():
    values = np.array([0, 0.0005, 0.5, 1])
    assert plotted(values) == plotted(values * (1 - 1e-14) + 1e-17)
    assert len({plotted(values), plotted(values**2), plotted(values, "red")}) == 3
    G = pgm.dag("A->B->C")
    marks = [{}, {"observed": "B"}, {"flagged": "B"}, {"marked_edges": ["AB"]}, {"notes": {"A": "x"}}]
    assert len({repr(draw.network(G, **mark)) for mark in marks}) == len(marks)


@pytest.mark.parametrize(
    "G",
    [
        nx.DiGraph([((0, 1), "$\\frac$"), (2.5, "$\\frac$"), ("a long name", 2.5)]),
        nx.disjoint_union(nx.petersen_graph(), nx.empty_graph(2)),
        nx.empty_graph(1),
        nx.DiGraph(["AB", "BA", "AA"]),
    ],
)
def test_any_graph_can_be_drawn(G):
    assert len(draw.network(G).figure.axes[0].texts) == len(G) + 1
    assert draw.network(G)._repr_png_()[0].startswith(b"\x89PNG")


def test_text_in_a_table_stays_text():
    shown = draw.table(["a|b"], [["<b>*x*"], [Fraction(1, 3)], [np.float64(0.123456)]])._repr_markdown_()
    assert shown.splitlines()[2:] == ["| &#60;b&#62;&#42;x&#42; |", "| 1/3 |", "| 0.1235 |"]


def test_agreement_raises_on_a_difference():
    assert draw.agreement([1], [1 + 1e-14]) == "difference below 1e-12"
    for other in [1.1], [np.nan], [1, 1]:
        with pytest.raises(AssertionError):
            draw.agreement([1], other)


def press(widget, text):
    (button,) = [c for row in widget.children[:-2] for c in row.children if c.description == text]
    button.click()
    return html.unescape(widget.children[-2].value)


def test_widgets_work_on_other_graphs_and_models():
    assert "Fill edges: 1. Width so far: 2" in press(draw.explore_elimination(pgm.grid(2)), "0,0")
    assert "1 and 3 are d-separated" in draw.explore_trails(nx.DiGraph([(1, 2), (3, 2)])).children[-2].value
    assert "1 of 10 messages" in press(draw.explore_messages(LOOP, None), "Next")
    assert "After 1 step" in press(draw.explore_em(DICE, [[0, 1, 1, 0], [1]]), "Next")


def test_an_invalid_state_takes_the_picture_away_until_it_is_mended():
    dial = draw.explore_precision([[4, 1, 1], [1, 1, 0], [1, 0, 1]])
    (*_, slider), status, image = dial.children[0].children, *dial.children[1:]
    slider.value = 1
    assert "positive definite" in status.value and not image.value and image.layout.display == "none"
    slider.value = 0
    assert bytes(image.value).startswith(b"\x89PNG") and image.layout.display is None
