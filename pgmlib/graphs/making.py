"""Making graphs. The graph type is networkx's."""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise, product

import networkx as nx

from pgmlib.checks import whole_number
from pgmlib.graphs.nodes import Node
from pgmlib.graphs.structure import families, undirected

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
