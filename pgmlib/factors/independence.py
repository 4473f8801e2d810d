"""Conditional independence in a joint table, and the graphs that map it.

A distribution P is a `Factor` over all its variables, and need not be normalised.
"""

from collections.abc import Callable, Iterable
from itertools import product
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from pgmlib.arrays import Array, log_of
from pgmlib.factors.factor import Factor, aligned, is_sympy
from pgmlib.graphs.nodes import Node, NodeSet, checked_order, disjoint_sets, in_order
from pgmlib.graphs.separation import d_separated
from pgmlib.graphs.structure import families

MAX_LISTED_VARIABLES = 7  # 6,069 statements


class Statement(NamedTuple):
    """The statement that x is independent of y given `given`. All three are sets of variables."""

    x: NodeSet
    y: NodeSet
    given: NodeSet

    def __repr__(self) -> str:
        x, y, given = (str(nodes)[1:-1] for nodes in self)
        return f"{x} ⊥ {y}" + (f" | {given}" if self.given else "")


def _statement(x: Iterable[Node], y: Iterable[Node], given: Iterable[Node]) -> Statement:
    first, second = in_order([NodeSet(x), NodeSet(y)])  # independence is symmetric: keep one of the two forms
    return Statement(first, second, NodeSet(given))


def _variables(P: Factor) -> tuple[Node, ...]:
    if not isinstance(P, Factor) or not any(entry != 0 for entry in P.table.flat):
        raise ValueError("a distribution must be one Factor with some positive entry, such as joint(factors)")
    return P.scope


def independent(P: Factor, x: Any, y: Any, given: Any = ()) -> bool:
    """Whether P(x, y, z) P(z) = P(x, z) P(y, z) for all values, where z is `given`.

    Exact tables are compared exactly (symbolic ones as identities), and any with floats in them to nine digits.
    """
    x, y, z = disjoint_sets(set(_variables(P)), x=x, y=y, given=given)
    rest = [v for v in P.scope if v not in x + y + z]
    table = aligned(P.table, P.scope, x + y + z + rest)
    sizes = [int(np.prod(shape)) for shape in np.split(table.shape, np.cumsum([len(x), len(y), len(z)]))]
    table, equal_products = _comparable(table.reshape(sizes))
    p_xyz = table.sum(axis=3)
    p_xz, p_yz = p_xyz.sum(axis=1, keepdims=True), p_xyz.sum(axis=0, keepdims=True)
    return bool(np.all(equal_products(p_xyz, p_xz.sum(axis=0), p_xz, p_yz)))


def _comparable(table: Array) -> tuple[Array, Callable[[Array, Array, Array, Array], Any]]:
    """The table in the form that suits its entries, and the test of ab = cd that goes with that form."""
    if not table.dtype.hasobject:  # room is left for the sums, and logarithms keep the products in range
        return table / max(1, table.max() / 1e290), lambda a, b, c, d: np.isclose(
            log_of(a) + log_of(b), log_of(c) + log_of(d), rtol=0, atol=1e-9
        )
    if not any(map(is_sympy, table.flat)):
        return table, lambda a, b, c, d: a * b == c * d
    import sympy

    entries = sympy.Tuple(*table.flat)
    if entries.has(sympy.Float):  # rounding spoils an identity, so try it at arbitrary values
        unknowns = sympy.ordered(entries.free_symbols | entries.atoms(sympy.core.function.AppliedUndef))
        rng = np.random.default_rng(0)
        values = entries.xreplace({unknown: sympy.Float(rng.uniform(0.3, 0.9)) for unknown in unknowns})
        table = np.fromiter(map(sympy.N, values), dtype=object).reshape(table.shape)
        return table, lambda a, b, c, d: abs(a * b - c * d) <= 1e-9 * abs(c * d)
    table = np.fromiter(sympy.sring(list(entries))[1], dtype=object).reshape(table.shape)  # quick to multiply
    return table, lambda a, b, c, d: all(
        gap == 0 or gap.as_expr().cancel() == 0 for gap in (a * b - c * d).flat
    )


def independences(model: nx.DiGraph | Factor) -> frozenset[Statement]:
    """I(G) for a DAG, or I(P) for a distribution: every statement that holds (seven variables at most)."""
    variables = model.scope if isinstance(model, Factor) else list(families(model))
    holds = independent if isinstance(model, Factor) else d_separated
    if len(variables) > MAX_LISTED_VARIABLES:
        raise ValueError(
            f"listing independences takes at most {MAX_LISTED_VARIABLES} variables, not {len(variables)}"
        )
    statements = set()
    for roles in product("xyz-", repeat=len(variables)):
        if "x" in roles and "y" in roles[roles.index("x") :] and "y" not in roles[: roles.index("x")]:
            x, y, z = ([v for v, role in zip(variables, roles) if role == wanted] for wanted in "xyz")
            if holds(model, x, y, z):
                statements.add(_statement(x, y, z))
    return NodeSet(statements)


def local_independences(G: nx.DiGraph) -> frozenset[Statement]:
    """I_l(G): each node is independent of its other non-descendants, given its parents."""
    others = {v: (set(G) - nx.descendants(G, v) - {v, *above}, above) for v, above in families(G).items()}
    return NodeSet(_statement([v], rest, above) for v, (rest, above) in others.items() if rest)


def is_imap(G: nx.DiGraph, P: Factor) -> bool:
    """Whether I(G) is contained in I(P). The local statements imply the rest, so only they are tested."""
    local = local_independences(G)
    if odd := set(G) ^ set(_variables(P)):
        raise ValueError(f"the graph and the distribution differ in the variables {NodeSet(odd)}")
    return all(independent(P, *map(list, statement)) for statement in local)


def is_minimal_imap(G: nx.DiGraph, P: Factor) -> bool:
    """Whether G is an I-map of P that stops being one when any edge is removed."""
    return is_imap(G, P) and not any(is_imap(nx.restricted_view(G, [], [edge]), P) for edge in G.edges)


def is_perfect_map(G: nx.DiGraph, P: Factor) -> bool:
    """Whether I(G) = I(P)."""
    return is_imap(G, P) and independences(G) == independences(P)


def minimal_imap(P: Factor, order: Iterable[Node]) -> nx.DiGraph:
    """A minimal I-map: each variable keeps as parents only those earlier ones that it cannot do without."""
    order = checked_order(_variables(P), order, complete=True)
    G = nx.DiGraph()
    G.add_nodes_from(order)
    for i, v in enumerate(order):
        parents = order[:i]
        for candidate in order[:i]:
            fewer = [u for u in parents if u != candidate]
            if independent(P, [v], [u for u in order[:i] if u not in fewer], fewer):
                parents = fewer
        G.add_edges_from((u, v) for u in parents)
    return G
