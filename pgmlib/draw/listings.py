"""The library's own source, shown in a notebook."""

import inspect
import pkgutil
import re
import textwrap
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple


class Listing(NamedTuple):
    """Python source. It is stored as Markdown, which every viewer highlights, even in an untrusted notebook."""

    code: str

    def _repr_markdown_(self) -> str:
        fence = "`" + max(["``", *re.findall("`+", self.code)], key=len)
        return f"{fence}python\n{self.code}\n{fence}"

    def __repr__(self) -> str:
        return self.code


def source(*items: Callable[..., Any] | str, of: Callable[..., Any] | None = None) -> Listing:
    """The source of functions or classes, exactly as it runs.

    A string names a helper, or a `"Class.method"`, in the module of a function listed before it, or of the
    function `of`, which is not shown itself. A helper in a neighbouring module is written `"module.name"`.
    """
    found: list[Any] = []
    for item in items:
        found.append(_helper(item, [of, *found] if of else found) if isinstance(item, str) else item)
    try:
        return Listing("\n\n\n".join(textwrap.dedent(inspect.getsource(f)).rstrip() for f in found))
    except (OSError, TypeError) as error:
        raise ValueError(f"only a function or class written in Python has source to show: {error}") from None


def _helper(name: str, earlier: Sequence[Any]) -> Any:
    modules = list(dict.fromkeys(f.__module__ for f in earlier))
    if not modules:
        raise ValueError(
            f"give a function first, or as `of`, so that {name!r} can be looked up in its module"
        )
    neighbour = f"{modules[0].rpartition('.')[0]}.{name}"
    for address in *(f"{module}:{name}" for module in modules), neighbour:
        with suppress(AttributeError, ImportError, ValueError):
            helper = pkgutil.resolve_name(address)
            return getattr(helper, "fget", None) or getattr(helper, "func", helper)  # a property's function
    raise ValueError(f"there is no {name!r} in {' or '.join(modules)}")
