"""Redraw `solutions/figures/`: `python -m tools.figures [MODULE...]`."""

import sys

from pgmlib.workbook.texts import SOLUTIONS
from tools.figures import FORMATS, figures

for name, figure in figures(sys.argv[1:]).items():
    picture = figure()
    for format in FORMATS:
        picture.save(SOLUTIONS / "figures" / f"{name}.{format}")
