"""Indices, and the lists that are written with them: 1:t, -ij, x_1, …, x_T."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from pgmlib.workbook.steps.tree import Node, Unknown, shifted

_TYPICAL = {"": 0, "T": 1000, "d": 1000, "M": 1000, "K": 1000, "N": 1000}  # any other letter lies between


def ends(dots: Node) -> tuple[Node, Node, int]:
    """The index at which r_1 … r_t starts, the one at which it ends, and whether it counts up or down."""
    moving = list(_differences(*dots.args))
    if not moving or not all(first.linear and last.linear for first, last in moving):
        raise Unknown(f"the pattern of {dots.text} is not clear")
    first, last = ((_TYPICAL.get(at[0], 500) + at[1]) for end in moving[0] if (at := end.linear))
    return *moving[0], 1 if first <= last else -1


def _differences(first: Node, last: Node) -> Iterator[tuple[Node, Node]]:
    if first == last:
        return
    children = [(node.subs, node.args, node.given) for node in (first, last)]
    is_same_form = (first.op, first.name) == (last.op, last.name) and all(
        len(a) == len(b) for a, b in zip(*children)
    )
    if first.linear and last.linear or not is_same_form:
        yield first, last
    else:
        for ours, theirs in zip(*children):
            for pair in zip(ours, theirs):
                yield from _differences(*pair)


@lru_cache(maxsize=4096)
def moved(first: Node, last: Node, by: int) -> Node:
    """The term that stands `by` places after the first."""
    if first == last or not by:
        return first
    if first.linear and last.linear:
        return shifted(first, by)
    subs, args, given = (
        tuple(moved(a, b, by) for a, b in zip(getattr(first, part), getattr(last, part)))
        for part in ("subs", "args", "given")
    )
    return replace(first, subs=subs, args=args, given=given)
