"""Fitting an HMM to data alone: Baum-Welch from several starts."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from pgmlib.arrays import Array
from pgmlib.checks import finite, whole_number
from pgmlib.hmm.emissions import Categorical, Gaussian
from pgmlib.hmm.learning import Fit, baum_welch, end_to_end
from pgmlib.hmm.model import HMM


def fit_hmm(
    sequences: Iterable[Any],
    states: int,
    restarts: int = 10,
    seed: int | np.random.Generator | None = 0,
    symbols: int | None = None,
    **options: Any,
) -> Fit:
    """The likeliest of `restarts` fits that has not collapsed. One that uses every state is preferred.

    The emissions are Gaussian, or categorical if the number of `symbols` is given. The other options are those of
    `baum_welch`, but `steps` is 500 by default.
    """
    whole_number("states", states, 1)
    whole_number("restarts", restarts, 1)
    if not isinstance(sequences, np.ndarray):
        sequences = list(sequences) if isinstance(sequences, Iterable) else []
    shape = finite("sequences[0]", sequences[0]).shape[1:2] if len(sequences) else ()  # of one observation
    emission: Gaussian | Categorical = Gaussian(np.zeros((1, *shape)), [1])
    if symbols is not None:
        whole_number("symbols", symbols, 1)
        emission = Categorical(np.full((1, symbols), 1 / symbols))
    x, _ = end_to_end(HMM([1], [[1]], emission), sequences)  # a model of the right kind checks the data

    rng, fits = np.random.default_rng(seed), []
    for restart in range(restarts):
        if symbols:  # each state's row is a random variation on the frequencies of the symbols
            typical = np.bincount(x, minlength=symbols) * (symbols / len(x))
            emission = Categorical(rng.dirichlet(0.1 + 2 * typical, states))
        else:
            mu, sigma2 = _scattered(x, states, restart % 2 == 0, rng)
            emission = Gaussian(mu.reshape(states, *shape), [sigma2] * states)
        stay = rng.random()
        A = stay * np.eye(states) + (1 - stay) * rng.dirichlet(np.full(states, 5), states)
        start = HMM(np.full(states, 1 / states), A, emission)
        fits.append(baum_welch(start, sequences, **{"steps": 500, **options}))
    if sound := [fit for fit in fits if not fit.collapsed]:
        return max(sound, key=lambda fit: (not fit.unused, fit.log_likelihoods[-1]))
    raise ValueError(
        "in every fit a state collapsed onto one value. Try fewer states or more restarts, look for an "
        "outlier or a repeated value, or give `symbols` if the data are categories"
    )


def _scattered(x: Array, states: int, far_apart: bool, rng: np.random.Generator) -> tuple[Array, float]:
    """Distinct observations to be the means, and the variance of the data about the nearest of them.

    Picks that favour distant points (k-means++) find small clusters; even ones are not drawn to outliers.
    """
    picks: list[int] = []
    nearest = np.full(len(x), np.inf)
    for _ in range(states):
        odds = nearest if far_apart and picks else 1.0 * (nearest > 0)
        picks.append(rng.choice(len(x), p=odds / odds.sum() if odds.any() else None))
        nearest = np.minimum(nearest, np.square(x - x[picks[-1]]).mean(axis=1))
    return x[picks], nearest.mean() or x.var() or 1.0
