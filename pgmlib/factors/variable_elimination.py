"""Variable elimination with numbers: the posterior of a few variables, without building the joint."""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import prod
from typing import Any

from pgmlib.factors.factor import Factor, aligned, checked_model, room_for, variables_among
from pgmlib.factors.factor_graphs import FactorGraph, factor_graph, greedy_steps
from pgmlib.factors.weights import Arithmetic, Weights, within_range
from pgmlib.graphs.nodes import Node, checked_order


def variable_elimination(graph: FactorGraph, factors: list[Weights], order: list[int]) -> Weights:
    """Sum the variables of `order` out of the product of the factors, one at a time."""
    # A factor waits in the bucket of the first of its variables to go, or else in the last bucket.
    turn = {X: i for i, X in enumerate(order)}
    buckets: list[list[Weights]] = [[] for _ in range(len(order) + 1)]

    def put(f: Weights) -> None:
        buckets[min([turn[X] for X in f.scope if X in turn], default=-1)].append(f)

    for f in factors:
        put(f)
    for X in order:
        psi = _product(graph, buckets[turn[X]])  # multiply the factors that mention X ...
        tau = psi.sum_out_all_but(set(psi.scope) - {X})  # ... and sum X out
        put(tau)
    return _product(graph, buckets[-1])


def _product(graph: FactorGraph, bucket: list[Weights]) -> Weights:
    """Empty a bucket into one table, unless that would not fit."""
    scope = {X for f in bucket for X in f.scope}
    entries = prod([graph.sizes[X] for X in scope])
    room_for(entries, graph.ones.arithmetic.limit, f"a step of the elimination, on {len(scope)} variables,")
    return prod([bucket.pop() for _ in range(len(bucket))], start=graph.ones)


def query(
    factors: Iterable[Factor],
    variables: Any,
    evidence: Mapping[Node, int] | None = None,
    order: Iterable[Node] | None = None,
) -> Factor:
    """p(variables | evidence), by eliminating the other variables in `order` (by default, min-fill's).

    `order` may list the variables that are asked for or observed; they are passed over.
    """
    model = checked_model(factors, evidence)
    asked = variables_among(model.sizes, variables)
    kept = {*asked, *model.evidence}
    if order is None:
        model = checked_model(_needed(model.factors, kept) or model.factors, evidence)
    else:
        order = [v for v in checked_order(model.sizes, order, complete=False) if v not in kept]
        checked_order({v: None for v in model.sizes if v not in kept}, order, complete=True)
    number = {v: X for X, v in enumerate(model.sizes)}

    def posterior(arithmetic: Arithmetic) -> Factor:
        graph, axes = factor_graph(model, arithmetic), [number[v] for v in asked]
        tables = [f.given(graph.observed) for f in graph.tables[len(number) :]]
        tables += [graph.tables[X] for X in axes]  # so that an observed variable may be asked for
        greedy = (X for X, _ in greedy_steps(graph, tables, {number[v] for v in kept}))
        steps = list(greedy) if order is None else [number[v] for v in order]
        p = variable_elimination(graph, tables, steps)
        return Factor(asked, aligned(p.sum_out_all_but(axes).normalised(), p.scope, axes), "p")

    return within_range(posterior, model.is_exact)


def _needed(factors: list[Factor], kept: set[Node]) -> list[Factor]:
    """Drop each p(X | parents) whose X nothing else mentions, as it sums to 1. Most of a network often goes."""
    mentions = Counter(v for f in factors for v in f.scope)
    table_of = {f.scope[-1]: f for f in factors if f.scope and f.scope[-1] not in kept}
    lone, dropped = [X for X in table_of if mentions[X] == 1], set()
    for X in lone:
        f, parents = table_of[X], table_of[X].scope[:-1]
        if f._is_conditional and all(mentions[v] > 1 for v in parents):
            dropped.add(f)
            mentions.subtract(parents)
            lone += [v for v in parents if mentions[v] == 1 and v in table_of]
    return [f for f in factors if f not in dropped]
