"""Baum-Welch, posteriors and Viterbi, against hmmlearn and dynamax."""

import logging
from collections.abc import Iterator
from typing import Any

import jax
import numpy as np
from dynamax.hidden_markov_model import CategoricalHMM, DiagonalGaussianHMM
from hmmlearn import hmm as hmmlearn

import pgmlib as pgm
from benchmarks import problems
from benchmarks.harness import Race, Rival
from pgmlib.arrays import Array

jax.config.update("jax_enable_x64", True)
logging.getLogger("hmmlearn").setLevel(logging.ERROR)
STEPS = 10


def as_hmmlearn(hmm: pgm.HMM, mode: str) -> Any:
    options = {"n_iter": STEPS, "tol": -np.inf, "init_params": "", "implementation": mode}
    if isinstance(hmm.emission, pgm.Gaussian):
        model = hmmlearn.GaussianHMM(len(hmm.pi), "spherical", covars_prior=0, **options)
        model.n_features = hmm.emission.mu.shape[1]
        model.means_, model.covars_ = hmm.emission.mu.copy(), hmm.emission.sigma2.copy()
    else:
        model = hmmlearn.CategoricalHMM(len(hmm.pi), n_features=hmm.emission.B.shape[1], **options)
        model.emissionprob_ = hmm.emission.B.copy()
    model.startprob_, model.transmat_ = hmm.pi.copy(), hmm.A.copy()
    return model


def as_dynamax(hmm: pgm.HMM) -> tuple[Any, Any, Any]:
    chain = {"initial_probs": jax.numpy.array(hmm.pi), "transition_matrix": jax.numpy.array(hmm.A)}
    if isinstance(hmm.emission, pgm.Gaussian):
        mu, sigma2 = hmm.emission.mu, hmm.emission.sigma2
        model = DiagonalGaussianHMM(*mu.shape)
        scales = np.sqrt(sigma2)[:, None] * np.ones(mu.shape)
        emission = {"emission_means": jax.numpy.array(mu), "emission_scale_diags": jax.numpy.array(scales)}
    else:
        model = CategoricalHMM(len(hmm.pi), 1, hmm.emission.B.shape[1])
        emission = {"emission_probs": jax.numpy.array(hmm.emission.B[:, None])}
    return model, *model.initialize(jax.random.PRNGKey(0), **chain, **emission)


def fitting(work: str, start: pgm.HMM, X: Array, mode: str = "scaling") -> Race:
    N, T = X.shape[:2]
    rivals = [
        Rival(
            "hmmlearn" if mode == "scaling" else "hmmlearn's log mode",
            lambda: as_hmmlearn(start, mode).fit(X.reshape(N * T, -1), [T] * N),
            lambda ours, theirs: np.allclose(ours.log_likelihoods[:-1], theirs.monitor_.history, rtol=1e-7),
            2,
        )
    ]
    if mode == "scaling":
        model, params, props = as_dynamax(start)
        data = jax.numpy.array(X.reshape(N, T, -1))
        fit = jax.jit(lambda params, data: model.fit_em(params, props, data, num_iters=STEPS, verbose=False))

        def agrees(ours: Any, theirs: Any) -> bool:
            """dynamax has priors and a variance for each axis, so only the first E-step is comparable."""
            return np.allclose(ours.log_likelihoods[0], theirs[1][0] - model.log_prior(params), rtol=1e-6)

        rivals.append(Rival("dynamax", lambda: jax.block_until_ready(fit(params, data)), agrees, 2))
    return Race(f"Baum-Welch, {work}", lambda: pgm.baum_welch(start, X, STEPS, tol=None), rivals)


def training() -> Iterator[Race]:
    for N, T, M, K in (
        (10, 100, 3, 2),
        (1000, 100, 4, 2),
        (1, 100_000, 4, 2),
        (1, 100_000, 3, 5),
        (100, 1000, 16, 8),
        (20, 1000, 64, 8),
    ):
        X = problems.sequences(problems.gaussian_hmm(M, K, 0), N, T)
        yield fitting(f"(N, T, M, K) = {N, T, M, K}", problems.gaussian_hmm(M, K, 1), X)
    X = problems.sequences(problems.categorical_hmm(8, 27, 0), 1, 100_000)
    yield fitting("categorical, T = 100000, 8 states, 27 symbols", problems.categorical_hmm(8, 27, 1), X)
    yield fitting(
        "left-to-right, (N, T, M) = (20, 1000, 8)", *problems.left_to_right(20, 1000, 8), mode="log"
    )


def decoding_races(T: int, M: int, K: int) -> Iterator[Race]:
    hmm = problems.gaussian_hmm(M, K, 0)
    x = pgm.sample_hmm(hmm, T, 0).x
    scaled, (model, params, _), data = as_hmmlearn(hmm, "scaling"), as_dynamax(hmm), jax.numpy.array(x)
    smooth = jax.jit(lambda params, data: model.smoother(params, data).smoothed_probs)
    decode = jax.jit(model.most_likely_states)

    def same_gamma(ours: Any, theirs: Any) -> bool:
        return np.allclose(ours.gamma, theirs, atol=1e-6)

    def same_path(ours: Any, theirs: Any) -> bool:
        return np.array_equal(ours.path, theirs)

    yield Race(
        f"posteriors, (T, M, K) = {T, M, K}",
        lambda: pgm.forward_backward(hmm, x),
        [
            Rival("hmmlearn", lambda: scaled.predict_proba(x), same_gamma, 2),
            Rival("dynamax", lambda: smooth(params, data).block_until_ready(), same_gamma, 2),
        ],
    )
    yield Race(
        f"Viterbi, (T, M, K) = {T, M, K}",
        lambda: pgm.viterbi(hmm, x),
        [
            Rival("hmmlearn", lambda: scaled.predict(x), same_path, 2),
            Rival("dynamax", lambda: decode(params, data).block_until_ready(), same_path, 2),
        ],
    )


def decoding() -> Iterator[Race]:
    for size in (100, 3, 2), (100, 64, 2), (3000, 16, 2), (100_000, 3, 2), (100_000, 3, 5), (100_000, 64, 2):
        yield from decoding_races(*size)
