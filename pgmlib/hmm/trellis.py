"""Inference in an HMM: the posteriors of the states, and the likeliest path."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pgmlib.arrays import Array, read_only
from pgmlib.hmm.emissions import loops
from pgmlib.hmm.model import HMM, observations
from pgmlib.results import brief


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
        log_alpha = self._hmm.emission.log_likelihoods(self._x)
        loops().log_passes(
            *self._hmm.log_chain, log_alpha, np.empty_like(log_alpha), np.zeros(self._hmm.A.shape)
        )
        xi = log_alpha[:-1, :, None] + self._hmm.log_chain[1]  # in proportion to p(z_t | z_t+1, x_1..t)
        xi -= xi.max(axis=1, keepdims=True, initial=np.finfo(float).min)
        np.exp(xi, out=xi)
        xi *= self.gamma[1:, None, :] / np.maximum(xi.sum(axis=1, keepdims=True), 1)
        return read_only(xi)

    def __repr__(self) -> str:
        return f"log-likelihood = {self.log_likelihood:.6g}\ngamma = {brief(self.gamma)}"


@dataclass(frozen=True, eq=False, repr=False)
class BestPath:
    """A likeliest sequence of states."""

    path: Array
    """The state at each step, [T]."""
    log_probability: float
    """log p(x, path)."""

    def __repr__(self) -> str:
        return f"path = {brief(self.path)}\nlog p(x, path) = {self.log_probability:.6g}"


def forward_backward(hmm: HMM, x: Any) -> Posterior:
    """The posteriors gamma and xi, and the log-likelihood, for one sequence."""
    x = observations(hmm, x)
    b, gamma = np.empty((len(x), len(hmm.pi))), np.empty((len(x), len(hmm.pi)))
    _, log_likelihood = e_step(hmm, x, np.array((0, len(x))), b, gamma)
    return Posterior(read_only(gamma), log_likelihood, hmm, x)


def viterbi(hmm: HMM, x: Any) -> BestPath:
    """A likeliest path of states for one sequence."""
    x = observations(hmm, x)
    path = np.empty(len(x), dtype=np.int64)
    log_probability = loops().best_path(*hmm.log_chain, hmm.emission.log_likelihoods(x), path)
    if log_probability == -math.inf:
        raise ValueError("x has probability zero: no path of states can emit it")
    return BestPath(read_only(path), log_probability)


def e_step(hmm: HMM, x: Array, starts: Array, b: Array, gamma: Array) -> tuple[Array, float]:
    """Fill gamma for sequences laid end to end in x. Return the sum of the xi, and the log-likelihood.

    `b` is working space of the same shape as gamma, so that every step of a fit can use the same two tables.

    The handout's scaled recursion is the fast route. It stops if a state is about to be lost to underflow,
    since later data could prove that state right, and then the log-space route takes over.
    """
    taken_out, xi_sum = hmm.emission.likelihoods(x, b), np.zeros(hmm.A.shape)
    log_likelihood = loops().scaled_passes(*hmm.chain, b, starts, gamma, xi_sum)
    if not math.isnan(log_likelihood):
        return xi_sum, log_likelihood + taken_out

    log_b, log_likelihood = hmm.emission.log_likelihoods(x, b), 0.0
    xi_sum.fill(0)
    for n, steps in enumerate(map(slice, starts, starts[1:])):
        log_likelihood += loops().log_passes(*hmm.log_chain, log_b[steps], gamma[steps], xi_sum)
        if log_likelihood == -math.inf:
            name = f"sequence {n}" if len(starts) > 2 else "the sequence"
            raise ValueError(f"{name} has probability zero: no path of states can emit it")
    return xi_sum, log_likelihood
