"""Forward-backward: the posteriors of an HMM's states, by the handout's scaled recursion."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pgmlib.arrays import Array, read_only
from pgmlib.hmm.compiling import compiled, helper, in_any_order
from pgmlib.hmm.log_space import log_passes
from pgmlib.hmm.model import HMM, observations
from pgmlib.results import brief

# Scaling loses whatever falls below about 1e-300 in one step. If no predicted probability and no r_t is below
# SAFE, that loss is at most 1e-20 of any later prediction, so it cannot matter whatever data follow.
SAFE = 1e-140


@dataclass(frozen=True, eq=False, repr=False)
class Posterior:
    """What the model says of the states behind one sequence."""

    gamma: Array
    """p(z_t = i | x), [T, M]."""
    log_likelihood: float
    """log p(x)."""
    _hmm: HMM
    _x: Array

    @cached_property
    def xi(self) -> Array:
        """p(z_t = i, z_t+1 = j | x), [T - 1, M, M]. It is large, so it is computed when first read."""
        return read_only(e_step(self._hmm, self._x, np.array((0, len(self._x))), every_xi=True)[1])

    def __repr__(self) -> str:
        return f"log-likelihood = {self.log_likelihood:.6g}\ngamma = {brief(self.gamma)}"


def forward_backward(hmm: HMM, x: Any) -> Posterior:
    """The posteriors gamma and xi, and the log-likelihood, for one sequence."""
    x = observations(hmm, x)
    gamma, _, log_likelihood = e_step(hmm, x, np.array((0, len(x))))
    return Posterior(read_only(gamma), log_likelihood, hmm, x)


@helper
def alpha_beta(pi: Array, A: Array, end: Array, b: Array, gamma: Array, xi: Array) -> float:
    """The handout's six steps, with b[t, j] = p(x_t | z_t = j). Fill γ and ξ, and return log p(x)."""
    T, M = b.shape
    alpha, r, predicted, into = np.empty((T, M)), np.empty(T), pi.copy(), A.T.copy()
    for t in range(T):  # steps 1 and 2: α_t(j) = b_t(j) Σ_i α_t-1(i) a_ij / r_t, which sums to 1
        r[t] = dot(b[t], predicted)
        for j in range(M):
            alpha[t, j] = b[t, j] * predicted[j] / r[t]
        for j in range(M):
            predicted[j] = dot(alpha[t], into[j])  # the sum over i for the next step; into[j, i] is a_ij
        if unsafe(r[t], predicted):
            return math.nan
    stopping = dot(alpha[-1], end)  # 1, unless the model has an end state
    beta, ahead = end / stopping, np.empty(M)  # step 3: β_T = 1
    for t in range(T - 1, -1, -1):
        for j in range(M):
            ahead[j] = b[t, j] * beta[j] / r[t]
            gamma[t, j] = alpha[t, j] * beta[j]  # step 5: γ_t = α_t β_t
        if t > 0:
            slot = t - 1 if len(xi) > 1 else 0  # a fit needs only Σ_t ξ_t, so it gives ξ a single slot
            for i in range(M):
                beta[i] = dot(A[i], ahead)  # step 4: β_t-1(i) = Σ_j a_ij b_t(j) β_t(j) / r_t
                for j in range(M):  # step 6: ξ_t(i, j) = α_t-1(i) a_ij b_t(j) β_t(j) / r_t
                    xi[slot, i, j] += alpha[t - 1, i] * A[i, j] * ahead[j]
    return np.log(r).sum() + math.log(stopping) if stopping >= SAFE else math.nan


@in_any_order
def dot(u: Array, v: Array) -> float:
    """Σ_i u_i v_i. For a few states this is far quicker than a call to BLAS."""
    total = 0.0
    for i in range(len(u)):
        total += u[i] * v[i]
    return total


@helper
def unsafe(r: float, predicted: Array) -> bool:
    """Whether a state is about to be lost to underflow, although later data could prove it right."""
    found = not r >= SAFE
    for j in range(len(predicted)):
        found |= predicted[j] < SAFE
    return found


@compiled
def _in_turn(pi: Array, A: Array, end: Array, b: Array, starts: Array, gamma: Array, xi: Array) -> float:
    """`alpha_beta` on each sequence, with no return to Python between them."""
    total = 0.0
    for first, stop in zip(starts, starts[1:]):
        total += alpha_beta(pi, A, end, b[first:stop], gamma[first:stop], xi)
    return total


@compiled
def _subtract_peaks(table: Array) -> float:
    """Take each row's largest entry from the row, and return their sum. NumPy is slow on short rows."""
    total = 0.0
    for t in range(len(table)):
        peak = -math.inf
        for i in range(table.shape[1]):
            peak = max(peak, table[t, i])
        for i in range(table.shape[1]):
            table[t, i] -= peak
        total += peak
    return total


def e_step(hmm: HMM, x: Array, starts: Array, every_xi: bool = False) -> tuple[Array, Array, float]:
    """γ, ξ (summed over time, unless `every_xi`) and the log-likelihood of sequences laid end to end in x."""
    log_b = hmm.emission.log_likelihoods(x)
    log_scale = _subtract_peaks(log_b)  # a common factor in a row changes neither γ nor ξ
    b = np.exp(log_b, out=log_b)
    gamma = b  # to save a table: each entry of b is read for the last time before that of γ is written
    xi = np.zeros((len(x) - 1 if every_xi else 1, *hmm.A.shape))
    log_likelihood = log_scale + _in_turn(*hmm.chain, b, starts, gamma, xi)
    if math.isnan(log_likelihood):  # scaling was not safe, so start again in logarithms
        log_b, log_likelihood, xi[:] = hmm.emission.log_likelihoods(x), 0.0, 0
        for n, steps in enumerate(map(slice, starts, starts[1:])):
            log_likelihood += log_passes(*hmm.log_chain, log_b[steps], gamma[steps], xi)
            if not log_likelihood > -math.inf:
                name = f"sequence {n}" if len(starts) > 2 else "the sequence"
                raise ValueError(f"{name} has probability zero: no path of states can emit it")
    return gamma, xi, log_likelihood
