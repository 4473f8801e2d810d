"""Marking files and folders, and writing the report on them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from pgmlib.workbook.answers.notation import printable
from pgmlib.workbook.course import TASKS, totals
from pgmlib.workbook.files import CannotRead, contents, submitted
from pgmlib.workbook.program.judging import TIME_LIMIT
from pgmlib.workbook.sheets import mark_sheet
from pgmlib.workbook.task import SIGNS, UNANSWERED, Result

USUAL_FILES = "answers.txt", "baum_welch.py"


class Marks(NamedTuple):
    results: list[Result]
    errors: list[str]
    """Why any file could not be read."""


def mark_program(path: Path, seconds: float = TIME_LIMIT) -> Result:
    contents(path)  # a file that cannot be read is an error of the command, and gets no mark
    task = next(task for task in TASKS.values() if task.kind.file)
    return replace(task, judge=partial(task.judge, seconds=seconds)).mark(str(path))


def mark_paths(paths: Iterable[Path], seconds: float) -> Marks:
    """Mark sheets, programs, and folders that hold them. A file that cannot be read does not stop the others."""
    results: list[Result] = []
    errors: list[str] = []
    for given in dict.fromkeys(paths):
        before = len(results) + len(errors)
        for usual in USUAL_FILES if given.is_dir() else [None]:
            try:
                if path := submitted(given, usual) if usual else given:
                    own = [mark_program(path, seconds)] if path.suffix.lower() == ".py" else mark_sheet(path)
                    results += [replace(result, file=str(path)) for result in own]
            except CannotRead as error:
                errors.append(printable(str(error)))
        if len(results) + len(errors) == before:
            errors.append(printable(f"{given}: holds neither {' nor '.join(USUAL_FILES)}"))
    if any(result.quantities for result in results):  # then a sheet's mention of 4.5 needs no reply
        results = [result for result in results if result.question != "4.5" or result.quantities]
    return Marks(results, errors)


def report(results: list[Result]) -> Iterator[tuple[str, str]]:
    """The lines of a report, each with its kind: a status, "heading", or "detail"."""
    for file, group in groupby(results, key=lambda result: result.file):
        yield "heading", printable(file)
        own = list(group)
        blank = [r.question for r in own if r.status == UNANSWERED and not r.quantities]
        for result in own:
            if result.question not in blank:
                yield result.status, result.headline
                for line in replace(result, by_hand="").feedback.splitlines():
                    yield "detail", line
        if any(r.by_hand and r.out_of and r.status != UNANSWERED for r in own):
            yield "detail", "(For true or false, only the verdict is marked here; the justification is not.)"
        if blank:
            yield UNANSWERED, f"{SIGNS[UNANSWERED]} unanswered: {', '.join(blank)}"
        yield "heading", ""
    for part, sums in totals(results).items():
        if sums["out_of"]:
            left = (
                f"; {sums['left_to_mark']:g} more are left for a person to mark"
                if sums["left_to_mark"]
                else ""
            )
            yield (
                "heading",
                f"{part.capitalize()}: {sums['points']:g} of {sums['out_of']:g} checked points{left}.",
            )
