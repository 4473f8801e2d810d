"""The arithmetic of a worked example, such as `0.8 × 0.4`, `(3/4, 1/4)` or a matrix, read as numbers."""

import re
from contextlib import suppress
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

GRAMMAR = r"""
?value: sum | "(" sum ("," sum)+ ")" | "\\begin{pmatrix}" sum (("&" | "\\\\") sum)* "\\end{pmatrix}"
?sum: product | sum "+" product -> add | sum _MINUS product -> subtract
?product: signed | product _TIMES signed -> multiply | product call -> multiply | product "/" signed -> divide
?signed: power | call | _MINUS signed -> negate
?power: atom | atom "^" atom
?call: "\\log" atom -> log | "\\max" "(" sum ("," sum)+ ")" -> max | "\\sqrt" atom -> sqrt
?atom: NUMBER -> number | "\\infty" -> infinity | "(" sum ")" | "{" sum "}" | _FRAC atom atom -> divide

NUMBER: /(\d{1,3}((,|\{,\})\d{3})+(?!\d)|\d+)(\.\d+)?( \\times 10\^\{-?\d+\})?/
_MINUS: "-" | "−"
_TIMES: "×" | "\\times" | "\\cdot"
_FRAC: /\\[dt]?frac/
BROKEN_LINE.2: /\\\\\s*&(\\q?quad)+/
%ignore BROKEN_LINE
%ignore " " | "\\left" | "\\right"
"""


class Number(NamedTuple):
    """A written number, or the result of some written arithmetic."""

    value: Any
    rounding: Any = 0
    """Half a unit in the last place of a decimal. In a sum these add up; other arithmetic is exact."""
    is_sum: bool = False

    def fits(self, computed: Any) -> bool:
        """Whether this is the computed number, to the digits written."""
        import sympy

        computed = sympy.sympify(computed, strict=True)
        if not (computed.is_finite and self.value.is_finite):
            return computed == self.value
        rounding = 0 if self.is_sum and computed.is_Rational else self.rounding  # exact terms add exactly
        return bool(abs(self.value - computed) <= rounding + abs(computed) / 10**10)


def leading_value(text: str) -> tuple[list[Number], int]:
    """The entries of the longest value with which the text begins, and its length; none, if there is none."""
    from lark import UnexpectedInput

    tokens = []
    with suppress(UnexpectedInput):  # the value ends, at the latest, where the words begin
        for token in _parser().lex(text):
            tokens.append(token)
    for token in reversed(tokens):
        with suppress(UnexpectedInput):
            tree = _parser().parse(text[: token.end_pos])
            return list(map(_evaluated, tree.children if tree.data == "value" else [tree])), token.end_pos
    return [], 0


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(GRAMMAR, start="value", parser="lalr", lexer="basic")


def _evaluated(tree: Any) -> Number:
    import sympy

    if tree.data == "number":
        decimal = Decimal(re.sub(r"[{,}]", "", tree.children[0]).replace(r" \times 10^", "e"))
        last_place = sympy.Integer(10) ** decimal.as_tuple().exponent
        return Number(sympy.Rational(str(decimal)), last_place / 2 if "." in tree.children[0] else 0)
    parts = list(map(_evaluated, tree.children))
    operations = {
        "add": sympy.Add,
        "subtract": lambda a, b: a - b,
        "negate": lambda a: -a,
        "multiply": sympy.Mul,
        "divide": lambda a, b: a / b,
        "power": sympy.Pow,
        "log": lambda a: sympy.log(a) if a else -sympy.oo,
        "max": sympy.Max,
        "sqrt": sympy.sqrt,
        "infinity": lambda: sympy.oo,
    }
    value = operations[tree.data](*(part.value for part in parts))
    if tree.data in ("add", "subtract", "negate"):
        return Number(value, sum(part.rounding for part in parts), len(parts) > 1 or parts[0].is_sum)
    return Number(value)
