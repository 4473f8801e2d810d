"""Pictures of what a graph says: trails, eliminations, cluster graphs and precision matrices."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import combinations, islice, pairwise
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from pgmlib import active_trail, eliminate, junctions, partial_correlation
from pgmlib.checks import finite
from pgmlib.draw.diagram import folded, name_of, network
from pgmlib.draw.layout import layout
from pgmlib.draw.picture import BLUE, INK, Panel, Picture, together
from pgmlib.draw.shapes import extent
from pgmlib.graphs.nodes import Node, disjoint_sets
from pgmlib.graphs.structure import undirected

MAX_TRAILS, MAX_COUNTED = 6, 50


def trail(G: nx.DiGraph, nodes: Sequence[Node], given: Any = ()) -> Picture:
    """One trail in blue, with the observed nodes grey, and each inner node marked as open or as blocking."""
    steps, (observed,) = junctions(G, nodes, given), disjoint_sets(G, given=given)
    notes = {}
    for step in steps:
        opener = f" by {name_of(step.witness)}" if step.open and step.witness not in (None, step.node) else ""
        notes[step.node] = (
            f"{step.kind}:\n{'opened' if opener else 'open' if step.open else 'blocks'}{opener}"
        )
    verdict = "active" if all(step.open for step in steps) else "blocked"
    condition = f" given {', '.join(map(name_of, observed))}" if observed else ""
    return network(
        G,
        textwrap.fill(f"{'-'.join(map(name_of, nodes))} is {verdict}{condition}", 40),
        pos=layout(G),
        observed=observed,
        marked=[nodes[0], nodes[-1]],
        flagged=[step.node for step in steps if not step.open],
        marked_edges=pairwise(nodes),
        notes=notes,
    )


def trails(G: nx.DiGraph, x: Node, y: Node, given: Any = ()) -> Picture:
    """The shortest trails between two nodes (six at most), one a panel. If any is active, one of these is."""
    active, plain = active_trail(G, [x], [y], given), nx.Graph(G)
    if not nx.has_path(plain, x, y):
        return network(G, "no trail joins them", observed=disjoint_sets(G, given=given)[0], marked=[x, y])
    found = [tuple(path) for path in islice(nx.shortest_simple_paths(plain, x, y), MAX_COUNTED + 1)]
    drawn, footnote = found[:MAX_TRAILS], ""
    if active and active not in drawn:
        drawn[-1] = active
    if len(found) > MAX_TRAILS:
        count = f"more than {MAX_COUNTED}" if len(found) > MAX_COUNTED else f"the {len(found)}"
        rest = "One active trail is enough to decide." if active else "The others are all blocked too."
        footnote = f"Only {MAX_TRAILS} of {count} trails are shown. {rest}"
    return together(*(trail(G, nodes, given) for nodes in drawn), footnote=footnote)


def elimination_step(G: nx.Graph, order: Iterable[Node], unit: float = 0.8) -> Picture:
    """The last step of a (partial) order: its node ringed, its clique in blue, and its fill edges dashed."""
    trace, H = eliminate(G, order), nx.Graph(undirected(G))
    if not trace.order:
        return network(H, "nothing eliminated", pos=layout(G), unit=unit, margin=0.35)
    *gone, node = trace.order
    H.add_edges_from(edge for step in trace.fill_by_step[:-1] for edge in step if not set(edge) & set(gone))
    clique, fill = trace.cliques[-1], trace.fill_by_step[-1]
    members = name_of(clique) if len(name_of(clique)) < 12 else f"of {len(clique)}"
    return network(
        H,
        f"{len(trace.order)}. {name_of(node)}: clique {members}",
        pos=layout(G),
        marked=clique,
        flagged=[node],
        faded=gone,
        marked_edges=[(node, other) for other in clique],
        added_edges=fill,
        margin=0.35,  # room for a bent edge, so that the graph stays put from step to step
        unit=unit,
    )


def elimination(G: nx.Graph, order: Iterable[Node], columns: int | None = None) -> Picture:
    """An elimination, one panel a step, in rows of `columns` or of as many as fit the page."""
    trace = eliminate(G, order)
    steps = [elimination_step(G, trace.order[: i + 1]) for i in range(max(len(trace.order), 1))]
    caption = f"eliminating {', '.join(map(name_of, trace.order))}: width {trace.width}"
    return together(*steps, columns=columns, caption=caption)


def clusters(U: nx.Graph, title: str = "", **marks: Any) -> Picture:
    """A cluster graph or a junction tree, each edge labelled with its sepset. `marks` go to `network`."""
    sepsets = {(a, b): folded(frozenset(a) & frozenset(b)) for a, b in U.edges}
    return network(U, title, **{"edge_labels": sepsets, "unit": 1.1, **marks})


def matrix(values: ArrayLike, names: Sequence[Node] | None = None, title: str = "") -> Picture:
    """A square matrix with its entries written out: red where positive, and blue where negative."""
    table = finite("the matrix", values)
    d, peak = len(table), np.abs(table).max() or 1
    entries = [[f"{round(v, 2 if peak < 100 else 0) + 0:g}".replace("-", "−") for v in row] for row in table]
    labels = [name_of(name) for name in (range(1, d + 1) if names is None else names)]
    longest = max(map(len, labels))
    across = [entry for row in entries for entry in row] + labels * (longest <= 4)  # longer labels slant
    cell = max(0.48, *(extent(text, 9)[0] + 0.06 for text in across))
    margin, top = 0.25 + 0.08 * longest, 0.6 + 0.05 * longest * (longest > 4)
    slant = {"rotation": 40, "ha": "left", "rotation_mode": "anchor"} if longest > 4 else {"ha": "center"}

    def paint(axes: Any) -> None:
        axes.set_axis_off()
        axes.imshow(
            table, cmap="RdBu_r", vmin=-1.8 * peak, vmax=1.8 * peak, aspect="auto", interpolation="none"
        )
        axes.set(xlim=(-0.5 - margin / cell, d - 0.2), ylim=(d - 0.2, -0.5 - top / cell))
        axes.text((d - 1) / 2, -0.5 - (top - 0.03) / cell, title, ha="center", va="top")
        for i, label in enumerate(labels):
            axes.text(-0.65, i, label, ha="right", va="center", size=9)
            axes.text(i, -0.6, label, va="bottom", size=9, **slant)
            for j, entry in enumerate(entries[i]):
                axes.text(j, i, entry, ha="center", va="center", size=9, color=INK)

    return Picture(title or "a matrix", [Panel(paint, margin + (d + 0.3) * cell, top + (d + 0.3) * cell)])


def precision(Theta: ArrayLike, i: int = 0, j: int = 1, names: Sequence[Node] | None = None) -> Picture:
    """A precision matrix's graph, correlations and partial correlations, and the residuals of two variables.

    The residuals are those of 300 Gaussian draws, with variables i and j each regressed on all the others.
    """
    Theta = finite("the precision matrix", Theta)
    if np.linalg.eigvalsh(Theta).min() <= 0:
        raise ValueError("a precision matrix must be positive definite")
    Sigma, d = np.linalg.inv(Theta), len(Theta)
    R, scale = partial_correlation(Sigma), np.sqrt(np.diag(Sigma))
    names = [f"X{k + 1}" for k in range(d)] if names is None else list(names)
    G = nx.empty_graph(names)
    G.add_edges_from((names[a], names[b]) for a, b in combinations(range(d), 2) if abs(R[a, b]) > 1e-9)

    X = np.random.default_rng(0).standard_normal((300, d)) @ np.linalg.cholesky(Sigma).T
    others = np.column_stack([np.ones(len(X)), np.delete(X, [i, j], axis=1)])
    residuals = X[:, [i, j]] - others @ np.linalg.lstsq(others, X[:, [i, j]])[0]

    def scatter(axes: Any) -> None:
        axes.scatter(*residuals.T, s=6, color=BLUE)
        axes.set(xlabel=f"residual of {name_of(names[i])}", ylabel=f"residual of {name_of(names[j])}")
        axes.set_title(f"sample correlation {np.corrcoef(residuals.T)[0, 1]:.2f}")

    ring = nx.complete_graph(names)
    return together(
        network(G, "an edge where Θ is not 0", pos=layout(ring), marked=[names[i], names[j]]),
        Picture("residuals", [Panel(scatter, 3.2, 2.6, True)]),
        matrix(Sigma / np.outer(scale, scale), names, "correlations"),
        matrix(R, names, "partial correlations"),
    )
