"""Marking a `baum_welch.py`: the first wrong entry of each quantity, and the likely cause."""

import json
import re
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from pgmlib.arrays import Array
from pgmlib.results import FrozenDict
from pgmlib.workbook.answers.kind import Kind
from pgmlib.workbook.answers.notation import Unreadable, listing, printable
from pgmlib.workbook.handin.files import CannotRead
from pgmlib.workbook.handin.program import expected
from pgmlib.workbook.handin.program.child import load
from pgmlib.workbook.handin.program.expected import Arrays
from pgmlib.workbook.handin.program.running import CLOCK, CRASH, STALLED, STOPS, TIMEOUT, Call, Outcome, run
from pgmlib.workbook.handin.program.sources import Program, on_disk
from pgmlib.workbook.task import UNANSWERED, UNREADABLE, Judgement, Task

TIME_LIMIT = 10.0
PRINTED_LINES = 8
_LACKS = "ImportError", "ModuleNotFoundError", "FileNotFoundError"
MISTAKES = {"e_step": expected.e_step_mistakes, "m_step": expected.m_step_mistakes}


class Case(NamedTuple):
    call: Call
    right: Arrays


@cache
def _cases(function: str) -> list[Case]:
    """`m_step` gets right inputs, from other problems than `e_step`'s, so its inputs give nothing away."""
    cases = []
    for i, sizes in enumerate(expected.SIZES):
        inputs = expected.problem(sizes, seed=i + 100 * (function == "m_step"))
        right = expected.e_step(**inputs)  # type: ignore[arg-type]
        if function == "m_step":
            inputs = {"X": inputs["X"], "gamma": right["gamma"], "xi": right["xi"]}
            right = expected.m_step(**inputs)
        cases.append(Case(Call(f"{function}-{i}", function, inputs), right))
    return cases


def tiny_case(function: str) -> tuple[Array, ...]:
    """The arguments on which "e_step" or "m_step" is tried first: `e_step(*tiny_case("e_step"))`."""
    if function not in MISTAKES:
        raise ValueError(f"the functions are 'e_step' and 'm_step', not {function!r}")
    return tuple(array.copy() for array in _cases(function)[0].call.inputs.values())


def run_tiny_case(function: str, path: str | Path = "baum_welch.py") -> Any:
    """Call "e_step" or "m_step", as it is now saved in your file, on the tiny case, and return what it returns.

    It runs in this process, so you see all that it prints, and can use a debugger.
    """
    arguments, path, module = tiny_case(function), Path(path).resolve(), ModuleType("baum_welch")
    helpers = {name.removesuffix(".py").removesuffix("/__init__") for name in on_disk(path).helpers}
    for name in helpers:
        sys.modules.pop(name.replace("/", "."), None)
    sys.path.append(str(path.parent))
    setting, sys.dont_write_bytecode = sys.dont_write_bytecode, True  # or a quick edit may go unnoticed
    sys.modules[module.__name__] = module
    try:
        for error in load(path, module):
            print(f"Passed over while loading the file: {error!r}", file=sys.stderr)
        return getattr(module, function)(*arguments)
    finally:
        sys.path.pop()
        sys.dont_write_bytecode = setting


def _hard_calls() -> list[Call]:
    short, far = expected.problem((2, 1, 3, 5), 0), expected.problem((2, 4, 3, 5), 0)
    far["X"][0, 2] += 60
    return [Call("short", "e_step", short), Call("far", "e_step", far)]


ADVICE = {
    "short": "your e_step has trouble with sequences of length T = 1.",
    "far": "a far outlier makes every density underflow in your e_step, as it does in the handout's algorithm. "
    "Subtracting each step's largest log density first keeps gamma finite.",
}


class Fault(NamedTuple):
    """What is wrong with one quantity."""

    words: str
    slip: str
    review: str = ""


def baum_welch() -> Task:
    """The answer is the path of a program. Its judge also takes `seconds`, the time limit."""
    return Task(
        Kind(_read, lambda program: "", "the path of your baum_welch.py", file="baum_welch.py"), _judge
    )


def _read(path: str) -> Program:
    try:
        return on_disk(Path(path))
    except CannotRead as cause:
        raise Unreadable(str(cause)) from None


