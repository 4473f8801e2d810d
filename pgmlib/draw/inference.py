"""Pictures of inference: factor graphs with their messages, trellises, and fitted HMMs."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise, product
from typing import Any

import networkx as nx
import numpy as np

from pgmlib import HMM, Factor, Gaussian, forward_backward, hmm_factors, max_sum
from pgmlib.draw.diagram import name_of, network
from pgmlib.draw.layout import Places, layout
from pgmlib.draw.picture import CYCLE, INK, Panel, Picture, together
from pgmlib.factors.messages import Message
from pgmlib.graphs.nodes import Node
from pgmlib.hmm.model import observations

MAX_DAYS = 40


def number(value: Any) -> str:
    """A fraction or a formula as it is, and a float to three digits."""
    return f"{value + 0:.3g}" if isinstance(value, float) else str(value)


def factor_graph(
    factors: Iterable[Factor],
    title: str = "",
    *,
    messages: Sequence[Message] = (),
    observed: Iterable[Node] = (),
    pos: Mapping[Node, tuple[float, float]] | None = None,
    unit: float | None = None,
    shown: int | None = None,
) -> Picture:
    """Round variables and square factors, with each of `messages` as an arrow that carries its value.

    `pos` may place the variables, and any factor by its name; other factors go among their variables.
    Messages that ran on a junction tree are drawn on that tree. With `shown`, only that many are drawn, and
    the last of them in red.
    """
    factors = list(factors)
    G = nx.Graph()
    G.add_nodes_from(v for f in factors for v in f.scope)
    G.add_nodes_from(factors)
    G.add_edges_from((f, v) for f in factors for v in f.scope)
    if any(message.source not in G or message.target not in G for message in messages):
        G, pos = nx.Graph((m.source, m.target) for m in messages), None
    places = layout(G) if pos is None else _among(factors, pos)
    squares = [v for v in G if isinstance(v, Factor | frozenset) and not any(v in f.scope for f in factors)]
    values = {}
    for m in messages:
        entries = [number(entry) for entry in m.table.ravel().tolist()]
        values[m.source, m.target] = "\n".join(entries if len(entries) <= 4 else [*entries[:3], "..."])
    longest = max((len(line) for value in values.values() for line in value.split("\n")), default=0)
    tallest = max((value.count("\n") + 1 for value in values.values()), default=0)
    picture = network(
        G,
        title,
        pos=places,
        observed=list(observed),
        squares=squares,
        labels={f: name_of(f.name) for f in factors},
        arrows=dict(list(values.items())[:shown]),
        marked_edges=list(values)[shown - 1 : shown] if shown else (),
        unit=unit or (max(0.85 + 0.07 * longest, 0.7 + 0.3 * tallest) if values else 0.75),
    )
    return together(
        picture, caption=title or f"the factor graph of {', '.join(f.name for f in factors[:12])}"
    )


def _among(factors: list[Factor], pos: Mapping[Node, tuple[float, float]]) -> Places:
    places = dict(pos)
    for f in factors:
        x, y = np.mean([pos[v] for v in f.scope], axis=0)
        places[f] = pos.get(f.name, (x, y + 1) if len(f.scope) == 1 else (x, y))
    return places


def trellis(
    hmm: HMM,
    x: Any,
    states: Sequence[str] | None = None,
    symbols: Sequence[Any] | None = None,
    other: Sequence[int] = (),
) -> Picture:
    """Viterbi's table: each state holds the weight of the best path to it, and points back along that path.

    The best path is blue. An `other` path, such as a student's, is ringed in red where it differs.
    """
    x = observations(hmm, x)
    T, M = len(x), len(hmm.pi)
    if T > MAX_DAYS:
        raise ValueError(f"a trellis shows at most {MAX_DAYS} steps, not {T}")
    factors = hmm_factors(hmm, x)
    unended = [f.exact() for f in factors if f.name != "end"]
    best = max_sum(factors, root=f"z{T}")
    path = list(best.assignment.values())
    # What z_t has heard from the left and from its own observation is the weight of the best path to it.
    heard = max_sum(unended, root=f"z{T}").messages
    weights = [np.prod([m.weights for m in heard if m.target == f"z{t + 1}"], axis=0) for t in range(T)]
    A = Factor("ij", hmm.A).exact().table

    G = nx.DiGraph()
    G.add_nodes_from(product(range(T), range(M)))
    for t, j in product(range(1, T), range(M)):
        came_from = path[t - 1] if path[t] == j else int((weights[t - 1] * A[:, j]).argmax())
        if weights[t][j]:
            G.add_edge((t, j), (t - 1, came_from))
    seen = [number(v) if symbols is None else symbols[v] for v in x.reshape(T, -1)[:, 0].tolist()]
    names = states or [f"state {i}" for i in range(M)]
    return network(
        G,
        f"back-pointers; the best path has probability {_short(best.value)}",
        pos={(t, i): (t, -0.8 * i) for t, i in G},
        labels={(t, i): f"{names[i]}\n{_short(weights[t][i])}" for t, i in G},
        notes={(t, 0): f"sees {seen[t]}" for t in range(T)},
        marked=list(enumerate(path)),
        flagged=[(t, i) for t, i in enumerate(other) if i != path[t]],
        marked_edges=pairwise(enumerate(path)),
        unit=1.1,
    )


def _short(value: Fraction | float) -> str:
    return f"{float(value):.3g}".replace("e-0", "e-")


def fit(
    hmm: HMM, sequences: Iterable[Any], log_likelihoods: Sequence[float] = (), title: str = ""
) -> Picture:
    """Data coloured by likeliest state, with each Gaussian's mean and two deviations; and a likelihood curve.

    Data of two or more dimensions are shown in their first two; otherwise the first sequence, against time.
    """
    data = [observations(hmm, x) for x in sequences]
    is_plane = data[0].ndim == 2 and data[0].shape[1] > 1
    data = data if is_plane else data[:1]
    owners = np.concatenate([forward_backward(hmm, x).gamma.argmax(axis=1) for x in data])
    points = (
        np.concatenate(data)[:, :2] if is_plane else np.column_stack([np.arange(len(owners)) + 1, data[0]])
    )

    def states(axes: Any) -> None:
        labels = ("first coordinate", "second coordinate") if is_plane else ("time", "observation")
        axes.set(title=title, xlabel=labels[0], ylabel=labels[1])
        for i in range(len(hmm.pi)):
            colour = CYCLE[i % len(CYCLE)]
            axes.scatter(*points[owners == i].T, s=7, color=colour, alpha=0.55, linewidths=0)
            if isinstance(hmm.emission, Gaussian):
                mean, reach = np.ravel(hmm.emission.mu[i]), 2 * np.sqrt(hmm.emission.sigma2[i])
                if is_plane:
                    angles = np.linspace(0, 2 * np.pi, 60)
                    axes.plot(
                        mean[0] + reach * np.cos(angles), mean[1] + reach * np.sin(angles), color=colour
                    )
                    axes.text(*mean[:2], str(i), ha="center", va="center", weight="bold", color=INK)
                else:
                    axes.axhline(mean[0], color=colour)
                    axes.axhspan(mean[0] - reach, mean[0] + reach, color=colour, alpha=0.08)
        if is_plane:
            axes.set_aspect("equal", adjustable="datalim")

    def curve(axes: Any) -> None:
        axes.plot(log_likelihoods, marker=".")
        axes.set(xlabel="EM step", title=f"log-likelihood {log_likelihoods[-1]:.1f}")
        axes.locator_params(axis="x", integer=True)

    panels = [Panel(states, 3.9, 3.5, True)] + [Panel(curve, 3.6, 3.5, True)] * (len(log_likelihoods) > 0)
    return Picture(title or f"the data and {len(hmm.pi)} states", panels)
