"""From what people type or paste (LaTeX, Markdown, Unicode signs, Python objects) to plain text, and back."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import networkx as nx
import numpy as np

from pgmlib.graphs.nodes import in_order


class Unreadable(ValueError):
    """An answer that cannot be read. The message says what stood in the way."""


_SIGNS = {
    "→": "->", "⟶": "->", "➔": "->", "←": "<-", "⟵": "<-", "↔": "-", "⟷": "-", "−": "-", "─": "-", "•": "-",
    "—": " - ", "⇒": " so ", "⟹": " so ", "∴": " so ", "≤": "<=", "⩽": "<=", "≥": ">=", "≪": "<<", "×": "*",
    "·": "*", "⋅": "*", "∗": "*", "÷": "/", "⁄": "/", "∕": "/", "≈": "=", "≃": "=", "∝": "=", "√": " sqrt ",
    "⫫": "⊥", "⟂": "⊥", "∣": "|", "‘": "'", "’": "'", "⟨": "(", "⟩": ")", "、": ",", "。": ".",
    "“": "", "”": "", '"': "", "`": "",
}  # fmt: skip


def from_latex(text: str) -> str:
    """Mathematics as a terminal can show it: `$A \\perp B$` becomes `A ⊥ B`."""
    if "\\" not in text:
        return text.replace("$", "")
    from pgmlib.workbook.answers.latex import as_text

    return as_text(text)


def plain(text: str) -> str:
    """One spelling for each sign, and no markup or comments."""
    text = re.sub("[⁰¹²³⁴-⁹⁻]+", lambda raised: "^" + raised[0], from_latex(uncommented(text)))
    text = unicodedata.normalize("NFKC", re.sub("[¼-¾⅐-⅞]", r" \g<0> ", text))
    kinds = {"Pd": "-", "Cf": ""}  # every dash; and the marks that cannot be seen
    text = "".join(_SIGNS.get(sign, kinds.get(unicodedata.category(sign), sign)) for sign in text)
    text = re.sub(r"(?<![\w)*])(\*\*?|__?)(\w[^*_\n]{0,200})\1(?![\w(*])", r"\2", text)  # bold and italics
    text = re.sub(r"(?<!\w)'|'(?!\w)", "", text).replace("can't", "cannot").replace("n't", " not")
    return re.sub(r" ?\n\s*", "\n", re.sub(r"[^\S\n]+", " ", text).replace(" ,", ",")).strip()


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
    """Without `#` comments. LaTeX's `\\#`, and the `#1` in the body of a macro, start none."""
    defines = r"\\(?:(?:re)?newcommand|providecommand|def)\b"
    return "\n".join(
        line if re.search(defines, line) else re.split(r"(?<!\\)#", line)[0] for line in text.splitlines()
    )


def listing(items: Iterable[Any]) -> str:
    """`a`, `a and b`, or `a, b and c`."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last
