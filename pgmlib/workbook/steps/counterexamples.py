"""A refutation in words: the model, the indices, the two values, and the numbers that they are made from."""

from random import Random

import numpy as np

from pgmlib.workbook.steps.algebra import shown
from pgmlib.workbook.steps.tree import Node
from pgmlib.workbook.steps.trial import MAX_WORK, Outcome, Trial

MAX_NUMBERS = 40  # more than this is no help to someone checking by hand


def refutation(trial: Trial, outcome: Outcome) -> str:
    if not (found := outcome.counterexample) or not (model := outcome.model):
        return f"With {outcome.model.size}, {outcome.why}." if outcome.model else outcome.why
    seen, needs = {}, []
    for side in trial.relation.args:
        trial.log.work = MAX_WORK
        at = trial.evaluation(trial.models[0], outcome.settled, found.free, Random(0))
        at.model, at.seen = model, seen
        at.value(side)
        needs.append({key for key in at.used if key in model.indices})
    where = [f"{key} = {shown(value)}" for key, value in sorted(found.free.items()) if key[:4] != "the "]
    setting = f"With {model.size}" + (f", at {', '.join(where)}" if where else "")
    a, b, *others = map(shown, found.values)
    text = f"{setting}, the left side is {a} and the right side is {b}."
    if others:
        text += f" At another value of the variables they are {' and '.join(others)}, so they are not proportional."
    if (lone := sorted(needs[0] ^ needs[1])) and not _is_constant(trial.relation):
        text += f" The index {lone[0]} is free on the {'left' if lone[0] in needs[0] else 'right'} side only."
    parts = {name: value for name, value in seen.items() if isinstance(value, float | int | np.ndarray)}
    if 2 < len(parts) and sum(np.size(value) for value in parts.values()) <= MAX_NUMBERS:
        text += " They are made from " + ", ".join(f"{name} = {shown(value)}" for name, value in parts.items()) + "."
    return text


def _is_constant(relation: Node) -> bool:
    return any(side.is_literal for side in relation.args)
