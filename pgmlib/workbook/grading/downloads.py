"""Finding the students in a folder or a zip: one folder each, or as Canvas, Moodle or Gradescope hand them over."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import yaml

from pgmlib.workbook.handin.files import (
    CLUTTER,
    LIMITS,
    MAX_FILES,
    CannotRead,
    File,
    contents,
    in_folder,
    in_zip,
    kind,
)

MAX_CLASS_FILES, MAX_CLASS_BYTES = 200_000, 10**10
METADATA, MAX_METADATA = "submission_metadata.yml", 5 * 10**7
_CANVAS = re.compile(
    r"(?:(?P<name>[^_]+?)_)??(?P<late>LATE_)?(?:anon_(?P<anon>[^\W_]+)|(?<=_)(?P<id>\d+))_"
    r"(?:\d+_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_VERSION = re.compile(
    r"(?i)(?<![a-z])(?:old|new|final|draft|backup|copy|again|v\d|version|attempt|hw|homework)(?![a-z])"
)


class Person(NamedTuple):
    name: str
    id: str = ""

    @property
    def label(self) -> str:
        """What stands in the `student` column. It stays the same from one download to the next."""
        return f"{self.name} ({self.id})" if self.id else self.name


class Student(NamedTuple):
    person: Person
    files: list[File]
    late: str = ""
    """`yes` or `no`, where the platform says."""
    note: str = ""


class Download(NamedTuple):
    students: list[Student]
    notes: list[str]


Tree = Mapping[str, list[File] | File]
"""The entries of a folder: each is a file, or the files below a folder, named from there."""


def download(path: Path, ours: Collection[Path]) -> Download:
    """The class in a folder or a zip. The paths in `ours` are what grading writes, and belong to no student."""
    notes = []
    try:
        tree = _on_disk(path, ours) if path.is_dir() else _tree(_archive(path))
        while inner := _wrapped(tree):
            notes.append(f"The class was found inside {next(iter(tree))}.")
            tree = inner
        students, loose = _students(tree)
    except CannotRead as cause:
        raise CannotRead(f"{path}: {cause}") from None
    inside = (f"{student.person.name}/{file.name}" for student in students for file in student.files)
    if not students or (_has_work(loose) and not _has_work(inside)):
        raise CannotRead(
            f"{path}: holds no students. Give each one a folder or a zip, or name a platform's download. "
            "For one student's work, use pgmlib check."
        )
    if loose:
        notes.append(f"{len(loose)} files belong to no student, and were not graded: {', '.join(loose[:10])}")
    return Download(_distinct(students), notes)


def _archive(path: Path) -> list[File]:
    if not path.is_file():
        raise CannotRead("no such folder or zip")
    return in_zip(path, MAX_CLASS_FILES, MAX_CLASS_BYTES)


@dataclass
class _OnDisk:
    """Loads a loose file, and remembers where it is, so that a class's zip need not be read into memory."""

    path: Path

    def __call__(self, limit: int) -> bytes:
        return contents(self.path, limit)


def _on_disk(folder: Path, ours: Collection[Path]) -> Tree:
    return {
        path.name: list(islice(in_folder(path), MAX_CLASS_FILES))
        if path.is_dir()
        else File(PurePosixPath(path.name), _OnDisk(path))
        for path in sorted(folder.iterdir())
        if path.name not in CLUTTER and path.resolve() not in ours
    }


def _tree(files: Iterable[File]) -> Tree:
    folders: dict[str, list[File]] = defaultdict(list)
    loose = {}
    for file in files:
        first, *rest = file.name.parts
        if rest:
            folders[first].append(File(PurePosixPath(*rest), file.load))
        else:
            loose[first] = file
    return {**folders, **loose}


def _has_work(names: Iterable[str]) -> bool:
    return any(kind(name) in LIMITS and "worked/" not in name for name in names)


def _is_platform(name: str) -> bool:
    return name == METADATA or bool(_MOODLE.fullmatch(name) or _CANVAS.fullmatch(name))


def _holders(tree: Tree) -> int:
    """How many students this folder would hold, if it were a class."""
    if any(kind(name) != ".zip" and _has_work([name]) for name in tree if not _is_platform(name)):
        return 0  # it has work of its own
    kinds: Counter[str] = Counter()  # one student may keep code and proofs apart, but has each only once
    for name, entry in tree.items():
        names = [name] if isinstance(entry, File) else [f"{name}/{file.name}" for file in entry]
        work = [name.lower() for name in names if _has_work([name])]
        kinds["answers"] += any(kind(name) != ".py" for name in work)
        kinds["programs"] += any(kind(name) == ".py" and "baum" in name for name in work)
    return max(kinds.values(), default=0)


