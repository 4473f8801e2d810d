"""d-separation: which trails of a DAG are active, given some observed nodes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import networkx as nx

from pgmlib.graphs.nodes import Node, checked_order, disjoint_sets
from pgmlib.graphs.structure import ancestry, directed, families

UP, DOWN = "up", "down"  # a trail enters a node going up from a child, or going down from a parent
SMALL = 100  # up to this many nodes, a query looks for cycles even where they could not change its answer


def d_separated(G: nx.DiGraph, x: Any, y: Any, given: Any = ()) -> bool:
    """Whether no trail from x to y is active. Each argument is a node or a collection of nodes."""
    return active_trail(G, x, y, given) is None


def active_trail(G: nx.DiGraph, x: Any, y: Any, given: Any = ()) -> tuple[Node, ...] | None:
    """The nodes of a shortest active trail from x to y, or None if they are d-separated."""
    sources, targets, observed, relevant = _question(G, x, y, given)
    has_observed_descendant = ancestry(G, observed)  # a node counts as its own descendant
    neighbours = {UP: G.predecessors, DOWN: G.successors}
    came_from: dict[str, dict[Node, Any]] = {UP: dict.fromkeys(sources), DOWN: {}}
    queue = [(node, UP) for node in sources]
    for node, going in queue:  # breadth first
        if node in targets:
            return _trail_to((node, going), came_from)
        ways_on = []
        if node not in observed:  # a chain or a fork is open unless its middle node is observed
            ways_on = [DOWN, UP] if going == UP else [DOWN]
        if going == DOWN and node in has_observed_descendant:  # turning back up makes a collider
            ways_on.append(UP)
        for way in ways_on:
            for other in neighbours[way](node):
                if other not in came_from[way] and other in relevant:
                    came_from[way][other] = node, going
                    queue.append((other, way))
    return None


def _question(G: nx.DiGraph, x: Any, y: Any, given: Any) -> tuple[list[Node], set[Node], set[Node], Any]:
    """The checked arguments, and their ancestors, which no active trail can leave."""
    sources, targets, observed = disjoint_sets(directed(G), x=x, y=y, given=given)
    relevant = families(G, None if len(G) <= SMALL else sources + targets + observed)
    return sources, set(targets), set(observed), relevant


def _trail_to(step: Any, came_from: dict[str, dict[Node, Any]]) -> tuple[Node, ...]:
    trail = []
    while step:
        node, going = step
        trail.append(node)
        step = came_from[going][node]
    return tuple(reversed(trail))


class Junction(NamedTuple):
    """What one inner node does to a trail. `witness` is the observed node that opens or blocks it, if any."""

    node: Node
    kind: str  # "chain", "fork" or "collider"
    open: bool
    witness: Node | None

    def __repr__(self) -> str:
        if self.witness is None:
            why = "neither it nor a descendant is" if self.kind == "collider" else "it is not"
        else:
            why = "it is" if self.witness == self.node else f"its descendant {self.witness} is"
        return f"the {self.kind} at {self.node} {'is open' if self.open else 'blocks it'}, as {why} observed"


def junctions(G: nx.DiGraph, trail: Sequence[Node], given: Any = ()) -> tuple[Junction, ...]:
    """Apply the definition to each inner node of one trail. The trail is active if all of them are open."""
    parents = families(G)
    (observed,) = disjoint_sets(parents, given=given)
    trail = checked_order(parents, trail, complete=False)
    for a, b in pairwise(trail):
        if a not in parents[b] and b not in parents[a]:
            raise ValueError(f"not a trail: {a!r} and {b!r} are not adjacent")
    found = []
    for before, node, after in zip(trail, trail[1:], trail[2:]):
        kind = ("fork", "chain", "collider")[(before in parents[node]) + (after in parents[node])]
        matter = nx.descendants(G, node) if kind == "collider" else {node}
        witness = node if node in observed else next((v for v in observed if v in matter), None)
        found.append(Junction(node, kind, (witness is not None) == (kind == "collider"), witness))
    return tuple(found)
