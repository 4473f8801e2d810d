"""Endless practice: seeded problems that the homework's own judges mark."""

import random
import re
from dataclasses import replace
from typing import Any

import numpy as np

from pgmlib.draw import Picture
from pgmlib.workbook.answers.notation import typed
from pgmlib.workbook.display import Hints, Text
from pgmlib.workbook.task import Result
from pgmlib.workbook.topics import correlations, elimination, junction, messages, scaling, separation, viterbi
from pgmlib.workbook.topics.drafts import Draft

KINDS = {
    "d-separation": separation.variant,
    "partial-correlation": correlations.variant,
    "elimination": elimination.variant,
    "junction-tree": junction.variant,
    "sum-product": messages.variant,
    "forward-backward": scaling.variant,
    "viterbi": viterbi.variant,
}


class Exercise:
    """A problem with its figure. `given` holds its graph or model, for computing with."""

    def __init__(self, kind: str, seed: int, draft: Draft) -> None:
        self.kind, self.seed, self.text, self.given = kind, seed, draft.text, draft.task.given
        self._draft, self._hints = draft, Hints(draft.hints)

    @property
    def figure(self) -> Picture:
        return self._draft.draw()

    def check(self, answer: Any = None) -> Result:
        """Mark an answer, and say why if it is wrong."""
        return replace(self._draft.task, name=f"{self.kind} {self.seed}").mark(typed(answer))

    def hint(self) -> Text:
        """One more hint, each time that it is called."""
        return self._hints()

    def solution(self) -> Text:
        """The answer, worked step by step."""
        return Text(f"**Answer.** {self._draft.answer}", *self._draft.work())

    def __repr__(self) -> str:
        return f"**Practice: {self.kind}, seed {self.seed}.** {self.text}"

    def _ipython_display_(self) -> None:
        Text(repr(self), self.figure)._ipython_display_()


def practice(kind: str, seed: int = 0) -> Exercise:
    """A new problem to do by hand. The same kind and seed always give the same problem.

    The kinds are d-separation, partial-correlation, elimination, junction-tree, sum-product,
    forward-backward and viterbi.
    """
    name = re.sub("[ _]", "-", str(kind).strip().lower())
    if name not in KINDS:
        raise ValueError(f"unknown kind {kind!r}; the kinds are {', '.join(KINDS)}")
    if not isinstance(seed, int | np.integer):
        raise ValueError(f"the seed must be a whole number, not {seed!r}")
    rng = random.Random(f"{name} {seed}")
    aim = rng.random()  # drawn once, so that throwing away dull drafts does not tilt the verdicts
    while (draft := KINDS[name](rng, aim)) is None:
        continue
    return Exercise(name, int(seed), draft)
