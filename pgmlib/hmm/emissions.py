"""What the states of an HMM emit. Inference sees an emission only as a table of log-likelihoods."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pgmlib.arrays import Array, log_of
from pgmlib.checks import distributions, finite
from pgmlib.hmm.compiling import compiled, in_any_order
from pgmlib.results import brief


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Gaussian:
    """State i emits N(mu[i], sigma2[i] I). `sigma2` holds variances; a flat `mu` means K = 1."""

    mu: Array
    """The means, [M, K] (or [M], if given so)."""
    sigma2: Array
    """The variances, [M]."""

    def __init__(self, mu: ArrayLike, sigma2: ArrayLike) -> None:
        mu, sigma2 = finite("mu", mu), finite("sigma2", sigma2)
        if mu.ndim not in (1, 2) or not mu.size or sigma2.shape != mu.shape[:1]:
            raise ValueError(f"mu must have shape [M, K] and sigma2 [M], not {mu.shape} and {sigma2.shape}")
        if sigma2.min() < np.finfo(float).tiny:
            raise ValueError(f"sigma2[{sigma2.argmin()}] is {sigma2.min():g}; a variance must be positive")
        object.__setattr__(self, "mu", mu)
        object.__setattr__(self, "sigma2", sigma2)

    def __len__(self) -> int:
        return len(self.mu)

    @property
    def _means(self) -> Array:
        return self.mu.reshape(len(self.mu), -1)

    def checked(self, x: Any, name: str) -> Array:
        """One sequence as a [T, K] array."""
        x, K = finite(name, x), self._means.shape[1]
        if x.shape[1:] != (K,) and not (x.ndim == K == 1):
            raise ValueError(f"{name} must have shape [T, {K}] to match mu, not {x.shape}")
        return x if x.ndim == 2 else x[:, None]

    def log_likelihoods(self, x: Array) -> Array:
        """log p(x_t | z_t = i), [T, M]."""
        return log_densities(x, self._means, self.sigma2)

    def refit(self, x: Array, gamma: Array, floor: float) -> "Gaussian":
        """The M-step. No variance falls below `floor`; one that is already below it may stay."""
        mu, sigma2 = weighted_moments(x, gamma, self._means, self.sigma2)
        return Gaussian(mu.reshape(self.mu.shape), np.maximum(sigma2, np.minimum(floor, self.sigma2)))

    def floor(self, x: Array) -> float:
        """A variance so small that its state can hold only one value of x: 1e-20 of the least gap, squared.

        A floor that followed the spread of the data would be lifted by one outlier.
        """
        steps = (np.diff(np.sort(column)) for column in x.T)
        gap = min((step[step > 0].min() for step in steps if step.any()), default=np.abs(x[0]).max() or 1.0)
        return max((1e-10 * gap) ** 2, np.finfo(float).tiny)

    def collapsed(self, floor: float) -> Array:
        """Which states have a variance at the floor, or one that is only the rounding error of their mean."""
        rounding = 4 * np.spacing(np.abs(self._means).max(axis=1))
        return self.sigma2 <= np.maximum(floor, rounding**2)

    def sample(self, states: Array, rng: np.random.Generator) -> Array:
        """One observation for each state."""
        means = self.mu[states]
        return means + (rng.standard_normal(means.shape).T * np.sqrt(self.sigma2[states])).T

    def __repr__(self) -> str:
        return f"Gaussian(mu={brief(self.mu)}, sigma2={brief(self.sigma2)})"


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Categorical:
    """State i emits symbol s with probability B[i, s]. Symbols count from 0."""

    B: Array

    def __init__(self, B: ArrayLike) -> None:
        B = finite("B", B)
        if B.ndim != 2 or not B.size:
            raise ValueError(f"B must have shape [states, symbols], not {B.shape}")
        object.__setattr__(self, "B", distributions("B", B))

    def __len__(self) -> int:
        return len(self.B)

    def checked(self, x: Any, name: str) -> Array:
        """One sequence as a flat array of symbols."""
        x, symbols = finite(name, x), self.B.shape[1]
        if x.ndim == 0 or x.shape[1:] not in ((), (1,)):
            raise ValueError(f"{name} must be a flat sequence of symbols, not of shape {x.shape}")
        x = x.ravel()
        if (wrong := (x < 0) | (x >= symbols) | (x != np.floor(x))).any():
            t = wrong.argmax()
            raise ValueError(f"symbol {x[t]:g} at {name}[{t}] is out of range: they are 0 to {symbols - 1}")
        return x.astype(np.int64)

    def log_likelihoods(self, x: Array) -> Array:
        """log p(x_t | z_t = i), [T, M]."""
        return log_of(self.B.T).take(x, axis=0)

    def refit(self, x: Array, gamma: Array, floor: float) -> "Categorical":
        """The M-step: each state's expected counts of the symbols, normalised."""
        counts = np.array([np.bincount(x, weights, self.B.shape[1]) for weights in gamma.T])
        return Categorical(reestimated(counts, self.B))

    def floor(self, x: Array) -> float:
        """A probability is bounded, so it needs no floor."""
        return 0.0

    def collapsed(self, floor: float) -> Array:
        """No state can collapse."""
        return np.zeros(len(self), dtype=bool)

    def sample(self, states: Array, rng: np.random.Generator) -> Array:
        """One observation for each state."""
        x = np.empty(len(states), dtype=np.int64)
        for i, row in enumerate(self.B):
            x[states == i] = rng.choice(len(row), size=np.count_nonzero(states == i), p=row)
        return x

    def __repr__(self) -> str:
        return f"Categorical(B={brief(self.B)})"


