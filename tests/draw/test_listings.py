"""`draw.source` shows the code that runs."""

import ast
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import pgmlib as pgm
from pgmlib import draw
from pgmlib.draw import layout


def fenced():
    """```"""


def test_a_function_and_its_helpers():
    code = repr(draw.source(layout.layout, "_layers", "picture.chart", "Picture.figure"))
    assert [node.name for node in ast.parse(code).body] == ["layout", "_layers", "chart", "figure"]
    assert all(piece in Path(layout.__file__).read_text("utf-8") for piece in code.split("\n\n\n")[:2])


def test_a_helper_alone():
    assert draw.source("_layers", of=layout.layout) == draw.source(layout._layers)


@pytest.mark.parametrize("function", [pgm.sum_product, pgm.Factor, fenced])
def test_it_is_one_block_of_python(function):
    listing = draw.source(function)
    (block,) = MarkdownIt().parse(listing._repr_markdown_())
    assert (block.info, block.content) == ("python", f"{listing}\n")


def test_a_compiled_function_shows_its_python():
    import numba

    assert repr(draw.source(numba.njit(fenced))) == repr(draw.source(fenced))


@pytest.mark.parametrize(
    "items, cause",
    [([pgm.dag, "nothing"], "no 'nothing' in pgmlib"), (["dag"], "function first"), ([len], "Python")],
)
def test_what_has_no_source_is_named(items, cause):
    with pytest.raises(ValueError, match=cause):
        draw.source(*items)
