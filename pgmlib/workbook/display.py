"""Showing the written texts in a notebook."""

from typing import Any

from pgmlib.draw import Picture
from pgmlib.workbook.texts import FIGURE, SOLUTIONS, question, sections, unlinked


class Text:
    """Markdown and pictures, shown one after another. As a string, it is the Markdown."""

    def __init__(self, *parts: str | Picture | None) -> None:
        self.parts = [part for part in parts if part]

    def __repr__(self) -> str:
        return "\n\n".join(part for part in self.parts if isinstance(part, str))

    def _ipython_display_(self) -> None:
        from IPython.display import display

        for part in self.parts:
            for shown in _bundles(part) if isinstance(part, str) else [part]:
                display(shown, raw=isinstance(shown, dict))


def _bundles(markdown: str) -> list[Any]:
    """Figures are put into the output itself, so that it shows from any folder."""
    pieces = FIGURE.split(unlinked(markdown))
    bundles = []
    for i in range(0, len(pieces), 3):
        if pieces[i].strip():
            bundles.append({"text/markdown": pieces[i].strip(), "text/plain": "[written text]"})
        if i + 2 < len(pieces):
            svg = (SOLUTIONS / "figures" / pieces[i + 2]).read_text(encoding="utf-8")
            bundles.append({"image/svg+xml": svg[svg.index("<svg") :], "text/plain": f"[{pieces[i + 1]}]"})
    return bundles


def primer(section: int) -> Text:
    """The definitions and notation that a section (1 to 5) needs."""
    if section not in range(1, len(sections()) + 1):
        raise ValueError(f"there is no section {section!r}; they are 1 to {len(sections())}")
    return Text(sections()[section - 1].primer)


def problem(number: str) -> Text:
    """A question, with its figure."""
    return Text(question(number).setting, question(number).problem)


def solution(number: str) -> Text:
    """The worked solution of a question."""
    return Text(question(number).solution)


class Hints:
    """Each call shows one hint more than the last."""

    def __init__(self, hints: tuple[str, ...]) -> None:
        self.hints, self.shown = hints, 0

    def __call__(self) -> Text:
        self.shown += 1
        total = len(self.hints)
        shown = [f"**Hint {i + 1} of {total}.** {hint}" for i, hint in enumerate(self.hints[: self.shown])]
        return Text("\n\n".join(shown + ["There are no more hints."] * (self.shown > total)))
