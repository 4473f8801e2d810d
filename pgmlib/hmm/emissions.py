"""What the states of an HMM emit. Inference sees an emission only as a table of likelihoods."""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pgmlib.arrays import Array, log_of
from pgmlib.checks import distributions, finite
from pgmlib.results import brief


@cache
def loops() -> Any:
    """The compiled loops, imported on first use so that `import pgmlib` does not wait for numba."""
    return import_module("pgmlib.hmm.compiled")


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
            raise ValueError(
                f"sigma2[{sigma2.argmin()}] is {sigma2.min():g}, but a variance must be positive"
            )
        object.__setattr__(self, "mu", mu)
        object.__setattr__(self, "sigma2", sigma2)

    def __len__(self) -> int:
        return len(self.mu)

    @cached_property
    def _centres(self) -> Array:
        """The means as [K, M], so that the loops run along the states."""
        return self.mu.reshape(len(self), -1).T.copy()

    def checked(self, x: Any, name: str) -> Array:
        """One sequence as a [T, K] array."""
        x, K = finite(name, x), len(self._centres)
        if x.shape[1:] != (K,) and not (x.ndim == K == 1):
            raise ValueError(f"{name} must have shape [T, {K}] to match mu, not {x.shape}")
        return x if x.ndim == 2 else x[:, None]

    def log_likelihoods(self, x: Array, out: Array | None = None) -> Array:
        """log p(x_t | z_t = i), [T, M]."""
        out = np.empty((len(x), len(self.mu))) if out is None else out
        loops().gaussian_log_densities(x, self._centres, self.sigma2, out)
        return out

    def likelihoods(self, x: Array, out: Array) -> float:
        """Fill `out` with p(x_t | z_t = i), each row scaled to at most 1. Return the log of what was taken out."""
        return loops().exponentiate(self.log_likelihoods(x, out))

    def refit(self, x: Array, gamma: Array, floor: float) -> "Gaussian":
        """The M-step. A state with no weight keeps its parameters, and no variance goes below `floor`."""
        centres, sigma2 = loops().gaussian_moments(x, gamma, self._centres, self.sigma2)
        return Gaussian(centres.T.reshape(self.mu.shape), np.maximum(sigma2, floor))

    def floor(self, x: Array) -> float:
        """The least variance allowed in a fit to x: 1e-20 of the data's own, or the least starting one."""
        spread = np.square(x - x[0]).mean() or np.square(x[0]).mean() or self.sigma2.min()
        return max(min(1e-20 * spread, self.sigma2.min()), np.finfo(float).tiny)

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
            raise ValueError(
                f"symbol {x[t]:g} at {name}[{t}] is out of range: the symbols are 0 to {symbols - 1}"
            )
        return x.astype(np.int64)

    def log_likelihoods(self, x: Array, out: Array | None = None) -> Array:
        """log p(x_t | z_t = i), [T, M]."""
        return np.take(log_of(self.B.T), x, axis=0, out=out)

    def likelihoods(self, x: Array, out: Array) -> float:
        """Fill `out` with p(x_t | z_t = i). That is at most 1 as it stands, so nothing is taken out."""
        np.take(self.B.T, x, axis=0, out=out, mode="clip")  # x is checked, and this mode makes no copy
        return 0.0

    def refit(self, x: Array, gamma: Array, floor: float) -> "Categorical":
        """The M-step: each state's expected counts of the symbols, normalised."""
        return Categorical(reestimated(loops().symbol_counts(x, gamma, self.B.shape[1]).T, self.B))

    def floor(self, x: Array) -> float:
        """A probability is bounded, so it needs no floor."""
        return 0.0

    def sample(self, states: Array, rng: np.random.Generator) -> Array:
        """One observation for each state."""
        x = np.empty(len(states), dtype=np.int64)
        for i, row in enumerate(self.B):
            x[states == i] = rng.choice(len(row), size=np.count_nonzero(states == i), p=row)
        return x

    def __repr__(self) -> str:
        return f"Categorical(B={brief(self.B)})"


def reestimated(counts: Array, old: Array) -> Array:
    """Each row of expected counts, normalised. A row with no counts says nothing, and stays as it was."""
    totals = counts.sum(axis=1, keepdims=True)
    return np.divide(counts, totals, out=old.copy(), where=totals > 0)
