"""The process that runs students' files. It stands alone, and is given inputs but never the answers.

Each line on its standard input names a scratch folder, which holds `job.json`, `inputs-<call>.npz` and the student's
`work/`. On Linux it forks for each job, so that NumPy and SciPy are loaded once for a whole class; elsewhere it does
one job itself, and ends. `<call>.json` and `<call>.npz` are written as each call ends, so that what came before a
hang or a crash still counts.
"""

import __future__

import ast
import faulthandler
import importlib
import io
import json
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import IO, Any

MEMORY = 2 * 2**30
FILE_SIZE = 64 * 2**20
PRINTED = 2_000  # bytes kept of what each call prints
FORKS = sys.platform == "linux"


def statements(content: bytes) -> list[ast.stmt]:
    """A file's top-level statements, without the `%magic` and `!shell` lines that a notebook's export leaves."""
    lines = decode_source(content).split("\n")
    for _ in range(50):
        try:
            return ast.parse("\n".join(lines)).body
        except SyntaxError as error:
            i = min(error.lineno or 1, len(lines)) - 1
            if not lines[i].lstrip().startswith(("%", "!")):
                raise
            indent = lines[i].removesuffix(lines[i].lstrip())
            lines[i] = indent + ("pass" if indent else "raise SyntaxError('this works only in a notebook')")
    return ast.parse("\n".join(lines)).body


def load(path: Path, module: ModuleType, skip: Collection[int] = ()) -> Iterator[BaseException]:
    """Run a file one statement at a time, and yield the error of each that fails, so that the rest still runs.

    The statements that hold a line in `skip` are left out.
    """
    module.__file__ = str(path)
    for statement in statements(path.read_bytes()):
        if any(statement.lineno <= line <= (statement.end_lineno or 0) for line in skip):
            continue
        parts = [statement]
        if isinstance(statement, ast.Import):
            parts = [ast.copy_location(ast.Import([name]), statement) for name in statement.names]
        for part in parts:
            lazy = vars(module).get("annotations") is __future__.annotations
            flags = __future__.annotations.compiler_flag * lazy
            try:
                exec(compile(ast.Module([part], []), str(path), "exec", flags), vars(module))
            except (Exception, SystemExit) as error:
                yield error


class Printed(io.RawIOBase):
    """Stands for the standard output, and keeps the beginning of what is written to it."""

    def __init__(self, path: Path) -> None:
        self.path, self.room = path, PRINTED

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if self.room > 0:
            with self.path.open("ab") as file:
                self.room -= file.write(data[: self.room])
        return len(data)


def run_job(folder: Path, job: dict[str, Any]) -> None:
    import numpy as np

    source = folder / "work" / "baum_welch.py"
    os.chdir(source.parent)
    sys.path.append(str(source.parent))  # last, so that a student's random.py does not stand for Python's
    for package in "pgmlib", "solutions":  # these hold the answer
        sys.modules[package] = None  # type: ignore[assignment]
    np.random.seed(0)
    for descriptor in 0, 1:
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    sys.stdin = io.StringIO()
    module = sys.modules["baum_welch"] = ModuleType("baum_welch")

    def failure(error: BaseException) -> dict[str, Any]:
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(source)
        ]
        line = frames[-1].lineno if frames else getattr(error, "lineno", None)
        text = error.msg if isinstance(error, SyntaxError) else str(error)
        return {
            "error": type(error).__name__,
            "text": text.replace(str(source.parent), ".")[:300],
            "line": line,
        }

    def attempt(name: str, action: Callable[[], dict[str, Any]]) -> None:
        printed = Printed(folder / f"{name}.txt")
        sys.stdout = io.TextIOWrapper(printed, "utf-8", "replace", write_through=True)
        try:
            outcome = action()
        except BaseException as error:
            outcome = failure(error)
        (folder / f"{name}.json").write_text(json.dumps(outcome))

    def call(name: str, function: str) -> dict[str, Any]:
        with np.load(folder / f"inputs-{name}.npz") as stored:
            inputs = dict(stored)
        given = {key: array.copy() for key, array in inputs.items()}
        returned = getattr(module, function)(*given.values())
        parts = [] if returned is None else returned if isinstance(returned, tuple | list) else [returned]
        arrays = [np.asarray(part, dtype=float) for part in parts[:9]]
        np.savez(folder / f"{name}.npz", *[a if a.size <= 10**5 else np.zeros(0) for a in arrays])
        changed = [key for key in inputs if not np.array_equal(inputs[key], given[key])]
        return {"shapes": [a.shape for a in arrays], "changed": changed}

    with (folder / "stack.txt").open("w") as stack:
        set_limits(job["seconds"], job["clock"], stack)
        attempt(
            "import", lambda: {"skipped": [failure(error) for error in load(source, module, job["skip"])]}
        )
        for name, function in job["calls"]:
            attempt(name, lambda: call(name, function))  # noqa: B023


def set_limits(seconds: float, clock: float, stack: IO[str]) -> None:
    """Each limit writes where the program was, and ends it. No `except` can catch one."""
    faulthandler.enable(stack)
    faulthandler.dump_traceback_later(clock, exit=True, file=stack)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_FSIZE, (FILE_SIZE, FILE_SIZE))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if hasattr(signal, "setitimer"):
        faulthandler.register(signal.SIGPROF, stack, all_threads=False, chain=True)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        return

    def watch(end: float) -> None:  # Windows has no timer for processor time
        while time.process_time() < end:
            time.sleep(0.05)
        print("Stack", file=stack, flush=True)
        faulthandler.dump_traceback(stack)
        os._exit(1)

    threading.Thread(target=watch, args=[time.process_time() + seconds], daemon=True).start()


def serve() -> None:
    sys.path[:] = json.loads(sys.argv[1])
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    for line in sys.stdin:
        folder = Path(json.loads(line))
        job = json.loads((folder / "job.json").read_text())
        for library in job["libraries"]:  # before the limits start: a first pyplot scans all the fonts
            with suppress(Exception):
                importlib.import_module(library)
        if not FORKS or not (child := os.fork()):
            try:
                if FORKS:
                    os.setpgid(0, 0)
                    signal.signal(signal.SIGTERM, signal.SIG_DFL)
                run_job(folder, job)
            finally:
                os._exit(0)
        try:
            os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
        finally:
            os.kill(child, signal.SIGKILL)
            with suppress(ProcessLookupError):
                os.killpg(child, signal.SIGKILL)  # and whatever it started
            os.waitpid(child, 0)
        print("done", flush=True)


if __name__ == "__main__":
    serve()
