"""The tables that inference works on. They multiply and sum like factors, and stay in the range of floats.

Inference needs only that times distributes over plus: a(b + c) = ab + ac, and likewise
a + max(b, c) = max(a + b, a + c). So the same code gives sums and maxima, of numbers or of their logarithms.
"""

import math
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from pgmlib.arrays import Array, log_of, read_only
from pgmlib.factors.factor import MAX_ENTRIES, MAX_EXACT_ENTRIES, exactly

IMPOSSIBLE = "the evidence has probability zero: the factors give weight 0 to every assignment that fits it"
Result = TypeVar("Result")


class Arithmetic(NamedTuple):
    """What "times" and "plus" mean, and how many entries the tables may have in all."""

    times: np.ufunc
    plus: np.ufunc
    exact: bool = False
    limit: int = MAX_ENTRIES


SUM = Arithmetic(np.multiply, np.add)
LOG_SUM = Arithmetic(np.add, np.logaddexp)
LOG_MAX = Arithmetic(np.add, np.maximum)
EXACT_SUM = Arithmetic(np.multiply, np.add, True, MAX_EXACT_ENTRIES)
EXACT_MAX = Arithmetic(np.multiply, np.maximum, True, MAX_EXACT_ENTRIES)


def within_range(run: Callable[[Arithmetic], Result], exact: bool) -> Result:
    """Run on plain numbers, which is quickest. If one leaves the range of floats, start again in logarithms."""
    try:
        with np.errstate(under="raise", over="raise"):
            return run(EXACT_SUM if exact else SUM)
    except FloatingPointError:
        with np.errstate(under="ignore"):
            return run(LOG_SUM)


@dataclass(slots=True, eq=False)
class Weights:
    """The table `values`, times exp(`log_scale`). It is constant in any variable outside its scope."""

    scope: tuple[int, ...]
    """Variables by number, in rising order, so that two tables line up without being transposed."""
    values: Array
    log_scale: float
    arithmetic: Arithmetic

    @classmethod
    def of(cls, scope: Sequence[int], table: Array, arithmetic: Arithmetic) -> "Weights":
        """A plain table, in the form that this arithmetic works on."""
        if arithmetic.exact and not table.dtype.hasobject:
            table = exactly(table, "the evidence")
        rising, held = tuple(sorted(scope)), log_of(table) if arithmetic.times is np.add else table
        return cls(rising, held.transpose([scope.index(v) for v in rising]), 0, arithmetic)

    def along(self, scope: tuple[int, ...]) -> Array:
        """The values, with an axis of length 1 for each further variable of a wider scope."""
        if scope == self.scope:
            return self.values
        return self.values[tuple([slice(None) if v in self.scope else None for v in scope])]

    def __mul__(self, other: "Weights") -> "Weights":
        scope = self.scope if self.scope == other.scope else tuple(sorted({*self.scope, *other.scope}))
        values = np.asarray(self.arithmetic.times(self.along(scope), other.along(scope)))
        return Weights(scope, values, self.log_scale + other.log_scale, self.arithmetic)

    def sum_out_all_but(self, kept: Container[int]) -> "Weights":
        """Sum (or maximise) over the other variables. The largest float then moves into the scale."""
        axes = tuple([axis for axis, v in enumerate(self.scope) if v not in kept])
        values, log_peak = np.asarray(self.arithmetic.plus.reduce(self.values, axes)), 0.0
        if not self.arithmetic.exact:
            peak, in_logs = values.item(values.argmax()), self.arithmetic.times is np.add
            if peak == (-math.inf if in_logs else 0):
                raise ValueError(IMPOSSIBLE)
            values, log_peak = (values - peak, peak) if in_logs else (values / peak, math.log(peak))
        elif not any(value != 0 for value in values.flat):
            raise ValueError(IMPOSSIBLE)
        scope = tuple([v for v in self.scope if v in kept])
        return Weights(scope, values, self.log_scale + log_peak, self.arithmetic)

    def given(self, states: Mapping[int, int]) -> "Weights":
        """The slice in which these variables have these states."""
        values = self.values[(*[states.get(v, slice(None)) for v in self.scope], ...)]
        scope = tuple([v for v in self.scope if v not in states])
        return Weights(scope, values, self.log_scale, self.arithmetic)

    def argmax(self) -> dict[int, int]:
        """The states at which the weight is greatest."""
        return dict(zip(self.scope, map(int, np.unravel_index(self.values.argmax(), self.values.shape))))

    def normalised(self) -> Array:
        """The weights as probabilities."""
        values = self.values
        if self.arithmetic.times is np.add:
            values = np.exp(self.sum_out_all_but(self.scope).values)
        return read_only(np.asarray(values / np.add.reduce(values, None)))

    def logs(self) -> Array:
        """The logarithms of the weights."""
        logs = self.values if self.arithmetic.times is np.add else log_of(self.values)
        return np.asarray(logs + self.log_scale)

    def plain(self) -> Array:
        """The weights themselves, which as floats may be out of range."""
        with np.errstate(over="ignore", under="ignore"):
            return np.array(self.values if self.arithmetic.exact else np.exp(self.logs()))


class Ones(Weights):
    """The table of all ones. Multiplying by it costs nothing."""

    def __mul__(self, other: Weights) -> Weights:
        return other

    __rmul__ = __mul__
