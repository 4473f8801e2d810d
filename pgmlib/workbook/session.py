"""`check` and `hint` in a notebook. They remember the answers given, and the hints shown, so far."""

from typing import Any

from pgmlib.workbook.answers.notation import typed
from pgmlib.workbook.course import mark, task
from pgmlib.workbook.display import Hints, Text
from pgmlib.workbook.task import Result
from pgmlib.workbook.texts import question

_answers: dict[str, str] = {}
_hints: dict[str, Hints] = {}


def check(number: str, answer: Any = None) -> Result:
    """Mark an answer, typed as on a sheet or given as Python sets, graphs or numbers.

    For 4.5 the answer is the path of your file, "baum_welch.py" by default.
    """
    own = task(number)
    _answers[own.name] = typed(answer) or own.kind.file
    return mark(own.name, _answers)


def hint(number: str) -> Text:
    """One more hint for a question, each time that it is called."""
    q = question(number)
    return _hints.setdefault(q.number, Hints(q.hints))()
