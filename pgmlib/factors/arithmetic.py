"""The ways to multiply and to "add" that message passing can run on.

The rules need only that times distributes over plus: a(b + c) = ab + ac, and likewise
a + max(b, c) = max(a + b, a + c). So one set of rules gives sums and maxima, of numbers or their logarithms.
"""

import math
import numbers
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pgmlib.arrays import Array, log_of
from pgmlib.factors.factor import exactly, has_symbols

IMPOSSIBLE = "the evidence has probability zero: the factors give weight 0 to every assignment that fits it"


class Arithmetic(NamedTuple):
    """How weights are held and combined."""

    times: np.ufunc
    plus: np.ufunc
    hold: Callable[[Array], Array]
    """From a table of weights to the form in which it is held."""
    rescale: Callable[[Array], tuple[Array, float]]
    """Take a common factor out of a held table, to keep it in range; give that factor's logarithm too."""

    @property
    def holds_logs(self) -> bool:
        return self.times is np.add

    @property
    def maximises(self) -> bool:
        return self.plus is np.maximum


def log(weight: Any) -> Any:
    """The logarithm of a float, of a fraction of any size, or of a SymPy expression."""
    if weight == 0:
        return -math.inf
    if isinstance(weight, numbers.Rational):
        return math.log(weight.numerator) - math.log(weight.denominator)
    if has_symbols(weight):
        import sympy

        return sympy.log(weight)
    return math.log(weight)


def _divide_by_peak(table: Array) -> tuple[Array, float]:
    peak = table.item(table.argmax())
    if peak == 0:
        raise ValueError(IMPOSSIBLE)
    return table / peak, math.log(peak)


def _subtract_peak(table: Array) -> tuple[Array, float]:
    peak = table.item(table.argmax())
    if peak == -math.inf:
        raise ValueError(IMPOSSIBLE)
    return table - peak, peak


def _unscaled(table: Array) -> tuple[Array, float]:
    return table, 0.0


def _as_fractions(table: Array) -> Array:
    return table if table.dtype.hasobject else exactly(table, "the evidence")


SUM = Arithmetic(np.multiply, np.add, np.asarray, _divide_by_peak)
LOG_SUM = Arithmetic(np.add, np.logaddexp, log_of, _subtract_peak)
LOG_MAX = Arithmetic(np.add, np.maximum, log_of, _subtract_peak)
EXACT_SUM = Arithmetic(np.multiply, np.add, _as_fractions, _unscaled)
EXACT_MAX = EXACT_SUM._replace(plus=np.maximum)
