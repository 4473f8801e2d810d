"""The site's reference: every public name, and the classes of the results that the public functions return."""

import inspect
import pkgutil
import re
from importlib import import_module
from typing import Any

PUBLIC = "pgmlib", "pgmlib.draw", "pgmlib.workbook"
INTERNAL = "chain, log_chain, checked, likelihoods, log_likelihoods, refit, floor, collapsed, sample"  # of the models


def page() -> str:
    """The page, in reStructuredText for Sphinx's autodoc."""
    public = {
        module: {name: getattr(import_module(module), name) for name in import_module(module).__all__}
        for module in PUBLIC
    }
    everything = [value for names in public.values() for value in names.values()]
    parts = [_heading("Reference", "=")]
    for module, names in public.items():
        parts += [
            _heading(module, "-"),
            *(_entry(f"{module}.{name}", value) for name, value in names.items()),
        ]
    returned = {kind for value in everything for kind in _returned(value)}
    results = sorted(returned - set(everything), key=lambda kind: (kind.__name__, kind.__module__))
    parts += [
        _heading("Results", "-"),
        *(_entry(f"{kind.__module__}.{kind.__name__}()", kind) for kind in results),
    ]
    return "\n".join(parts)


def _heading(title: str, line: str) -> str:
    return f"{title}\n{line * len(title)}\n"


def _entry(name: str, value: Any) -> str:
    if not isinstance(value, type):
        return f".. autofunction:: {name}\n"
    options = [":members:", ":inherited-members: frozenset, tuple"]
    options += [f":exclude-members: {INTERNAL}"] * (name == f"pgmlib.{value.__name__}")
    return "\n   ".join([f".. autoclass:: {name}", *options]) + "\n"


def _returned(function: Any) -> list[type]:
    """The package's own classes that a function returns, and those that their public members hold."""
    kinds = _classes(getattr(function, "__annotations__", {}).get("return"))
    for kind in list(kinds):
        members = {name: getattr(m, "fget", getattr(m, "func", None)) for name, m in inspect.getmembers(kind)}
        hints = inspect.get_annotations(kind)
        hints |= {
            name: m.__annotations__.get("return") for name, m in members.items() if inspect.isfunction(m)
        }
        kinds += _classes([hint for name, hint in hints.items() if not name.startswith("_")])
    return kinds


def _classes(hint: Any) -> list[type]:
    return [pkgutil.resolve_name(name) for name in re.findall(r"pgmlib\.[\w.]+", repr(hint))]
