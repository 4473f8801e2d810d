"""A sequence of states, one a day: `hot cold hot`, `H-C-H`, `HCH`, or `2 hot, 5 cold`."""

import re
from collections.abc import Sequence

from pgmlib.workbook.answers.grammar import Grammar, beyond_causes, second_answer, tidied
from pgmlib.workbook.answers.kind import Kind
from pgmlib.workbook.answers.notation import Unreadable

_RULES = r"""
    answer: _NAME? runs | _NAME? _OPEN runs _CLOSE | _ALL STATES -> always | STATES _EVERY_DAY -> always
    runs: _START? run (_NEXT? run)* _STOP?
    run: [DAY] STATES [TIMES] | COUNT STATES -> counted
    STATES: /\b(?:STATE)+(?![a-wyz])|(?<=\d)(?:STATE)(?![a-wyz])/
    DAY: /\b(?:day|[ztd])[ _]?\{?\d+\}? ?(?:[:=]|is\b)?/
    TIMES: /[x*^] ?\{?\d\d?\}?|twice|\(\d\d? days?\)|for \d\d? days?|\d\d? times/
    COUNT: /(?<![\w.])\d\d? ?(?:[x*] )?/
    _NEXT: /(?:[,;.]\n?|\n)? ?\b(?:and then|and|then|to|followed by)\b|[,;.]\n?|\n|-+>?/
    _NAME: /\b[zs](?:\^?\*|_\{[\d:]+\})* ?=/
    _START: /start ?(?:,|-+>?)?/
    _STOP: /(?:,|-+>?)? ?\bend\b/
    _ALL: /\b(?:all|always)\b/
    _EVERY_DAY: /(?:on )?(?:every|each) day|(?:on |for )?all (?:\w+ )?days|throughout/
"""
_LEAD = "best likeliest most likely probable viterbi map hidden state path sequence of weather"
# The day that it names, its states, and whether they were counted.
Run = tuple[int | None, tuple[int, ...], bool]


def path(states: Sequence[str], days: int) -> Kind[tuple[int, ...]]:
    """States are named in full or by their initials, and are read as their numbers."""
    initials = [state[0] for state in states]
    state = "|".join([*states, *initials])

    def run(day: str | None, names: str, times: str | None) -> Run:
        own = tuple(initials.index(name[0]) for name in re.findall(state, names.lower()))
        if times and len(own) > 1:
            raise Unreadable("it is not clear which states are repeated")
        return _number(day) if day else None, own * (_number(times) if times else 1), bool(times)

    def joined(*runs: Run) -> tuple[int, ...]:
        if any(day is not None for day, _, _ in runs):
            if sorted(day or 0 for day, _, _ in runs) != list(range(1, len(runs) + 1)):
                raise Unreadable("it should name each day once, from day 1")
            runs = tuple(sorted(runs))
        said = sum((own for _, own, _ in runs), ())
        if len(said) != days and any(counted for _, _, counted in runs):
            raise Unreadable(f"its counts do not add up to {days} days")
        return said

    grammar = Grammar(
        _RULES.replace("(?:STATE)", f"(?:{state})"),
        _LEAD,
        runs=joined,
        run=run,
        counted=lambda count, names: run(None, names, count),
        always=lambda names: run(None, names, str(days))[1],
    )

    def read(text: str) -> tuple[int, ...]:
        said, reason = grammar.read(tidied(text))
        if reason and len(said) != days:
            raise Unreadable(f"it should give all {days} states before anything else")
        rest = beyond_causes(reason)
        for other in re.finditer(rf"(?i)\b(?:(?:{state})[ ,>-]*){{{days}}}(?<=\w)\b", rest):
            # Another path may be named as the runner-up, or as a rival that loses.
            loses = re.search(r"(?i)\b(?:not|than|beats)\W*$", rest[: other.start()]) or re.match(
                r"(?i)[^.;]*\b(?:close second|runner-up|less|lower|worse|only)\b", rest[other.end() :]
            )
            if not loses and run(None, other[0], None)[1] != said:
                raise second_answer(other[0])
        return said

    return Kind(
        read, lambda said: " ".join(states[i] for i in said), "cold hot cold, or CHC; one state a day"
    )


def _number(text: str) -> int:
    return int(re.sub(r"\D", "", text) or 2)  # "twice"
