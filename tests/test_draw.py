"""Pictures and tables. What they look like in the notebooks is compared by nbval, through their checksums."""

import html
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

import pgmlib as pgm
from pgmlib import draw
from pgmlib.workbook.texts import SOLUTIONS
from tools.figures import chains, graphs


@pytest.mark.parametrize("name, figure", (graphs.FIGURES | chains.FIGURES).items())
def test_a_committed_figure_is_what_its_code_draws(name, figure):
    assert repr(figure()) in html.unescape((SOLUTIONS / "figures" / f"{name}.svg").read_text("utf-8"))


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
    loop = [pgm.Factor(edge, [[2, 1], [1, 3]]) for edge in ("ab", "bc", "cd", "da")]
    assert "1 of 10 messages" in press(draw.explore_messages(loop, None), "Next")
    dice = pgm.HMM([0.5, 0.5], [[0.9, 0.1], [0.2, 0.8]], pgm.Categorical([[0.7, 0.3], [0.1, 0.9]]))
    assert "After 1 step" in press(draw.explore_em(dice, [[0, 1, 1, 0], [1]]), "Next")
    dial = draw.explore_precision([[4, 1, 1], [1, 1, 0], [1, 0, 1]])
    dial.children[0].children[-1].value = 1
    assert "positive definite" in dial.children[-2].value
