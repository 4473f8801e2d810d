"""Products, sums and queries, against exact enumeration."""

import tracemalloc
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
import sympy as sp
from oracles import random_dag, random_factors, weights

import pgmlib as pgm
from pgmlib import Factor


def posterior(factors, asked, evidence):
    sizes = {v: k for f in factors for v, k in zip(f.scope, f.table.shape)}
    table = np.full([sizes[v] for v in asked], Fraction(0), dtype=object)
    for at, weight in weights(factors, evidence):
        table[tuple(at[v] for v in asked)] += weight
    return np.asarray(table / table.sum()) if table.sum() else None


@pytest.mark.parametrize("kind", ["float", "exact", "extreme"])
def test_a_query_matches_enumeration_in_any_order(kind):
    for seed in range(200):
        rng = np.random.default_rng(seed)
        factors, evidence = random_factors(rng, kind)
        names = list(dict.fromkeys(v for f in factors for v in f.scope))
        asked, order = ([names[i] for i in rng.permutation(len(names))[:k]] for k in (rng.integers(4), 9))
        truth = posterior(factors, asked, evidence)
        for each in None, order:
            if truth is None:
                with pytest.raises(ValueError, match="probability zero"):
                    pgm.query(factors, asked, evidence, each)
                continue
            P = pgm.query(factors, asked, evidence, each)
            assert P.scope == tuple(asked) and P.is_exact == (kind == "exact")
            assert (P.table == truth).all() if P.is_exact else P.table == pytest.approx(truth.astype(float))


@pytest.mark.parametrize("exact", [False, True])
def test_dropping_tables_that_sum_to_one_changes_nothing(exact):
    for seed in range(60):
        rng = np.random.default_rng(seed)
        G = random_dag(rng, 6)
        quarters = {(*G.pred[v], v): rng.integers(1, 4, [2] * G.in_degree(v)) / 4 for v in G}
        factors = [Factor(family, np.stack([p, 1 - p], axis=-1)) for family, p in quarters.items()]
        # Some lost, some twice.
        factors = [f for f in factors if rng.random() < 0.8] + factors[: 1 + seed % 2]
        factors = [f.exact() for f in factors] if exact else factors
        asked, *others = rng.permutation(list({v for f in factors for v in f.scope})).tolist()
        evidence = dict.fromkeys(others[: seed % 3], 1)
        found = pgm.query(factors, asked, evidence).table
        assert found.astype(float) == pytest.approx(posterior(factors, [asked], evidence).astype(float))


def test_the_order_sets_the_cost():
    star = [Factor(["hub", i], [[2, 1], [1, 3]]) for i in range(40)]
    assert pgm.query(star, 0).table == pytest.approx(pgm.query(star, 0, order=[*range(40), "hub"]).table)
    with pytest.raises(ValueError, match="too large.*41 variables"):
        pgm.query(star, 0, order=["hub", *range(40)])


def test_a_variable_that_is_asked_for_does_not_ride_along_a_chain():
    chain = [Factor([i, i + 1], np.ones((200, 200))) for i in range(4)]
    tracemalloc.start()
    pgm.query(chain, 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200**3


def test_a_long_chain_stays_in_range_and_symbols_go_through():
    chain = [Factor(edge, [[9e-9, 1e-9], [2e-9, 8e-9]]) for edge in nx.path_graph(3000).edges]
    assert pgm.query(chain, 2999, {0: 1}).table == pytest.approx([2 / 3, 1 / 3])
    p = sp.Symbol("p", positive=True)
    P = pgm.query([Factor("a", [p, 1 - p]), Factor("ab", [[0.5, 0.5], [0.25, 0.75]])], "a", {"b": 0})
    assert sp.cancel(P.table[0] - 2 * p / (1 + p)) == 0


def test_factors_multiply_and_sum_out():
    a, b = np.random.default_rng(0).random((2, 3)), np.random.default_rng(1).random((4, 3))
    product = Factor(["rain", "B"], a) * Factor("CB", b)
    assert product.scope == ("rain", "B", "C")
    assert product.table == pytest.approx(np.einsum("ab,cb->abc", a, b))
    assert product.sum_out("B").table == pytest.approx(a @ b.T)
    assert product.sum_out("rain").scope == ("B", "C")
    assert product.sum_out("BC").scope == product.sum_out({"C", "B"}).scope == ("rain",)
    assert product.sum_out(product.scope).table == pytest.approx((a @ b.T).sum())
    assert (Factor("a", [Fraction(1, 3), 1]) * Factor("a", [0.1, 2])).sum_out("a").table == Fraction(61, 30)


PAIR = [Factor("ab", [[1, 2], [3, 4]]), Factor("bc", [[1, 2], [3, 4]])]


@pytest.mark.parametrize(
    "call, culprit",
    [
        (lambda: PAIR[0] * Factor("b", [1, 2, 3]), "'b' has 2 states"),
        (lambda: PAIR[0].sum_out("rain"), "unknown variable 'rain'"),
        (lambda: pgm.query(PAIR, ["a", "z"]), "unknown variable 'z'"),
        (lambda: pgm.query(PAIR, "a", order="b"), "leaves out node 'c'"),
        (lambda: pgm.query(PAIR, "a", order="bcb"), "'b' is repeated"),
        (lambda: pgm.query(PAIR, "a", {"c": 2}), "out of range"),
    ],
)
def test_errors_name_the_culprit(call, culprit):
    with pytest.raises(ValueError, match=culprit):
        call()


@pytest.mark.parametrize(
    "variables, kept",
    [("rain", "r"), (8, "e"), ({8, 1}, "oe"), (np.array([8, 1]), "eo"), ([8, "rain"], "er")],
)
def test_every_call_reads_its_variables_in_the_same_way(variables, kept):
    table = np.random.default_rng(0).random((2, 3, 4))
    f, truth = Factor(["rain", 1, 8], table), np.einsum(f"roe->{kept}", table)
    assert f.marginal(variables).table == pytest.approx(truth)
    assert pgm.query([f], variables).table == pytest.approx(truth / truth.sum())
    assert f.sum_out(variables).table == pytest.approx(table.sum(axis=tuple(map("roe".index, kept))))
    assert pgm.independent(f * Factor(["coin"], [1, 2]), variables, "coin")
