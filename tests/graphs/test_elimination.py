"""Elimination, tree-width and junction trees."""

from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest
from oracles import is_junction_tree, step_cliques

import pgmlib as pgm


@pytest.mark.parametrize("seed", range(50))
def test_cliques_fill_edges_and_junction_trees(seed):
    rng = np.random.default_rng(seed)
    G = nx.gnp_random_graph(9, rng.uniform(0.1, 0.6), seed=seed)
    before, order = G.copy(), rng.permutation(9).tolist()
    trace, cliques = pgm.eliminate(G, order), step_cliques(G, order)
    induced = nx.compose(G, nx.Graph(pair for clique in cliques for pair in combinations(clique, 2)))
    assert list(trace.cliques) == cliques
    assert pgm.eliminate(G, order[:4]).cliques == trace.cliques[:4]
    assert nx.utils.edges_equal(trace.fill_edges, nx.difference(induced, G).edges)
    assert trace.width == max(map(len, cliques)) - 1
    assert set(pgm.junction_tree(G, order)) == set(map(frozenset, nx.find_cliques(induced)))
    for tree in pgm.junction_tree(G, order), pgm.junction_tree(G):
        assert is_junction_tree(tree, G) and not pgm.scattered_variables(tree)
        assert all(sepset == a & b for a, b, sepset in tree.edges(data="sepset"))
        assert tree.size("weight") == nx.maximum_spanning_tree(pgm.cluster_graph(tree)).size("weight")
    assert nx.utils.graphs_equal(G, before)


@pytest.mark.parametrize("seed", range(20))
def test_min_fill_always_takes_a_node_of_least_fill(seed):
    G = nx.gnp_random_graph(25, 0.18, seed=seed)
    for v in pgm.elimination_order(G):
        fill = {u: [pair for pair in combinations(G[u], 2) if not G.has_edge(*pair)] for u in G}
        assert len(fill[v]) == min(map(len, fill.values()))
        G.add_edges_from(fill[v])
        G.remove_node(v)
    assert not G


@pytest.mark.parametrize("seed", range(8))
def test_treewidth_is_the_least_width_of_any_order(seed):
    G = nx.gnp_random_graph(6, 0.55, seed=seed)
    assert pgm.treewidth(G) == min(pgm.eliminate(G, order).width for order in permutations(G))


def test_treewidth_beats_min_fill_where_that_is_not_best():
    def by_subsets(G):
        best = {frozenset(): 0}
        for size in range(1, len(G) + 1):
            for gone in map(frozenset, combinations(G, size)):
                parts = {v: part for part in nx.connected_components(G.subgraph(gone)) for v in part}
                best[gone] = min(max(best[gone - {v}], len(nx.node_boundary(G, parts[v]))) for v in gone)
        return best[frozenset(G)]

    graphs = (nx.gnp_random_graph(10, 0.5, seed=seed) for seed in range(3000))
    G = next(G for G in graphs if pgm.treewidth(G) < pgm.eliminate(G, pgm.elimination_order(G)).width)
    assert pgm.treewidth(G) == by_subsets(G)
    for seed in 468, 2394:  # in these, the first node that fits leads to a dead end
        G = nx.gnp_random_graph(10, 0.5, seed=seed)
        assert pgm.treewidth(G) == by_subsets(G) == 5
    assert [pgm.treewidth(H) for H in (pgm.grid(5), nx.petersen_graph(), nx.empty_graph(3))] == [5, 4, 0]


def test_a_dag_is_moralised_first():
    assert set(pgm.junction_tree(pgm.dag("A->C<-B, C->D"))) == {frozenset("ABC"), frozenset("CD")}


def test_a_broken_tree_names_its_variable():
    assert pgm.scattered_variables(nx.path_graph(map(frozenset, ["AB", "CD", "BC"]))) == ("B",)


@pytest.mark.parametrize(
    "call, culprit",
    [
        (lambda G: pgm.eliminate(G, "ABA"), "'A' is repeated"),
        (lambda G: pgm.eliminate(G, "AZ"), "unknown node 'Z'"),
        (lambda G: pgm.eliminate(G, {"A", "B"}), "sequence"),
        (lambda G: pgm.junction_tree(G, "AB"), "leaves out node 'C'"),
        (lambda G: pgm.junction_tree(nx.Graph([(1, 1)])), "1 has a self-loop"),
        (lambda G: pgm.treewidth(pgm.grid(6)), "at most 25 nodes"),
    ],
)
def test_errors_name_the_culprit(call, culprit):
    with pytest.raises(ValueError, match=culprit):
        call(pgm.graph("A-B-C"))
