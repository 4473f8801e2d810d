"""Factors: tables over named, discrete variables."""

import math
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np

from pgmlib.arrays import Array, read_only
from pgmlib.checks import finite, refuse_masked
from pgmlib.graphs.nodes import Node, in_order, is_among
from pgmlib.results import brief

MAX_ENTRIES = 2**27  # 1 GiB of floats
MAX_EXACT_ENTRIES = 2**22  # a fraction takes far more room, and time, than a float


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Factor:
    """A non-negative table whose axes follow `scope`. States count from 0.

    Integers become floats. Any fraction or SymPy entry makes the table, and all work on it, exact.
    """

    scope: tuple[Node, ...]
    table: Array
    name: str

    def __init__(self, scope: Iterable[Node], table: Any, name: str = "f") -> None:
        if isinstance(scope, set | frozenset) or not isinstance(scope, Iterable):
            raise ValueError(f"a scope must list its variables in the order of the axes, not be {scope!r}")
        object.__setattr__(self, "scope", tuple(scope))
        object.__setattr__(self, "name", name)
        if len(set(self.scope)) < len(self.scope):
            raise ValueError(f"{self} repeats a variable")
        refuse_masked(str(self), table)
        entries = table if isinstance(table, np.ndarray) else np.array(table, dtype=object)
        if entries.dtype == object and any(isinstance(v, Fraction) or is_sympy(v) for v in entries.flat):
            entries = exactly(entries, str(self))
        else:
            entries = finite(str(self), table)
            if (entries < 0).any():
                raise ValueError(f"{self} has a negative entry at {np.argwhere(entries < 0)[0].tolist()}")
        if entries.ndim != len(self.scope) or not entries.size:
            advice = f"; for one variable, write [{scope!r}]" * (isinstance(scope, str) and entries.ndim == 1)
            raise ValueError(f"{self} needs an axis for each variable, not the shape {entries.shape}{advice}")
        object.__setattr__(self, "table", entries)

    @property
    def is_exact(self) -> bool:
        """Whether the table holds fractions or SymPy expressions."""
        return self.table.dtype.hasobject

    @property
    def is_symbolic(self) -> bool:
        """Whether some entry has unknowns in it."""
        return self.is_exact and any(map(has_symbols, self.table.flat))

    @cached_property
    def _is_conditional(self) -> bool:
        """Whether it sums to 1 over its last variable."""
        with np.errstate(over="ignore"):
            miss = self.table.sum(axis=-1) - 1
        return bool(np.all(miss == 0 if self.is_exact else abs(miss) <= 1e-14))

    def exact(self) -> "Factor":
        """The same factor in fractions. A float is read as it prints, so 0.1 is 1/10."""
        return self if self.is_exact else Factor(self.scope, exactly(self.table, str(self)), self.name)

    def marginal(self, variables: Any) -> "Factor":
        """Sum out all but one variable, or all but a collection of them, and put the axes in their order."""
        kept = variables_among(set(self.scope), variables)
        rest = [v for v in self.scope if v not in kept]
        table = aligned(self.table, self.scope, [*kept, *rest])
        return Factor(kept, table.sum(axis=tuple(range(len(kept), table.ndim))), self.name)

    def sum_out(self, variables: Any) -> "Factor":
        """Sum over one variable, or over a collection of them. The others keep their order."""
        gone = variables_among(set(self.scope), variables)
        return self.marginal(v for v in self.scope if v not in gone)

    def __mul__(self, other: "Factor") -> "Factor":
        """The product, over this factor's variables and then the other's new ones."""
        return _product([self, other], "f") if isinstance(other, Factor) else NotImplemented

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(str, self.scope))})"

    def __repr__(self) -> str:
        return f"{self} = {brief(self.table)}"


def variables_among(known: Container[Node], variables: Any) -> list[Node]:
    """Read `variables` as one of `known` or, failing that, as a collection of them, such as "AB"."""
    is_word = isinstance(variables, str) and not all(letter in known for letter in variables)
    if is_among(variables, known) or is_word or not isinstance(variables, Iterable):
        variables = [variables]
    listed = in_order(variables) if isinstance(variables, set | frozenset) else list(variables)
    if unknown := [v for v in listed if not is_among(v, known)]:
        raise ValueError(f"unknown variable {unknown[0]!r}")
    return list(dict.fromkeys(listed))


