"""Fractions and decimals, in order or with labels."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from pgmlib.workbook.answers.grammar import Grammar, beyond_causes, second_answer, tidied
from pgmlib.workbook.answers.kind import Kind
from pgmlib.workbook.answers.notation import Unreadable, quoted

_RULES = r"""
    answer: entries _RESPECTIVELY? | value _RATIO value -> ratio
    ?entries: entry | entries _AND? entry -> join
    entry: LABEL* value | value NOUN -> counted | LABEL* _OPEN entries _AND? entry _CLOSE _TRANSPOSED? -> group
    value: _ABOUT? number (_EQUALS number)* [RESTATED]
    ?number: atom | compound
    ?compound: number "/" atom -> divide | SIGN atom -> signed
    ?atom: DECIMAL -> decimal | PRODUCT -> multiplied | "(" compound ")"
    PRODUCT: /(?<![\w.\/])(?<!\/ )(?=\d+ ?[*^])WHOLE(?: ?\* ?(?!10\^)WHOLE){0,9}(?!\.?\d)/
    DECIMAL: /(?<![\w.])(?:\d{1,40}(?:\.\d{1,40})?|\.\d{1,40})/ POWER? /(?: ?%|\.\.\.)?(?!\.?\d)/
    POWER: /e[-+]?\d{1,2}| ?\* ?10\^[({]?[-+]?\d\d?[)}]?/
    RESTATED: /\((?:= ?|about )?-?\d?\.\d{1,40}\)/
    SIGN: /(?<![\d)%])(?<![\d)%] )(?:[-+]|\bnegative\b|\bminus\b)/
    LABEL: /(?:for )?[^\W\d](?:[\w^'\u0300-\u036f]|-?>|-(?=[a-z])|\{[^{}]*\})*(?: ?[(\[][^()\[\]]*[)\]])?/ NAMED
        | /(?:for )?\b(?:hot|cold)\b(?! ?[=:(\[])|(?:state )?(?<![\w.\/])[01] ?:/
    NAMED: /(?: for \w+)?(?: ?= ?[01](?= ?:))? ?(?:[=:]|\bis\b)\n?/
    NOUN: /\b(?:NAMES)\b(?! ?[=:(\[]| is\b)/
    _EQUALS: /[=~]/
    _ABOUT: /\b(?:about|approx\w*\.?|roughly)|~/
    _RATIO: /:|\bto\b/
    _TRANSPOSED: /\^\{?t\}?/
    _RESPECTIVELY: /,? ?respectively/
""".replace("WHOLE", r"\d{1,9}(?:\^(?:\d\d?|\{\d\d?\}))?")
_LEAD = "after normali[sz]ing marginals probabilities values message partial correlation proportional to"
_CHANGE = re.compile(  # in a reason, these could alter the numbers or what they stand for
    r"(?i)\b(?:or|no|not|instead|rather|actually|should be|minus|negat\w+|times|divided?|swap\w*|revers\w+|order"
    r"|x_?\d ?= ?1|state 1)\b.*"
)
Axis = Mapping[str, str]  # the name of each place along it, and the pattern that finds that place in a label


class Number(NamedTuple):
    """A number as it was typed. A fraction or a whole number is exact; a decimal stands for a range."""

    text: str
    value: Fraction
    slack: Fraction = Fraction(0)
    digits: int = 99

    def rounds(self, truth: Fraction) -> bool:
        """Whether this is `truth`, to the digits given. A float pasted in full may err in its last ones."""
        return abs(self.value - truth) <= max(self.slack, abs(truth) / 10**12)

    def fits(self, truth: Fraction) -> bool:
        """Whether it is, besides, either exact or given to two significant digits."""
        return self.rounds(truth) and (self.digits >= 2 or self.value == truth)


Entry = tuple[tuple[str, ...], Number]  # a number, and the labels just before it


def _decimal(text: str) -> Number:
    written = re.sub(r" ?\* ?10\^[({]?", "e", text.lower()).rstrip(")}%. ")
    mantissa, _, exponent = written.partition("e")
    scale = Fraction(1, 100 if "%" in text else 1)
    last_place = Fraction(10) ** (int(exponent or 0) - len(mantissa.partition(".")[2])) * scale
    slack = (
        last_place
        if text.endswith("...")
        else last_place / 2
        if re.search("[.e%]", text.lower())
        else Fraction(0)
    )
    return Number(text, Fraction(written) * scale, slack, len(mantissa.replace(".", "").lstrip("-0")))


def _multiplied(text: str) -> Number:
    """Whole numbers and their powers, as in `2 * 3^4`."""
    powers = re.findall(r"(\d+)(?:\^\{?(\d+))?", text)
    return Number(text, Fraction(math.prod(int(base) ** int(power or 1) for base, power in powers)))


def _divide(top: Number, bottom: Number) -> Number:
    if not bottom.value:
        raise Unreadable("it divides by zero")
    return Number(
        f"{top.text}/{f'({bottom.text})' if '/' in bottom.text else bottom.text}", top.value / bottom.value
    )


def _signed(sign: str, number: Number) -> Number:
    text = number.text[1:] if number.text.startswith("-") else f"-{number.text}"
    return number if sign == "+" else number._replace(text=text, value=-number.value)


def _value(*forms: Number | str | None) -> Number:
    """`1/3 = 0.33` is one number, and its most exact form counts."""
    numbers = [
        _decimal(re.sub(r"[^-.\d]", "", form)) if isinstance(form, str) else form for form in forms if form
    ]
    best = min(numbers, key=lambda number: number.slack)
    for number in numbers:
        if abs(number.value - best.value) > 2 * number.slack:
            raise Unreadable(f"{best.text} and {number.text} are not the same number")
    return best


def _group(*parts: object) -> list[Entry]:
    """The labels before a bracket head all that it holds."""
    labels = tuple(part for part in parts if isinstance(part, str))
    (own, first), *others = (entry for part in parts if isinstance(part, list) for entry in part)
    return [(labels + own, first), *others]


def _placed(entries: list[Entry], axes: Sequence[Axis], asked: list[tuple[str, ...]]) -> tuple[Number, ...]:
    """Give each number its cell. A label holds until the next; numbers under one label fill its cells in order."""
    under: dict[frozenset[str], list[Number]] = {}
    spelled: dict[frozenset[str], str] = {}
    heading = tags = frozenset[str]()
    for labels, number in entries:
        if labels:
            bare = [
                re.sub(r"[\s_{}^\u0300-\u036f]", "", unicodedata.normalize("NFD", label.lower()))
                for label in labels
            ]
            found = [
                {name for axis in axes for name in axis if re.search(axis[name], label)} for label in bare
            ]
            # A word such as "unnormalised" says that these are other numbers.
            for label, named in zip(labels, found):
                if not named and re.match(
                    r"(?i)(?!ans|marg|mess|prob|res|val|sol|cor|rho|state)[a-z]{3}", label
                ):
                    raise Unreadable(f"it is not clear what the label {quoted(label)} means")
            heading = frozenset().union(*found[:-1]) or heading
            tags = heading.difference(*(axis for axis in axes if found[-1] & set(axis))) | found[-1]
            if spelled.setdefault(tags, bare[-1]) != bare[-1]:
                raise Unreadable(f"it is not clear which value the label {quoted(labels[-1])} names")
        under.setdefault(tags, []).append(number)
    cells: dict[tuple[str, ...], Number] = {}
    for tags, numbers in under.items():
        own = [cell for cell in asked if tags <= set(cell)]
        own = own if len(own) == len(numbers) else [cell for cell in product(*axes) if tags <= set(cell)]
        if len(own) != len(numbers) or cells.keys() & own:
            count = f"{len(asked)} number{'s' * (len(asked) > 1)}"
            raise Unreadable(
                f"it should hold {count}, in order or each with its label, and holds {len(entries)}"
            )
        cells |= zip(own, numbers)
    if missing := [cell for cell in asked if cell not in cells]:
        raise Unreadable(f"it gives no value for {', '.join(missing[0])}")
    for cell in asked:  # a whole distribution must be one
        whole = [number for other, number in cells.items() if other[:-1] == cell[:-1] and other not in asked]
        total = cells[cell].value + sum(number.value for number in whole)
        if whole and abs(total - 1) > 2 * (cells[cell].slack + whole[0].slack) + Fraction(1, 10**12):
            raise Unreadable(f"the values for {cell[0]} sum to {float(total):.4g}; divide them by their sum")
    return tuple(cells[cell] for cell in asked)


def numbers(names: Sequence[str], example: str, axes: Sequence[Axis] = ()) -> Kind[tuple[Number, ...]]:
    """The numbers called `names`, which fill a table with these `axes`, row by row.

    If there is a name for each row only, the rows are distributions: the first entry is asked for, and the whole
    row may be given.
    """
    cells = list(product(*axes))
    asked = cells[:: len(cells) // len(names)]
    grammar = Grammar(
        _RULES.replace("NAMES", "|".join(filter(str.isalpha, names)) or "entries"),
        _LEAD,
        answer=lambda entries: _placed(entries, axes, asked),
        ratio=lambda *two: _placed([((), number) for number in two], axes, asked),
        join=lambda first, second: first + second,
        entry=lambda *parts: [(parts[:-1], parts[-1])],
        counted=lambda number, noun: [((noun,), number)],
        group=_group,
        multiplied=_multiplied,
        value=_value,
        divide=_divide,
        signed=_signed,
        decimal=_decimal,
    )

    def read(text: str) -> tuple[Number, ...]:
        text = tidied(text)
        try:
            said, reason = grammar.read(text)
        except Unreadable:  # with too many numbers, the commas may be decimal commas
            if "." in text.rstrip(".") or (other := re.sub(r"(?<![\d,])(\d),(?=\d)", r"\1.", text)) == text:
                raise
            said, reason = grammar.read(other)
        if change := re.search(_CHANGE, beyond_causes(reason)):
            raise second_answer(change[0])
        if len(names) > 1 and (
            more := re.search(
                rf"(?:\d[\d./]*[ ,;]+(?:and )?){{{len(names) - 1}}}\d[\d./]*", beyond_causes(reason)
            )
        ):
            raise second_answer(more[0])
        return said

    def show(said: tuple[Number, ...]) -> str:
        return ", ".join(f"{name} = {number.text}" for name, number in zip(names, said))

    return Kind(read, show, example, lambda a, b: all(said.fits(exact.value) for said, exact in zip(a, b)))
