"""Comparing a written example with a computation. tests/notebooks/ does it to the real solutions."""

from fractions import Fraction
from math import inf, log, nan, sqrt

import pytest

from pgmlib.workbook import bold, compare, compare_table
from pgmlib.workbook.examples import cells_in, values_in


def agrees(entries):
    return all(entry.agrees for entry in entries)


@pytest.mark.parametrize(
    "written, right, wrong",
    [
        ("$0.31$, and", 0.3149, 0.3151),
        ("$0.310$", 0.3104, 0.3149),
        ("7,220 operations", 7220, 7),
        ("3.", 3, 3.1),
        ("$-1355.3$", -1355.31, 1355.31),
        (r"1.4 \times 10^{-7}", 1.3824e-7, 1.3824e-8),
        (r"\frac{2/9}{2/9 + 1/4} = \frac{8}{17}", Fraction(8, 17), 0.4706),
        (r"$1 / \sqrt{3}$", 1 / sqrt(3), 0.577),
        (r"0.4 \max(0.1 \times 0.6, 0.2 \cdot 0.4) = 0.032", 0.032, 0.024),
        (r"\log 0.32 = −1.14", log(0.32), -1.14),
        ("−1.139 − 0.511 = −1.650", log(0.32) + log(0.6), -1.652),
        ("0.1 + 0.8", Fraction(9, 10), 1),
        (r"\log 0 = -\infty", -inf, nan),
        ("(3 + 2, 1 + 3) = (5, 4)", [5, 4], [4, 5]),
        ("(5, 4)", [5, 4], [5]),
        (r"\begin{pmatrix} 3/2 & -1 \\ 0 & 2 \end{pmatrix}", [[1.5, -1], [0, 2]], [[1.5, 0], [-1, 2]]),
        ("$(0.9, 0.1)$ and $(0.2, 0.8)$.", [[0.9, 0.1], [0.2, 0.8]], [0.9, 0.1, 0.2, 0.8, 1]),
        ("$B - E$, and", "B-E", "B-D"),
        ("ABE.", "ABE", "AB"),
    ],
)
def test_a_value_agrees_to_the_digits_written(written, right, wrong):
    assert agrees(values_in(f"So $r_2$ is {written}", {"r_2 is": right}))
    assert not agrees(values_in(f"So $r_2$ is {written}", {"r_2 is": wrong}))


@pytest.mark.parametrize(
    "text", ["r = 1 + 2 = 4", "r = 2 + 2 = 3", "r = 4, and again r = 5", "s = 4", "far = 4", "r = x, not 4"]
)
def test_the_right_number_somewhere_is_not_enough(text):
    assert not agrees(values_in(text, {"r =": 4}))


TABLE = r"""
| day | weather | best |
|---|---|---|
| 1 | | **0.8 × 0.4 = 0.32** |
| 2 | $A \perp B \mid C$ | (1, 2) |
"""
ROWS = [(1, "", bold(0.32)), (2, "A ⊥ B | C", [1, 2])]


@pytest.mark.parametrize(
    "old, new",
    [
        ("**", ""),
        ("(1, 2)", "**(1, 2)**"),
        ("0.8", "0.7"),
        (r"\mid C", ""),
        ("| |", "| hot |"),
        ("| 2 |", "| 2 or 3 |"),
    ],
)
def test_a_table_is_compared_cell_by_cell(old, new):
    assert agrees(cells_in(TABLE, "weather", ROWS))
    assert not agrees(cells_in(TABLE.replace(old, new), "weather", ROWS))


@pytest.mark.parametrize("rows", [ROWS[:1], ROWS[::-1], ROWS * 2, [row[:2] for row in ROWS]])
def test_a_table_needs_all_its_rows_and_columns_in_order(rows):
    assert not agrees(cells_in(TABLE, "weather", rows))


def test_a_disagreement_names_the_place_and_both_values():
    assert "agrees with the written entry in 4.4" in repr(compare("4.4", {"r_2 =": 0.31}))
    with pytest.raises(
        AssertionError, match="after “r_2 =”, the text has 0.31, but the computation gives 0.5"
    ):
        compare("4.4", {"r_2 =": 0.5})
    with pytest.raises(ValueError, match="heading of one table"):
        compare_table("4.4", "no such heading", [])
    with pytest.raises(ValueError, match="no question"):
        compare("primer 9", {})
