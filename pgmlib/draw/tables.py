"""Tables and sentences for notebook outputs, written so that every processor prints the same."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from pgmlib.factors.factor import has_symbols


class Table(NamedTuple):
    """Rows of text, shown as a table in a notebook and as aligned columns elsewhere."""

    rows: tuple[tuple[Any, ...], ...]

    def _repr_markdown_(self) -> str:
        lines = ["| " + " | ".join(map(_markdown, row)) + " |" for row in self.rows]
        return "\n".join([lines[0], "|" + ":--|" * len(self.rows[0]), *lines[1:]])

    def __repr__(self) -> str:
        cells = [[_text(value) for value in row] for row in self.rows]
        widths = [max(map(len, column)) for column in zip(*cells)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def table(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> Table:
    """A table. Floats get four digits, SymPy expressions are typeset, and all text stays text."""
    return Table((tuple(header), *map(tuple, rows)))


def _text(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list):
        return "[" + ", ".join(map(_text, value)) + "]"
    return f"{value + 0:.4g}" if isinstance(value, float) else str(value)


def _markdown(value: Any) -> str:
    if has_symbols(value):
        import sympy

        return f"${sympy.latex(value)}$"
    return escaped(_text(value))


def escaped(text: str) -> str:
    """Text that Markdown will show as it is. Entities are used, as MathJax would read `\\[` as mathematics."""
    return re.sub(r"[&<>|*_`\\\[\]~]", lambda sign: f"&#{ord(sign[0])};", text).replace(
        "$", "<span>&#36;</span>"
    )


def agreement(a: Any, b: Any, tolerance: float = 1e-12) -> str:
    """Raise unless two arrays agree. A rounding error differs between processors, so it is not printed."""
    a, b = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    if a.shape != b.shape or not np.abs(a - b).max(initial=0) < tolerance:
        raise AssertionError(f"these differ by {tolerance:g} or more:\n{a}\n{b}")
    return f"difference below {tolerance:g}"
