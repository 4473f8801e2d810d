"""Running a student's functions in a child process, in a scratch folder, under a time limit."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pgmlib.arrays import Array

INHERITED = "PATH", "HOME", "USERPROFILE", "SYSTEMROOT", "LD_LIBRARY_PATH", "LANG", "OPENBLAS_CORETYPE"
SETTINGS = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "MPLBACKEND": "Agg"}
GRACE = 3  # seconds for starting up, and for the child's own watchdog to say where it was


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
    """The name of the exception, or "timeout", or "crash"."""
    text: str = ""
    line: int | None = None


def run(source: bytes, calls: list[Call], seconds: float) -> dict[str, Outcome]:
    """The outcome of the import (as "import"), and of each call up to the one that stopped the process."""
    with tempfile.TemporaryDirectory(prefix="pgmlib-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch).resolve()
        (folder / "baum_welch.py").write_bytes(source)
        for call in calls:
            np.savez(folder / f"inputs-{call.name}.npz", **call.inputs)  # type: ignore[arg-type]
        here = {"", os.getcwd()}
        job = {
            "path": [p for p in sys.path if p not in here],
            "seconds": seconds,
            "calls": [c[:2] for c in calls],
        }
        (folder / "job.json").write_text(json.dumps(job))
        timed_out = _wait_for_child(folder, seconds + GRACE)

        outcomes: dict[str, Outcome] = {}
        for name in ["import", *(call.name for call in calls)]:
            outcomes[name] = _collect(folder, name) or _stopped(folder, timed_out)
            if outcomes[name].error in ("timeout", "crash") or outcomes["import"].error:
                break
        return outcomes


def _wait_for_child(folder: Path, seconds: float) -> bool:
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ} | SETTINGS
    command = [sys.executable, "-I", "-X", "utf8", str(Path(__file__).with_name("child.py"))]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    ) as child:
        try:
            child.wait(seconds)
            return False
        except subprocess.TimeoutExpired:
            return True
        finally:
            child.kill()
            if sys.platform != "win32":
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(child.pid, signal.SIGKILL)  # and whatever it started


def _collect(folder: Path, name: str) -> Outcome | None:
    try:
        said = json.loads((folder / f"{name}.json").read_text())
        if "shapes" not in said:
            return Outcome(**said)
        with np.load(folder / f"{name}.npz", allow_pickle=False) as stored:
            return Outcome(tuple(stored.values()), tuple(map(tuple, said["shapes"])), tuple(said["changed"]))
    except (OSError, ValueError, TypeError, EOFError, zipfile.BadZipFile):
        return None


def _stopped(folder: Path, timed_out: bool) -> Outcome:
    """Why the process ended early, from the stack that it left."""
    stack = ""
    with suppress(OSError):
        stack = (folder / "stack.txt").read_text(errors="replace")
    line = re.search(r'baum_welch\.py", line (\d+)', stack)
    error = "timeout" if timed_out or stack.startswith("Timeout") else "crash"
    return Outcome(error=error, line=int(line[1]) if line else None)
