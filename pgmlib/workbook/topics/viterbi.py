"""The likeliest sequence of states of an HMM."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial
from random import Random

import numpy as np

import pgmlib as pgm
from pgmlib import draw
from pgmlib.graphs.nodes import Node
from pgmlib.workbook.answers import paths
from pgmlib.workbook.models import WEATHER
from pgmlib.workbook.task import Judgement, Task
from pgmlib.workbook.topics.drafts import Draft, markdown_table, weather


def best_path(hmm: pgm.HMM, x: Sequence[int], states: Sequence[str] = WEATHER) -> Task:
    return Task(paths.path(states, len(x)), partial(_judge, hmm, x, states), {"hmm": hmm, "x": x})


def weight(factors: Iterable[pgm.Factor], path: Sequence[int]) -> Fraction:
    """p(x, path): the product of an HMM's factors at these states."""
    states: dict[Node, int] = {f"z{t + 1}": state for t, state in enumerate(path)}
    return Fraction(math.prod(f.table.item(*(states[v] for v in f.scope)) for f in factors))


def _judge(hmm: pgm.HMM, x: Sequence[int], states: Sequence[str], said: Sequence[int]) -> Judgement:
    """Judge a path in exact fractions, so that any tied best path is right."""
    if len(said) != len(x):
        return Judgement(
            0, f"Your path has length {len(said)}, but there are {len(x)} days.", slip="wrong length"
        )
    factors = [f.exact() for f in pgm.hmm_factors(hmm, x)]
    best, yours = pgm.max_sum(factors).value, weight(factors, said)
    if yours == best:
        return Judgement(1, f"Right: no path beats its probability, {best} ({float(best):.3g}).")
    why = f"Your path has probability {yours} ({float(yours):.3g}); the best has {best} ({float(best):.3g})."
    slip = "not the best path"
    emitted = np.exp(hmm.emission.log_likelihoods(np.array(x)))
    # Each day's choice, after the day before's.
    greedy = np.vstack([hmm.pi, hmm.A[list(said[:-1])]]) * emitted
    posteriors = pgm.sum_product(factors).marginals.values()
    if any(all(p[state] == max(p) for p, state in zip(days, said)) for days in (posteriors, greedy)):
        slip = "likeliest state day by day"
        why += (
            " You have the likeliest state day by day. But the best choice for each day alone need not lie on"
            " the best whole path: keep back-pointers, and follow them."
        )
    elif list(said) == emitted.argmax(axis=1).tolist():
        slip = "transitions left out"
        why += " You have fitted each day's observation alone, and left out the cost of changing state."

    prefixes = [
        [f.exact() for f in pgm.hmm_factors(hmm, x[:t]) if f.name != "end"] for t in range(1, len(x) + 1)
    ]
    running = [weight(prefix, said) for prefix in prefixes]
    rivals = [pgm.max_sum(prefix, {f"z{t + 1}": said[t]}).value for t, prefix in enumerate(prefixes)]
    day = next((t for t in range(len(x)) if running[t] < rivals[t]), len(x) - 1)
    if running[day] < rivals[day]:
        why += f"\nYou reach {states[said[day]]} on day {day + 1} with weight {float(running[day]):.3g}, but another"
        why += f" way there has {float(rivals[day]):.3g}, and could go on as yours does."
    else:
        why += f"\nYours is the best way to end in {states[said[day]]}, but it is better to end in another state."

    eaten = range(1, max(x) + 2)
    return Judgement(0, why, lambda: draw.trellis(hmm, x, states, eaten, other=said, show="path"), slip)


def variant(rng: Random, aim: float) -> Draft | None:
    hmm, x, text = weather(rng, 3 if aim < 0.5 else 4, [0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9])
    factors = [f.exact() for f in pgm.hmm_factors(hmm, x)]
    best = pgm.max_sum(factors, root=f"z{len(x)}")
    path = list(best.assignment.values())
    # The heaviest arrival at each state. Back-tracking must matter: taking the larger each day has to fail.
    arrivals = [np.prod([m.weights for m in best.messages if m.target == z], axis=0) for z in best.assignment]
    if 1 in (len(set(path)), len(set(x))) or weight(factors, [w.argmax() for w in arrivals]) == best.value:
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
        best_path(hmm, x),
        lambda: draw.trellis(hmm, x, WEATHER, [1, 2], show="blank"),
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
