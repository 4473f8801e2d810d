"""Practice with numbers: partial correlations, and sum-product messages."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from random import Random
from typing import Any

import networkx as nx
import numpy as np

import pgmlib as pgm
from pgmlib import draw
from pgmlib.factors.messages import Message
from pgmlib.results import brief
from pgmlib.workbook import course as marking
from pgmlib.workbook.answers import numbers
from pgmlib.workbook.answers.notation import listing
from pgmlib.workbook.exercises.exercise import Draft, markdown_table, numbers_checker
from pgmlib.workbook.topics import values


def partial_correlation(rng: Random, aim: float) -> Draft | None:
    roots = [
        rng.choice([2, 3, 4]) for _ in range(4)
    ]  # the diagonal holds squares, so the answer is a fraction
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
    mistakes = {
        "leaving out the minus sign": [-R],
        "leaving out the square roots": [R / scale],
        "not dividing by the diagonal entries": [Fraction(-entry)],
        "the ordinary correlation, which conditions on nothing": [Fraction(plain)],
    }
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
        {"Theta": Theta, "i": i, "j": j},
        lambda: draw.network(
            nx.relabel_nodes(nx.Graph(Theta - np.diag(np.diag(Theta))), dict(enumerate(names))),
            "an edge where Θ is not 0",
            marked=[names[i], names[j]],
        ),
        numbers_checker({f"R{pair}": R}, mistakes, [check]),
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


SHAPES = (  # the last factor sends the message, to the last variable of its scope
    ["a", "ab", "b", "c", "bc"],
    ["a", "b", "c", "abc"],
    ["a", "ab", "db", "c", "bc"],
)


def _arithmetic(message: Message, sent: Sequence[Message]) -> str:
    """The sums and products that make one message, written out for each state."""
    heard = {m.source: m.table for m in sent if m.target == message.source and m.source != message.target}
    if not heard:
        return "its own table" if message.rule == 1 else "all ones"
    if message.rule == 4:
        return "; ".join(" × ".join(str(table[state]) for table in heard.values()) for state in (0, 1))
    f = message.source
    terms: list[list[str]] = [[], []]
    for states in product((0, 1), repeat=len(f.scope)):
        at = dict(zip(f.scope, states))
        terms[at[message.target]].append(
            "×".join(map(str, [f.table[states], *(heard[v][at[v]] for v in heard)]))
        )
    return "; ".join(" + ".join(own) for own in terms)


def message(rng: Random, aim: float) -> Draft | None:
    factors = []
    for name, scope in zip("fghkm", SHAPES[int(aim * len(SHAPES))]):
        entries = [Fraction(rng.randint(1, 3)) for _ in range(2 ** len(scope))]
        factors.append(pgm.Factor(scope, np.reshape(np.array(entries), [2] * len(scope)), name))
    *others, f = factors

    def sent(factors: list[pgm.Factor]) -> list[Message]:
        messages = pgm.sum_product(factors, root="c").messages
        return list(messages[: len(messages) // 2])

    def asked(messages: Iterable[Message]) -> Any:
        return next(m.weights for m in messages if m.target == "c" and m.source.name == f.name)

    inward = [m for m in sent(factors) if m.target != "c" or m.source is f]
    truth, own = asked(inward), next(g.table for g in others if g.scope == ("c",))
    mistakes = {
        "multiplying in what c hears from elsewhere, which makes it a belief and not a message": truth * own,
        "leaving out the incoming messages": f.marginal("c").table,
        "a maximum in place of the sum": asked(pgm.max_sum(factors, root="c").messages),
        f"reading the axes of {f.name} the wrong way round": asked(
            sent([*others, pgm.Factor(f.scope, f.table.T, f.name)])
        ),
    }
    ratios = [table[0] / table[1] for table in (truth, *mistakes.values())]
    if len(set(ratios)) < len(ratios) or ratios[0] == 1 or max(truth) > 99:
        return None
    tables = [
        (g, "; ".join(f"{''.join(map(str, at))}: {g.table[at]}" for at in np.ndindex(g.table.shape)))
        for g in factors
    ]
    rows = [
        (
            f"{getattr(m.source, 'name', m.source)} → {getattr(m.target, 'name', m.target)}",
            m.rule,
            _arithmetic(m, inward),
            brief(m.table),
        )
        for m in inward
    ]
    return Draft(
        f"The variables are binary. Give the sum-product message from {f.name} to c, for c = 0 and c = 1. "
        "Any positive multiple of it is right.\n\n" + markdown_table(["factor", "states: value"], tables),
        {"factors": factors, "source": f, "target": "c"},
        lambda: draw.factor_graph(factors),
        marking.Checker(
            partial(numbers.numbers, count=2),
            partial(values.proportional, truth=truth, mistakes=mistakes),
            "2, 7",
        ),
        (
            f"Start at the leaves that lie behind {f.name}, as seen from c. What lies beyond c plays no part.",
            "A variable multiplies what it hears from its other neighbours. A factor multiplies, and then sums.",
            f"{f.name} hears {listing(f'{brief(m.table)} from {m.source}' for m in inward if m.target is f)}.",
        ),
        ", ".join(map(str, truth)),
        lambda: [
            markdown_table(["message", "rule", "for state 0; for state 1", "value"], rows),
            draw.factor_graph(factors, messages=inward),
        ],
    )
