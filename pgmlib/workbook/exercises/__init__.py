"""Endless practice: seeded problems that the homework's own checkers mark."""

import random
import re

import numpy as np

from pgmlib.workbook.exercises import graphical, numerical, weather
from pgmlib.workbook.exercises.exercise import Exercise

KINDS = {
    "d-separation": graphical.separation,
    "partial-correlation": numerical.partial_correlation,
    "elimination": graphical.elimination,
    "junction-tree": graphical.junction_tree,
    "sum-product": numerical.message,
    "forward-backward": weather.scaled_messages,
    "viterbi": weather.best_path,
}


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
