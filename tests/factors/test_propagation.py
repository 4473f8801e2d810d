"""Sum-product, max-sum and loopy propagation, against exact enumeration."""

import math
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
import sympy as sp
from oracles import exact_log, paths, random_factors, weights

import pgmlib as pgm
from pgmlib import Factor


@pytest.mark.parametrize("kind", ["float", "exact", "extreme"])
def test_sums_and_maxima_match_enumeration(kind):
    for seed in range(250):
        factors, evidence = random_factors(np.random.default_rng(seed), kind)
        table = list(weights(factors, evidence))
        z, top = sum(w for _, w in table), max(w for _, w in table)
        if z == 0:
            for infer in pgm.sum_product, pgm.max_sum:
                with pytest.raises(ValueError, match="probability zero"):
                    infer(factors, evidence)
            continue
        beliefs, best = pgm.sum_product(factors, evidence), pgm.max_sum(factors, evidence)
        assert set(beliefs.marginals) == set(table[0][0])
        for v, marginal in beliefs.marginals.items():
            truth = [sum(w for at, w in table if at[v] == s) / z for s in range(len(marginal))]
            assert list(marginal) == (
                truth if kind == "exact" else pytest.approx(list(map(float, truth)), abs=1e-11)
            )
        chosen = next(w for at, w in table if at == best.assignment)
        assert [beliefs.log_z, best.log_value] == pytest.approx([exact_log(z), exact_log(top)], abs=1e-9)
        assert abs(chosen / top - 1) < 1e-11
        assert all(m.table.ndim == len(m.scope) for m in beliefs.messages + best.messages)
        if kind == "exact":
            assert (beliefs.z, best.value, chosen) == (z, top, top)


TREE = [
    Factor("a", [2, 3]),
    Factor("abc", np.arange(1, 13).reshape(2, 3, 2)),
    Factor("db", [[1, 2, 3], [4, 5, 7]]),
]


@pytest.mark.parametrize(
    "infer, combine, show", [(pgm.sum_product, sum, float), (pgm.max_sum, max, math.log)]
)
def test_each_message_is_the_sum_over_the_branch_behind_it(infer, combine, show):
    G = nx.Graph((f, v) for f in TREE for v in f.scope)
    messages, heard = infer(TREE).messages, set()
    assert len(messages) == G.number_of_edges() * (2 if infer is pgm.sum_product else 1)
    for m in messages:
        (v,) = m.scope
        behind = nx.node_connected_component(nx.restricted_view(G, [], [(m.source, m.target)]), m.source)
        branch = list(weights([f for f in TREE if f in behind] + [Factor([v], np.ones(len(m.table)))]))
        truth = [show(combine(w for at, w in branch if at[v] == s)) for s in range(len(m.table))]
        assert m.table == pytest.approx(truth)
        assert all((other, m.source) in heard for other in G[m.source] if other != m.target)
        heard.add((m.source, m.target))
        is_factor = isinstance(m.source, Factor)
        leaf_rule = 2 - is_factor if infer is pgm.sum_product else 1 + is_factor
        assert m.rule == (leaf_rule if G.degree(m.source) == 1 else 4 - is_factor)


def test_symbols_run_through_a_cycle():
    f, g, h = (sp.symarray(name, (2, 2), positive=True) for name in "fgh")
    factors = [Factor("ab", f), Factor("bc", g), Factor("ca", h)]
    beliefs, loop = pgm.sum_product(factors), sp.Matrix(f) * sp.Matrix(g) * sp.Matrix(h)
    assert sp.expand(beliefs.z - loop.trace()) == 0
    assert sp.cancel(beliefs.marginals["a"][0] - loop[0, 0] / loop.trace()) == 0
    with pytest.raises(ValueError, match="numbers only"):
        pgm.max_sum(factors)


def test_fractions_are_compared_exactly_and_spread_to_other_factors():
    factors = [Factor("a", [1, 1 + Fraction(1, 10**30)]), Factor("a", [0.1, 0.1])]
    assert pgm.max_sum(factors).assignment == {"a": 1}
    assert pgm.sum_product(factors).z == Fraction(2 * 10**30 + 1, 10**31)


