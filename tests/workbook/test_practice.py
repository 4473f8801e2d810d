"""Two hundred seeds of each kind of practice problem, against enumeration."""

import re
import zlib
from fractions import Fraction
from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
import sympy as sp
from oracles import is_active, is_junction_tree, paths, posteriors, step_cliques, weights

from pgmlib.workbook import practice
from pgmlib.workbook.exercises import KINDS


def exercises(kind):
    """Each problem, once its own worked answer has passed. Nearly all of them differ."""
    problems = [practice(kind, seed) for seed in range(200)]
    assert len({p.text for p in problems}) > 180
    for p in problems:
        assert p.check(re.match(r"\*\*Answer\.\*\* (.*)", str(p.solution()))[1]).status == "correct"
        assert p.check("").status == "unanswered"
    return problems


def is_right(exercise, answer):
    result = exercise.check(answer)
    assert result.status != "unreadable", result
    return result.status == "correct"


def test_d_separation():
    verdicts = []
    for p in exercises("d-separation"):
        G, x, y, given = p.given.values()
        trails = list(nx.all_simple_paths(G.to_undirected(), x, y))
        verdicts.append(not any(is_active(G, trail, given) for trail in trails))
        assert is_right(p, verdicts[-1]) and not is_right(p, not verdicts[-1])
        assert any(G.has_edge(a, b) and G.has_edge(c, b) for t in trails for a, b, c in zip(t, t[1:], t[2:]))
    assert 85 <= sum(verdicts) <= 115


def test_partial_correlation():
    for p in exercises("partial-correlation"):
        Theta, i, j = p.given.values()
        Sigma, rest = sp.Matrix(Theta).inv(), [k for k in range(4) if k not in (i, j)]
        C = Sigma[[i, j], [i, j]] - Sigma[[i, j], rest] * Sigma[rest, rest].inv() * Sigma[rest, [i, j]]
        R = C[0, 1] / sp.sqrt(C[0, 0] * C[1, 1])
        assert is_right(p, R) and is_right(p, f"{float(R):.3f}") and not is_right(p, R + sp.Rational(1, 50))
        assert R == 0 or "minus sign" in p.check(-R).feedback


def test_elimination():
    for p in exercises("elimination"):
        G, order = p.given.values()
        cliques = step_cliques(G, order)
        largest = [clique for clique in cliques if len(clique) == max(map(len, cliques))]
        assert is_right(p, largest) and not is_right(p, [*largest, cliques[-2]])
        assert any(not G.has_edge(a, b) for clique in largest for a, b in combinations(clique, 2))


def test_junction_tree():
    for p in exercises("junction-tree"):
        moral = nx.moral_graph(p.given["G"])
        assert not nx.is_chordal(moral)
        absent = sorted(map(sorted, nx.non_edges(moral)))
        graphs = (
            nx.Graph([*moral.edges, *chords]) for k in (1, 2, 3) for chords in combinations(absent[::-1], k)
        )
        cliques = sorted(map(frozenset, nx.find_cliques(next(filter(nx.is_chordal, graphs)))), key=sorted)
        for code in list(product(range(len(cliques)), repeat=len(cliques) - 2))[p.seed % 3 :: 3]:
            tree = nx.relabel_nodes(nx.from_prufer_sequence(code), dict(enumerate(cliques)))
            assert is_right(p, tree) == is_junction_tree(tree, moral)


def test_sum_product():
    for p in exercises("sum-product"):
        behind = [f for f in p.given["factors"] if f.scope != ("c",)]
        message = [sum(w for at, w in weights(behind) if at["c"] == state) for state in (0, 1)]
        total = sum(message)
        assert is_right(p, message) and is_right(p, [m / total for m in message]) and max(message) < 100
        assert is_right(p, [f"{float(m / total):.3f}" for m in message])
        assert (
            not is_right(p, message[::-1])
            and not is_right(p, [0, 0])
            and not is_right(p, [-m for m in message])
        )


