"""The notebooks compare every number of the worked examples, and a slip in any of them is caught."""

import random
import re

import pytest

from pgmlib.workbook import compare, examples
from pgmlib.workbook.texts import questions

NAMES = "|".join(map(re.escape, sorted([*questions(), "3.1", "3.2"], key=len, reverse=True)))
NOT_A_VALUE = re.compile(
    rf"""^\#.* | ^!\[A\ trellis.* | 0/1\ coin         # headings, and names that hold digits
    | \]\([^)]*\) | \*\*Answer\.\*\*.*              # a link's address; the short answer, which `confirm` holds
    | (?<![\d.])(?<![=×(,]\ )(?<![(−-])(?:{NAMES})(?!\d) | \((?:{NAMES})\)  # a question or an equation
    | \d+\ points | \b(?:19|20)\d\d\b | _\{{[^}}]*\}}  # points, years and subscripts
    | (?:Algorithm|section|chapters\ 9\ and|BIOSTAT|CMU|the\ marks\ of)\ [\d.-]+  # facts that are cited
    | -\\frac\{{1\}}\{{2\}} | 10\^t                 # parts of general formulas
    """,
    re.VERBOSE | re.MULTILINE,
)
VALUE = re.compile(
    r"""\d+\.\d+ | \d+/\d+ | \b\d\d+ | \\frac\{\d+\}\{\d+\}  # a decimal, a fraction, or a number from 10 up
    | \(-?\d+(?:,\ ?-?\d+)+\) | \\begin\{pmatrix\}[-\d&\\ ]+\\end  # a vector or a matrix of digits
    | (?<=\|\ )\**\d\**(?=\ \|)                                     # a digit in a table
    """,
    re.VERBOSE,
)


def entries(function, text, arguments):
    return list((examples.values_in if function is compare else examples.cells_in)(text, *arguments))


def uncompared(place, comparisons):
    """The values of a text that lie in no compared entry, and in none of the words quoted to find one."""
    text = examples.written(place)
    spans = [match.span() for match in NOT_A_VALUE.finditer(text)]
    for function, _, arguments in (call for call in comparisons if call[1] == place):
        spans += [entry[:2] for entry in entries(function, text, arguments)]
        if function is compare:
            quoted = "|".join(map(examples.quotation, arguments[0]))
            spans += [match.span() for match in re.finditer(quoted, text)]
    covered = {i for span in spans for i in range(*span)}
    return [
        text[max(0, value.start() - 25) : value.end()]
        for value in VALUE.finditer(text)
        if any(text[i].isdigit() and i not in covered for i in range(*value.span()))
    ]


def test_every_value_of_a_worked_example_is_compared(run):
    places = [f"primer {run.section.name[1]}", *(q.number for q in run.section.questions)]
    assert {place: left for place in places if (left := uncompared(place, run.comparisons))} == {}


def test_every_value_in_the_errata_is_compared(runs):
    assert uncompared("errata", [call for run in runs for call in run.comparisons]) == []


def slips(text, entry, rng):
    """The text with one slip in this entry: in each number, in one name, and in the bold type."""
    start, end = entry[:2]
    if isinstance(entry.computed, str):
        letters = list(re.compile(r"\\[a-z]+|([A-Za-z0-9])").finditer(text, start, end))
        for letter in rng.sample([m for m in letters if m[1]], k=int(end > start)):
            yield text[: letter.start()] + "Y" + text[letter.end() :]
    else:
        for number in re.compile(r"\d+(?:\.\d+)?").finditer(text, start, end):
            i = rng.choice([i for i in range(*number.span()) if text[i] != "."])
            yield (
                text[:i]
                + rng.choice([d for d in "123456789" if abs(int(d) - int(text[i])) > 1])
                + text[i + 1 :]
            )
    if text[start - 2 : start] == "| " and end > start:
        cell_end = text.index(" |", end)
        cell = text[start:cell_end]
        yield text[:start] + (cell.strip("*") if cell.startswith("**") else f"**{cell}**") + text[cell_end:]
    elif text[start - 4 : start] == "| **":
        yield text[: start - 2] + text[start:].replace("**", "", 1)


def test_a_slip_in_any_compared_entry_is_caught(run, monkeypatch):
    rng, written, missed, tried = random.Random(0), examples.written, [], 0

    def is_caught(place, corrupted, calls):
        monkeypatch.setattr(examples, "written", lambda _: corrupted)
        try:
            for function, _, arguments in calls:
                function(place, *arguments)
        except AssertionError:
            return True
        return False

    for call in run.comparisons:
        function, place, arguments = call
        text = written(place)
        for entry in entries(function, text, arguments):
            for corrupted in slips(text, entry, rng):
                tried += 1
                if not is_caught(place, corrupted, [call]):
                    missed.append((place, text[entry.start : entry.end], corrupted[entry.start : entry.end]))
    print(tried, "slips")
    assert missed == [] and tried >= 40


@pytest.mark.parametrize("place", ["2.1", "4.3", "5.2", "5.7", "errata"])
def test_the_search_for_values_finds_them(place):
    assert uncompared(place, comparisons=[])
