"""Where the nodes of a graph go. Neighbours are about one unit apart, and every run gives the same places."""

import math
from statistics import mean
from typing import Any

import networkx as nx
import numpy as np

from pgmlib.graphs.nodes import Node

Places = dict[Node, tuple[float, float]]


def layout(G: nx.Graph) -> Places:
    """The nodes' own `pos` if all have one; else layers for a DAG or a forest, and a ring or springs."""
    places = nx.get_node_attributes(G, "pos")
    if len(places) == len(G):
        return places
    if G.is_directed() and nx.is_directed_acyclic_graph(G):
        depth = {v: d for d, generation in enumerate(nx.topological_generations(G)) for v in generation}
        for v in G:  # a node without parents moves up to its nearest child
            if G.out_degree(v) and not G.in_degree(v):
                depth[v] = min(depth[child] for child in G[v]) - 1
        return _layers(G, depth)
    plain = nx.Graph(G)
    if nx.is_forest(plain):
        depth = {}
        for v in sorted(plain, key=plain.degree):  # start each tree from a leaf
            if v not in depth:
                depth |= nx.single_source_shortest_path_length(plain, v)
        return _layers(G, depth)
    if len(G) <= 8:
        step, radius = 2 * math.pi / len(G), max(0.7, 0.55 / math.sin(math.pi / len(G)))
        ring = dict.fromkeys([*nx.dfs_preorder_nodes(plain)])
        return {v: (-radius * math.sin(i * step), radius * math.cos(i * step)) for i, v in enumerate(ring)}
    distances: Any = {v: dict.fromkeys(G, 4) | near for v, near in nx.all_pairs_shortest_path_length(plain)}
    springs = nx.kamada_kawai_layout(plain, dist=distances, scale=0.7 * math.sqrt(len(G)))
    return {v: tuple(np.round(xy, 1)) for v, xy in springs.items()}


def _layers(G: nx.Graph, depth: dict[Node, int]) -> Places:
    """Columns from left to right, each sorted by where its nodes' earlier neighbours are."""
    places: Places = {}

    def pull(v: Node) -> float:
        return -mean([places[u][1] for u in nx.all_neighbors(G, v) if u in places] or [0])

    for d in sorted(set(depth.values())):
        column = sorted((v for v in G if depth[v] == d), key=pull)
        places |= {v: (1.1 * d, (len(column) - 1) / 2 - i) for i, v in enumerate(column)}
    return places
