"""What `pgmlib check` says of the marks: to a terminal, and to Gradescope."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from pgmlib.workbook.answers.notation import listing, printable
from pgmlib.workbook.course import TASKS, totals
from pgmlib.workbook.handin.marks import Marks
from pgmlib.workbook.task import (
    CORRECT,
    INCORRECT,
    PARTIAL,
    SELF_ASSESS,
    SIGNS,
    UNANSWERED,
    UNREADABLE,
    Result,
)
from pgmlib.workbook.texts import questions

GROUPS = {
    CORRECT: "Right",
    PARTIAL: "Partly right",
    INCORRECT: "Wrong",
    UNREADABLE: "Could not be read",
    SELF_ASSESS: "For a person to mark",
    UNANSWERED: "Still to do",
}


def report(marks: Marks) -> Iterator[tuple[str, str]]:
    """The lines of a report on one submission, each with its kind: a status, "heading", "detail" or "note"."""
    if marks.files:
        yield "heading", printable(", ".join(marks.files))
    blank = [
        result.question for result in marks.results if result.status == UNANSWERED and not result.quantities
    ]
    for result in marks.results:
        if result.question not in blank:
            yield result.status, result.headline
            for line in replace(result, by_hand="").feedback.splitlines():
                yield "detail", line
    if len(answered := [result for result in marks.results if result.question not in blank]) > 5:
        yield "heading", "In short"
        yield from (("note", line) for line in grouped(answered))
    if any(result.by_hand and result.out_of and result.status != UNANSWERED for result in marks.results):
        yield "note", "(For true or false, only the verdict is marked here; the justification is not.)"
    if blank:
        yield UNANSWERED, f"{SIGNS[UNANSWERED]} unanswered: {', '.join(blank)}"
    yield from (("note", line) for line in remarks(marks))
    if marks.files:
        yield "heading", ""


def grouped(results: Iterable[Result]) -> list[str]:
    numbers: dict[str, list[str]] = {status: [] for status in GROUPS}
    for result in results:
        numbers[result.status].append(result.question)
    return [f"{SIGNS[status]} {GROUPS[status]}: {', '.join(own)}" for status, own in numbers.items() if own]


def remarks(marks: Marks) -> list[str]:
    others = [f"not marked, and left for a person: {some(marks.others)}"] if marks.others else []
    return [f"Note: {note.rstrip('.')}." for note in marks.notes + others]


def some(names: Iterable[str], most: int = 10) -> str:
    names = list(names)
    return printable(listing(names[:most] + [f"{len(names) - most} more"] * (len(names) > most)))


def total_lines(results: Iterable[Result]) -> Iterator[str]:
    for part, sums in totals(results).items():
        left = (
            f"; {sums['left_to_mark']:g} more are left for a person to mark" if sums["left_to_mark"] else ""
        )
        if sums["out_of"] or left:
            yield f"{part.capitalize()}: {sums['points']:g} of {sums['out_of']:g} checked points{left}."


def completed(results: Sequence[Result]) -> dict[str, Result]:
    """A result for every question of the course, whichever files were missing."""
    given = {result.question: result for result in results}
    return {
        number: given.get(number)
        or Result(number, UNANSWERED, 0, TASKS[number].points, "No file that could be read answers this.")
        for number in questions()
    }


def gradescope(marks: Marks) -> dict[str, Any]:
    """Gradescope's `results.json`, for the homework's checked points."""
    tests: list[dict[str, Any]] = [
        {
            "name": questions()[number].title,
            "number": number,
            "score": result.points,
            "max_score": TASKS[number].points,
            "status": "passed" if result.status == CORRECT else "failed",
            "output": result.feedback
            + f"\nA person must look at this: {result.review}." * bool(result.review),
            "output_format": "text",
            "visibility": "visible",
        }
        for number, result in completed(marks.results).items()
        if questions()[number].is_homework and TASKS[number].points
    ]
    scored = {test["number"] for test in tests}
    score, out_of = (round(sum(test[what] for test in tests), 2) for what in ("score", "max_score"))
    rest = [
        f"{r.headline}\n{r.remarks}"
        for r in marks.results
        if r.question not in scored and r.status != UNANSWERED
    ]
    lines = [
        f"{score:g} of {out_of:g} checked points. A person marks the rest.",
        *marks.errors,
        *remarks(marks),
        *rest,
    ]
    return {"score": score, "output": "\n".join(lines), "output_format": "text", "tests": tests}
