"""The four rules of message passing, and the record that they leave.

1. A leaf factor sends its table.
2. A leaf variable sends ones.
3. A factor multiplies its table by the messages from its other neighbours, and sums out their variables.
4. A variable multiplies the messages from its other neighbours.

Rules 1 and 2 are rules 3 and 4 with no other neighbours. Max-sum has a maximum in place of the sum.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import chain
from typing import Any

import numpy as np

from pgmlib.arrays import Array, log_of, read_only
from pgmlib.factors.arithmetic import Arithmetic, log
from pgmlib.factors.factor_graphs import FactorGraph
from pgmlib.graphs.nodes import Node
from pgmlib.results import brief

Scaled = tuple[Array | None, float]  # a table (None for all ones), and the log of the factor taken out of it
ONES: Scaled = (None, 0.0)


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
    _held: tuple[Array, float]
    _arithmetic: Arithmetic

    @property
    def table(self) -> Array:
        """The value that the lecture's rules give: `weights` for sum-product, `log_weights` for max-sum."""
        return self.log_weights if self._arithmetic.maximises else self.weights

    @property
    def weights(self) -> Array:
        """The sums (or maxima) of products, not normalised; exact if the factors are."""
        table, _ = self._held
        if table.dtype.hasobject:
            return read_only(table.copy())
        with np.errstate(over="ignore"):
            return read_only(np.exp(self.log_weights))

    @property
    def log_weights(self) -> Array:
        """Their logarithms, which stay in range however large the graph is."""
        table, scale = self._held
        if table.dtype.hasobject:
            return read_only(np.array([log(entry) for entry in table.flat]).reshape(table.shape))
        return read_only(np.asarray((table if self._arithmetic.holds_logs else log_of(table)) + scale))

    def __repr__(self) -> str:
        return f"rule {self.rule}: {self.source} → {self.target}: {brief(self.table)}"


class Network:
    """A factor graph, with the messages that each node has received so far."""

    def __init__(self, graph: FactorGraph, arithmetic: Arithmetic) -> None:
        self.graph, self.arithmetic = graph, arithmetic
        self.inbox: list[dict[int, Scaled]] = [{} for _ in graph.labels]
        self.sent: list[tuple[int, int]] = []

    def times(self, a: Scaled, b: Scaled) -> Scaled:
        if a[0] is None:
            return b
        return a if b[0] is None else (self.arithmetic.times(a[0], b[0]), a[1] + b[1])

    def product(self, node: int, messages: Iterable[Scaled]) -> Scaled:
        """The node's own table times these messages."""
        result: Scaled = (self.graph.potentials[node], 0.0)
        for message in messages:
            result = message if result[0] is None else self.times(result, message)
        return result

    def message(self, source: int, target: int, product: Scaled) -> Scaled:
        """Finish rule 3 or 4, given the product over everything at `source` except `target`'s message."""
        table, scale = product
        if table is None:
            return ONES
        sizes, mine, theirs = self.graph.sizes, self.graph.scopes[source], self.graph.scopes[target]
        if source >= len(sizes):  # a factor sums out the variables that the target does not have
            axes = tuple([axis for axis, v in enumerate(mine) if v not in theirs])
            table, taken_out = self.arithmetic.rescale(
                self.arithmetic.plus.reduce(table, axes, keepdims=True)
            )
            scale += taken_out
        if target < len(sizes):
            return table.ravel(), scale
        return table.reshape([sizes[v] if v in mine else 1 for v in theirs]), scale  # along the target's axes

    def replies(self, node: int, targets: list[int], others: Iterable[Scaled]) -> list[Scaled]:
        """The messages to several targets, given the messages from all the node's other neighbours."""
        base = self.product(node, others)
        if len(targets) == 1:
            return [self.message(node, targets[0], base)]
        heard = [self.inbox[node].get(target, ONES) for target in targets]
        if len(heard) <= 16:
            products = self._leaving_out_each(base, heard)
        else:  # leave out each group, and then each member, so that few large tables are held at once
            size = math.isqrt(len(heard))
            groups = [heard[i : i + size] for i in range(0, len(heard), size)]
            rests = self._leaving_out_each(base, [reduce(self.times, group) for group in groups])
            products = chain.from_iterable(map(self._leaving_out_each, rests, groups))
        return [self.message(node, target, product) for target, product in zip(targets, products)]

    def _leaving_out_each(self, base: Scaled, messages: list[Scaled]) -> Iterator[Scaled]:
        """`base` times all the messages but the first, then all but the second, and so on.

        Each is (all before) x (all after), so d messages take 3d multiplications and not d^2. Nothing is
        divided, so zeros do no harm.
        """
        before, after = base, [ONES]
        for message in messages[:0:-1]:
            after.append(self.times(message, after[-1]))
        for message in messages:
            yield self.times(before, after.pop())
            before = self.times(before, message) if after else before

    def deliver(self, source: int, target: int, message: Scaled) -> None:
        self.inbox[target][source] = message
        self.sent.append((source, target))

    def belief(self, node: int) -> tuple[Array, float]:
        """The node's own table times all that it has received, and the log of the factor taken out of it."""
        table, scale = self.product(node, self.inbox[node].values())
        return self._ones(node) if table is None else table, scale

    def marginal(self, variable: int) -> Array:
        """The belief at a variable, normalised."""
        belief, _ = self.belief(variable)
        if self.arithmetic.holds_logs:
            belief = np.exp(self.arithmetic.rescale(belief)[0])
        return read_only(belief / sum(belief.tolist()))

    def _ones(self, variable: int) -> Array:
        return self.arithmetic.hold(np.ones(self.graph.sizes[variable]))

    def record(self) -> tuple[Message, ...]:
        """Every message, in the order in which it was sent."""
        sizes, labels, scopes, _, neighbours = self.graph
        messages = []
        for source, target in self.sent:
            table, scale = self.inbox[target][source]
            shared = [v for v in scopes[target] if v in scopes[source]]
            table = self._ones(source) if table is None else table.reshape([sizes[v] for v in shared])
            is_variable = source < len(sizes)
            if len(neighbours[source]) > 1:
                rule = 4 if is_variable else 3
            else:
                rule = 1 if is_variable == self.arithmetic.maximises else 2
            scope = tuple(labels[v] for v in shared)
            messages.append(
                Message(labels[source], labels[target], rule, scope, (table, scale), self.arithmetic)
            )
        return tuple(messages)
