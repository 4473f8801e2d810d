"""Graphs: making them, d-separation, equivalence, elimination and junction trees."""
