"""A picture: panels that are painted when first shown, and a `repr` that changes when their content does."""

import io
import math
import re
import textwrap
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

# Okabe and Ito's colours, which stay distinct to colour-blind readers.
INK, GREY, PALE = "#222222", "#9a9a9a", "#d9d9d9"
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9"
CYCLE = BLUE, ORANGE, GREEN, PURPLE, RED, SKY
STYLE: Any = {
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": f"cycler('color', {list(CYCLE)})",
    "svg.hashsalt": "pgmlib",
}
DPI, SHARPNESS = 100, 2  # screen pixels to the inch, and pixels of a PNG to each of those
MAX_AREA, MAX_SIDE = 36_000_000, 30_000  # pixels of a PNG
GUTTER = 0.3  # inches between two diagrams, if the page has room, so that they do not read as one
PAGE = 8.013  # inches: about the widest picture that is still easy to read in a window of 900 pixels


class Panel(NamedTuple):
    """One part of a picture. A diagram has no axes and fills its space exactly; a chart has axes."""

    paint: Callable[[Any], None]
    width: float
    height: float
    is_chart: bool = False


class Picture:
    """Shows itself in a notebook. `.figure` is the matplotlib figure, and `.save(path)` writes a file.

    The `footnote` is printed under the panels, and says what the picture leaves out.
    """

    def __init__(
        self, caption: str, panels: Sequence[Panel], columns: int | None = None, footnote: str = ""
    ) -> None:
        self.caption, self.panels, self.footnote = caption, tuple(panels), footnote
        self.columns = columns or _columns(self.panels)

    @cached_property
    def figure(self) -> Any:
        from matplotlib import style
        from matplotlib.figure import Figure

        rows = [self.panels[i : i + self.columns] for i in range(0, len(self.panels), self.columns)]
        widths = _widths(self.panels, self.columns)
        if self.columns > 1 and not any(p.is_chart for p in self.panels):
            gutter = np.clip((PAGE - sum(widths)) / len(widths), 0, GUTTER)
            widths = [width + gutter for width in widths]
        heights = [max(p.height for p in row) for row in rows]
        width, height = sum(widths), sum(heights)
        most = min(math.sqrt(MAX_AREA / width / height), MAX_SIDE / max(width, height))
        with style.context(["default", STYLE]):
            figure = Figure(figsize=(width, height), dpi=min(DPI, most / SHARPNESS))
            for r, row in enumerate(rows):
                for c, panel in enumerate(row):
                    x = sum(widths[:c]) + (widths[c] - panel.width) / 2
                    y = height - sum(heights[:r]) - panel.height
                    left, bottom, right, top = (0.75, 0.55, 0.2, 0.35) if panel.is_chart else (0, 0, 0, 0)
                    box = np.array(
                        [x + left, y + bottom, panel.width - left - right, panel.height - bottom - top]
                    )
                    panel.paint(figure.add_axes(tuple(box / [width, height, width, height])))
            if self.footnote:
                lines = textwrap.fill(self.footnote, max(45, int(14 * width)))
                figure.text(0.5, 0, lines, ha="center", va="top", size=9, style="italic", color=INK)
        return figure

    def save(self, target: str | Path | io.BytesIO, format: str | None = None) -> None:
        """Write the picture; a path's ending sets the format."""
        format = (format or Path(str(target)).suffix[1:] or "png").lower()
        if format == "svg":
            drawn = self._drawn(format, metadata={"Date": None, "Creator": None, "Description": repr(self)})
            content = _compact_svg(drawn.decode()).encode()
        else:
            content = (
                _compact_png(self._drawn(format), repr(self)) if format == "png" else self._drawn(format)
            )
        if isinstance(target, str | Path):
            Path(target if Path(target).suffix else f"{target}.{format}").write_bytes(content)
        else:
            target.write(content)

    def _drawn(self, format: str, **options: Any) -> bytes:
        from matplotlib import style

        buffer, dpi = io.BytesIO(), SHARPNESS * self.figure.dpi
        with style.context(["default", STYLE]):
            self.figure.savefig(
                buffer, format=format, dpi=dpi, bbox_inches="tight", pad_inches=0.06, **options
            )
        return buffer.getvalue()

    def _repr_png_(self) -> tuple[bytes, dict[str, Any]]:
        buffer = io.BytesIO()
        self.save(buffer, "png")
        return buffer.getvalue(), png_metadata(
            buffer.getvalue(), f"{self.caption}. {self.footnote}".strip(". ")
        )

    def __repr__(self) -> str:
        """The caption, and a checksum of what is drawn. Comparing this text compares the picture."""
        content = repr([self.footnote, *(item for axes in self.figure.axes for item in _content(axes))])
        return f"[{self.caption} #{zlib.crc32(content.encode()):08x}]"


