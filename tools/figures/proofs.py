"""The figures that go with the general arguments: section 4's trellis, and the proofs of 1.4, 5.4 and 5.6."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise, product

import networkx as nx

import pgmlib as pgm
from pgmlib import draw
from pgmlib.draw import Picture
from pgmlib.graphs.nodes import Node

Places = dict[Node, tuple[float, float]]
Captions = dict[tuple[Node, Node], str]


def italic(G: nx.Graph) -> dict[Node, str]:
    """Labels for nodes such as X and Y1, as mathematics."""
    return {v: f"${v[0]}_{v[1]}$" if v[1:] else f"${v}$" for v in G}


def factors(G: nx.Graph) -> list[Node]:
    """The nodes with lower-case names."""
    return [v for v in G if v.islower()]


def trellis_primer() -> Picture:
    times, states = (1, 2, 3), (1, 2)
    G = nx.DiGraph([("start", (1, i)) for i in states])
    G.add_edges_from(((t, i), (u, j)) for t, u in pairwise(times) for i, j in product(states, states))
    path = list(zip(times, (1, 2, 2)))
    places: Places = {(t, i): (t, -0.8 * i) for t, i in product(times, states)}
    moves: Captions = {(u, v): f"$a_{{{u[1]}{v[1]}}}$" for u, v in pairwise(path)}
    return draw.network(
        G,
        "the path 1, 2, 2 and its factors",
        pos=places | {"start": (0, -1.2)},
        labels={(t, i): str(i) for t, i in product(times, states)},
        marked=path,
        marked_edges=pairwise(["start", *path]),
        edge_labels=moves | {("start", path[0]): rf"$\pi_{path[0][1]}$"},
        notes={(t, i): rf"$p(\mathbf{{x}}_{t} \mid {i})$" for t, i in path},
        unit=1.15,
    )


def moral_walk() -> Picture:
    """A path in the moral graph, and the walk that it becomes."""
    G = pgm.dag("X->U, U->W, V->W, V->Y, W->Z")
    places: Places = {"X": (0, 0), "U": (1, 0), "V": (2.2, 0), "Y": (3.2, 0)}
    places |= {"W": (1.6, -0.8), "Z": (1.6, -1.8)}
    panel = partial(draw.network, pos=places, labels=italic(G), observed=["Z"], unit=0.75)
    return draw.together(
        panel(nx.moral_graph(G), "a path in the moral graph", marked_edges=pairwise("XUVY")),
        panel(G, "its walk in the DAG", marked_edges=pairwise("XUWVY")),
    )


def closed_collider() -> Picture:
    """A collider with no observed descendant offers a walk with fewer colliders."""
    G = pgm.dag("X1->W, V->W, V->Y, W->D, D->X2")
    places: Places = {"X1": (0, 0), "W": (1, -0.6), "V": (2, 0), "Y": (3, -0.6)}
    places |= {"D": (1, -1.6), "X2": (0, -1.6)}
    panel = partial(draw.network, G, pos=places, labels=italic(G), unit=0.75)
    return draw.together(
        panel("W blocks this walk", flagged=["W"], marked_edges=pairwise(["X1", *"WVY"])),
        panel("the new walk: W is no collider", marked_edges=pairwise(["X2", *"DWVY"])),
    )


def loop() -> Picture:
    """Cutting out a loop can make a new collider, but only by removing one below it."""
    G = pgm.dag("X->W, Y->W, W->U, W->V, U->Z, V->Z")
    places: Places = {"X": (0, 0), "W": (1, -0.5), "Y": (2, 0)}
    places |= {"U": (0.4, -1.3), "V": (1.6, -1.3), "Z": (1, -2.1)}
    panel = partial(draw.network, G, pos=places, labels=italic(G), observed=["Z"], unit=0.75)
    return draw.together(
        panel("a walk that visits W twice", marked_edges=pairwise("XWUZVWY")),
        panel("the loop is cut out", marked_edges=pairwise("XWY")),
    )


def branch(title: str, names: str) -> Picture:
    """One message, with its branch marked. The names run down the tree, from the receiver."""
    receiver, sender, left, right, under_left, under_right = nodes = names.split()
    G = pgm.graph(f"{receiver}-{sender}-{left}-{under_left}, {sender}-{right}-{under_right}")
    sent = (left, sender), (right, sender), (sender, receiver)
    return draw.network(
        G,
        title,
        pos=dict(zip(nodes, [(0, 0), (0, -1.1), (-0.9, -2), (0.9, -2), (-0.9, -2.9), (0.9, -2.9)])),
        labels=italic(G),
        squares=factors(G),
        marked=nodes[1:],
        arrows={(u, v): rf"$m_{{{italic(G)[u][1:-1]} \to {v}}}$" for u, v in sent},
        unit=0.85,
    )


def branches() -> Picture:
    return draw.together(
        branch("a variable sends", "f X g1 g2 U1 U2"), branch("a factor sends", "X f Y1 Y2 h1 h2")
    )


def tie() -> Picture:
    places: Places = {(i, value): (1.8 * i, -value) for i, value in product((1, 2), (0, 1))}
    labels: dict[Node, str] = {(i, value): f"$x_{i} = {value}$" for i, value in product((1, 2), (0, 1))}
    first, second = ((1, 0), (2, 1)), ((1, 1), (2, 0))
    panel = partial(draw.network, nx.Graph([first, second]), pos=places, labels=labels, unit=0.8)
    return draw.together(
        panel("separate choices", flagged=[(1, 0), (2, 0)]),
        panel("back-tracking", marked=first, marked_edges=[first]),
    )


def backtracking() -> Picture:
    G = pgm.graph("g-X-f-Y1-h1, f-Y2-h2")
    places: Places = {"X": (0.8, 0), "f": (0, -1), "g": (1.6, -1)}
    places |= {"Y1": (-0.8, -2), "Y2": (0.8, -2), "h1": (-0.8, -2.8), "h2": (0.8, -2.8)}
    panel = partial(draw.network, G, pos=places, labels=italic(G), squares=factors(G), unit=0.85)
    up: Captions = {("Y1", "f"): "$s_{Y_1}$", ("Y2", "f"): "$s_{Y_2}$"}
    up |= {(f, "X"): rf"$m_{{{f} \to X}}$" for f in "fg"}
    down: Captions = {("X", "f"): "$x$", ("X", "g"): "$x$", ("f", "Y1"): "$y_1$", ("f", "Y2"): "$y_2$"}
    return draw.together(panel("best scores go up", arrows=up), panel("values come down", arrows=down))


FIGURES: dict[str, Callable[[], Picture]] = {
    "trellis_primer": trellis_primer,
    "moral_walk_1_4": moral_walk,
    "closed_collider_1_4": closed_collider,
    "loop_1_4": loop,
    "branches_5_4": branches,
    "tie_5_6": tie,
    "backtracking_5_6": backtracking,
}
