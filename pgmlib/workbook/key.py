"""Holding the written solutions to account: each short answer against a computation, each formula against models."""

from collections.abc import Collection
from typing import Any

from pgmlib.draw.tables import escaped
from pgmlib.workbook.answers.notation import typed
from pgmlib.workbook.course import TASKS
from pgmlib.workbook.display import Text
from pgmlib.workbook.steps.key import Verification, verified
from pgmlib.workbook.texts import in_place, question, questions


def confirm(number: str, computed: Any, *alternatives: Any) -> Text:
    """Raise unless the written answer is what the notebook computed (or one of several right results)."""
    written = question(number).answer
    if written is None:
        raise ValueError(f"question {number} has no short answer")
    results = [typed(result) for result in (computed, *alternatives)]
    kind = TASKS[number].kind
    if not any(kind.same(kind.read(written), kind.read(result)) for result in results):
        raise AssertionError(
            f"{number}: the written answer is {written}, but the computation gives {results}"
        )
    return Text(f"✓ The computation agrees with the written answer to {number}: {escaped(written)}")


def verify(number: str, unchecked: Collection[str] = ()) -> Verification:
    """Test each relation in a question's problem and solution, as written. Raise AssertionError if one is false.

    A relation that no model can reach raises too, unless `unchecked` names it by its text, as the error gives it.
    """
    q = question(number)
    if (mathematics := TASKS[q.number].mathematics) is None:
        covered = ", ".join(name for name in questions() if TASKS[name].mathematics)
        raise ValueError(f"question {q.number} has no formulas to verify; those that have are {covered}")
    return verified(q.number, in_place(q), mathematics, unchecked)
