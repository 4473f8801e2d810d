"""One student's marked script: what the machine settled for each question, and what it leaves to a person."""

import hashlib
import zlib
from dataclasses import replace
from typing import NamedTuple

from pgmlib.workbook.answers.notation import listing, printable
from pgmlib.workbook.course import TASKS
from pgmlib.workbook.handin.files import Work, kind
from pgmlib.workbook.handin.marks import Marks, marked
from pgmlib.workbook.handin.program.sources import DEFINES_A_STEP
from pgmlib.workbook.handin.reports import completed, some
from pgmlib.workbook.handin.submissions import from_work
from pgmlib.workbook.steps import Step
from pgmlib.workbook.steps.trial import FALSE
from pgmlib.workbook.task import CORRECT, SELF_ASSESS, UNANSWERED, UNREADABLE, Result
from pgmlib.workbook.texts import questions

UNDECIDED = {UNREADABLE: "it could not be read", SELF_ASSESS: "the checker cannot decide it"}


class Item(NamedTuple):
    """One question of one student."""

    result: Result
    doubt: str
    """Why the machine's points are held back for a person, if they are."""

    source: int = 0
    """A checksum of the files, if the grader has to look in them for an answer that was not read."""

    @property
    def worth(self) -> float:
        task = TASKS[self.result.question]
        return task.points + task.hand_points

    @property
    def by_hand(self) -> float:
        """The points that a person must give. The lecture's questions are optional, so a blank one needs nobody."""
        number = self.result.question
        if self.result.status == UNANSWERED and not questions()[number].is_homework:
            return 0
        return self.worth if self.doubt else TASKS[number].hand_points

    @property
    def false_steps(self) -> list[Step]:
        return [step for step in self.result.steps if step.verdict == FALSE]


class Script(NamedTuple):
    items: dict[str, Item]
    others: dict[str, int]
    """The files that only a person can read, with their checksums."""
    problems: list[str]
    """What could not be read, in words for the student."""
    notes: list[str]
    """What the grader should look at."""

    def version(self, student: str, number: str) -> str:
        """A short code that changes when the answer does, or any file that a person may have marked it from."""
        item = self.items[number]
        files = sorted([*self.others.values(), *filter(None, [item.source])])
        key = repr([student, number, " ".join(item.result.answer.split()), files])
        return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:8]


def script(work: Work, seconds: float) -> Script:
    try:
        marks = marked(from_work(work), seconds)
    except Exception as error:  # one submission must not cost the rest of the class their marks
        marks = Marks([], [], {}, [printable(f"could not be checked ({error!r})")], [], {})
    strays = [result for result in marks.results if result.question not in TASKS]
    items: dict[str, Item] = {}
    checksum = zlib.crc32(
        b"".join(sorted(text for name, text in work.contents.items() if kind(name) != ".py"))
    )
    for number, result in completed(marks.results).items():
        doubt, source = result.review or UNDECIDED.get(result.status, ""), 0
        if result.status == UNANSWERED:
            doubt = _may_be_elsewhere(result, work, marks, strays) or marks.swallowed.get(number, "")
            source = checksum if doubt else 0
        elif result.status != CORRECT and (held := [n for n in TASKS[number].builds_on if items[n].doubt]):
            doubt = doubt or f"it builds on {listing(held)}, which a person must mark"
        items[number] = Item(replace(result, _draw=None), doubt if TASKS[number].points else "", source)

    problems = marks.errors + [f"{result.file}: {result.message}" for result in strays]
    notes = marks.errors + marks.notes + _absences(marks)
    notes += [f"belongs to no question: {some(result.question for result in strays)}"] if strays else []
    doubts: dict[str, list[str]] = {}
    for number, item in items.items():
        if item.doubt and item.by_hand:
            doubts.setdefault(item.doubt, []).append(number)
    notes += [f"{some(numbers, 6)} left empty: {doubt}" for doubt, numbers in doubts.items()]
    notes += [f"other files: {some(marks.others)}"] if marks.others else []
    return Script(items, marks.others, problems, notes)


def _may_be_elsewhere(result: Result, work: Work, marks: Marks, strays: list[Result]) -> str:
    """Why a question that seems unanswered cannot be given 0."""
    if TASKS[result.question].kind.file:
        places = [
            name
            for name, text in work.contents.items()
            if kind(name) != ".py" and DEFINES_A_STEP.search(text)
        ]
        if result.quantities or places:
            return f"the code seems to be in {some(places)}" if places else ""
        strays, places = [], list(marks.others)
    else:  # text outside a LaTeX box is not read
        places = [
            name for name in [*marks.others, *marks.files] if name in marks.others or kind(name) == ".tex"
        ]
        places = [name for name in places if kind(name) != ".py" or b"check(" in work.contents.get(name, b"")]
    if marks.errors or strays:
        return "the answer may be in what could not be read"
    return f"the answer may be in {some(places)}" if places else ""


def _absences(marks: Marks) -> list[str]:
    notes = []
    for is_program, name in (False, "answer sheet or notebook"), (True, "baum_welch.py"):
        own = [
            r
            for r in marks.results
            if r.question in TASKS and bool(TASKS[r.question].kind.file) == is_program
        ]
        if not own:
            notes += [] if marks.errors else [f"no {name}"]
        elif all(result.status == UNANSWERED for result in own):
            notes.append(f"the {name} is blank")
    return notes
