"""An upper bound, as a formula in n. The grammar builds a SymPy expression; no text is handed to SymPy."""

import operator
import re
from functools import cache
from typing import Any, NamedTuple

from pgmlib.workbook.answers.grammar import Grammar, tidied
from pgmlib.workbook.answers.kind import Kind
from pgmlib.workbook.answers.notation import Unreadable

MAX_SIGNS = 30  # operators and functions in one formula

_RULES = r"""
    answer: [RELATION] sum ("=" sum)* _TAIL?
    ?sum: term | sum _PLUS term -> add | sum _MINUS term -> subtract
    ?term: run | term _TIMES run -> multiply | term _OVER power -> divide | _MINUS run -> negate
    ?run: power | run factor -> multiply | run? _bare -> bare
    _bare: FUNCTION leaf
    ?factor: power
    ?power: atom | atom _TO exponent -> power | atom RAISED -> power
    ?exponent: atom | _MINUS atom -> negate
    ?atom: leaf | _OPEN sum _CLOSE | FUNCTION _OPEN sum ("," sum)? _CLOSE -> call
        | "⌈" sum "⌉" -> ceiling | "⌊" sum "⌋" -> floor | _LINEAR -> linear
    leaf: N | NUMBER
    N: /(?<![a-z]{4})n(?![a-z])|n(?=log|sqrt)/
    NUMBER: /(?<![\dn)] )(?<![\dn).])(?<!\d,)(?:\d{1,12}(?:\.\d{1,12}|,\d\d?)?(?!\d)|\b(?:one|two|three)\b)/
    FUNCTION: /sqrt|log(?:_?2|_\{2\})?(?= ?[(n{])|lg|ln|ceil(?:ing)?|floor|min|max|(?:big[- ]?)?(?:o|theta|θ)(?= ?\()/
    RAISED: /squared|cubed/
    RELATION: /<=?|=|(?:strictly )?less than(?! or)|less than or equal to|at most|no more than|equals?(?: to)?/
    _PLUS: /\+|\bplus\b/
    _MINUS: /-|\bminus\b/
    _TIMES: /\*(?!\*)|\btimes\b/
    _OVER: /\/|\bover\b|\bdivided by\b/
    _TO: /\^|\*\*/
    _LINEAR: /\blinear(?: in n)?\b/
    _TAIL: /,? ?for (?:all |any |every )?n ?>=? ?[12]\b/
        | /is (?:an upper bound|a bound|better|tighter|enough)|works|suffices|<< ?n\^\{?2\}?/
"""
_LEAD = r"""an? its upper bound(?:ed)? above by on of for be exactly namely in fact (?:tree-?\s?)?width
    (?:tw|w|tree-?\s?width)(?:\s?\(\s?g[\w{}*,\s]*\))? (?:n\s?(?:[x*]|-?by-?)\s?n\s)?grid graph"""


class Bound(NamedTuple):
    """A claimed bound. In its formula O(f) is c f, where c is a constant that may be as large as is needed."""

    formula: Any
    strict: bool = False
    also: tuple["Bound", ...] = ()
    """Other bounds that the same answer states."""


@cache
def symbols() -> tuple[Any, Any]:
    """n and c."""
    import sympy

    return sympy.Symbol("n", integer=True, positive=True), sympy.Symbol("c", positive=True)


@cache
def _grammar() -> Grammar:
    import sympy as sp

    n, c = symbols()
    words = {"n": n, "one": sp.S(1), "two": sp.S(2), "three": sp.S(3), "squared": sp.S(2), "cubed": sp.S(3)}
    functions = {
        "sqrt": sp.sqrt,
        "ln": sp.log,
        "ceil": sp.ceiling,
        "floor": sp.floor,
        "min": sp.Min,
        "max": sp.Max,
    }
    functions |= dict.fromkeys(["log", "lg"], lambda x: sp.log(x, 2))

    def call(name: str, *parts: Any) -> Any:
        key = next((key for key in functions if name.lower().startswith(key)), None)
        if (len(parts) == 2) != (key in ("min", "max")) or not all(
            part.subs({n: 2, c: 1}).is_real for part in parts
        ):
            raise Unreadable(f"what {name} is applied to makes no sense")
        return functions[key](*parts) if key else c * parts[0]

    def power(base: Any, exponent: Any) -> Any:
        exponent = words[exponent.lower()] if isinstance(exponent, str) else exponent
        size = abs(exponent.subs({n: 100, c: 1}))
        if not size.is_finite or size > (10 if exponent.is_number else 200 * base.is_Atom):
            raise Unreadable("a power in it is too large")
        return base**exponent

    def answer(relation: str | None, first: Any, *others: Any) -> Bound:
        if not all(formula.subs({n: 2, c: 1}).is_real for formula in (first, *others)):
            raise Unreadable("its value at n = 2 is not a number")
        strict = bool(re.fullmatch("(?i)<|.*less than", relation or ""))
        return Bound(first, strict, tuple(Bound(other, strict) for other in others if not other.has(c)))

    return Grammar(
        _RULES,
        _LEAD,
        answer=answer,
        add=operator.add,
        subtract=operator.sub,
        multiply=operator.mul,
        divide=operator.truediv,
        negate=operator.neg,
        power=power,
        call=call,
        bare=lambda *parts: sp.Mul(*parts[:-2], call(*parts[-2:])),
        ceiling=sp.ceiling,
        floor=sp.floor,
        linear=lambda: c * n,
        leaf=lambda text: words.get(text.lower()) or sp.Rational(text.replace(",", ".")),
    )


def _read(text: str) -> Bound:
    text = tidied(text)
    for run in re.findall(r"(?i)(?:[-+*/^(){}\d. n⌈⌉⌊⌋]|sqrt|log|ln|lg|ceil|floor|squared|cubed)+", text):
        if (
            len(re.findall(r"[-+*/^({n⌈⌊]", run)) > MAX_SIGNS
            or len(re.findall(r"\^|\*\*|squared|cubed", run)) > 4
        ):
            raise Unreadable("its formula is too long")
    bound, reason = _grammar().read(text)
    restated = [
        other
        for other in _grammar().offered(re.sub(r"<<[^.,;]*", "", reason))
        if other.formula.has(symbols()[0])
    ]
    return bound._replace(also=(*bound.also, *restated[:3]))


def written(bound: Bound) -> str:
    """The formula as a student would write it."""
    import sympy as sp

    c = symbols()[1]
    formula = bound.formula.replace(
        lambda part: part.is_Mul and c in part.args, lambda part: sp.Function("O")(part / c)
    )
    text = str(formula.subs(c, sp.Function("O")(1))).replace("**", "^").replace("log", "ln")
    return re.sub(r"ln(\([^()]*\))/ln\(2\)", r"log\1", text).replace("*", " ")


BOUND = Kind(
    _read,
    lambda bound: f"tree-width {'<' if bound.strict else '≤'} {written(bound)}",
    "a formula in n, such as n^3 + 1 or O(n^3)",
    lambda a, b: a.strict == b.strict and (a.formula - b.formula).expand() == 0,
)
