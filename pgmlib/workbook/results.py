"""What a checker says, and how that is shown."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pgmlib.draw import Picture
from pgmlib.draw.tables import escaped
from pgmlib.workbook.display import Text
from pgmlib.workbook.reading.notation import from_latex
from pgmlib.workbook.texts import questions

CORRECT, PARTIAL, INCORRECT = "correct", "partial", "incorrect"
UNANSWERED, UNREADABLE, SELF_ASSESS = "unanswered", "unreadable", "self-assess"
SIGNS = {CORRECT: "✓", PARTIAL: "◐", INCORRECT: "✗", UNANSWERED: "○", UNREADABLE: "?", SELF_ASSESS: "✎"}


class Judgement(NamedTuple):
    """A checker's view of one answer."""

    share: float | None
    """The part of the points earned, from 0 to 1; None if only a person can tell."""
    why: str
    draw: Callable[[], Picture] | None = None


@dataclass(frozen=True, repr=False)
class Result:
    """The mark for one question. `points` and `out_of` count only what a machine checks."""

    question: str
    status: str
    points: float
    out_of: float
    message: str
    rubric: str = ""
    """For a proof: the checklist to mark it by, in Markdown."""
    quantities: Mapping[str, bool] | None = None
    """For 4.5: whether each of the nine quantities is right."""
    file: str = ""
    _draw: Callable[[], Picture] | None = field(default=None, compare=False)

    @property
    def feedback(self) -> str:
        """The message and the rubric, as plain text."""
        return "\n".join(filter(None, [self.message, from_latex(self.rubric)]))

    @property
    def figure(self) -> Picture | None:
        """The picture that shows why, if there is one."""
        return self._draw() if self._draw else None

    @property
    def headline(self) -> str:
        marks = f" ({self.points:g} of {self.out_of:g})" if self.out_of else ""
        return f"{SIGNS[self.status]} {self.question}: {self.status}{marks}"

    def as_json(self) -> dict[str, Any]:
        names = "file", "question", "status", "points", "out_of", "feedback"
        extra = {"quantities": dict(self.quantities)} if self.quantities else {}
        return {name: getattr(self, name) for name in names} | extra

    def __repr__(self) -> str:
        return f"{self.headline}\n{self.feedback}"

    def _ipython_display_(self) -> None:
        lines = [escaped(line.strip()) for line in self.message.splitlines()]
        text = f"**{escaped(self.headline)}**\n\n" + "  \n".join(lines) + f"\n\n{self.rubric}"
        Text(text, self.figure)._ipython_display_()


def marked(question: str, out_of: float, judgement: Judgement) -> Result:
    share, why, draw = judgement
    if share is None:
        return Result(question, SELF_ASSESS, 0, 0, why, _draw=draw)
    status = CORRECT if share == 1 else PARTIAL if share else INCORRECT
    points = round(share * out_of, 2)
    return Result(question, status, int(points) if points % 1 == 0 else points, out_of, why, _draw=draw)


def totals(results: Iterable[Result]) -> dict[str, dict[str, float]]:
    """For the homework and for the lecture: checked points, their maximum, and the points left for a person."""
    sums = {part: {"points": 0.0, "out_of": 0.0, "left_to_mark": 0.0} for part in ("homework", "lecture")}
    for result in results:
        if question := questions().get(result.question):
            part = sums["homework" if question.is_homework else "lecture"]
            part["points"] = round(part["points"] + result.points, 2)
            part["out_of"] += result.out_of
            part["left_to_mark"] += max(question.points - result.out_of, 0)
    return sums


def listing(items: Iterable[Any]) -> str:
    """`a`, `a and b`, or `a, b and c`."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last
