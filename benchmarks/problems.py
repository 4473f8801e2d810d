"""Seeded inputs for the timings."""

import networkx as nx
import numpy as np

import pgmlib as pgm
from pgmlib.arrays import Array


def gaussian_hmm(M: int, K: int, seed: int) -> pgm.HMM:
    rng = np.random.default_rng(seed)
    A = 0.5 * np.eye(M) + 0.5 * rng.dirichlet(np.ones(M), M)
    return pgm.HMM(rng.dirichlet(np.ones(M)), A, pgm.Gaussian(rng.normal(0, 2, (M, K)), rng.uniform(1, 2, M)))


def categorical_hmm(M: int, symbols: int, seed: int) -> pgm.HMM:
    chain = gaussian_hmm(M, 1, seed)
    return pgm.HMM(
        chain.pi, chain.A, pgm.Categorical(np.random.default_rng(seed).dirichlet(np.ones(symbols), M))
    )


def sequences(hmm: pgm.HMM, N: int, T: int) -> Array:
    return np.array([pgm.sample_hmm(hmm, T, seed).x for seed in range(N)])


def left_to_right(N: int, T: int, M: int) -> tuple[pgm.HMM, Array]:
    """Each sequence climbs M levels, with one early glitch that looks like the top, and so defeats scaling."""
    A = 0.99 * np.eye(M) + 0.01 * np.eye(M, k=1)
    A[-1, -1] = 1
    levels = 30.0 * np.arange(M)
    x = np.repeat(levels, T // M) + np.random.default_rng(0).normal(size=(N, T))
    x[:, 5] = levels[-1]
    return pgm.HMM(np.eye(M)[0], A, pgm.Gaussian(levels[:, None] + 1, np.ones(M))), x[..., None]


def tree_factors(n: int, k: int) -> list[pgm.Factor]:
    """A Bayesian network in which each variable has one parent, drawn from those before it."""
    rng = np.random.default_rng(0)
    factors = [
        pgm.Factor([f"v{rng.integers(i)}", f"v{i}"], rng.dirichlet(np.ones(k), k)) for i in range(1, n)
    ]
    return [pgm.Factor(["v0"], rng.dirichlet(np.ones(k))), *factors]


def random_dag(n: int, window: int | None = None) -> nx.DiGraph:
    """Each node has up to three parents, drawn from all those before it, or from the last `window` of them.

    In the first case a node has few ancestors. In the second, most earlier nodes are its ancestors.
    """
    rng = np.random.default_rng(0)
    G = nx.empty_graph(n, nx.DiGraph)
    for v in range(1, n):
        parents = rng.integers(max(0, v - (window or v)), v, size=rng.integers(bool(window), 4))
        G.add_edges_from((int(u), v) for u in parents)
    return G


def queries(n: int, count: int) -> list[tuple[int, int, list[int]]]:
    """Two nodes, and up to five observed ones."""
    rng = np.random.default_rng(1)
    picks = [rng.choice(n, 2 + i % 6, replace=False).tolist() for i in range(count)]
    return [(x, y, given) for x, y, *given in picks]
