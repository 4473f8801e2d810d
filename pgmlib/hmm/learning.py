"""Fitting an HMM by expectation-maximisation."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from pgmlib.arrays import Array, read_only
from pgmlib.checks import stopping_rule
from pgmlib.hmm.emissions import Gaussian, reestimated
from pgmlib.hmm.model import HMM, observations
from pgmlib.hmm.posteriors import e_step

UNUSED = 0.01  # a state is unused if it is expected to emit less than this much of one observation
Watch = Callable[[int, float], object] | None


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """The outcome of Baum-Welch."""

    hmm: HMM
    log_likelihoods: Array
    """The total log-likelihood at the start, and after each step."""
    converged: bool
    """Whether the last step gained less than `tol` and no state collapsed. It may still not be the best fit."""
    collapsed: tuple[int, ...]
    """The states whose variance fell to the floor. Each sits on one value, where the likelihood has no bound."""
    unused: tuple[int, ...]
    """The states that explain no data."""

    def __repr__(self) -> str:
        verdict = "converged" if self.converged else "not converged"
        first, last, steps = self.log_likelihoods[0], self.log_likelihoods[-1], len(self.log_likelihoods) - 1
        lines = [f"{verdict} after {steps} steps: log-likelihood {first:.6g} → {last:.6g}"]
        lines += [f"state {i} has collapsed onto one value: the fit is not sound" for i in self.collapsed]
        lines += [f"state {i} is unused: it explains no data" for i in self.unused]
        return "\n".join([*lines, str(self.hmm)])


def baum_welch(
    hmm: HMM, sequences: Iterable[Any], steps: int = 100, tol: float | None = 1e-6, *, watch: Watch = None
) -> Fit:
    """Improve `hmm` until a step gains less than `tol` in total log-likelihood, or for `steps` steps.

    Pass a lone sequence as `[x]`. After each step, `watch` is called with its number and the log-likelihood.
    """
    stopping_rule(steps, tol)
    x, starts = end_to_end(hmm, sequences)
    floor = hmm.emission.floor(x)
    gamma, xi, log_likelihood = e_step(hmm, x, starts)
    history, settled = [log_likelihood], False
    while len(history) <= steps and not settled:
        hmm = m_step(hmm, x, starts, gamma, xi, floor)
        gamma, xi, log_likelihood = e_step(hmm, x, starts)
        settled = tol is not None and log_likelihood - history[-1] < tol
        history.append(log_likelihood)
        if watch:
            watch(len(history) - 1, log_likelihood)
    collapsed = tuple(np.flatnonzero(hmm.emission.collapsed(floor)).tolist())
    unused = tuple(np.flatnonzero(gamma.sum(axis=0) < UNUSED).tolist())
    return Fit(hmm, read_only(np.array(history)), bool(settled) and not collapsed, collapsed, unused)


def m_step(hmm: HMM, x: Array, starts: Array, gamma: Array, xi: Array, floor: float) -> HMM:
    """Every probability is an expected count, normalised: π_i ∝ Σ γ_1(i), and a_ij ∝ Σ_t ξ_t(i, j)."""
    pi, moves = gamma[starts[:-1]].mean(axis=0), xi.sum(axis=0)
    emission = hmm.emission.refit(x, gamma, floor)
    if hmm.end is None:
        return HMM(pi, reestimated(moves, hmm.A), emission)
    endings = gamma[starts[1:] - 1].sum(axis=0)  # stopping is one more move
    rows = reestimated(np.column_stack([moves, endings]), np.column_stack([hmm.A, hmm.end]))
    return HMM(pi, rows[:, :-1], emission, rows[:, -1])


def end_to_end(hmm: HMM, sequences: Iterable[Any]) -> tuple[Array, Array]:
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
