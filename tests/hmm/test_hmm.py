"""HMM inference and learning, against sums over every path."""

import tracemalloc
from itertools import product

import numpy as np
import pytest
from oracles import paths, posteriors

import pgmlib as pgm
from pgmlib import HMM, Categorical, Gaussian
from pgmlib.workbook import hand_in

STICKY = [[0.9, 0.1], [0.2, 0.8]]
LEVELS = HMM([0.5, 0.5], STICKY, Gaussian([0, 4], [1, 1]))
DICE = HMM([0.6, 0.4], STICKY, Categorical([[0.7, 0.2, 0.1], [0.1, 0.3, 0.6]]))


def random_case(seed):
    """With and without zeros, an end state, and means so far apart that scaling alone would fail."""
    rng = np.random.default_rng(seed)
    M, zeros, ends = rng.integers(1, 4), rng.choice([0, 0.5]), seed % 3 == 0

    def rows(count, width):
        table = rng.random((count, width)) * (rng.random((count, width)) > zeros)
        table[range(count), rng.integers(width, size=count)] += 0.1
        return table / table.sum(axis=1, keepdims=True)

    moves, lengths = rows(M, M + ends), rng.integers(1, 6, size=3)
    if seed % 2:
        emission, data = Categorical(rows(M, 3)), [rng.integers(3, size=T) for T in lengths]
    else:
        emission = Gaussian(rng.normal(0, rng.choice([1, 25]), (M, 2)), rng.uniform(0.5, 2, M))
        data = [emission.mu[rng.integers(M, size=T)] + rng.normal(size=(T, 2)) for T in lengths]
    return HMM(rows(1, M)[0], moves[:, :M], emission, moves[:, M] if ends else None), data


def test_inference_matches_enumeration():
    for seed in range(300):
        hmm, (x, *_) = random_case(seed)
        gamma, xi, total = posteriors(hmm, x)
        if total == -np.inf:
            for infer in pgm.forward_backward, pgm.viterbi:
                with pytest.raises(ValueError, match="probability zero"):
                    infer(hmm, x)
            continue
        found, best, scores = pgm.forward_backward(hmm, x), pgm.viterbi(hmm, x), paths(hmm, x)
        assert found.log_likelihood == pytest.approx(total)
        assert found.gamma == pytest.approx(gamma, abs=1e-10) and found.xi == pytest.approx(xi, abs=1e-10)
        assert [best.log_probability, scores[tuple(best.path)]] == pytest.approx([max(scores.values())] * 2)


def test_one_em_step_normalises_the_expected_counts():
    for seed in range(120):
        hmm, data = random_case(seed)
        gammas, xis, totals = zip(*(posteriors(hmm, x) for x in data))
        if min(totals) == -np.inf:
            continue
        fit = pgm.baum_welch(hmm, data, steps=1)
        new, gamma, x = fit.hmm, np.concatenate(gammas), np.concatenate(data)
        assert fit.log_likelihoods[0] == pytest.approx(sum(totals))
        assert new.pi == pytest.approx(np.mean([g[0] for g in gammas], axis=0), abs=1e-10)
        moves, stops = np.concatenate(xis).sum(axis=0), sum(g[-1] for g in gammas) * (hmm.end is not None)
        for i, weight in enumerate(gamma.T):
            if (out := moves[i].sum() + stops[i]) > 1e-6:
                assert new.A[i] == pytest.approx(moves[i] / out, abs=1e-8)
                assert hmm.end is None or new.end[i] == pytest.approx(stops[i] / out, abs=1e-8)
            if weight.sum() > 1e-6 and seed % 2:
                assert new.emission.B[i] == pytest.approx(np.bincount(x, weight, 3) / weight.sum())
            elif weight.sum() > 1e-6:
                mean = np.average(x, axis=0, weights=weight)
                assert new.emission.mu[i] == pytest.approx(mean)
                assert new.emission.sigma2[i] == pytest.approx(
                    np.average(((x - mean) ** 2).mean(1), weights=weight)
                )
        history = pgm.baum_welch(hmm, data, steps=40, tol=None).log_likelihoods
        assert len(history) == 41 and np.diff(history).min() > -1e-7


