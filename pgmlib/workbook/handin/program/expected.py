"""The test problems, their right answers, and the answers that typical mistakes give.

The right answers come from the definitions, by summing over every path. They share nothing with the recursions.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pgmlib.arrays import Array

Arrays = dict[str, Array]
SIZES = (2, 4, 3, 5), (3, 6, 4, 2), (4, 7, 2, 3), (6, 5, 3, 2)  # N, T, M and K all differ


def problem(sizes: tuple[int, ...], seed: int) -> Arrays:
    """Arguments for `e_step`, to two decimals. The states overlap, so that every term matters."""
    (N, T, M, K), rng = sizes, np.random.default_rng(seed)
    rows = (rng.multinomial(100 - 5 * M, rng.dirichlet(np.ones(M), M + 1)) + 5) / 100
    mu, sigma2 = rng.normal(0, 0.5, (M, K)).round(2), rng.permutation([0.4, 0.7, 1.5, 2.2])[:M]
    return {
        "X": rng.normal(0, 1, (N, T, K)).round(2),
        "pi": rows[0],
        "A": rows[1:],
        "mu": mu,
        "sigma2": sigma2,
    }


def e_step(X: Array, pi: Array, A: Array, mu: Array, sigma2: Array, K: int | None = None) -> Arrays:
    N, T, M = *X.shape[:2], len(pi)
    distance = ((X[:, :, None] - mu) ** 2).sum(axis=3)
    b = np.exp(-distance / (2 * sigma2)) / (2 * np.pi * sigma2) ** ((K or X.shape[2]) / 2)
    joint = (pi * b[:, 0])[:, None]  # p(x_1..t, z_1..t): [sequence, path up to t - 1, state at t]
    forward = [joint.sum(axis=1)]
    for t in range(1, T):
        joint = (joint[..., None] * A * b[:, t, None, None]).reshape(N, -1, M)
        forward.append(joint.sum(axis=1))
    Z = np.stack(forward, axis=1).sum(axis=2)
    posterior = joint / Z[:, -1, None, None]
    alpha = np.stack(forward, axis=1) / Z[..., None]
    gamma = np.stack([posterior.reshape(N, M**t, M, -1).sum(axis=(1, 3)) for t in range(T)], axis=1)
    xi = np.zeros((N, T - 1, M, M))
    for t in range(T - 1):
        xi[:, t] = posterior.reshape(N, M**t, M, M, -1).sum(axis=(1, 4))
    r = Z / np.column_stack([np.ones(N), Z[:, :-1]])
    return {"alpha": alpha, "alpha_sum": r, "beta": gamma / alpha, "gamma": gamma, "xi": xi}


def m_step(X: Array, gamma: Array, xi: Array) -> Arrays:
    points, weights = X.reshape(-1, X.shape[2]), gamma.reshape(-1, gamma.shape[2]).T
    mu = np.array([np.average(points, axis=0, weights=w) for w in weights])
    sigma2 = np.array([np.average(((points - m) ** 2).mean(axis=1), weights=w) for m, w in zip(mu, weights)])
    A = xi.sum(axis=(0, 1)) / gamma[:, :-1].sum(axis=(0, 1))[:, None]
    return {"pi": gamma[:, 0].mean(axis=0), "A": A, "mu": mu, "sigma2": sigma2}


class Mistake(NamedTuple):
    cause: str
    gives: Arrays


def e_step_mistakes(inputs: Arrays, right: Arrays) -> Iterator[Mistake]:
    def having(**changes: Array) -> Arrays:
        return e_step(**inputs | changes)  # type: ignore[arg-type]

    alpha, r, beta, _, xi = right.values()
    transposed = having(A=inputs["A"].T)
    Z = r.cumprod(axis=1)
    raw_beta = beta * (Z[:, -1:] / Z)[..., None]
    yield Mistake("A is transposed: A[i, j] leads from i to j", transposed)
    backwards = transposed["beta"] * (transposed["alpha_sum"] / r)[:, ::-1].cumprod(axis=1)[:, ::-1, None]
    backwards /= (transposed["alpha_sum"] / r)[..., None]
    yield Mistake(
        "A is transposed in the backward pass, whose sum runs over the later state", {"beta": backwards}
    )
    deviation = "the variance is taken for a standard deviation: sigma2 is the variance itself"
    yield Mistake(deviation, having(sigma2=inputs["sigma2"] ** 2))
    yield Mistake(
        "the standard deviation is used where the variance belongs", having(sigma2=inputs["sigma2"] ** 0.5)
    )
    yield Mistake("the Gaussian's constant lacks K: it is (2 pi sigma2)^(-K/2)", e_step(**inputs, K=1))
    yield Mistake("the messages are not scaled", {"alpha": alpha * Z[..., None], "beta": raw_beta})
    yield Mistake("alpha_sum is not r_t itself, but its reciprocal", {"alpha_sum": 1 / r})
    yield Mistake("alpha_sum is not r_t itself, but its logarithm", {"alpha_sum": np.log(r)})
    yield Mistake("alpha_sum is not r_t itself, but the running product", {"alpha_sum": Z})
    yield Mistake("alpha is summed after it has been normalised", {"alpha_sum": np.ones_like(r)})
    wrong_r = "beta is scaled by the wrong r: beta[t] is divided by r[t+1], and beta at the last step is 1"
    yield Mistake(wrong_r, {"beta": beta * (r[:, -1:] / r)[..., None]})
    yield Mistake(wrong_r, {"beta": beta / r[..., None]})
    own_sum = beta / beta.sum(axis=2, keepdims=True)
    for scaled in own_sum, np.concatenate([own_sum[:, :-1], beta[:, -1:]], axis=1):
        yield Mistake(
            "beta is scaled by its own sum: it must be divided by alpha's normaliser", {"beta": scaled}
        )
    yield Mistake("xi's last two axes are transposed: i is the earlier state", {"xi": xi.swapaxes(2, 3)})
    yield Mistake("xi is not divided by r[t+1]", {"xi": xi * r[:, 1:, None, None]})
    yield Mistake(
        "xi is divided by the wrong r: it needs r[t+1]", {"xi": xi * (r[:, 1:] / r[:, :-1])[..., None, None]}
    )
    yield Mistake("A is transposed in xi", {"xi": xi / inputs["A"] * inputs["A"].T})
    for rest in 0, 1:  # the other sequences are left blank, or get the first one's results
        copies = np.array([1] + [rest] * (len(r) - 1))
        yield Mistake(
            "only the first sequence is used", {q: np.multiply.outer(copies, a[0]) for q, a in right.items()}
        )


def m_step_mistakes(inputs: Arrays, right: Arrays) -> Iterator[Mistake]:
    X, gamma, xi = inputs.values()
    pi, A, _, sigma2 = right.values()
    moves, (N, _, K) = xi.sum(axis=(0, 1)), X.shape
    yield Mistake("only the first sequence is used", m_step(X[:1], gamma[:1], xi[:1]))
    yield Mistake("only the last sequence is used", m_step(X[-1:], gamma[-1:], xi[-1:]))
    each = [m_step(*(array[n : n + 1] for array in (X, gamma, xi))) for n in range(N)]
    averaged = {q: np.mean([one[q] for one in each], axis=0) for q in right}
    yield Mistake("each sequence is fitted alone, and the fits averaged: sum the counts first", averaged)
    yield Mistake("there is no K in the variance: divide by K times the total weight", {"sigma2": sigma2 * K})
    yield Mistake("the standard deviation is returned, and not the variance", {"sigma2": sigma2**0.5})
    for flipped in A.T, moves.T / moves.sum(axis=0)[:, None]:
        yield Mistake("A is transposed: A[i, j] leads from i to j", {"A": flipped})
    for by_column in moves / moves.sum(axis=0), moves / moves.sum(axis=1):
        yield Mistake("A is normalised along the wrong axis: each row must sum to 1", {"A": by_column})
    yield Mistake(
        "A's denominator counts the last step, which has no move",
        {"A": moves / gamma.sum(axis=(0, 1))[:, None]},
    )
    yield Mistake("the counts are not normalised row by row", {"A": moves / moves.sum()})
    yield Mistake("the counts are not normalised", {"pi": pi * N, "A": moves})
    yield Mistake(
        "pi is averaged over all steps, and not over the first alone", {"pi": gamma.mean(axis=(0, 1))}
    )
