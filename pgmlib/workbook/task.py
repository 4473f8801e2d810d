"""A question as a value: the `Task`, its judge's `Judgement`, and the `Result` that a student is shown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from pgmlib.draw import Picture
from pgmlib.draw.tables import escaped
from pgmlib.workbook.answers.kind import Kind
from pgmlib.workbook.answers.notation import Unreadable, from_latex, quoted
from pgmlib.workbook.display import Text
from pgmlib.workbook.steps import Step, Topic, reply

CORRECT, PARTIAL, INCORRECT = "correct", "partial", "incorrect"
UNANSWERED, UNREADABLE, SELF_ASSESS = "unanswered", "unreadable", "self-assess"
SIGNS = {CORRECT: "✓", PARTIAL: "◐", INCORRECT: "✗", UNANSWERED: "○", UNREADABLE: "?", SELF_ASSESS: "✎"}


class Judgement(NamedTuple):
    """A judge's view of one answer. The fields that `Result` shares are described there."""

    share: float | None
    """The part of the points earned, from 0 to 1; None if only a person can tell."""
    why: str
    draw: Callable[[], Picture] | None = None
    slip: str = ""
    review: str = ""
    advice: str = ""
    status: str = ""
    """Only where the share does not settle it, as for a starter file that was never filled in."""
    with_rubric: bool = False
    quantities: Mapping[str, bool] | None = None


@dataclass(frozen=True, repr=False)
class Result:
    """The mark for one question. `points` and `out_of` count only what a machine checks."""

    question: str
    status: str
    points: float
    out_of: float
    message: str
    """What is right or wrong, and why."""
    answer: str = ""
    """The student's own text."""
    read_as: str = ""
    """How that was read. Answers that mean the same are read alike."""
    slip: str = ""
    """A short name for the fault, the same for all who make it. A correct verdict may have one in its reason."""
    review: str = ""
    """Why a person must look at the checked points, if one must."""
    by_hand: str = ""
    """What a person marks in any case, such as "the justification"."""
    advice: str = ""
    """What to do next. It is meant only for someone who is still working."""
    rubric: str = ""
    """The checklist to mark a proof by, in Markdown."""
    quantities: Mapping[str, bool] | None = None
    """For a program: whether each quantity that it computes is right."""
    steps: tuple[Step, ...] = ()
    """For a derivation or a reason: the verdict on each of its relations."""
    file: str = ""
    _draw: Callable[[], Picture] | None = field(default=None, compare=False)

    @property
    def remarks(self) -> str:
        """How the answer was read, and what was found: the part of the feedback that suits returned work."""
        return _lines(f"Read as: {self.read_as}" if self.read_as else "", self.message)

    @property
    def feedback(self) -> str:
        """The whole reply, as plain text."""
        return _lines(self.remarks, reply.as_text(self.steps), self._next, from_latex(self.rubric))

    @property
    def _next(self) -> str:
        left = f"Not marked here: {self.by_hand}." if self.by_hand and self.out_of and self.read_as else ""
        return _lines(left, self.advice)

    @property
    def figure(self) -> Picture | None:
        """The picture that shows why, if there is one."""
        return self._draw() if self._draw else None

    @property
    def headline(self) -> str:
        marks = f" ({self.points:g} of {self.out_of:g})" if self.out_of else ""
        # The points stand, but a tick would vouch for the reason too.
        if self.status == CORRECT and self.slip:
            return f"{SIGNS[PARTIAL]} {self.question}: {self.status}{marks}, but the reason has a fault"
        return f"{SIGNS[self.status]} {self.question}: {self.status}{marks}"

    def as_json(self) -> dict[str, Any]:
        always = "file", "question", "status", "points", "out_of", "feedback"
        if_any = "read_as", "slip", "review", "quantities"
        fields = {
            name: getattr(self, name) for name in always + if_any if name in always or getattr(self, name)
        }
        return fields | ({"steps": [step.as_json() for step in self.steps]} if self.steps else {})

    def __repr__(self) -> str:
        return f"{self.headline}\n{self.feedback}"

    def _ipython_display_(self) -> None:
        remarks, advice = (
            "  \n".join(escaped(line.strip()) for line in text.splitlines())
            for text in (self.remarks, self._next)
        )
        parts = f"**{escaped(self.headline)}**", remarks, reply.as_markdown(self.steps), advice, self.rubric
        Text("\n\n".join(filter(None, parts)), self.figure)._ipython_display_()


