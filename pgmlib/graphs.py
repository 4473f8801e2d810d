"""Making graphs, checking them, and moralising them. The graph type is networkx's."""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise, product
from typing import Any, NamedTuple

import networkx as nx

from pgmlib.values import Node, in_order, whole_number

MAX_ENUMERATED_NODES = 5  # 29,281 DAGs; six nodes have 3,781,503


def dag(text: str) -> nx.DiGraph:
    """The DAG written as chains of arrows: `dag("A->B->C, D->B")`. `A<-B` and lone nodes work too."""
    G = nx.DiGraph()
    for names, links in _chains(text, "->|<-", "A->B->C, D->B"):
        G.add_nodes_from(names)
        G.add_edges_from((a, b) if link == "->" else (b, a) for (a, b), link in zip(pairwise(names), links))
    families(G)
    return G


def graph(text: str) -> nx.Graph:
    """The undirected graph written as chains of dashes: `graph("A-B-C, B-D")`."""
    G = nx.Graph()
    for names, _ in _chains(text, "-+", "A-B-C, B-D"):
        nx.add_path(G, names)
    return undirected(G)


def _chains(text: str, link: str, example: str) -> Iterator[tuple[list[str], list[str]]]:
    if not isinstance(text, str):
        raise ValueError(f"expected text such as {example!r}, not {type(text).__name__}")
    for chain in filter(str.strip, re.split("[,;\n]", text)):
        parts = [part.strip() for part in re.split(f"({link})", chain)]
        if not all(re.fullmatch(r"\w[\w.']*", name) for name in parts[::2]):
            raise ValueError(f"cannot read {chain.strip()!r}; write one-word names, as in {example!r}")
        yield parts[::2], parts[1::2]


def grid(n: int, labels: Iterable[Node] | None = None) -> nx.Graph:
    """The n x n grid. Its nodes are `(row, column)`, unless `labels` names them row by row."""
    whole_number("the side of a grid", n, 1)
    cells = list(product(range(n), repeat=2))
    names = cells if labels is None else list(labels)
    if not len(names) == len(set(names)) == n * n:
        raise ValueError(f"a {n} x {n} grid needs {n * n} different labels")
    G = nx.grid_2d_graph(n, n)
    nx.set_node_attributes(G, {(row, column): (column, -row) for row, column in cells}, "pos")
    return G if labels is None else nx.relabel_nodes(G, dict(zip(cells, names)))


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


def disjoint_sets(known: Any, **arguments: Any) -> list[list[Node]]:
    """Read each argument as a node of `known` or, failing that, as a collection of them. None may overlap."""
    owner: dict[Node, str] = {}
    sets = []
    for name, value in arguments.items():
        if _is_among(value, known) or isinstance(value, str) or not isinstance(value, Iterable):
            value = [value]
        nodes = in_order(value) if isinstance(value, set | frozenset) else list(value)
        for node in nodes:
            if not _is_among(node, known):
                raise ValueError(f"unknown node {node!r} in {name}")
            if owner.setdefault(node, name) != name:
                raise ValueError(f"{owner[node]} and {name} overlap: both hold {node!r}")
        sets.append(list(dict.fromkeys(nodes)))
    return sets


def _is_among(node: Any, known: Any) -> bool:
    try:
        return node in known
    except TypeError:  # unhashable, so not a node
        return False


def checked_order(known: Any, order: Iterable[Node], complete: bool) -> list[Node]:
    """`order` as a list of nodes of `known`, none twice and, if `complete`, none missing."""
    if isinstance(order, set | frozenset) or not isinstance(order, Iterable):
        raise ValueError(f"an order must be a sequence of nodes, not {type(order).__name__}")
    seen: dict[Node, None] = {}
    for node in order:
        if not _is_among(node, known):
            raise ValueError(f"unknown node {node!r} in the order")
        if node in seen:
            raise ValueError(f"node {node!r} is repeated in the order")
        seen[node] = None
    if complete and len(seen) < len(known):
        raise ValueError(f"the order leaves out node {next(v for v in known if v not in seen)!r}")
    return list(seen)


def all_dags(nodes: Iterable[Node]) -> list[nx.DiGraph]:
    """Every DAG on these nodes (at most five): each pair is apart, or joined one way or the other."""
    nodes = list(dict.fromkeys(nodes))
    if len(nodes) > MAX_ENUMERATED_NODES:
        raise ValueError(f"all_dags takes at most {MAX_ENUMERATED_NODES} nodes, not {len(nodes)}")
    dags = []
    for edges in product(*[(None, (a, b), (b, a)) for a, b in combinations(nodes, 2)]):
        G = nx.DiGraph()
        G.add_nodes_from(nodes)
        G.add_edges_from(filter(None, edges))
        if nx.is_directed_acyclic_graph(G):
            dags.append(G)
    return dags
