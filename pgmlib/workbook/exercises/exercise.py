"""One practice problem."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from pgmlib.draw import Picture, table
from pgmlib.workbook.answers import numbers
from pgmlib.workbook.answers.notation import typed
from pgmlib.workbook.course import Checker
from pgmlib.workbook.display import Hints, Text
from pgmlib.workbook.task import Result, Task
from pgmlib.workbook.topics import values


class Draft(NamedTuple):
    """What a kind of problem supplies. It returns None instead for a draft that is not worth doing."""

    text: str
    given: Mapping[str, Any]
    draw: Callable[[], Picture]
    checker: Task
    hints: tuple[str, ...]
    answer: str
    work: Callable[[], list[str | Picture]]


class Exercise:
    """A problem with its figure. `given` holds its graph or model, for computing with."""

    def __init__(self, kind: str, seed: int, draft: Draft) -> None:
        self.kind, self.seed, self.text, self.given = kind, seed, draft.text, draft.given
        self._draft, self._hints = draft, Hints(draft.hints)

    @property
    def figure(self) -> Picture:
        return self._draft.draw()

    def check(self, answer: Any = None) -> Result:
        """Mark an answer, and say why if it is wrong."""
        return replace(self._draft.checker, name=f"{self.kind} {self.seed}").mark(typed(answer))

    def hint(self) -> Text:
        """One more hint, each time that it is called."""
        return self._hints()

    def solution(self) -> Text:
        """The answer, worked step by step."""
        return Text(f"**Answer.** {self._draft.answer}", *self._draft.work())

    def __repr__(self) -> str:
        return f"**Practice: {self.kind}, seed {self.seed}.** {self.text}"

    def _ipython_display_(self) -> None:
        Text(repr(self), self.figure)._ipython_display_()


def markdown_table(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> str:
    return table(header, rows)._repr_markdown_()


def numbers_checker(
    truths: Mapping[str, Fraction], mistakes: Mapping[str, Any], checks: Sequence[str]
) -> Task:
    judge = partial(values.quantities, truths=truths, mistakes=mistakes, checks=checks)
    example = ", ".join(["2/7", "0.29", "3/7", "0.43"][: len(truths)])
    return Checker(partial(numbers.numbers, count=len(truths)), judge, example)
