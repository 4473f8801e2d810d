"""From other models to factors, and from factors to pairwise form. Each keeps the distribution."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import Any

import networkx as nx
import numpy as np

from pgmlib.checks import distributions, finite
from pgmlib.factors.factor import Factor, checked_model, room_for
from pgmlib.graphs.nodes import Node, NodeSet, checked_order, in_order
from pgmlib.graphs.structure import families, undirected
from pgmlib.hmm.emissions import Categorical
from pgmlib.hmm.model import HMM, observations


def bayesian_factors(G: nx.DiGraph, tables: Mapping[Node, Any]) -> list[Factor]:
    """One factor p(node | parents) for each node of a Bayesian network.

    A table's axes are the node's parents, sorted by name, and then the node. For another order of the axes,
    give a `Factor` in its place.
    """
    parents = families(G).parents
    if odd := set(parents) ^ set(tables):
        raise ValueError(f"the graph's nodes and the tables' keys differ in {NodeSet(odd)}")
    factors = []
    for node, above in parents.items():
        family, table = [*in_order(above), node], tables[node]
        if isinstance(table, Factor) and set(table.scope) != set(family):
            raise ValueError(
                f"the table of {node!r} must be over {NodeSet(family)}, not {NodeSet(table.scope)}"
            )
        f = Factor(family, table.marginal(family).table if isinstance(table, Factor) else table, "p")
        if not f.is_symbolic:
            distributions(f"the table of {node!r}", finite(str(f), f.table))
        factors.append(f)
    return checked_model(factors).factors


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
    factors, sizes, _ = checked_model(factors)
    names = set(sizes)
    result = []
    for f in factors:
        if len(f.scope) <= 2:
            result.append(f)
            continue
        room_for(f.table.size * sum(f.table.shape), f.is_exact, f"the pairwise form of {f}")
        new = "(" + ",".join(map(str, f.scope)) + ")"
        while new in names:
            new += "'"
        names.add(new)
        result.append(Factor([new], f.table.ravel(), f.name))
        for v, states in zip(f.scope, np.indices(f.table.shape)):
            result.append(Factor([new, v], states.reshape(-1, 1) == np.arange(sizes[v]), "δ"))
    return checked_model(result).factors
