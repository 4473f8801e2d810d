"""`pgmlib grade`: a class, one folder a student."""

import csv
import io
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, groupby
from pathlib import Path

from rich.console import Console
from rich.progress import track

from pgmlib.workbook.answers.notation import printable
from pgmlib.workbook.course import TASKS, totals
from pgmlib.workbook.files import CannotRead
from pgmlib.workbook.submissions import Marks, mark_paths, report
from pgmlib.workbook.task import SELF_ASSESS, UNANSWERED, UNREADABLE, Result
from pgmlib.workbook.texts import questions

ABSENT = "(not handed in)"
TOTALS = "homework_points", "homework_out_of", "homework_left_to_mark", "lecture_points", "lecture_out_of"


def grade(folder: Path, table: Path, seconds: float) -> Iterator[str]:
    """Write the table and a feedback file for each student. Yield what the grader should be told."""
    feedback = table.with_name(f"{table.stem}-feedback")
    if not folder.is_dir():
        raise CannotRead(f"{folder}: no such folder")
    inside = [p for p in sorted(folder.iterdir()) if not p.name.startswith((".", "__"))]
    students = [p for p in inside if p.is_dir() and p.resolve() != feedback.resolve()]
    if not students:
        raise CannotRead(f"{folder}: holds no folders; give each student one")
    if table.is_dir():
        raise CannotRead(f"{table}: is a folder; name a file for the table")
    feedback.mkdir(parents=True, exist_ok=True)

    rows, backups = [["student", *questions(), *TOTALS, "notes"]], []
    with ThreadPoolExecutor(os.cpu_count()) as pool:  # the time goes in child processes, so threads will do
        marked = pool.map(lambda student: _mark(student, seconds), students)
        for student, marks in zip(
            students, track(marked, "Grading", len(students), console=Console(stderr=True)), strict=True
        ):
            rows.append(_row(student.name, marks))
            lines = [("    " if kind == "detail" else "") + line for kind, line in report(marks.results)]
            text = "\n".join([*marks.errors, *lines]).replace(f"{folder}{os.sep}", "") + "\n"
            backups += _write(feedback / f"{student.name}.txt", text)
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    # Excel reads a name such as Zoë rightly only after a byte-order mark.
    backups += _write(table, ("" if buffer.getvalue().isascii() else "\ufeff") + buffer.getvalue())

    yield f"Graded {len(students)} students into {table}, with feedback in {feedback}."
    yield from (f"Look at {row[0]}: {row[-1]}" for row in rows[1:] if row[-1])
    if loose := [p.name for p in inside if not p.is_dir() and not p.name.startswith(table.stem)]:
        yield f"Not graded, as they are in no student's folder: {', '.join(loose[:10])}"
    if backups:
        yield f"{len(backups)} earlier files differed, and are kept under numbered names, such as {backups[-1]}."


def _mark(student: Path, seconds: float) -> Marks:
    """Every question gets a result, whatever is missing or broken."""
    try:
        results, errors = mark_paths([student], seconds)
    except Exception as error:  # one submission must not cost the rest of the class their marks
        results, errors = [], [printable(f"{student}: could not be checked ({error!r})")]
    present = {result.question for result in results if result.out_of or result.question != "4.5"}
    if not errors:
        errors += ["no answer sheet"] * ("1.1" not in present) + ["no baum_welch.py"] * ("4.5" not in present)
    for number in questions():
        if number not in present:
            out_of = TASKS[number].points
            results = [r for r in results if r.question != number] + [
                Result(number, UNANSWERED, 0, out_of, "", file=ABSENT)
            ]
    return Marks(results, errors)


def _row(student: str, marks: Marks) -> list[str]:
    by_number = {result.question: result for result in marks.results}
    cells = [
        f"{r.points:g}" if r.out_of else r.status if r.status == SELF_ASSESS else ""
        for r in map(by_number.__getitem__, questions())
    ]
    sums = totals(marks.results)
    cells += [f"{sums[part][what]:g}" for part, what in (name.split("_", 1) for name in TOTALS)]
    unreadable = [result.question for result in marks.results if result.status == UNREADABLE]
    notes = marks.errors + [f"unreadable: {', '.join(unreadable)}"] * bool(unreadable)
    for file, results in groupby(marks.results, key=lambda result: result.file):
        if file != ABSENT and all(result.status == UNANSWERED for result in results):
            notes.append(f"{Path(file).name} is blank")
    notes += ["baum_welch.py ran out of time"] * ("time limit" in by_number["4.5"].message)
    return [_as_text(student), *cells, _as_text("; ".join(notes))]


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that begins with one of these signs."""
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _write(path: Path, text: str) -> list[Path]:
    """Write a file. An earlier one that differs may hold a grader's own marks, so it is renamed and kept."""
    content, kept = text.encode(), []
    if path.exists() and path.read_bytes() != content:
        names = (path.with_name(f"{path.name}.{n}.old") for n in count(1))
        kept.append(path.rename(next(name for name in names if not name.exists())))
    path.write_bytes(content)
    return kept
