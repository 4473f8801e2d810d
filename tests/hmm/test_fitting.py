"""When a fit stops, which fits are sound, and fitting from the data alone."""

import os
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import pgmlib as pgm
from pgmlib import HMM, Categorical, Gaussian, terminal
from pgmlib.workbook import nile


def start(means, variance=1.0):
    M = len(means)
    return HMM(np.ones(M) / M, np.ones((M, M)) / M, Gaussian(means, [variance] * M))


def sample(means, length, seed=0):
    M = len(means)
    return pgm.sample_hmm(
        HMM(np.ones(M) / M, 0.8 * np.eye(M) + 0.2 / M, start(means).emission), length, seed
    ).x


@pytest.mark.parametrize("tol", [1, 1e-2, 1e-6])
def test_a_fit_stops_at_the_first_step_that_gains_less_than_tol(tol):
    fit = pgm.baum_welch(start([0, 1]), [sample([0, 2], 300)], 1000, tol)
    *earlier, last = np.diff(fit.log_likelihoods)
    assert fit.converged and last < tol <= min(earlier)
    assert fit.collapsed == fit.unused == ()
    assert not pgm.baum_welch(start([0, 1]), [sample([0, 2], 300)], len(earlier), tol).converged


@pytest.mark.parametrize("repeated", [[100, 100, 100], [100], [0.1 + 0.2 + 100.1, 100.4, 100.39999999999999]])
def test_a_collapsed_fit_is_not_converged_and_names_the_state(repeated):
    fit = pgm.baum_welch(start([0, 100]), [[-1, 0.5, *repeated, 0.7]])
    assert (fit.converged, fit.collapsed) == (False, (1,)) and "state 1 has collapsed" in repr(fit)


def test_an_outlier_does_not_lift_the_other_variances():
    low, high = [0.1, -0.4, 0.3], [30.2, 29.8, 30.0]
    fit = pgm.baum_welch(start([0, 30, 1e12]), [[*low, *high, 1e12]])
    assert fit.hmm.emission.sigma2[:2] == pytest.approx([np.var(low), np.var(high)]) and fit.collapsed == (2,)


def test_a_tight_state_far_from_the_others_has_not_collapsed():
    x = np.random.default_rng(0).normal([0, 1e12], [1e-6, 1e3], (50, 2)).ravel()
    fit = pgm.baum_welch(start([0, 1e12], 1e6), [x])
    assert fit.converged and fit.hmm.emission.sigma2 == pytest.approx(
        [x[::2].var(), x[1::2].var()], rel=1e-6, abs=0
    )


def test_dead_states_are_named_and_a_start_from_the_data_has_none():
    x = sample([95, 100, 105], 600)
    dead = pgm.baum_welch(start([0, 1, 2]), [x])
    assert dead.unused == (0, 1) and "state 0 is unused" in repr(dead)
    fit = pgm.fit_hmm([x], 3)
    assert fit.converged and not fit.unused
    assert sorted(fit.hmm.emission.mu) == pytest.approx([95, 100, 105], abs=0.3)


@pytest.mark.parametrize("states", [2, 3, 4, 5])
def test_the_best_fit_of_the_nile_is_sound(states):
    flow = nile()[1]
    fit = pgm.fit_hmm([flow], states)
    assert not fit.collapsed and fit.hmm.emission.sigma2.min() > 1
    assert fit.log_likelihoods[-1] >= max(-629.81, pgm.fit_hmm([flow], states, 3).log_likelihoods[-1])


def test_a_likelier_fit_that_collapsed_is_passed_over():
    x, seen = [*sample([0, 4], 60), 12], []
    fit = pgm.fit_hmm([x], 3, watch=lambda step, log_likelihood: seen.append(log_likelihood))
    assert not fit.collapsed and max(seen) > fit.log_likelihoods[-1] + 10


