"""Cluster graphs and junction trees."""

from collections.abc import Iterable
from itertools import combinations

import networkx as nx

from pgmlib.graphs.elimination import Step, in_turn, min_fill, numbered
from pgmlib.graphs.nodes import Node, NodeSet, checked_order, in_order


def junction_tree(G: nx.Graph, order: Iterable[Node] | None = None) -> nx.Graph:
    """A tree of the maximal cliques of G triangulated by `order` (by default, min-fill's).

    Nodes are frozensets, and each edge carries its `sepset`. A DAG is moralised first. The parts of a
    disconnected graph are joined by empty sepsets.
    """
    number, neighbours = numbered(G)
    if order is None:
        steps = min_fill(neighbours)
    else:
        steps = in_turn(neighbours, [number[node] for node in checked_order(number, order, complete=True)])
    cliques, parents, _ = clique_tree(steps)
    nodes = list(number)
    clusters = [NodeSet([nodes[v] for v in clique]) for clique in cliques]
    return nx.freeze(_joined(clusters, zip(clusters[1:], (clusters[parent] for parent in parents[1:]))))


def clique_tree(steps: Iterable[Step]) -> tuple[list[set[int]], list[int], dict[int, int]]:
    """The maximal cliques of an elimination, the parent of each, and the clique that each step ends up in.

    Undo the steps, last first. The neighbours of v all lie in the clique of the first of them to go. If they
    are the whole of that clique, v joins it; if not, v and its neighbours hang below it as a new one.
    This gives a maximum spanning tree of the cluster graph without building that graph.
    """
    cliques: list[set[int]] = []
    parents: list[int] = []
    home: dict[int, int] = {}
    for v, around in reversed(list(steps)):
        above = max([home[u] for u in around], default=0)
        if around and len(around) == len(cliques[above]):
            cliques[above].add(v)
            home[v] = above
        else:
            home[v] = len(cliques)
            cliques.append(around | {v})
            parents.append(above)
    return cliques, parents, home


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
