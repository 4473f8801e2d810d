"""Formulas in n, as typed for question 3.1.4. Python's parser builds the tree; nothing is executed."""

import ast
import math
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from pgmlib.workbook.answers.notation import Unreadable

_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt, "log": math.log2, "lg": math.log2, "ln": math.log, "ceil": math.ceil, "floor": math.floor,
}  # fmt: skip
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Pow: math.pow,
}  # fmt: skip
_NAMES = "|".join(_FUNCTIONS)
_ATOM = r"\d+(?:\.\d+)?|n(?![a-z])"
_TOKEN = rf"{_ATOM}|{_NAMES}|o(?= ?\()|[-+*/^()]"
_SUBJECT = (
    r"(?:(?:the|an?|its|upper|bound|on|tree-? ?width|width|tw|w|of|grid|is|by|bounded)\b[ :]*|\(g\w*\) ?)*"
)
_AT_MOST = r"<=?|at most|no more than|less than or equal to|less than|bounded (?:above )?by|bound is"
MAX_LENGTH = 120


class Bound(NamedTuple):
    """A claimed upper bound. `formula` is None for words that only a person can judge."""

    formula: str | None
    strict: bool = False
    big_o: bool = False

    def at(self, n: float) -> float:
        """Its value in floats, so that no formula takes long. A logarithm with no base is given base 2."""
        try:
            return _value(_tree(self.formula or ""), float(n))
        except OverflowError:
            return math.inf
        except (ValueError, ZeroDivisionError):
            return math.nan

    def line(self) -> tuple[Fraction, Fraction] | None:
        """(a, b) if the formula is plainly a n + b."""
        return _line(_tree(self.formula or ""))


def read_bound(text: str) -> Bound:
    text = text.lower().replace("**", "^").translate(str.maketrans("{}[]", "()()"))
    text = re.sub(
        r"\bn ?(?:x|-?by-?) ?n\b|n ?\* ?n(?= grid)|\bfor (?:all |any |every )?n ?>=? ?\d+,?", " ", text
    )
    text = re.sub(r"\b(?:big-?)?(?:theta|θ)|big-?o\b", "o", re.sub(r"log_?\(?2\)?(?= ?[(n])", "log", text))
    text = re.sub(r"^linear(?: in n)?\b", "o(n)", " ".join(text.split())).replace("n squared", "n^2")
    formula = rf"((?:(?:{_TOKEN}) ?){{1,{MAX_LENGTH}}})"
    match = re.match(rf"{_SUBJECT}({_AT_MOST}|=)? ?{formula}", text) or re.search(
        rf"(?<!<)({_AT_MOST}) ?{formula}", text
    )
    rest = text[match.end() :] if match else text
    goes_on = (
        r"\w|!|_"
        if match and not match[2].endswith((" ", " ("))
        else r"(?:times|plus|minus|over|divided|cubed|to|is (?:trivial|too|not)|[a-z])\b"
    )
    if not match or re.match(goes_on, rest):
        if len(re.findall(r"\b[a-z]{2,} ", text + " ")) >= 2 or re.fullmatch(
            r"[-+*/^()!\w ]{0,20}n[-+*/^()!\d ]*", text
        ):
            return Bound(None)
        raise Unreadable("it holds no formula in n")
    written = re.sub(r"[-( ]+$", "", match[2]) if rest else match[2].strip()  # a remark may open with ( or -
    big_o = re.fullmatch(r"o ?\((.*)\)", written)
    bound = Bound(_python(big_o[1] if big_o else written), match[1] in ("<", "less than"), bool(big_o))
    if not math.isfinite(bound.at(2)):
        raise Unreadable("its value at n = 2 is too large, or is not a number")
    return bound


def _python(formula: str) -> str:
    """Write out what a reader takes for granted: `2n log n` is `2*n*log(n)`."""
    formula = re.sub(rf"({_NAMES}) ?({_ATOM})", r"\1(\2)", formula)
    formula = re.sub(r"(?:(?<=[\d)])|(?<=n)(?<!ln)) ?(?=[a-z(])", "*", formula).replace("^", "**")
    try:
        if len(formula) <= MAX_LENGTH:
            tree = _tree(formula)
            _value(tree, math.nan)
            return ast.unparse(tree)
    except OverflowError:
        raise Unreadable("a number in it is too large") from None
    except (SyntaxError, KeyError, ZeroDivisionError):
        pass
    except ValueError:  # as from ceil(nan): the form is sound
        return formula
    raise Unreadable("its formula is malformed or too long")


def _tree(formula: str) -> ast.expr:
    return ast.parse(formula.strip(), mode="eval").body


def _value(node: ast.expr, n: float) -> float:
    match node:
        case ast.Constant(int() | float() as number):
            return float(number)
        case ast.Name("n"):
            return n
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, inner):
            return -_value(inner, n) if isinstance(sign, ast.USub) else _value(inner, n)
        case ast.BinOp(left, sign, right):
            return _OPERATORS[type(sign)](_value(left, n), _value(right, n))
        case ast.Call(ast.Name(name), [inner]):
            return float(_FUNCTIONS[name](_value(inner, n)))
    raise SyntaxError


def _line(node: ast.expr) -> tuple[Fraction, Fraction] | None:
    if not any(isinstance(part, ast.Name) and part.id == "n" for part in ast.walk(node)):
        return Fraction(0), Fraction(str(_value(node, 0)))
    match node:
        case ast.Name():
            return Fraction(1), Fraction(0)
        case ast.BinOp(left, sign, right) if (first := _line(left)) and (second := _line(right)):
            (a, b), (c, d) = first, second
            match sign:
                case ast.Add() | ast.Sub():
                    return _OPERATORS[type(sign)](a, c), _OPERATORS[type(sign)](b, d)
                case ast.Mult() if not a * c:
                    return a * d + b * c, b * d
                case ast.Div() if not c:
                    return a / d, b / d
                case ast.Pow() if not c and d == 1:
                    return first
    return None
