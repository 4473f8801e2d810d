"""Redraw `solutions/figures/`: `python -m tools.figures [MODULE...]`."""

import sys
from importlib import import_module

from pgmlib.workbook.texts import SOLUTIONS

for module in sys.argv[1:] or ("graphs", "chains"):
    for name, figure in import_module(f"tools.figures.{module}").FIGURES.items():
        figure().save(SOLUTIONS / "figures" / f"{name}.svg")
