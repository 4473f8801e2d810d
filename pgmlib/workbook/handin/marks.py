"""Marking a submission: one result for each question, however many files answer it."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pgmlib.workbook.answers.notation import listing, printable, quoted
from pgmlib.workbook.course import TASKS, mark
from pgmlib.workbook.handin.answer import Answer
from pgmlib.workbook.handin.files import kind
from pgmlib.workbook.handin.program.sources import Program
from pgmlib.workbook.handin.submissions import Submission
from pgmlib.workbook.task import UNANSWERED, UNREADABLE, Result, Task
from pgmlib.workbook.texts import questions

MAX_STRAY = 20  # reports of text that belongs to no question
MAX_VERSIONS = 5  # different answers to one question, or different programs, that are compared


class Marks(NamedTuple):
    results: list[Result]
    files: list[str]
    """Those that were marked."""
    others: dict[str, int]
    errors: list[str]
    notes: list[str]
    """What else the student and the grader should know."""
    swallowed: dict[str, str]
    """For a question that has no place of its own in any file: why its answer may have run into another."""


class Settled(NamedTuple):
    """What a submission says for one question."""

    answer: Answer
    words: str
    """All that the student wrote for it, in every file."""
    remark: str = ""


def settled(answers: Iterable[Answer]) -> dict[str, Settled]:
    """One answer for each question that has any. Where they differ, it carries a doubt that says so."""
    given: dict[str, list[Answer]] = defaultdict(list)
    asides: dict[str, list[Answer]] = defaultdict(list)
    for answer in answers:
        if answer.number in TASKS and not TASKS[answer.number].kind.file and not answer.is_blank:
            (asides if answer.is_aside else given)[answer.number].append(answer)
    for number, own in asides.items():
        if number not in given and (found := next((a for a in own[:MAX_STRAY] if a.reads_as_one), None)):
            given[number] = [found]
    return {number: _settle(TASKS[number], own) for number, own in given.items()}


def _settle(task: Task, given: list[Answer]) -> Settled:
    versions = list({" ".join((a.words or a.text).split()): a for a in given}.values())
    shown = versions[:MAX_VERSIONS]
    words = "\n\n".join((a.words or a.text).strip() for a in shown)
    sound = [answer for answer in shown if not answer.doubt]
    if not sound:
        return Settled(shown[0], words)
    fullest = max(sound, key=lambda answer: len(answer.words or answer.text))
    remark = "\n".join(f"Not marked, from {_where(a)}: {a.doubt}" for a in shown if a.doubt)
    if task.kind.is_prose:
        if sum(len(answer.text.split()) > 3 for answer in sound) > 1:  # "done" is no second proof
            remark += (
                f"\nIt is written differently in {listing(map(_where, sound))}; the longest was checked."
            )
    elif len(sound) > 1:
        first, *others = (task.said(answer.text) for answer in sound)
        agree = first is not None and all(other is not None and _same(task, first, other) for other in others)
        if not agree or len(versions) > MAX_VERSIONS:
            says = listing(f"{_where(answer)} says {quoted(answer.words or answer.text)}" for answer in sound)
            return Settled(
                fullest._replace(place="", doubt=f"The answers disagree: {says}. Keep one."), words
            )
    return Settled(fullest, words, remark.strip())


def _same(task: Task, one: object, other: object) -> bool:
    return task.kind.show(one) == task.kind.show(other) != "" or task.kind.same(one, other)


def _where(answer: Answer) -> str:
    return printable(f"{answer.place} of {answer.file}")


def marked(submission: Submission, seconds: float) -> Marks:
    """A result for each question that the kinds of file given could answer, and for each checkpoint answered."""
    given = settled(submission.answers)
    texts = {number: own.answer.text for number, own in given.items() if not own.answer.doubt}
    results, notes = [], []
    for number, task in TASKS.items():
        if task.kind.file:
            if submission.programs:
                result, said = _best_program(task, submission.programs, seconds)
                results.append(result)
                notes += said
            elif any(
                a.number == number and kind(a.file) != ".ipynb" and not a.is_blank for a in submission.answers
            ):
                notes.append(
                    f"{number} is checked from {task.kind.file}, and not from what is written for it"
                )
        elif number in given:
            results.append(_result(task, given[number], texts))
            notes += [f"{number}: {line}" for line in given[number].remark.splitlines()]
        elif submission.documents and number in questions():
            results.append(replace(mark(number, {}), file=submission.documents[0]))
    results += _strays(
        [a for a in submission.answers if a.number not in TASKS and (a.number or a.text.strip())]
    )

    def path(name: str) -> str:
        return str(Path(submission.base, name)) if submission.base else name

    used = (a for a in submission.answers if a.number in given and not a.is_aside and not a.is_blank)
    answered = list(dict.fromkeys(answer.file for answer in used))
    if len(answered) > 1:
        notes.append(f"answers were read from {listing(answered)}")
    return Marks(
        [replace(result, file=path(result.file)) for result in results],
        list(map(path, submission.documents + [program.path for program in submission.programs])),
        submission.others,
        [printable(error) for error in submission.errors],
        [printable(note) for note in notes],
        dict(_swallowed(given, {answer.number for answer in submission.answers})),
    )


def _swallowed(given: dict[str, Settled], placed: set[str]) -> Iterator[tuple[str, str]]:
    """A label that is not understood, such as "(d)", leaves its answer on the end of the one before."""
    last = ""
    for number in questions():
        if number in placed:
            is_long = number in given and "\n" in given[number].words.strip()
            last = number if is_long and not TASKS[number].kind.is_prose else ""
        elif last[:2] == number[:2]:
            yield number, f"no line has its number, so the answer may have run into that of {last}"


def _result(task: Task, own: Settled, texts: dict[str, str]) -> Result:
    answer = own.answer
    if answer.doubt:
        review = "it could not be read" if answer.place else "its answers disagree"
        result = Result(
            task.name, UNREADABLE, 0, task.points, answer.doubt, review=review, by_hand=task.by_hand
        )
    else:
        result = mark(task.name, texts)
    before = f"{answer.place.capitalize()}: " if result.status == UNREADABLE and answer.place else ""
    return replace(result, message=before + result.message, answer=own.words, file=answer.file)


def _best_program(task: Task, programs: Sequence[Program], seconds: float) -> tuple[Result, list[str]]:
    """Of several programs, an untouched starter is passed over. The rest must earn the same, or a person chooses."""

    def run(program: Program) -> Result:
        fixed = replace(
            task,
            kind=replace(task.kind, read=lambda path: program),
            judge=partial(task.judge, seconds=seconds),
        )
        code = b"".join([program.source, *sorted(program.helpers.values())])
        words = f"a program, with the checksum {zlib.crc32(b' '.join(code.split())):08x}"
        return replace(fixed.mark(program.path), answer=words, file=program.path)

    distinct = list({(p.source, *sorted(p.helpers.items())): p for p in reversed(programs)}.values())[::-1]
    results = list(map(run, distinct[:MAX_VERSIONS]))
    tried = [result for result in results if result.status != UNANSWERED] or results
    first, unused = tried[0], [program.path for program in programs if program.path != tried[0].file]
    if len({(result.points, result.review) for result in tried}) == 1 and len(distinct) <= MAX_VERSIONS:
        return first, [f"{first.file} was marked, and not {listing(unused)}"] if unused else []
    earned = {result.file: f" earns {result.points:g}" for result in results}
    says = listing(program.path + earned.get(program.path, "") for program in programs)
    why = printable(f"There are several programs, and they differ: {says}. Keep one.")
    words = "; ".join(result.answer for result in tried)
    return Result(
        task.name,
        UNREADABLE,
        0,
        task.points,
        why,
        words,
        review="there are several programs",
        file=first.file,
    ), []


def _strays(strays: list[Answer]) -> list[Result]:
    results = []
    for stray in strays[:MAX_STRAY]:
        why = (
            stray.doubt
            if not stray.number
            else f"unknown question {quoted(stray.number)}. They are {', '.join(questions())}."
        )
        name = printable(stray.number[:20]) or stray.place
        results.append(
            Result(name, UNREADABLE, 0, 0, f"{stray.place.capitalize()}: {why}", stray.text, file=stray.file)
        )
    if rest := strays[MAX_STRAY:]:
        why = f"{len(rest)} more answers belong to no question, from {rest[0].place} on."
        results.append(Result("other lines", UNREADABLE, 0, 0, why, file=rest[0].file))
    return results
