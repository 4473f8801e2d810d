"""One of several numbered options."""

from pgmlib.workbook.answers.grammar import Grammar, second_answer, tidied
from pgmlib.workbook.answers.kind import Kind
from pgmlib.workbook.answers.notation import Unreadable

_RULES = r"""
    answer: NUMBER _NOUN? ")"? | _OPEN NUMBER _CLOSE
    NUMBER: /(?<![\w.])\d\d?(?:st|nd|rd|th)?(?!\w|\.\d)|\b(?:first|second|third|fourth)\b/
    _NOUN: /\b(?:one|option|reason|choice)\b/
"""
_PLACES = "first", "second", "third", "fourth"
_GRAMMAR = Grammar(
    _RULES,
    "choose pick option reason choice number",
    answer=lambda word: (
        _PLACES.index(word.lower()) + 1 if word.isalpha() else int(word.lower().rstrip("stndrh"))
    ),
)


def option(count: int) -> Kind[int]:
    """Options count from 1."""

    def read(text: str) -> int:
        said, reason = _GRAMMAR.read(tidied(text))
        if not 1 <= said <= count:
            raise Unreadable(f"the options are numbered 1 to {count}")
        for other in _GRAMMAR.offered(reason):
            if other != said:
                raise second_answer(str(other))
        return int(said)

    return Kind(read, lambda said: f"option {said}", f"one number from 1 to {count}")
