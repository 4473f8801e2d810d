"""Reading fractions and decimals."""

import re
from fractions import Fraction
from typing import NamedTuple

from pgmlib.workbook.answers.notation import Unreadable, quoted
from pgmlib.workbook.answers.words import REASONS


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
    r"\b[a-zα-ω][-\w^{}]{0,20} ?(?:[(\[][^()\[\]]{0,60}[)\]] ?)?(?:= ?\d ?:|[=:])"
)  # p(x1=0) =, or c=0:


def numbers(text: str, count: int) -> list[Number]:
    """Exactly `count` numbers. Labels such as `p(x1=0) =` are allowed, and `1/3 = 0.33` is one number."""
    text = re.sub(r" ?\* ?10\^[({]?([-+]?\d+)[)}]?", r"e\1", text.lower())
    text = re.sub(r"(^|[=,;] ?)- ?\(?(?=[\d.])", r"\1-", text)  # -(1/2)
    text = re.sub(r"(?<![\d.,])0,(?=\d\d)", "0.", text) if "." not in text and "/" not in text else text
    text = re.sub(r"(?:^|(?<=\s))\(?[1-9][.)](?= [\d.p])", " ; ", re.split(REASONS, text)[0])  # 1) ... 2) ...
    text = (
        re.sub(r"(?:^|(?<=[,;\n])) ?\d:(?= )", " ", text) if text.count(":") == count else text
    )  # 0: ...; 1: ...
    labels = _LABEL.findall(text)
    if any(re.search(r"x_?\{?\d\}? ?= ?1", label) for label in labels):
        raise Unreadable("it gives the probability of state 1, where that of state 0 is asked for")
    rest = re.sub(r"\b(and|about|approx\w*|roughly|respectively|then)\b|\.\.\.", " ", _LABEL.sub(" ; ", text))
    found: list[Number] = []
    end = 0
    for match in _NUMBER.finditer(rest):
        gap = rest[end : match.start()].strip()
        if len(found) >= count and re.search("[a-z]", gap):
            break
        if odd := re.search(r"[^\s,;:=()\[\]{}&|.]+", gap):
            raise Unreadable(f"{quoted(odd[0])} is not part of a fraction or a decimal")
        restates = found and (gap in ("=", "(=") or (gap == "(" and "/" in found[-1].text))
        if not restates:
            found.append(_number(match))
        end = match.end()
    if re.match(r" ?[-+*/^\d]", rest[end:]):
        raise Unreadable("it holds arithmetic that is not worked out")
    if len(found) != count:
        raise Unreadable(f"it should hold {count} number{'s' * (count > 1)}, and holds {len(found)}")
    places = [place for label in labels for place in re.findall(r"(?:x_?\{?|c ?= ?)(\d)", label)[:1]]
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
