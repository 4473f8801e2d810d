"""Naming a slip: the kind of small change that would make a false step true, and where."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from pgmlib.workbook.steps.tree import Node, combined, number, shifted
from pgmlib.workbook.steps.trial import HOLDS, Trial

MAX_SEARCH = 40_000  # operations
_OPPOSITE = dict(zip("≤≥<>", "≥≤><"))
_HAT = "\u0302"


class Slip(NamedTuple):
    kind: str
    place: str = ""

    @property
    def advice(self) -> str:
        """Names the place, but does not give the mended line."""
        place = f", at {self.place}" if 0 < len(self.place) < 60 else ""
        return f"One small change would make it true. Look for {self.kind}{place}."


def explain(trial: Trial) -> Slip | None:
    spent, ways = 0, min(4, trial.ways)
    for slip, relation in sorted(changes(trial.relation), key=lambda change: _RANK.index(change[0].kind)):
        changed = replace(trial, relation=relation, ways=ways)
        if changed.outcome.verdict == HOLDS:
            return slip
        if (spent := spent + changed.spent) > MAX_SEARCH:
            break
    return None


def changes(relation: Node) -> Iterator[tuple[Slip, Node]]:
    """The relation after each small change. The right side is changed first, as it is the newer."""
    left, right = relation.args
    if relation.name in _OPPOSITE:
        yield Slip("an inequality the wrong way round"), replace(relation, name=_OPPOSITE[relation.name])
        return
    if relation.name == "=":
        yield Slip("a missing normaliser"), replace(relation, name="∝", given=(left,))
    names = list(dict.fromkeys(node for node in relation.walk() if node.op == "name"))
    sizes = [Node("name", name=letter) for letter in "KTN"]
    factors = [number(2), *sizes, *(node for node in names if node.subs or node.args)][:12]
    letters = [node for node in names if node.is_bare and node.name in "ijkt"]
    for slip, changed in _changes(right, factors, letters, is_term=True):
        yield slip, replace(relation, args=(left, changed))
    for slip, changed in _changes(left, factors, letters, is_term=True):
        yield slip, replace(relation, args=(changed, right))


def _changes(
    node: Node, factors: list[Node], letters: list[Node], is_term: bool = False
) -> Iterator[tuple[Slip, Node]]:
    for kind, changed in _here(node, factors if is_term and node.op != "add" else []):
        yield Slip(kind, node.text), changed
    if node.op in ("name", "big", "entry"):
        for kind, changed in _reindexed(node, letters):
            yield Slip(kind, node.text), changed
    if node.op != "name":
        for i, child in enumerate(node.args[:1] if node.op == "either" else node.args):
            for slip, changed in _changes(
                child, factors, letters, node.op in ("add", "big", "tuple", "function")
            ):
                yield slip, replace(node, args=(*node.args[:i], changed, *node.args[i + 1 :]))


def _here(node: Node, factors: list[Node]) -> Iterator[tuple[str, Node]]:
    if factors:
        yield "a wrong sign", combined("negative", node)
    for factor in factors:
        yield "a missing factor", combined("times", factor, node)
        yield "a missing factor", combined("over", node, factor)
    if node.op in ("name", "transpose"):
        yield "a transpose", combined("transpose", node)
    if node.op in ("name", "power"):
        yield "an inverse", combined("power", node, number(-1))
    if node.op == "power":
        yield "a wrong power", node.args[0]
    if node.op in ("times", "over"):
        yield "a factor too many", node.args[0]
        yield "a factor too many", node.args[1]
        yield "factors in the wrong order", replace(node, args=node.args[::-1])
    if node.op == "add" and len(node.args) > 1:
        for i in range(len(node.args)):
            yield "a term too many", replace(node, args=node.args[:i] + node.args[i + 1 :])
    if node.op == "name" and node.name[0] in "αβμσπaθ":
        plain = replace(node, name=node.name[0], marks="")
        for other in plain, replace(plain, name=plain.name + _HAT), replace(plain, marks="*"):
            yield "the wrong version of a quantity: old or new, scaled or not", other
    if node.op == "name" and node.name in ("p", "P") and node.args:
        kind = "a joint and a conditional probability confused"
        yield kind, replace(node, args=node.args + node.given, given=())
        yield kind, replace(node, args=node.args[:-1], given=node.args[-1:] + node.given)
        yield kind, replace(node, args=node.args[1:], given=node.args[:1] + node.given)
        yield "a conditional probability the wrong way round", replace(node, args=node.given, given=node.args)


def _reindexed(node: Node, letters: list[Node], is_index: bool = False) -> Iterator[tuple[str, Node]]:
    """The changes to the subscripts and arguments of one name, or to the limits of one sum."""
    if is_index and (place := node.linear):
        yield from (("an index off by one", shifted(node, by)) for by in (1, -1))
        yield from (("a wrong index", letter) for letter in letters if place[0] and letter != node)
        return
    if node.op == "name" and len(subs := node.indices) == 2:
        yield (
            "two indices exchanged",
            replace(
                node, subs=subs[::-1] if len(node.subs) == 2 else (replace(node.subs[0], args=subs[::-1]),)
            ),
        )
    if node.op == "name" and len(node.args) == 2:
        yield "two indices exchanged", replace(node, args=node.args[::-1])
    for part in ("subs", "given") + ("args",) * (node.op not in ("big", "entry")):
        children = getattr(node, part)
        for i, child in enumerate(children):
            for kind, changed in _reindexed(child, letters, is_index=True):
                yield kind, replace(node, **{part: (*children[:i], changed, *children[i + 1 :])})  # type: ignore[arg-type]


_RANK = [
    "an inequality the wrong way round",
    "a wrong sign",
    "two indices exchanged",
    "an index off by one",
    "a transpose",
    "an inverse",
    "a wrong index",
    "the wrong version of a quantity: old or new, scaled or not",
    "a joint and a conditional probability confused",
    "a conditional probability the wrong way round",
    "a factor too many",
    "a term too many",
    "a wrong power",
    "factors in the wrong order",
    "a missing factor",
    "a missing normaliser",
]
