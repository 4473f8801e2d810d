"""Cluster graphs and junction trees."""

from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Any

import networkx as nx

from pgmlib.graphs.elimination import Step, eliminate, min_fill, numbered
from pgmlib.graphs.nodes import Node, NodeSet, checked_order, in_order


def junction_tree(G: nx.Graph, order: Iterable[Node] | None = None) -> nx.Graph:
    """A tree of the maximal cliques of G triangulated by `order` (by default, min-fill's).

    Nodes are frozensets, and each edge carries its `sepset`. A DAG is moralised first. The parts of a
    disconnected graph are joined by empty sepsets.
    """
    number, neighbours = numbered(G)
    if order is None:
        steps: Iterable[Step] = min_fill(neighbours)  # it eliminates as it chooses
    else:
        record = eliminate(G, checked_order(number, order, complete=True))
        steps = [(number[v], {number[u] for u in c - {v}}) for v, c in zip(record.order, record.cliques)]
    cliques, parents, _ = clique_tree(steps)
    name = list(number)
    clusters = [NodeSet([name[v] for v in clique]) for clique in cliques]
    return nx.freeze(_joined(clusters, ((clusters[c], clusters[parent]) for c, parent in parents.items())))


def clique_tree(steps: Iterable[Step]) -> tuple[list[set[int]], dict[int, int], Callable[[Any], int]]:
    """The maximal cliques of an elimination, the parent of each, and a way to find the clique of a scope.

    Put the nodes back, last first. This gives a maximum spanning tree of the cluster graph without building it.
    """
    cliques: list[set[int]] = []
    parents: dict[int, int] = {}
    entered: dict[int, int] = {}  # the clique that each node was put into

    def clique_of(adjacent: Iterable[int]) -> int:
        """Nodes that are all adjacent lie together in the newest clique that one of them entered."""
        return max([entered[u] for u in adjacent], default=0)

    for v, neighbours in reversed(list(steps)):
        c = clique_of(neighbours)
        if neighbours and neighbours == cliques[c]:  # that clique was not maximal: v enlarges it
            cliques[c].add(v)
            entered[v] = c
        else:  # v and its neighbours are a new clique, joined to that one with the neighbours as the sepset
            entered[v] = len(cliques)
            cliques.append(neighbours | {v})
            parents[entered[v]] = c
    parents.pop(0, None)  # the first clique is the root
    return cliques, parents, clique_of


def cluster_graph(cliques: Iterable[Iterable[Node]]) -> nx.Graph:
    """Join every two cliques that overlap. An edge carries its `sepset`, and that set's size as `weight`."""
    clusters = in_order(map(NodeSet, cliques))
    return _joined(clusters, ((a, b) for a, b in combinations(clusters, 2) if a & b))


def _joined(clusters: list[NodeSet], edges: Iterable[tuple[NodeSet, NodeSet]]) -> nx.Graph:
    U = nx.Graph()
    U.add_nodes_from(clusters)
    for a, b in edges:
        sepset = NodeSet(a & b)
        U.add_edge(a, b, sepset=sepset, weight=len(sepset))
    return U


def scattered_variables(tree: nx.Graph) -> tuple[Node, ...]:
    """The variables whose clusters are not connected in the tree: none, if running intersection holds."""
    holders: dict[Node, list[frozenset[Node]]] = {}
    for cluster in tree:
        for variable in cluster:
            holders.setdefault(variable, []).append(cluster)
    return tuple(v for v in in_order(holders) if not nx.is_connected(tree.subgraph(holders[v])))
