"""A refutation in words: the model, the indices, the two values, and the numbers that they are made from."""

from contextlib import suppress
from itertools import islice

import numpy as np

from pgmlib.workbook.steps.algebra import Value, shown
from pgmlib.workbook.steps.comparison import Comparison, compare
from pgmlib.workbook.steps.evaluation import Evaluation
from pgmlib.workbook.steps.tree import Misfit, Node, OutOfRange, Unknown
from pgmlib.workbook.steps.trial import MAX_WORK, NO_VALUE, Trial

MAX_NUMBERS = 40  # more than this is no help to someone checking by hand


def refutation(trial: Trial) -> str:
    if trial.outcome.at is None:
        return trial.outcome.why
    at, (_, sides, elsewhere) = _clearest(trial, trial.outcome.at)
    parts: list[tuple[str, Value]] = []
    at.watch = lambda node, value: parts.append((_label(at, node), value))
    indices = []
    for side in trial.relation.args:
        at.used, at.log.work = {}, MAX_WORK
        at.value(side)
        indices.append(set(at.used) & set(at.model.indices))
    at.watch = None

    where = ", ".join(f"{key} = {shown(value)}" for key, value in sorted(at.free.items()) if " " not in key)
    digits = next((n for n in (4, 6) if shown(sides[0], n) != shown(sides[1], n)), 8)
    a, b, *others = (shown(value, digits) for value in sides + elsewhere)
    text = (
        f"With {at.model.size}{where and ', and at '}{where}, the left side is {a} but the right side is {b}."
    )
    if others:
        text += f" At another point they are {' and '.join(others)}, so they are not in proportion."
    if (lone := sorted(indices[0] ^ indices[1])) and not any(side.is_literal for side in trial.relation.args):
        text += (
            f" The index {lone[0]} is free on the {'left' if lone[0] in indices[0] else 'right'} side only."
        )
    numbers = {name: value for name, value in parts if isinstance(value, float | np.ndarray)}
    is_one_each = all(np.array_equal(numbers[name], value) for name, value in parts if name in numbers)
    if is_one_each and len(numbers) > 2 and sum(map(np.size, numbers.values())) <= MAX_NUMBERS:
        text += " There, " + ", ".join(f"{name} = {shown(value)}" for name, value in numbers.items()) + "."
    return text


def _clearest(trial: Trial, first: Evaluation) -> tuple[Evaluation, Comparison]:
    """Of the first few values of the indices, those at which the sides differ most."""

    def gap(found: tuple[Evaluation, Comparison]) -> float:
        agrees, (a, b), _ = found[1]
        return 0 if agrees else 1 + float(np.max(abs(a - b)) / (np.max(abs(a) + abs(b)) or 1))

    first.log.work, trial.spent = MAX_WORK, 0
    found = [(first, compare(first))]
    with suppress(Unknown, Misfit, *NO_VALUE), np.errstate(all="raise", under="ignore"):
        found += islice(trial.comparisons(first.model, first.settled), 12)
    return max(found, key=gap)


def _label(at: Evaluation, node: Node) -> str:
    """A name, with the values of its indices filled in: α(z_2=1) for α(z_t)."""
    known = {*at.free, *at.bound}

    def written(part: Node, is_argument: bool = False) -> str:
        found = at.variables(part) if is_argument else None
        if not found and part.linear and part.names() <= known:
            return str(at.index(part))
        if part.op in ("range", "→", "relation", "set"):
            return {"range": ":", "set": ","}.get(part.op, part.name or part.op).join(map(written, part.args))
        if part.op != "name":
            return part.text
        subs = ",".join(map(written, part.subs))
        text = part.name + part.marks + (f"_{subs}" if len(subs) == 1 else subs and f"_{{{subs}}}")
        if found and len(found) == 1 and found[0].key in known:
            return f"{found[0].key}={shown(at.index(part))}"
        lists = [
            ", ".join(written(item, True) for item in at.listed(side)) for side in (part.args, part.given)
        ]
        return f"{text}({' | '.join(filter(None, lists))})" if part.args else text

    try:
        return written(node)
    except (Unknown, OutOfRange):
        return node.text
