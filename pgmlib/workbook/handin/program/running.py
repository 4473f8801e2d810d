"""Running a student's functions in a process of their own, in a scratch folder, under a time limit."""

import atexit
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import zipfile
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pgmlib.arrays import Array
from pgmlib.workbook.handin.program.sources import Program

INHERITED = (
    "PATH", "HOME", "LANG", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "MPLCONFIGDIR", "XDG_CACHE_HOME", "TMPDIR",
    "USERPROFILE", "SYSTEMROOT", "WINDIR", "LOCALAPPDATA", "TEMP",
)  # fmt: skip
SETTINGS = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "MPLBACKEND": "Agg"}
CLOCK = (
    12  # times the limit on processor time: enough for a busy machine, and it ends a program that only waits
)
START = 120  # seconds for loading the libraries, which count against neither limit
LIBRARIES = {
    "scipy.stats": r"scipy\b.{0,80}\bstats\b",
    "scipy.special": r"scipy\b.{0,80}\bspecial\b",
    "scipy.linalg": r"scipy\b.{0,80}\blinalg\b",
    "matplotlib.pyplot": r"pyplot|pylab|seaborn",
}
"""What is loaded beforehand, for a file that mentions it."""
TIMEOUT, STALLED, CRASH = STOPS = "timeout", "stalled", "crash"


class Call(NamedTuple):
    name: str
    function: str
    inputs: Mapping[str, Array]


class Outcome(NamedTuple):
    """What one call returned, or how it failed."""

    outputs: tuple[Array, ...] = ()
    shapes: tuple[tuple[int, ...], ...] = ()
    changed: tuple[str, ...] = ()
    error: str = ""
    """The name of the exception, or one of `STOPS`."""
    text: str = ""
    line: int | None = None
    printed: str = ""
    skipped: tuple["Outcome", ...] = ()
    """For the import: the top-level statements that failed, and were passed over."""


def run(
    program: Program, calls: list[Call], seconds: float, skip: Collection[int] = ()
) -> dict[str, Outcome]:
    """The outcome of the import (as "import"), and of each call up to the one that stopped the process."""
    with tempfile.TemporaryDirectory(prefix="pgmlib-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch).resolve()
        files = {**program.helpers, "baum_welch.py": program.source}
        for name, content in files.items():
            (folder / "work" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "work" / name).write_bytes(content)
        for call in calls:
            np.savez(folder / f"inputs-{call.name}.npz", **call.inputs)  # type: ignore[arg-type]
        code = b"\n".join(files.values())
        mentioned = [name for name, sign in LIBRARIES.items() if re.search(sign.encode(), code)]
        job = {
            "libraries": ["numpy", "numpy.random", *mentioned],
            "seconds": seconds,
            "clock": CLOCK * seconds,
            "skip": list(skip),
            "calls": [call[:2] for call in calls],
        }
        (folder / "job.json").write_text(json.dumps(job))
        RUNNER.do(folder, START + CLOCK * seconds)

        outcomes: dict[str, Outcome] = {}
        for name in ["import", *(call.name for call in calls)]:
            outcome = _collect(folder, name) or _stopped(folder, outermost=name == "import")
            outcomes[name] = outcome._replace(printed=_text(folder / f"{name}.txt"))
            if outcome.error in STOPS or outcomes["import"].error:
                break
        return outcomes


class Runner:
    """Keeps `child.py` running between jobs, and starts it again when it has ended."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[str] | None = None
        self.folder: Path | None = None
        self.lock = threading.Lock()

    def do(self, folder: Path, patience: float) -> None:
        with self.lock:
            self.folder = folder
            if not self.process or self.process.poll() is not None:
                self.stop()
                self.process = self._start()
            assert self.process.stdin and self.process.stdout
            alarm, is_idle = threading.Timer(patience, self.process.terminate), False
            alarm.daemon = True
            try:
                alarm.start()
                print(json.dumps(str(folder)), file=self.process.stdin, flush=True)
                is_idle = bool(self.process.stdout.readline())
                if not is_idle:  # it does not fork, and is doing the job itself
                    self.process.wait()
            finally:
                alarm.cancel()
                if not is_idle:
                    self.stop()

    def _start(self) -> subprocess.Popen[str]:
        path = json.dumps([entry for entry in sys.path if entry not in ("", os.getcwd())])
        return subprocess.Popen(
            [sys.executable, "-I", "-X", "utf8", str(Path(__file__).with_name("child.py")), path],
            cwd=tempfile.gettempdir(),
            env={name: os.environ[name] for name in INHERITED if name in os.environ} | SETTINGS,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            start_new_session=True,
        )

    def abandon(self) -> None:
        """For a process that is about to end in the middle of a job."""
        if self.process:
            self.process.terminate()
        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)

    def stop(self) -> None:
        process, self.process = self.process, None
        if process:
            with process:
                process.terminate()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(2)
                process.kill()
                if sys.platform != "win32":
                    with suppress(ProcessLookupError, PermissionError):
                        os.killpg(process.pid, signal.SIGKILL)  # and whatever it started


RUNNER = Runner()
atexit.register(RUNNER.stop)


def _collect(folder: Path, name: str) -> Outcome | None:
    try:
        said = json.loads((folder / f"{name}.json").read_text())
        if "skipped" in said:
            return Outcome(skipped=tuple(Outcome(**failure) for failure in said["skipped"]))
        if "shapes" not in said:
            return Outcome(**said)
        with np.load(folder / f"{name}.npz", allow_pickle=False) as stored:
            return Outcome(tuple(stored.values()), tuple(map(tuple, said["shapes"])), tuple(said["changed"]))
    except (OSError, ValueError, TypeError, EOFError, zipfile.BadZipFile):
        return None


def _stopped(folder: Path, outermost: bool) -> Outcome:
    """Why the process ended early, and at which of the student's lines, from the stack that it left."""
    stack = _text(folder / "stack.txt")
    lines = re.findall(r'baum_welch\.py", line (\d+)', stack)
    error = TIMEOUT if stack.startswith("Stack") else STALLED if stack.startswith("Timeout") else CRASH
    return Outcome(error=error, line=int(lines[-1 if outermost else 0]) if lines else None)


def _text(path: Path) -> str:
    try:
        return path.read_text("utf-8", errors="replace")
    except OSError:
        return ""
