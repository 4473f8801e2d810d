"""`pgmlib book`: two PDFs and a site, from `solutions/` and the notebooks, with no TeX and no network."""

from collections.abc import Iterator
from pathlib import Path

from pgmlib.workbook.book import pdf, site


def build(folder: Path) -> Iterator[Path]:
    """Build each part in turn, and yield its path."""
    folder.mkdir(parents=True, exist_ok=True)
    pdfs = {folder / "solutions.pdf": pdf.solutions, folder / "handout.pdf": pdf.handout}
    for path, source in pdfs.items():
        path.write_bytes(pdf.compiled(pdf.as_typst(source())))
        yield path
    site.build(folder / "html", list(pdfs))
    yield folder / "html" / "index.html"
