"""A line of progress for a long fit. It is put on from outside: the mathematics only calls `watch`."""

import sys
import time
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

QUIET_SECONDS = 2.0
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def showing_progress(fit: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """The same function, but unless its caller gives a `watch`, one that writes to standard error is used."""

    @wraps(fit)
    def watched(*arguments: Any, **options: Any) -> Result:
        due, shown = 0.0, False

        def show(step: int, log_likelihood: float) -> None:
            nonlocal due, shown
            due = due or time.monotonic() + QUIET_SECONDS  # counted from the first step, after compiling
            if time.monotonic() >= due:
                line = f"\rBaum-Welch: step {step}, log-likelihood {log_likelihood:.4f}    "
                print(line, end="", file=sys.stderr, flush=True)
                due, shown = time.monotonic() + 0.25, True

        try:
            return fit(*arguments, **{"watch": show, **options})
        finally:
            if shown:
                print(file=sys.stderr)

    return watched
