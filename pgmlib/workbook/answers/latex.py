"""LaTeX as plain text. pylatexenc knows the syntax and the symbols; here is what matters to an answer."""

import re
from collections.abc import Iterator
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import MacroSpec

DRAWING = re.compile(r"\\begin\{tikzcd\}(?:\s*\[[^]]*\])?(.*?)(?:\\end\{tikzcd\}|\Z)", re.DOTALL)
_ARROW = re.compile(r"""\\ar(?:row)?\s*\[((?:"[^"]*"|[^]"])*)\]""")
_FORMS = {  # each takes as many arguments as it has places
    **dict.fromkeys(["frac", "dfrac", "tfrac", "nicefrac"], "({0}/{1})"),
    **dict.fromkeys(["overset", "underset", "stackrel"], " -[{0}]- {1:.0}"),
    **dict.fromkeys(["xrightarrow", "xleftrightarrow", "xlongequal"], " -[{0}]- "),
    **dict.fromkeys(
        ["boxed", "fbox", "mbox", "operatorname", "boldsymbol", "bm", "underline", "texttt"], "{0}"
    ),
    **dict.fromkeys(["mathbf", "mathcal", "mathbb", "mathsf", "mathit", "mathtt"], "{0}"),
    **dict.fromkeys(["label", "tag", "color", "hspace", "vspace", "textcolor"], "{0:.0}"),
    **dict.fromkeys(["left", "right", "big", "Big", "displaystyle", "centering", "noindent", "nonumber"], ""),
    **{"hat": "{0}\u0302", "tilde": "{0}\u0303", "bar": "{0}\u0304"},
    **{"not": " not ", "log": " log", "ln": " ln", "min": " min", "max": " max", "mid": "|", "item": "\n- "},
    **{"lVert": "‖", "rVert": "‖", "top": "T", "gets": "←", "implies": "⇒", "lt": "<", "gt": ">", "ne": "≠"},
}
_SYNTAX = latexwalker.get_default_latex_context_db()
_SYNTAX.add_context_category(
    "answers", [MacroSpec(name, "{" * form.count("{")) for name, form in _FORMS.items()], prepend=True
)


class _Writer(latex2text.LatexNodes2Text):  # type: ignore[misc]
    def node_to_text(self, node: Any, *context: Any, **options: Any) -> str:
        try:
            return super().node_to_text(node, *context, **options)
        except (LookupError, TypeError, AttributeError, ValueError):
            # It is malformed: no grammar takes it, and in a reason it does no harm.
            return node.latex_verbatim()

    def macro_node_to_text(self, node: Any) -> str:
        name = node.macroname
        if name in _FORMS:
            parts = [self._groupnodecontents_to_text(part).strip() for part in node.nodeargd.argnlist]
            if "/" in _FORMS[name]:
                parts = [part if re.fullmatch(r"[\d.]+|\w", part) else f"({part})" for part in parts]
            return _FORMS[name].format(*parts)
        if name.endswith("newcommand"):
            return ""
        if self.latex_context.get_macro_spec(name) is None:
            return f" {name} "  # dropping it could change the meaning, as with \cancel
        return super().macro_node_to_text(node)


def as_text(latex: str) -> str:
    """Braces stay, since people type sets in them, and so does %. A `tikzcd` drawing becomes its edges."""
    latex = DRAWING.sub(lambda drawing: f"\n{', '.join(_edges(drawing[1]))}\n", latex)
    writer = _Writer(
        keep_braced_groups=True, keep_braced_groups_minlen=0, strict_latex_spaces="based-on-source"
    )
    return writer.latex_to_text(re.sub(r"(?<!\\)%", r"\\%", latex), latex_context=_SYNTAX)


def _edges(drawing: str) -> Iterator[str]:
    """An arrow that leads nowhere, or is written in a way not known here, gives text that no grammar takes."""
    rows = re.split(r"\\\\(?:\[[^]]*\])?", re.sub(r"(?<!\\)%.*", "", drawing))
    cells = {(i, j): cell for i, row in enumerate(rows) for j, cell in enumerate(re.split(r"\\?&", row))}
    names = {at: name for at, cell in cells.items() if (name := _ARROW.sub("", cell).strip())}
    alone = dict(names)
    for (i, j), cell in cells.items():
        for options in _ARROW.findall(cell):
            labels = re.findall(r'"([^"]*)"', options)
            words = [word.strip() for word in re.sub(r'"[^"]*"', "", options).split(",")]
            way = next((word for word in words if re.fullmatch("[udlr]+", word)), "")
            end = i + way.count("d") - way.count("u"), j + way.count("r") - way.count("l")
            link = "<-" if "leftarrow" in words else "-" if {"dash", "no head", "-"} & set(words) else "->"
            ends = names.get((i, j), "?"), names.get(end, "?") if way else "?"
            yield f" {link} ".join(ends) + "".join(f": {label}" for label in labels)
            alone = {at: name for at, name in alone.items() if at not in ((i, j), end)}
    yield from alone.values()
