"""What results have in common: they cannot be changed, and they print briefly."""

from decimal import Decimal
from numbers import Rational
from typing import Any, NoReturn

import numpy as np

from pgmlib.arrays import Array


class FrozenDict(dict[Any, Any]):
    """A dict that cannot be changed."""

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("a result cannot be changed; change a copy, dict(result)")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


def brief(array: Array) -> str:
    """An array on one line, rounded, and shortened when it is long."""
    entries: Any = {"float_kind": "{:.4g}".format, "object": _exact_entry}
    text = np.array2string(array, separator=", ", threshold=40, formatter=entries)
    return " ".join(text.split())


def _exact_entry(entry: Any) -> str:
    """A fraction of hundreds of digits is rounded: nobody can read it, and Python may refuse to print it."""
    if isinstance(entry, Rational) and max(int(entry.numerator), int(entry.denominator)) > 10**100:
        return f"≈{Decimal(int(entry.numerator)) / int(entry.denominator):.4g}"
    return str(entry)
