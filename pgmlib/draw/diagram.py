"""The one routine that draws nodes and edges. Every other diagram says what to mark, and calls it."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from pgmlib.arrays import Array
from pgmlib.draw import shapes
from pgmlib.draw.layout import Places, is_placed, layout, separated, turned
from pgmlib.draw.picture import BLUE, GREY, INK, PAGE, PALE, RED, Panel, Picture
from pgmlib.draw.placing import Kind, Label, Plan, arrange
from pgmlib.draw.shapes import extent
from pgmlib.graphs.nodes import Node, in_order

Edge = tuple[Node, Node]
MAX_NODES, MAX_CAPTIONS = 400, 400
LINE = 14  # letters
TINT = "#cfe6f5"
SMALL = 9  # the point size of every text but a node's and the title


class _Text(NamedTuple):
    words: str
    colour: str
    kind: Kind
    owner: int
    size: int = SMALL


def name_of(node: Node) -> str:
    """A node's label: a set of one-letter names is run together, as ABE. Dollars are not mathematics."""
    if isinstance(node, frozenset):
        names = [str(v) for v in in_order(node)]
        node = ("" if all(len(name) == 1 for name in names) else ",").join(names) or "∅"
    elif isinstance(node, tuple):
        node = ",".join(map(str, node))
    return str(node).replace("$", r"\$")