def _widths(panels: Sequence[Panel], columns: int) -> list[float]:
    return [max(p.width for p in panels[i::columns]) for i in range(min(columns, len(panels)))]


def _columns(panels: Sequence[Panel]) -> int:
    """The number of columns that fills the fewest rows of a page, and fills them most evenly."""
    fitting = [n for n in range(1, len(panels) + 1) if sum(_widths(panels, n)) < PAGE]
    return min(fitting, key=lambda n: math.ceil(len(panels) / n), default=1)


def png_metadata(png: bytes, description: str) -> dict[str, Any]:
    """What a notebook stores beside a PNG: its description, and its width on the screen."""
    return {"alt": description, "width": int.from_bytes(png[16:20]) // SHARPNESS}


def _compact_png(png: bytes, description: str) -> bytes:
    """A palette takes a third of the room of full colour."""
    from PIL import Image, PngImagePlugin

    buffer, notes = io.BytesIO(), PngImagePlugin.PngInfo()
    notes.add_itxt("Description", description)
    image = Image.open(io.BytesIO(png)).convert("RGB")
    image.quantize(128, Image.Quantize.MAXCOVERAGE).save(buffer, "png", pnginfo=notes)
    return buffer.getvalue()


def _compact_svg(svg: str) -> str:
    """matplotlib gives each point of a path a line of its own, and six decimals."""

    def compact(path: re.Match[str]) -> str:
        return " " + " ".join(re.sub(r"(\.\d\d)\d+", r"\1", path[0]).split())

    return re.sub(r"\n +", "\n", re.sub(r' d="[^"]*"', compact, svg))


def _content(axes: Any) -> Iterator[Any]:
    from matplotlib.colors import to_hex

    def points(xy: Any) -> Any:
        return [_rounded(column) for column in axes.transScale.transform(np.reshape(xy, (-1, 2))).T]

    yield axes.get_title(), axes.get_xlabel(), axes.get_ylabel()
    for text in axes.texts:
        yield text.get_text(), to_hex(text.get_color()), points(text.get_position())
    for line in axes.lines:
        label = line.get_label()
        yield (
            points(line.get_xydata()),
            to_hex(line.get_color()),
            line.get_linestyle(),
            label[:1] != "_" and label,
        )
    for patch in axes.patches:
        yield (
            points(patch.get_patch_transform().transform(patch.get_path().vertices)),
            to_hex(patch.get_facecolor()),
            to_hex(patch.get_edgecolor()),
            patch.get_linestyle(),
        )
    for collection in axes.collections:
        yield points(collection.get_offsets()), [to_hex(colour) for colour in collection.get_facecolor()]
    for image in axes.images:
        yield _rounded(image.get_array())


def _rounded(values: Any) -> Any:
    """About three digits of the largest value. The odd offsets keep round numbers away from the boundaries,
    so that another processor's last digit changes nothing."""
    values = np.nan_to_num(np.asarray(values, dtype=float), posinf=0, neginf=0)
    exponent = math.floor(math.log10(max(np.abs(values).max(initial=0), 1e-6)) + 1 / math.pi)
    return exponent, np.floor(values * 10.0 ** (3 - exponent) + 1 / math.pi).astype(int).tolist()


def together(
    *pictures: Picture, columns: int | None = None, caption: str | None = None, footnote: str = ""
) -> Picture:
    """Diagrams side by side, in rows of `columns`, or of as many as fit the page."""
    panels = [panel for picture in pictures for panel in picture.panels]
    footnotes = dict.fromkeys([*(picture.footnote for picture in pictures), footnote])
    caption = caption or "; ".join(picture.caption for picture in pictures)
    return Picture(caption, panels, columns, " ".join(filter(None, footnotes)))


def chart(
    caption: str, panels: int = 1, width: float = 5.2, height: float = 3.2, **settings: Any
) -> tuple[Picture, Any]:
    """A blank picture to plot on, and its matplotlib axes (a list of them, for several panels).

    `settings` go to each axes' `set`, as in `chart("EM", xlabel="step", yscale="log")`.
    """
    picture = Picture(caption, [Panel(lambda axes: axes.set(**settings), width, height, True)] * panels)
    return picture, picture.figure.axes[0] if panels == 1 else picture.figure.axes
