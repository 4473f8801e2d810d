"""Checking a graph, listing a DAG's families, and moralising it."""

from itertools import combinations
from typing import NamedTuple

import networkx as nx

from pgmlib.graphs.nodes import Node


class Families(NamedTuple):
    """The parents and the children of each node of a DAG."""

    parents: dict[Node, tuple[Node, ...]]
    children: dict[Node, tuple[Node, ...]]


def families(G: nx.DiGraph) -> Families:
    """Check that G is a DAG, and list each node's parents and children.

    The result is kept in networkx's cache, which networkx empties when G changes, so repeated queries pay
    for one check. A view is not told when the graph behind it changes, so a frozen graph keeps nothing.
    """
    if not isinstance(G, nx.DiGraph):
        raise ValueError(f"expected a directed graph such as dag('A->B'), not {type(G).__name__}")
    cache = {} if nx.is_frozen(G) else G.__networkx_cache__
    if "pgmlib" not in cache:
        children = {v: tuple(below) for v, below in G.adjacency()}
        parents: dict[Node, list[Node]] = {v: [] for v in children}
        for v, below in children.items():
            for child in below:
                parents[child].append(v)
        waiting = {v: len(above) for v, above in parents.items()}
        ready = [v for v in waiting if not waiting[v]]
        for v in ready:  # a node is ready once all its parents are; the nodes of a cycle never are
            for child in children[v]:
                waiting[child] -= 1
                if not waiting[child]:
                    ready.append(child)
        if len(ready) < len(G):
            _refuse_self_loops(G)
            cycle = [str(edge[0]) for edge in nx.find_cycle(G, [v for v in G if waiting[v]])]
            raise ValueError(f"not a DAG: it has the cycle {' -> '.join([*cycle, cycle[0]])}")
        cache["pgmlib"] = Families({v: tuple(above) for v, above in parents.items()}, children)
    return cache["pgmlib"]


def _refuse_self_loops(G: nx.Graph) -> None:
    for node in nx.nodes_with_selfloops(G):
        raise ValueError(f"node {node!r} has a self-loop")


def moralize(G: nx.DiGraph) -> nx.Graph:
    """The moral graph: join every two parents of a common child, and drop the arrowheads."""
    parents = families(G).parents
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
