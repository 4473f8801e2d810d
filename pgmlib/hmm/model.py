"""The hidden Markov model, and sampling from it."""

from bisect import bisect
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pgmlib.arrays import Array, log_of, read_only
from pgmlib.checks import distributions, finite, whole_number
from pgmlib.hmm.emissions import Categorical, Gaussian
from pgmlib.results import brief


@dataclass(frozen=True, eq=False, init=False, repr=False)
class HMM:
    """A hidden Markov model with M states."""

    pi: Array
    """p(z_1 = i), [M]."""
    A: Array
    """p(z_t+1 = j | z_t = i), [M, M]."""
    emission: Gaussian | Categorical
    end: Array | None
    """p(the sequence stops | z_t = i), [M]. With it, each row of A and its entry of `end` sum to 1."""

    def __init__(
        self, pi: ArrayLike, A: ArrayLike, emission: Gaussian | Categorical, end: ArrayLike | None = None
    ) -> None:
        if not isinstance(emission, Gaussian | Categorical):
            raise ValueError(f"emission must be a Gaussian or a Categorical, not {type(emission).__name__}")
        M = len(emission)

        def shaped(name: str, values: ArrayLike, *shape: int) -> Array:
            array = finite(name, values)
            if array.shape != shape:
                raise ValueError(f"{name} has shape {array.shape}, but {M} emitting states need {shape}")
            return array

        pi, A = distributions("pi", shaped("pi", pi, M)), shaped("A", A, M, M)
        if end is None:
            A = distributions("A", A)
        else:
            rows = distributions("A with end", np.column_stack([A, shaped("end", end, M)]))
            A, end = read_only(rows[:, :M].copy()), read_only(rows[:, M].copy())
        for name, value in ("pi", pi), ("A", A), ("emission", emission), ("end", end):
            object.__setattr__(self, name, value)

    @cached_property
    def chain(self) -> tuple[Array, Array, Array]:
        """pi, A and the weight of stopping in each state, which is 1 if there is no end state."""
        return self.pi, self.A, read_only(np.ones(len(self.pi))) if self.end is None else self.end

    @cached_property
    def log_chain(self) -> tuple[Array, Array, Array]:
        """The logarithms of `chain`."""
        log_pi, log_A, log_end = (read_only(log_of(table)) for table in self.chain)
        return log_pi, log_A, log_end

    def __repr__(self) -> str:
        end = "" if self.end is None else f",\n    end={brief(self.end)}"
        return f"HMM(pi={brief(self.pi)},\n    A={brief(self.A)},\n    emission={self.emission}{end})"


def observations(hmm: HMM, x: Any, name: str = "x") -> Array:
    """One sequence, checked against the model."""
    if not isinstance(hmm, HMM):
        raise ValueError(f"expected an HMM, not {type(hmm).__name__}")
    x = hmm.emission.checked(x, name)
    if not len(x):
        raise ValueError(f"{name} is empty")
    return x


class Sample(NamedTuple):
    """One sequence drawn from an HMM."""

    states: Array
    x: Array


def sample_hmm(hmm: HMM, length: int, seed: int | np.random.Generator | None = None) -> Sample:
    """Draw `length` steps, or fewer if the model reaches its end state first."""
    whole_number("length", length, 1)
    rng, M = np.random.default_rng(seed), len(hmm.pi)
    rows = np.cumsum(hmm.A if hmm.end is None else np.column_stack([hmm.A, hmm.end]), axis=1)
    thresholds = (rows / rows[:, -1:]).tolist()
    states = [int(rng.choice(M, p=hmm.pi))]
    while len(states) < length and (state := bisect(thresholds[states[-1]], rng.random())) < M:
        states.append(state)
    z = read_only(np.array(states))
    return Sample(z, read_only(hmm.emission.sample(z, rng)))