def test_forward_backward():
    for p in exercises("forward-backward"):
        hmm, x = p.given.values()
        gamma, first_alpha = posteriors(hmm, x)[0], posteriors(hmm, x[:1])[0][0]
        beta = gamma[0] / first_alpha
        assert is_right(p, [Fraction(value).limit_denominator(40) for value in [*gamma[1], *beta]])
        assert "own sum" in p.check([*gamma[1], *beta / beta.sum()]).feedback


def test_viterbi():
    for p in exercises("viterbi"):
        scores = paths(*p.given.values())
        ranked = sorted(scores, key=scores.get, reverse=True)
        for path in ranked[:3]:
            assert is_right(p, "".join("HC"[i] for i in path)) == np.isclose(
                scores[path], scores[ranked[0]], 0, 1e-9
            )


@pytest.mark.parametrize("kind", KINDS)
def test_figures_and_hints(kind):
    p = practice(kind, 7)
    pictures = [p.figure, *(part for part in p.solution().parts if not isinstance(part, str))]
    assert all(picture._repr_png_()[0].startswith(b"\x89PNG") for picture in pictures)
    assert [str(p.hint()).count("**Hint") for _ in range(4)] == [1, 2, 3, 3]


@pytest.mark.parametrize(
    "kind, forms",
    [
        (
            "sum-product",
            [
                "c=0: {}, c=1: {}",
                "0: {}; 1: {}",
                "{} : {}",
                "m = [{}, {}]",
                "c=1: {1}, c=0: {0}",
                "m(1)={1}, m(0)={0}",
            ],
        ),
        (
            "forward-backward",
            [
                "alpha = ({}, {}), beta = ({}, {})",
                "hot: {}, cold: {}, hot: {}, cold: {}",
                "β: cold {3}, hot {2}; α: hot {0}, cold {1}",
            ],
        ),
        ("partial-correlation", ["R = {}", "R_{{12}} = {}"]),
    ],
)
def test_numbers_may_carry_labels(kind, forms):
    p = practice(kind, 1)
    values = re.match(r"\*\*Answer\.\*\* (.*)", str(p.solution()))[1].split(", ")
    assert all(is_right(p, form.format(*values)) for form in forms)


RELEASED = {
    "d-separation": 4123631506,
    "partial-correlation": 907385665,
    "elimination": 5866873,
    "junction-tree": 1662730089,
    "sum-product": 3929149381,
    "forward-backward": 2079964763,
    "viterbi": 3807356376,
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_seed_gives_the_same_problem_in_every_release(kind):
    figures = "".join(re.sub(r"[a-z\s]", "", practice(kind, seed).text) for seed in range(20))
    assert zlib.crc32(figures.encode()) == RELEASED[kind]


@pytest.mark.parametrize(
    "answer, points, slip, words",
    [
        ("ABD-ACD-ACE-AEF", 1, "", "Right"),
        ("AB-BD-CD-CE-AEF", 0, "parents unmarried", "edge A-D"),
        ("ABD-ACDE-AEF", 0.67, "needless chord", "it adds 2 to the moral"),
        ("ABD-ACE-ACD-AEF", 0, "running intersection broken", "D is in ABD and ACD"),
        ("ABD-ACD-ACE", 0, "edge lost", "A-F"),
        ("ABCDEF", 0, "no attempt", "as few edges"),
    ],
)
def test_a_junction_tree_is_told_its_own_slip(answer, points, slip, words):
    result = practice("junction-tree", 1).check(answer)
    assert (result.points, result.slip) == (points, slip) and words in result.message, result
    assert result.figure is None or "junction tree" not in repr(result.figure)


def test_a_dropped_branch_is_named():
    for seed in range(20):
        p = practice("sum-product", seed)
        behind = [f for f in p.given["factors"] if f.scope not in (("c",), ("a",))]
        result = p.check([sum(w for at, w in weights(behind) if at["c"] == state) for state in (0, 1)])
        assert result.status == "correct" or "dropping the branch of f(a)" in result.message


def test_an_unknown_kind_lists_the_kinds():
    assert practice("Junction tree", 1).kind == "junction-tree"
    with pytest.raises(ValueError, match="d-separation, partial-correlation"):
        practice("calculus", 1)
