"""The better of two elimination orders: by its place, by its question's number, or spelled out."""

import re
from collections.abc import Sequence

from pgmlib.workbook.answers.grammar import Grammar, beyond_causes, tidied
from pgmlib.workbook.answers.kind import Kind
from pgmlib.workbook.answers.notation import Unreadable

_BETTER = r"better|best|preferable|preferred|cheaper|faster|more efficient|wins"
_WORSE = r"worse|worst|slower|less efficient|more expensive"
_SMALLER = r"(?:an? |the )?(?:smaller|fewer|lower)"
_RULES = rf"""
    answer: order [rival] -> preferred | order _BETTER [rival] -> preferred | order _WORSE [rival] -> other
    rival: _THAN order
    order: name _NOUN* | name _NOUN* _IN? _NOUN? name _NOUN* | name _NOUN* _OPEN _NOUN? name _CLOSE
    name: FIRST -> first | SECOND -> second | _OPEN name _CLOSE
    _NOUN: /\b(?:elimination|order(?:ing)?|one|option|question)\b/
    _IN: /\b(?:in|of|from)\b|[,:]/
    _BETTER: /(?:is |would be )?(?:much |clearly )?(?:the )?(?:{_BETTER})(?: one| order(?:ing)?| choice)?\b/
        | /(?:has|gives) {_SMALLER}(?: (?:largest|max\w*|induced|cliques?|size|(?:tree-? ?)?width|fill|edges))+/
    _WORSE: /is (?:much |clearly )?(?:{_WORSE})\b/
    _THAN: /(?:than|to|over|, not)(?: the)?\b/
"""
_LEAD = "prefer choose pick use better best more efficient elimination order(?:ing)? one option question in of from"


def better_order(orders: Sequence[str], numbers: Sequence[str]) -> Kind[int]:
    """Reads as 0 or 1. `numbers` are those of the questions that set the two orders."""
    spelled = [r"\b" + r"[ ,>-]*".join(order) + r"\b" for order in orders]
    words = [
        rf"\b(?:{place})\b|(?<![\d.])q?{re.escape(number)}\b|{letters}"
        for place, number, letters in zip(["first|1st|former", "second|2nd|latter"], numbers, spelled)
    ]
    grammar = Grammar(
        rf"""{_RULES}
        FIRST: /{words[0]}|(?<![\d.])1\b(?!\.\d)/
        SECOND: /{words[1]}|(?<![\d.])2\b(?!\.\d)/""",
        _LEAD,
        is_closed=True,
        first=lambda _: 0,
        second=lambda _: 1,
        order=_one_order,
        preferred=_preferred,
        other=lambda order, rival: 1 - _preferred(order, rival),
    )

    def read(text: str) -> int:
        said, reason = grammar.read(text := tidied(text))
        own, other = (rf"(?:{words[i]}|order(?:ing)? {i + 1})" for i in (said, 1 - said))
        rest = beyond_causes(reason)
        # It may only open a sentence.
        contradicts = (
            re.search(
                rf"(?i)(?<!than )(?<!than the ){other}(?:(?!{own}|\bnot\b)[^.;,])*\b(?:{_BETTER}|{_SMALLER})",
                rest,
            )
            or re.search(
                rf"(?i)(?:,|\)|\bit|\bwhich|{own}(?: \w+)?) is (?:much )?(?:{_WORSE}|not (?:{_BETTER}))",
                reason,
            )
            or (re.match(r"(?i)first, ", text) and re.search(f"(?i){other}", rest))
        )
        if contradicts or any(
            offer != said for offer in grammar.offered(re.sub(r"(?<!\.)\b\d\b(?!\.\d)", "?", rest))
        ):
            raise Unreadable("it is not clear which order you prefer")
        return said

    return Kind(
        read, lambda said: f"the {['first', 'second'][said]} order", "first or second, then your reason"
    )


def _one_order(*names: int) -> int:
    if len(set(names)) > 1:
        raise Unreadable("it names both orders")
    return names[0]


def _preferred(order: int, rival: int | None) -> int:
    if order == rival:
        raise Unreadable("it compares an order with itself")
    return order