def _judge(program: Program, seconds: float = TIME_LIMIT) -> Judgement:
    lines = re.split(r"\r\n?|\n", program.source.decode("utf-8", errors="replace"))
    describe = partial(_failure, lines=lines, seconds=seconds)
    outcomes = _outcomes(program, seconds)
    loading = outcomes["import"]
    names = [name for function in MISTAKES for name in _cases(function)[0].right]
    if loading.error:
        fault = Fault(
            f"The file could not be loaded: {describe(loading)}", "not loaded", "it could not be loaded"
        )
        faults = dict.fromkeys(names, fault)
    else:
        faults = _faults("e_step", outcomes, describe) | _faults("m_step", outcomes, describe)
    right = [name for name in names if name not in faults]

    report = [f"Right on every test: {listing(right)}."] if right else []
    report += dict.fromkeys(line for fault in faults.values() for line in fault.words.split("\n"))
    report += [f"Passed over while loading the file: {describe(failed)}" for failed in loading.skipped[:5]]
    advice = []
    if any(failed.error in (*STOPS, "SystemExit", "EOFError") for failed in (loading, *loading.skipped)):
        advice.append('Put code that trains, plots, asks or exits under: if __name__ == "__main__":')
    if "gamma" in right:
        advice += [
            f"Advice, at no cost: {ADVICE[name]}" for name in ADVICE if not _finite_gamma(outcomes.get(name))
        ]
    advice += _printed("Loading the file", loading)
    tiny = {
        function: outcomes.get(_cases(function)[0].call.name, Outcome(error=CRASH)) for function in MISTAKES
    }
    for function, outcome in tiny.items():
        advice += _printed(f"On the tiny case, {function}", outcome)
        if not (loading.error or _is_todo(outcome, function) or set(_cases(function)[0].right) <= set(right)):
            call = f'run_tiny_case("{function}", {json.dumps(program.path, ensure_ascii=False)})'
            advice.append(f"To rerun the tiny case: from pgmlib.workbook import run_tiny_case; {call}")

    untouched = not loading.skipped and all(_is_todo(outcome, function) for function, outcome in tiny.items())
    return Judgement(
        len(right) / len(names),
        "\n".join(report),
        slip=next((fault.slip for fault in faults.values()), ""),
        review=next((fault.review for fault in faults.values() if fault.review), ""),
        advice="\n".join(advice),
        status=UNREADABLE if loading.error else UNANSWERED if untouched else "",
        quantities=FrozenDict({name: name in right for name in names}),
    )


def _outcomes(program: Program, seconds: float) -> dict[str, Outcome]:
    """Run every call, and give a second run to what was cut off through no fault of its own."""
    e_calls, m_calls = ([case.call for case in _cases(function)] for function in MISTAKES)
    calls = [*e_calls, *m_calls, *_hard_calls()]
    outcomes, skip = run(program, calls, seconds), []
    stop = outcomes["import"]
    if stop.error in STOPS and stop.line:  # a statement outside the two functions took the process down
        skip = [stop.line]
        outcomes = run(program, calls, seconds, skip)
        outcomes["import"] = outcomes["import"]._replace(skipped=(stop, *outcomes["import"].skipped))
    if not outcomes["import"].error and m_calls[0].name not in outcomes:  # e_step did
        outcomes = run(program, m_calls, seconds, skip) | outcomes
    return outcomes


def _printed(where: str, outcome: Outcome) -> list[str]:
    lines = outcome.printed.strip("\n").splitlines()
    shown = [f"| {printable(line)[:120]}" for line in lines[:PRINTED_LINES]]
    return [f"{where} printed:", *shown, *["| ..."] * (len(lines) > PRINTED_LINES)] if lines else []


def _finite_gamma(outcome: Outcome | None) -> bool:
    if outcome is None:  # it was never tried
        return True
    return len(outcome.outputs) == 5 and np.allclose(np.atleast_1d(outcome.outputs[3]).sum(axis=-1), 1)


def _is_todo(outcome: Outcome, function: str) -> bool:
    """Our starter raises NotImplementedError; the course's returns zeros, or names that were never set."""
    if outcome.error in ("NameError", "UnboundLocalError"):
        return any(f"'{name}'" in outcome.text for name in _cases(function)[0].right)
    zeros = [a.shape == shape and not a.any() for a, shape in zip(outcome.outputs, outcome.shapes)]
    return bool(zeros and all(zeros)) or outcome.error == "NotImplementedError"