@compiled
def log_densities(x: Array, mu: Array, sigma2: Array) -> Array:
    """log N(x_t; μ_i, σ²_i I) = -(K/2) log(2π σ²_i) - |x_t - μ_i|² / (2σ²_i)."""
    (T, K), M = x.shape, len(mu)
    log_b, constant = np.empty((T, M)), -K / 2 * np.log(2 * np.pi * sigma2)
    for t in range(T):
        for i in range(M):
            log_b[t, i] = constant[i] - squared_distance(x[t], mu[i]) / (2 * sigma2[i])
    return log_b


@compiled
def weighted_moments(x: Array, gamma: Array, old_mu: Array, old_sigma2: Array) -> tuple[Array, Array]:
    """μ_i = Σ_t γ_ti x_t / Σ_t γ_ti, and then σ²_i = Σ_t γ_ti |x_t - μ_i|² / (K Σ_t γ_ti)."""
    (T, K), M = x.shape, len(old_mu)
    visits, shift, spread = np.zeros(M), np.zeros((M, K)), np.zeros(M)
    for t in range(T):
        for i in range(M):
            visits[i] += gamma[t, i]
            for k in range(K):  # measured from the old mean, so that data far from 0 lose no digits
                shift[i, k] += gamma[t, i] * (x[t, k] - old_mu[i, k])
    seen = visits > 1e-250  # a state that is never visited keeps its parameters
    mu = old_mu + shift / np.where(seen, visits, np.inf).reshape(M, 1)
    for t in range(T):
        for i in range(M):
            spread[i] += gamma[t, i] * squared_distance(x[t], mu[i])
    return mu, np.where(seen, spread / (K * visits), old_sigma2)


@in_any_order
def squared_distance(u: Array, v: Array) -> float:
    total = 0.0
    for k in range(len(u)):
        total += (u[k] - v[k]) ** 2
    return total


def reestimated(counts: Array, old: Array) -> Array:
    """Each row of expected counts, normalised. A row with no counts says nothing, and stays as it was."""
    totals = counts.sum(axis=1, keepdims=True)
    return np.divide(counts, totals, out=old.copy(), where=totals > 0)
