"""The parameters of a small HMM, with every probability found by summing over all the paths."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Parameters:
    """θ, with the data that it is asked about. States and times count from 0."""

    pi: Any
    A: Any
    mu: Any
    variance: Any
    x: Any
    """[sequence, time, coordinate]; or None, if `densities` is set by hand."""

    @cached_property
    def densities(self) -> Any:
        """[sequence, time, state]"""
        distances = ((self.x[:, :, None] - self.mu) ** 2).sum(axis=-1)
        return np.exp(-distances / (2 * self.variance)) / (2 * np.pi * self.variance) ** (self.x.shape[-1] / 2)

    @cached_property
    def _known(self) -> dict[Hashable, Any]:
        return {}

    def probability(self, sequence: int, states: dict[int, int], observed: frozenset[int]) -> Any:
        """p(those states, the observations at those times). Later times sum to 1, and are left out."""
        key = sequence, observed, max([*states, *observed, 0]) + 1
        if key not in self._known:
            table = self.pi
            for t in range(key[2]):
                table = table[..., None] * self.A if t else table
                table = table * self.densities[sequence, t] if t in observed else table
            self._known[key] = table
        return np.asarray(np.sum(self._known[key][tuple(states.get(t, slice(None)) for t in range(key[2]))])).item()

    def moved(self, cell: Callable[[Hashable, Any], Any]) -> "Parameters":
        """A copy in which `cell` has had the chance to change each number."""
        arrays = []
        for name, array in zip("πaμσ", (self.pi, self.A, self.mu, self.variance)):
            arrays.append(np.reshape([cell((name, *at), value) for at, value in np.ndenumerate(array)], array.shape))
        return Parameters(*arrays, x=self.x)  # type: ignore[misc]

    @cached_property
    def next(self) -> "Parameters":
        """The M-step's θ*, by climbing the expected complete log-likelihood. No closed form is used."""
        (N, T, M), K = self.densities.shape, self.x.shape[-1]
        self.probability(0, {}, everything := frozenset(range(T)))
        paths = np.eye(M)[np.array(list(np.ndindex(*[M] * T)))]  # [path, time, state], one-hot
        weights = np.array([[self.probability(n, dict(enumerate(path)), everything) for path in np.ndindex(*[M] * T)] for n in range(N)])  # fmt: skip
        weights /= weights.sum(axis=1, keepdims=True)
        visits = np.einsum("np,pti->nti", weights, paths)
        counts = np.vstack([visits[:, 0].sum(axis=0), np.einsum("np,pti,ptj->ij", weights, paths[:, :-1], paths[:, 1:])])

        def tables(logits: Any) -> Any:
            return np.exp(logits) / np.exp(logits).sum(axis=-1, keepdims=True)

        def emissions(mu: Any, log_variance: Any) -> Any:
            distances = ((self.x[:, :, None] - mu[..., None, None, :, :]) ** 2).sum(axis=-1)
            log_variance = log_variance[..., None, None, :]
            return -(visits * (distances / np.exp(log_variance) + K * log_variance)).sum(axis=(-3, -2, -1))

        rows = tables(_climb(lambda logits: (counts * np.log(tables(logits))).sum(axis=(-2, -1)), np.zeros((M + 1, M))))
        mu = _climb(lambda mu: emissions(mu, np.zeros(M)), self.mu)
        return Parameters(rows[0], rows[1:], mu, np.exp(_climb(lambda v: emissions(mu, v), np.log(self.variance))), self.x)


def _climb(f: Callable[[Any], Any], start: Any) -> Any:
    """The maximiser of a concave function, by Newton's method in each coordinate. `f` takes a stack of points."""
    steps = 1e-3 * np.eye(start.size).reshape(-1, *start.shape)
    point = start
    for _ in range(200):
        slope, ahead = (f(point + shift + 1e-9j * steps).imag / 1e-12 for shift in (0, steps))  # exact, by a complex step
        move = np.clip(0.6 * slope / ((slope - ahead) / 1e-3), -1, 1).reshape(start.shape)
        point = point + move
        if abs(move).max() < 1e-11:
            break
    return point
