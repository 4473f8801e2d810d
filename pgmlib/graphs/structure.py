"""Checking a graph, listing a DAG's families, and moralising it."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, combinations

import networkx as nx

from pgmlib.graphs.nodes import Node


def directed(G: nx.DiGraph) -> nx.DiGraph:
    """G itself; anything but a directed graph is refused."""
    if not isinstance(G, nx.DiGraph):
        raise ValueError(f"expected a directed graph such as dag('A->B'), not {type(G).__name__}")
    return G


def ancestry(G: nx.DiGraph, nodes: Iterable[Node]) -> dict[Node, tuple[Node, ...]]:
    """These nodes and all their ancestors, each with its parents."""
    parents, queue = {}, list(nodes)
    for v in queue:
        if v not in parents:
            parents[v] = tuple(G.predecessors(v))
            queue += parents[v]
    return parents


def families(G: nx.DiGraph, nodes: Iterable[Node] | None = None) -> dict[Node, tuple[Node, ...]]:
    """The `ancestry` of these nodes (by default, of all), checked for cycles. G may change, so none is kept."""
    parents = ancestry(directed(G), G if nodes is None else nodes)
    children = dict(Counter(chain.from_iterable(parents.values())))  # how many each node has
    peeled = [v for v in parents if v not in children]
    for v in peeled:  # a node is peeled off once all its children are; the nodes of a cycle never are
        for parent in parents[v]:
            children[parent] -= 1
            if not children[parent]:
                peeled.append(parent)
    if len(peeled) < len(parents):
        _refuse_self_loops(G)
        cycle = [str(edge[0]) for edge in nx.find_cycle(G, [v for v in parents if children.get(v)])]
        raise ValueError(f"not a DAG: it has the cycle {' -> '.join([*cycle, cycle[0]])}")
    return parents


def _refuse_self_loops(G: nx.Graph) -> None:
    for node in nx.nodes_with_selfloops(G):
        raise ValueError(f"node {node!r} has a self-loop")


def moralize(G: nx.DiGraph) -> nx.Graph:
    """The moral graph: join every two parents of a common child, and drop the arrowheads."""
    parents = families(G)
    H = nx.Graph()
    H.add_nodes_from(G.nodes(data=True))
    H.add_edges_from(G.edges())
    H.add_edges_from(pair for above in parents.values() for pair in combinations(above, 2))
    return H


def undirected(G: nx.Graph) -> nx.Graph:
    """The graph that inference works on: a DAG's moral graph, or an undirected graph as it is."""
    if not isinstance(G, nx.Graph):
        raise ValueError(f"expected a networkx graph such as graph('A-B'), not {type(G).__name__}")
    if G.is_directed():
        return moralize(G)
    _refuse_self_loops(G)
    return G
