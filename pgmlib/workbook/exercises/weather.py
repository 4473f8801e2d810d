"""Practice on a small HMM: scaled alpha and beta, and Viterbi."""

from collections.abc import Sequence
from itertools import product
from random import Random
from typing import Any

import networkx as nx
import numpy as np

import pgmlib as pgm
from pgmlib import draw
from pgmlib.arrays import Array
from pgmlib.workbook import course as marking
from pgmlib.workbook.answers.notation import listing
from pgmlib.workbook.exercises.exercise import Draft, markdown_table, numbers_checker
from pgmlib.workbook.models import WEATHER
from pgmlib.workbook.topics import values


def _weather(rng: Random, days: int, chances: Sequence[float]) -> tuple[pgm.HMM, list[int], str]:
    """A two-state HMM with round numbers and no end state, a diary, and both in words."""
    pi, *rows = ([p, round(1 - p, 2)] for p in (rng.choice(chances) for _ in range(5)))
    x = [rng.randrange(2) for _ in range(days)]
    header = ["weather", "at the start", "to hot", "to cold", "eats 1", "eats 2"]
    table = markdown_table(header, [(name, pi[i], *rows[i], *rows[2 + i]) for i, name in enumerate(WEATHER)])
    text = f"This HMM has no end state. The ice creams eaten are {', '.join(str(s + 1) for s in x)}.\n\n{table}\n\n"
    return pgm.HMM(pi, rows[:2], pgm.Categorical(rows[2:])), x, text


def _blank_trellis(x: Sequence[int]) -> draw.Picture:
    G = nx.DiGraph(((t, i), (t + 1, j)) for t, i, j in product(range(len(x) - 1), (0, 1), (0, 1)))
    notes: Any = {(t, 0): f"eats {symbol + 1}" for t, symbol in enumerate(x)}
    return draw.network(
        G, pos={(t, i): (1.2 * t, -i) for t, i in G}, labels={v: WEATHER[v[1]] for v in G}, notes=notes
    )


def _messages(factors: list[pgm.Factor]) -> tuple[Array, Array, Array]:
    """alpha(z1), alpha(z2) and beta(z1) of a two-day HMM, read from sum-product's record."""
    beliefs = pgm.sum_product(factors)
    by_A = {m.target: m.table for m in beliefs.messages if m.source is factors[2]}
    return (
        next(m.table for m in beliefs.messages if m.source == "z1" and m.target is factors[2]),
        by_A["z2"] * factors[3].table,
        by_A["z1"],
    )


def scaled_messages(rng: Random, aim: float) -> Draft | None:
    hmm, x, text = _weather(rng, 2, [0.2, 0.25, 0.4, 0.5, 0.6, 0.75, 0.8])
    pi, b1, A, b2 = factors = [f.exact() for f in pgm.hmm_factors(hmm, x)]
    alpha1, alpha2, beta1 = _messages(factors)
    r1, r2 = alpha1.sum(), alpha2.sum() / alpha1.sum()
    alpha, beta = alpha2 / (r1 * r2), beta1 / r2
    is_dull = A.table[0, 1] in (A.table[1, 0], A.table[1, 1]) or b2.table[0] == b2.table[1] or r1 == r2
    if is_dull or max(value.denominator for value in [*alpha, *beta]) > 40:
        return None
    _, alpha_flipped, beta_flipped = _messages([pi, b1, pgm.Factor(A.scope, A.table.T), b2])
    mistakes = {
        "not scaling": [*alpha2, *beta1],
        "a transposed transition table": [*alpha_flipped / alpha_flipped.sum(), *beta_flipped / r2],
        "scaling beta by its own sum, and not by r2": [*alpha, *beta1 / beta1.sum()],
        "scaling beta by r1, and not by r2": [*alpha, *beta1 / r1],
    }
    names = [f"{message} for {name}" for message in ("alpha-hat(z2)", "beta-hat(z1)") for name in WEATHER]
    checks = ["The two entries of alpha-hat sum to 1."] * 2 + [
        "The entries of alpha-hat(z1) × beta-hat(z1) sum to 1."
    ] * 2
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
        {"hmm": hmm, "x": x},
        lambda: _blank_trellis(x),
        numbers_checker(dict(zip(names, [*alpha, *beta])), mistakes, checks),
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


def best_path(rng: Random, aim: float) -> Draft | None:
    hmm, x, text = _weather(rng, 3 if aim < 0.5 else 4, [0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9])
    factors = [f.exact() for f in pgm.hmm_factors(hmm, x)]
    best = pgm.max_sum(factors, root=f"z{len(x)}")
    path = list(best.assignment.values())
    # The heaviest arrival at each state. Back-tracking must matter: taking the larger each day has to fail.
    arrivals = [np.prod([m.weights for m in best.messages if m.target == z], axis=0) for z in best.assignment]
    if (
        1 in (len(set(path)), len(set(x)))
        or values.weight(factors, [w.argmax() for w in arrivals]) == best.value
    ):
        return None
    A, rows = (
        factors[2].table,
        [
            (
                1,
                *(
                    f"{float(factors[0].table[j]):g} × {float(factors[1].table[j]):g} = {float(arrivals[0][j]):g}"
                    for j in (0, 1)
                ),
            )
        ],
    )
    for t in range(1, len(x)):
        options = [
            ", ".join(f"{float(arrivals[t - 1][i]):g} × {float(A[i, j]):g}" for i in (0, 1)) for j in (0, 1)
        ]
        seen = factors[2 * t + 1].table
        rows.append(
            (t + 1, *(f"max({options[j]}) × {float(seen[j]):g} = {float(arrivals[t][j]):g}" for j in (0, 1)))
        )
    return Draft(
        text + "Give the likeliest sequence of weather.",
        {"hmm": hmm, "x": x},
        lambda: _blank_trellis(x),
        marking.path_checker(hmm, x),
        (
            "For each day and state, keep the weight of the best path that ends there, and where it came from.",
            f"On day 1 the weights are {float(arrivals[0][0]):g} for hot and {float(arrivals[0][1]):g} for cold.",
            "Take the larger weight on the last day only. From there, follow the pointers back.",
        ),
        " ".join(WEATHER[state] for state in path),
        lambda: [
            markdown_table(["day", *(f"best weight for {name}" for name in WEATHER)], rows),
            "Start from the larger weight on the last day, and follow the winner of each maximum back.",
            draw.trellis(hmm, x, WEATHER, [1, 2]),
        ],
    )
