"""Arrays: their type, locking one, and taking its logarithm."""

import math
from importlib import import_module
from numbers import Rational
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def read_only(array: Array) -> Array:
    """Lock an array that we own, so that a result cannot be changed by accident."""
    array.setflags(write=False)
    return array


def log_of(table: Array) -> Array:
    """The logarithm of each float, fraction of any size, or SymPy expression, with log 0 = -inf."""
    if table.dtype.hasobject:
        return np.array([_log(entry) for entry in table.flat]).reshape(table.shape)
    with np.errstate(divide="ignore"):
        return np.log(table)


def _log(weight: Any) -> Any:
    if weight == 0:
        return -math.inf
    if isinstance(weight, Rational):
        return math.log(weight.numerator) - math.log(weight.denominator)
    return import_module("sympy").log(weight) if weight.free_symbols else math.log(weight)
