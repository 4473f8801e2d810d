"""Trying one relation: at every value of its free indices, and in each way that it might be meant."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, NamedTuple

import numpy as np

from pgmlib.workbook.steps import algebra
from pgmlib.workbook.steps.algebra import Value
from pgmlib.workbook.steps.evaluation import Evaluation
from pgmlib.workbook.steps.models.model import Model
from pgmlib.workbook.steps.naming import Names
from pgmlib.workbook.steps.scope import Choice, Log
from pgmlib.workbook.steps.tree import Misfit, Node, OutOfRange, TooLarge, Unknown

HOLDS, FALSE, DEFINES, UNCHECKED = "holds", "false", "defines", "unchecked"
MAX_WORK = 60_000  # operations, for one relation at one value of its indices
ENOUGH_WORK = 3000  # after which no more values are tried, so that only small steps are tried at all of them
MAX_WAYS = 30


class Counterexample(NamedTuple):
    free: dict[str, Any]
    values: tuple[Value, ...]
    """The two sides; or for a ∝, their ratios at two values of the variables."""
    is_ratio: bool = False


class Outcome(NamedTuple):
    verdict: str
    why: str = ""
    counterexample: Counterexample | None = None
    model: Model | None = None
    settled: Mapping[Choice, int] = {}


@dataclass
class Trial:
    """A relation, with what it needs from the rest of the answer."""

    relation: Node
    """Its `given` is the first expression of its chain, which says what a ∝ is over."""
    models: Sequence[Model]
    names: Names
    reading: Mapping[Choice, int]
    stated: Sequence[Node] = ()
    """The side conditions of its sentence, such as t = T."""
    log: Log = field(default_factory=lambda: Log(0))
    spent: int = 0

    def outcome(self, ways: int = MAX_WAYS) -> Outcome:
        """It holds if it does in any way that it might be meant. It is false only if each of them fails."""
        queue, tried, first = deque([dict(self.reading)]), set(), None
        while queue and len(tried) < ways and self.spent < 3 * MAX_WORK:
            settled = queue.popleft()
            if (key := frozenset(settled.items())) in tried:
                continue
            tried.add(key)
            known, guesses, self.log.choices = self.log.choices, set(self.log.guesses), {}
            with np.errstate(all="raise", under="ignore"):
                outcome = self.attempt(settled)
            touched, self.log.choices = list(self.log.choices), known | self.log.choices
            if outcome.verdict == HOLDS:
                return outcome
            self.log.guesses, first = guesses if first else self.log.guesses, first or outcome
            open_ = [choice for choice in touched if not choice.is_reading and choice not in settled]
            queue += [settled | {choice: n} for choice in open_ for n in range(1, len(choice.labels))]
        assert first
        return first

    def attempt(self, settled: Mapping[Choice, int]) -> Outcome:
        """One way of meaning it, in every model. A model after the first may be too large, and is then left out."""
        for model in self.models:
            try:
                outcome = self._in(model, settled)
            except TooLarge as error:
                outcome = Outcome(UNCHECKED if model is self.models[0] else HOLDS, str(error))
            except Unknown as error:
                outcome = Outcome(UNCHECKED, str(error))
            except Misfit as error:
                outcome = Outcome(FALSE, f"the shapes do not fit: {error}", None, model, settled)
            except (ArithmeticError, ValueError, TypeError, LookupError, AttributeError, RecursionError):
                outcome = Outcome(UNCHECKED, "it has no value in the model, as when 0 is divided by 0")
            if outcome.verdict != HOLDS and (model is self.models[0] or outcome.verdict == FALSE):
                return outcome
        labels = [choice.labels[n] for choice, n in settled.items() if choice.labels[n]]
        return Outcome(HOLDS, " and ".join(labels), None, None, settled)

    def evaluation(self, model: Model, settled: Mapping[Choice, int], free: dict[str, Any], rng: Random) -> Evaluation:
        return Evaluation(self.relation, model, self.names, settled, dict(free), self.log, rng)

    def _in(self, model: Model, settled: Mapping[Choice, int]) -> Outcome:
        """Each evaluation finds the free indices that it needs. Their other values wait in the queue."""
        queue, rng = deque[dict[str, Any]]([{}]), Random(0)
        is_first, start, tried, vanished = model is self.models[0], self.spent, 0, 0
        while queue and (self.spent - start < ENOUGH_WORK / (1 if is_first else 3) or tried < is_first * 3 and self.spent - start < MAX_WORK):  # fmt: skip
            free = queue.popleft()
            self.log.work = allowed = MAX_WORK if is_first else MAX_WORK // 8
            at = None
            try:
                at = self.evaluation(model, settled, free, rng)
                found, is_zero = self._compare(at)
                tried, vanished = tried + 1, vanished + is_zero
                if bool(found) and self.relation.name != "≠":
                    return Outcome(FALSE, "", found, at.model, settled)
                if found:
                    return Outcome(HOLDS)
            except OutOfRange:
                pass
            finally:
                self.spent += allowed - self.log.work + 5
            for key, domain in at.opened.items() if at else ():
                queue += [free | {key: value} for value in domain if at and value != at.free[key]]
                free = free | {key: at.free[key]} if at else free
        if not tried:
            raise Unknown("an index runs out of its range")
        if self.relation.name == "≠":
            return Outcome(FALSE, "the two sides are equal in every model", None, model, settled)
        if vanished == tried and any(choice.labels[n] for choice, n in settled.items()) and self._is_gradient():
            raise Unknown("both sides vanish")  # every derivative is 0 at the optimum, right or wrong
        return Outcome(HOLDS)

    def _is_gradient(self) -> bool:
        sides = self.relation.args
        return any(node.op == "derivative" for node in self.relation.walk()) and not any(s.is_literal for s in sides)

    def sides(self, at: Evaluation) -> tuple[Value, Value]:
        left, right = self.relation.args
        a, b = at.value(left), at.value(right)
        if algebra.is_matrix(a) and not algebra.is_matrix(b) and right.name == "1":  # β_T = 1
            b = np.ones(a.shape)
        return algebra.alike(a, b)

    def _compare(self, at: Evaluation) -> tuple[Counterexample | None, bool]:
        """A counterexample, if this is one; and whether both sides are 0."""
        if self.stated and (case := at.condition(*(f"when {node.text}" for node in self.stated))):
            if not at.value(self.stated[case - 1]):
                raise OutOfRange
        sign, (a, b) = self.relation.name, self.sides(at)
        if sign == "∝" or at.has_constant and sign == "=":
            return self._proportional(at, a, b), False
        is_rounded = self.relation.is_literal and "." in self.relation.text
        is_equal = algebra.equal(a, b, 0.02 if is_rounded else algebra.TOLERANCE)
        if sign not in "=≠" and (algebra.is_matrix(a) or at.has_constant):
            raise Unknown("this inequality is not between two numbers")
        is_true = is_equal or sign not in "=≠" and (a < b) == (sign in "<≤")
        return None if is_true else Counterexample(at.free, (a, b)), not at.model.is_symbolic and not np.any(a)

    def _proportional(self, at: Evaluation, a: Value, b: Value) -> Counterexample | None:
        """The ratio of the sides, or with "+ const" their difference, must not change with the variables."""
        pairs = list(zip(np.ravel(a), np.ravel(b))) if algebra.is_matrix(a) else [(a, b), *self._elsewhere(at)]
        if algebra.is_matrix(a) and 1 not in a.shape and at.option("each row has its own constant"):
            pairs = list(zip((a / a.sum(axis=1, keepdims=True)).ravel(), (b / b.sum(axis=1, keepdims=True)).ravel()))
        (a, b), *others = pairs
        if at.has_constant and all(algebra.equal(a - c, b - d) for c, d in others):
            return None
        wrong = next(((c, d) for c, d in others if not algebra.equal(a * d / (b * c or 1), 1 if b * c else 0)), None)
        return wrong and Counterexample(at.free, (a, b, *wrong), is_ratio=True)

    def _elsewhere(self, at: Evaluation) -> Iterator[tuple[Value, Value]]:
        head = self.evaluation(self.models[0], at.settled, at.free, at.rng)
        head.model = at.model
        head.value(self.relation.given[0])
        keys = at.model.varied(head.used, head)
        if not keys:
            raise Unknown("it is not clear which variables the constant is free of")
        for key in keys:
            other = at.rng.choice([value for value in head.used[key] if value != head.free[key]])
            with at.binding({key: other}):
                yield self.sides(at)

    def changed(self, relation: Node) -> "Trial":
        return replace(self, relation=relation, log=Log(0), spent=0)
