"""Pictures of hidden Markov models: trellises, and fitted states."""

import math
from collections.abc import Iterable, Sequence
from decimal import Context
from fractions import Fraction
from itertools import pairwise, product
from typing import Any, Literal

import networkx as nx
import numpy as np

from pgmlib import HMM, Categorical, Factor, Gaussian, forward_backward, hmm_factors, max_sum
from pgmlib.arrays import Array
from pgmlib.draw.diagram import Edge, name_of, network
from pgmlib.draw.picture import CYCLE, INK, PAGE, Panel, Picture, together
from pgmlib.draw.shapes import extent
from pgmlib.hmm.model import observations

MAX_STEPS = 40
Cell = tuple[int, int]  # a time and a state


def trellis(
    hmm: HMM,
    x: Any,
    states: Sequence[str] | None = None,
    symbols: Sequence[Any] | None = None,
    other: Sequence[int] = (),
    show: Literal["weights", "pointers", "path", "blank"] = "weights",
    title: str | None = None,
) -> Picture:
    """A column of states for each observation. A long trellis goes on in further rows.

    With `show="weights"` this is Viterbi's table: each state holds the weight of the best path to it, and
    points back along that path. The best path is blue, and an `other` path is ringed in red where it differs.
    `"pointers"` leaves out the weights. `"path"` shows only the `other` path with its weight so far, ringed
    where it first falls behind. `"blank"` shows every move, and gives nothing away.
    """
    x, other = observations(hmm, x), list(other)
    T, M = len(x), len(hmm.pi)
    names = [f"state {i}" for i in range(M)] if states is None else list(map(name_of, states))
    if T > MAX_STEPS:
        raise ValueError(f"a trellis shows at most {MAX_STEPS} steps, not {T}")
    if len(names) != M:
        raise ValueError(f"the model has {M} states, but {len(names)} are named")
    if len(other) > T or not set(other) <= set(range(M)) or (show == "path" and len(other) < T):
        raise ValueError(f"the other path must give a state from 0 to {M - 1} for each of the {T} steps")

    moves: list[tuple[Cell, Cell]] = []
    weights: dict[Cell, Fraction] = {}
    path: list[int] = []
    flagged: list[Cell] = []
    if show == "blank":
        heading, moves = "", [((t - 1, i), (t, j)) for t, i, j in product(range(1, T), range(M), range(M))]
    elif show == "path":
        heading, path, moves = "your path, with its weight so far", other, list(pairwise(enumerate(other)))
        weights, flagged = _along(hmm, x, other)
    elif show in ("weights", "pointers"):
        best = max_sum(_exact_factors(hmm, x), root=f"z{T}")
        heading = f"back-pointers; the best path has probability {_short(best.value)}"
        table, A = _best_weights(hmm, x), Factor("ij", hmm.A).exact().table
        path = [best.assignment[f"z{t + 1}"] for t in range(T)]
        for t, j in product(range(1, T), range(M)):
            came_from = path[t - 1] if path[t] == j else int((table[t - 1] * A[:, j]).argmax())
            moves += [((t, j), (t - 1, came_from))] if table[t, j] else []
        weights = {(t, i): table[t, i] for t, i in product(range(T), range(M)) if show == "weights"}
        flagged = [(t, i) for t, i in enumerate(other) if i != path[t]]
    else:
        raise ValueError(f'show must be "weights", "pointers", "path" or "blank", not {show!r}')

    labels: dict[Any, str] = {(t, i): names[i] for t, i in product(range(T), range(M))}
    labels |= {(t, i): f"{names[i]}\n{_short(weight)}" for (t, i), weight in weights.items()}
    labels |= {(t, -1): f"t = {t + 1}\nsees {_seen(hmm, x[t], symbols)}" for t in range(T)}
    across = max(extent(text)[0] for text in labels.values()) + (0.55 if weights or show == "blank" else 0.4)
    down, title = 0.85 if weights or show == "blank" else 0.72, heading if title is None else title
    marked_edges: list[Edge] = list(pairwise(enumerate(path)))

    def row(times: range) -> Picture:
        G = nx.empty_graph(product(times, range(-1, M)), nx.DiGraph)
        G.add_edges_from((a, b) for a, b in moves if a in G and b in G)
        return network(
            G,
            "" if times.start else title,
            pos={(t, i): (across * t, min(-down * i, 0.7)) for t, i in G},
            labels=labels,
            bare=[(t, -1) for t in times],
            marked=list(enumerate(path)),
            flagged=flagged,
            marked_edges=marked_edges,
            unit=1,
        )

    rows = _rows(T, max(2, int(PAGE / across)))
    footnote = "Each row begins with the last column of the row above." * (len(rows) > 1)
    return together(*map(row, rows), columns=1, caption=title or "a blank trellis", footnote=footnote)


