"""For maintainers: redraw the solutions' figures, and record the notebooks' outputs."""
