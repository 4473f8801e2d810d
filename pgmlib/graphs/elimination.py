"""Variable elimination on the graph alone: cliques, fill edges, good orders and tree-width."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from heapq import heapify, heappop, heappush
from itertools import combinations

import networkx as nx

from pgmlib.graphs.nodes import Node, NodeSet, checked_order
from pgmlib.graphs.structure import undirected

MAX_TREEWIDTH_NODES = 25

Neighbours = list[set[int]]  # a graph on the nodes 0, 1, 2, ...; small integers hash alike on every run
Step = tuple[int, set[int]]  # a node, and its neighbours at the moment when it is eliminated


@dataclass(frozen=True, repr=False)
class Elimination:
    """The record of an elimination, one entry a step."""

    order: tuple[Node, ...]
    cliques: tuple[NodeSet, ...]
    """The eliminated node with its neighbours at that moment: the scope of the table that the step builds."""
    fill_by_step: tuple[tuple[tuple[Node, Node], ...], ...]
    """The edges that each step adds between those neighbours."""

    @cached_property
    def fill_edges(self) -> tuple[tuple[Node, Node], ...]:
        """Every added edge, in order."""
        return tuple(edge for step in self.fill_by_step for edge in step)

    @cached_property
    def width(self) -> int:
        """The size of the largest clique, less one (0 before the first step)."""
        return max(map(len, self.cliques), default=1) - 1

    @cached_property
    def largest_cliques(self) -> tuple[NodeSet, ...]:
        """The cliques of the greatest size, in order."""
        return tuple(clique for clique in self.cliques if len(clique) == self.width + 1)

    def __repr__(self) -> str:
        lines = [
            f"eliminate {node}: clique {clique}"
            + (", adds " if fill else "")
            + " ".join(f"{a}-{b}" for a, b in fill)
            for node, clique, fill in zip(self.order[:30], self.cliques, self.fill_by_step)
        ]
        return "\n".join([*lines, *["..."] * (len(self.order) > 30), f"width {self.width}"])


def numbered(G: nx.Graph) -> tuple[dict[Node, int], Neighbours]:
    """The number of each node, and the neighbours of each by number. A DAG is moralised first."""
    G = undirected(G)
    number = {node: i for i, node in enumerate(G)}
    return number, [{number[other] for other in others} for _, others in G.adjacency()]


def eliminate(G: nx.Graph, order: Iterable[Node]) -> Elimination:
    """Remove the nodes of `order` in turn, joining the neighbours of each. The order may be partial."""
    number, neighbours = numbered(G)
    name, order = list(number), checked_order(number, order, complete=False)
    cliques, fills = [], []
    for node in order:
        v = number[node]
        around = neighbours[v]
        cliques.append(NodeSet(name[u] for u in {v} | around))  # v and its neighbours share one table
        missing = sorted((a, b) for a in around for b in around - neighbours[a] if a < b)
        fills.append(tuple((name[a], name[b]) for a, b in missing))
        for u in around:  # summing v out leaves a table that joins all its neighbours
            neighbours[u] |= around
            neighbours[u] -= {u, v}
    return Elimination(tuple(order), tuple(cliques), tuple(fills))


def min_fill(neighbours: Neighbours, keep: Container[int] = ()) -> Iterator[Step]:
    """Eliminate, again and again, the node that adds fewest edges; on a tie, that with fewest neighbours.

    `fill[v]` counts the pairs of v's neighbours that are not adjacent. It is updated edge by edge.
    """
    fill = [sum([len(near) - 1 - len(near & neighbours[u]) for u in near]) // 2 for near in neighbours]
    heap = [(fill[v], len(around), v) for v, around in enumerate(neighbours)]
    heapify(heap)
    while heap:
        count, degree, v = heappop(heap)
        around = neighbours[v]
        if count != fill[v] or degree != len(around) or v in keep:
            continue  # an entry that is out of date, or a node that is to stay
        yield v, around
        changed, later = set(around), set(around)
        for a in around if count else ():
            of_a = neighbours[a]
            later.remove(a)
            for b in later - of_a:  # add the edge a-b
                of_b = neighbours[b]
                common = of_a & of_b
                for u in common:
                    fill[u] -= 1
                changed |= common
                fill[a] += len(of_a) - len(common)
                fill[b] += len(of_b) - len(common)
                of_a.add(b)
                of_b.add(a)
        for u in around:  # remove v, which was apart from those neighbours of u that lie outside the clique
            fill[u] -= len(neighbours[u]) - degree
            neighbours[u].remove(v)
        fill[v] = -1
        changed.discard(v)
        for u in changed:
            heappush(heap, (fill[u], len(neighbours[u]), u))


def elimination_order(G: nx.Graph) -> tuple[Node, ...]:
    """A good order, by the greedy min-fill rule. It need not be the best one."""
    number, neighbours = numbered(G)
    nodes = list(number)
    return tuple(nodes[v] for v, _ in min_fill(neighbours))


def treewidth(G: nx.Graph) -> int:
    """The least width of any order, exactly, for a graph of at most 25 nodes.

    The graph that remains depends on which nodes have gone, not on their order. So we search over sets of
    nodes for an order that beats the best one known, starting from min-fill's, until there is none.
    """
    _, neighbours = numbered(G)
    if len(neighbours) > MAX_TREEWIDTH_NODES:
        raise ValueError(
            f"exact tree-width takes at most {MAX_TREEWIDTH_NODES} nodes, not {len(neighbours)}; "
            "eliminate(G, elimination_order(G)).width is an upper bound"
        )
    whole = {v: frozenset(around) for v, around in enumerate(neighbours)}
    best = max((len(around) for _, around in min_fill(neighbours)), default=0)
    while best and _has_order(whole, best - 1, set()):
        best -= 1
    return best


def _has_order(left: dict[int, frozenset[int]], width: int, tried: set[frozenset[int]]) -> bool:
    """Whether the graph `left` has an order of at most this width."""
    if len(left) <= width + 1:
        return True
    choices = [v for v, around in left.items() if len(around) <= width]
    for v in choices:
        # If one neighbour u is part of every missing edge, then eliminating v merely merges it into u.
        # Merging never raises the tree-width, so there is no need to try another node.
        missing = [{a, b} for a, b in combinations(left[v], 2) if b not in left[a]]
        if not missing or set.intersection(*missing):
            choices = [v]
            break
    for v in choices:
        rest = frozenset(left) - {v}
        if rest not in tried:
            tried.add(rest)
            after = {u: (left[u] | left[v]) - {u, v} if u in left[v] else left[u] for u in rest}
            if _has_order(after, width, tried):
                return True
    return False
