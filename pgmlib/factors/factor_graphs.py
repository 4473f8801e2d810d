"""The graph that messages travel on: the factor graph itself or, if that has cycles, a junction tree."""

import math
from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from pgmlib.arrays import Array
from pgmlib.factors.arithmetic import Arithmetic
from pgmlib.factors.factor import Factor, aligned, room_for
from pgmlib.graphs.clusters import clique_tree
from pgmlib.graphs.elimination import Step, min_fill
from pgmlib.graphs.nodes import Node, NodeSet


class FactorGraph(NamedTuple):
    """Nodes are numbered: first the variables, and then the factors (or the clusters)."""

    sizes: list[int]
    """The number of states of each variable."""
    labels: list[Any]
    """The variable, `Factor` or cluster at each node."""
    scopes: list[tuple[int, ...]]
    """The variables of each node, in the order of its table's axes."""
    potentials: list[Array | None]
    """Each node's own table; None stands for all ones. That of an observed variable is 1 at its state."""
    neighbours: list[list[int]]


Route = list[tuple[int, int | None]]  # every node with its parent, parents first; a root has None


def factor_graph(
    factors: list[Factor], sizes: dict[Node, int], evidence: dict[Node, int], arithmetic: Arithmetic
) -> FactorGraph:
    """Join each factor to the variables in its scope."""
    number = {v: i for i, v in enumerate(sizes)}
    scopes: list[tuple[int, ...]] = [(i,) for i in range(len(sizes))]
    scopes += [tuple([number[v] for v in f.scope]) for f in factors]
    potentials: list[Array | None] = [None] * len(sizes)
    potentials += [arithmetic.hold(f.table) for f in factors]
    for v, state in evidence.items():
        potentials[number[v]] = arithmetic.hold((np.arange(sizes[v]) == state).astype(float))
    neighbours: list[list[int]] = [[] for _ in sizes]
    for node in range(len(sizes), len(scopes)):
        neighbours.append(list(scopes[node]))
        for v in scopes[node]:
            neighbours[v].append(node)
    return FactorGraph(list(sizes.values()), [*sizes, *factors], scopes, potentials, neighbours)


def route(graph: FactorGraph, root: int) -> Route:
    """Walk each part of the graph breadth first, beginning at `root`."""
    walk: Route = []
    seen = [False] * len(graph.labels)
    for start in (root, *range(len(seen))):
        if not seen[start]:
            seen[start] = True
            part: Route = [(start, None)]
            for node, _ in part:
                for child in graph.neighbours[node]:
                    if not seen[child]:
                        seen[child] = True
                        part.append((child, node))
            walk += part
    return walk


def has_cycle(graph: FactorGraph, walk: Route) -> bool:
    """Whether the walk left some edge unused."""
    return sum(map(len, graph.neighbours)) > 2 * sum(parent is not None for _, parent in walk)


def clustered(graph: FactorGraph, arithmetic: Arithmetic) -> FactorGraph:
    """The same model as a tree: each factor goes into a cluster of a junction tree.

    Observed variables are cut out first, which can only shrink the clusters. Every other variable hangs as a
    leaf on the smallest cluster that holds it, and so receives its marginal as a message.
    """
    n, sizes = len(graph.sizes), graph.sizes
    observed = {v: int(own.argmax()) for v, own in enumerate(graph.potentials[:n]) if own is not None}
    pieces = []
    adjacent: list[set[int]] = [set() for _ in sizes]
    for scope, table in zip(graph.scopes[n:], graph.potentials[n:]):
        assert table is not None
        free = [v for v in scope if v not in observed]
        pieces.append((free, table[(*[observed.get(v, slice(None)) for v in scope], ...)]))
        for v in free:
            adjacent[v].update(free)
            adjacent[v].remove(v)

    exact = pieces[0][1].dtype.hasobject
    cliques, parents, home = clique_tree(_within_reason(min_fill(adjacent), sizes, exact))
    entries = [math.prod([sizes[v] for v in clique]) for clique in cliques]
    room_for(sum(entries), exact, f"the junction tree, of width {max(map(len, cliques)) - 1},")

    scopes = [tuple(sorted(clique, key=home.__getitem__)) for clique in map(sorted, cliques)]
    tables: list[list[Array]] = [[] for _ in cliques]
    for free, table in pieces:
        c = max([home[v] for v in free], default=0)
        tables[c].append(aligned(table, free, scopes[c]))
    one = arithmetic.hold(np.ones(1))
    potentials = [
        np.broadcast_to(reduce(arithmetic.times, own or [one]), [sizes[v] for v in scope])
        for own, scope in zip(tables, scopes)
    ]

    smallest = {v: c for c in sorted(range(len(cliques)), key=entries.__getitem__)[::-1] for v in scopes[c]}
    neighbours: list[list[int]] = [[] for _ in range(n + len(cliques))]
    edges = [(n + c, n + parents[c]) for c in range(1, len(cliques))] + [
        (v, n + c) for v, c in smallest.items()
    ]
    for a, b in edges:
        neighbours[a].append(b)
        neighbours[b].append(a)
    labels = graph.labels[:n] + [NodeSet([graph.labels[v] for v in scope]) for scope in scopes]
    return FactorGraph(
        sizes, labels, graph.scopes[:n] + scopes, graph.potentials[:n] + potentials, neighbours
    )


def _within_reason(steps: Iterator[Step], sizes: list[int], exact: bool) -> Iterator[Step]:
    """Give up on a hopeless graph without waiting for the end of its elimination."""
    for v, around in steps:
        if len(around) >= 64:
            entries = math.prod([max(sizes[u], 2) for u in (v, *around)])
            room_for(
                entries, exact, f"the junction tree has width {len(around)} or more, and one cluster alone"
            )
        yield v, around