@pytest.mark.parametrize("leaves", [3, 17, 40])
def test_a_node_with_many_neighbours_tells_each_of_all_the_others(leaves):
    links = np.random.default_rng(leaves).uniform(0.5, 2, (leaves, 2, 2))
    beliefs = pgm.sum_product([Factor(["hub", i], link) for i, link in enumerate(links)])
    for i, link in enumerate(links):
        belief = np.delete(links, i, axis=0).sum(axis=2).prod(axis=0) @ link
        assert beliefs.marginals[i] == pytest.approx(belief / belief.sum())


def test_a_long_chain():
    n, step = 100_000, np.array([[0.9, 0.1], [0.2, 0.8]])
    factors = [Factor([i, i + 1], step) for i in range(n - 1)]
    beliefs = pgm.sum_product(factors, {0: 0})
    assert beliefs.marginals[n - 1] == pytest.approx([2 / 3, 1 / 3]) and beliefs.log_z == pytest.approx(
        0, abs=1e-6
    )


def test_a_large_star_whose_leaves_pull_both_ways():
    n, link = 100_000, np.array([[0.9, 0.1], [0.1, 0.9]])
    factors = [Factor(["hub", i], link) for i in range(n + 1)]
    evidence = {
        i: int(i > n // 2) for i in range(n + 1)
    }  # one more leaf for state 0, and they all come first
    assert pgm.sum_product(factors, evidence).marginals["hub"] == pytest.approx([0.9, 0.1], rel=1e-6)
    assert pgm.max_sum(factors, evidence).assignment["hub"] == 0


def test_tables_that_would_not_fit_are_refused_unless_evidence_cuts_them():
    factors = [Factor(edge, [[2, 1], [1, 2]]) for edge in nx.complete_graph(40).edges]
    with pytest.raises(ValueError, match=r"width 39.*1,099,511,627,776 table entries"):
        pgm.sum_product(factors)
    assert pgm.max_sum(factors, dict.fromkeys(range(30), 1)).assignment == dict.fromkeys(range(40), 1)
    with pytest.raises(ValueError, match="width 69 or more"):
        pgm.max_sum([Factor(edge, np.ones((2, 2))) for edge in nx.complete_graph(70).edges])


@pytest.mark.parametrize("schedule", ["parallel", "sequential"])
def test_loopy_propagation_is_exact_on_a_tree(schedule):
    beliefs, table = pgm.loopy_propagation(TREE, {"d": 1}, schedule), list(weights(TREE, {"d": 1}))
    assert beliefs.converged
    for v, marginal in beliefs.marginals.items():
        assert marginal[0] == pytest.approx(
            float(sum(w for at, w in table if at[v] == 0) / sum(w for _, w in table))
        )


@pytest.mark.parametrize("schedule", ["parallel", "sequential"])
def test_loopy_propagation_on_one_cycle_finds_the_leading_eigenvector(schedule):
    """Weiss (2000): on a single cycle the messages tend to the eigenvectors of the product round it."""
    f, g, h = np.random.default_rng(0).uniform(0.2, 2, (3, 2, 2))
    factors = [Factor("ab", f), Factor("bc", g), Factor("ca", h)]
    values, vectors = np.linalg.eig(f @ g @ h)
    top = np.abs(values).argmax()
    beliefs = pgm.loopy_propagation(factors, schedule=schedule)
    assert beliefs.converged and beliefs.marginals["a"] == pytest.approx(
        vectors[:, top] * np.linalg.inv(vectors)[top]
    )
    assert not pgm.loopy_propagation(factors, schedule=schedule, steps=2).converged


def test_in_a_parallel_sweep_news_travels_one_edge():
    chain = [Factor([0], [9, 1])] + [Factor([i, i + 1], [[2, 1], [1, 2]]) for i in range(4)]
    for sweeps in range(1, 10):
        marginals = pgm.loopy_propagation(chain, schedule="parallel", steps=sweeps).marginals
        assert [v for v, p in marginals.items() if p[0] > 0.5001] == list(range((sweeps + 1) // 2))
    assert pgm.loopy_propagation(chain, steps=2).marginals[4][0] > 0.5001


@pytest.mark.parametrize("schedule", ["parallel", "sequential"])
def test_loopy_propagation_refuses_a_cycle_that_nothing_satisfies(schedule):
    def differ(G):
        return [Factor(edge, [[0, 1], [1, 0]]) for edge in G.edges]

    soft = [Factor(edge, [[2, 1], [1, 2]]) for edge in nx.complete_graph(30).edges]
    for factors in differ(nx.cycle_graph(3)), differ(nx.cycle_graph(9)) + soft:
        with pytest.raises(ValueError, match="probability zero"):
            pgm.loopy_propagation(factors, schedule=schedule)
    for G in nx.cycle_graph(4), nx.complete_bipartite_graph(24, 24):  # the second is too wide to be checked
        assert pgm.loopy_propagation(differ(G), {0: 0}, schedule).marginals[2] == pytest.approx([1, 0])


def test_an_exact_result_of_many_factors_can_be_printed():
    link = Factor("ab", np.random.default_rng(0).random((2, 2))).exact().table
    factors = [Factor([i, i + 1], link) for i in range(500)]
    beliefs = pgm.sum_product(factors)
    assert f"p(0) = [≈{float(beliefs.marginals[0][0]):.4f}, " in repr(beliefs)
    for result in beliefs.messages[-1], pgm.query(factors, 0):
        assert "≈" in repr(result)


def test_conversions_keep_the_distribution():
    rng = np.random.default_rng(0)
    b, a, c = rng.dirichlet([1, 1, 1]), rng.dirichlet([1, 1]), rng.dirichlet([1, 1], (2, 3))
    factors = pgm.bayesian_factors(pgm.dag("B->C<-A"), {"A": a, "B": b, ("A", "B", "C"): c})
    truth = np.einsum("a,b,abc->abc", a, b, c)
    pairwise = pgm.pairwise_factors(factors)
    assert max(len(f.scope) for f in pairwise) == 2
    for model in factors, pairwise:
        assert pgm.joint(model).marginal("ABC").table == pytest.approx(truth)
    network = pgm.markov_factors(pgm.graph("A-B"), {("B", "A"): c[:, :, 0].T, "A": a})
    assert pgm.joint(network).marginal("AB").table == pytest.approx(c[:, :, 0] * a[:, None])
    hmm = pgm.HMM([0.5, 0.5], [[0.9, 0], [0.1, 0.7]], pgm.Gaussian([0, 3], [1, 2]), end=[0.1, 0.2])
    x = [0.1, 80, 2.0]
    assert pgm.max_sum(pgm.hmm_factors(hmm, x)).log_value == pytest.approx(max(paths(hmm, x).values()))


@pytest.mark.parametrize(
    "call, culprit",
    [
        (lambda: Factor("aa", np.ones((2, 2))), "repeats"),
        (lambda: Factor("ab", [1, 2]), r"f\(a, b\).*shape"),
        (lambda: Factor({"a", "b"}, np.ones((2, 2))), "order of the axes"),
        (lambda: Factor("a", [1, -1]), r"negative entry at \[1\]"),
        (lambda: Factor("a", [1, np.nan]), "NaN"),
        (lambda: Factor("a", [Fraction(1), np.nan]), "nan"),
        (lambda: Factor("a", [Fraction(-1), 1]), "non-negative"),
        (lambda: Factor("a", ["1", "2"]), "text"),
        (lambda: pgm.sum_product([]), "one or more"),
        (lambda: pgm.sum_product([Factor("a", [1, 1]), Factor("a", [1, 1, 1])]), "'a' has 2 states"),
        (lambda: pgm.sum_product(TREE, {"z": 0}), "unknown variable 'z'"),
        (lambda: pgm.sum_product(TREE, {"a": -1}), "state -1 of 'a' is out of range"),
        (lambda: pgm.max_sum(TREE, {"a": 2}), "state 2 of 'a' is out of range"),
        (lambda: pgm.loopy_propagation(TREE, schedule="random"), "random"),
        (lambda: pgm.loopy_propagation([Factor("a", [1, 0])], {"a": 1}), "probability zero"),
        (
            lambda: pgm.bayesian_factors(pgm.dag("A->B"), {"A": [1], "B": [[0.5, 0.6]]}),
            "row 0 of the table of 'B'",
        ),
        (lambda: pgm.markov_factors(pgm.graph("A-B-C"), {("A", "C"): np.ones((2, 2))}), "not adjacent"),
    ],
)
def test_errors_name_the_culprit(call, culprit):
    with pytest.raises(ValueError, match=culprit):
        call()
