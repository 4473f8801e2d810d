"""Naming a slip: the kind of small change that would make a false step true, and where."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import StrEnum
from itertools import chain, combinations, product
from typing import NamedTuple

from pgmlib.workbook.steps.tree import Node, combined, named, number, shifted
from pgmlib.workbook.steps.trial import HOLDS, Trial

MAX_SEARCH = 15_000  # operations
_OPPOSITE = dict(zip("≤≥<>", "≥≤><"))
_HAT = "\u0302"


class Kind(StrEnum):
    """In the order in which they are tried."""

    CONSTANT = "a constant factor, missing or too many"
    REVERSED = "an inequality the wrong way round"
    SIGN = "a wrong sign"
    EXCHANGED = "two indices exchanged"
    ENTRIES = "two entries exchanged"
    TRANSPOSE = "a transpose, missing or misplaced"
    INVERSE = "an inverse, missing or misplaced"
    EXPECTATION = "a quantity taken for its expectation"
    OFF_BY_ONE = "an index off by one"
    INDEX = "a wrong index"
    VERSION = "the wrong version of a quantity (old or new, scaled or not)"
    CONDITION = "a dropped condition, which assumes an independence that does not hold"
    JOINT = "a joint and a conditional probability confused"
    BACKWARDS = "a conditional probability the wrong way round"
    EXTRA = "a factor or a term too many"
    POWER = "a wrong power"
    ORDER = "factors in the wrong order"
    FACTOR = "a missing factor"
    NORMALISER = "a missing normaliser"


class Slip(NamedTuple):
    kind: Kind
    place: str = ""

    @property
    def advice(self) -> str:
        """Names the place, but does not give the mended line."""
        place = f", at {self.place}" if 0 < len(self.place) < 60 else ""
        return f"One small change would make it true. Look for {self.kind}{place}."


def explain(trial: Trial) -> Slip | None:
    """Try each change as the step stands, and then under each condition that it might be meant to have.

    The few changes to a whole side come first, since a long formula leaves no time for all the others.
    """
    changes = _Changes(trial.relation, trial.models[0].constants)
    inside = sorted(changes, key=lambda change: list(Kind).index(change[0].kind))
    labelled = [{choice: n} for choice in trial.log.choices for n, label in enumerate(choice.labels) if label]
    conditions = [{}, *labelled[:3]]
    spent = 0
    for condition, (slip, relation) in chain(
        product(conditions, changes.by_a_constant()), product(conditions, inside)
    ):
        changed = replace(
            trial, relation=relation, reading={**trial.reading, **condition}, ways=min(1, trial.ways)
        )
        if changed.outcome.verdict == HOLDS:
            return slip
        if (spent := spent + changed.spent) > MAX_SEARCH:
            break
    return None


class _Changes:
    """A relation after each small change. What is put in is taken from the relation itself."""

    def __init__(self, relation: Node, sizes: Iterable[str]) -> None:
        self.relation = relation
        names = list(dict.fromkeys(node for node in relation.walk() if node.op == "name"))
        self.constants = [number(2), *map(named, sorted(set(sizes) & set("KNT")))]
        self.factors = [*self.constants, *(node for node in names if not node.is_bare)][:10]
        self.letters = [*map(named, "ij"), *(node for node in names if node.is_bare and node.name in "kt")]
        self.events = list(dict.fromkeys(part for p in names if p.name in "pP" for part in p.args + p.given))

    def by_a_constant(self) -> Iterator[tuple[Slip, Node]]:
        left, right = self.relation.args
        if self.relation.name == "=":
            for size, op in product(self.constants, ("over", "times")):
                yield Slip(Kind.CONSTANT), replace(self.relation, args=(left, combined(op, right, size)))

    def __iter__(self) -> Iterator[tuple[Slip, Node]]:
        """The right side is changed first, as it is the newer."""
        relation, (left, right) = self.relation, self.relation.args
        if relation.name in _OPPOSITE:
            yield Slip(Kind.REVERSED), replace(relation, name=_OPPOSITE[relation.name])
            return
        if relation.name == "=" and not left.is_literal and not right.is_literal:
            yield Slip(Kind.NORMALISER), replace(relation, name="∝", given=(left,))
        for sides in (left, Node("mean", (right,))), (Node("mean", (left,)), right):
            yield Slip(Kind.EXPECTATION), replace(relation, args=sides)
        yield from ((slip, replace(relation, args=(left, new))) for slip, new in self.within(right, True))
        yield from ((slip, replace(relation, args=(new, right))) for slip, new in self.within(left, True))

    def within(self, node: Node, is_term: bool) -> Iterator[tuple[Slip, Node]]:
        for kind, new in *self.of_a_term(node, is_term), *self.of_a_name(node), *self.of_indices(node):
            yield Slip(kind, node.text), new
        if node.op != "name" or node.name in ("N", "Var", "Cov"):
            for i, child in enumerate(node.args[:1] if node.op == "either" else node.args):
                for slip, new in self.within(child, node.op in ("add", "big", "tuple", "function")):
                    yield slip, replace(node, args=_with(node.args, i, new))

    def of_a_term(self, node: Node, is_term: bool) -> Iterator[tuple[Kind, Node]]:
        if is_term and node.op != "add":
            yield Kind.SIGN, combined("negative", node)
            yield from (
                (Kind.FACTOR, combined(op, node, f)) for f in self.factors for op in ("times", "over")
            )
        if node.op in ("name", "transpose"):
            yield Kind.TRANSPOSE, combined("transpose", node)
        if node.op in ("name", "power"):
            yield Kind.INVERSE, combined("power", node, number(-1))
        if node.op == "power":
            yield Kind.POWER, node.args[0]
        if node.op in ("times", "over"):
            yield from ((Kind.EXTRA, factor) for factor in node.args)
            yield Kind.ORDER, replace(node, args=node.args[::-1])
        if node.op == "add":
            yield from ((Kind.EXTRA, replace(node, args=_with(node.args, i))) for i in range(len(node.args)))
        if node.op == "matrix" and [len(row.args) for row in node.args] == [2, 2]:
            cells = node.args[0].args + node.args[1].args
            for i, j in combinations(range(4), 2):
                new = _with(_with(cells, i, cells[j]), j, cells[i])
                yield Kind.ENTRIES, replace(node, args=(Node("tuple", new[:2]), Node("tuple", new[2:])))

    def of_a_name(self, node: Node) -> Iterator[tuple[Kind, Node]]:
        if node.op == "name" and node.name[0] in "αβμσπaθ":
            plain = replace(node, name=node.name[0], marks="")
            versions = plain, replace(plain, name=plain.name + _HAT), replace(plain, marks="*")
            yield from ((Kind.VERSION, version) for version in versions if version != node)
        if node.op == "name" and len(node.subs) == 2 and node.subs[0] == node.subs[1]:  # Θ_ii for Θ_jj
            yield from ((Kind.INDEX, replace(node, subs=(letter, letter))) for letter in self.letters)
        if node.op == "name" and node.name in "pP" and node.args:
            args, given = node.args, node.given
            yield from (
                (Kind.CONDITION, replace(node, given=(*given, e)))
                for e in self.events
                if e not in args + given
            )
            yield Kind.JOINT, replace(node, args=args + given, given=())
            yield Kind.JOINT, replace(node, args=args[:-1], given=args[-1:] + given)
            yield Kind.JOINT, replace(node, args=args[1:], given=args[:1] + given)
            yield Kind.BACKWARDS, replace(node, args=given, given=args)

    def of_indices(self, node: Node, is_index: bool = False) -> Iterator[tuple[Kind, Node]]:
        """The changes to the subscripts and arguments of one name, or to the limits of one sum."""
        if is_index and node.linear:
            yield from ((Kind.OFF_BY_ONE, shifted(node, by)) for by in (1, -1))
            yield from ((Kind.INDEX, letter) for letter in self.letters if node.linear[0] and letter != node)
        elif is_index or node.op in ("name", "big", "entry"):
            for part in ("subs", "given") + ("args",) * (node.op not in ("big", "entry")):
                children = getattr(node, part)
                if len(children) == 2 and (node.op == "→" or node.op == "name" and node.name not in "pP"):
                    yield Kind.EXCHANGED, replace(node, **{part: children[::-1]})
                for i, child in enumerate(children):
                    for kind, new in self.of_indices(child, is_index=True):
                        yield kind, replace(node, **{part: _with(children, i, new)})  # type: ignore[arg-type]


def _with(nodes: tuple[Node, ...], i: int, *new: Node) -> tuple[Node, ...]:
    return *nodes[:i], *new, *nodes[i + 1 :]
