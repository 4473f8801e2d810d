"""Reading verdicts, numbers and paths from plain text. Nothing here is ever evaluated."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from pgmlib.workbook.notation import Unreadable, quoted

# Where an answer stops and the reasons for it begin.
REASONS = (
    r"\b(?:because|since|as|so|hence|thus|therefore|which|where|it|this|that|they|these|by|to|i\.e|e\.g)\b"
)


def verdict(text: str) -> bool:
    """True or false, from the first word or from a closing "so it is true"."""
    text = text.lower()
    subject = r"(?:(?:it|this|that|the statement|the claim|the answer)(?: is|'s) |i think (?:it is |it's )?)?"
    word = r"(not )?(true|false|yes|t|f|y|no(?= *(?:$|[^\w ]|(?:because|since|as|it|they|the|not|this)\b))|n(?=\W*$))"
    if match := re.match(rf"[\s(\[{{*_]*{subject}{word}(?![a-z0-9]| *(?:->|<-))", text):
        if re.match(
            r"\W*(?:or|and|/)\W*(?:true|false|yes|no|t|f)\b|\W*(?:true|false)\W*$", text[match.end() :]
        ):
            raise Unreadable("it gives both verdicts")
    elif not (match := re.search(rf"\b(?:so|hence|thus|therefore),? {subject}(not )?(true|false)\W*$", text)):
        raise Unreadable("it does not begin with true or false")
    return (match[2][0] in "ty") != bool(match[1])


class Number(NamedTuple):
    """A number as it was typed. A fraction or a whole number is exact; a decimal stands for a range."""

    text: str
    value: Fraction
    slack: Fraction
    digits: int

    def rounds(self, truth: Fraction) -> bool:
        """Whether this is `truth`, to the digits given. A float pasted in full may err in its last ones."""
        return abs(self.value - truth) <= max(self.slack, abs(truth) / 10**12)

    def fits(self, truth: Fraction) -> bool:
        """Whether it is, besides, either exact or given to two significant digits."""
        return self.rounds(truth) and (self.digits >= 2 or self.value == truth)


_DECIMAL = r"(?:\d{1,40}(?:\.\d{1,40})?|\.\d{1,40})(?:e[-+]?\d{1,3})?"
_NUMBER = re.compile(rf"(-?{_DECIMAL})(?: ?/ ?({_DECIMAL}))?( ?%)?(?![\d/])")
_LABEL = re.compile(
    r"(?:(?:pr?|alpha|beta|[αβ])[-\w^{}]* ?[(\[][^()\[\]]*[)\]]|\b[a-zαβ][a-z_]*\{?\d+\}?) ?[=:]"
)


def numbers(text: str, count: int) -> list[Number]:
    """Exactly `count` numbers. Labels such as `p(x1=0) =` are allowed, and `1/3 = 0.33` is one number."""
    text = re.sub(r" ?\* ?10\^[({]?([-+]?\d+)[)}]?", r"e\1", text.lower())
    text = re.sub(r"(?<![\d.,])0,(?=\d\d)", "0.", text) if "." not in text and "/" not in text else text
    text = re.split(REASONS, text)[0]
    labels = [re.search(r"x_?\{?(\d)", label) for label in _LABEL.findall(text)]
    rest = re.sub(r"\b(and|about|approx\w*|roughly|respectively|then)\b|\.\.\.", " ", _LABEL.sub(" ; ", text))
    found: list[Number] = []
    end = 0
    for match in _NUMBER.finditer(rest):
        gap, before = rest[end : match.start()], rest[:end]
        if len(found) >= count and re.search("[a-z]", gap):
            break
        if odd := re.search(r"[^\s,;:=()\[\]{}&|.]+", gap):
            raise Unreadable(f"{quoted(odd[0])} is not part of a fraction or a decimal")
        restates = before and (gap.strip() in ("=", "(=") or (gap.strip() == "(" and "/" in found[-1].text))
        if not restates:
            found.append(_number(match))
        end = match.end()
    if re.match(r" ?[-+*/^\d]", rest[end:]):
        raise Unreadable("it holds arithmetic that is not worked out")
    if len(found) != count:
        raise Unreadable(f"it should hold {count} numbers, and holds {len(found)}")
    places = [label[1] for label in labels if label]
    return [number for _, number in sorted(zip(places, found))] if len(set(places)) == count else found


def _number(match: re.Match[str]) -> Number:
    top, bottom, percent = match.groups()
    scale = Fraction(1, 100 if percent else 1)
    if bottom:
        if not Fraction(bottom):
            raise Unreadable("it divides by zero")
        return Number(match[0], Fraction(top) / Fraction(bottom) * scale, Fraction(0), 99)
    mantissa, _, exponent = top.partition("e")
    last_place = Fraction(10) ** (int(exponent or 0) - len(mantissa.partition(".")[2]))
    slack = last_place * scale / 2 if "." in top or exponent or percent else Fraction(0)
    return Number(match[0], Fraction(top) * scale, slack, len(mantissa.replace(".", "").lstrip("-0")))


def path(text: str, states: Sequence[str]) -> tuple[int, ...]:
    """A sequence of states, by name or by initial: `hot cold hot`, `H-C-H` or `HCH`."""
    initials = "".join(state[0] for state in states)
    state = "|".join([*states, *initials])
    text = re.sub(r"\b(?:day|z|t)[ _]?\{?\d+\}? ?[:=]?", " ", text.lower())
    found: list[int] = []
    for word in re.finditer(r"\w+", text):
        if re.fullmatch(f"(?:{state})+", word[0]):
            found += [initials.index(name[0]) for name in re.findall(state, word[0])]
        elif word[0] not in _PATH_WORDS:
            more = re.match(rf"\W*(?:{state})+\b", text[word.end() :])
            if not found or (more and not re.fullmatch(f"{REASONS}|not|with", word[0])):
                raise Unreadable(f"{quoted(word[0])} is not one of the states {', '.join(states)}")
            break
    if not found:
        raise Unreadable("it names no state")
    return tuple(found)


_PATH_WORDS = {
    "start",
    "end",
    "then",
    "and",
    "the",
    "best",
    "likeliest",
    "most",
    "likely",
    "path",
    "sequence",
    "weather",
    "is",
}
