"""Numbers and paths: marginals, messages, and the likeliest states of an HMM."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import networkx as nx
import numpy as np

import pgmlib as pgm
from pgmlib import draw
from pgmlib.graphs.nodes import Node
from pgmlib.results import brief
from pgmlib.workbook.answers.notation import listing
from pgmlib.workbook.answers.numbers import Number
from pgmlib.workbook.task import Judgement


def quantities(
    said: Sequence[Number],
    truths: Mapping[str, Fraction],
    mistakes: Mapping[str, Sequence[Fraction]],
    checks: Sequence[str],
) -> Judgement:
    """Judge named numbers. `mistakes` gives the values that each typical mistake leads to.

    A wrong number is told which mistake it matches or, failing that, its entry of `checks`.
    """
    faults = []
    for i, (number, (name, truth)) in enumerate(zip(said, truths.items())):
        if number.fits(truth):
            continue
        cause = next(
            (f"That comes from {why}." for why, wrong in mistakes.items() if number.fits(wrong[i])), ""
        )
        if number.rounds(truth):
            fault = "is too rough: give two significant digits, or a fraction."
        elif not cause and abs(number.value - truth) < 2 * number.slack and number.digits >= 2:
            fault = "is wrong in its last digit: round only at the end, to the nearest."
        else:
            fault = f"is too {'high' if number.value > truth else 'low'}. {cause or checks[i]}"
        faults.append(f"{name} = {number.text} {fault}")
    return Judgement(1 - len(faults) / len(said), "\n".join(faults) or "Right.")


def marginals(
    factors: Sequence[pgm.Factor],
    evidence: Mapping[Node, int],
    places: Any,
    asked: Sequence[str],
    said: Sequence[Number],
) -> Judgement:
    """Judge p(v = 0) for each variable asked about."""
    beliefs, prior = pgm.sum_product(factors, evidence), pgm.sum_product(factors)
    truths = {f"p({v}=0)": beliefs.marginals[v][0] for v in asked}
    mistakes = {
        "giving state 1 in place of state 0": [1 - p for p in truths.values()],
        "not dividing by the sum over both states": [p * beliefs.z for p in truths.values()],
        "leaving out the evidence": [prior.marginals[v][0] for v in asked],
    }
    heard = [[m for m in beliefs.messages if m.target == v] for v in asked]
    checks = [
        f"{v} hears {listing(f'{brief(m.table)} from {m.source.name}' for m in messages)}; multiply and normalise."
        for v, messages in zip(asked, heard)
    ]
    judgement = quantities(said, truths, mistakes, checks)
    wrong = [
        m
        for number, truth, messages in zip(said, truths.values(), heard)
        if not number.fits(truth)
        for m in messages
    ]
    if not wrong:
        return judgement
    return judgement._replace(
        draw=lambda: draw.factor_graph(factors, messages=wrong, observed=evidence, pos=places)
    )


def proportional(
    said: Sequence[Number], truth: Sequence[Fraction], mistakes: Mapping[str, Sequence[Fraction]]
) -> Judgement:
    """Judge a message, which is right if one positive scale fits all its entries."""

    def fits(table: Sequence[Fraction]) -> bool:
        slacks = [max(n.slack * (n.digits >= 2), abs(n.value) / 10**12) for n in said]
        low = max((n.value - slack) / entry for n, slack, entry in zip(said, slacks, table))
        return 0 < low <= min((n.value + slack) / entry for n, slack, entry in zip(said, slacks, table))

    if fits(truth):
        return Judgement(1, "Right: a message matters only up to scale.")
    cause = next((why for why, wrong in mistakes.items() if fits(wrong)), None)
    why = f"No scale turns the message into {' : '.join(n.text for n in said)}."
    if cause:
        return Judgement(0, f"{why} That comes from {cause}.")
    low = min(range(len(said)), key=lambda i: said[i].value / truth[i])
    return Judgement(0, f"{why} Beside your other entries, that for state {low} is too low.")


def weight(factors: Iterable[pgm.Factor], path: Sequence[int]) -> Fraction:
    """p(x, path): the product of an HMM's factors at these states."""
    states: dict[Node, int] = {f"z{t + 1}": state for t, state in enumerate(path)}
    return Fraction(math.prod(f.table.item(*(states[v] for v in f.scope)) for f in factors))


def best_path(hmm: pgm.HMM, x: Sequence[int], states: Sequence[str], said: Sequence[int]) -> Judgement:
    """Judge a path in exact fractions, so that any tied best path is right."""
    if len(said) != len(x):
        return Judgement(0, f"Your path has length {len(said)}, but there are {len(x)} days.")
    factors = [f.exact() for f in pgm.hmm_factors(hmm, x)]
    best, yours = pgm.max_sum(factors).value, weight(factors, said)
    if yours == best:
        return Judgement(1, f"Right: no path beats its probability, {best} ({float(best):.3g}).")
    why = f"Your path has probability {yours} ({float(yours):.3g}); the best has {best} ({float(best):.3g})."
    if all(p[state] == max(p) for p, state in zip(pgm.sum_product(factors).marginals.values(), said)):
        why += (
            " You have the likeliest state day by day. Each of those sums over many paths, and together they"
            " need not form the likeliest single path: keep back-pointers, and follow them."
        )
    elif list(said) == hmm.emission.log_likelihoods(np.array(x)).argmax(axis=1).tolist():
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

    def picture() -> draw.Picture:
        G = nx.empty_graph([(t, i) for t in range(len(x)) for i in range(len(states))], nx.DiGraph)
        nx.add_path(G, enumerate(said))
        labels = {(t, i): states[i] + f"\n{float(running[t]):.2g}" * (said[t] == i) for t, i in G}
        marks: Any = {"marked": list(enumerate(said)), "flagged": [(day, said[day])], "labels": labels}
        return draw.network(
            G, "your path, with its weight so far", pos={(t, i): (1.15 * t, -0.8 * i) for t, i in G}, **marks
        )

    return Judgement(0, why, picture)
