"""The figures of sections 1 to 3: Bayesian networks, Markov networks and exact inference."""

from collections.abc import Callable
from itertools import combinations

import networkx as nx
import numpy as np

import pgmlib as pgm
from pgmlib import draw
from pgmlib.draw import Picture
from pgmlib.draw.layout import Places
from pgmlib.graphs.nodes import Node
from pgmlib.workbook.models import GRID, JUNCTION_NETWORK, NETWORK, ORDERS

TRIANGLE: Places = {"A": (0.0, 0.0), "B": (1.4, 0.0), "C": (0.7, -1.0)}
CHORD_ORDERS = "DABCE", "DBACE"

# The covariance of 88 students' marks (Mardia, Kent and Bibby, 1979), and where each subject is drawn.
SUBJECTS: Places = {
    "mechanics": (0.0, 0.6),
    "vectors": (0.0, -0.6),
    "algebra": (1.7, 0.0),
    "analysis": (3.4, 0.6),
    "statistics": (3.4, -0.6),
}
MARKS = np.array(
    [
        [305.77, 127.22, 101.58, 106.27, 117.40],
        [127.22, 172.84, 85.16, 94.67, 99.01],
        [101.58, 85.16, 112.89, 112.11, 121.87],
        [106.27, 94.67, 112.11, 220.38, 155.54],
        [117.40, 99.01, 121.87, 155.54, 297.76],
    ]
)


def relations() -> Picture:
    boxes: dict[Node, str] = {
        "factors": "P factorises\nover G",
        "global": "the global independences\nof G hold in P",
        "local": "the local independences\nof G hold in P",
    }
    G = nx.DiGraph()
    nx.add_cycle(G, boxes)
    return draw.network(
        G,
        pos={"factors": (0, 1.4), "global": (1.9, 0), "local": (-1.9, 0)},
        labels=boxes,
        edge_labels={edge: f"({i + 1})" for i, edge in enumerate(G.edges)},
    )


def counterexample_1_8() -> Picture:
    panels = []
    for i, text in enumerate(["A->B->C, A->C", "C->B->A, C->A"]):
        G = pgm.dag(text)
        ((u, w, v),) = pgm.v_structures(G)
        title = rf"$\mathcal{{G}}_{i + 1}$: v-structure at {w}"
        panels.append(
            draw.network(G, title, pos=TRIANGLE, marked=[w], marked_edges=[(u, w), (v, w)], margin=0.25)
        )
    return draw.together(*panels, caption="two I-equivalent graphs with different v-structures")


def counterexample_1_9() -> Picture:
    P = pgm.Factor("ABC", np.fromfunction(lambda a, b, c: a + b == c, (2, 2, 3))).exact()
    panels = []
    for i, order in enumerate(["ABC", "CAB"]):
        G = pgm.minimal_imap(P, order)
        title = rf"$\mathcal{{G}}_{i + 1}$: {G.number_of_edges()} edges"
        panels.append(draw.network(G, title, pos=TRIANGLE, margin=0.25))
    return draw.together(*panels, caption="two minimal I-maps of one distribution")


def counterexample_1_10() -> Picture:
    P = pgm.Factor("AB", [[3, 1], [1, 3]]).exact()
    maps = [G for G in pgm.all_dags("AB") if pgm.is_perfect_map(G, P)]
    return draw.together(*(draw.network(G, pos=TRIANGLE, unit=0.7, margin=0.3) for G in maps))


def butterfly() -> Picture:
    R = pgm.partial_correlation(MARKS)
    pairs = zip(combinations(SUBJECTS, 2), R[np.triu_indices(len(R), 1)])
    strong = {pair: f"{r:.2f}" for pair, r in pairs if abs(r) > 0.1}
    return draw.network(nx.Graph(list(strong)), pos=SUBJECTS, edge_labels=strong)


def grid_rows(n: int = 5, v: int = 13) -> Picture:
    G = pgm.grid(n, labels=range(1, n * n + 1))
    clique = pgm.eliminate(G, range(1, v + 1)).cliques[-1]
    title = f"the clique of node {v} (fill edges not drawn)"
    return draw.network(G, title, marked=clique, flagged=[v], faded=range(1, v), unit=0.62)


def moral_graph() -> Picture:
    H = pgm.moralize(JUNCTION_NETWORK)
    return draw.network(H, added_edges=H.edges - JUNCTION_NETWORK.to_undirected().edges)


def for_each_chord(panel: Callable[[str, str], Picture]) -> Picture:
    """One panel for each triangulation, drawn from its elimination order and its title."""
    panels = []
    for order in CHORD_ORDERS:
        (chord,) = pgm.eliminate(JUNCTION_NETWORK, order).fill_edges
        panels.append(panel(order, f"with the chord {'-'.join(sorted(map(str, chord)))}"))
    return draw.together(*panels)


def chord(order: str, title: str) -> Picture:
    H = pgm.moralize(JUNCTION_NETWORK)
    return draw.network(H, title, added_edges=pgm.eliminate(H, order).fill_edges, margin=0.3)


def cluster_graph(order: str, title: str) -> Picture:
    U = pgm.cluster_graph(pgm.junction_tree(JUNCTION_NETWORK, order))
    return draw.clusters(U, title, pos=dict(zip(U, [(0, 0), (0.8, 1), (1.6, 0)])), margin=0.3)


def junction_tree(order: str, title: str) -> Picture:
    T = pgm.junction_tree(JUNCTION_NETWORK, order)
    return draw.clusters(T, title, pos={C: (i, 0) for i, C in enumerate(sorted(T, key=sorted))}, margin=0.3)


WET_GRASS = pgm.dag("rain->wet<-hose, wet->slip")  # for the README, which gives no answer away
FIGURES: dict[str, Callable[[], Picture]] = {
    "wet_grass": lambda: draw.together(
        *(draw.trails(WET_GRASS, "rain", "hose", seen) for seen in ((), "slip"))
    ),
    "network": lambda: draw.network(NETWORK),
    "trail_1_2": lambda: draw.trails(NETWORK, "E", "C", given="B"),
    "trail_1_3": lambda: draw.trails(NETWORK, "A", "E", given="C"),
    "relations": relations,
    "counterexample_1_8": counterexample_1_8,
    "counterexample_1_9": counterexample_1_9,
    "counterexample_1_10": counterexample_1_10,
    "butterfly": butterfly,
    "grid": lambda: draw.network(GRID, unit=0.75),
    "elimination_first": lambda: draw.elimination(GRID, ORDERS[0]),
    "elimination_second": lambda: draw.elimination(GRID, ORDERS[1]),
    "grid_rows": grid_rows,
    "junction_network": lambda: draw.network(JUNCTION_NETWORK),
    "moral_graph": moral_graph,
    "chords": lambda: for_each_chord(chord),
    "cluster_graphs": lambda: for_each_chord(cluster_graph),
    "junction_trees": lambda: for_each_chord(junction_tree),
}