def test_the_library_and_the_hand_in_agree():
    twin, rng = hand_in(), np.random.default_rng(0)
    start = rng.dirichlet([1] * 3), rng.dirichlet([1] * 3, 3), rng.normal(size=(3, 2)), np.ones(3)
    X = twin.hmm_generate_samples(4, 30, *start, seed=0)
    fit = pgm.baum_welch(HMM(*start[:2], Gaussian(*start[2:])), X, steps=5, tol=None).hmm
    for ours, theirs in zip(
        (fit.pi, fit.A, fit.emission.mu, fit.emission.sigma2), twin.hmm_train(X, *start, 5)
    ):
        assert ours == pytest.approx(theirs)


def test_a_state_that_fades_slowly_can_still_come_back():
    """No single step underflows here, but 2,000 of them together do."""
    hmm = HMM([0.5, 0.5], np.eye(2), Categorical([[0.75, 0.25], [0.25, 0.75]]))
    x = [0] * 2000 + [1] * 2001
    assert pgm.forward_backward(hmm, x).gamma == pytest.approx(np.tile([0.25, 0.75], (4001, 1)))
    assert pgm.viterbi(hmm, x).path.all()


@pytest.mark.parametrize("rare", [1e-100, 1e-200, 1e-300])
def test_scaling_gives_way_before_it_loses_a_state(rare):
    """Densities that just underflow compete with transitions that are merely rare."""
    hmm = HMM([0.5, 0.5], [[1, rare], [0, 1]], Gaussian([0, 40], [1, 1]))
    faint = HMM([1, rare], [[1, rare], [rare, 1]], hmm.emission)
    for model, x in product([hmm, faint], product([0, 20, 38.5, 40], repeat=3)):
        gamma, _, total = posteriors(model, x)
        found = pgm.forward_backward(model, x)
        assert found.log_likelihood == pytest.approx(total) and found.gamma == pytest.approx(gamma, abs=1e-9)


def test_an_enormous_outlier_does_not_blur_the_steps_after_it():
    near, far = ([0.1, outlier, 2.1, 1.9, 0.3, 2.2, 3.5] for outlier in (1e3, 1e12))
    for hmm in LEVELS, HMM([1, 0], [[0.5, 0.5], [0, 1]], LEVELS.emission):
        assert pgm.forward_backward(hmm, far).gamma == pytest.approx(posteriors(hmm, near)[0], abs=1e-8)
        assert tuple(pgm.viterbi(hmm, far).path) == max(paths(hmm, near).items(), key=lambda item: item[1])[0]


@pytest.mark.parametrize("scale, offset", [(1e-6, 0), (1, 1e9), (1e6, 0)])
@pytest.mark.parametrize(
    "x", [[0.25, -0.5, 0.75, 4.5, 3.25, 4], [0.25, -0.5, 4, 4, 4, 0.75]], ids=["plain", "collapse"]
)
def test_a_fit_does_not_depend_on_units_or_origin(scale, offset, x):
    moved = HMM(LEVELS.pi, LEVELS.A, Gaussian(LEVELS.emission.mu * scale + offset, [scale**2] * 2))
    plain, fit = (
        pgm.baum_welch(LEVELS, [x], 30, None),
        pgm.baum_welch(moved, [np.array(x) * scale + offset], 30, None),
    )
    assert fit.hmm.emission.sigma2 == pytest.approx(plain.hmm.emission.sigma2 * scale**2, rel=1e-6, abs=0)
    assert fit.hmm.emission.sigma2.min() > 0 and np.diff(fit.log_likelihoods).min() > -1e-8


@pytest.mark.parametrize("data", [[[0.1] * 5], [[0] * 5], [[3]], [[[1]], [[2]], [[5]]], [[0, 1, 1e9, 4]]])
@pytest.mark.parametrize("variance", [1, 1e-30])
def test_degenerate_data_give_a_finite_rising_fit(data, variance):
    unvisited = HMM(
        [0.5, 0.5, 0], [[0.5, 0.5, 0], [0.5, 0.5, 0], [0.2, 0.3, 0.5]], Gaussian([0, 4, 9], [variance, 1, 2])
    )
    fit = pgm.baum_welch(unvisited, data, 25, None)
    assert np.isfinite(fit.log_likelihoods).all() and np.diff(fit.log_likelihoods).min() > -1e-8
    assert (fit.hmm.emission.mu[2], fit.hmm.emission.sigma2[2], *fit.hmm.A[2]) == (9, 2, 0.2, 0.3, 0.5)


