"""Holding the worked examples and tables of `solutions/` against a computation, entry by entry."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from pgmlib.workbook.arithmetic import leading_value
from pgmlib.workbook.display import Text
from pgmlib.workbook.texts import SOLUTIONS, question, sections

_SPACE = r"(?:[\s$&*]|\\begin\{aligned\})*"  # what stands between two words, and is not seen
_EQUALS = re.compile(r" *(?:\\\\\s*)?&?(?:\\q?quad *)?(?:=|\\approx|≈) *")
_WORDS = re.compile(r"(?:[A-Za-z\s$,;]|\\lbrace|\\rbrace)*")
_TABLE = re.compile(r"^(\|.*\|)\n\|[-:| ]+\|\n((?:\|.*\|(?:\n|$))+)", re.MULTILINE)


class Bold(NamedTuple):
    value: Any


def bold(value: Any, when: bool = True) -> Any:
    """For `compare_table`: an entry that the written table must have in bold, if `when` is true."""
    return Bold(value) if when else value


def compare(place: str, values: Mapping[str, Any]) -> Text:
    """Raise unless each written value is the computed one, to the digits written.

    The place is a question's number, "primer 4" or "errata". Each key quotes the words or the formula that
    stand just before a value, as in `compare("4.4", {"r_2 =": 0.31})`. A value is a number, an array of
    numbers or a string. Written arithmetic is worked out, and every member of `a = b = c` must agree.
    """
    return _report(place, values_in(written(place), values))


def compare_table(place: str, heading: str, rows: Iterable[Iterable[Any]]) -> Text:
    """Raise unless the written table whose first row quotes `heading` has these rows, cell by cell.

    A cell is given as in `compare`. An empty one is "", a bold one is `bold(value)`, and `...` skips one.
    """
    return _report(place, cells_in(written(place), heading, rows), " of the table")


def written(place: str) -> str:
    """The Markdown of a place."""
    if place == "errata":
        return (SOLUTIONS / "errata.md").read_text(encoding="utf-8")
    primers = {f"primer {i + 1}": section.primer for i, section in enumerate(sections())}
    if place in primers:
        return primers[place]
    asked = question(place)
    return "\n\n".join([asked.setting, asked.problem, asked.solution])


class Entry(NamedTuple):
    """A stretch of the text, and what came of comparing it."""

    start: int
    end: int
    computed: Any
    agrees: bool
    where: str


def values_in(text: str, values: Mapping[str, Any]) -> Iterator[Entry]:
    """The entries that follow each quotation, wherever it has a value after it and no longer one ends there."""
    taken: set[int] = set()
    for quoted in sorted(values, key=len, reverse=True):
        computed, where = values[quoted], f"after “{quoted}”"
        ends = [match.end() for match in re.finditer(quotation(quoted), text) if match.end() not in taken]
        starts = [end for end in ends if isinstance(computed, str) or leading_value(text[end:])[0]]
        taken.update(starts)
        for start in starts:
            yield from _entries(text, start, computed, where)
        if not starts:
            yield Entry(0, 0, computed, False, where)


def cells_in(text: str, heading: str, rows: Iterable[Iterable[Any]]) -> Iterator[Entry]:
    """The entries of the table with this heading."""
    tables = [table for table in _TABLE.finditer(text) if re.search(quotation(heading), table[1])]
    if len(tables) != 1:
        raise ValueError(f"“{heading}” should be in the heading of one table, but is in {len(tables)}")
    lines = list(re.compile(r".+").finditer(text, *tables[0].span(2)))
    cells = [list(re.compile(r"(?<=\|) *([^|]*?) *\|").finditer(text, *line.span())) for line in lines]
    computed = [list(row) for row in rows]
    if list(map(len, cells)) != list(map(len, computed)):
        yield Entry(*tables[0].span(2), computed, False, "as the rows of the table")
        return
    for i, row in enumerate(computed):
        for j, value in enumerate(row):
            if value is not ...:
                yield from _cell(text, *cells[i][j].span(1), value, f"in row {i + 1}, column {j + 1}")


def _cell(text: str, start: int, end: int, computed: Any, where: str) -> Iterator[Entry]:
    cell, is_bold = text[start:end], isinstance(computed, Bold)
    value = computed.value if is_bold else computed
    if cell.startswith("**") != is_bold:
        yield Entry(start, end, f"{value}, {'' if is_bold else 'not '}in bold", False, where)
    elif isinstance(value, str):
        yield Entry(start, end, value, _plain(cell) == _plain(value), where)
    else:
        entries = list(_entries(text[:end], end - len(cell.lstrip("*$")), value, where))
        yield from entries
        if text[entries[-1].end : end].strip("*$"):  # the cell holds more than was computed
            yield Entry(start, end, value, False, where)


def _entries(text: str, start: int, computed: Any, where: str) -> Iterator[Entry]:
    """Read on from `start` until all that was computed has been met, stepping over words between values."""
    if isinstance(computed, str):
        match = re.compile(_names(computed)).match(text, start)
        yield Entry(start, match.end() if match else start + len(computed), computed, bool(match), where)
        return
    wanted = np.ravel(np.array(computed, dtype=object)).tolist()
    while wanted:
        size = len(leading_value(text[start:])[0]) or len(wanted)
        these, wanted = wanted[:size], wanted[size:]
        while True:  # each member of a = b = c
            numbers, length = leading_value(text[start:])
            agrees = len(numbers) == len(these) and all(n.fits(c) for n, c in zip(numbers, these))
            yield Entry(start, start + length, these[0] if len(these) == 1 else these, agrees, where)
            start += length
            equals = _EQUALS.match(text, start)
            if not equals or not leading_value(text[equals.end() :])[0]:
                break
            start = equals.end()
        start += len(_WORDS.findall(text, start)[0])


def quotation(words: str) -> str:
    """A pattern for these words, however they are spaced, that starts and ends on whole words and numbers."""
    pieces = re.findall(r"[A-Za-z]+|\d+(?:\.\d+)?|[^\s$&*]", words)
    before = r"(?<![\w\\])" if pieces[0][0].isalnum() else ""
    after = r"(?![^\W_]|\.\d)" if pieces[-1][0].isalnum() else ""
    return before + _SPACE.join(map(re.escape, pieces)) + after + _SPACE


def _names(computed: str) -> str:
    """A pattern for a list of names or of sets, such as "PQ, QR", as prose writes it, and with none after it."""
    opening, closing, comma = r"(?:\\lbrace )?", r"(?: \\rbrace)?\$?", r"(?:,|,? and)\s\$?"
    names = [opening + "(?:, | )?".join(map(re.escape, name)) + closing for name in computed.split(", ")]
    return comma.join(names) + r"(?!\w|\$?, \$?[A-Z])"


def _plain(cell: str) -> str:
    """A cell as it reads, so that `$A \\perp C \\mid B$` is "A ⊥ C | B"."""
    from pylatexenc.latex2text import LatexNodes2Text

    return re.sub(r"[\s*_]", "", LatexNodes2Text().latex_to_text(cell.replace(r"\mid", "|")))


def _report(place: str, compared: Iterable[Entry], of_what: str = "") -> Text:
    entries, text = list(compared), written(place)
    name = "the errata" if place == "errata" else "the primer" if place.startswith("primer") else place
    faults = [
        f"  {entry.where}, the text has {text[entry.start : entry.end].strip() or 'no value'}, "
        f"but the computation gives {entry.computed}"
        for entry in entries
        if not entry.agrees
    ]
    if faults:
        advice = "This cell checks the written text. To use other inputs, go to a “Try it” cell."
        raise AssertionError("\n".join([f"the computation disagrees with {name}:", *faults, advice]))
    count = sum(1 if isinstance(entry.computed, str) else np.size(entry.computed) for entry in entries)
    entries_ = "the written entry" if count == 1 else f"{count} written entries"
    return Text(f"✓ The computation agrees with {entries_}{of_what} in {name}.")
