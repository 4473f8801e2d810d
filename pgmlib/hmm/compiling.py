"""Loops over time are too slow in Python, so numba compiles them as they are written.

numba is slow to import, so it is loaded by the first call. It keeps compiled code until the function's own
file changes, which is why a helper lives in the same file as its callers.
"""

from collections.abc import Callable
from functools import cache, wraps
from importlib import import_module
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
_helpers: list[tuple[Callable[..., Any], bool]] = []


def helper(function: Function) -> Function:
    """Let compiled functions call this one."""
    _helpers.append((function, False))
    return function


def in_any_order(function: Function) -> Function:
    """A helper whose sums may be reordered, so that the processor can add several terms at once."""
    _helpers.append((function, True))
    return function


def compiled(function: Function) -> Function:
    """Compile this function when it is first called."""
    machine_code = cache(lambda: _compile(function))
    return cast(Function, wraps(function)(lambda *arguments: machine_code()(*arguments)))


def _compile(function: Callable[..., Any]) -> Any:
    numba = import_module("numba")
    while _helpers:
        each, reorder = _helpers.pop()
        flags = {"reassoc", "contract"} if reorder else False
        numba.extending.register_jitable(error_model="numpy", fastmath=flags, forceinline=True)(each)
    try:
        return numba.njit(function, error_model="numpy", cache=True)
    except RuntimeError:  # there is no folder that can be written, so each process compiles afresh
        return numba.njit(function, error_model="numpy")
