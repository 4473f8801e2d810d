"""Loopy belief propagation: the sum-product rules, repeated on a graph with cycles. It is approximate."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from pgmlib.arrays import Array
from pgmlib.checks import finite, stopping_rule
from pgmlib.factors.factor import Factor, Model, TooLarge, checked_model
from pgmlib.factors.factor_graphs import breadth_first, factor_graph, rooted_tree
from pgmlib.factors.messages import Inbox, listed
from pgmlib.factors.propagation import all_but_each, belief, message, pass_inward
from pgmlib.factors.weights import LOG_MAX, LOG_SUM, Weights
from pgmlib.graphs.nodes import Node
from pgmlib.results import FrozenDict


@dataclass(frozen=True, eq=False, repr=False)
class LoopyBeliefs:
    """Where loopy propagation stopped."""

    marginals: Mapping[Node, Array]
    """Estimates of p(variable | evidence). Once converged they are exact on a forest, but not with cycles."""
    converged: bool
    """Whether the messages stopped changing. That does not make the estimates right."""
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
    model = checked_model(factors, evidence)
    if model.is_exact:
        model = model._replace(factors=[Factor(f.scope, finite(str(f), f.table)) for f in model.factors])
    _refuse_the_impossible(model)
    graph = factor_graph(model, LOG_SUM)
    inbox = [dict.fromkeys(neighbours, graph.ones) for neighbours in graph.neighbours]
    turns = [node for node, _ in breadth_first(graph, 0)]
    changes: list[float] = []
    converged = False
    while len(changes) < steps and not converged:
        turns.reverse()
        before = [dict(received) for received in inbox]
        heard = before if schedule == "parallel" else inbox
        for node in turns:
            for target, incoming in all_but_each(list(heard[node].items())):
                sent = message(graph, node, target, incoming).sum_out_all_but(graph.scopes[node])
                inbox[target][node] = Weights(sent.scope, sent.values, 0, LOG_SUM)  # only its shape matters
        changes.append(_change(before, inbox))
        converged = tol is not None and changes[-1] <= tol
    marginals = {v: belief(graph, inbox, X).normalised() for X, v in enumerate(model.sizes)}
    return LoopyBeliefs(FrozenDict(marginals), converged, tuple(changes))


def _change(before: Inbox, after: Inbox) -> float:
    """The largest change in the logarithm of any message's entry."""
    with np.errstate(invalid="ignore"):  # log 0 - log 0 is NaN, which fmax passes over
        gaps = [np.ravel(new[v].values - old[v].values) for old, new in zip(before, after) for v in new]
    return float(np.fmax.reduce(np.abs(np.concatenate([[0], *gaps]))))


def _refuse_the_impossible(model: Model) -> None:
    """Messages can settle even if Z = 0. So run max-sum on the factors with zeros, if that is cheap."""
    if with_zeros := [f for f in model.factors if not f.table.all()]:
        with suppress(TooLarge):
            pass_inward(*rooted_tree(model._replace(factors=with_zeros), None, LOG_MAX._replace(limit=2**22)))
