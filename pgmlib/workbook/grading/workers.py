"""Marking a class on all the cores that this process may use."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

from pgmlib.workbook.grading.downloads import Student
from pgmlib.workbook.grading.scripts import Script, script
from pgmlib.workbook.handin.files import gathered
from pgmlib.workbook.handin.program.running import RUNNER

STUDENTS_A_WORKER = 4  # with fewer, starting it costs more than it saves
AHEAD = 16  # students whose files are read ahead, for each worker


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # a container's share
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        count = min(count, -(-quota // period))
    return count


def scripts(students: Sequence[Student], seconds: float) -> Generator[Script, None, None]:
    """Each student's script, in order."""
    works = (gathered(student.files) for student in students)
    workers = min(cores(), len(students) // STUDENTS_A_WORKER, 32)
    if workers < 2:
        yield from (script(work, seconds) for work in works)
        return
    before = set(multiprocessing.active_children())
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _listen) as pool:
        waiting: deque[Future[Script]] = deque()
        try:
            for work in works:
                waiting.append(pool.submit(script, work, seconds))
                while waiting and (waiting[0].done() or len(waiting) > AHEAD * workers):
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        except BaseException:
            for worker in set(multiprocessing.active_children()) - before:
                worker.terminate()
            raise


def _listen() -> None:
    """Ctrl-C is for the main process. A worker that it ends, or leaves behind, ends the student's program too."""

    def stop(*_: object) -> None:
        RUNNER.abandon()
        os._exit(1)

    def outlive_nobody() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        stop()

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, stop)
    threading.Thread(target=outlive_nobody, daemon=True).start()
