"""What a student or a grader waits for."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.harness import duration, timed
from pgmlib.workbook import check, practice
from pgmlib.workbook.exercises import KINDS
from pgmlib.workbook.texts import SOLUTIONS, questions

PGMLIB = Path(sys.executable).with_name("pgmlib")
SCIPY_DENSITY = """    from scipy.stats import multivariate_normal as normal
    emission = np.array([[[normal.pdf(x, mu[i], sigma2[i]) for i in range(M)] for x in row] for row in X])
    alpha = np.zeros("""


def command(*words: str | Path, repeats: int = 5) -> str:
    run = partial(subprocess.run, words, check=True, capture_output=True)
    return duration(median(timed(run)[0] for _ in range(repeats)))


def workbook() -> Iterator[str]:
    key = {number: q.answer for number, q in questions().items() if q.answer}
    program = (
        (SOLUTIONS / "baum_welch.py").read_text("utf-8").replace("    alpha = np.zeros(", SCIPY_DENSITY, 1)
    )
    yield f"| `import pgmlib`, with Python's own start | {command(sys.executable, '-c', 'import pgmlib')} | 0.5 s |"
    slowest = max(timed(partial(check, *item))[0] for item in key.items())
    yield f"| the slowest first `check` of a short answer, without its figure | {duration(slowest)} | 100 ms |"
    slowest = max(timed(partial(practice, kind, seed))[0] for kind in KINDS for seed in range(1000, 1020))
    yield f"| the slowest of 140 `practice` problems | {duration(slowest)} | |"
    with tempfile.TemporaryDirectory() as scratch:
        first = Path(scratch) / "class" / "0"
        first.mkdir(parents=True)
        (first / "answers.txt").write_text("".join(f"{number}: {answer}\n" for number, answer in key.items()))
        (first / "baum_welch.py").write_text(program, "utf-8")
        for student in range(1, 100):
            shutil.copytree(first, first.with_name(str(student)))
        yield f"| `pgmlib check` on a whole sheet | {command(PGMLIB, 'check', first / 'answers.txt')} | 1.5 s |"
        yield f"| `pgmlib check` on a `baum_welch.py` | {command(PGMLIB, 'check', first / 'baum_welch.py')} | |"
        grade = command(PGMLIB, "grade", first.parent, "--csv", Path(scratch) / "marks.csv", repeats=1)
        yield f"| `pgmlib grade` on 100 students | {grade} | 120 s |"
