"""d-separation: which trails of a DAG are active, given some observed nodes."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import networkx as nx

from pgmlib.graphs.nodes import Node, checked_order, disjoint_sets
from pgmlib.graphs.structure import families


def d_separated(G: nx.DiGraph, x: Any, y: Any, given: Any = ()) -> bool:
    """Whether no trail from x to y is active. Each argument is a node or a collection of nodes."""
    return active_trail(G, x, y, given) is None


def active_trail(G: nx.DiGraph, x: Any, y: Any, given: Any = ()) -> tuple[Node, ...] | None:
    """The nodes of a shortest active trail from x to y, or None if they are d-separated.

    This is a breadth-first search that remembers how it entered each node: going up, from a child, or going
    down, from a parent. A collider is entered going down and left going up.
    """
    parents, children = families(G)
    sources, ends, seen = disjoint_sets(parents, x=x, y=y, given=given)
    targets, observed = set(ends), set(seen)
    openers = _reach(seen, parents)  # a collider is open if it, or a descendant, is observed
    useful = _reach(ends, parents) | openers  # a trail that goes down must end, or turn at an open collider

    UP, DOWN = 0, 1
    came_from: tuple[dict[Node, Any], ...] = dict.fromkeys(sources), {}
    queue = [(node, UP) for node in sources]
    for state in queue:
        node, going = state
        if node in targets:
            trail = []
            while state:
                trail.append(state[0])
                state = came_from[state[1]][state[0]]
            return tuple(reversed(trail))
        if node not in observed:
            for child in children[node]:
                if child in useful and child not in came_from[DOWN]:
                    came_from[DOWN][child] = state
                    queue.append((child, DOWN))
        if node in openers if going == DOWN else node not in observed:
            for parent in parents[node]:
                if parent not in came_from[UP]:
                    came_from[UP][parent] = state
                    queue.append((parent, UP))
    return None


def _reach(nodes: Iterable[Node], step: Mapping[Node, Iterable[Node]]) -> set[Node]:
    """The nodes, with all their ancestors (if `step` gives parents) or descendants (if it gives children)."""
    found = frontier = set(nodes)
    while frontier:
        frontier = {other for node in frontier for other in step[node]} - found
        found |= frontier
    return found


class Junction(NamedTuple):
    """What one inner node does to a trail. `witness` is the observed node that opens or blocks it, if any."""

    node: Node
    kind: str  # "chain", "fork" or "collider"
    open: bool
    witness: Node | None

    def __repr__(self) -> str:
        if self.witness is not None:
            why = (
                "it is observed"
                if self.witness == self.node
                else f"its descendant {self.witness} is observed"
            )
        else:
            why = (
                "neither it nor a descendant is observed" if self.kind == "collider" else "it is not observed"
            )
        return f"the {self.kind} at {self.node} {'is open' if self.open else 'blocks it'}, as {why}"


def junctions(G: nx.DiGraph, trail: Sequence[Node], given: Any = ()) -> tuple[Junction, ...]:
    """Apply the definition to each inner node of one trail. The trail is active if all of them are open."""
    parents, children = families(G)
    (observed,) = disjoint_sets(parents, given=given)
    trail = checked_order(parents, trail, complete=False)
    for a, b in pairwise(trail):
        if a not in parents[b] and b not in parents[a]:
            raise ValueError(f"not a trail: {a!r} and {b!r} are not adjacent")
    found = []
    for before, node, after in zip(trail, trail[1:], trail[2:]):
        kind = ("fork", "chain", "collider")[(before in parents[node]) + (after in parents[node])]
        matter = _reach([node], children) if kind == "collider" else {node}
        witness = node if node in observed else next((v for v in observed if v in matter), None)
        found.append(Junction(node, kind, (witness is not None) == (kind == "collider"), witness))
    return tuple(found)
