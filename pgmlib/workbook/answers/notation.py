"""From what people type or paste (LaTeX, Markdown, Unicode signs, Python objects) to plain text."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import networkx as nx
import numpy as np

from pgmlib.graphs.nodes import in_order


class Unreadable(ValueError):
    """An answer that cannot be read. The message says what stood in the way."""


_COMMANDS = {
    "perp": "⊥", "mid": "|", "to": "→", "rightarrow": "→", "longrightarrow": "→", "leftarrow": "←", "gets": "←",
    "leftrightarrow": "↔", "le": "≤", "leq": "≤", "leqslant": "≤", "ge": "≥", "geq": "≥", "lt": "<", "gt": ">",
    "ne": "≠", "neq": "≠", "ll": "≪", "approx": "≈", "times": "×", "cdot": "·", "cap": "∩", "in": "∈",
    "subseteq": "⊆", "propto": "∝", "sum": "Σ", "prod": "Π", "ell": "l", "top": "T", "ast": "*", "dots": "...",
    "ldots": "...", "cdots": "...", "lbrace": "{", "rbrace": "}", "lVert": "‖", "rVert": "‖", "lvert": "|",
    "rvert": "|", "emptyset": "∅", "varnothing": "∅", "quad": " ", "qquad": " ", "thinspace": " ", "left": "",
    "right": "", "big": "", "Big": "", "lambda": "λ", "implies": "⇒", "iff": "⇔",
}  # fmt: skip
_SIGNS = {
    "→": "->", "⟶": "->", "⇒": "->", "➔": "->", "←": "<-", "⟵": "<-", "↔": "-", "⟷": "-", "−": "-", "─": "-",
    "≤": "<=", "⩽": "<=", "≥": ">=", "≪": "<<", "×": "*", "·": "*", "⋅": "*", "∗": "*", "÷": "/", "⁄": "/",
    "∕": "/", "≈": "=", "≃": "=", "√": " sqrt ", "“": '"', "”": '"', "‘": "'", "’": "'", "⟨": "(", "⟩": ")",
    "、": ",", "。": ".",
}  # fmt: skip
_GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"


def from_latex(text: str) -> str:
    """Mathematics as a terminal can show it: `$A \\perp B$` becomes `A ⊥ B`."""

    def command(match: re.Match[str]) -> str:
        name = match[1]
        try:
            case = "CAPITAL" if name[0].isupper() else "SMALL"
            return _COMMANDS[name] if name in _COMMANDS else unicodedata.lookup(f"GREEK {case} LETTER {name}")
        except KeyError:
            return f" {name}"

    def fraction(match: re.Match[str]) -> str:
        return "/".join(part if re.fullmatch(r"[\w.]+", part) else f"({part})" for part in match.groups())

    text = re.sub(r"\\[dt]?frac ?(\d)(\d)", r"\1/\2", text)
    for _ in range(3):  # for commands inside commands
        text = re.sub(rf"\\(?:text\w*|math\w+|emph|boxed|boldsymbol|operatorname)\s*{_GROUP}", r"\1", text)
        text = re.sub(rf"\\[dt]?frac\s*{_GROUP}\s*{_GROUP}", fraction, text)
    text = re.sub(r"\\(hat|tilde)\s*\{?(\\?[A-Za-z]+)\}?", r"\2-\1", text)
    text = re.sub(r"\\\\", "\n", text)
    text = re.sub(r"\\[()\[\]!]|\$", "", text)
    text = re.sub(r"\\[,;: ]", " ", text)
    return re.sub(r"\\(?=[{}%_])", "", re.sub(r"\\([A-Za-z]+)", command, text))


def plain(text: str) -> str:
    """One spelling for each sign, and no markup."""
    text = re.sub("[⁰¹²³⁴-⁹⁻]+", lambda raised: "^" + raised[0], from_latex(text))
    text = re.sub("[¼-¾⅐-⅞]", lambda vulgar: f" {vulgar[0]} ", text)
    text = unicodedata.normalize("NFKC", text)
    kinds = {"Pd": "-", "Cf": ""}  # every dash; and the marks that cannot be seen
    text = "".join(_SIGNS.get(sign, kinds.get(unicodedata.category(sign), sign)) for sign in text)
    text = re.sub(r"(?<![\w)*])\*\*([^*\n]+)\*\*(?![\w(*])", r"\1", text).replace("`", "").replace("~", " ")
    text = re.sub(r"[^\S\n]+", " ", text).strip(" \n\"'")
    return re.sub(r"^(my |the |final )*(answer|ans|solution)\b( is)?[ :.=]*", "", text, flags=re.IGNORECASE)


def typed(value: Any) -> str:
    """A Python value as a student would type it, so that `check` takes graphs, sets and numbers too."""
    if value is None or value is Ellipsis:
        return ""
    if isinstance(value, nx.Graph):
        links = [
            (a, b, f": {typed(sepset)}" if sepset else "") for a, b, sepset in value.edges(data="sepset")
        ]
        sign = "->" if value.is_directed() else "-"
        parts = [f"{typed(a)}{sign}{typed(b)}{label}" for a, b, label in links]
        return ", ".join(parts + [typed(v) for v in nx.isolates(value) if isinstance(v, frozenset)])
    if isinstance(value, np.ndarray):
        return typed(value.tolist())
    if isinstance(value, str) or not isinstance(value, Iterable):
        return str(value)
    items = in_order(value) if isinstance(value, set | frozenset) else list(value)
    if items and all(isinstance(item, nx.DiGraph) for item in items):
        return " versus ".join(map(typed, items))
    return "{" + ", ".join(map(typed, items)) + "}"


def printable(text: str) -> str:
    """Text on one line, with nothing that a terminal would obey."""
    return "".join(sign if sign.isprintable() else " " for sign in text)


def quoted(text: str) -> str:
    """A little of the student's text, fit to put in a message."""
    shown = printable(text.strip()[:41])
    return f'"{shown[:40]}{"..." * (len(shown) > 40)}"'


def uncommented(text: str) -> str:
    return "\n".join(line.partition("#")[0] for line in text.splitlines())


def listing(items: Iterable[Any]) -> str:
    """`a`, `a and b`, or `a, b and c`."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last
