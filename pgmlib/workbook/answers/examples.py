"""Examples that a student makes up: two graphs, a distribution, or an order of elimination."""

import re
from collections.abc import Callable, Collection
from fractions import Fraction
from typing import Any

from pgmlib.workbook.answers.grammar import Grammar, tidied
from pgmlib.workbook.answers.kind import Kind
from pgmlib.workbook.answers.notation import Unreadable, listing
from pgmlib.workbook.answers.verdicts import VERDICT_OR_PAIR, Pair

Outcomes = dict[tuple[int, ...], Fraction]

_NONE = Grammar(r"answer: /\b(?:none|no (?:counter-?)?example(?: can| exists)?)\b/")
_OUTCOMES = Grammar(
    r"""
    answer: outcome (_AND? outcome)*
    outcome: VALUES [_HAS WEIGHT]
    VALUES: /(?<![\d.\/])[01]{3}(?![\d\/])|\([01], ?[01], ?[01]\)/
    WEIGHT: /\d{1,9}(?:\.\d{1,9}|\/[1-9]\d{0,8})?(?![\d\/]|\.\d)/
    _HAS: /[:=]/
    """,
    "outcomes take",
    answer=lambda *outcomes: outcomes,
    outcome=lambda values, weight: (tuple(map(int, re.findall("[01]", values))), weight and Fraction(weight)),
)


def _or_none(read: Callable[[str], Any], show: Callable[[Any], str], example: str) -> Kind[Any]:
    """The word "none" is read as an empty tuple."""

    def either(text: str) -> Any:
        try:
            _NONE.read(tidied(text))
        except Unreadable:
            return read(text)
        return ()

    return Kind(either, lambda said: show(said) if said else "no example", f"{example}; or none")


def _pair(text: str) -> Pair:
    if not (pair := VERDICT_OR_PAIR.read(text).pair):
        raise Unreadable('it should give two graphs with "versus" between them, or the word "none"')
    return pair


def _outcomes(text: str) -> Outcomes:
    listed, reason = _OUTCOMES.read(tidied(text))
    if re.search(r"\d", reason):
        raise Unreadable("the numbers in its reason may be more outcomes, or their weights")
    if len(dict(listed)) < len(listed):
        raise Unreadable("it lists an outcome twice")
    if len({weight is None for _, weight in listed}) > 1:
        raise Unreadable("it should give a weight to every outcome, or to none")
    return {values: Fraction(1) if weight is None else weight for values, weight in listed}


PAIR = _or_none(
    _pair,
    lambda pair: " versus ".join(pair).replace("->", "→").replace("<-", "←"),
    "P->Q->R versus Q->P, R (a node with no edge stands alone)",
)
OUTCOMES = _or_none(
    _outcomes,
    lambda said: ", ".join(f"{''.join(map(str, values))}: {weight}" for values, weight in said.items()),
    "001, 010, 110; or with weights, 001: 2, 010: 1",
)


def order(nodes: Collection[str]) -> Kind[str]:
    """Every node once. Nodes are single letters."""
    grammar = Grammar(
        rf"""
        answer: NODES | _OPEN NODES _CLOSE
        NODES: /\b(?:[{"".join(nodes)}](?:[ ,;\n]|-*>|-)*)+(?<=\w)\b/
        """,
        "order eliminate",
        answer=lambda text: "".join(re.findall("[A-Z]", text.upper())),
    )

    def read(text: str) -> str:
        said: str = grammar.read(tidied(text))[0]
        if twice := [node for node in nodes if said.count(node) > 1]:
            raise Unreadable(f"it repeats {listing(twice)}")
        if missing := [node for node in nodes if node not in said]:
            raise Unreadable(f"it leaves out {listing(missing)}")
        return said

    return Kind(read, " ".join, "every node once, in order, as in F, A, K, ...")
