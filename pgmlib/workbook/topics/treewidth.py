"""An upper bound on the tree-width of the n x n grid, which is exactly n for n >= 2."""

from string import ascii_uppercase
from typing import Any

import pgmlib as pgm
from pgmlib import draw
from pgmlib.workbook.answers import bounds, examples
from pgmlib.workbook.answers.bounds import Bound, symbols
from pgmlib.workbook.task import Judgement, Task

SEARCHED = 4  # up to this side the tree-width is computed on the spot; beyond it, it is a theorem
UNDECIDED = Judgement(
    None,
    "The checker cannot decide this bound, so a person must.",
    review="the bound could not be decided",
    advice="A true bound that is linear in n earns full marks: compare yours.",
)


def grid_bound() -> Task:
    return Task(bounds.BOUND, _judge)


def narrowest_order(side: int) -> Task:
    """An order on a small grid whose width is the tree-width."""
    G = pgm.grid(side, labels=ascii_uppercase[: side * side])

    def judge(order: str) -> Judgement:
        trace, least = pgm.eliminate(G, order), pgm.treewidth(G)
        if trace.width == least:
            return Judgement(1, f"Right: its width is {least}, and no order has less.")
        step = next(i for i, clique in enumerate(trace.cliques) if len(clique) == trace.width + 1)
        why = (
            f"That order has width {trace.width}, and a narrower one exists. Step {step + 1} eliminates {order[step]}, "
            f"whose clique has grown to {trace.cliques[step]}. The nodes round an eliminated region all become "
            "neighbours, so keep that boundary short."
        )
        return Judgement(0, why, lambda: draw.elimination_step(G, order[: step + 1], 0.9), "order too wide")

    return Task(examples.order(list(G)), judge, {"G": G})


def _judge(bound: Bound) -> Judgement:
    """An answer that states several bounds is marked only if they all earn the same."""
    first, *others = map(_judge_one, (bound, *bound.also))
    if any(other.share != first.share for other in others):
        return UNDECIDED._replace(
            why="This states several bounds, which earn different marks, so a person must decide."
        )
    return first


def _judge_one(bound: Bound) -> Judgement:
    n, c = symbols()
    f, written = bound.formula, bounds.written(bound)
    slope = _growth(f / n)
    if slope is None:
        return UNDECIDED
    if slope.is_infinite and slope > 0:
        if not _growth(f / n**2):
            return UNDECIDED
        why = f"{written} is too weak: it grows at least as fast as n^2, the number of nodes, which bounds any order."
        advice = "Look for an order that keeps the cliques near the length of one side."
        return Judgement(0, why, slip="bound too weak", advice=advice)
    if not f.has(c) and (side := _refuting_side(bound, is_shallow=bool(slope < 1) or not _is_linear(f))):
        return _refuted(bound, side)
    if slope < 1:
        widths = ", ".join(
            f"{pgm.treewidth(pgm.grid(side))} for n = {side}" for side in range(2, SEARCHED + 1)
        )
        why = f"{written} grows more slowly than the side of the grid, so large grids break it."
        return Judgement(
            0, f"{why} The tree-width is {widths}, and it goes on rising at that rate.", slip="false bound"
        )
    if _holds(bound):
        return Judgement(
            1, "Right: that is a true linear bound.", advice="Your argument for it is not marked."
        )
    return UNDECIDED


def _is_linear(f: Any) -> bool:
    n = symbols()[0]
    return bool(f.is_polynomial(n)) and not f.expand().diff(n).has(n)


def _growth(ratio: Any) -> Any:
    """The limit for large n, with the constants of O as large as is needed; None if SymPy cannot find it."""
    import sympy as sp

    n, c = symbols()
    # Rounding moves a part by less than 1, which matters only if it is small.
    for rounding in (
        sp.floor,
        sp.ceiling,
    ):
        if any(_growth(1 / part.args[0]) != 0 for part in ratio.atoms(rounding)):
            return None
        ratio = ratio.replace(rounding, lambda part: part)
    try:
        limit = ratio.cancel()
        limit = sp.limit(ratio, n, sp.oo) if limit.has(n) else limit
        limit = sp.limit(limit, c, sp.oo).subs(sp.oo, 1) if limit.has(c) and limit.is_finite else limit
    except (NotImplementedError, ValueError, TypeError):
        return None
    return limit if limit.is_extended_real and limit.is_number and not limit.has(sp.AccumBounds) else None


def _fails(bound: Bound, side: int) -> bool:
    gap = bound.formula.subs(symbols()[0], side) - side
    return bool(gap.is_negative or (bound.strict and gap.is_zero))


def _refuting_side(bound: Bound, is_shallow: bool) -> int | None:
    """A side at which the bound fails, in exact arithmetic. A steep line can fail only at the start."""
    import sympy as sp

    n = symbols()[0]
    is_tame = not any(power.exp.has(n) for power in bound.formula.atoms(sp.Pow))
    sides = [*range(2, 26), *(10**k for k in range(2, 14 if is_tame else 3))] if is_shallow else [2]
    return next((side for side in sides if _fails(bound, side)), None)


def _holds(bound: Bound) -> bool:
    """Whether the bound is proved for every n >= 2. Each remainder of n is taken apart, which undoes any rounding."""
    import sympy as sp

    n, c = symbols()
    if bound.formula.has(c):  # O( ) says nothing of small grids
        gap = bound.formula.subs(c, 10**15) - n
        return bool(_growth(gap / n) or gap.expand().is_nonnegative)
    k = sp.Symbol("k", integer=True, nonnegative=True)
    period = 12 if bound.formula.has(sp.floor, sp.ceiling) else 1
    gaps = ((bound.formula - n).subs(n, period * k + first).expand() for first in range(2, period + 2))
    return all(gap.is_positive if bound.strict else gap.is_nonnegative for gap in gaps)


def _refuted(bound: Bound, n: int) -> Judgement:
    value = float(bound.formula.subs(symbols()[0], n))
    relation = "less than" if bound.strict else "at most"
    claim = (
        f"For n = {n}, your bound ({bounds.written(bound)}) allows a tree-width of {relation} {value:.10g}."
    )
    if n > SEARCHED:
        why = f"{claim} But the {n} x {n} grid has tree-width {n}, by a standard theorem."
        return Judgement(0, why, slip="false bound")
    G = pgm.grid(n, labels="ABCDEFGHIJKLMNOP"[: n * n])
    width = pgm.treewidth(G)
    why = f"{claim} But the {n} x {n} grid has tree-width {width}: every order makes a clique of {width + 1} nodes."
    trace = pgm.eliminate(G, pgm.elimination_order(G))
    widest = trace.cliques.index(trace.largest_cliques[0])
    return Judgement(0, why, lambda: draw.elimination_step(G, trace.order[: widest + 1], 0.9), "false bound")
