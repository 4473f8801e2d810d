"""Showing the written texts in a notebook."""

import re
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zlib import crc32

from pgmlib.draw.picture import Picture, png_metadata
from pgmlib.workbook.texts import FIGURE, SOLUTIONS, Question, asked, sections, unlinked


class Text:
    """Markdown and pictures, shown one after another. As a string, it is the Markdown."""

    def __init__(self, *parts: str | Picture | None) -> None:
        self.parts = [part for part in parts if part]

    def __repr__(self) -> str:
        return "\n\n".join(part for part in self.parts if isinstance(part, str))

    def _ipython_display_(self) -> None:
        from IPython.display import display

        for part in self.parts:
            if isinstance(part, str):
                for data, metadata in _outputs(part):
                    display(data, metadata=metadata, raw=True)
            else:
                display(part)


def _outputs(markdown: str) -> Iterator[tuple[dict[str, str], dict[str, Any]]]:
    """The data and the metadata of each piece of text and each figure.

    A figure is put into the output itself, so that it shows from any folder. It is the PNG beside the SVG that
    the text names, because JupyterLab hides SVG until a notebook is trusted. nbval does not compare PNGs, so
    the plain text carries a checksum.
    """
    pieces = FIGURE.split(_relinked(markdown))
    for i in range(0, len(pieces), 3):
        if pieces[i].strip():
            yield {"text/markdown": pieces[i].strip(), "text/plain": "[written text]"}, {}
        if i + 2 < len(pieces):
            description, path = pieces[i + 1], SOLUTIONS / "figures" / pieces[i + 2]
            png = path.with_suffix(".png").read_bytes()
            data = {"image/png": b64encode(png).decode(), "text/plain": f"[{description} #{crc32(png):08x}]"}
            yield data, {"image/png": png_metadata(png, description)}


def _relinked(markdown: str) -> str:
    """Links to the errata and the hand-in, as seen from the notebook: in a clone, in `worked/`, or beside it."""
    for folder in "../solutions/", "./", "worked/":
        if Path(folder, "errata.md").is_file():
            return unlinked(re.sub(r"\]\((?=errata\.md|baum_welch\.py)", f"]({folder}", markdown))
    return unlinked(markdown)


def primer(section: int) -> Text:
    """The definitions and notation that a section (1 to 5) needs."""
    if section not in range(1, len(sections()) + 1):
        raise ValueError(f"there is no section {section!r}; they are 1 to {len(sections())}")
    return Text(sections()[section - 1].primer)


def problem(number: str) -> Text:
    """A question, with its figure; or a checkpoint."""
    found = asked(number)
    return Text(found.setting if isinstance(found, Question) else "", found.problem)


def solution(number: str) -> Text:
    """The worked solution of a question, or the answer to a checkpoint."""
    return Text(asked(number).solution)


class Hints:
    """Each call shows one hint more than the last."""

    def __init__(self, hints: tuple[str, ...]) -> None:
        self.hints, self.shown = hints, 0

    def __call__(self) -> Text:
        self.shown += 1
        total = len(self.hints)
        shown = [f"**Hint {i + 1} of {total}.** {hint}" for i, hint in enumerate(self.hints[: self.shown])]
        return Text("\n\n".join(shown + ["There are no more hints."] * (self.shown > total)))
