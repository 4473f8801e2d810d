"""The parameters of a small HMM, with every probability found by summing over all the paths."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from pgmlib.workbook.steps.models.discrete import tenths

_FIELDS = {"π": "pi", "a": "A", "μ": "mu", "σ": "variance"}


@dataclass(frozen=True, eq=False)
class Parameters:
    """θ, with the data that it is asked about. States and times count from 0."""

    pi: Any
    A: Any
    mu: Any
    variance: Any
    x: Any
    """[sequence, time, coordinate]"""
    _known: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @cached_property
    def densities(self) -> Any:
        """[sequence, time, state]"""
        distances = ((self.x[:, :, None] - self.mu) ** 2).sum(axis=-1)
        return np.exp(-distances / (2 * self.variance)) / (2 * np.pi * self.variance) ** (
            self.x.shape[-1] / 2
        )

    def table(self, sequence: int, observed: frozenset[int], length: int) -> Any:
        """p(path, the observations at those times), for every path of that length."""
        if (key := (sequence, observed, length)) not in self._known:
            table = self.pi
            for t in range(length):
                table = table[..., None] * self.A if t else table
                table = table * self.densities[sequence, t] if t in observed else table
            self._known[key] = table
        return self._known[key]

    def probability(self, sequence: int, states: dict[int, int], observed: frozenset[int]) -> Any:
        """p(those states, the observations at those times). The later times sum to 1, and are left out."""
        if not states and not observed:
            return 1
        if (key := (sequence, observed, *states.items())) not in self._known:
            length = max([*states, *observed]) + 1
            agreeing = self.table(sequence, observed, length)[
                tuple(states.get(t, slice(None)) for t in range(length))
            ]
            self._known[key] = np.asarray(np.sum(agreeing)).item()
        return self._known[key]

    def moved(self, owner: str, nudges: Mapping[Any, float]) -> "Parameters":
        """With some numbers moved, for a derivative. A nudge's key is (owner, name, *position)."""
        if (key := (owner, *nudges.items())) not in self._known:
            arrays = {name: getattr(self, name).copy() for name in _FIELDS.values()}
            for (whose, name, *position), step in nudges.items():
                arrays[_FIELDS[name]][tuple(position)] += step * (whose == owner)
            self._known[key] = replace(self, **arrays)
        return self._known[key]

    @cached_property
    def next(self) -> "Parameters":
        """The M-step's θ*, found by climbing the expected complete log-likelihood and not by its closed form."""
        (N, T, M), K = self.densities.shape, self.x.shape[-1]
        paths = np.eye(M)[np.array(list(np.ndindex(*[M] * T)))]  # [path, time, state], one-hot
        weights = np.array([self.table(n, frozenset(range(T)), T).ravel() for n in range(N)])
        weights /= weights.sum(axis=1, keepdims=True)
        visits = np.einsum("np,pti->nti", weights, paths)
        moves = np.einsum("np,pti,ptj->ij", weights, paths[:, :-1], paths[:, 1:])
        counts = np.vstack([visits[:, 0].sum(axis=0), moves])

        def rows(logits: Any) -> Any:
            return np.exp(logits) / np.exp(logits).sum(axis=-1, keepdims=True)

        def chain(logits: Any) -> Any:
            return (counts * np.log(rows(logits))).sum(axis=(-2, -1))

        def emissions(mu: Any, log_variance: Any) -> Any:
            distances = ((self.x[:, :, None] - mu[..., None, None, :, :]) ** 2).sum(axis=-1)
            log_variance = log_variance[..., None, None, :]
            return -(visits * (distances / np.exp(log_variance) + K * log_variance)).sum(axis=(-3, -2, -1))

        pi, *A = rows(_climb(chain, np.zeros((M + 1, M))))
        mu = _climb(lambda mu: emissions(mu, np.zeros(M)), self.mu)
        variance = np.exp(_climb(lambda log_variance: emissions(mu, log_variance), np.log(self.variance)))
        return Parameters(pi, np.array(A), mu, variance, self.x)


def _climb(f: Callable[[Any], Any], point: Any) -> Any:
    """The maximiser of a concave function, by Newton's method in each coordinate. `f` takes a stack of points."""
    axes = np.eye(point.size).reshape(-1, *point.shape)
    for _ in range(200):
        # An imaginary step gives a slope with no rounding error.
        slope, ahead = (f(point + (shift + 1e-12j) * axes).imag / 1e-12 for shift in (0, 1e-3))
        move = np.clip(0.6 * slope / ((slope - ahead) / 1e-3), -1, 1).reshape(point.shape)
        point = point + move
        if abs(move).max() < 1e-11:
            break
    return point


@cache
def examples() -> list[tuple[Parameters, Parameters]]:
    """Two θs for each of two data sets. No two sizes are equal, so one index cannot pass for another."""
    return [_random(T=4, M=2, K=3, N=5, seed=5), _random(T=4, M=3, K=2, N=5, seed=1)]


def _random(T: int, M: int, K: int, N: int, seed: int) -> tuple[Parameters, Parameters]:
    """Probabilities in tenths, and densities near 1, so that a counterexample is easy to check."""
    rng = np.random.default_rng(seed)
    x = rng.integers(-3, 4, (N, T, K)) / 10

    def parameters() -> Parameters:
        pi, *A = tenths(rng, M + 1, M)
        mu, sigma = rng.integers(-2, 3, (M, K)) / 10, rng.choice([0.25, 0.3, 0.35, 0.4], M, replace=False)
        return Parameters(pi, np.array(A), mu, sigma**2, x)

    return parameters(), parameters()


def symbolic(T: int, M: int) -> Parameters:
    """A symbol for each probability and each density."""
    import sympy

    rows = sympy.symarray("a", (M + 1, M))
    rows[:, -1] = 1 - rows[:, :-1].sum(axis=1)
    theta = Parameters(rows[0], rows[1:], None, None, None)
    vars(theta)["densities"] = sympy.symarray("b", (1, T, M))
    return theta
