"""Tokens written out again: as text for a terminal, or as LaTeX made only of signs that we chose."""

import re
from collections.abc import Iterable
from functools import lru_cache

from pgmlib.workbook.steps.reading.latex import GAP, ROW
from pgmlib.workbook.steps.reading.tokens import Token

_PLAIN = {
    "⦃": "❴",
    "⦄": "❵",
    "⟦": "[",
    "⟧": "]",
    "&": ", ",
    ROW: "; ",
    GAP: " ",
    "≔": ":=",
    "≕": "=:",
    "𝟏": "1",
}
_LATEX = {
    "⦃": r"\lbrace", "⦄": r"\rbrace", "⟦": r"\begin{pmatrix}", "⟧": r"\end{pmatrix}", ROW: r"\\", GAP: "",
    "⁄": r"\frac", "√": r"\sqrt", "∑": r"\sum", "∏": r"\prod", "∫": r"\int", "|": r"\vert", "‖": r"\Vert",
    "<": r"\lt", ">": r"\gt", "*": r"\ast", "…": r"\dots", "≔": ":=", "≕": "=:", "𝟏": r"\mathbf{1}", "·": r"\cdot",
    "⊤": r"\top", "∖": r"\setminus", "[": r"\lbrack", "]": r"\rbrack", "φ": r"\phi", "cases": "",
}  # fmt: skip
_ACCENTS = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar"}
_GROUP = r"\{([^{}]*)\}"
_OPERAND = (
    r"[\d.]+|(?:[A-Za-z]{3}|∂? ?\w|√)[\u0300-\u036f]?(?:[_^](?:❴[^❵]*❵|\w|\*))*(?:\([^()]*\)|\[[^][]*\])?"
)


def _visible(run: Iterable[Token]) -> list[Token]:
    """Rows and alignment marks matter only inside a matrix."""
    kept, depth = [], 0
    for token in run:
        depth += (token.text == "⟦") - (token.text == "⟧")
        if depth or token.text not in (ROW, "&"):
            kept.append(token)
    return kept


def plain(run: Iterable[Token]) -> str:
    text = "".join(" " * token.spaced + _PLAIN.get(token.text, token.text) for token in _visible(run))
    return _without_groups(text)


@lru_cache(maxsize=4096)  # the same few names come again and again
def _without_groups(text: str) -> str:
    text = re.sub(r"(?<=[^\s(\[{/-])(?=log|exp|det)|(?:(?<=log)|(?<=exp)|(?<=det))(?=[^\s(\[])", " ", text)
    for _ in range(12):  # innermost groups first
        if "{" not in text:
            break
        text = re.sub(rf"(?<=log|exp) ?(⁄{_GROUP}{_GROUP})", r"(\1)", text)
        text = re.sub(f"⁄{_GROUP}{_GROUP}", lambda m: f"{_tight(m[1])}/{_tight(m[2])} ", text)
        text = re.sub(rf"([_^])\s*{_GROUP}", lambda m: m[1] + _tight(m[2], "❴❵", r"\w\W?|\W|\d+"), text)
        text = re.sub(f"√{_GROUP}", lambda m: f"√{_tight(m[1])}", text)
        text = re.sub(r"(?<![_^⁄√}])\{([^{}]*)\}(?!\{)", r"\1", text)
    text = "".join(sign for sign in text.translate(str.maketrans("❴❵", "{}")) if sign.isprintable())
    return re.sub(r" (?=[,;)\]])|(?<=[(\[]) ", "", " ".join(text.split()))


def _tight(part: str, brackets: str = "()", simple: str = _OPERAND) -> str:
    part = part.strip()
    return part if re.fullmatch(simple, part) else brackets[0] + part + brackets[1]


def latex(run: Iterable[Token]) -> str:
    """For an expression that was parsed, so that its brackets balance."""
    return " ".join(_sign(token.text) for token in _visible(run))


def _sign(text: str) -> str:
    if text in _LATEX:
        return _LATEX[text]
    if text[1:] in _ACCENTS:
        return f"{_ACCENTS[text[1:]]}{{{_sign(text[0])}}}"
    if len(text) > 1 and not text[0].isdigit():
        return rf"\operatorname{{{re.sub('[^A-Za-z]', '', text)}}}"
    return "?" if text in '\\$%#`~"' else text
