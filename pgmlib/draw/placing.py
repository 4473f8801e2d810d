"""Finding room for every text of a diagram.

Each label has a few places where it could stand, and takes the first that is free. When some label finds
none, or two nodes touch, the whole diagram is stretched, step by step, until there is room.
"""

from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from pgmlib.arrays import Array
from pgmlib.draw import shapes

# The odd last digits keep a layout of round numbers off every threshold, so that all processors agree.
NODE_ROOM, TEXT_ROOM, LINE_ROOM, RIM_ROOM = 0.2013, 0.1213, 0.0513, 0.0413
STRETCH = 1.12
# The most steps of stretching that are spent on a crossed line, and on an overlap.
PATIENCE, MAX_STEPS = 4, 30
SHARES = 0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82
ANGLES = np.radians([90, 270, 0, 180, 45, 315, 135, 225, 68, 292, 112, 248, 22, 338, 158, 202])
Kind = Literal["on", "along", "against", "near"]


class Label(NamedTuple):
    """A text that stands on an edge, beside an arrow along (or against) an edge, or near a node."""

    kind: Kind
    owner: int
    """The number of its edge or node."""
    half: Array


class Plan(NamedTuple):
    """Where everything goes."""

    centres: Array
    curves: list[Array]
    spots: list[Array]
    """For each label: the centre of its text, and then the tail and the tip of its arrow, if it has one."""
    overlap: int
    """How deeply texts and nodes run into each other, in hundredths of an inch."""
    crossings: int
    """How often a line runs through a text or a node."""

    @property
    def faults(self) -> tuple[int, int]:
        return self.overlap, self.crossings

    @property
    def width(self) -> float:
        return float(np.ptp(self.centres[:, 0]))


def arrange(
    centres: Array, halves: Array, edges: Sequence[tuple[int, int, bool]], labels: Sequence[Label]
) -> Plan:
    """The least stretched plan with the fewest faults. An edge is its two nodes, and whether it has a twin."""

    @cache
    def stretched(x: int, y: int) -> Plan:
        return _plan(centres * [STRETCH**x, STRETCH**y], halves, edges, labels)

    clear = next((n for n in range(MAX_STEPS) if not stretched(n, n).overlap), MAX_STEPS)
    if labels and stretched(clear, clear).crossings:
        clear = min(range(clear, clear + PATIENCE), key=lambda n: stretched(n, n).faults)
    x = y = clear
    while True:  # give back what one direction did not need
        smaller = [(x - 1, y), (x, y - 1)][:: 1 if x >= y else -1]
        steps = next(
            (s for s in smaller if min(s) >= 0 and stretched(*s).faults <= stretched(x, y).faults), None
        )
        if steps is None:
            return stretched(x, y)
        x, y = steps


def _plan(
    centres: Array, halves: Array, edges: Sequence[tuple[int, int, bool]], labels: Sequence[Label]
) -> Plan:
    routes = [shapes.edge(a, b, centres, halves, two_way) for a, b, two_way in edges]
    curves, crossings = [curve for curve, _ in routes], sum(not is_clear for _, is_clear in routes)
    apart = shapes.gap(centres[:, None], centres, halves[:, None] + halves - shapes.RADIUS) - shapes.RADIUS
    overlap = int(np.triu(_hundredths(NODE_ROOM - apart), 1).sum())

    lines = [shapes.sampled(curve) for curve in curves]
    points, owners = (
        np.concatenate([np.empty((0, 2)), *lines]),
        np.repeat(range(len(lines)), [*map(len, lines)]),
    )
    boxes, sizes, spots = centres, halves, []
    for label in labels:
        choices = _choices(label, centres, halves, curves)
        texts = choices[:, :1]
        rooms = np.full(len(boxes), TEXT_ROOM)
        if label.kind != "on":  # which needs some of its edge to show on either side
            rooms[: len(centres)] = RIM_ROOM
        depths = _hundredths(rooms + (label.half + sizes - np.abs(texts - boxes)).min(axis=2)).sum(axis=1)
        low, high = (
            texts.min(axis=(0, 1)) - label.half - LINE_ROOM,
            texts.max(axis=(0, 1)) + label.half + LINE_ROOM,
        )
        near = np.flatnonzero((points[:, 0] > low[0]) & (points[:, 0] < high[0]))
        near = near[(points[near, 1] > low[1]) & (points[near, 1] < high[1])]
        struck = (np.abs(texts - points[near]) < label.half + LINE_ROOM).all(axis=2)
        own = {label.owner} if label.kind == "on" else set()
        crossed = np.array([len(set(owners[near[row]].tolist()) - own) for row in struck])
        if label.kind == "near":  # a note that lies closer to another node would be read as that node's
            distances = shapes.gap(texts, centres, halves + label.half)
            crossed += (distances < distances[:, [label.owner]] + 0.0513).sum(axis=1) > 1
        i = np.lexsort([crossed, depths])[0]
        overlap, crossings = overlap + int(depths[i]), crossings + int(crossed[i])
        spots.append(choices[i])
        boxes, sizes = np.vstack([boxes, texts[i]]), np.vstack([sizes, label.half])
        if len(choices[i]) > 1:  # later texts keep off this arrow too
            points = np.vstack([points, shapes.along(choices[i][1:], np.linspace(0, 1, 6))])
            owners = np.append(owners, [-len(spots)] * 6)
    return Plan(centres, curves, spots, overlap, crossings)


def _hundredths(depths: Array) -> Array:
    return np.ceil(100 * np.maximum(depths, 0)).astype(int)


def _choices(label: Label, centres: Array, halves: Array, curves: list[Array]) -> Array:
    """The places that a label could take, best first."""
    if label.kind == "near":
        sides = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
        reach = label.half + halves[label.owner] + RIM_ROOM + 0.01
        return (centres[label.owner] + reach * sides / np.abs(sides).max(axis=1, keepdims=True))[:, None]
    curve = curves[label.owner][:: -1 if label.kind == "against" else 1]
    if label.kind == "on":
        return shapes.along(curve, SHARES)[:, None]
    choices = []
    for point, share in zip(shapes.along(curve, SHARES), SHARES[:5]):
        ahead = shapes.heading(curve, share)
        left = shapes.left_of(ahead)
        reach = min(0.2, 0.8 * min(share, 1 - share) * shapes.length(curve))
        text = point + (0.15 + np.abs(left) @ label.half) * left
        choices.append([text, point + 0.08 * left - reach * ahead, point + 0.08 * left + reach * ahead])
    return np.array(choices)
