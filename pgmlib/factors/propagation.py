"""Exact belief propagation: sum-product and max-sum, on any factor graph."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from pgmlib.arrays import Array
from pgmlib.factors.arithmetic import EXACT_MAX, EXACT_SUM, IMPOSSIBLE, LOG_MAX, LOG_SUM, SUM, Arithmetic, log
from pgmlib.factors.factor import Factor, Model, checked_model, is_sympy
from pgmlib.factors.factor_graphs import Route, clustered, factor_graph, has_cycle, route
from pgmlib.factors.messages import Message, Network
from pgmlib.graphs.nodes import Node
from pgmlib.results import FrozenDict, brief


@dataclass(frozen=True, eq=False, repr=False)
class _Passed:
    _network: Network

    @cached_property
    def messages(self) -> tuple[Message, ...]:
        """Every message in the order in which it was sent (built when first read)."""
        return self._network.record()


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


def sum_product(
    factors: Iterable[Factor], evidence: Mapping[Node, int] | None = None, root: Node | None = None
) -> Beliefs:
    """Every marginal, from one pass in to `root` (by default the first variable) and one pass back out."""
    model = checked_model(factors, evidence)
    if model.is_exact:
        return _both_passes(model, root, EXACT_SUM)
    try:
        with np.errstate(under="raise", over="raise"):
            return _both_passes(model, root, SUM)
    except FloatingPointError:  # some product left the range of floats, and it may matter: use logarithms
        with np.errstate(under="ignore"):
            return _both_passes(model, root, LOG_SUM)


def max_sum(
    factors: Iterable[Factor], evidence: Mapping[Node, int] | None = None, root: Node | None = None
) -> Maximum:
    """A likeliest assignment: one pass in to `root`, and then back-tracking."""
    model = checked_model(factors, evidence)
    for f in model.factors:
        if f.is_symbolic:
            raise ValueError(f"max_sum takes numbers only, but {f} holds symbols")
    network, walk = _inward(model, root, EXACT_MAX if model.is_exact else LOG_MAX)
    log_value, value = _total(network, walk)

    # Each node has heard from its children only. Given the states chosen above it, it chooses the rest.
    states: dict[int, int] = {}
    for node, _ in walk:
        scope = network.graph.scopes[node]
        if free := [v for v in scope if v not in states]:
            options = network.belief(node)[0][tuple([states.get(v, slice(None)) for v in scope])]
            states.update(zip(free, map(int, np.unravel_index(options.argmax(), options.shape))))
    return Maximum(network, FrozenDict({v: states[i] for i, v in enumerate(model.sizes)}), log_value, value)


def _inward(model: Model, root: Node | None, arithmetic: Arithmetic) -> tuple[Network, Route]:
    """From the leaves to the root: a node sends to its parent once it has heard from all its children."""
    if root is not None and root not in model.sizes:
        raise ValueError(f"unknown variable {root!r} as the root")
    start = 0 if root is None else list(model.sizes).index(root)
    graph = factor_graph(*model, arithmetic)
    walk = route(graph, start)
    if has_cycle(graph, walk):
        graph = clustered(graph, arithmetic)
        walk = route(graph, start)
    network = Network(graph, arithmetic)
    for node, parent in reversed(walk):
        if parent is not None:
            product = network.product(node, network.inbox[node].values())
            network.deliver(node, parent, network.message(node, parent, product))
    return network, walk


def _both_passes(model: Model, root: Node | None, arithmetic: Arithmetic) -> Beliefs:
    network, walk = _inward(model, root, arithmetic)
    log_z, z = _total(network, walk)
    for node, parent in walk:
        if children := [other for other in network.graph.neighbours[node] if other != parent]:
            from_above = [] if parent is None else [network.inbox[node][parent]]
            for child, message in zip(children, network.replies(node, children, from_above)):
                network.deliver(node, child, message)
    return Beliefs(network, FrozenDict({v: network.marginal(i) for i, v in enumerate(model.sizes)}), log_z, z)


def _total(network: Network, walk: Route) -> tuple[Any, Any]:
    """The sum (or maximum) at the root, multiplied over the parts of the forest: its logarithm, and it."""
    arithmetic = network.arithmetic
    beliefs = [network.belief(node) for node, parent in walk if parent is None]
    totals = [arithmetic.plus.reduce(table.ravel()) for table, _ in beliefs]
    if arithmetic in (EXACT_SUM, EXACT_MAX):
        total = math.prod(totals)
        log_total = log(total)
    else:
        logs = totals if arithmetic.holds_logs else map(log, totals)
        log_total = math.fsum([*logs, *(scale for _, scale in beliefs)])
        total = math.exp(log_total) if log_total < 709.78 else math.inf
    if log_total == -math.inf:
        raise ValueError(IMPOSSIBLE)
    return log_total, total
