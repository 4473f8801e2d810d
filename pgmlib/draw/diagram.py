"""The one routine that draws nodes and edges. Every other diagram says what to mark, and calls it."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import networkx as nx
import numpy as np

from pgmlib.arrays import Array
from pgmlib.draw.layout import Places, layout
from pgmlib.draw.picture import BLUE, GREY, INK, PALE, RED, Panel, Picture
from pgmlib.graphs.nodes import Node, in_order

Edge = tuple[Node, Node]
MAX_NODES = 400
RADIUS, LETTER, LINE = 0.18, 0.088, 0.17  # inches: a node; the width of a letter; the height of a line
TINT = "#cfe6f5"


def name_of(node: Node) -> str:
    """A node's label: a set of one-letter names is run together, as ABE. Dollars are not mathematics."""
    if isinstance(node, frozenset):
        names = [str(v) for v in in_order(node)]
        node = ("" if all(len(name) == 1 for name in names) else ",").join(names) or "∅"
    elif isinstance(node, tuple):
        node = ",".join(map(str, node))
    return str(node).replace("$", r"\$")


def network(
    G: nx.Graph,
    title: str = "",
    *,
    pos: Places | None = None,
    observed: Collection[Node] = (),
    marked: Collection[Node] = (),
    flagged: Collection[Node] = (),
    faded: Collection[Node] = (),
    squares: Collection[Node] = (),
    marked_edges: Iterable[Edge] = (),
    added_edges: Iterable[Edge] = (),
    labels: Mapping[Node, str] | None = None,
    edge_labels: Mapping[Edge, str] | None = None,
    arrows: Mapping[Edge, str] | None = None,
    notes: Mapping[Node, str] | None = None,
    unit: float = 0.9,
    margin: float = 0,
) -> Picture:
    """Draw a graph, with `unit` inches between neighbours, and at least `margin` inches around the nodes.

    Observed nodes are grey, marked nodes and edges blue, and flagged nodes ringed in red. Added edges are
    red and dashed, and need not be in G. `arrows` run beside the edges, each with its text. A note is
    written beside its node, on the emptiest side.
    """
    if not isinstance(G, nx.Graph):
        raise ValueError(f"expected a networkx graph such as dag('A->B'), not {type(G).__name__}")
    if not 0 < len(G) <= MAX_NODES:
        raise ValueError(f"a drawing takes 1 to {MAX_NODES} nodes, not {len(G)}")
    at = {v: unit * np.array(xy, dtype=float) for v, xy in (pos or layout(G)).items() if v in G}
    text = {v: (labels or {}).get(v, name_of(v)) for v in G}
    half = {v: np.maximum(_extent(text[v]) / 2 + [0.07, 0.05], RADIUS) for v in G}

    def key(a: Node, b: Node) -> Any:
        return (a, b) if G.is_directed() and G.has_edge(b, a) and G.has_edge(a, b) else frozenset((a, b))

    added = {key(a, b): (a, b) for a, b in added_edges}
    marked_edges = list(marked_edges)
    bold = {key(a, b) for a, b in marked_edges if (a, b) not in (arrows or {})}
    captions = {key(*edge): label for edge, label in (edge_labels or {}).items()}
    edges = added | {key(a, b): (a, b) for a, b in G.edges()}
    curves = {k: _curve(a, b, at, half, both_ways=isinstance(k, tuple)) for k, (a, b) in edges.items()}
    points = np.concatenate([*curves.values(), *(at[v] + _outline(half[v], False) for v in G)])
    spots = {v: _free_spot(at[v], half[v], _extent(note) / 2, points) for v, note in (notes or {}).items()}
    boxes = [(spots[v], note) for v, note in (notes or {}).items()]
    boxes += [(curves[k][len(curves[k]) // 2], label) for k, label in captions.items()]
    flights = {
        edge: _flight(curves[key(*edge)], at[edge[0]], value) for edge, value in (arrows or {}).items()
    }
    boxes += [(spot, value) for (_, spot), value in zip(flights.values(), (arrows or {}).values())]
    corners = np.array([*points, *(xy + s * _extent(note) / 2 for xy, note in boxes for s in (-1, 1))])
    corners = np.array([*corners, *(xy + s * margin for xy in at.values() for s in (-1, 1))])
    low, high = corners.min(axis=0) - 0.14, corners.max(axis=0) + 0.14
    spare = max(0, _extent(title)[0] * 0.9 + 0.1 - (high - low)[0]) / 2
    low, high = low - [spare, 0], high + [spare, _extent(title)[1] + 0.05 if title else 0]

    def paint(axes: Any) -> None:
        axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        axes.set_axis_off()
        axes.text((low[0] + high[0]) / 2, high[1] - 0.03, title, ha="center", va="top", color=INK)
        for k, (a, b) in edges.items():
            colour = PALE if a in faded or b in faded else RED if k in added else BLUE if k in bold else INK
            width = 2.4 if k in bold else 1.7 if k in added else 1.1
            _stroke(axes, curves[k], colour, width, "--" if k in added else "-", G.is_directed())
            if k in captions:
                box = {"facecolor": "white", "edgecolor": "none", "pad": 1.2}
                middle = curves[k][len(curves[k]) // 2]
                axes.text(*middle, captions[k], ha="center", va="center", size=9, color=colour, bbox=box)
        for edge, value in (arrows or {}).items():
            colour = RED if edge in marked_edges else BLUE
            _stroke(axes, flights[edge][0], colour, 1.1, "-", arrow=True)
            axes.text(*flights[edge][1], value, ha="center", va="center", size=8.5, color=colour)
        for v in G:
            face = PALE if v in observed else TINT if v in marked else "white"
            rim = RED if v in flagged else PALE if v in faded else BLUE if v in marked else INK
            outline = at[v] + _outline(half[v], v in squares)
            axes.fill(
                *outline.T, facecolor=face, edgecolor=rim, linewidth=2.4 if v in flagged else 1.1, zorder=3
            )
            ink = GREY if v in faded else INK
            axes.text(*at[v], text[v], ha="center", va="center_baseline", color=ink, zorder=4)
        for v, note in (notes or {}).items():
            axes.text(*spots[v], note, ha="center", va="center", size=9, color=RED if v in flagged else BLUE)

    link = "→" if G.is_directed() else "-"
    listing = " ".join(f"{name_of(a)}{link}{name_of(b)}" for a, b in edges.values())
    return Picture(" ".join(title.split()) or f"graph {listing[:80]}", [Panel(paint, *(high - low))])


def _extent(text: str) -> Array:
    """The width and height of a text, roughly. Mathematical markup takes no room."""
    lines = text.split("\n")
    if text.count("$") > 1:
        lines = [
            re.sub(r"\\math\w+|[${}_^ ]", "", re.sub(r"\\(?!math)[A-Za-z]+", "x", line)) for line in lines
        ]
    return np.array([LETTER * max(map(len, lines)), LINE * len(lines)])


def _outline(half: Array, square: bool) -> Array:
    """A box, or one with round ends: a circle, if the label is short."""
    if square:
        return half * np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])
    angles = (np.arange(40) + 0.5) * np.pi / 20
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return RADIUS * circle + np.sign(circle) * (half - RADIUS)


def _gap(points: Array, centre: Array, half: Array) -> Array:
    """How far each point is outside a node."""
    return np.linalg.norm(np.maximum(np.abs(points - centre) - (half - RADIUS), 0), axis=1) - RADIUS


def _curve(a: Node, b: Node, at: Mapping[Node, Array], half: Mapping[Node, Array], both_ways: bool) -> Array:
    """The edge from rim to rim: straight if it can be, or else bent just enough to miss the other nodes."""
    s = np.linspace(0, 1, 121)[:, None]
    centre = np.mean(list(at.values()), axis=0)
    if a == b:
        away = (at[a] - centre) * [1, 0.2] + [0, 1e-9]
        away /= np.linalg.norm(away)
        side = np.array([-away[1], away[0]])
        reach = 0.42 + half[a][0] * abs(away[0])
        points = at[a] + reach * np.sin(np.pi * s) * away + 0.17 * np.sin(2 * np.pi * s) * side
    else:
        along = at[b] - at[a]
        side = np.array([-along[1], along[0]]) / max(float(np.linalg.norm(along)), 1e-9)
        if not both_ways and side @ (at[a] + at[b] - 2 * centre) < -1e-9:
            side = -side
        near = [v for v in at if v not in (a, b) and np.linalg.norm(at[v] - at[a]) < np.linalg.norm(along)]
        for bend in (0.25,) if both_ways else (0, 0.15, -0.15, 0.34, -0.34, 0.5, -0.5, 0.12):
            points = at[a] + s * along + 4 * s * (1 - s) * bend * side
            if all(_gap(points, at[v], half[v]).min() > 0.06 for v in near):
                break
    outside = points[(_gap(points, at[a], half[a]) > 0) & (_gap(points, at[b], half[b]) > 0)]
    outside = outside if len(outside) > 1 else points
    return outside[np.linspace(0, len(outside) - 1, 21).astype(int)]


def _flight(curve: Array, source: Array, text: str) -> tuple[Array, Array]:
    """A short arrow on the left of an edge, as seen from `source`, and the place for its text."""
    along = (curve[-1] - curve[0]) / np.linalg.norm(curve[-1] - curve[0])
    along *= np.sign(along @ (curve[10] - source))
    left = np.array([-along[1], along[0]])
    arrow = curve[10] + 0.08 * left + np.linspace(-0.2, 0.2, 9)[:, None] * along
    return arrow, curve[10] + (0.13 + np.abs(left) @ _extent(text) * 0.46) * left


def _stroke(axes: Any, curve: Array, colour: str, width: float, dashes: str, arrow: bool) -> None:
    layer = 1 if colour == PALE else 2
    if arrow:
        from_tip = np.linalg.norm(curve - curve[-1], axis=1)
        shaft = curve[: max(np.flatnonzero(from_tip > 0.09), default=0) + 1]
        back = (shaft[-1] - curve[-1]) / np.linalg.norm(shaft[-1] - curve[-1])
        base, wing = curve[-1] + 0.11 * back, (0.03 + 0.01 * width) * np.array([-back[1], back[0]])
        axes.fill(*np.array([curve[-1], base + wing, base - wing]).T, color=colour, linewidth=0, zorder=layer)
        curve = np.array([*shaft, curve[-1] + 0.09 * back])
    axes.plot(*curve.T, color=colour, linewidth=width, linestyle=dashes, zorder=layer, solid_capstyle="butt")


def _free_spot(centre: Array, half: Array, note: Array, taken: Array) -> Array:
    """The first place around a node where a note touches nothing, or else the place where it touches least."""
    sides = np.array([[0, 1], [0, -1], [1, 0], [-1, 0], [1, 1], [1, -1], [-1, 1], [-1, -1]])
    spots = centre + sides * (note + (half + 0.04) / np.linalg.norm(sides, axis=1, keepdims=True))
    return min(spots, key=lambda spot: (np.abs(taken - spot) < note + 0.02).all(axis=1).sum())
