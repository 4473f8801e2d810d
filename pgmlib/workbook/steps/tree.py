"""The tree of an expression, and the ways in which reading or evaluating one can stop."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace


class Unknown(Exception):
    """Notation that is not understood. The message says which part."""


class TooLarge(Unknown):
    """Past a limit on size or work."""


class OutOfRange(Exception):
    """These values of the indices name something that does not exist, such as z_0."""


class Misfit(Exception):
    """Shapes that cannot be combined."""


@dataclass(frozen=True, slots=True)
class Node:
    """An operation `op` on `args`. The name γ_t^*(i | x) has a `name`, `subs`, `marks`, `args` and `given`.

    A sum has its sign as `name`, what it runs over as `subs`, its upper limit as `given`, and its body as `args`.
    """

    op: str
    args: tuple["Node", ...] = ()
    name: str = ""
    subs: tuple["Node", ...] = ()
    given: tuple["Node", ...] = ()
    marks: str = ""
    text: str = field(default="", compare=False)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.subs + self.args + self.given:
            yield from child.walk()

    def names(self) -> set[str]:
        return {node.name for node in self.walk() if node.op == "name"}

    @property
    def is_bare(self) -> bool:
        """A name with no subscript and no arguments."""
        return self.op == "name" and not self.subs and not self.args

    @property
    def is_literal(self) -> bool:
        return not self.names()

    @property
    def key(self) -> str:
        """What tells one name from another. A superscript such as (n) is an index, and does not."""
        return self.name + self.marks.partition("(")[0]


def number(value: int | str) -> Node:
    return Node("number", name=str(value), text=str(value))


def named(name: str) -> Node:
    return Node("name", name=name, text=name)


def combined(op: str, *args: Node) -> Node:
    return Node(op, args, text=args[0].text)


def shifted(index: Node, by: int) -> Node:
    return replace(combined("add", index, number(by)), text=f"{index.text}{by:+}") if by else index


def linear(index: Node) -> tuple[str, int] | None:
    """An index as a letter and an offset: t-1 is ("t", -1), and 2 is ("", 2)."""
    if index.is_bare:
        return index.key, 0
    if index.op == "number" and index.name.lstrip("-").isdigit():
        return "", int(index.name)
    if index.op == "negative" and (inner := linear(index.args[0])) and not inner[0]:
        return "", -inner[1]
    if index.op == "add":
        parts = [part for term in index.args if (part := linear(term))]
        if len(parts) == len(index.args) and sum(bool(letter) for letter, _ in parts) <= 1:
            return "".join(letter for letter, _ in parts), sum(offset for _, offset in parts)
    return None


def flat(indices: tuple[Node, ...]) -> tuple[Node, ...]:
    """The subscripts t,ij as t, i and j."""
    return tuple(part for index in indices for part in (index.args if index.op in ("set", "→") else [index]))


def no_meaning(node: Node) -> Unknown:
    return Unknown(f"the meaning of {node.text or node.name} is not known")
