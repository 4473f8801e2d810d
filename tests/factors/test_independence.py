"""Independence in tables, I-maps, and partial correlation."""

from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
import sympy as sp
from oracles import random_dag

import pgmlib as pgm


def test_exact_tables_see_a_dependence_that_no_tolerance_would():
    nudge = Fraction(1, 10**40)
    assert pgm.independent(pgm.Factor("AB", [[Fraction(1), 2], [3, 6]]), "A", "B")
    assert not pgm.independent(pgm.Factor("AB", [[1 + nudge, 2], [3, 6]]), "A", "B")


def test_symbolic_tables_are_tested_as_identities():
    f, g = (pgm.Factor(scope, sp.symarray(scope, (2, 2), positive=True)) for scope in ("AB", "BC"))
    assert pgm.independent(pgm.joint([f, g]), "A", "C", "B")
    assert not pgm.independent(pgm.joint([f, g]), "A", "C")


def test_a_rare_condition_counts_in_floats():
    table = np.stack([np.ones((2, 2)), 1e-200 * np.eye(2)], axis=2)
    assert not pgm.independent(pgm.Factor("ABC", table), "A", "B", "C")


@pytest.mark.parametrize("scale", [1e-300, 1e-200, 1, 1e308])
def test_floats_are_compared_however_large_or_small(scale):
    assert not pgm.independent(pgm.Factor("AB", [[1, 1e-200], [1e-200, 0]]), "A", "B")
    assert not pgm.independent(pgm.Factor("AB", scale * np.array([[1, 1], [1, 0.999]])), "A", "B")
    assert pgm.independent(pgm.Factor("AB", scale * np.outer([1, 0.7, 0], [0.9, 1])), "A", "B")


def test_symbolic_tables_with_floats_are_compared_to_nine_digits():
    p, q = sp.symbols("p q", positive=True)
    for seed in range(10):
        a, b, c = np.random.default_rng(seed).random(3)
        table = np.outer([a * p, 1 - a * p, c], [b / (1 + q), 0.1 + 0.2, 0])
        assert pgm.independent(pgm.Factor("AB", table), "A", "B")
        table[0, 0] *= 1 + 1e-5 * q
        assert not pgm.independent(pgm.Factor("AB", table), "A", "B")


def test_an_imap_with_an_edge_to_spare_is_not_minimal():
    P = pgm.joint([pgm.Factor("AB", [[1, 2], [3, 1]]), pgm.Factor("BC", [[1, 2], [3, 1]])])
    full, chain = pgm.dag("A->B->C, A->C"), pgm.dag("A->B->C")
    assert pgm.is_imap(full, P) and not pgm.is_minimal_imap(full, P) and pgm.is_minimal_imap(chain, P)


def test_parity_is_independent_in_pairs_only():
    P = pgm.Factor("ABC", np.indices((2, 2, 2)).sum(axis=0) % 2).exact()
    assert sorted(map(str, pgm.independences(P))) == ["A ⊥ B", "A ⊥ C", "B ⊥ C"]
    assert not any(pgm.is_perfect_map(G, P) for G in pgm.all_dags("ABC"))


@pytest.mark.parametrize("seed", range(6))
def test_minimal_imaps_assert_only_what_holds_and_can_spare_no_edge(seed):
    rng = np.random.default_rng(seed)
    G = random_dag(rng, 4, 0.5)
    P = pgm.joint(
        pgm.bayesian_factors(G, {(*G.pred[v], v): rng.dirichlet([2, 2], [2] * G.in_degree(v)) for v in G})
    )
    truths = pgm.independences(P)
    assert truths == pgm.independences(G) and pgm.is_perfect_map(G, P)
    for order in list(permutations(G))[::5]:
        H = pgm.minimal_imap(P, order)
        assert pgm.independences(H) <= truths and pgm.is_minimal_imap(H, P)
        for edge in list(H.edges):
            H.remove_edge(*edge)
            assert not pgm.independences(H) <= truths and not pgm.is_imap(H, P)
            H.add_edge(*edge)


def test_a_minimal_imap_of_a_distribution_with_zeros():
    copies = pgm.Factor("ABC", [[[1, 0], [0, 0]], [[0, 0], [0, 1]]]).exact()
    assert pgm.minimal_imap(copies, "ABC").number_of_edges() == 2


@pytest.mark.parametrize("seed", range(10))
def test_partial_correlation_is_the_correlation_of_residuals_in_any_units(seed):
    rng = np.random.default_rng(seed)
    X = rng.exponential(size=(50, 4)) @ rng.normal(size=(4, 4))
    R = pgm.partial_correlation(np.cov((X * 10.0 ** rng.integers(-9, 9, 4)).T))
    for i, j in permutations(range(4), 2):
        rest = np.column_stack([np.ones(50), np.delete(X, [i, j], axis=1)])
        residuals = X[:, [i, j]] - rest @ np.linalg.lstsq(rest, X[:, [i, j]])[0]
        assert R[i, j] == pytest.approx(np.corrcoef(residuals.T)[0, 1], abs=1e-8)
    assert (np.diag(R) == 1).all()


@pytest.mark.parametrize(
    "covariance, culprit",
    [
        ([[1, 0, 1, 0], [0, 1, 1, 0], [1, 1, 2, 0], [0, 0, 0, 1]], r"singular: variables \[0, 1, 2\]"),
        ([[1, 0], [0, 0]], "singular: variable 1"),
        ([[1, 2], [2, 1]], "not positive definite"),
        ([[1, 0.5], [0.1, 1]], "not symmetric"),
        ([[1, np.nan], [0, 1]], r"\[0, 1\] is NaN"),
        ([1, 2], "square"),
        ([[1, 2], [3]], "rectangular"),
    ],
)
def test_a_bad_covariance_is_refused(covariance, culprit):
    with pytest.raises(ValueError, match=culprit):
        pgm.partial_correlation(covariance)


def test_exhaustive_listing_refuses_a_large_model():
    with pytest.raises(ValueError, match="at most 7"):
        pgm.independences(pgm.Factor(range(8), np.ones([2] * 8)))