def is_sympy(value: Any) -> bool:
    """Whether this is a SymPy expression, told without loading SymPy."""
    return hasattr(value, "free_symbols")


def has_symbols(value: Any) -> bool:
    """Whether this is a formula with unknowns in it, and not a number."""
    return bool(getattr(value, "free_symbols", None))


def exactly(table: Array, name: str) -> Array:
    """A read-only copy of `table` that holds only fractions and SymPy expressions."""

    def convert(entry: Any) -> Any:
        if is_sympy(entry) and (
            entry.is_nonnegative if entry.is_number else entry.is_nonnegative is not False
        ):
            return entry
        if isinstance(entry, Fraction | int | float | np.integer | np.floating) and 0 <= entry < np.inf:
            if isinstance(entry, Fraction):
                return entry
            return Fraction(entry if isinstance(entry, int) else str(entry))
        raise ValueError(f"{name} has the entry {entry!r}, which is not a non-negative number")

    return read_only(np.array([convert(entry) for entry in table.flat], dtype=object).reshape(table.shape))


def aligned(table: Array, scope: Sequence[Node], onto: Sequence[Node]) -> Array:
    """A view of `table` with one axis for each variable of `onto`, of length 1 where it has none."""
    table = table.transpose([scope.index(v) for v in onto if v in scope])
    return table[(*[slice(None) if v in scope else None for v in onto], ...)]


class Model(NamedTuple):
    """Factors and evidence that have been checked against each other."""

    factors: list[Factor]
    """All exact, if one is."""
    sizes: dict[Node, int]
    """The number of states of each variable."""
    evidence: dict[Node, int]

    @property
    def is_exact(self) -> bool:
        return self.factors[0].is_exact

    @property
    def limit(self) -> int:
        return MAX_EXACT_ENTRIES if self.is_exact else MAX_ENTRIES


def checked_model(factors: Iterable[Factor], evidence: Mapping[Node, int] | None = None) -> Model:
    """Refuse factors that disagree on a variable's states, and evidence that does not fit them."""
    factors = list(factors) if isinstance(factors, Iterable) else []
    if not factors or not all(isinstance(f, Factor) for f in factors):
        raise ValueError("expected a list of one or more Factor objects")
    sizes: dict[Node, int] = {}
    for f in factors:
        for v, size in zip(f.scope, f.table.shape):
            if sizes.setdefault(v, size) != size:
                first = next(g for g in factors if v in g.scope)
                raise ValueError(f"variable {v!r} has {sizes[v]} states in {first} but {size} in {f}")
    evidence = {} if evidence is None else evidence
    if not isinstance(evidence, Mapping):
        raise ValueError(f"evidence must map variables to states, not be {type(evidence).__name__}")
    for v, state in evidence.items():
        if v not in sizes:
            raise ValueError(f"unknown variable {v!r} in the evidence")
        if state not in range(sizes[v]):
            raise ValueError(f"state {state!r} of {v!r} is out of range: its states are 0 to {sizes[v] - 1}")
    if any(f.is_exact for f in factors):
        factors = [f.exact() for f in factors]
    return Model(factors, sizes, {v: int(state) for v, state in evidence.items()})


class TooLarge(ValueError):
    """The tables would not fit in memory."""


def room_for(entries: int, limit: int, what: str) -> None:
    """Refuse to build tables with this many entries if they would not fit."""
    if entries > limit:
        count = f"{entries:,}" if entries < 10**18 else f"about 10^{math.log10(entries):.0f}"
        raise TooLarge(f"too large: {what} needs {count} table entries, and the limit is {limit:,}")


def joint(factors: Iterable[Factor]) -> Factor:
    """The product of the factors as one table, not normalised. This is the naive route."""
    return _product(factors, "p")


def _product(factors: Iterable[Factor], name: str) -> Factor:
    model = checked_model(factors)
    scope = list(model.sizes)
    room_for(math.prod(model.sizes.values()), model.limit, f"the product over {len(scope)} variables")
    try:
        with np.errstate(under="raise", over="raise"):
            table = reduce(np.multiply, [aligned(f.table, f.scope, scope) for f in model.factors])
    except FloatingPointError:
        raise ValueError("the product has entries beyond the range of floats; use Factor.exact()") from None
    return Factor(scope, table, name)