def test_a_fit_from_data_is_at_least_as_likely_as_one_from_the_truth():
    dice = HMM([0.5, 0.5], [[0.95, 0.05], [0.1, 0.9]], Categorical([[0.7, 0.2, 0.1, 0], [0.1, 0.2, 0.7, 0]]))
    plane = start([[0, 0], [9, 0], [0, 9], [9, 9], [20, 20]])
    for truth, options in (dice, {"symbols": 4}), (plane, {}):
        data = [pgm.sample_hmm(truth, T, T).x for T in (200, 300)]
        fit = pgm.fit_hmm(iter(data), len(truth.pi), **options)
        assert fit.log_likelihoods[-1] > pgm.baum_welch(truth, data).log_likelihoods[-1] - 0.01
        assert repr(fit) == repr(pgm.fit_hmm(data, len(truth.pi), **options))


def test_only_a_long_fit_shows_progress(capsys, monkeypatch):
    x = sample([0, 4], 200)
    pgm.baum_welch(start([0, 1]), [x], steps=1)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(terminal, "QUIET_SECONDS", 0)
    for fit in lambda: pgm.baum_welch(start([0, 1]), [x]), lambda: pgm.fit_hmm([x], 2, 1):
        fit()
        assert "Baum-Welch: step" in capsys.readouterr().err
    pgm.baum_welch(start([0, 1]), [x], watch=None)
    assert capsys.readouterr().err == ""


def test_an_install_in_which_nothing_can_be_written_still_compiles(tmp_path):
    """A plain file stands where each of numba's cache folders would go, which stops even a superuser."""
    shutil.copytree(
        Path(pgm.__file__).parent, tmp_path / "pgmlib", ignore=shutil.ignore_patterns("__pycache__")
    )
    blocked = tmp_path / "pgmlib" / "hmm" / "__pycache__"
    blocked.touch()
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR", "LOCALAPPDATA"], str(blocked))
    code = "import pgmlib as p; print(p.viterbi(p.HMM([1], [[1]], p.Categorical([[1]])), [0]).path)"
    environment = os.environ | places | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True)
    assert done.stdout.strip() == b"[0]", done.stderr


GAP = np.ma.masked_equal([1.0, -999, 0], -999)


@pytest.mark.parametrize(
    "call, culprit",
    [
        (lambda: pgm.baum_welch(start([0, 1]), [GAP]), r"sequences\[0\] has masked"),
        (lambda: pgm.baum_welch(start([0, 1]), GAP.reshape(1, 3, 1)), "masked"),
        (lambda: pgm.fit_hmm(GAP[None], 2), "masked"),
        (lambda: pgm.viterbi(start([[0, 0, 0]]), [GAP, GAP]), "masked"),
        (lambda: pgm.forward_backward(start([0]), list(GAP)), "masked|NaN"),
        (lambda: pgm.Factor("ab", [abs(GAP), [Fraction(1), 1, 1]]), "masked"),
        (lambda: pgm.fit_hmm([[1, 1, 1, 2, 2]], 2), "collapsed.*fewer states"),
        (lambda: pgm.fit_hmm([0.5, 1.5, 2.5], 2), r"lone sequence as \[x\]"),
        (lambda: pgm.fit_hmm(np.ones((5, 1)), 2), "ambiguous"),
        (lambda: pgm.fit_hmm([], 2), "no sequence"),
        (lambda: pgm.fit_hmm([[0, 3]], 2, symbols=3), "symbol 3"),
        (lambda: pgm.fit_hmm([[0, 1]], 0), "states"),
        (lambda: pgm.fit_hmm([[0, 1]], 1, 0), "restarts"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*converting a masked element")
def test_errors_name_the_culprit(call, culprit):
    with pytest.raises(ValueError, match=culprit):
        call()


def test_a_mask_that_hides_nothing_is_harmless():
    assert pgm.viterbi(start([0, 5]), np.ma.masked_equal([0, 5.0], -999)).path.tolist() == [0, 1]
