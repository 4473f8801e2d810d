"""The files of a submission, wherever they lie: loose, in a folder, or in a zip, which is never unpacked to disk."""

import io
import math
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

LIMITS = {".txt": 10**6, ".tex": 10**6, ".py": 10**6, ".ipynb": 2 * 10**7, ".zip": 2 * 10**8}
"""The kinds of file that are read, and the most bytes that each may have."""
MAX_FILES, MAX_BYTES = 2_000, 2 * 10**8  # for all that one student hands in
MAX_NESTING = 2  # zips inside zips
CLUTTER = {
    "__MACOSX", "__pycache__", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", ".ipynb_checkpoints", ".venv", "venv",
    ".idea", ".vscode", ".virtual_documents",
}  # fmt: skip
_NOT_WORK = re.compile(
    r"(^|/)(worked/(?!answers|homework)|\.|(requirements|feedback)\.\w+$|figures/\w+\.svg$)"
    r"|\.(aux|bbl|bib|blg|cls|fdb_latexmk|fls|synctex\.gz|log|npy|npz|out|pyc|sty|toc)$",
    re.IGNORECASE,
)
_FORMATS = {
    b"{\\rtf": "an RTF",
    b"PK\3\4": "a Word (or other zipped)",
    b"\xd0\xcf\x11\xe0": "a Word",
    b"%PDF": "a PDF",
}


class CannotRead(ValueError):
    """A file that cannot be checked at all. The message names it, and the cause."""


class File(NamedTuple):
    """A file that has not been read yet."""

    name: PurePosixPath
    load: Callable[[int], bytes]
    """Returns its bytes, given the most that are allowed."""


class Work(NamedTuple):
    """All that one student handed in."""

    contents: dict[str, bytes]
    """The files of the kinds that are read, by name."""
    others: dict[str, int]
    """The files that only a person can read, such as a PDF, each with a checksum that tells when it changes."""
    errors: list[str]
    """Why any file could not be read."""


def kind(name: str | PurePosixPath | Path) -> str:
    """A file's ending. Whatever is plainly meant as the answer sheet counts as `.txt`."""
    name = PurePosixPath(str(name).lower())
    is_sheet = name.stem.startswith("answer") and name.suffix in ("", ".md", ".rtf", ".doc", ".docx", ".odt")
    return ".txt" if is_sheet else name.suffix


def contents(path: Path, limit: int, within: Path | None = None) -> bytes:
    try:
        if not path.is_file():
            raise CannotRead("not a regular file" if path.exists() else "no such file")
        if within and not path.resolve().is_relative_to(within.resolve()):
            raise CannotRead("a link that leads out of the student's folder")
        _check_size(path.stat().st_size, limit)
        return path.read_bytes()
    except OSError as error:
        raise CannotRead(error.strerror) from None


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise CannotRead(f"larger than the limit of {limit:,} bytes")


def decoded(content: bytes) -> str:
    """Text as editors save it: UTF-8, or else UTF-16 or Windows-1252."""
    from charset_normalizer import from_bytes

    for signature, name in _FORMATS.items():
        if content.startswith(signature):
            raise CannotRead(f"this is {name} file; save it as plain text")
    # Mathematics looks like noise to the library's scoring, which is therefore given nothing to look at.
    match = from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf, steps=1, chunk_size=1
    ).best()
    if match is None or "\0" in str(match):
        raise CannotRead("not a text file; save it as plain text, in UTF-8")
    return str(match)


def in_folder(folder: Path) -> Iterator[File]:
    """Every file below a folder. What cannot be entered stands as one file that cannot be read."""

    def walk(name: PurePosixPath) -> Iterator[File]:
        try:
            entries = sorted(os.scandir(folder / name), key=lambda entry: entry.name)
        except OSError as error:
            yield File(name / "*.txt", partial(_refuse, error.strerror))
            return
        for entry in entries:
            if entry.name in CLUTTER:
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from walk(name / entry.name)
            else:
                yield File(name / entry.name, partial(contents, Path(entry), within=folder))

    return walk(PurePosixPath())


def _refuse(cause: str | None, limit: int) -> bytes:
    raise CannotRead(cause)


def in_zip(source: Path | IO[bytes], max_files: int, max_bytes: int) -> list[File]:
    """Every file in an archive. Only its table of contents is read, so a refusal is quick."""
    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise CannotRead("not a zip archive, or a damaged one") from None
    files, size = [], 0
    for member in archive.infolist():
        name = PurePosixPath(_member_name(member).replace("\\", "/"))
        if name.is_absolute() or ".." in name.parts or re.match("[A-Za-z]:/", str(name)):
            raise CannotRead(f"refused, because {str(name)[:80]} would lie outside its folder")
        if name.parts and not member.filename.endswith(("/", "\\")) and CLUTTER.isdisjoint(name.parts):
            files.append(File(name, partial(_member, archive, member)))
            size += member.file_size
    if len(files) > max_files or size > max_bytes:
        raise CannotRead(f"refused, because it holds more than {max_files:,} files or {max_bytes:,} bytes")
    return files


def _member_name(member: zipfile.ZipInfo) -> str:
    """macOS and `zip` write names in UTF-8 without setting the flag that says so."""
    return member.filename if member.flag_bits & 0x800 else decoded(member.filename.encode("cp437"))


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limit: int) -> bytes:
    _check_size(member.file_size, limit)
    if member.flag_bits & 1:
        raise CannotRead("locked with a password")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise CannotRead("compressed by an unusual method; zip it again with the default one")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)  # no more than it declared, whatever it really holds
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError):
        raise CannotRead("damaged inside its archive") from None


def gathered(files: Iterable[File]) -> Work:
    """Read the files that can be marked, those inside zips included, and list the rest."""
    work, count, size = Work({}, {}, []), 0, 0

    def take(file: File, depth: int) -> None:
        nonlocal count, size
        name, count = str(file.name), count + 1
        if count > MAX_FILES or size > MAX_BYTES:
            raise OverflowError
        if _NOT_WORK.search(name):
            return
        is_too_deep = kind(name) == ".zip" and depth == MAX_NESTING
        if kind(name) not in LIMITS or is_too_deep or file.name.stem.lower() == "readme":
            work.others[name] = 0
            with suppress(CannotRead):
                work.others[name] = zlib.crc32(file.load(MAX_BYTES))
            return
        content = b""
        try:
            content = file.load(LIMITS[kind(name)])
            size += len(content)
            if kind(name) == ".zip":
                for inner in in_zip(io.BytesIO(content), MAX_FILES, MAX_BYTES):
                    take(File(file.name / inner.name, inner.load), depth + 1)
            elif work.contents.setdefault(name, content) != content:  # a zip can hold one name twice
                work.contents[str(file.name.with_stem(f"{file.name.stem} ({count})"))] = content
        except CannotRead as cause:
            work.errors.append(f"{name}: {cause}")
            if content:
                work.others[name] = zlib.crc32(content)

    try:
        for file in files:
            take(file, 0)
    except OverflowError:
        return Work(
            {}, {}, [f"not read, because it holds more than {MAX_FILES:,} files or {MAX_BYTES:,} bytes"]
        )
    return work
