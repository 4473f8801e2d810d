"""What a student or a grader waits for."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from textwrap import indent

from benchmarks.harness import duration, timed
from pgmlib.workbook import check, practice
from pgmlib.workbook.course import TASKS
from pgmlib.workbook.exercises import KINDS
from pgmlib.workbook.texts import SOLUTIONS, questions

PGMLIB = sys.executable, "-m", "pgmlib"
SCIPY_DENSITY = """    from scipy.stats import multivariate_normal as normal
    emission = np.array([[[normal.pdf(x, mu[i], sigma2[i]) for i in range(M)] for x in row] for row in X])
    alpha = np.zeros("""
TWENTY_STEPS = r"""
\begin{align*}
\alpha_t(j) &= p(x_{1:t}, z_t = j) = \sum_i p(x_{1:t}, z_{t-1} = i, z_t = j) \\
&= \sum_i p(x_t \mid z_t = j, z_{t-1} = i, x_{1:t-1}) p(z_t = j, z_{t-1} = i, x_{1:t-1}) \\
&= p(x_t \mid z_t = j) \sum_i p(z_t = j \mid z_{t-1} = i) p(z_{t-1} = i, x_{1:t-1}) \\
&= p(x_t \mid z_t = j) \sum_i a_{ij} \alpha_{t-1}(i) \\
\beta_t(i) &= p(x_{t+1:T} \mid z_t = i) = \sum_j p(x_{t+1:T}, z_{t+1} = j \mid z_t = i) \\
&= \sum_j p(x_{t+2:T} \mid z_{t+1} = j) p(x_{t+1} \mid z_{t+1} = j) p(z_{t+1} = j \mid z_t = i) \\
&= \sum_j \beta_{t+1}(j) p(x_{t+1} \mid z_{t+1} = j) a_{ij} \\
p(x) &= \sum_z p(x, z) = \sum_i p(x, z_T = i) = \sum_i \alpha_T(i) = \sum_i \alpha_t(i) \beta_t(i) \\
\gamma_t(i) &= p(z_t = i \mid x) = \frac{p(x, z_t = i)}{p(x)} = \frac{\alpha_t(i) \beta_t(i)}{p(x)} \\
\xi(z_{t-1}, z_t) &= p(z_{t-1}, z_t \mid x) = \frac{p(x, z_{t-1}, z_t)}{p(x)} \\
&= \frac{\alpha(z_{t-1}) p(z_t \mid z_{t-1}) p(x_t \mid z_t) \beta(z_t)}{p(x)} \\
&\propto \alpha(z_{t-1}) p(z_t \mid z_{t-1}) p(x_t \mid z_t) \beta(z_t)
\end{align*}
"""


def command(*words: str | Path, repeats: int = 5) -> str:
    run = partial(subprocess.run, words, check=True, capture_output=True)
    return duration(median(timed(run)[0] for _ in range(repeats)))


def workbook() -> Iterator[str]:
    key = {number: q.answer for number, q in questions().items() if q.answer}
    yield "| work | time | goal |\n|---|---|---|"
    yield f"| `import pgmlib`, with Python's own start | {command(sys.executable, '-c', 'import pgmlib')} | 0.5 s |"
    first = {number: timed(partial(check, number, answer))[0] for number, answer in key.items()}
    yield f"| the first `check` of a bound, which loads SymPy | {duration(first.pop('3.1.4'))} | 100 ms |"
    yield f"| the slowest first `check` of any other short answer | {duration(max(first.values()))} | 100 ms |"
    slowest = max(timed(partial(practice, kind, seed))[0] for kind in KINDS for seed in range(1000, 1020))
    yield f"| the slowest of 140 `practice` problems | {duration(slowest)} | |"
    for name, text in {
        "all true": TWENTY_STEPS,
        "one false": TWENTY_STEPS.replace("a_{ij}", "a_{ji}", 1),
    }.items():
        seconds, result = timed(partial(check, "4.3", text))
        assert len(result.steps) == 20 and all(step.verdict != "unchecked" for step in result.steps)
        yield f"| `check` of a derivation of twenty steps, {name} | {duration(seconds)} | 1 s |"
    slowest = max(
        timed(partial(check, n, q.solution))[0] for n, q in questions().items() if TASKS[n].kind.is_prose
    )
    yield f"| the slowest `check` of a whole written solution | {duration(slowest)} | |"
    with tempfile.TemporaryDirectory() as scratch:
        one = write_class(Path(scratch) / "one", 1) / "0"
        (one / "short.txt").write_text("".join(f"{n}: {answer}\n" for n, answer in key.items()), "utf-8")
        yield f"| `pgmlib check` on a sheet of short answers | {command(*PGMLIB, 'check', one / 'short.txt')} | 1.5 s |"
        yield f"| `pgmlib check` on a sheet with five proofs | {command(*PGMLIB, 'check', one / 'answers.txt')} | |"
        yield f"| `pgmlib check` on a `baum_welch.py` | {command(*PGMLIB, 'check', one / 'baum_welch.py')} | |"
        for size, goal in (100, "30 s"), (1_000, "300 s"):
            folder = write_class(Path(scratch) / str(size), size)
            yield f"| `pgmlib grade` on {size:,} students | {grading(folder)} | {goal} |"


def write_class(folder: Path, size: int) -> Path:
    """Each student hands in the key, the written solutions as proofs, and a program that calls SciPy in a loop."""
    program = (SOLUTIONS / "baum_welch.py").read_text("utf-8")
    for student in range(size):
        (own := folder / str(student)).mkdir(parents=True)
        sheet = ""
        for number, q in questions().items():
            if q.answer:
                sheet += f"{number}: {q.answer}\n"
            elif q.points and TASKS[number].kind.is_prose:  # signed, so that no two are the same text
                sheet += f"{number}: By student {student}.\n{indent(q.solution, '    ')}\n"
        (own / "answers.txt").write_text(sheet, "utf-8")
        (own / "baum_welch.py").write_text(
            program.replace("    alpha = np.zeros(", SCIPY_DENSITY, 1), "utf-8"
        )
    return folder


def grading(folder: Path) -> str:
    """The wait, the processor time of all the processes, and the memory of the largest."""
    words = [*PGMLIB, "grade", str(folder), "--csv", f"{folder}.csv"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        seconds, (_, status, usage) = timed(partial(os.wait4, process.pid, 0))
    assert status == 0
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{duration(seconds)} ({duration(usage.ru_utime + usage.ru_stime)} of processor time, {megabytes:.0f} MB)"
