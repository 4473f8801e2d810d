"""What the random variants of the topics share."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from random import Random
from typing import Any, NamedTuple

import networkx as nx

import pgmlib as pgm
from pgmlib import draw
from pgmlib.workbook.models import WEATHER
from pgmlib.workbook.task import Task

NODES = "ABCDEF"
HEXAGON = (0, 0), (0.6, 1), (0.6, -1), (1.8, 1), (1.8, -1), (2.4, 0)


class Draft(NamedTuple):
    """A practice problem. A topic gives None instead for a draft that is not worth doing."""

    text: str
    task: Task
    draw: Callable[[], draw.Picture]
    hints: tuple[str, ...]
    answer: str
    work: Callable[[], list[str | draw.Picture]]


def markdown_table(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> str:
    return draw.table(header, rows)._repr_markdown_()


def random_graph(rng: Random, edges: int, kind: type = nx.DiGraph) -> nx.Graph | None:
    """A connected graph on six nodes round a hexagon, or None. No arrow points to the left."""
    G, names = nx.empty_graph(NODES, kind), rng.sample(NODES, 6)
    nx.set_node_attributes(G, dict(zip(names, HEXAGON)), "pos")
    G.add_edges_from(sorted(rng.sample(list(combinations(names, 2)), edges)))
    return G if nx.is_connected(nx.Graph(G)) else None


def written(G: nx.Graph) -> str:
    return ", ".join(f"{a}{'→' if G.is_directed() else '-'}{b}" for a, b in G.edges) or "no edges"


def weather(rng: Random, days: int, chances: Sequence[float]) -> tuple[pgm.HMM, list[int], str]:
    """A two-state HMM with round numbers and no end state, a diary, and both in words."""
    pi, *rows = ([p, round(1 - p, 2)] for p in (rng.choice(chances) for _ in range(5)))
    x = [rng.randrange(2) for _ in range(days)]
    header = ["weather", "at the start", "to hot", "to cold", "eats 1", "eats 2"]
    table = markdown_table(header, [(name, pi[i], *rows[i], *rows[2 + i]) for i, name in enumerate(WEATHER)])
    text = f"This HMM has no end state. The ice creams eaten are {', '.join(str(s + 1) for s in x)}.\n\n{table}\n\n"
    return pgm.HMM(pi, rows[:2], pgm.Categorical(rows[2:])), x, text