def folded(node: Node) -> str:
    """A node's label, with a long set of names broken after its commas."""
    if not isinstance(node, frozenset):
        return name_of(node)
    first, *rest = re.split("(?<=,)", name_of(node))
    lines = [first]
    for name in rest:
        lines[-1:] = [lines[-1] + name] if len(lines[-1] + name) <= LINE else [lines[-1], name]
    return "\n".join(lines)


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
    bare: Collection[Node] = (),
    marked_edges: Iterable[Edge] = (),
    added_edges: Iterable[Edge] = (),
    flagged_edges: Iterable[Edge] = (),
    labels: Mapping[Node, str] | None = None,
    edge_labels: Mapping[Edge, str] | None = None,
    arrows: Mapping[Edge, str] | None = None,
    shown: int | None = None,
    notes: Mapping[Node, str] | None = None,
    unit: float = 0.9,
    margin: float = 0,
) -> Picture:
    """Draw a graph, with `unit` inches between neighbours, or more if its texts need the room.

    Observed nodes are grey, marked nodes and edges blue, flagged nodes ringed in red, and bare nodes have no
    outline. Added edges are dashed, and red unless they are marked. Flagged edges are red and crossed out.
    Neither kind need be in G. `arrows` run beside the edges, each with its text; only the first `shown` are
    painted, but all keep their room. A note is written beside its node. At least `margin` inches are left
    around the nodes.
    """
    if not isinstance(G, nx.Graph):
        raise ValueError(f"expected a networkx graph such as dag('A->B'), not {type(G).__name__}")
    if not 0 < len(G) <= MAX_NODES:
        raise ValueError(f"a drawing takes 1 to {MAX_NODES} nodes, not {len(G)}")

    def key(a: Node, b: Node) -> Any:
        """An edge is named by its ends in either order, unless there is an arrow each way."""
        return (a, b) if G.is_directed() and G.has_edge(b, a) and G.has_edge(a, b) else frozenset((a, b))

    arrows, notes, marked_edges = arrows or {}, notes or {}, [(a, b) for a, b in marked_edges]
    added, wrong = ({key(a, b): (a, b) for a, b in some} for some in (added_edges, flagged_edges))
    bold = {key(*edge) for edge in marked_edges if edge not in arrows}
    edges = added | wrong | {key(a, b): (a, b) for a, b in G.edges()}
    captions = {key(*edge): label for edge, label in (edge_labels or {}).items() if key(*edge) in edges}
    captions |= {k: f"✗ {captions.get(k, '')}".strip() for k in wrong}
    if len(captions) > MAX_CAPTIONS:
        raise ValueError(f"a drawing has room for labels on {MAX_CAPTIONS} edges, not on {len(captions)}")
    node_number, edge_number = ({item: i for i, item in enumerate(items)} for items in (G, edges))
    if strangers := [v for ends in (*edges.values(), notes) for v in ends if v not in G]:
        raise ValueError(f"{strangers[0]!r} is not a node of the graph")
    if astray := [edge for edge in arrows if key(*edge) not in edges]:
        raise ValueError(f"there is no edge for the arrow {astray[0]!r} to run beside")

    def colour_of(k: Any) -> str:
        if k in wrong:
            return RED
        return PALE if set(k) & set(faded) else BLUE if k in bold else RED if k in added else INK

    names = [(labels or {}).get(v, folded(v)) for v in G]
    halves = np.array([np.maximum(extent(name) / 2 + [0.07, 0.05], shapes.RADIUS) for name in names])
    texts = [
        _Text(text, colour_of(k), "on", edge_number[k], 14 if text == "✗" else SMALL)
        for k, text in captions.items()
    ]
    texts += [_Text(text, RED if v in flagged else BLUE, "near", node_number[v]) for v, text in notes.items()]
    for edge, text in arrows.items():
        way: Kind = "along" if edge == edges[key(*edge)] else "against"
        texts.append(_Text(text, RED if edge in marked_edges else BLUE, way, edge_number[key(*edge)]))
    wanted = [Label(text.kind, text.owner, extent(text.words, text.size) / 2) for text in texts]
    links = [(node_number[a], node_number[b], isinstance(k, tuple)) for k, (a, b) in edges.items()]

    def planned(places: Places) -> Plan:
        return arrange(unit * np.array(list(separated(G, places).values())), halves, links, wanted)

    plan = planned(places := pos or layout(G))
    if plan.width > PAGE - 1 and not pos and not is_placed(G):
        plan = min(plan, planned(turned(places)), key=lambda plan: plan.width)

    reaches = [*zip(plan.centres, np.maximum(halves, margin))]
    reaches += [(spot[0], label.half) for spot, label in zip(plan.spots, wanted)]
    corners = np.vstack(
        [*(xy + s * half for xy, half in reaches for s in (-1, 1)), *map(shapes.sampled, plan.curves)]
    )
    low, high = corners.min(axis=0) - 0.12, corners.max(axis=0) + 0.12
    spare = max(0, extent(title)[0] + 0.2 - (high - low)[0]) / 2
    low, high = low - [spare, 0], high + [spare, extent(title)[1] + 0.05 if title else 0]

    def paint(axes: Any) -> None:
        axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        axes.set_axis_off()
        axes.text((low[0] + high[0]) / 2, high[1] - 0.03, title, ha="center", va="top", color=INK)
        for k, curve in zip(edges, plan.curves):
            width = 1.7 if k in added else 2.4 if k in bold or k in wrong else 1.1
            _line(axes, curve, colour_of(k), width, "--" if k in added else "-", G.is_directed())
        for v, name, centre, half in zip(G, names, plan.centres, halves):
            face = PALE if v in observed else TINT if v in marked else "white"
            rim = RED if v in flagged else PALE if v in faded else BLUE if v in marked else INK
            if v not in bare:
                path, width = shapes.outline(centre, half, v in squares), 2.4 if v in flagged else 1.1
                _patch(axes, path, facecolor=face, edgecolor=rim, linewidth=width, zorder=3)
            _text(axes, centre, name, color=GREY if v in faded else INK)
        painted = len(texts) - len(arrows) + len(list(arrows)[:shown])
        for (words, colour, kind, _, size), (spot, *arrow) in zip(texts[:painted], plan.spots):
            paper = {"facecolor": "white", "edgecolor": "none", "pad": 1, "alpha": 1 if kind == "on" else 0.8}
            _text(axes, spot, words, color=colour, size=size, bbox=None if arrow else paper)
            if arrow:
                _line(axes, np.array(arrow), colour, 1.1, "-", arrow=True)

    link = "→" if G.is_directed() else "-"
    listing = " ".join(f"{name_of(a)}{link}{name_of(b)}" for a, b in edges.values())
    return Picture(" ".join(title.split()) or f"graph {listing[:80]}", [Panel(paint, *(high - low))])


def _text(axes: Any, centre: Array, text: str, **style: Any) -> None:
    axes.text(
        *centre, text, ha="center", va="center" if "\n" in text else "center_baseline", zorder=4, **style
    )


def _patch(axes: Any, path: Any, **style: Any) -> None:
    from matplotlib.patches import PathPatch

    axes.add_artist(PathPatch(path, clip_on=False, snap=False, **style))


def _line(axes: Any, curve: Array, colour: str, width: float, dashes: str, arrow: bool) -> None:
    from matplotlib.path import Path

    layer = 1 if colour == PALE else 2
    if arrow:
        tip, speed = curve[-1], (len(curve) - 1) * np.linalg.norm(curve[-1] - curve[-2])
        curve = shapes.part(curve, 0, 1 - 0.09 / max(speed, 0.1))
        back = shapes.unit_vector(curve[-1] - tip)
        base, wing = tip + 0.11 * back, (0.03 + 0.01 * width) * shapes.left_of(back)
        _patch(
            axes,
            Path([tip, base + wing, base - wing, tip], closed=True),
            color=colour,
            linewidth=0,
            zorder=layer,
        )
    _patch(
        axes, shapes.stroke(curve), fill=False, color=colour, linewidth=width, linestyle=dashes, zorder=layer
    )
