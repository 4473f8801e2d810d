"""`check` and `hint` in a notebook. They remember the answers given, and the hints shown, so far."""

from pathlib import Path
from typing import Any

from pgmlib.workbook.display import Hints, Text
from pgmlib.workbook.marking import mark
from pgmlib.workbook.program.judging import mark_program
from pgmlib.workbook.reading.notation import typed
from pgmlib.workbook.results import Result
from pgmlib.workbook.texts import question

_answers: dict[str, str] = {}
_hints: dict[str, Hints] = {}


def check(number: str, answer: Any = None) -> Result:
    """Mark an answer, typed as on a sheet or given as Python sets, graphs or numbers.

    For 4.5 the answer is the path of your file, "baum_welch.py" by default.
    """
    number = question(number).number
    if number == "4.5":
        return mark_program(Path(answer or "baum_welch.py"))
    _answers[number] = "\n".join(line.partition("#")[0] for line in typed(answer).splitlines())
    return mark(number, _answers)


def hint(number: str) -> Text:
    """One more hint for a question, each time that it is called."""
    q = question(number)
    return _hints.setdefault(q.number, Hints(q.hints))()
