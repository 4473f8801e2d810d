"""An upper bound on the tree-width of the n x n grid, which is exactly n for n >= 2."""

import math

import pgmlib as pgm
from pgmlib import draw
from pgmlib.workbook.answers.formulas import Bound
from pgmlib.workbook.task import Judgement

SEARCHED = 4  # up to this side the tree-width is computed on the spot; beyond it, it is a theorem
SIDES = [*range(2, 100), *(10**k for k in range(2, 13))]


def grid_bound(bound: Bound) -> Judgement:
    undecided = (
        "The checker cannot decide this. A true bound that is linear in n earns full marks: compare yours."
    )
    if bound.formula is None:
        return Judgement(None, undecided)
    line, written = bound.line(), bound.formula.replace(" ** ", "^").replace(" * ", " ")

    def falls_behind(power: int) -> bool:
        return bound.at(1e12) / 1e12**power < 0.9 * bound.at(1e6) / 1e6**power or bound.at(1e12) <= 0

    if bound.big_o and falls_behind(1):
        why = f"O({written}) grows more slowly than the side of the grid, so large grids break it."
        widths = ", ".join(f"{pgm.treewidth(pgm.grid(n))} for n = {n}" for n in range(2, SEARCHED + 1))
        return Judgement(0, f"{why} The tree-width is {widths}, and it goes on rising at that rate.")
    for n in [] if bound.big_o else SIDES:
        if bound.at(n) < n or (bound.strict and bound.at(n) == n):
            return _refuted(bound, written, n)
    if line and (line[0] > 0 if bound.big_o else line[0] >= 1):  # with slope 1 or more, n = 2 settles it
        return Judgement(
            1, "Right: that is a true linear bound. The bound is marked; your argument for it is not."
        )
    if not falls_behind(2) and not math.isnan(bound.at(1e12)):
        why = f"{written} is too weak: it grows at least as fast as n^2, the number of nodes, which bounds any order."
        return Judgement(0, f"{why} Look for an order that keeps the cliques near the length of one side.")
    return Judgement(None, undecided)


def _refuted(bound: Bound, written: str, n: int) -> Judgement:
    claim = f"For n = {n}, {written} allows a tree-width of {'less than' if bound.strict else 'at most'}"
    claim += f" {bound.at(n):.4g}."
    if n > SEARCHED:
        return Judgement(0, f"{claim} But the {n} x {n} grid has tree-width {n}, by a standard theorem.")
    G = pgm.grid(n, labels="ABCDEFGHIJKLMNOP"[: n * n])
    width = pgm.treewidth(G)
    why = f"{claim} But the {n} x {n} grid has tree-width {width}: every order makes a clique of {width + 1} nodes."
    trace = pgm.eliminate(G, pgm.elimination_order(G))
    widest = trace.cliques.index(trace.largest_cliques[0])
    return Judgement(0, why, lambda: draw.elimination_step(G, trace.order[: widest + 1], 0.9))
