"""The recursions that run on logarithms: Viterbi, and the posteriors of a sequence that defeats scaling."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from pgmlib.arrays import Array, read_only
from pgmlib.hmm.compiling import compiled, helper
from pgmlib.hmm.model import HMM, observations
from pgmlib.results import brief


@dataclass(frozen=True, eq=False, repr=False)
class BestPath:
    """A likeliest sequence of states."""

    path: Array
    """The state at each step, [T]."""
    log_probability: float
    """log p(x, path)."""

    def __repr__(self) -> str:
        return f"path = {brief(self.path)}\nlog p(x, path) = {self.log_probability:.6g}"


def viterbi(hmm: HMM, x: Any) -> BestPath:
    """A likeliest path of states for one sequence."""
    x = observations(hmm, x)
    path, log_probability = best_path(*hmm.log_chain, hmm.emission.log_likelihoods(x))
    if not log_probability > -math.inf:
        raise ValueError("x has probability zero: no path of states can emit it")
    return BestPath(read_only(path), log_probability)


@compiled
def best_path(log_pi: Array, log_A: Array, log_end: Array, log_b: Array) -> tuple[Array, float]:
    """Max-sum along the chain, and then back-tracking. Return the path and log p(x, path)."""
    T, M = log_b.shape
    omega = np.empty((T, M))  # the log weight of the best path to state j at time t, less `taken_out`
    arriving, taken_out = log_pi.copy(), 0.0
    for t in range(T):  # ω_t(j) = log b_t(j) + max_i (ω_t-1(i) + log a_ij)
        taken_out += observe(arriving, log_b[t], omega[t])
        arriving[:] = -math.inf
        for i in range(M):
            for j in range(M):
                arriving[j] = max(arriving[j], omega[t, i] + log_A[i, j])
    path = np.empty(T, np.int64)
    path[-1], last = best_of(omega[-1], log_end)
    for t in range(T - 2, -1, -1):  # the state from which the best path reached the next one
        path[t], _ = best_of(omega[t], log_A[:, path[t + 1]])
    return path, taken_out + last


@helper
def best_of(u: Array, v: Array) -> tuple[int, float]:
    """The i at which u_i + v_i is greatest, and that sum."""
    best, peak = 0, -math.inf
    for i in range(len(u)):
        if u[i] + v[i] > peak:
            best, peak = i, u[i] + v[i]
    return best, peak


@helper
def observe(arriving: Array, log_b: Array, out: Array) -> float:
    """Put `arriving + log_b` in `out`, shifted so that the best is 0. Return the shift.

    The two terms are shifted apart, or a far outlier's huge log density would swallow the other one.
    """
    best, peak = best_of(arriving, log_b)
    for j in range(len(out)):
        out[j] = (arriving[j] - arriving[best]) + (log_b[j] - log_b[best])
    return peak


@compiled
def log_passes(log_pi: Array, log_A: Array, log_end: Array, log_b: Array, gamma: Array, xi: Array) -> float:
    """What `alpha_beta` gives, by a route that cannot underflow and is several times slower.

    Going back, ξ_t(i, j) = γ_t(j) p(z_t-1 = i | z_t = j, x_1..t-1), and γ_t-1 is its sum over j. These are
    probabilities, so they need no logarithms.
    """
    T, M = log_b.shape
    log_alpha, arriving, share, log_likelihood = np.empty((T, M)), log_pi.copy(), np.empty(M), 0.0
    for t in range(T):
        log_likelihood += observe(arriving, log_b[t], log_alpha[t])
        for j in range(M):
            arriving[j] = log_sum(log_alpha[t], log_A[:, j], share)
    gamma[:] = 0
    log_likelihood += log_sum(log_alpha[-1], log_end, gamma[-1])
    for t in range(T - 1, 0, -1):
        for j in range(M):
            if gamma[t, j] > 0:
                log_sum(log_alpha[t - 1], log_A[:, j], share)
                for i in range(M):
                    gamma[t - 1, i] += gamma[t, j] * share[i]
                    xi[min(t, len(xi)) - 1, i, j] += gamma[t, j] * share[i]
    return log_likelihood


@helper
def log_sum(u: Array, v: Array, share: Array) -> float:
    """log Σ_i exp(u_i + v_i). Each term's share of the sum is put in `share`."""
    (_, peak), total = best_of(u, v), 0.0
    for i in range(len(u)):
        gap = u[i] + v[i] - peak
        share[i] = math.exp(gap) if gap > -745 else 0.0
        total += share[i]
    for i in range(len(u)):
        share[i] /= total
    return peak + math.log(total)
