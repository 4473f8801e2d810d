"""One student's submission: which of its files hold answers, and what they say."""

import os
import posixpath
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath

from pgmlib.workbook.course import TASKS
from pgmlib.workbook.handin.answer import Answer
from pgmlib.workbook.handin.files import (
    LIMITS,
    CannotRead,
    File,
    Work,
    contents,
    decoded,
    gathered,
    in_folder,
    kind,
)
from pgmlib.workbook.handin.latex import read_latex
from pgmlib.workbook.handin.notebooks import read_notebook
from pgmlib.workbook.handin.program import sources
from pgmlib.workbook.handin.sheets import read_sheet


@dataclass
class Submission:
    answers: list[Answer] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    """The sheets, notebooks and LaTeX files that the answers came from."""
    programs: list[sources.Program] = field(default_factory=list)
    others: dict[str, int] = field(default_factory=dict)
    """The files that were not marked, each with a checksum."""
    errors: list[str] = field(default_factory=list)
    """Why any file could not be read."""
    base: str = ""
    """The folder that the names of its files start from."""

    def add(self, name: str, answers: Iterable[Answer]) -> None:
        self.answers += [answer._replace(file=name) for answer in answers]
        self.documents.append(name)


def read(name: str, content: bytes, find: Callable[[str], bytes | None] = lambda name: None) -> list[Answer]:
    """The answers in one file. `find` gives the content of another, which a LaTeX file may input."""

    def inputted(other: str) -> str | None:
        other = posixpath.normpath(other.strip()).removesuffix(".tex") + ".tex"
        found = None if other.startswith(("/", "..")) else find(other)
        return None if found is None else decoded(found)

    text = decoded(content)
    if kind(name) == ".ipynb":
        return read_notebook(text)
    if kind(name) == ".tex":
        return read_latex(text, inputted)
    answers = read_sheet(text)
    if not answers and any(line.strip() and "#" not in line for line in text.splitlines()):
        raise CannotRead("no line starts with a question number, as in 1.1: <your answer>")
    return answers


def from_work(work: Work) -> Submission:
    """Every file that holds answers is read, so that none wins over another unseen."""
    found = Submission(
        programs=sources.among(work.contents), others=dict(work.others), errors=list(work.errors)
    )
    used = {posixpath.join(posixpath.dirname(p.path), name) for p in found.programs for name in p.helpers}
    used |= {program.path for program in found.programs}

    def find(folder: PurePosixPath, other: str) -> bytes | None:
        used.add(str(folder / other))
        return work.contents.get(str(folder / other))

    documents = {name: content for name, content in work.contents.items() if kind(name) != ".py"}
    for name in sorted(documents, key=lambda name: b"\\documentclass" not in documents[name]):
        is_plainly_work = (
            kind(name) == ".ipynb" or "answer" in name.lower() or b"{solution}" in documents[name]
        )
        is_meant = is_plainly_work or len(documents) == 1
        try:
            answers = (
                [] if name in used else read(name, documents[name], partial(find, PurePosixPath(name).parent))
            )
        except CannotRead as cause:
            found.errors += [f"{name}: {cause}"] * is_meant
        else:
            if any(answer.number in TASKS for answer in answers) or (answers and is_meant):
                found.add(name, answers)
    used.update(found.documents)
    for name, content in work.contents.items():
        if name not in used and content.strip():
            found.others[name] = zlib.crc32(content)
    return found


def from_files(paths: Iterable[Path]) -> Submission:
    """Files that were named one by one. A notebook brings the program that it checks."""
    found = Submission()
    named: list[Path] = []

    def find(folder: Path, other: str) -> bytes | None:
        with suppress(CannotRead):
            return contents(folder / other, LIMITS[".tex"], within=folder)
        return None

    for path in paths:
        try:
            if kind(path) == ".py":
                found.programs.append(sources.on_disk(path))
                continue
            content = contents(path, LIMITS.get(kind(path), LIMITS[".txt"]))
            answers = read(path.name, content, partial(find, path.parent))
            found.add(str(path), answers)
            for answer in answers if kind(path) == ".ipynb" else []:
                if answer.number in TASKS and (usual := TASKS[answer.number].kind.file) and not answer.doubt:
                    named.append(path.parent / (answer.text or usual))
        except CannotRead as cause:
            found.errors.append(f"{path}: {cause}")
    for path in [] if found.programs else dict.fromkeys(named):
        with suppress(CannotRead):
            found.programs.append(sources.on_disk(path))
    return found


def submissions(paths: Iterable[Path]) -> Iterator[Submission]:
    """Each folder or zip is one submission. So are the loose files together, unless two are of one kind."""
    loose = []
    for path in dict.fromkeys(paths):
        if not path.is_dir() and kind(path) != ".zip":
            loose.append(path)
            continue
        files = (
            in_folder(path) if path.is_dir() else [File(PurePosixPath(path.name), partial(contents, path))]
        )
        found = replace(from_work(gathered(files)), base=str(path if path.is_dir() else path.parent))
        found.errors = [os.path.join(found.base, error).removeprefix(f".{os.sep}") for error in found.errors]
        if not (found.documents or found.programs or found.errors):
            found.errors.append(
                f"{path.resolve().name}: holds no answer sheet, notebook, LaTeX file or baum_welch.py"
            )
        yield found
    if len(set(map(kind, loose))) < len(loose):
        yield from (from_files([path]) for path in loose)
    elif loose:
        yield from_files(loose)
