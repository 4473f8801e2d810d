"""From other models to factors, and from factors to pairwise form. Each keeps the distribution."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import Any

import networkx as nx
import numpy as np

from pgmlib.checks import distributions, finite
from pgmlib.factors.factor import Factor, checked_model, has_symbols, room_for
from pgmlib.graphs.nodes import Node, NodeSet, checked_order, in_order
from pgmlib.graphs.structure import families, undirected
from pgmlib.hmm.emissions import Categorical
from pgmlib.hmm.model import HMM, observations


def bayesian_factors(G: nx.DiGraph, tables: Mapping[Any, Any]) -> list[Factor]:
    """One factor p(node | parents) for each node of a Bayesian network.

    A key lists the table's axes, the parents and then the node: `("I", "D", "G")` for p(G | I, D). The node
    alone will do if it has at most one parent, or if its table is a `Factor`, which names its own axes.
    """
    if not isinstance(tables, Mapping):
        raise ValueError(f"tables must map each family to its table, not be {type(tables).__name__}")
    parents, factors = families(G), {}
    for key, table in tables.items():
        *axes, node = key if key and isinstance(key, tuple) and key not in G else [key]
        if node not in G or node in factors:
            raise ValueError(f"the key {key!r} must be (*parents, node), for a node that has no other table")
        family = (*in_order(parents[node]), node)
        if not axes and len(family) > 2 and not isinstance(table, Factor):
            raise ValueError(
                f"bayesian_factors cannot tell which axis of the table of {node!r} is which parent. Write its key "
                f"as {family!r}, with the parents in the order of the table's axes and the node last"
            )
        scope = (*axes, node) if axes else family
        if odd := set(family) ^ set(scope) or set(family) ^ set(getattr(table, "scope", scope)):
            raise ValueError(f"the table of {node!r} must be over {NodeSet(family)}; check {NodeSet(odd)}")
        entries = table.marginal(scope).table if isinstance(table, Factor) else table
        factors[node] = Factor(scope, entries, "p")
    if missing := set(G) - set(factors):
        raise ValueError(f"there is no table for {NodeSet(missing)}")
    return [_conditional(f) for f in checked_model(factors[node] for node in G).factors]


def _conditional(f: Factor) -> Factor:
    """Check that each row sums to 1, and mend one that misses by rounding. A row with unknowns is trusted."""
    name = f"the table of {f.scope[-1]!r}"
    if not f.is_exact:
        return Factor(f.scope, distributions(name, f.table), f.name)
    totals = f.table.sum(axis=-1, keepdims=True)
    totals[np.vectorize(has_symbols)(totals)] = 1
    distributions(name, finite(name, totals))
    return Factor(f.scope, f.table / totals, f.name)


def markov_factors(G: nx.Graph, potentials: Mapping[tuple[Node, ...], Any]) -> list[Factor]:
    """One factor for each potential of a Markov network. A key lists a clique, in the order of the axes."""
    G = undirected(G)
    factors = [
        Factor([key] if key in G else checked_order(G, key, False), t, "ψ") for key, t in potentials.items()
    ]
    for f in factors:
        for a, b in combinations(f.scope, 2):
            if not G.has_edge(a, b):
                raise ValueError(f"{f} is not on a clique: {a!r} and {b!r} are not adjacent")
    factors, sizes, _ = checked_model(factors)
    if bare := set(G) - set(sizes):
        raise ValueError(f"no potential says how many states {NodeSet(bare)} may take; give a table of ones")
    return factors


def hmm_factors(hmm: HMM, x: Any) -> list[Factor]:
    """A chain over the states "z1", "z2", ... whose product is p(x, z) for the observed sequence x."""
    x = observations(hmm, x)
    z = [f"z{t + 1}" for t in range(len(x))]
    factors = []
    for t, log_b in enumerate(hmm.emission.log_likelihoods(x)):
        factors.append(Factor([z[t - 1], z[t]], hmm.A, "A") if t else Factor([z[0]], hmm.pi, "π"))
        if isinstance(hmm.emission, Categorical):
            factors.append(Factor([z[t]], hmm.emission.B[:, x[t]], "b"))
        else:  # a density too small for a float is split into equal factors that are not
            parts = 1 + np.abs(log_b).max() // 700
            if parts > 1000:
                raise ValueError(f"observation {t} is too far out to hold in a factor; use forward_backward")
            factors += [Factor([z[t]], np.exp(log_b / parts), "b") for _ in range(int(parts))]
    return factors if hmm.end is None else [*factors, Factor([z[-1]], hmm.end, "end")]


def pairwise_factors(factors: Iterable[Factor]) -> list[Factor]:
    """The same distribution with no factor on more than two variables (Yedidia, Freeman and Weiss, 2003).

    A larger factor becomes a new variable, with one state for each entry of its table, and one 0/1 factor
    to each old variable that makes the two agree. Summing out the new variables gives the old product.
    """
    model = checked_model(factors)
    names = set(model.sizes)
    result = []
    for f in model.factors:
        if len(f.scope) <= 2:
            result.append(f)
            continue
        room_for(f.table.size * sum(f.table.shape), model.limit, f"the pairwise form of {f}")
        new = "(" + ",".join(map(str, f.scope)) + ")"
        while new in names:
            new += "'"
        names.add(new)
        result.append(Factor([new], f.table.ravel(), f.name))
        for v, states in zip(f.scope, np.indices(f.table.shape)):
            result.append(Factor([new, v], states.reshape(-1, 1) == np.arange(model.sizes[v]), "δ"))
    return checked_model(result).factors
