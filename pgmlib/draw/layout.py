"""Where the nodes of a graph go. Neighbours are about one unit apart, and every run gives the same places."""

import math
from collections.abc import Mapping
from itertools import count
from statistics import mean
from typing import Any

import networkx as nx
import numpy as np

from pgmlib.draw.picture import PAGE
from pgmlib.graphs.nodes import Node

Places = dict[Node, tuple[float, float]]


def layout(G: nx.Graph) -> Places:
    """The nodes' own `pos` if all have one. Otherwise the graph runs from left to right, or from the top down
    if it would be wider than the page."""
    if is_placed(G):
        return nx.get_node_attributes(G, "pos")
    places = _across(G)
    width, height = np.ptp(list(places.values()), axis=0)
    return turned(places) if width > max(height, PAGE - 2) else places


def is_placed(G: nx.Graph) -> bool:
    return len(nx.get_node_attributes(G, "pos")) == len(G)


def turned(places: Places) -> Places:
    """Left becomes up."""
    return {v: (-y, -x) for v, (x, y) in places.items()}


def separated(G: nx.Graph, places: Mapping[Node, Any]) -> Places:
    """The places of G's nodes, in their order. A node that would hide an earlier one steps aside."""
    if missing := [v for v in G if v not in places]:
        raise ValueError(f"pos gives no place for {missing[0]!r}")
    points = np.array([places[v] for v in G], dtype=float)
    if points.shape != (len(G), 2) or not np.isfinite(points).all():
        raise ValueError("each place in pos must be two finite numbers, as in (0, 1)")
    step = min(0.6, np.ptp(points, axis=0).max() / 2) or 0.6
    for i in range(1, len(G)):
        tries = (points[i] + [0, sign * n * step] for n in count() for sign in (-1, 1))
        points[i] = next(xy for xy in tries if np.abs(points[:i] - xy).max(axis=1).min() > step / 9.13)
    return dict(zip(G, map(tuple, points.tolist())))


def _across(G: nx.Graph) -> Places:
    """Layers for a DAG, a spine with branches for a tree, and otherwise a ring or springs."""
    if G.is_directed() and nx.is_directed_acyclic_graph(G):
        depth = {v: d for d, generation in enumerate(nx.topological_generations(G)) for v in generation}
        for v in G:  # a node without parents moves up to its nearest child
            if G.out_degree(v) and not G.in_degree(v):
                depth[v] = min(depth[child] for child in G[v]) - 1
        return _layers(G, depth)
    plain = nx.Graph(G)
    if nx.is_forest(plain):
        places: Places = {}
        for v in G:
            if v not in places:
                tree = _tree(plain, v)
                drop = min((y - 1 for _, y in places.values()), default=0) - max(y for _, y in tree.values())
                places |= {u: (x, y + drop) for u, (x, y) in tree.items()}
        return places
    if len(G) <= 8:
        step, radius = 2 * math.pi / len(G), max(0.7, 0.55 / math.sin(math.pi / max(len(G), 2)))
        ring = dict.fromkeys([*nx.dfs_preorder_nodes(plain)])
        return {v: (-radius * math.sin(i * step), radius * math.cos(i * step)) for i, v in enumerate(ring)}
    distances: Any = {v: dict.fromkeys(G, 4) | near for v, near in nx.all_pairs_shortest_path_length(plain)}
    springs = nx.kamada_kawai_layout(plain, dist=distances, scale=0.7 * math.sqrt(len(G)))
    return {v: tuple(np.round(xy, 1)) for v, xy in springs.items()}


def _tree(G: nx.Graph, member: Node) -> Places:
    """A longest path of the tree runs across, and its branches hang below and above it in turn."""

    def farthest(source: Node) -> list[Node]:
        return max(nx.single_source_shortest_path(G, source).values(), key=len)

    def hanging(roots: list[Node], parent: Node) -> Places:
        """Subtrees side by side, one unit below a parent at (0, 0)."""
        places: Places = {}
        for root in roots:
            branch = {root: (0.0, 0.0)} | hanging([v for v in G[root] if v != parent], root)
            shift = _clearance(places, branch)
            places |= {v: (x + shift, y) for v, (x, y) in branch.items()}
        middle = mean(places[root][0] for root in roots) if roots else 0
        return {v: (x - middle, y - 1) for v, (x, y) in places.items()}

    spine = farthest(farthest(member)[-1])[::-1]
    spine = min(spine, spine[::-1], key=lambda path: list(G).index(path[0]))
    places: Places = {}
    for v in spine:
        branches = [u for u in G[v] if u not in spine]
        above = {u: (x, -y) for u, (x, y) in hanging(branches[1::2], v).items()}
        limb = {v: (0.0, 0.0)} | hanging(branches[::2], v) | above
        shift = _clearance(places, limb)
        places |= {u: (x + shift, y) for u, (x, y) in limb.items()}
    return places


def _clearance(placed: Places, new: Places) -> float:
    """How far to the right `new` must move, to lie one unit beyond `placed` in every row that they share."""
    return max((x + 1 - u for x, y in placed.values() for u, v in new.values() if y == v), default=0)


def _layers(G: nx.Graph, depth: dict[Node, int]) -> Places:
    """Columns from left to right, each sorted by where its nodes' earlier neighbours are."""
    places: Places = {}

    def pull(v: Node) -> float:
        return -mean([places[u][1] for u in nx.all_neighbors(G, v) if u in places] or [0])

    for d in sorted(set(depth.values())):
        column = sorted((v for v in G if depth[v] == d), key=pull)
        places |= {v: (1.1 * d, (len(column) - 1) / 2 - i) for i, v in enumerate(column)}
    return places
