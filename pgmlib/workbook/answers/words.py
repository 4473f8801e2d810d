"""Reading answers that are words: a verdict, a choice of order, a path of states."""

import re
from collections.abc import Sequence

from pgmlib.workbook.answers.notation import Unreadable, quoted

# Where an answer stops and the reasons for it begin.
REASONS = (
    r"\b(?:because|since|as|so|hence|thus|therefore|which|where|it|this|that|they|these|by|to|i\.e|e\.g)\b"
)
CONCLUSION = r"\b(?:so|hence|thus|therefore)\b,? "

_SUBJECT = r"(?:(?:it|this|that|the statement|the claim|the answer)(?: is|'s) |i think (?:it is |it's )?)?"
_NO = (
    r"no(?= *(?:$|[^\w ]|(?:because|since|as|it|they|the|there|not|this)\b))|n(?=\W*$)"  # but not "no trail"
)
_OPENING = re.compile(rf"[\s(\[{{*_]*{_SUBJECT}(not )?(true|false|yes|t|f|y|{_NO})(?![a-z0-9(]| *(?:->|<-))")
_CLOSING = re.compile(
    rf"(?:{CONCLUSION}|\bbut |[.;\n] ?){_SUBJECT}(not )?(true|false)(?: as stated| in general| here)?\W*$"
)


def verdict(text: str) -> bool:
    """True or false, from the first word or from a closing "so it is true"."""
    text = re.sub(r"^not (?:necessarily|always)\b", "false", text.lower().replace("isn't", "is not"))
    opening, closing = _OPENING.match(text), _CLOSING.search(text)
    said = [(match[2][0] in "ty") != bool(match[1]) for match in (opening, closing) if match]
    if not said:
        raise Unreadable("it does not begin with true or false")
    rest = text[opening.end() :] if opening else ""
    runs_on = re.match(" [a-z]", rest)  # as in "yes there is a trail, so false": the conclusion counts
    if re.match(r"\W*(?:or|and|/)\W*(?:true|false|yes|no|t|f)\b", rest) or (
        said[0] != said[-1] and not runs_on
    ):
        raise Unreadable("it gives both verdicts")
    return said[-1]


_NEUTRAL = r"i|we|think|would|the|one|order|ordering|elimination|is|much|clearly|of|in|from|question|<\d>|than|to|over"
_BETTER = r"prefer|choose|better|best|preferable|preferred|cheaper|faster|more efficient|wins"
_WORSE = r"worse|slower|(?:less|least) efficient|more expensive"


def choice(text: str, orders: Sequence[str]) -> int:
    """Which of two orders is preferred: by its place, by its question's number, or spelled out."""
    text = re.sub(r"^first, (?=note|we|i|let|observe|consider)", "", text.lower())
    for i, names in enumerate([r"first|1st|former|3\.1\.1", r"second|2nd|latter|3\.1\.2"]):
        order = orders[i].lower()
        spelled = r"\W*".join(order[:3]) + rf"(?:\W*[{order}]){{0,6}}\b"
        by_number = rf"(?:order(?:ing)?|option|number|no\.) ?\(?{i + 1}\b\)?|^\W*{i + 1}(?!\d|\.\d)"
        text = re.sub(rf"\b(?:{names})\b|\b{spelled}|{by_number}", f" <{i}> ", text)
    text = re.sub(r": ?(?=\d)", " gives ", text)  # "first: 6" describes an order, and does not choose it
    clauses = re.split(rf"({CONCLUSION})|[,.;:(\n-]|\b(?:because|since|as|with|it)\b", text.lstrip("( "))
    for i in range(0, len(clauses), 2):
        words = " ".join(re.sub(r"[^\w<> ]", " ", clauses[i]).split())
        named = re.findall(r"<(\d)>", words)
        is_plain = re.fullmatch(rf"(?:(?:{_NEUTRAL}|{_BETTER}|{_WORSE})(?: |$))+", words)
        compares = len(set(named)) == 1 or re.search(r"\b(?:than|to|over)\b", words)
        decides = i == 0 or clauses[i - 1] or re.search(f"{_BETTER}|{_WORSE}", words)
        if named and is_plain and compares and decides:
            return int(named[0]) ^ bool(re.search(_WORSE, words))
    named = re.findall(r"<(\d)>", text)
    praised = re.search(rf"{_BETTER}|smaller|fewer|lower", text)
    if len(set(named)) == 1 and praised and not re.search(r"\b(?:not|other)\b|n't", text):
        return int(named[0])
    raise Unreadable("it does not open by naming the order that you prefer")


_PATH_WORDS = (
    r"\b(?:day|z|t)[ _]?\{?\d+\}?"
    r"|\b(?:start|end|then|and|the|best|likeliest|most|likely|path|sequence|weather|is)\b"
)


def path(text: str, states: Sequence[str]) -> tuple[int, ...]:
    """A sequence of states, by name or by initial: `hot cold hot`, `H-C-H` or `HCH`."""
    initials = "".join(state[0] for state in states)
    state = "|".join([*states, *initials])
    found: list[int] = []
    for sentence in re.split(r"[.(\n]", re.split(rf"{REASONS}|\b(?:not|with)\b", text.lower())[0]):
        words = re.findall(r"\w+", re.sub(_PATH_WORDS, " ", sentence))
        others = [i for i, word in enumerate(words) if not re.fullmatch(f"(?:{state})+", word)]
        if others and found:  # a new sentence that is not all states is a reason
            break
        stop = min(others, default=len(words))
        if others and (not stop or re.fullmatch(rf"(?:{state})+|x?[1-9]", words[stop : stop + 2][-1])):
            raise Unreadable(f"{quoted(words[stop])} is not one of the states {', '.join(states)}")
        found += [initials.index(name[0]) for word in words[:stop] for name in re.findall(state, word)]
        if others:
            break
    if not found:
        raise Unreadable("it names no state")
    return tuple(found)
