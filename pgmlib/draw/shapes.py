"""The sizes of texts, and the geometry of nodes and edges. All lengths are in inches.

A node is a box with round corners, given by its centre and its half-sizes. An edge is a Bézier curve, given
by its control points: two for a straight edge, three for a bent one and four for a loop.
"""

from functools import lru_cache
from math import comb
from typing import Any

import numpy as np

from pgmlib.arrays import Array, read_only

RADIUS = 0.18
BENDS = 0, *(sign * bend for bend in (0.15, 0.34, 0.5, 0.7, 1, 1.4, 1.9) for sign in (1, -1))


@lru_cache(4096)
def extent(text: str, size: float = 10) -> Array:
    """The width and height of a text at this point size. Rounding up hides the differences between platforms."""
    from matplotlib import cbook, font_manager, textpath

    font = font_manager.FontProperties(family="DejaVu Sans", size=size, math_fontfamily="dejavusans")
    width = height = 0.0
    for line in text.split("\n"):
        is_math = cbook.is_math_text(line)
        line = line if is_math else line.replace(r"\$", "$")
        w, h, _ = textpath.text_to_path.get_text_width_height_descent(line or " ", font, is_math)
        width, height = max(width, 1.03 * w), height + max(h, 1.22 * size)
    return read_only(np.ceil(np.array([width, height]) / 72 * 50) / 50)


def gap(points: Array, centres: Array, halves: Array) -> Array:
    """How far points lie outside nodes. The arguments broadcast."""
    return np.linalg.norm(np.maximum(np.abs(points - centres) - (halves - RADIUS), 0), axis=-1) - RADIUS


def unit_vector(vector: Array) -> Array:
    return vector / max(float(np.linalg.norm(vector)), 1e-9)


def left_of(vector: Array) -> Array:
    return unit_vector(np.array([-vector[1], vector[0]]))


def along(curve: Array, shares: Any) -> Array:
    """The points that lie at these shares, from 0 to 1, of the way along a curve."""
    s, n = np.asarray(shares, dtype=float)[..., None], len(curve) - 1
    return np.sum([comb(n, i) * s**i * (1 - s) ** (n - i) * curve[i] for i in range(n + 1)], axis=0)


def heading(curve: Array, share: float) -> Array:
    return unit_vector(along(np.diff(curve, axis=0), share))


def length(curve: Array) -> float:
    """The length of the control polygon, which is a little more than that of the curve."""
    return float(np.linalg.norm(np.diff(curve, axis=0), axis=1).sum())


def sampled(curve: Array) -> Array:
    """Points of a curve, close enough together that no text fits between two of them."""
    return along(curve, np.linspace(0, 1, 3 + int(length(curve) / 0.0713)))


def part(curve: Array, start: float, stop: float) -> Array:
    """The piece of a curve between two shares, by de Casteljau's construction."""
    pieces = []
    for i in range(len(curve)):
        points = curve
        for s in [start] * (len(curve) - 1 - i) + [stop] * i:
            points = (1 - s) * points[:-1] + s * points[1:]
        pieces.append(points[0])
    return np.array(pieces)


def edge(a: int, b: int, centres: Array, halves: Array, two_way: bool) -> tuple[Array, bool]:
    """The curve from the rim of node a to that of node b, and whether it misses the other nodes.

    It is straight if it can be, or else bent just enough, and away from the middle of the figure first.
    """
    start, stop, middle = centres[a], centres[b], centres.mean(axis=0)
    if a == b:
        away = unit_vector((start - middle) * [1, 0.2] + [0, 1e-6])
        tip, side = start + (1.33 * np.abs(away) @ halves[a] + 0.5) * away, 0.6 * left_of(away)
        curves = [np.array([start, tip + side, tip - side, stop])]
    else:
        side = left_of(stop - start)
        side *= -1 if not two_way and side @ (start + stop - 2 * middle) < -1e-9 else 1
        curves = [
            np.array([start, (start + stop) / 2 + 2 * bend * side, stop] if bend else [start, stop])
            for bend in ((0.25, 0.5) if two_way else BENDS)
            if abs(bend) <= max(0.5, np.linalg.norm(stop - start) / 3.13)
        ]
    near = (np.abs(centres - (start + stop) / 2) < np.abs(stop - start) / 2 + halves + 2).all(axis=1)
    near[[a, b]] = False
    hits = []
    for curve in curves:
        hits.append((gap(sampled(curve)[:, None], centres[near], halves[near]) < 0.0613).any(axis=0).sum())
        if not hits[-1]:
            break
    curve = curves[np.argmin(hits)]
    leaves, arrives = _rim(curve, start, halves[a]), 1 - _rim(curve[::-1], stop, halves[b])
    return part(curve, leaves, arrives), not min(hits)


def _rim(curve: Array, centre: Array, half: Array) -> float:
    """The share of a curve that lies inside the node at its start."""
    shares = np.linspace(0, 1, 201)
    gaps = gap(along(curve, shares), centre, half)
    i = int((gaps > 0).argmax())
    return float(np.interp(0, gaps[i - 1 : i + 1], shares[i - 1 : i + 1])) if i else 0.5


def stroke(curve: Array) -> Any:
    """A curve as a matplotlib path."""
    from matplotlib.path import Path

    step = {2: Path.LINETO, 3: Path.CURVE3, 4: Path.CURVE4}[len(curve)]
    return Path(curve, [Path.MOVETO] + [step] * (len(curve) - 1))


def outline(centre: Array, half: Array, square: bool) -> Any:
    """A box, or one with round corners (a circle, if the label is short), as a matplotlib path."""
    from matplotlib.path import Path

    signs = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])
    if square:
        return Path(centre + half * signs[[0, 1, 2, 3, 0]], closed=True)
    # The usual cubic for a quarter circle.
    arc = RADIUS * np.array([[1, 0], [1, 0.5523], [0.5523, 1], [0, 1]])
    points: list[Array] = []
    codes = []
    for sign in signs:
        corner = centre + sign * (half - RADIUS + arc[:: sign.prod()])
        is_joined = bool(points) and np.allclose(points[-1], corner[0])
        points += list(corner[int(is_joined) :])
        codes += [Path.LINETO] * (not is_joined) + [Path.CURVE4] * 3
    return Path([*points, points[0]], [Path.MOVETO, *codes[1:], Path.CLOSEPOLY])
