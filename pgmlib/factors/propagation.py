"""Exact belief propagation: the four rules, and the two algorithms that apply them to a tree."""

from collections.abc import Iterable, Iterator, Mapping
from math import prod

from pgmlib.factors.factor import Factor, checked_model
from pgmlib.factors.factor_graphs import FactorGraph, Route, rooted_tree
from pgmlib.factors.messages import Beliefs, Inbox, Maximum
from pgmlib.factors.weights import EXACT_MAX, LOG_MAX, Weights, within_range
from pgmlib.graphs.nodes import Node
from pgmlib.results import FrozenDict


def from_leaf_factor(f: Weights) -> Weights:
    """Rule 1: m_f→X(x) = f(x)."""
    return f


def from_leaf_variable(ones: Weights) -> Weights:
    """Rule 2: m_X→f(x) = 1. If X is observed, `ones` has a 0 at each of its other states."""
    return ones


def from_factor(f: Weights, incoming: list[Weights], X: tuple[int, ...]) -> Weights:
    """Rule 3: m_f→X(x) = Σ f Π m_Y→f(y), with the sum and the product over f's other variables Y."""
    return prod(incoming, start=f).sum_out_all_but(X)


def from_variable(ones: Weights, incoming: list[Weights]) -> Weights:
    """Rule 4: m_X→f(x) = Π m_g→X(x), with the product over X's other factors g."""
    return prod(incoming, start=ones)


def message(graph: FactorGraph, source: int, target: int, incoming: list[Weights]) -> Weights:
    """What `source` tells `target`, given the messages from all its other neighbours."""
    table = graph.tables[source]
    if source < len(graph.sizes):  # the variables are numbered first
        return from_variable(table, incoming) if incoming else from_leaf_variable(table)
    return from_factor(table, incoming, graph.scopes[target]) if incoming else from_leaf_factor(table)


def belief(graph: FactorGraph, inbox: Inbox, node: int) -> Weights:
    """A node's own table, times every message that it has received."""
    return prod(inbox[node].values(), start=graph.tables[node])


def pass_inward(tree: FactorGraph, route: Route) -> tuple[Inbox, Weights]:
    """From the leaves to the root. Return the messages, and the sum (or maximum) of the root's belief."""
    inbox: Inbox = [{} for _ in route]  # inbox[target][source] is the message from source to target
    total = tree.ones
    for node, parent in reversed(route):  # so a node has heard from all its children before it speaks
        if parent is None:  # a forest has a root in each part
            total *= belief(tree, inbox, node).sum_out_all_but(())
        else:
            inbox[parent][node] = message(tree, node, parent, list(inbox[node].values()))
    return inbox, total


def two_passes(tree: FactorGraph, route: Route) -> Beliefs:
    """Sum-product: messages go in to the root and back out. Each variable's belief is then its marginal."""
    inbox, Z = pass_inward(tree, route)
    for node, parent in route:  # from the root outwards, so a node has heard from all its neighbours
        for neighbour, from_the_others in all_but_each(list(inbox[node].items())):
            if neighbour != parent:
                inbox[neighbour][node] = message(tree, node, neighbour, from_the_others)
    marginals = {tree.labels[X]: belief(tree, inbox, X).normalised() for X in range(len(tree.sizes))}
    return Beliefs(tree, route, inbox, FrozenDict(marginals), Z.logs().item(), Z.plain().item())


def sum_product(
    factors: Iterable[Factor], evidence: Mapping[Node, int] | None = None, root: Node | None = None
) -> Beliefs:
    """Every marginal, from one pass in to `root` (by default the first variable) and one pass back out."""
    model = checked_model(factors, evidence)
    return within_range(lambda arithmetic: two_passes(*rooted_tree(model, root, arithmetic)), model.is_exact)


def max_sum(
    factors: Iterable[Factor], evidence: Mapping[Node, int] | None = None, root: Node | None = None
) -> Maximum:
    """A likeliest assignment: the same rules with max for Σ, on logarithms, and then back-tracking."""
    model = checked_model(factors, evidence)
    if symbolic := [f for f in model.factors if f.is_symbolic]:
        raise ValueError(f"max_sum takes numbers only, but {symbolic[0]} holds symbols")
    tree, route = rooted_tree(model, root, EXACT_MAX if model.is_exact else LOG_MAX)
    inbox, best = pass_inward(tree, route)

    # Each node has heard from its children only. Given the states chosen above it, it chooses the rest.
    states: dict[int, int] = {}
    for node, _ in route:
        if any(X not in states for X in tree.scopes[node]):
            states |= belief(tree, inbox, node).given(states).argmax()
    assignment = {name: states[X] for X, name in enumerate(model.sizes)}
    return Maximum(tree, route, inbox, FrozenDict(assignment), best.logs().item(), best.plain().item())


def all_but_each(heard: list[tuple[int, Weights]], *rest: Weights) -> Iterator[tuple[int, list[Weights]]]:
    """Each neighbour, with the messages from all the others.

    If there are many, each half gets the other half's messages as one product, so that d neighbours cost
    d log d multiplications and not d². Nothing is divided, so zeros do no harm.
    """
    if len(heard) <= 3:
        for neighbour, _ in heard:
            yield neighbour, [*rest, *[m for other, m in heard if other != neighbour]]
    else:
        halves = heard[: len(heard) // 2], heard[len(heard) // 2 :]
        for half, ((_, first), *others) in halves, halves[::-1]:
            yield from all_but_each(half, prod([*[m for _, m in others], *rest], start=first))
