"""Holding a written `**Answer.**` line against a computation."""

from typing import Any

from pgmlib.draw.tables import escaped
from pgmlib.workbook.answers.notation import typed
from pgmlib.workbook.course import TASKS
from pgmlib.workbook.display import Text
from pgmlib.workbook.texts import question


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
