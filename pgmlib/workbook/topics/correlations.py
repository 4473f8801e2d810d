"""Partial correlations, read from a precision matrix."""

import math
from fractions import Fraction
from functools import partial
from itertools import combinations
from random import Random

import networkx as nx
import numpy as np

import pgmlib as pgm
from pgmlib import draw
from pgmlib.workbook.answers.numbers import numbers
from pgmlib.workbook.task import Task
from pgmlib.workbook.topics.drafts import Draft, markdown_table
from pgmlib.workbook.topics.quantities import Mistake, judge_numbers


def variant(rng: Random, aim: float) -> Draft | None:
    # The diagonal holds squares, so the answer is a fraction.
    roots = [rng.choice([2, 3, 4]) for _ in range(4)]
    Theta = np.diag(np.square(roots))
    for a, b in combinations(range(4), 2):
        Theta[a, b] = Theta[b, a] = rng.choice([-3, -2, -1, 0, 0, 1, 2, 3])
    i, j = sorted(rng.sample(range(4), 2))
    entry, scale = int(Theta[i, j]), roots[i] * roots[j]
    if np.linalg.eigvalsh(Theta).min() < 0.3183 or (entry == 0) != (aim < 0.15):
        return None
    Sigma = np.linalg.inv(Theta)
    plain = Sigma[i, j] / math.sqrt(Sigma[i, i] * Sigma[j, j])
    R = Fraction(pgm.partial_correlation(Sigma)[i, j]).limit_denominator(scale)
    if abs(plain - R) < 0.0318:  # conditioning must make a difference
        return None
    names, pair = [f"X{k + 1}" for k in range(4)], f"{i + 1}{j + 1}"
    mistakes = [
        Mistake("sign lost", "leaving out the minus sign", [-R]),
        Mistake("roots left out", "leaving out the square roots", [R / scale]),
        Mistake("not scaled", "not dividing by the diagonal entries", [Fraction(-entry)]),
        Mistake(
            "plain correlation", "the ordinary correlation, which conditions on nothing", [Fraction(plain)]
        ),
    ]
    check = (
        f"Multiplied by minus the roots of the two diagonal entries, it should give back Θ{pair} = {entry}."
    )
    meaning = (
        "uncorrelated" if entry == 0 else "negatively correlated" if entry > 0 else "positively correlated"
    )
    return Draft(
        f"Four variables have the precision matrix $\\Theta$ below. Give the partial correlation $R_{{{pair}}}$ of "
        f"{names[i]} and {names[j]}, given the other two.\n\n"
        + markdown_table(["", *names], [(name, *row) for name, row in zip(names, Theta.tolist())]),
        Task(
            numbers([f"R{pair}"], "2/7"),
            partial(judge_numbers, {f"R{pair}": R}, mistakes, [check]),
            {"Theta": Theta, "i": i, "j": j},
        ),
        lambda: draw.network(
            nx.relabel_nodes(nx.Graph(Theta - np.diag(np.diag(Theta))), dict(enumerate(names))),
            "an edge where Θ is not 0",
            marked=[names[i], names[j]],
        ),
        (
            "There is no need to invert the whole matrix. Only the 2 x 2 block of these two variables matters.",
            "The inverse of that block is the covariance of the two residuals (question 2.1).",
            "Inverting a 2 x 2 matrix changes the sign off the diagonal, and its determinant cancels (question 2.2).",
        ),
        str(R),
        lambda: [
            f"By question 2.2,\n\n$$\nR_{{{pair}}} = -\\frac{{\\Theta_{{{pair}}}}}{{\\sqrt{{\\Theta_{{{i + 1}{i + 1}}}"
            f" \\Theta_{{{j + 1}{j + 1}}}}}}} = -\\frac{{{entry}}}{{{roots[i]} \\cdot {roots[j]}}} = {R}.\n$$\n\n"
            f"The residuals are {meaning}. The plain correlation, from $\\Sigma = \\Theta^{{-1}}$, is {plain:.2f}."
        ],
    )
