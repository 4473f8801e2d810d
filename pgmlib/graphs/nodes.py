"""Nodes: putting them in a fixed order, and reading the sets and orders that a caller gives."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeAlias

import numpy as np

Node: TypeAlias = Hashable


def in_order(nodes: Iterable[Node]) -> list[Any]:
    """Sort nodes of any type, so that nothing depends on the order of a set."""
    return sorted(nodes, key=_sort_key)


def _sort_key(node: Node) -> tuple[int, Any]:
    if isinstance(node, int | float | np.integer):
        return 0, node
    if isinstance(node, tuple):
        return 1, [_sort_key(part) for part in node]
    if isinstance(node, frozenset):
        return 2, sorted(map(_sort_key, node))
    return 3, (str(node), type(node).__name__)


class NodeSet(frozenset[Any]):
    """A frozenset that always prints in the same order: `{A,B,E}`."""

    def __repr__(self) -> str:
        members = list(map(str, in_order(self)))
        return "{" + ("; " if any("⊥" in member for member in members) else ",").join(members) + "}"


def disjoint_sets(known: Any, **arguments: Any) -> list[list[Node]]:
    """Read each argument as a node of `known` or, failing that, as a collection of them. None may overlap."""
    owner: dict[Node, str] = {}
    sets = []
    for name, value in arguments.items():
        if is_among(value, known) or isinstance(value, str) or not isinstance(value, Iterable):
            value = [value]
        nodes = in_order(value) if isinstance(value, set | frozenset) else list(value)
        for node in nodes:
            if not is_among(node, known):
                raise ValueError(f"unknown node {node!r} in {name}")
            if owner.setdefault(node, name) != name:
                raise ValueError(f"{owner[node]} and {name} overlap: both hold {node!r}")
        sets.append(list(dict.fromkeys(nodes)))
    return sets


def is_among(node: Any, known: Any) -> bool:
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
        if not is_among(node, known):
            raise ValueError(f"unknown node {node!r} in the order")
        if node in seen:
            raise ValueError(f"node {node!r} is repeated in the order")
        seen[node] = None
    if complete and len(seen) < len(known):
        raise ValueError(f"the order leaves out node {next(v for v in known if v not in seen)!r}")
    return list(seen)
