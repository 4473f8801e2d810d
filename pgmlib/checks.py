"""The checks on numbers that come in."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pgmlib.arrays import Array, read_only

SUM_TOLERANCE = 1e-5  # published tables are rounded, and miss 1 by about 1e-7


def finite(name: str, values: ArrayLike) -> Array:
    """A read-only copy of `values` as floats; NaN, infinity and masked entries are refused."""
    refuse_masked(name, values)
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cUS":
            raise TypeError(f"it holds {'complex numbers' if array.dtype.kind == 'c' else 'text'}")
        array = array.astype(float, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be a rectangular array of real numbers ({error})") from None
    if np.count_nonzero(np.isfinite(array)) < array.size:
        index = np.argwhere(~np.isfinite(array))[0].tolist()
        kind = "NaN" if np.isnan(array[tuple(index)]) else "infinite"
        raise ValueError(f"{name}{index or ''} is {kind}; every entry must be a finite number")
    return read_only(array)


def refuse_masked(name: str, values: Any) -> None:
    """NumPy drops a mask without a word, even from a row in a list, and the hidden numbers would be used."""
    if isinstance(values, list | tuple):
        for row in values if values and not np.isscalar(values[0]) else ():
            refuse_masked(name, row)
    elif type(values) is not np.ndarray and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries; missing values are not supported, so leave them out")


def distributions(name: str, rows: Array) -> Array:
    """Check that the last axis of `rows` holds probabilities, and mend a sum that misses 1 by rounding."""
    if (rows < 0).any():
        raise ValueError(f"{name} has a negative probability at {np.argwhere(rows < 0)[0].tolist()}")
    totals = rows.sum(axis=-1, keepdims=True)
    miss = np.abs(totals - 1)
    if miss.max() > SUM_TOLERANCE:
        row = ", ".join(map(str, np.unravel_index(miss.argmax(), miss.shape)[:-1]))
        where = f"row {row} of {name}" if row else name
        raise ValueError(f"{where} sums to {totals.flat[miss.argmax()]:.8g}, not 1")
    return read_only(rows / totals if miss.max() > 1e-14 else rows)


def whole_number(name: str, value: Any, least: int) -> None:
    """Refuse anything but a whole number of at least `least`."""
    if not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}")


def stopping_rule(steps: int, tol: float | None) -> None:
    """Check the limits of an iteration."""
    whole_number("steps", steps, 0)
    if tol is not None and not (isinstance(tol, Real) and float(tol) >= 0):
        raise ValueError(f"tol must be None or a number, 0 or more, not {tol!r}")