def _rows(T: int, most: int) -> list[range]:
    """The times of each row: about equally many, and at most `most`. Neighbouring rows share a time."""
    count = max(1, math.ceil((T - 1) / (most - 1)))
    return [range(a, b + 1) for a, b in pairwise(math.ceil(r * (T - 1) / count) for r in range(count + 1))]


def _exact_factors(hmm: HMM, x: Array, end: bool = True) -> list[Factor]:
    return [f.exact() for f in hmm_factors(hmm, x) if end or f.name != "end"]


def _best_weights(hmm: HMM, x: Array) -> Array:
    """What z_t has heard from the left and from its own observation is the weight of the best path to it."""
    heard = max_sum(_exact_factors(hmm, x, end=False), root=f"z{len(x)}").messages
    return np.array(
        [np.prod([m.weights for m in heard if m.target == f"z{t + 1}"], axis=0) for t in range(len(x))]
    )


def _along(hmm: HMM, x: Array, path: list[int]) -> tuple[dict[Cell, Fraction], list[Cell]]:
    """A path's weight at each time, and the cell (if any) where it first does worse than another path."""
    state = {f"z{t + 1}": i for t, i in enumerate(path)}
    weights, weight = {}, Fraction(1)
    for f in _exact_factors(hmm, x):  # in the order of time
        weight *= f.table[tuple(state[str(z)] for z in f.scope)]
        if f.name != "end":
            t = list(state).index(str(f.scope[-1]))
            weights[t, path[t]] = weight
    table = _best_weights(hmm, x)
    behind = [cell for cell in weights if weights[cell] < table[cell]]
    return weights, (behind or list(weights)[-1:])[: int(weight < max_sum(_exact_factors(hmm, x)).value)]


def _seen(hmm: HMM, observation: Array, symbols: Sequence[Any] | None) -> str:
    if isinstance(hmm.emission, Categorical):
        if symbols is not None and len(symbols) <= observation:
            raise ValueError(f"symbols has no name for the observation {observation}")
        return name_of(int(observation) if symbols is None else symbols[int(observation)])
    values = [f"{value + 0:.3g}" for value in np.ravel(observation)]
    return ", ".join(values if len(values) < 3 else [values[0], "…"])


def _short(weight: Any) -> str:
    """Three digits, even of a weight that is too small for a float."""
    rounded = Context(prec=3).divide(*Fraction(weight).as_integer_ratio()).normalize()
    return f"{rounded:f}" if -5 < rounded.adjusted() < 3 else f"{rounded:e}"


def fit(
    hmm: HMM, sequences: Iterable[Any], log_likelihoods: Sequence[float] = (), title: str = ""
) -> Picture:
    """Data coloured by likeliest state, with each Gaussian's mean and two deviations; and a likelihood curve.

    Data of two or more dimensions are shown in their first two; otherwise the first sequence, against time.
    """
    data = [observations(hmm, x) for x in sequences]
    if not data:
        raise ValueError("there is no sequence to draw")
    is_plane = data[0].ndim == 2 and data[0].shape[1] > 1
    footnote = ""
    if is_plane and data[0].shape[1] > 2:
        footnote = f"Only the first two of the {data[0].shape[1]} coordinates are shown."
    elif not is_plane and len(data) > 1:
        data, footnote = data[:1], f"Only the first of the {len(data)} sequences is shown."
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
                else:
                    axes.axhline(mean[0], color=colour)
                    axes.axhspan(mean[0] - reach, mean[0] + reach, color=colour, alpha=0.08)
        if is_plane:
            axes.set_aspect("equal", adjustable="datalim")
        if is_plane and isinstance(hmm.emission, Gaussian):
            for centre, numbers in _crowds(hmm.emission.mu[:, :2], axes.dataLim.size.max() / 12):
                axes.text(*centre, numbers, ha="center", va="center", weight="bold", color=INK)

    def curve(axes: Any) -> None:
        axes.plot(log_likelihoods, marker=".")
        axes.set(xlabel="EM step", title=f"log-likelihood {log_likelihoods[-1]:.1f}")
        axes.locator_params(axis="x", integer=True)

    panels = [Panel(states, 3.9, 3.5, True)] + [Panel(curve, 3.6, 3.5, True)] * (len(log_likelihoods) > 0)
    return Picture(title or f"the data and {len(hmm.pi)} states", panels, footnote=footnote)


def _crowds(means: Array, room: float) -> list[tuple[Array, str]]:
    """Where to write the states' numbers. Means that lie within `room` of each other share one label."""
    close = nx.Graph(np.abs(means[:, None] - means).max(axis=2) <= room)
    groups = [sorted(group) for group in nx.connected_components(close)]
    return [(means[group].mean(axis=0), ",".join(map(str, group))) for group in groups]
