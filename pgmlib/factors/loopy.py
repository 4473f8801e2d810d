"""Loopy belief propagation: the sum-product rules, repeated on a graph with cycles. It is approximate."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pgmlib.arrays import Array
from pgmlib.checks import finite, stopping_rule
from pgmlib.factors.arithmetic import IMPOSSIBLE, LOG_SUM
from pgmlib.factors.factor import Factor, checked_model
from pgmlib.factors.factor_graphs import factor_graph, route
from pgmlib.factors.messages import Network, Scaled
from pgmlib.factors.propagation import listed
from pgmlib.graphs.nodes import Node
from pgmlib.results import FrozenDict


@dataclass(frozen=True, eq=False, repr=False)
class LoopyBeliefs:
    """Where loopy propagation stopped."""

    marginals: Mapping[Node, Array]
    """Estimates of p(variable | evidence). Once converged they are exact on a forest, but not with cycles."""
    converged: bool
    changes: tuple[float, ...]
    """The largest change in the logarithm of any message's entry, for each sweep."""

    def __repr__(self) -> str:
        verdict = "converged" if self.converged else "not converged"
        return f"{listed(self.marginals)}\napproximate; {verdict} after {len(self.changes)} sweeps"


def loopy_propagation(
    factors: Iterable[Factor],
    evidence: Mapping[Node, int] | None = None,
    schedule: str = "sequential",
    steps: int = 200,
    tol: float | None = 1e-9,
) -> LoopyBeliefs:
    """Start every message at one, and sweep until none changes by `tol`, or for `steps` sweeps.

    In a "parallel" sweep every node sends at once, from what it heard in the sweep before. In a "sequential"
    sweep the nodes take turns, breadth first, and each uses what those before it have just sent; the next
    sweep runs the other way. On a forest that is the exact schedule, and two sweeps are enough.
    """
    if schedule not in ("parallel", "sequential"):
        raise ValueError(f"schedule must be 'parallel' or 'sequential', not {schedule!r}")
    stopping_rule(steps, tol)
    factors, sizes, evidence = checked_model(factors, evidence)
    floats = [Factor(f.scope, finite(str(f), f.table)) if f.is_exact else f for f in factors]
    if not all(f.table.any() for f in floats):
        raise ValueError(IMPOSSIBLE)
    graph = factor_graph(floats, sizes, evidence, LOG_SUM)
    network = Network(graph, LOG_SUM)
    turns = [node for node, _ in route(graph, 0)]

    def deliver(node: int, messages: list[Scaled]) -> float:
        change = 0.0
        for target, (new, _) in zip(graph.neighbours[node], messages):
            if new is not None:
                new, _ = LOG_SUM.rescale(new)
                old: Any = network.inbox[target].get(node, (0.0,))[0]
                gap = np.subtract(new, old, out=np.zeros(new.shape), where=new != old)
                change = max(change, float(np.abs(gap).max()))
                network.inbox[target][node] = new, 0.0
        return change

    changes: list[float] = []
    converged = False
    while len(changes) < steps and not converged:
        turns.reverse()
        # A generator works out each node's messages only when its turn comes; a list works out all first.
        outgoing = (network.replies(node, graph.neighbours[node], []) for node in turns)
        changes.append(max(map(deliver, turns, list(outgoing) if schedule == "parallel" else outgoing)))
        converged = tol is not None and changes[-1] <= tol
    marginals = FrozenDict({v: network.marginal(i) for i, v in enumerate(sizes)})
    return LoopyBeliefs(marginals, converged, tuple(changes))
