"""The figures of `solutions/`. Each module's FIGURES maps a file's stem to the function that draws it."""

import pkgutil
from collections.abc import Callable, Sequence
from importlib import import_module

from pgmlib.draw import Picture

FORMATS = "svg", "png"  # the texts and the PDFs use the first, and the notebooks' outputs the second


def figures(modules: Sequence[str] = ()) -> dict[str, Callable[[], Picture]]:
    """The figures of these modules, or of all of them."""
    modules = modules or [m.name for m in pkgutil.iter_modules(__path__) if not m.name.startswith("_")]
    return {
        name: f for module in modules for name, f in import_module(f"{__name__}.{module}").FIGURES.items()
    }
