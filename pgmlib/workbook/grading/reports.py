"""What grading hands back: a student's row of the table, their feedback, and a summary of the class."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from statistics import mean
from typing import NamedTuple

from pgmlib.workbook.answers.notation import printable
from pgmlib.workbook.course import TASKS
from pgmlib.workbook.grading.downloads import Student
from pgmlib.workbook.grading.hand_marks import HandMark
from pgmlib.workbook.grading.scripts import Item, Script
from pgmlib.workbook.grading.spreadsheets import as_text
from pgmlib.workbook.task import INCORRECT, PARTIAL, SELF_ASSESS, UNANSWERED
from pgmlib.workbook.texts import questions

AFTER_QUESTIONS = (
    "homework_points", "homework_out_of", "homework_left_to_mark", "lecture_points", "lecture_out_of", "notes",
    "homework_total", "name", "id", "late",
)  # fmt: skip
NO_MARK = HandMark(None, False, "")
COMMONEST = 3


class Mark(NamedTuple):
    """The machine's mark and the grader's together, for one question."""

    item: Item
    hand: HandMark

    @property
    def is_checked(self) -> bool:
        """Whether the machine's points stand."""
        return not self.item.doubt and not self.hand.is_whole

    @property
    def points(self) -> float:
        return round(self.item.result.points * self.is_checked + (self.hand.points or 0), 2)

    @property
    def out_of(self) -> float:
        """The points that have been marked so far."""
        if self.hand.points is not None:
            return self.item.worth
        return TASKS[self.item.result.question].points * self.is_checked


class Graded(NamedTuple):
    student: Student
    script: Script
    marks: dict[str, Mark]
    notes: list[str]

    def part(self, is_homework: bool) -> list[Mark]:
        return [mark for number, mark in self.marks.items() if questions()[number].is_homework == is_homework]

    @property
    def left(self) -> float:
        return sum(mark.item.worth - mark.out_of for mark in self.part(True))


def graded(
    student: Student, script: Script, hand: Mapping[tuple[str, str], HandMark], notes: list[str]
) -> Graded:
    marks = {n: Mark(item, hand.get((student.person.label, n), NO_MARK)) for n, item in script.items.items()}
    return Graded(student, script, marks, [*filter(None, [student.note]), *notes, *script.notes])


def _sums(marks: Iterable[Mark]) -> tuple[float, float]:
    pairs = [(mark.points, mark.out_of) for mark in marks]
    return round(sum(points for points, _ in pairs), 2), sum(out_of for _, out_of in pairs)


def row(one: Graded) -> list[str]:
    def cells(points: float, out_of: float) -> list[str]:
        return [f"{points:g}" if out_of else "", f"{out_of:g}"]

    def cell(mark: Mark) -> str:
        result = mark.item.result
        is_unread = result.status == SELF_ASSESS or (result.status == INCORRECT and not result.out_of)
        return f"{mark.points:g}" if mark.out_of else SELF_ASSESS if is_unread else ""

    person = one.student.person
    return [
        as_text(person.label),
        *map(cell, one.marks.values()),
        *cells(*_sums(Mark(mark.item, NO_MARK) for mark in one.part(True))),
        f"{one.left:g}",
        *cells(*_sums(one.part(False))),
        as_text(printable("; ".join(note.rstrip(".") for note in one.notes))),
        "" if one.left else f"{_sums(one.part(True))[0]:g}",
        *map(as_text, [person.name, person.id, one.student.late]),
    ]


def feedback(one: Graded) -> Iterator[str]:
    """For a student whose work has been marked: no advice on what to try next, and no rubric."""
    points, out_of = _sums(one.part(True))
    yield f"Feedback for {printable(one.student.person.label)}"
    left = f" so far; {one.left:g} points are still to be marked" if one.left else ""
    yield f"Homework: {points:g} of {out_of:g}{left}." if out_of else "Homework: not marked yet."
    if any(mark.item.result.status != UNANSWERED for mark in one.part(False)):
        yield "Lecture: {:g} of {:g}.".format(*_sums(one.part(False)))
    yield from one.script.problems
    for number, mark in one.marks.items():
        q, result = questions()[number], mark.item.result
        is_optional = result.status == UNANSWERED and not (q.is_homework and mark.item.worth)
        details = list(_details(mark))
        if (is_optional and mark.hand == NO_MARK) or not (mark.item.worth or details):
            continue
        score = (
            f"{mark.points:g} of {mark.out_of:g}"
            if mark.out_of
            else "not marked yet"
            if mark.item.worth
            else "no points"
        )
        waiting = mark.item.worth - mark.out_of
        yield ""
        yield f"{number} {q.title}: {score}" + f", with {waiting:g} still to be marked" * bool(
            waiting and mark.out_of
        )
        yield from (f"    {printable(line)}" for line in details)


def _details(mark: Mark) -> Iterator[str]:
    result, task = mark.item.result, TASKS[mark.item.result.question]
    is_overruled = mark.hand.is_whole and not (task.kind.file and mark.points < mark.out_of)
    if result.status == UNANSWERED:
        yield from ["No answer was found."] * bool(mark.is_checked and task.points)
    elif task.points and not is_overruled:
        yield from result.remarks.splitlines()
    if not mark.item.worth or mark.points < mark.item.worth:  # full marks outweigh the machine's finding
        for step in mark.item.false_steps[:3]:
            yield f"Line {step.line} has a false step: {step.text}"
            yield f"    {step.why}"
    if mark.hand.points is not None and not mark.hand.is_whole:
        yield f"For {task.by_hand}: {mark.hand.points:g} of {task.hand_points:g}."
    if mark.hand.comment:
        yield from f"Your grader writes: {mark.hand.comment}".splitlines()


def summary(everyone: list[Graded]) -> Iterator[str]:
    """Each question's mean, and its commonest wrong answers and slips."""
    yield f"{len(everyone)} students."
    if totals := [_sums(one.part(True))[0] for one in everyone if not one.left]:
        yield f"The homework's mean is {mean(totals):.1f}, over the {len(totals)} whose marking is finished."
    for number, q in questions().items():
        marks = [one.marks[number] for one in everyone]
        groups: dict[float, list[float]] = {}
        for mark in marks:
            if mark.out_of:
                groups.setdefault(mark.out_of, []).append(mark.points)
        means = [
            f"mean {mean(own):.2f} of {out_of:g} (n = {len(own)})" for out_of, own in sorted(groups.items())
        ]
        results = [mark.item.result for mark in marks if mark.item.result.status != UNANSWERED]
        wrong = Counter(r.read_as for r in results if r.status in (PARTIAL, INCORRECT) and r.read_as)
        slips = Counter(
            slip
            for mark in marks
            if mark.item.result.status != UNANSWERED
            for slip in sorted(
                {step.slip for step in mark.item.false_steps if step.slip} or {mark.item.result.slip} - {""}
            )
        )
        if means or slips:
            yield f"{number} {q.title}: {'; '.join(means) or 'not marked yet'}"
            for what, counts in ("wrong answer", wrong), ("slip", slips):
                yield from (
                    f"    {what}, from {n}: {printable(name)[:150]}"
                    for name, n in counts.most_common(COMMONEST)
                )