def _failure(outcome: Outcome, lines: list[str], seconds: float) -> str:
    what = {
        TIMEOUT: f"it was still running at the time limit, {seconds:g} seconds of processor time",
        STALLED: f"it was still waiting after {CLOCK * seconds:g} seconds",
        CRASH: "the Python process crashed or was ended",
        "SystemExit": "it called exit()",
        "MemoryError": "it ran out of memory (MemoryError)",
        "EOFError": "it waited for input (EOFError)",
    }.get(outcome.error, f"{outcome.error}: {outcome.text}".strip(": "))
    if outcome.error == "ModuleNotFoundError" and "pgmlib" in outcome.text:
        what = "pgmlib holds the answer, so it cannot be imported while a file is marked"
    if outcome.line and 0 < outcome.line <= len(lines):
        what += f", at line {outcome.line}: {lines[outcome.line - 1].strip()[:100]}"
    return printable(what)


def _faults(
    function: str, outcomes: dict[str, Outcome], describe: Callable[[Outcome], str]
) -> dict[str, Fault]:
    """What to say of each quantity of one function that is wrong. One fault can take them all down."""
    faults: dict[str, Fault] = {}
    for i, case in enumerate(_cases(function)):
        outcome = outcomes.get(case.call.name, Outcome(error=CRASH))
        where = "{} (N, T, M, K = {}, {}, {}, {})".format(
            "a test" if i else "the tiny case", *expected.SIZES[i]
        )
        if breakdown := _breakdown(case, outcome, where, describe(outcome)):
            review = _doubt(function, outcome, outcomes["import"])
            return dict.fromkeys(case.right, breakdown._replace(review=review))
        for (name, truth), yours, shape in zip(case.right.items(), outcome.outputs, outcome.shapes):
            if shape != truth.shape:
                words = f"{name} has the wrong shape on {where}: {shape}, and not {truth.shape}."
                faults.setdefault(name, Fault(words, f"{name} has the wrong shape"))
            elif name not in faults and not _close(yours, truth).all():
                at = tuple(np.argwhere(~_close(yours, truth))[0].tolist())
                entry = f"yours is {yours[at]:.6g}, and the right value is {truth[at]:.6g}"
                cause = _cause(case, name, yours)
                words = f"{name} is first wrong at {list(at)} on {where}: {entry}."
                slip = cause.partition(":")[0] or f"{name} is wrong"
                faults[name] = Fault(words + f"\nLikely cause: {cause}." * bool(cause), slip)
    return faults


def _breakdown(case: Case, outcome: Outcome, where: str, failure: str) -> Fault | None:
    """Why the outputs of a call cannot even be compared, if they cannot."""
    function, wanted = case.call.function, f"{len(case.right)}: {listing(case.right)}"
    if _is_todo(outcome, function):
        words, slip = (
            f"looks like a TODO left as it was ({failure or 'it returns only zeros'}).",
            "is not written",
        )
    elif outcome.error:
        words, slip = f"failed on {where}: {failure}", f"fails ({outcome.error})"
    elif not outcome.outputs:
        words, slip = f"returns nothing. Is its return missing? It must return {wanted}.", "returns nothing"
    elif len(outcome.outputs) != len(case.right):
        words, slip = (
            f"returns {len(outcome.outputs)} values, but must return {wanted}.",
            "returns other values",
        )
    elif outcome.changed:
        words = f"changed its inputs ({listing(outcome.changed)}). Work on a copy, since EM uses them again."
        slip = "changes its inputs"
    else:
        return None
    return Fault(f"{function} {words}", f"{function} {slip}")


def _doubt(function: str, outcome: Outcome, loading: Outcome) -> str:
    """Why a function that broke down may be right all the same, so that a person must look."""
    if outcome.error in (*STOPS, "MemoryError", "EOFError", "BdbQuit"):
        return f"{function} {'ran out of time' if outcome.error in (TIMEOUT, STALLED) else 'was cut short'}"
    is_absent = outcome.error == "AttributeError" and not outcome.line
    lacks_a_name = outcome.error == "NameError" and loading.skipped and not _is_todo(outcome, function)
    is_dated = outcome.error == "AttributeError" and outcome.text.startswith("module ")  # as np.float is
    if is_absent or lacks_a_name or is_dated or outcome.error in _LACKS:
        return f"{function}, or something that it needs, could not be loaded"
    return ""


def _cause(case: Case, name: str, yours: Array) -> str:
    mistakes = MISTAKES[case.call.function](dict(case.call.inputs), case.right)
    for cause, gives in [
        *mistakes,
        (f"{name} is all zeros, like a TODO left as it was", {name: np.zeros(1)}),
    ]:
        if name in gives and _close(yours, gives[name]).all():
            return cause
    return ""


def _close(yours: Array, truth: Array) -> Array:
    return np.isclose(yours, truth, rtol=1e-4, atol=1e-8)
