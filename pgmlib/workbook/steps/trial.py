"""Trying one relation: at every value of its free indices, and in each way that it might be meant."""

import math
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

import numpy as np

from pgmlib.workbook.steps import algebra
from pgmlib.workbook.steps.algebra import Value
from pgmlib.workbook.steps.evaluation import Evaluation
from pgmlib.workbook.steps.models.model import Model
from pgmlib.workbook.steps.naming import Names
from pgmlib.workbook.steps.scope import Choice, Log
from pgmlib.workbook.steps.tree import Misfit, Node, OutOfRange, Unknown

HOLDS, FALSE, DEFINES, UNCHECKED = "holds", "false", "defines", "unchecked"
MAX_WORK = 60_000  # operations, for one relation at one value of its indices
ENOUGH_WORK = 3000  # after which no more values of the indices are tried
MAX_WAYS = 30
SAMPLES = 3  # of the data, which are not run through as indices are
_NO_VALUE = ArithmeticError, ValueError, TypeError, LookupError, AttributeError, RecursionError


class Outcome(NamedTuple):
    verdict: str
    why: str = ""
    at: Evaluation | None = None
    """The evaluation that refuted it."""
    values: tuple[Value, ...] = ()
    """The two sides there; for a ∝, also their values at another point."""


@dataclass
class Trial:
    """A relation, with what it needs from the rest of the answer. Making a trial runs it."""

    relation: Node
    """Its `given` is the first expression of its chain, which says what a ∝ is over."""
    models: Sequence[Model]
    names: Names
    reading: Mapping[Choice, int]
    stated: Sequence[Node] = ()
    """The side conditions of its sentence, such as t = T."""
    ways: int = MAX_WAYS
    is_definition: bool = False
    """Then the only question is whether it has a value."""
    is_key: bool = False

    def __post_init__(self) -> None:
        self.log, self.spent = Log(), 0
        with np.errstate(all="raise", under="ignore"):
            self.outcome = self._in_some_way()

    def _in_some_way(self) -> Outcome:
        """It holds if it does in any way that it might be meant. Otherwise the plainest way is reported."""
        queue, tried = deque([dict(self.reading)]), set[frozenset[Any]]()
        plainest, guesses = (
            Outcome(UNCHECKED, "the steps before it used up the time for one answer"),
            set[str](),
        )
        while queue and len(tried) < self.ways and self.spent < 2 * MAX_WORK:
            settled = queue.popleft()
            if frozenset(settled.items()) in tried:
                continue
            known, self.log.choices, self.log.guesses = self.log.choices, {}, set()
            outcome = self._in_every_model(settled)
            unsettled = [
                choice for choice in self.log.choices if not choice.is_reading and choice not in settled
            ]
            self.log.choices = known | self.log.choices
            if outcome.verdict == HOLDS:
                return outcome
            if (
                not tried
                or outcome.values
                and not plainest.values
                and plainest.verdict == FALSE
                and not _conditions(settled)
            ):
                plainest, guesses = outcome, self.log.guesses
            tried.add(frozenset(settled.items()))
            queue += [settled | {choice: n} for choice in unsettled for n in range(1, len(choice.labels))]
        self.log.guesses = guesses
        return plainest

    def _in_every_model(self, settled: Mapping[Choice, int]) -> Outcome:
        """The first model decides whether it can be evaluated. The larger ones can only refute it."""
        for model in self.models[: 1 if self.is_definition else None]:
            try:
                outcome = self._at_every_index(model, settled)
            except Unknown as error:
                outcome = Outcome(UNCHECKED, str(error))
            except Misfit as error:
                outcome = Outcome(FALSE, f"With {model.size}, the shapes do not fit: {error}.")
            except _NO_VALUE:
                outcome = Outcome(UNCHECKED, "it has no value in the model, as when a divisor is 0")
            if outcome.verdict == FALSE or outcome.verdict == UNCHECKED and model is self.models[0]:
                return outcome
        return Outcome(HOLDS, " and ".join(_conditions(settled)))

    def _at_every_index(self, model: Model, settled: Mapping[Choice, int]) -> Outcome:
        tried = vanished = 0
        for at in self._evaluations(model, settled):
            try:
                a, b, *others = self._compared(at)
            except OutOfRange:
                continue
            tried, vanished = tried + 1, vanished + (not model.is_symbolic and not np.any(a))
            if others:
                is_inequality = self.relation.name == "≠"
                return Outcome(HOLDS) if is_inequality else Outcome(FALSE, "", at, (a, b, *others[1:]))
        if not tried:
            return Outcome(
                FALSE if self.is_key and not self.is_definition else UNCHECKED,
                "an index runs out of its range",
            )
        if self.relation.name == "≠":
            return Outcome(FALSE, f"With {model.size}, the two sides are always equal.")
        if vanished == tried and _conditions(settled) and self._is_about_a_gradient():
            raise Unknown("both sides vanish")  # every gradient does at the optimum, right or wrong
        return Outcome(HOLDS)

    def _is_about_a_gradient(self) -> bool:
        has_zero = any(side.is_literal for side in self.relation.args)
        return not has_zero and any(node.op == "derivative" for node in self.relation.walk())

    def _evaluations(self, model: Model, settled: Mapping[Choice, int]) -> Iterator[Evaluation]:
        """Each evaluation picks values for the free indices that it meets. Their other values wait in the queue."""
        queue, rng, samples = deque[dict[str, Any]]([{}]), Random(0), SAMPLES
        share = 1 if model is self.models[0] else 0.2
        limit = math.inf if model.is_symbolic else self.spent + ENOUGH_WORK * share
        while queue and self.spent < limit:
            free = queue.popleft()
            at = self.evaluation(model, settled, free, rng, int(MAX_WORK * share))
            try:
                yield at
            finally:
                self.spent += int(MAX_WORK * share) - self.log.work + 5
            if self.is_definition and at.is_complete:
                return
            limit += 0 if at.is_complete or self.spent > MAX_WORK else ENOUGH_WORK / 10
            for key, domain in at.opened.items():
                if key.startswith(model.sampled):
                    queue += [{}] * (samples > 1 and not free)
                    samples -= samples > 1 and not free
                else:
                    queue += [free | {key: value} for value in domain if value != at.free[key]]
                    free = free | {key: at.free[key]}

    def evaluation(
        self,
        model: Model,
        settled: Mapping[Choice, int],
        free: dict[str, Any],
        rng: Random,
        work: int = MAX_WORK,
    ) -> Evaluation:
        self.log.work = work
        return Evaluation(self.relation, model, self.names, settled, dict(free), self.log, rng)

    def _sides(self, at: Evaluation) -> tuple[Value, Value]:
        left, right = self.relation.args
        a = at.value(left)
        b = a if self.is_definition else at.value(right)
        is_ones = algebra.is_matrix(a) and right.op == "number" and right.name == "1"  # β_T = 1
        return algebra.alike(a, np.ones(a.shape) if is_ones else b)

    def _compared(self, at: Evaluation) -> tuple[Value, ...]:
        """The two sides. If they break the relation, they are followed by False, and by any other evidence."""
        case = self.stated and at.condition(*(f"when {node.text}" for node in self.stated))
        if case and not at.value(self.stated[case - 1]):
            raise OutOfRange
        sign, (a, b) = self.relation.name, self._sides(at)
        at.is_complete = True
        if self.is_definition:
            return 1, 1
        if sign == "∝" or at.has_constant and sign == "=":
            return self._proportional(at, a, b)
        if sign not in "=≠" and (algebra.is_matrix(a) or at.has_constant):
            raise Unknown("this inequality is not between two numbers")
        is_rounded = self.relation.is_literal and "." in self.relation.text
        is_equal = algebra.equal(a, b, 0.02 if is_rounded else algebra.TOLERANCE)
        return (a, b) if is_equal or sign not in "=≠" and (a < b) == (sign in "<≤") else (a, b, False)

    def _proportional(self, at: Evaluation, a: Value, b: Value) -> tuple[Value, ...]:
        """The ratio of the sides, or with "+ const" their difference, must not change with the variables."""
        if algebra.is_matrix(a) and 1 not in a.shape and at.option("each row has its own constant"):
            a, b = a / a.sum(axis=1, keepdims=True), b / b.sum(axis=1, keepdims=True)
        (a, b), *others = (
            zip(a.ravel(), b.ravel()) if algebra.is_matrix(a) else [(a, b), *self._elsewhere(at)]
        )
        if at.has_constant and all(algebra.equal(a - c, b - d) for c, d in others):
            return a, b
        wrong = [(c, d) for c, d in others if not algebra.in_proportion(a, b, c, d)]
        return (a, b, False, *wrong[0]) if wrong else (a, b)

    def _elsewhere(self, at: Evaluation) -> list[tuple[Value, Value]]:
        """The sides again, with another value for each variable that the chain's first expression is about."""
        at.used = {}
        at.value(self.relation.given[0])
        domains, pairs = dict(at.used), []
        if not (keys := at.model.varied(domains, at)):
            raise Unknown("it is not clear which variables the constant is free of")
        for key in keys:
            with at.binding({key: at.rng.choice([value for value in domains[key] if value != at.free[key]])}):
                pairs.append(self._sides(at))
        return pairs


def _conditions(settled: Mapping[Choice, int]) -> list[str]:
    return [choice.labels[n] for choice, n in settled.items() if choice.labels[n]]
