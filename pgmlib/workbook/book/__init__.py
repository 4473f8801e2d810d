"""`pgmlib book`: two PDFs and a site, from `solutions/` and the notebooks, with no TeX and no network."""

from collections.abc import Iterator
from pathlib import Path

from pgmlib.workbook.book import pdf, site


def build(folder: Path) -> Iterator[Path]:
    """Build each part in turn, and yield its path."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, source in ("solutions.pdf", pdf.solutions), ("handout.pdf", pdf.handout):
        (folder / name).write_bytes(pdf.compiled(pdf.as_typst(source())))
        yield folder / name
    site.build(folder / "html")
    yield folder / "html" / "index.html"
