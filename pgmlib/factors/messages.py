"""What belief propagation finds, with the record of its messages."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from pgmlib.arrays import Array, read_only
from pgmlib.factors.factor import is_sympy
from pgmlib.factors.factor_graphs import FactorGraph, Route
from pgmlib.factors.weights import Weights
from pgmlib.graphs.nodes import Node
from pgmlib.results import brief

Inbox = list[dict[int, Weights]]


@dataclass(frozen=True, eq=False, repr=False)
class Message:
    """One message, as it would come out by hand."""

    source: Any
    """The variable, `Factor` or cluster that sends it."""
    target: Any
    rule: int
    """The lecture's number for the rule. For max-sum the lecture swaps numbers 1 and 2, and so do we."""
    scope: tuple[Node, ...]
    """The variables along the table's axes: just one, except between two clusters."""
    _held: Weights

    @property
    def table(self) -> Array:
        """The value that the lecture's rules give: `weights` for sum-product, `log_weights` for max-sum."""
        return self.log_weights if self._held.arithmetic.plus is np.maximum else self.weights

    @property
    def weights(self) -> Array:
        """The sums (or maxima) of products, not normalised; exact if the factors are."""
        return read_only(self._held.plain())

    @property
    def log_weights(self) -> Array:
        """Their logarithms, which stay in range however large the graph is."""
        return read_only(self._held.logs())

    def __repr__(self) -> str:
        return f"rule {self.rule}: {self.source} → {self.target}: {brief(self.table)}"


@dataclass(frozen=True, eq=False, repr=False)
class _Passed:
    _tree: FactorGraph
    _route: Route
    _inbox: Inbox

    @cached_property
    def messages(self) -> tuple[Message, ...]:
        """Every message, those going in before those going out (built when first read)."""
        outward = [(parent, node) for node, parent in self._route if parent is not None]
        edges = [edge[::-1] for edge in reversed(outward)] + outward
        return tuple(self._message(*edge) for edge in edges if edge[0] in self._inbox[edge[1]])

    def _message(self, source: int, target: int) -> Message:
        tree, sent = self._tree, self._inbox[target][source]
        shared = tuple(v for v in tree.scopes[target] if v in tree.scopes[source])
        values = np.broadcast_to(sent.along(shared), [tree.sizes[v] for v in shared])
        is_variable = source < len(tree.sizes)
        if len(tree.neighbours[source]) > 1:
            rule = 4 if is_variable else 3
        else:
            rule = 1 if is_variable == (sent.arithmetic.plus is np.maximum) else 2
        scope, held = tuple(tree.labels[v] for v in shared), replace(sent, scope=shared, values=values)
        return Message(tree.labels[source], tree.labels[target], rule, scope, held)


@dataclass(frozen=True, eq=False, repr=False)
class Beliefs(_Passed):
    """What sum-product finds."""

    marginals: Mapping[Node, Array]
    """p(variable | evidence), for every variable, the observed ones too."""
    log_z: Any
    """The logarithm of `z`."""
    z: Any
    """The product of the factors, summed over all assignments that fit the evidence; exact if they are."""

    def __repr__(self) -> str:
        log_z = self.log_z if is_sympy(self.log_z) else f"{self.log_z:.6g}"
        return f"{listed(self.marginals)}\nlog Z = {log_z}"


@dataclass(frozen=True, eq=False, repr=False)
class Maximum(_Passed):
    """What max-sum finds. Its messages are those of the inward pass."""

    assignment: Mapping[Node, int]
    """A state for every variable; together they maximise the product of the factors."""
    log_value: float
    """The logarithm of `value`."""
    value: Any
    """That greatest product, not normalised; exact if the factors are."""

    def __repr__(self) -> str:
        states = [f"{v} = {state}" for v, state in islice(self.assignment.items(), 30)]
        return (
            ", ".join(states + ["..."] * (len(self.assignment) > 30)) + f"\nlog value = {self.log_value:.6g}"
        )


def listed(marginals: Mapping[Node, Array]) -> str:
    """The first marginals, one a line."""
    lines = [f"p({v}) = {brief(p)}" for v, p in islice(marginals.items(), 20)]
    return "\n".join(lines + [f"... and {len(marginals) - 20:,} more"] * (len(marginals) > 20))
