"""Which Python files are a student's program, and which are its helpers."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pgmlib.workbook.handin.files import LIMITS, contents, kind

DEFINES_A_STEP = re.compile(rb"def [em]_step\b")
_IMPORT = re.compile(rb"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))")


class Program(NamedTuple):
    path: str
    source: bytes
    helpers: Mapping[str, bytes]
    """The Python files beside it that it imports, by their names from there."""


def _program(path: str, source: bytes, find: Callable[[str], Mapping[str, bytes]]) -> Program:
    """`find` gives the files of a module or a package that lies beside the program, if there is one."""
    helpers: dict[str, bytes] = {}
    seen, unread = {"baum_welch", "worked", "solutions", "pgmlib"}, [source]  # these may hold the answer
    while unread:
        clauses = b",".join(b"".join(match) for match in _IMPORT.findall(unread.pop())).decode()
        for name in set(re.findall(r"(?:^|,)\s*(\w{1,100})", clauses)) - seen:
            seen.add(name)
            helpers |= (found := find(name))
            unread += found.values()
    return Program(path, source, helpers)


def on_disk(path: Path) -> Program:
    def find(name: str) -> dict[str, bytes]:
        files = [*path.parent.glob(f"{name}.py"), *path.parent.glob(f"{name}/**/*.py")]
        return {file.relative_to(path.parent).as_posix(): contents(file, LIMITS[".py"]) for file in files}

    return _program(str(path), contents(path, LIMITS[".py"]), find)


def among(files: Mapping[str, bytes]) -> list[Program]:
    """Each file that may be the program: by its name, by what it defines, or as the only Python file."""
    code = {PurePosixPath(name): content for name, content in files.items() if kind(name) == ".py"}

    def find(folder: PurePosixPath, name: str) -> dict[str, bytes]:
        found = {}
        for path, content in code.items():
            if path.is_relative_to(folder / name):
                found[str(path.relative_to(folder))] = content
            elif path.parent == folder and re.fullmatch(rf"{name}(-\d+)?", path.stem):  # Canvas adds -1
                found[f"{name}.py"] = code.get(folder / f"{name}.py", content)
        return found

    named = [path for path in code if "baum" in path.name.lower()]
    others = [
        path for path in code if path not in named and (len(code) == 1 or DEFINES_A_STEP.search(code[path]))
    ]
    programs = {path: _program(str(path), code[path], partial(find, path.parent)) for path in named + others}
    imported = {path.parent / name for path, program in programs.items() for name in program.helpers}
    return [program for path, program in programs.items() if path in named or path not in imported]
