"""The run of `pgmlib grade`: mark everyone, take in the hand marks, and write the files."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import BrokenExecutor
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from rich.console import Console
from rich.progress import track

from pgmlib.workbook.grading import reports, workers
from pgmlib.workbook.grading.downloads import Student, download
from pgmlib.workbook.grading.hand_marks import Merged, merged, read_hand_marks
from pgmlib.workbook.grading.scripts import Script
from pgmlib.workbook.grading.spreadsheets import Table
from pgmlib.workbook.handin.files import CannotRead
from pgmlib.workbook.handin.reports import some
from pgmlib.workbook.handin.writing import write_whole
from pgmlib.workbook.texts import questions

MAX_NAME = 150  # bytes in the name of a feedback file


def grade(source: Path, table: Path, seconds: float) -> Iterator[str]:
    """Write the table, the hand marks, the feedback and the summary. Yield what the grader should be told."""
    folder, by_hand, summary, unfinished = (
        table.with_name(f"{table.stem}-{name}")
        for name in ("feedback", "by-hand.csv", "summary.txt", "unfinished.csv")
    )
    if table.is_dir():
        raise CannotRead(f"{table}: is a folder; name a file for the table")
    ours = [table, folder, by_hand, summary, unfinished]
    ours += [path for path in table.parent.glob("*.old") if path.name.startswith(table.stem)]
    students, notes = download(source, {path.resolve() for path in ours})
    read_hand_marks(by_hand)  # so that a fault in it shows before the wait
    folder.mkdir(parents=True, exist_ok=True)
    shelf = Shelf(folder / ".written.json")

    scripts: dict[str, Script] = {}
    try:
        with closing(workers.scripts(students, seconds)) as marked:
            console = Console(stderr=True)
            shown = track(marked, "Grading", len(students), console=console, disable=not console.is_terminal)
            for script, student in zip(shown, students):
                scripts[student.person.label] = script
    except (KeyboardInterrupt, BrokenExecutor):
        done = _graded(students[: len(scripts)], scripts, merged(read_hand_marks(by_hand), scripts))
        shelf.put({unfinished: _table(done)})
        yield f"Stopped after {len(done)} of {len(students)} students, whose rows are in {unfinished}."
        yield "No other file was changed."
        raise KeyboardInterrupt from None

    hand = merged(read_hand_marks(by_hand), scripts)  # read again, for it may have been saved meanwhile
    everyone = _graded(students, scripts, hand)
    files = {
        by_hand: hand.table.encoded(),
        table: _table(everyone),
        summary: _text(reports.summary(everyone)),
    }
    files |= {
        folder / name: _text(reports.feedback(one)) for name, one in zip(_file_names(scripts), everyone)
    }
    kept = shelf.put(files)

    yield from notes
    yield from (
        f"Look at {one.student.person.label}: {'; '.join(one.notes)}" for one in everyone if one.notes
    )
    yield from (f"In {by_hand}, {note}." for note in hand.notes.get("", []))
    if kept:
        yield f"A copy of each file that you had edited is kept: {some(map(str, kept), 3)}."
    yield f"Graded {len(everyone)} students into {table}, with feedback in {folder} and a summary in {summary}."
    if waiting := sum(bool(one.left) for one in everyone):
        yield f"{waiting} of them have no total yet: fill in the points in {by_hand}, and run this again."


def _graded(students: list[Student], scripts: Mapping[str, Script], hand: Merged) -> list[reports.Graded]:
    return [
        reports.graded(
            student, scripts[student.person.label], hand.marks, hand.notes.get(student.person.label, [])
        )
        for student in students
    ]


def _table(everyone: list[reports.Graded]) -> bytes:
    return Table(
        ["student", *questions(), *reports.AFTER_QUESTIONS], list(map(reports.row, everyone))
    ).encoded()


def _text(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _file_names(students: Iterable[str]) -> Iterator[str]:
    """The student's own name, unless a file cannot have it; then as much of it as fits, and a checksum."""
    alike = Counter(student.casefold() for student in students)
    for student in students:
        safe = (
            re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", student)
            .encode(errors="replace")[:MAX_NAME]
            .decode(errors="ignore")
        )
        is_own = safe == student and alike[student.casefold()] == 1
        yield f"{safe}.txt" if is_own else f"{safe}-{_checksum(ascii(student).encode())[:8]}.txt"


class Shelf:
    """Writes the outputs. It remembers their checksums, and keeps a copy of any that a person has edited since."""

    def __init__(self, record: Path) -> None:
        self.record = record
        self.written: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):
            self.written = dict(json.loads(record.read_bytes()))

    def put(self, files: Mapping[Path, bytes]) -> list[Path]:
        kept = []
        try:
            for path, content in files.items():
                earlier = path.read_bytes() if path.exists() else None
                if earlier not in (None, content) and _checksum(earlier or b"") != self.written.get(
                    path.name
                ):
                    names = (path.with_name(f"{path.name}.{n}.old") for n in count(1))
                    kept.append(next(name for name in names if not name.exists()))
                    write_whole(kept[-1], earlier or b"")
                if earlier != content:
                    write_whole(path, content)
                self.written[path.name] = _checksum(content)
        finally:
            with suppress(OSError):  # without it, the next run only keeps more copies than it needs to
                write_whole(self.record, json.dumps(self.written).encode())
        return kept
