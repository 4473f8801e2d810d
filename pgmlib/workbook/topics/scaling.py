"""The scaled alpha and beta of a two-day HMM."""

from functools import partial
from random import Random

import pgmlib as pgm
from pgmlib import draw
from pgmlib.arrays import Array
from pgmlib.workbook.answers.notation import listing
from pgmlib.workbook.answers.numbers import numbers
from pgmlib.workbook.models import WEATHER
from pgmlib.workbook.task import Task
from pgmlib.workbook.topics.drafts import Draft, weather
from pgmlib.workbook.topics.quantities import Mistake, judge_numbers

AXES = {"alpha": r"alpha|α|^a\b", "beta": r"beta|β|^b\b"}, {"hot": r"hot|\bh\b", "cold": r"cold|\bc\b"}


def _messages(factors: list[pgm.Factor]) -> tuple[Array, Array, Array]:
    """alpha(z1), alpha(z2) and beta(z1) of a two-day HMM, read from sum-product's record."""
    beliefs = pgm.sum_product(factors)
    by_A = {m.target: m.table for m in beliefs.messages if m.source is factors[2]}
    return (
        next(m.table for m in beliefs.messages if m.source == "z1" and m.target is factors[2]),
        by_A["z2"] * factors[3].table,
        by_A["z1"],
    )


def variant(rng: Random, aim: float) -> Draft | None:
    hmm, x, text = weather(rng, 2, [0.2, 0.25, 0.4, 0.5, 0.6, 0.75, 0.8])
    pi, b1, A, b2 = factors = [f.exact() for f in pgm.hmm_factors(hmm, x)]
    alpha1, alpha2, beta1 = _messages(factors)
    r1, r2 = alpha1.sum(), alpha2.sum() / alpha1.sum()
    alpha, beta = alpha2 / (r1 * r2), beta1 / r2
    is_dull = A.table[0, 1] in (A.table[1, 0], A.table[1, 1]) or b2.table[0] == b2.table[1] or r1 == r2
    if is_dull or max(value.denominator for value in [*alpha, *beta]) > 40:
        return None
    _, alpha_flipped, beta_flipped = _messages([pi, b1, pgm.Factor(A.scope, A.table.T), b2])
    mistakes = [
        Mistake("not scaled", "not scaling", [*alpha2, *beta1]),
        Mistake(
            "transposed",
            "a transposed transition table",
            [*alpha_flipped / alpha_flipped.sum(), *beta_flipped / r2],
        ),
        Mistake("wrong scale", "scaling beta by its own sum, and not by r2", [*alpha, *beta1 / beta1.sum()]),
        Mistake("wrong scale", "scaling beta by r1, and not by r2", [*alpha, *beta1 / r1]),
    ]
    names = [f"{message} for {name}" for message in ("alpha-hat(z2)", "beta-hat(z1)") for name in WEATHER]
    checks = ["The two entries of alpha-hat sum to 1."] * 2 + [
        "The entries of alpha-hat(z1) × beta-hat(z1) sum to 1."
    ] * 2
    judge = partial(judge_numbers, dict(zip(names, [*alpha, *beta])), mistakes, checks)
    before = alpha1 / r1

    def dot(left: Array, right: Array) -> str:
        return " + ".join(f"{a} × {b}" for a, b in zip(left, right))

    rows = [
        (r"$\tilde\alpha(z_1)$", *(f"{pi.table[i]} × {b1.table[i]} = {alpha1[i]}" for i in (0, 1))),
        (rf"$\hat\alpha(z_1)$, dividing by $r_1 = {r1}$", *before),
        (
            r"$\tilde\alpha(z_2)$",
            *(f"{b2.table[j]} × ({dot(before, A.table[:, j])}) = {alpha2[j] / r1}" for j in (0, 1)),
        ),
        (rf"$\hat\alpha(z_2)$, dividing by $r_2 = {r2}$", *alpha),
        (
            r"$\beta(z_1)$, from $\hat\beta(z_2) = 1$",
            *(f"{dot(A.table[i], b2.table)} = {beta1[i]}" for i in (0, 1)),
        ),
        (r"$\hat\beta(z_1)$, dividing by $r_2$", *beta),
    ]
    return Draft(
        text
        + r"Give four numbers: the scaled $\hat\alpha(z_2)$ for hot and cold, then $\hat\beta(z_1)$ for hot and cold.",
        Task(numbers(names, "2/7, 0.29, 3/7, 0.43", AXES), judge, {"hmm": hmm, "x": x}),
        lambda: draw.trellis(hmm, x, WEATHER, [1, 2], show="blank"),
        (
            r"Follow question 4.4: find $\tilde\alpha(z_1)$, its sum $r_1$ and $\hat\alpha(z_1)$; then day 2 likewise.",
            rf"$\hat\alpha(z_1)$ is {before[0]} for hot and {before[1]} for cold.",
            r"$\hat\beta(z_2) = 1$. Going back, sum over the weather of day 2, and divide by $r_2$.",
        ),
        ", ".join(map(str, [*alpha, *beta])),
        lambda: [
            "\n".join(
                [
                    "| | hot | cold |",
                    "|:--|:--|:--|",
                    *("| " + " | ".join(map(str, row)) + " |" for row in rows),
                ]
            ),
            rf"As a check, $\gamma(z_1) = \hat\alpha(z_1) \hat\beta(z_1)$ is {listing(before * beta)}, which sum to 1.",
        ],
    )
