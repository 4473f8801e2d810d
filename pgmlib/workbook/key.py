"""Holding a written `**Answer.**` line against a computation."""

from typing import Any

import networkx as nx

from pgmlib.draw.tables import escaped
from pgmlib.workbook.answers.notation import typed
from pgmlib.workbook.answers.numbers import Number
from pgmlib.workbook.course import TASKS
from pgmlib.workbook.display import Text
from pgmlib.workbook.texts import question


def confirm(number: str, computed: Any, *alternatives: Any) -> Text:
    """Raise unless the written answer is what the notebook computed (or one of several right results)."""
    written = question(number).answer
    if written is None:
        raise ValueError(f"question {number} has no short answer")
    results = [typed(result) for result in (computed, *alternatives)]
    key = TASKS[number].kind.read(written)
    if not any(_same(key, TASKS[number].kind.read(result)) for result in results):
        raise AssertionError(
            f"{number}: the written answer is {written}, but the computation gives {results}"
        )
    return Text(f"✓ The computation agrees with the written answer to {number}: {escaped(written)}")


def _same(key: Any, computed: Any) -> bool:
    if type(key) is tuple and isinstance(key[0], nx.Graph):
        return len(key) == len(computed) and all(map(_same, key, computed))
    if isinstance(key, nx.Graph):
        labels_agree = all(sepset in (None, a & b) for a, b, sepset in key.edges(data="sepset"))
        bare = [any(sepset is None for _, _, sepset in U.edges(data="sepset")) for U in (key, computed)]
        same_edges = set(map(frozenset, key.edges)) == set(map(frozenset, computed.edges))
        return (
            set(key) == set(computed)
            and same_edges
            and labels_agree
            and (nx.is_tree(key) or bare[0] <= bare[1])
        )
    if isinstance(key, list) and isinstance(key[0], Number):
        return all(written.fits(number.value) for written, number in zip(key, computed))
    return key == computed
