"""Factor graphs, with the messages that run on them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np

from pgmlib import Factor
from pgmlib.draw.diagram import name_of, network
from pgmlib.draw.layout import Places
from pgmlib.draw.picture import Picture, together
from pgmlib.factors.messages import Message
from pgmlib.graphs.nodes import Node

MAX_ENTRIES, MAX_LETTERS = 4, 24
SIDES = np.array([(0, 1), (0, -1), (-1, 0), (1, 0), (-0.7, 0.7), (0.7, 0.7), (-0.7, -0.7), (0.7, -0.7)])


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
    factors, footnotes = list(factors), []
    variables = dict.fromkeys(v for f in factors for v in f.scope)
    G = nx.empty_graph([*variables, *factors])
    G.add_edges_from((f, v) for f in factors for v in f.scope)
    if not all(G.has_edge(m.source, m.target) for m in messages):
        G, pos = nx.Graph((m.source, m.target) for m in messages), None
    if not all(v in variables or isinstance(v, Factor) for v in G):
        footnotes.append(
            "The factor graph has a cycle, so the messages ran on a junction tree, which is drawn in its place. "
            "Each box is a cluster of variables."
        )
    values = {(m.source, m.target): _value(m) for m in messages}
    if any("…" in value for value in values.values()):
        footnotes.append("A message with … is cut short; its .table has all of it.")
    picture = network(
        G,
        title,
        pos=None if pos is None else _among(factors, pos),
        observed=list(observed),
        squares=[v for v in G if v not in variables],
        labels={f: _label(f) for f in G if isinstance(f, Factor)},
        arrows=values,
        shown=shown,
        marked_edges=list(values)[shown - 1 : shown] if shown else (),
        unit=unit or (1 if values else 0.75),
    )
    caption = title or f"the factor graph of {', '.join(f.name for f in factors[:12])}"
    return together(picture, caption=caption, footnote=" ".join(footnotes))


def _label(f: Factor) -> str:
    """The tables of a Bayesian network are all called p, so each shows its node too."""
    is_table = f.name == "p" and f.scope and f._is_conditional
    return f"p({name_of(f.scope[-1])}{'|·' * (len(f.scope) > 1)})" if is_table else name_of(f.name)


def _value(message: Message) -> str:
    entries = [_entry(entry) for entry in message.table.ravel()[: MAX_ENTRIES + 1].tolist()]
    return "\n".join(entries if len(entries) <= MAX_ENTRIES else [*entries[: MAX_ENTRIES - 1], "…"])


def _entry(value: Any) -> str:
    """A float to three digits, and a fraction or a formula as it is, unless it is very long."""
    if isinstance(value, float):
        return f"{value + 0:.3g}"
    text = name_of(value)
    return text if len(text) <= MAX_LETTERS else text[: MAX_LETTERS - 1] + "…"


def _among(factors: list[Factor], pos: Mapping[Node, tuple[float, float]]) -> Places:
    """A factor goes to the middle of its variables, or, if it has only one, to that one's emptiest side."""
    places = {v: pos[v] for f in factors for v in f.scope if v in pos}
    if missing := [v for f in factors for v in f.scope if v not in pos]:
        raise ValueError(f"pos gives no place for {missing[0]!r}")
    for f in sorted(factors, key=lambda f: len(f.scope) < 2):
        spots = np.mean([pos[v] for v in f.scope] or [(0, 0)], axis=0) + (
            SIDES if len(f.scope) < 2 else [(0, 0)]
        )
        room = np.linalg.norm(spots[:, None] - np.array([*places.values()] or [(0, 0)]), axis=2).min(axis=1)
        x, y = spots[np.minimum(room.round(2), 0.9).argmax()]
        places[f] = pos[f.name] if f.name in pos and f.name not in places else (x, y)
    return places
