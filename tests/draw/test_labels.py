"""No two texts of a figure overlap. The oracle is the boxes that matplotlib itself renders."""

import random
from fractions import Fraction
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import pgmlib as pgm
from pgmlib import draw
from pgmlib.workbook import practice
from tools.figures import figures

TEXTBOOK = {
    "burglary": "Burglary->Alarm<-Earthquake, JohnCalls<-Alarm->MaryCalls",
    "sprinkler": "Cloudy->Sprinkler->WetGrass, Cloudy->Rain->WetGrass",
    "student": "Difficulty->Grade<-Intelligence->SAT, Grade->Letter",
    "asia": "asia->tub->either->xray, smoke->lung->either->dysp, smoke->bronc->dysp",
    "naive Bayes": "C->A, C->B, C->D, C->E, C->F, C->G",
}
DICE = pgm.HMM([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], pgm.Categorical([[0.1, 0.4, 0.5], [0.6, 0.3, 0.1]]))


def collisions(picture):
    """The pairs of texts that overlap, and the texts that lie on a node which is not their own."""
    figure = picture.figure
    texts = [text for owner in (figure, *figure.axes) for text in owner.texts if text.get_text()]
    boxes = [(text.get_text(), text.get_window_extent()) for text in texts]
    found = [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)]
    nodes = [p.get_window_extent() for axes in figure.axes for p in axes.patches if p.get_zorder() == 3]
    for node in nodes:
        touching = [(text, box) for text, box in boxes if box.overlaps(node)]
        if len(touching) > 1 or not all(node.contains(*xy) for _, box in touching for xy in box.corners()):
            found.append(tuple(text for text, _ in touching))
    return found + [("two nodes",) for one, other in combinations(nodes, 2) if one.overlaps(other)]


def random_factors(G, seed, exact=False):
    rng = np.random.default_rng(seed)
    scopes = [[*G.predecessors(v), v] for v in G]
    tables = [
        rng.integers(1, 20, [2] * len(scope)) * (Fraction(1, 20) if exact else 0.05) for scope in scopes
    ]
    return [pgm.Factor(scope, table, f"p({scope[-1][0]})") for scope, table in zip(scopes, tables)]


def with_messages(factors, algorithm=pgm.sum_product, **options):
    return draw.factor_graph(factors, messages=algorithm(factors).messages, **options)


def random_dag(seed, nodes=8, edges=11):
    rng, names = random.Random(seed), "ABCDEFGHIJKL"[:nodes]
    G = nx.empty_graph(names, nx.DiGraph)
    G.add_edges_from(rng.sample(list(combinations(rng.sample(names, nodes), 2)), edges))
    return G


def test_the_oracle_sees_a_collision():
    picture = draw.network(pgm.graph("A-B"), notes={"A": "note"})
    assert not collisions(picture)
    *_, name, note = picture.figure.axes[0].texts
    note.set_position(name.get_position())
    assert ("B", "note") in collisions(picture)


@pytest.mark.parametrize("name", TEXTBOOK)
def test_textbook_networks(name):
    G = pgm.dag(TEXTBOOK[name])
    tree, (first, *_, last) = pgm.junction_tree(G), G
    pictures = [
        draw.network(G),
        with_messages(random_factors(G, 0)),
        with_messages(random_factors(G, 1, exact=True)),
        with_messages(random_factors(G, 2), pgm.max_sum),
        draw.clusters(tree),
        draw.clusters(pgm.cluster_graph(tree)),
        draw.trails(G, first, last),
        draw.elimination(G, pgm.elimination_order(G)),
    ]
    assert [collisions(picture) for picture in pictures] == [[]] * len(pictures)


@pytest.mark.parametrize("steps", [1, 2, 3, 6])
def test_the_factors_of_an_hmm(steps):
    factors = pgm.hmm_factors(DICE, [0, 2, 1, 1, 0, 2][:steps])
    assert not collisions(with_messages(factors))
    assert not collisions(with_messages(factors, pos={f"z{t + 1}": (t, 0) for t in range(steps)}))
    assert with_messages(factors).figure.get_figwidth() < 8.1


@pytest.mark.parametrize("seed", range(15))
def test_random_graphs(seed):
    G = random_dag(seed)
    assert not collisions(draw.trails(G, "A", "B", given=["C", "D"]))
    assert not collisions(draw.clusters(pgm.cluster_graph(pgm.junction_tree(G))))
    assert not collisions(with_messages(random_factors(random_dag(seed, 6, 5), seed)))


@pytest.mark.parametrize("kind", ["d-separation", "elimination", "junction-tree", "sum-product", "viterbi"])
def test_practice(kind):
    for seed in range(12):
        exercise = practice(kind, seed)
        worked = [part for part in exercise.solution().parts if isinstance(part, draw.Picture)]
        assert worked and not any(map(collisions, [exercise.figure, *worked])), seed


def test_the_figures_of_the_solutions():
    assert {name: found for name, figure in figures().items() if (found := collisions(figure()))} == {}


def test_nodes_that_are_given_one_place_step_apart():
    twins = [pgm.Factor("ab", np.ones((2, 2)), name) for name in "fg"] + [
        pgm.Factor("a", [1, 2]) for _ in range(3)
    ]
    assert not collisions(draw.factor_graph(twins, pos={"a": (0, 0), "b": (1, 0)}))
    assert not collisions(draw.network(pgm.graph("A-B-C"), pos=dict.fromkeys("ABC", (0, 0))))


def test_wide_entries_of_a_matrix_and_states_that_share_a_mean():
    assert not collisions(draw.matrix([[1234567, -7654321], [-7654321, 1]], ["WWWW", "MMMM"]))
    twins = pgm.HMM([1, 0, 0], np.eye(3), pgm.Gaussian([[0, 0], [0.01, 0], [5, 5]], [1, 1, 1]))
    picture = draw.fit(twins, [np.eye(2)])
    assert not collisions(picture) and [text.get_text() for text in picture.figure.axes[0].texts] == [
        "0,1",
        "2",
    ]


def test_too_many_edge_labels_are_refused():
    with pytest.raises(ValueError, match="400 edges"):
        draw.clusters(pgm.cluster_graph([(0, i) for i in range(1, 31)]))


def test_stepping_through_messages_moves_nothing():
    factors = random_factors(pgm.dag(TEXTBOOK["burglary"]), 0)
    early, late = (
        [text.get_position() for text in with_messages(factors, shown=n).figure.axes[0].texts]
        for n in (2, 15)
    )
    assert early == late[: len(early)] and len(late) == len(early) + 13
