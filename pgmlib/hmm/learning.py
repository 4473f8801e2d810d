"""Fitting an HMM by expectation-maximisation."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from pgmlib.arrays import Array, read_only
from pgmlib.checks import stopping_rule
from pgmlib.hmm.emissions import Gaussian, reestimated
from pgmlib.hmm.model import HMM, observations
from pgmlib.hmm.trellis import e_step

QUIET_SECONDS = 2.0


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """The outcome of Baum-Welch."""

    hmm: HMM
    log_likelihoods: Array
    """The total log-likelihood at the start, and after each step."""
    converged: bool
    """Whether the last step gained less than `tol`. That marks a stationary point, not always the best."""

    def __repr__(self) -> str:
        verdict = "converged" if self.converged else "not converged"
        first, last, steps = self.log_likelihoods[0], self.log_likelihoods[-1], len(self.log_likelihoods) - 1
        return f"{verdict} after {steps} steps: log-likelihood {first:.6g} → {last:.6g}\n{self.hmm}"


def baum_welch(hmm: HMM, sequences: Iterable[Any], steps: int = 100, tol: float | None = 1e-6) -> Fit:
    """Improve `hmm` until a step gains less than `tol` in total log-likelihood, or for `steps` steps.

    The first axis of `sequences` counts sequences, which may differ in length: pass a lone one as `[x]`.
    A fit that takes more than two seconds shows its progress on standard error.
    """
    stopping_rule(steps, tol)
    x, starts = _end_to_end(hmm, sequences)
    floor = hmm.emission.floor(x)
    b, gamma = np.empty((2, len(x), len(hmm.pi)))
    history: list[float] = []
    for step in _with_progress(steps, history):
        xi_sum, log_likelihood = e_step(hmm, x, starts, b, gamma)
        converged = tol is not None and step > 0 and log_likelihood - history[-1] < tol
        history.append(log_likelihood)
        if converged or step == steps:
            break
        hmm = _m_step(hmm, x, starts, gamma, xi_sum, floor)
    return Fit(hmm, read_only(np.array(history)), bool(converged))


def _m_step(hmm: HMM, x: Array, starts: Array, gamma: Array, xi_sum: Array, floor: float) -> HMM:
    """Question 4.2: every probability is an expected count, normalised."""
    pi = gamma[starts[:-1]].mean(axis=0)
    emission = hmm.emission.refit(x, gamma, floor)
    if hmm.end is None:
        return HMM(pi, reestimated(xi_sum, hmm.A), emission)
    endings = gamma[starts[1:] - 1].sum(axis=0)
    rows = reestimated(np.column_stack([xi_sum, endings]), np.column_stack([hmm.A, hmm.end]))
    return HMM(pi, rows[:, :-1], emission, rows[:, -1])


def _end_to_end(hmm: HMM, sequences: Iterable[Any]) -> tuple[Array, Array]:
    """All the observations in one array, and where each sequence starts in it (and the last one stops)."""
    advice = "the first axis of `sequences` counts sequences, so pass a lone sequence as [x]"
    if isinstance(sequences, np.ndarray) and sequences.ndim == 3 and sequences.size:
        N, T, K = sequences.shape
        with suppress(ValueError):  # check a block all at once; if it fails, the code below says where
            return observations(hmm, sequences.reshape(N * T, K)), T * np.arange(N + 1)
    items = list(sequences) if isinstance(sequences, Iterable) else []
    if not items:
        raise ValueError(f"there is no sequence to fit; {advice}")
    try:
        checked = [observations(hmm, x, f"sequences[{n}]") for n, x in enumerate(items)]
    except ValueError as error:
        raise ValueError(f"{error}; {advice}" if "shape" in str(error) else str(error)) from None
    could_be_a_column = isinstance(sequences, np.ndarray) or isinstance(hmm.emission, Gaussian)
    if could_be_a_column and len(items) > 1 and all(np.shape(x) == (1,) for x in items):
        N = len(items)
        raise ValueError(
            f"shape ({N}, 1) is ambiguous: {advice}, or {N} sequences of length 1 as ({N}, 1, 1)"
        )
    return read_only(np.concatenate(checked)), np.cumsum([0, *map(len, checked)])


def _with_progress(steps: int, history: list[float]) -> Iterator[int]:
    """Count from 0 to `steps`; once the fit has proved long, keep one line of progress up to date."""
    began = last = time.monotonic()
    slowest, shown = 0.0, 0.0
    try:
        for step in range(steps + 1):
            yield step
            now = time.monotonic()
            slowest, last = max(slowest, now - last), now  # one slow step is only numba compiling
            if now - began - slowest > QUIET_SECONDS and now - shown > 0.25:
                line = f"\rBaum-Welch: step {step + 1} of at most {steps}, log-likelihood {history[-1]:.4f} "
                print(line, end="", file=sys.stderr, flush=True)
                shown = now
    finally:
        if shown:
            print(file=sys.stderr)