def _lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))


@dataclass(frozen=True)
class Task:
    """A homework question, a checkpoint or a practice problem."""

    kind: Kind[Any]
    judge: Callable[..., Judgement]
    """Takes what was read, and then what was read for each task of `builds_on` (None if nothing was)."""
    given: Mapping[str, Any] = field(default_factory=dict)
    """The graph or model that it is about."""
    points: float = 1
    """What a machine can award."""
    builds_on: tuple[str, ...] = ()
    """The numbers of the earlier tasks that this one is judged against."""
    by_hand: str = ""
    """What a person still marks, such as "the justification"."""
    hand_points: float = 0
    mathematics: Topic | None = None
    """The models in which its formulas have values."""
    follow_up: Callable[["Task", Result], Result] = lambda task, result: result
    """Adds to the result of any answer that is not blank, even one that could not be read."""
    rubric: str = ""
    hint: str = ""
    name: str = ""
    pointers: Mapping[str, str] = field(default_factory=dict)
    """Where to go next, by the status of the result."""

    def said(self, text: str) -> Any:
        """What an answer says, or None if it is blank or cannot be read."""
        try:
            return None if self.kind.is_blank(text) else self.kind.read(text)
        except Exception:  # marking that answer itself reports the cause
            return None

    def mark(self, text: str, *earlier: Any) -> Result:
        """Mark an answer. This never raises: a fault of our own sends the answer to a person."""
        if self.kind.is_blank(text):
            advice = f"Write it in this form: {self.kind.example}"
            return self._result(text, "", Judgement(0, "No answer yet.", advice=advice, status=UNANSWERED))
        result = self._judged(text, *earlier)
        try:
            result = self.follow_up(self, result)
        except Exception as error:
            result = replace(
                result, message=f"{result.message}\nIts steps could not be tested ({type(error).__name__})."
            )
        # The advice may end by introducing the rubric, so there the pointer comes first.
        parts = result.advice, self.pointers.get(result.status, "")
        return replace(result, advice=_lines(*(reversed(parts) if result.rubric else parts)))

    def _judged(self, text: str, *earlier: Any) -> Result:
        try:
            said = self.kind.read(text)
            return self._result(text, self.kind.show(said), self.judge(said, *earlier))
        except Unreadable as cause:
            why, advice = (
                f"Cannot read {quoted(text)}: {cause}.",
                f"An example of the form: {self.kind.example}",
            )
            judgement = Judgement(0, why, review="it could not be read", advice=advice, status=UNREADABLE)
        except Exception as error:
            why = f"The checker failed on this answer ({type(error).__name__}), so a person must mark it."
            judgement = Judgement(None, why, review="the checker failed")
        return self._result(text, "", judgement)

    def _result(self, text: str, read_as: str, judgement: Judgement) -> Result:
        share = judgement.share
        status = SELF_ASSESS if share is None else CORRECT if share == 1 else PARTIAL if share else INCORRECT
        points = round((share or 0) * self.points, 2)
        return Result(
            self.name,
            judgement.status or status,
            int(points) if points % 1 == 0 else points,
            0 if share is None else self.points,
            judgement.why,
            answer=text,
            read_as=read_as,
            slip=judgement.slip,
            review=judgement.review,
            by_hand=self.by_hand,
            advice=judgement.advice,
            rubric=self.rubric if judgement.with_rubric else "",
            quantities=judgement.quantities,
            _draw=judgement.draw,
        )
