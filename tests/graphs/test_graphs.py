"""Graphs, d-separation and I-equivalence, against networkx and the definitions."""

from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pytest
from oracles import is_active, random_dag

import pgmlib as pgm


def test_graphs_are_read_from_text():
    assert set(pgm.dag("rain -> wet <- hose; wet->slip, moon").edges) == {
        ("rain", "wet"),
        ("hose", "wet"),
        ("wet", "slip"),
    }
    assert "moon" in pgm.dag("a->b, moon")
    assert nx.utils.graphs_equal(pgm.graph("A-B--C, B-D"), nx.Graph(["AB", "BC", "BD"]))
    assert nx.utils.edges_equal(pgm.grid(3).edges, nx.grid_2d_graph(3, 3).edges)
    assert set(pgm.grid(3, labels="ABCDEFGHI")["D"]) == set("AEG")


@pytest.mark.parametrize("seed", range(60))
def test_d_separation_agrees_with_networkx_and_its_trail_is_active(seed):
    rng = np.random.default_rng(seed)
    G = random_dag(rng, 8, rng.uniform(0.15, 0.5))
    for _ in range(20):
        nodes = rng.permutation(8).tolist()
        a, b, c = np.cumsum([rng.integers(1, 3), rng.integers(1, 3), rng.integers(4)])
        x, y, given = set(nodes[:a]), set(nodes[a:b]), nodes[b:c]
        trail = pgm.active_trail(G, x, y, given)
        assert pgm.d_separated(G, x, y, given) == nx.is_d_separator(G, x, y, set(given)) == (trail is None)
        if trail:
            assert trail[0] in x and trail[-1] in y and len(set(trail)) == len(trail)
            assert all(G.has_edge(u, v) or G.has_edge(v, u) for u, v in pairwise(trail))
            assert is_active(G, trail, given)
        for path in list(nx.all_simple_paths(G.to_undirected(), nodes[0], nodes[a], cutoff=4))[:3]:
            assert all(step.open for step in pgm.junctions(G, path, given)) == is_active(G, path, given)


def test_equivalence_is_having_the_same_separations():
    def separations(G):
        return frozenset(
            (x, y, given)
            for x, y in combinations("ABCD", 2)
            for k in range(3)
            for given in combinations(sorted(set("ABCD") - {x, y}), k)
            if nx.is_d_separator(G, x, y, set(given))
        )

    dags = pgm.all_dags("ABCD")
    classes = {separations(G): G for G in dags}
    assert (len(dags), len(classes)) == (543, 185)  # sequences A003024 and A007984 of the OEIS
    assert all(pgm.i_equivalent(G, classes[separations(G)]) for G in dags)
    assert not any(pgm.i_equivalent(G, H) for G, H in combinations(classes.values(), 2))


def test_any_hashable_is_a_node_and_a_node_comes_before_a_collection():
    G = nx.DiGraph([((0, 1), 0), (1, 0), (0, frozenset("x")), ("xy", 1), (2.5, "xy")])
    assert pgm.d_separated(G, (0, 1), 1)
    assert pgm.active_trail(G, (0, 1), 2.5, given=frozenset("x")) == ((0, 1), 0, 1, "xy", 2.5)
    assert pgm.i_equivalent(G, G.reverse().reverse())
    assert nx.utils.edges_equal(pgm.moralize(G).edges, nx.moral_graph(G).edges)


def test_a_change_to_the_graph_or_behind_a_view_is_seen():
    G = pgm.dag("A->B, C")
    view = G.subgraph("ABC")
    assert pgm.d_separated(G, "A", "C") and pgm.d_separated(view, "A", "C")
    G.add_edge("B", "C")
    assert not pgm.d_separated(G, "A", "C") and not pgm.d_separated(view, "A", "C")
    G.add_edge("C", "A")
    with pytest.raises(ValueError, match="A -> B -> C -> A"):
        pgm.d_separated(G, "A", "C")


def test_nothing_is_remembered_of_a_graph_whose_change_failed_half_way():
    G = pgm.dag("A->B<-C")
    assert pgm.active_trail(G, "A", "B")
    with pytest.raises(RuntimeError):
        G.remove_edges_from(G.in_edges("B"))
    assert not G.has_edge("A", "B") and pgm.active_trail(G, "A", "B") is None
    assert not G.__networkx_cache__ and not G.graph


@pytest.mark.parametrize("seed", range(5))
def test_a_large_graph_is_searched_among_the_ancestors_only(seed):
    rng = np.random.default_rng(seed)
    G = random_dag(rng, 150, 0.02)
    for _ in range(40):
        x, y, *given = rng.permutation(150)[: rng.integers(2, 12)].tolist()
        trail = pgm.active_trail(G, x, y, given)
        assert (trail is None) == nx.is_d_separator(G, x, y, set(given))
        assert trail is None or is_active(G, trail, given)
    nx.add_cycle(G, "ab")
    G.add_edge("a", x)
    with pytest.raises(ValueError, match="cycle [ab] -> "):
        pgm.d_separated(G, x, y)


def test_a_long_chain_needs_no_recursion():
    assert len(pgm.active_trail(nx.path_graph(20_000, nx.DiGraph), 0, 19_999)) == 20_000


CHAIN = pgm.dag("A->B->C")


@pytest.mark.parametrize(
    "call, culprit",
    [
        (lambda: pgm.dag("A->B->C->A"), "cycle A -> B -> C -> A"),
        (lambda: pgm.dag("A->A"), "'A' has a self-loop"),
        (lambda: pgm.graph("A-A"), "'A' has a self-loop"),
        (lambda: pgm.dag("A-B"), "A-B"),
        (lambda: pgm.graph("A->B"), "A->B"),
        (lambda: pgm.dag("A->"), "A->"),
        (lambda: pgm.grid(0), "side"),
        (lambda: pgm.grid(2, labels="AABC"), "4 different labels"),
        (lambda: pgm.d_separated(CHAIN, "A", "Z"), "unknown node 'Z'"),
        (lambda: pgm.d_separated(CHAIN, "A", "BC"), "unknown node 'BC'"),
        (lambda: pgm.d_separated(CHAIN, "A", "C", ["A"]), "x and given overlap: both hold 'A'"),
        (lambda: pgm.d_separated(pgm.graph("A-B"), "A", "B"), "directed"),
        (lambda: pgm.d_separated(nx.DiGraph(["AB", "CD", "DC"]), "A", "B"), "cycle"),
        (lambda: pgm.junctions(CHAIN, "AC"), "not adjacent"),
        (lambda: pgm.all_dags("ABCDEF"), "at most 5"),
    ],
)
def test_errors_name_the_culprit(call, culprit):
    with pytest.raises(ValueError, match=culprit):
        call()
