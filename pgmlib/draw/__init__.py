"""Figures, tables and live widgets. matplotlib is loaded only when a picture is made."""

from pgmlib.draw.diagram import network
from pgmlib.draw.hmms import fit, trellis
from pgmlib.draw.listings import source
from pgmlib.draw.messages import factor_graph
from pgmlib.draw.picture import Picture, chart, together
from pgmlib.draw.structure import clusters, elimination, elimination_step, matrix, precision, trail, trails
from pgmlib.draw.tables import agreement, table
from pgmlib.draw.widgets import (
    explore_elimination,
    explore_em,
    explore_messages,
    explore_precision,
    explore_trails,
)

__all__ = [
    "Picture",
    "agreement",
    "chart",
    "clusters",
    "elimination",
    "elimination_step",
    "explore_elimination",
    "explore_em",
    "explore_messages",
    "explore_precision",
    "explore_trails",
    "factor_graph",
    "fit",
    "matrix",
    "network",
    "precision",
    "source",
    "table",
    "together",
    "trail",
    "trails",
    "trellis",
]
