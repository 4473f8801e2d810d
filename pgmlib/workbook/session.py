"""`check`, `checkpoints`, `hint` and `progress` in a notebook."""

import os
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pgmlib.draw.tables import escaped
from pgmlib.workbook.answers.notation import listing, typed
from pgmlib.workbook.course import TASKS, mark, task, totals
from pgmlib.workbook.display import Hints, Text
from pgmlib.workbook.handin.files import LIMITS, CannotRead, contents, kind
from pgmlib.workbook.handin.marks import marked, settled
from pgmlib.workbook.handin.program.judging import TIME_LIMIT
from pgmlib.workbook.handin.reports import completed, grouped, remarks, total_lines
from pgmlib.workbook.handin.submissions import read, submissions
from pgmlib.workbook.task import (
    CORRECT,
    UNANSWERED,
    UNREADABLE,
    Result,
)
from pgmlib.workbook.texts import ROOT, lettered, owner

_answers: dict[str, tuple[float, str]] = {}  # when each answer was last checked, and its text
_shown: dict[str, str] = {}  # the headline that it got
_hints: dict[str, Hints] = {}


def check(number: str, answer: Any = None) -> Result:
    """Mark an answer, typed as on a sheet or given as Python sets, graphs or numbers.

    For 4.5 the answer is the path of your file, "baum_welch.py" by default. An answer that builds on earlier ones
    is judged against the latest of each, whether that was checked in this kernel or saved in your work.
    """
    own = task(number)
    _answers[own.name] = time.time(), typed(answer) or own.kind.file
    later = [other.name for other in TASKS.values() if own.name in other.builds_on]
    known = [*_saved(), *_answers.items()] if own.builds_on or later else [(own.name, _answers[own.name])]
    texts = {name: text for name, (_, text) in sorted(known, key=lambda item: item[1][0])}
    result = mark(own.name, texts | {own.name: _answers[own.name][1]})
    _shown[own.name] = result.headline

    now = [mark(name, texts) for name in later if name in texts]
    if moved := [r.headline for r in now if r.status != UNANSWERED and r.headline != _shown.get(r.question)]:
        news = f"Your later answers now stand at: {'; '.join(moved)}. Run their cells again."
        result = replace(result, advice=f"{result.advice}\n{news}".strip())
    return result


def _saved() -> list[tuple[str, tuple[float, str]]]:
    """The answers in the running notebook and in the starter's files, each with the time when it was saved."""
    running = Path(os.environ.get("JPY_SESSION_NAME", "")).name
    names = {"homework.ipynb", "answers.txt"}
    # A solved notebook is not work.
    if kind(running) == ".ipynb" and not (ROOT / "notebooks" / running).exists():
        names.add(running)
    answers, times = [], {}
    for name in sorted(names):
        with suppress(CannotRead, OSError):
            times[name] = Path(name).stat().st_mtime
            answers += [
                answer._replace(file=name) for answer in read(name, contents(Path(name), LIMITS[kind(name)]))
            ]
    chosen = [own.answer for own in settled(answers).values() if not own.answer.doubt]
    return [(answer.number, (times[answer.file], answer.text)) for answer in chosen]


def checkpoints(number: str) -> Text:
    """A question's lettered follow-ups, which test its reasoning and carry no points. `check` marks each."""
    q = owner(number)
    shown = [
        f"**{own.heading}**\n\n{own.problem}\n\n"
        f'Answer with `check("{own.number}", r"...")`. Form: `{TASKS[own.number].kind.example}`'
        for own in q.checkpoints
    ]
    return Text(
        "\n\n".join(shown) or f"Question {q.number} has no checkpoints, since `check` marks all of it."
    )


def hint(number: str) -> Text:
    """One more hint for a question, each time that it is called."""
    q = owner(number)
    return _hints.setdefault(q.number, Hints(q.hints))()


@dataclass(frozen=True, repr=False)
class Progress:
    """The marks of the saved work: `results` by question number, and `totals` as in the JSON of `pgmlib check`."""

    results: dict[str, Result]
    totals: dict[str, dict[str, float]]
    lines: list[str]

    def __repr__(self) -> str:
        return "\n".join(self.lines)

    def _ipython_display_(self) -> None:
        Text("  \n".join(map(escaped, self.lines)))._ipython_display_()


def progress(path: str | Path = ".") -> Progress:
    """What is right, wrong and still to do in the saved work, with the total. It agrees with `pgmlib check`."""
    (submission,) = submissions([Path(path)])
    marks = marked(submission, TIME_LIMIT)
    results = completed(marks.results) | {result.question: result for result in marks.results}
    lines = [*total_lines(results.values()), *marks.errors]
    lines += grouped(result for number, result in results.items() if number not in lettered())
    if faulty := [number for number, result in results.items() if result.status == CORRECT and result.slip]:
        lines.append(f"The verdict is right, but the reason has a fault: {', '.join(faulty)}")
    lines += [
        f"{r.question}: {r.message.splitlines()[0]}" for r in results.values() if r.status == UNREADABLE
    ]
    lines += [*_checkpoint_lines(results), *remarks(marks)]
    saved = {(answer.number, answer.text) for answer in submission.answers}
    checked = [(n, text) for n, (_, text) in _answers.items() if not TASKS[n].kind.file]
    if unsaved := [n for n, text in checked if (n, text) not in saved and not TASKS[n].kind.is_blank(text)]:
        lines.append(
            f"What you last checked for {listing(unsaved)} is not in the saved work. Save, and run this again."
        )
    return Progress(results, totals(results.values()), lines)


def _checkpoint_lines(results: Mapping[str, Result]) -> list[str]:
    """Of those still to do, only the ones whose question has been begun are listed."""
    tried = {number for number, result in results.items() if result.status != UNANSWERED} & set(TASKS)
    begun = {owner(number).number for number in tried}
    own = [
        results.get(number) or mark(number, {}) for number, (q, _) in lettered().items() if q.number in begun
    ]
    right = sum(result.status == CORRECT for result in own)
    return [f"Checkpoints, which carry no points: {right} of {len(lettered())} right.", *grouped(own)]
