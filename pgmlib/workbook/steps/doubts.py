"""Why a step that fails in the models may still be true as its writer meant it. It is then left unchecked."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pgmlib.workbook.steps.reading.claims import Claim
from pgmlib.workbook.steps.tree import Node
from pgmlib.workbook.steps.trial import HOLDS

if TYPE_CHECKING:
    from pgmlib.workbook.steps.verdicts import Reading


def doubts(reading: "Reading", k: int) -> Iterator[str]:
    yield from _in_another_setting(reading, k)
    yield from _in_other_notation(reading, k)
    yield from _not_asserted(reading, k)


def _failing(reading: "Reading", last: int) -> Iterator[Claim]:
    """The claims up to the last that neither hold nor define."""
    for k, trial in reading.trials.items():
        if k <= last and trial.outcome.verdict != HOLDS and k not in reading.definitions:
            yield reading.claims[k]


def _in_another_setting(reading: "Reading", k: int) -> Iterator[str]:
    """The writer may have left the question's model, for an example or by a change of variables."""
    claim = reading.claims[k]
    before = [other for j, other in enumerate(reading.claims[:k]) if j not in reading.settings]
    if reading.trials[k].log.is_example or any(
        other.fixes_a_value and other.formula.paragraph == claim.formula.paragraph for other in before
    ):
        yield "it seems to be about an example of your own"
    ties = (reading.claims[j].relation for j in reading.settings if j < k)  # as in "take C = B"
    if reading.models[0].is_disputed and any(len({name.lower() for name in tie.names()}) > 1 for tie in ties):
        yield "it may be about an example of your own"
    if assumed := next((other for other in _failing(reading, k) if other.formula.is_arranged), None):
        yield f"the models do not follow what you arrange on line {assumed.sign.line}"
    if claim.formula.convention:
        yield f'the models do not follow your words "{claim.formula.convention}"'
    if any(part.op == "derivative" for part in claim.relation.walk()) and any(map(_eliminates, before)):
        yield "a derivative does not follow the parameter that you have eliminated"


def _eliminates(claim: Claim) -> bool:
    """As π_M = 1 - Σ π_i does."""
    left, right = claim.relation.args
    return any(index.name == "M" for index in left.indices) and right.op == "add" and right.args[0].is_literal


def _in_other_notation(reading: "Reading", k: int) -> Iterator[str]:
    trial = reading.trials[k]
    if guessed := sorted(trial.log.guesses - reading.confirmed):
        yield f"the meaning of {guessed[0]} is not given by a formula"
    if trial.is_cut_short and trial.log.guesses & set("λνη") and trial.relation.args[0].op != "derivative":
        yield "a multiplier can be meant in more ways than there was time to try"
    is_misfit, parts = trial.outcome.at is None, trial.relation.walk()
    if any(part.op == "derivative" and part.subs[0].key in trial.log.guesses for part in parts):
        yield "the coefficients have only their best value here, where a gradient cannot be tested"
    for name in sorted(
        trial.relation.names() & trial.names.earlier.keys() & set(reading.models[0].loose_constants)
    ):
        subjects = {c.relation.given for c in reading.claims[: k + 1] if name in c.relation.args[1].names()}
        if len(subjects) > 1 and trial.relation.given[0].name in "pP":
            yield f"{name} may be another constant than before"
    if is_misfit and any(part.op == "matrix" for part in parts) and any(map(_is_numbered, parts)):
        yield "it is not clear whether 1 and 2 name blocks or entries here"


def _is_numbered(node: Node) -> bool:
    return node.op == "name" and bool(node.subs) and node.subs[0].name in ("1", "2")


def _not_asserted(reading: "Reading", k: int) -> Iterator[str]:
    claim = reading.claims[k]
    relation, formula = claim.relation, claim.formula
    if relation.name in "<>≤≥" and not claim.is_displayed and any(side.is_bare for side in relation.args):
        yield "it may be a case that the sentence considers"
    if relation.name == "≠":
        yield "the two sides are equal, but the sentence may be seeking a contradiction"
    if reading.models[0].is_disputed and formula.is_discussed:
        yield "it is not true in general, but the sentence may only be discussing it"
    if formula.doubt:
        yield f"it is not true in general, but {formula.doubt}"
    if any(c.formula.is_supposed and c.formula.sentence == formula.sentence for c in _failing(reading, k)):
        yield "it is not true in general, but it may follow from what the sentence supposes"
