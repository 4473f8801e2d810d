"""The graph that messages travel on: the factor graph itself or, if that has cycles, a junction tree."""

import math
from collections.abc import Container, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from pgmlib.factors.factor import Model, room_for
from pgmlib.factors.weights import Arithmetic, Ones, Weights
from pgmlib.graphs.clusters import clique_tree
from pgmlib.graphs.elimination import Step, min_fill
from pgmlib.graphs.nodes import Node, NodeSet

Route = list[tuple[int, int | None]]  # every node with its parent, parents first; a root has None


class FactorGraph(NamedTuple):
    """Nodes are numbered: first the variables, and then the factors (or the clusters)."""

    sizes: list[int]
    """The number of states of each variable."""
    labels: list[Any]
    """The variable, `Factor` or cluster at each node."""
    scopes: list[tuple[int, ...]]
    tables: list[Weights]
    """A variable's own table is all ones or, if it is observed, 1 at its state and 0 at the others."""
    neighbours: list[list[int]]
    observed: dict[int, int]
    ones: Weights


def factor_graph(model: Model, arithmetic: Arithmetic) -> FactorGraph:
    """Join each factor to the variables in its scope."""
    number, sizes = {v: i for i, v in enumerate(model.sizes)}, list(model.sizes.values())
    observed = {number[v]: state for v, state in model.evidence.items()}
    ones = Ones.of((), np.ones(()), arithmetic)
    tables = [ones] * len(sizes)
    for v, state in observed.items():
        tables[v] = Weights.of([v], (np.arange(sizes[v]) == state).astype(float), arithmetic)
    members = [[number[v] for v in f.scope] for f in model.factors]
    tables += [Weights.of(scope, f.table, arithmetic) for scope, f in zip(members, model.factors)]
    scopes = [(v,) for v in range(len(sizes))] + [f.scope for f in tables[len(sizes) :]]
    edges = ((v, node) for node, scope in enumerate(members, len(sizes)) for v in scope)
    labels = [*model.sizes, *model.factors]
    return FactorGraph(sizes, labels, scopes, tables, _joined(len(tables), edges), observed, ones)


def _joined(nodes: int, edges: Iterable[tuple[int, int]]) -> list[list[int]]:
    neighbours: list[list[int]] = [[] for _ in range(nodes)]
    for a, b in edges:
        neighbours[a].append(b)
        neighbours[b].append(a)
    return neighbours


def breadth_first(graph: FactorGraph, root: int) -> Route:
    """Walk each part of the graph, beginning at `root`."""
    route: Route = []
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
            route += part
    return route


def rooted_tree(model: Model, root: Node | None, arithmetic: Arithmetic) -> tuple[FactorGraph, Route]:
    """The model as a graph with no cycle, and the route through it from `root`."""
    if root is not None and root not in model.sizes:
        raise ValueError(f"unknown variable {root!r} as the root")
    start = 0 if root is None else list(model.sizes).index(root)
    graph = factor_graph(model, arithmetic)
    route = breadth_first(graph, start)
    if sum(map(len, graph.neighbours)) // 2 > sum(parent is not None for _, parent in route):
        graph = clustered(graph)  # an edge that the route does not use closes a cycle
        route = breadth_first(graph, start)
    return graph, route


def clustered(graph: FactorGraph) -> FactorGraph:
    """The same model as a junction tree, whose clusters act as factors."""
    n, sizes = len(graph.sizes), graph.sizes
    factors = [f.given(graph.observed) for f in graph.tables[n:]]  # evidence can only shrink the clusters
    cliques, parents, clique_of = clique_tree(greedy_steps(graph, factors))
    entries = [math.prod([sizes[v] for v in clique]) for clique in cliques]
    what = f"the junction tree, of width {max(map(len, cliques)) - 1},"
    room_for(sum(entries), graph.ones.arithmetic.limit, what)

    # Each factor is multiplied into one cluster that holds all its variables.
    tables = [graph.ones] * len(cliques)
    for f in factors:
        tables[clique_of(f.scope)] *= f

    # Each variable hangs as a leaf on the smallest cluster that holds it, which sends it its marginal.
    largest_first = sorted(range(len(cliques)), key=entries.__getitem__)[::-1]
    smallest = {v: c for c in largest_first for v in cliques[c]}
    edges = [(n + c, n + parent) for c, parent in parents.items()] + [(v, n + c) for v, c in smallest.items()]
    return graph._replace(
        labels=graph.labels[:n] + [NodeSet([graph.labels[v] for v in clique]) for clique in cliques],
        scopes=graph.scopes[:n] + [tuple(sorted(clique)) for clique in cliques],
        tables=graph.tables[:n] + tables,
        neighbours=_joined(n + len(cliques), edges),
    )


def greedy_steps(graph: FactorGraph, factors: list[Weights], keep: Container[int] = ()) -> Iterator[Step]:
    """Min-fill on the graph that joins the variables of each factor. A hopeless one is refused early."""
    neighbours: list[set[int]] = [set() for _ in graph.sizes]
    for f in factors:
        for v in f.scope:
            neighbours[v].update(f.scope)
            neighbours[v].remove(v)
    for v, around in min_fill(neighbours, keep):
        if len(around) >= 64:
            entries = math.prod([max(graph.sizes[u], 2) for u in (v, *around)])
            what = f"the elimination has width {len(around)} or more, and one table alone"
            room_for(entries, graph.ones.arithmetic.limit, what)
        yield v, around
