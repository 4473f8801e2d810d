"""One sum-product message, which matters only up to scale."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from random import Random
from typing import Any

import numpy as np

import pgmlib as pgm
from pgmlib import draw
from pgmlib.factors.messages import Message
from pgmlib.results import brief
from pgmlib.workbook.answers.notation import listing
from pgmlib.workbook.answers.numbers import Number, numbers
from pgmlib.workbook.task import Judgement, Task
from pgmlib.workbook.topics.drafts import Draft, markdown_table
from pgmlib.workbook.topics.quantities import Mistake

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


def variant(rng: Random, aim: float) -> Draft | None:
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
    flipped = pgm.Factor(f.scope, f.table.T, f.name)
    mistakes = [
        Mistake(
            "belief for message",
            "multiplying in what c hears from elsewhere, which makes it a belief and not a message",
            truth * own,
        ),
        Mistake("incoming left out", "leaving out the incoming messages", list(f.marginal("c").table)),
        Mistake(
            "maximum for sum", "a maximum in place of the sum", asked(pgm.max_sum(factors, root="c").messages)
        ),
        Mistake(
            "axes exchanged",
            f"reading the axes of {f.name} the wrong way round",
            asked(sent([*others, flipped])),
        ),
    ]
    ratios = [table[0] / table[1] for table in (truth, *(mistake.values for mistake in mistakes))]
    if len(set(ratios)) < len(ratios) or ratios[0] == 1 or max(truth) > 99:
        return None
    for g in others:  # these come after the test above, which decides what problem a seed gives
        flat = pgm.Factor(g.scope, g.table**0, g.name)
        cause = f"dropping the branch of {g.name}({', '.join(map(str, g.scope))})"
        mistakes.append(
            Mistake("branch dropped", cause, asked(sent([flat if h is g else h for h in factors])))
        )
    kind = numbers(["m(0)", "m(1)"], "2, 7", [{f"state {s}": rf"{s}\)?(?:[=:]|is)" for s in (0, 1)}])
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
        Task(kind, partial(_proportional, truth, mistakes), {"factors": factors, "source": f, "target": "c"}),
        lambda: draw.factor_graph(factors),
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


def _proportional(
    truth: Sequence[Fraction], mistakes: Sequence[Mistake], said: Sequence[Number]
) -> Judgement:
    """Judge a message, which is right if one positive scale fits all its entries."""

    def fits(table: Sequence[Fraction]) -> bool:
        slacks = [max(n.slack * (n.digits >= 2), abs(n.value) / 10**12) for n in said]
        low = max((n.value - slack) / entry for n, slack, entry in zip(said, slacks, table))
        return 0 < low <= min((n.value + slack) / entry for n, slack, entry in zip(said, slacks, table))

    if fits(truth):
        return Judgement(1, "Right: a message matters only up to scale.")
    matches = [mistake for mistake in mistakes if fits(mistake.values)]
    why = f"No scale turns the message into {' : '.join(n.text for n in said)}."
    if matches:
        return Judgement(
            0, f"{why} That comes from {', or from '.join(m.cause for m in matches)}.", slip=matches[0].slip
        )
    low = min(range(len(said)), key=lambda i: said[i].value / truth[i])
    return Judgement(
        0, f"{why} Beside your other entries, that for state {low} is too low.", slip="wrong value"
    )