def test_rounded_rows_are_accepted_and_do_not_make_the_likelihood_fall():
    rounded = HMM([1], [[1 + 1e-7]], Categorical([[0.5 + 1e-7, 0.5]]))
    assert np.diff(pgm.baum_welch(rounded, [[0, 1] * 5000], 2, None).log_likelihoods).min() > -1e-8


def test_training_holds_a_few_tables_of_t_by_m():
    T, M = 20_000, 16
    hmm = HMM(np.ones(M) / M, np.ones((M, M)) / M, Gaussian(np.arange(M), np.ones(M)))
    x = np.random.default_rng(0).uniform(0, M, T)
    pgm.baum_welch(hmm, [x[:9]], 1)
    tracemalloc.start()
    pgm.baum_welch(hmm, [x], 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3.5 * T * M * 8


def test_samples_follow_the_model():
    z, x = pgm.sample_hmm(DICE, 40_000, seed=0)
    assert np.mean(z[1:][z[:-1] == 1]) == pytest.approx(0.8, abs=0.02)
    assert np.bincount(x[z == 0]) / np.sum(z == 0) == pytest.approx(DICE.emission.B[0], abs=0.02)
    z, x = pgm.sample_hmm(HMM([1], [[1]], Gaussian([[1, 2]], [4])), 20_000, seed=0)
    assert [*x.mean(axis=0), x[:, 0].var()] == pytest.approx([1, 2, 4], abs=0.15)
    ending = HMM([1], [[0.75]], Categorical([[1]]), end=[0.25])
    assert np.mean([len(pgm.sample_hmm(ending, 999, seed).x) for seed in range(1000)]) == pytest.approx(
        4, abs=0.4
    )


PLANE = HMM([1], [[1]], Gaussian([[0, 0]], [1]))


@pytest.mark.parametrize(
    "call, culprit",
    [
        (lambda: HMM([0.5, 0.5], [[0.9, 0.1], [0.5, 0.6]], DICE.emission), "row 1 of A sums to 1.1"),
        (lambda: HMM([0.5, 0.5], STICKY, DICE.emission, end=[0.1, 0]), "row 0 of A with end"),
        (lambda: HMM([1.5, -0.5], STICKY, DICE.emission), "pi has a negative"),
        (lambda: HMM([1], STICKY, DICE.emission), "pi has shape"),
        (lambda: Gaussian([0, 1], [1, 0]), r"sigma2\[1\]"),
        (lambda: Gaussian([0, 1], [1]), "shape"),
        (lambda: pgm.viterbi(DICE, [0, -1]), r"symbol -1 at x\[1\]"),
        (lambda: pgm.viterbi(DICE, [3]), "symbol 3"),
        (lambda: pgm.viterbi(DICE, [0.5]), "symbol 0.5"),
        (lambda: pgm.viterbi(DICE, []), "empty"),
        (lambda: pgm.forward_backward(LEVELS, [0, np.nan]), r"x\[1\] is NaN"),
        (lambda: pgm.forward_backward(PLANE, [0, 1]), r"\[T, 2\]"),
        (lambda: pgm.baum_welch(DICE, [0, 1, 2]), r"lone sequence as \[x\]"),
        (lambda: pgm.baum_welch(DICE, np.zeros((5, 1))), r"lone sequence as \[x\]"),
        (lambda: pgm.baum_welch(LEVELS, np.zeros((5, 1))), r"lone sequence as \[x\]"),
        (lambda: pgm.baum_welch(PLANE, np.zeros((5, 2))), r"lone sequence as \[x\]"),
        (lambda: pgm.baum_welch(LEVELS, np.array([[[0.0]], [[np.nan]]])), r"sequences\[1\]\[0, 0\] is NaN"),
        (lambda: pgm.baum_welch(DICE, [[0]], steps=-1), "steps"),
        (
            lambda: pgm.baum_welch(HMM([1], [[1]], Categorical([[1, 0]])), [[0], [0, 1]]),
            "sequence 1 has probability zero",
        ),
    ],
)
def test_errors_name_the_culprit(call, culprit):
    with pytest.raises(ValueError, match=culprit):
        call()
