"""How a race is run: check that the answers agree, then time everyone in turn, round after round."""

import gc
import time
from collections.abc import Callable
from statistics import median
from typing import Any, NamedTuple

ROUNDS = 5
PATIENCE = 20.0  # seconds; a runner that has used this much sits out the remaining rounds


class Rival(NamedTuple):
    name: str
    run: Callable[[], Any]
    agrees: Callable[[Any, Any], bool]
    """Given our result and this rival's."""
    target: float | None
    """How many times faster we aim to be; None if the rival is only reported."""


class Race(NamedTuple):
    work: str
    ours: Callable[[], Any]
    rivals: list[Rival]


def timed(run: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """Seconds a call, and the last result."""
    gc.collect()
    began = time.perf_counter()
    for _ in range(repeats):
        result = run()
    return (time.perf_counter() - began) / repeats, result


def duration(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def report(race: Race) -> str:
    """One row of a Markdown table. The first call of each runner is its warm-up, and is not counted."""
    runners = [race.ours, *(rival.run for rival in race.rivals)]
    warm_ups = [timed(run) for run in runners]
    for rival, (_, theirs) in zip(race.rivals, warm_ups[1:]):
        if not rival.agrees(warm_ups[0][1], theirs):
            raise AssertionError(f"{race.work}: {rival.name} gives another answer")
    times: list[list[float]] = [[] for _ in runners]
    for _ in range(ROUNDS):
        for run, own in zip(runners, times):
            if sum(own) < PATIENCE:
                seconds, _ = timed(run)
                own.append(seconds if seconds > 0.05 else timed(run, round(0.05 / seconds))[0])
    ours, *others = map(median, times)
    cells = []
    for rival, seconds in zip(race.rivals, others):
        ratio = seconds / ours
        goal = (
            ""
            if rival.target is None
            else f" ({rival.target:g}{'' if ratio >= rival.target else ', missed'})"
        )
        cells.append(f"{rival.name} **{ratio:,.{ratio < 100:d}f}x**{goal}")
    return f"| {race.work} | {duration(ours)} | {', '.join(cells)} |"
