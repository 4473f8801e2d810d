"""The trellis, read back from its picture and compared with an enumeration of the paths."""

import math
from itertools import product

import numpy as np
import pytest
from matplotlib.colors import to_hex

import pgmlib as pgm
from pgmlib import draw
from pgmlib.draw.diagram import TINT
from pgmlib.draw.picture import RED

PI, A, B = [0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], [[0.1, 0.4, 0.5], [0.6, 0.3, 0.1]]
MODEL, X = pgm.HMM(PI, A, pgm.Categorical(B)), [2, 0, 1, 0]


def weight(path):
    return (
        PI[path[0]]
        * math.prod(A[i][j] for i, j in zip(path, path[1:]))
        * math.prod(B[i][v] for i, v in zip(path, X))
    )


def best_to(t, state):
    return max(weight((*path, state)) for path in product((0, 1), repeat=t))


def cells(picture):
    """For each time and state: the weight written in it, whether it is blue, and whether it is ringed."""
    (axes,) = picture.figure.axes
    texts = [text.get_text().split("\n") for text in axes.texts if text.get_text()[:1] in ("H", "C")]
    nodes = [patch for patch in axes.patches if patch.get_zorder() == 3]
    return {
        divmod(n, 2): (
            [*map(float, text[1:])],
            to_hex(p.get_facecolor()) == TINT,
            to_hex(p.get_edgecolor()) == RED,
        )
        for n, (text, p) in enumerate(zip(texts, nodes, strict=True))
    }


def test_the_weights_and_the_best_path():
    best = max(product((0, 1), repeat=len(X)), key=weight)
    for (t, i), (written, is_blue, is_ringed) in cells(draw.trellis(MODEL, X, "HC", other=[0] * 4)).items():
        assert written == [pytest.approx(best_to(t, i), rel=5e-3)]
        assert (is_blue, is_ringed) == (best[t] == i, i == 0 and best[t] == 1)


@pytest.mark.parametrize("path", list(product((0, 1), repeat=len(X))))
def test_a_path_is_ringed_where_it_first_falls_behind(path):
    found = cells(draw.trellis(MODEL, X, "HC", other=path, show="path"))
    behind = [t for t in range(len(X)) if weight(path[: t + 1]) < best_to(t, path[t])]
    behind += [3] * (weight(path) < max(best_to(3, 0), best_to(3, 1)))
    assert [t for (t, _), (*_, is_ringed) in found.items() if is_ringed] == behind[:1]
    for (t, i), (written, is_blue, _) in found.items():
        assert (
            is_blue == (path[t] == i)
            and written == [pytest.approx(weight(path[: t + 1]), rel=5e-3)] * is_blue
        )


def test_a_blank_trellis_gives_nothing_away():
    rival = pgm.HMM(PI[::-1], A[::-1], pgm.Categorical(B[::-1]))
    assert repr(draw.trellis(MODEL, X, show="blank")) == repr(draw.trellis(rival, X, show="blank"))


def test_a_long_trellis_wraps_and_keeps_weights_too_small_for_a_float():
    picture = draw.trellis(pgm.HMM(PI, A, pgm.Gaussian([0, 1], [1, 1])), np.full(40, 10.0))
    texts = [text.get_text() for axes in picture.figure.axes for text in axes.texts]
    assert picture.figure.get_figwidth() < 8.1 and {f"t = {t}\nsees 10" for t in range(1, 41)} <= set(texts)
    log10 = (math.log(0.4 * 0.6**39) - 40 * (40.5 + math.log(2 * math.pi) / 2)) / math.log(10)
    assert f"probability {10 ** (log10 % 1):.3g}e{math.floor(log10)}" in picture.caption


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"states": "HCW"}, "2 states"),
        ({"symbols": "ab"}, "no name"),
        ({"other": [0, 2]}, "from 0 to 1"),
        ({"show": "path"}, "each of the 4 steps"),
        ({"show": "all"}, "show must be"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        draw.trellis(MODEL, X, **options)
