"""Time and memory at a usual size, and at ten times that."""

import gc
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import networkx as nx
import numpy as np

import pgmlib as pgm
from benchmarks import problems
from benchmarks.harness import duration, timed

Job = Callable[[], Any]
START = problems.gaussian_hmm(16, 2, 1)
LINK = np.array([[0.9, 0.1], [0.2, 0.8]])


def series(T: int) -> Any:
    return pgm.sample_hmm(problems.gaussian_hmm(16, 2, 0), T, 0).x


def on_edges(G: nx.Graph) -> list[pgm.Factor]:
    return [pgm.Factor(edge, LINK) for edge in G.edges]


def one_query(n: int) -> Job:
    """In this graph nearly every node is an ancestor of the last, which is the worst case."""
    return partial(pgm.d_separated, problems.random_dag(n, window=20), n - 1, 0, [n - 3])


JOBS: list[tuple[str, int, Callable[[int], Job]]] = [
    (
        "Baum-Welch, 3 steps, 16 states",
        100_000,
        lambda T: partial(pgm.baum_welch, START, [series(T)], 3, None),
    ),
    ("posteriors, 16 states", 100_000, lambda T: partial(pgm.forward_backward, START, series(T))),
    ("Viterbi, 16 states", 100_000, lambda T: partial(pgm.viterbi, START, series(T))),
    ("sum-product, chain", 10_000, lambda n: partial(pgm.sum_product, on_edges(nx.path_graph(n)))),
    ("sum-product, star", 10_000, lambda n: partial(pgm.sum_product, on_edges(nx.star_graph(n)))),
    ("sum-product, ladder", 2000, lambda n: partial(pgm.sum_product, on_edges(nx.ladder_graph(n // 2)))),
    ("max-sum, chain", 10_000, lambda n: partial(pgm.max_sum, on_edges(nx.path_graph(n)))),
    (
        "junction tree, grid 10 wide",
        1000,
        lambda n: partial(pgm.junction_tree, nx.grid_2d_graph(10, n // 10)),
    ),
    ("d-separation, one query on a deep graph", 10_000, one_query),
]


def cost(job: Job) -> tuple[float, float, float]:
    """The best of three times, the same with the garbage collector off, and the peak allocation in MB."""
    seconds = min(timed(job)[0] for _ in range(3))
    gc.disable()
    uncollected = min(timed(job)[0] for _ in range(3))
    gc.enable()
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, uncollected, peak / 1e6


def growth() -> Iterator[str]:
    yield "| work | usual size | time | with no garbage collector | memory |\n|---|---|---|---|---|"
    for name, size, make in JOBS:
        (time, bare, memory), (more_time, more_bare, more_memory) = cost(make(size)), cost(make(10 * size))
        times = (
            f"{duration(time)} → {duration(more_time)} ({more_time / time:.0f}x) | {more_bare / bare:.0f}x"
        )
        yield f"| {name} | {size:,} | {times} | {memory:.0f} → {more_memory:.0f} MB ({more_memory / memory:.0f}x) |"
