"""Arrays: their type, locking one, and taking its logarithm."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def read_only(array: Array) -> Array:
    """Lock an array that we own, so that a result cannot be changed by accident."""
    array.setflags(write=False)
    return array


def log_of(table: Array) -> Array:
    """The logarithm of each float, with log 0 = -inf."""
    with np.errstate(divide="ignore"):
        return np.log(table)