def _is_a_class(tree: Tree) -> bool:
    """Two folders with the same file may be one student's two versions, but only if a name says so."""
    names = Counter(f.name.name for entry in tree.values() if isinstance(entry, list) for f in entry)
    is_twice = any(count > 1 and _has_work([name]) for name, count in names.items())
    return _holders(tree) > (1 if is_twice and not any(map(_VERSION.search, tree)) else 2)


def _wrapped(tree: Tree) -> Tree | None:
    """The class that lies one level down, if this folder holds nothing else but loose files."""
    containers = [name for name, entry in tree.items() if isinstance(entry, list) or kind(name) == ".zip"]
    if len(containers) != 1 or any(map(_is_platform, tree)):
        return None
    entry = tree[containers[0]]
    if isinstance(entry, File):
        if not isinstance(entry.load, _OnDisk):
            return None
        entry = _archive(entry.load.path)
    inner = _tree(entry)
    return inner if any(map(_is_platform, inner)) or _holders(inner) > 1 or _wrapped(inner) else None


def _students(tree: Tree) -> tuple[list[Student], list[str]]:
    """The students, and the names of the files that belong to none."""
    submitters = _submitters(tree.get(METADATA))
    students: list[Student] = []
    known: dict[Person, Student] = {}
    loose = []

    def add(person: Person, files: list[File], late: str = "") -> None:
        earlier = known.get(person, Student(person, []))
        known[person] = Student(person, earlier.files + files, max(earlier.late, late))

    for name, entry in tree.items():
        moodle, canvas = _MOODLE.fullmatch(name), _CANVAS.fullmatch(name)
        if moodle:
            files = (
                entry
                if isinstance(entry, list)
                else [File(PurePosixPath(moodle["file"] or name), entry.load)]
            )
            add(Person(moodle["name"], moodle["id"]), files)
        elif isinstance(entry, list) and submitters.get(name):
            group = ", ".join(person.name for person in submitters[name])
            note = f"handed in as a group: {group}" if len(submitters[name]) > 1 else ""
            students += [Student(person, entry, note=note) for person in submitters[name]]
        elif isinstance(entry, list):
            inner = _tree(entry)
            if any(map(_is_platform, inner)) and len(_students(inner)[0]) > 1 or _is_a_class(inner):
                entry = [File(PurePosixPath("*.txt"), _holds_a_class)]
            note = f"{METADATA} does not say whose this is" if submitters else ""
            students.append(Student(Person(name), entry[: MAX_FILES + 1], note=note))
        elif canvas:
            person = Person(canvas["name"] or "anon", canvas["id"] or canvas["anon"])
            add(person, [File(PurePosixPath(canvas["file"]), entry.load)], "yes" if canvas["late"] else "no")
        elif kind(name) == ".zip":
            students.append(Student(Person(name[: -len(".zip")]), [entry]))
        elif name != METADATA and not name.startswith("."):
            loose.append(name)
    students += [
        Student(p, [], note=f"{name} is missing")
        for name in submitters.keys() - tree
        for p in submitters[name]
    ]
    return students + list(known.values()), loose


def _holds_a_class(limit: int) -> bytes:
    raise CannotRead("this folder seems to hold several students' work; if so, grade it by itself")


def _submitters(metadata: File | list[File] | None) -> dict[str, list[Person]]:
    """Who handed in each of Gradescope's folders. Every value is read as text, so an id keeps its zeros."""
    if not isinstance(metadata, File):
        return {}
    try:
        entries = yaml.load(metadata.load(MAX_METADATA), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            folder: [
                Person(str(one.get(":name") or folder), str(one.get(":sid") or one.get(":email") or ""))
                for one in entry.get(":submitters") or []
            ]
            for folder, entry in entries.items()
        }
    except (yaml.YAMLError, AttributeError, TypeError):
        raise CannotRead(f"{METADATA} is not in the form that Gradescope writes") from None


def _distinct(students: list[Student]) -> list[Student]:
    """One entry a student, in order of name. Work that came under one name twice is read together."""
    found: dict[str, Student] = {}
    for student in students:
        if earlier := found.get(student.person.label):
            again = [File(f"again-{len(earlier.files)}" / file.name, file.load) for file in student.files]
            student = earlier._replace(files=earlier.files + again, note="handed in more than once")
        found[student.person.label] = student
    return sorted(found.values(), key=lambda student: (student.person.label.casefold(), student.person.label))
