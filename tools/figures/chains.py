"""The figures of sections 4 and 5: hidden Markov models, factor graphs and their messages."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Literal

import networkx as nx
import numpy as np

import pgmlib as pgm
from pgmlib import draw
from pgmlib.draw import Picture
from pgmlib.graphs.nodes import Node
from pgmlib.workbook import models

PAIRWISE_PLACES: dict[Node, tuple[float, float]] = {"x1": (0, 0), "x2": (1, 0), "x3": (2, 0), "y2": (1, -0.7)}


def subscripted(name: Node) -> str:
    """x1 or ψ12 as mathematics."""
    return f"${str(name)[0]}_{{{str(name)[1:]}}}$".replace("φ", r"\phi")


def hmm() -> Picture:
    G = pgm.dag("z1->z2->gap->zT, z1->x1, z2->x2, zT->xT")
    times = {"1": 0, "2": 1, "T": 3}
    places: dict[Node, tuple[float, float]] = {"gap": (2, 0)}
    places |= {f"{letter}{t}": (x, -row) for t, x in times.items() for row, letter in enumerate("zx")}
    labels: dict[Node, str] = {v: rf"$\mathbf{{{v[0]}}}_{v[1]}$" for v in G} | {"gap": "⋯"}
    return draw.network(G, pos=places, labels=labels, observed=["x1", "x2", "xT"], bare=["gap"])


def clique_chain() -> Picture:
    z = [rf"\mathbf{{z}}_{t}" for t in range(1, 5)]
    cliques = [z[:1], *pairwise(z)]
    G = nx.path_graph(len(cliques))
    return draw.network(
        G,
        pos={t: (t, 0) for t in G},
        labels={t: f"${', '.join(clique)}$" for t, clique in enumerate(cliques)},
        arrows={(t, u): rf"$\alpha({z[t]})$" for t, u in G.edges}
        | {(u, t): rf"$\beta({z[t]})$" for t, u in G.edges},
        unit=1.6,
    )


def pairwise_chain() -> Picture:
    G = nx.Graph([f.scope for f in models.PAIRWISE])
    return draw.network(
        G,
        pos=PAIRWISE_PLACES,
        labels={v: subscripted(v) for v in G},
        edge_labels={(f.scope[0], f.scope[1]): subscripted(f.name) for f in models.PAIRWISE},
        observed=models.PAIRWISE_EVIDENCE,
        unit=1.4,
    )


def pairwise_messages() -> Picture:
    """A message between two variables is the one that their factor sends on."""
    G, arrows = nx.Graph([f.scope for f in models.PAIRWISE]), {}
    for m in pgm.sum_product(models.PAIRWISE, dict(models.PAIRWISE_EVIDENCE.items())).messages:
        if isinstance(m.source, pgm.Factor) and m.target not in models.PAIRWISE_EVIDENCE:
            (sender,) = set(m.source.scope) - {m.target}
            arrows[sender, m.target] = f"({', '.join(f'{float(entry):g}' for entry in m.table)})"
    labels = {v: subscripted(v) for v in G}
    return draw.network(
        G, pos=PAIRWISE_PLACES, labels=labels, arrows=arrows, observed=models.PAIRWISE_EVIDENCE, unit=1.8
    )


def conversions() -> Picture:
    G = pgm.dag("A->C, B->C")
    factors = pgm.bayesian_factors(G, {(*G.pred[v], v): np.full([2] * (G.in_degree(v) + 1), 0.5) for v in G})
    names = {f: {"A": "p(a)", "B": "p(b)", "C": "p(c | a, b)"}[str(f.scope[-1])] for f in factors}
    F = nx.Graph([(names[f], v) for f in factors for v in f.scope])
    P = nx.Graph([f.scope for f in pgm.pairwise_factors(factors) if len(f.scope) == 2])
    (new,) = set(P) - set(G)
    places: dict[Node, tuple[float, float]] = {"A": (0, 0), "B": (1.4, 0), "C": (0.7, -1.7)}
    places |= {"p(a)": (-0.9, 0), "p(b)": (2.3, 0), "p(c | a, b)": (0.7, -0.85), new: (0.7, -0.85)}
    panel = partial(draw.network, pos=places, unit=0.75)
    return draw.together(
        panel(G, "Bayesian network"),
        panel(F, "factor graph", squares=list(names.values())),
        panel(P, "pairwise form", labels={new: "W"}, marked=[new]),
    )


def factor_graph() -> Picture:
    G = pgm.graph("f1-x1-f123-x2-f24-x4, f123-x3, x1-f16-x6")
    places: dict[Node, tuple[float, float]] = {"x3": (2, -1), "f16": (1, -1), "x6": (0, -1)}
    places |= {v: (x, 0) for x, v in enumerate(["f1", "x1", "f123", "x2", "f24", "x4"])}
    return draw.network(
        G, pos=places, labels={v: subscripted(v) for v in G}, squares=[v for v in G if v[0] == "f"], unit=0.85
    )


def ice_cream() -> Picture:
    model, weather = models.ICE_CREAM, models.WEATHER
    assert model.end is not None and isinstance(model.emission, pgm.Categorical)
    moves: dict[tuple[Node, Node], float] = {}
    for i, state in enumerate(weather):
        moves |= {("start", state): model.pi[i], (state, "end"): model.end[i]}
        moves |= {(state, after): model.A[i, j] for j, after in enumerate(weather)}
    labels: dict[Node, str] = {
        state: "\n".join([state, *(f"eats {n + 1}: {p:g}" for n, p in enumerate(row))])
        for state, row in zip(weather, model.emission.B)
    }
    return draw.network(
        nx.DiGraph(list(moves)),
        pos={"start": (0, 1), "hot": (-1.3, 0), "cold": (1.3, 0), "end": (0, -1)},
        labels=labels,
        edge_labels={move: f"{p:g}" for move, p in moves.items()},
        unit=1.05,
    )


def trellis(number: str, show: Literal["weights", "pointers"]) -> Picture:
    x = models.symbols(models.DIARIES[number])
    return draw.trellis(models.ICE_CREAM, x, models.WEATHER, "123", show=show)


FIGURES: dict[str, Callable[[], Picture]] = {
    "hmm": hmm,
    "clique_chain": clique_chain,
    "pairwise_chain": pairwise_chain,
    "pairwise_messages": pairwise_messages,
    "conversions": conversions,
    "factor_graph": factor_graph,
    "ice_cream": ice_cream,
    "trellis_5_5": partial(trellis, "5.5", "weights"),
    "trellis_5_7": partial(trellis, "5.7", "pointers"),
    "trellis_5_8": partial(trellis, "5.8", "pointers"),
}
