"""The graphs, models and data that the questions are about."""

from pathlib import Path

import networkx as nx
import numpy as np

from pgmlib import HMM, Categorical, Factor, dag, grid
from pgmlib.arrays import Array
from pgmlib.graphs.nodes import Node


def _placed(G: nx.Graph, **places: tuple[float, float]) -> nx.Graph:
    nx.set_node_attributes(G, places, "pos")
    return nx.freeze(G)


NETWORK = _placed(dag("A->B->C, D->B, D->E"), A=(0, 0), B=(1, 0), C=(2, 0), D=(0, -1), E=(1, -1))
GRID = nx.freeze(grid(3, labels="ABCDEFGHI"))
ORDERS = "EDHFBAGIC", "AGICDHFBE"
JUNCTION_NETWORK = _placed(
    dag("A->B->C->D, A->E->D"), A=(0, 0), B=(1, 0.45), C=(2, 0), D=(2, -1), E=(0.7, -1)
)

PAIRWISE = (
    Factor(["x1", "x2"], [[1, 0.9], [0.9, 1]], "ψ12").exact(),
    Factor(["x2", "x3"], [[0.1, 1], [1, 0.1]], "ψ23").exact(),
    Factor(["x2", "y2"], [[1, 0.1], [0.1, 1]], "φ2").exact(),
)
PAIRWISE_EVIDENCE: dict[Node, int] = {"y2": 0}
PAIRWISE_PLACES = {"x1": (0, 0), "x2": (2, 0), "x3": (4, 0), "y2": (2, -2)}

WEATHER = "hot", "cold"
ICE_CREAM = HMM(
    [0.8, 0.2], [[0.6, 0.3], [0.4, 0.5]], Categorical([[0.2, 0.4, 0.4], [0.5, 0.4, 0.1]]), [0.1, 0.1]
)
DIARIES = {"5.5": "313", "5.7": "331121133", "5.8": "111113333"}


def symbols(diary: str) -> list[int]:
    """Symbols count from 0, so one ice cream is symbol 0."""
    return [int(eaten) - 1 for eaten in diary]


def nile() -> tuple[Array, Array]:
    """The years 1871 to 1970, and the Nile's flow at Aswan in each, in 10^8 cubic metres (Cobb, 1978)."""
    years, flow = np.loadtxt(Path(__file__).with_name("nile.csv"), delimiter=",", unpack=True)
    return years.astype(int), flow
