"""Marking a `baum_welch.py`: the first wrong entry of each quantity, and the likely cause."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pgmlib.arrays import Array
from pgmlib.results import FrozenDict
from pgmlib.workbook.answers.kind import Kind
from pgmlib.workbook.answers.notation import Unreadable, listing, printable
from pgmlib.workbook.files import CannotRead, contents
from pgmlib.workbook.program import expected
from pgmlib.workbook.program.expected import Arrays
from pgmlib.workbook.program.running import Call, Outcome, run
from pgmlib.workbook.task import UNANSWERED, Judgement, Task

TIME_LIMIT = 10.0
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


def _hard_calls() -> list[Call]:
    short, far = expected.problem((2, 1, 3, 5), 0), expected.problem((2, 4, 3, 5), 0)
    far["X"][0, 2] += 60
    return [Call("short", "e_step", short), Call("far", "e_step", far)]


ADVICE = {
    "short": "your e_step has trouble with sequences of length T = 1.",
    "far": "a far outlier makes every density underflow in your e_step, as it does in the handout's algorithm. "
    "Subtracting each step's largest log density first keeps gamma finite.",
}


def baum_welch() -> Task:
    """The answer is the path of a program. Its judge also takes `seconds`, the time limit."""
    kind = Kind(_source, lambda source: "", "the path of your baum_welch.py", file="baum_welch.py")
    return Task(kind, _judge)


def _source(path: str) -> bytes:
    try:
        return contents(Path(path))
    except CannotRead as error:
        raise Unreadable(str(error).removeprefix(f"{path}: ")) from None


def _judge(source: bytes, seconds: float = TIME_LIMIT) -> Judgement:
    lines = source.decode("utf-8", errors="replace").split("\n")
    calls = {function: [case.call for case in _cases(function)] for function in MISTAKES}
    outcomes = run(source, [*calls["e_step"], *calls["m_step"], *_hard_calls()], seconds)
    names = [name for function in MISTAKES for name in _cases(function)[0].right]
    if outcomes["import"].error:
        fault = f"The file could not be loaded: {_failure(outcomes['import'], lines, seconds)}"
        if outcomes["import"].error in ("timeout", "SystemExit"):
            fault += '\nPut code that trains, plots or exits under: if __name__ == "__main__":'
        faults = dict.fromkeys(names, fault)
    else:
        if (
            calls["m_step"][0].name not in outcomes
        ):  # e_step took the process down, and m_step is owed its turn
            outcomes = run(source, calls["m_step"], seconds) | outcomes
        faults = _faults("e_step", outcomes, lines, seconds) | _faults("m_step", outcomes, lines, seconds)
    quantities = {name: name not in faults for name in names}
    report = list(dict.fromkeys(line for fault in faults.values() for line in fault.split("\n")))
    right = [name for name, is_right in quantities.items() if is_right]
    if right:
        report.insert(0, f"Right on every test: {listing(right)}.")
    if quantities["gamma"]:
        report += [
            f"Advice, at no cost: {ADVICE[name]}" for name in ADVICE if not _finite_gamma(outcomes.get(name))
        ]
    for function in MISTAKES:
        if any(" is first wrong at " in faults.get(name, "") for name in _cases(function)[0].right):
            call = f'{function}(*tiny_case("{function}"))'
            report.append(f"To rerun the tiny case: from pgmlib.workbook import tiny_case; {call}")
    untouched = all(_is_todo(outcomes.get(calls[f][0].name, Outcome(error="crash")), f) for f in MISTAKES)
    share, status = len(right) / len(quantities), UNANSWERED if untouched else ""
    return Judgement(share, "\n".join(report), status=status, quantities=FrozenDict(quantities))


def _finite_gamma(outcome: Outcome | None) -> bool:
    if outcome is None:  # it was never tried
        return True
    return len(outcome.outputs) == 5 and np.allclose(np.atleast_1d(outcome.outputs[3]).sum(axis=-1), 1)


def _is_todo(outcome: Outcome, function: str) -> bool:
    """Our starter raises NotImplementedError; the course's returns zeros, or names that were never set."""
    if outcome.error in ("NameError", "UnboundLocalError"):
        return any(f"'{name}'" in outcome.text for name in _cases(function)[0].right)
    blank = not outcome.error and all(
        a.shape == s and not a.any() for a, s in zip(outcome.outputs, outcome.shapes)
    )
    return blank or outcome.error == "NotImplementedError"


def _failure(outcome: Outcome, lines: list[str], seconds: float) -> str:
    what = {
        "timeout": f"it was still running after the time limit of {seconds:g} seconds",
        "crash": "the Python process crashed or was ended",
        "SystemExit": "it called exit()",
        "MemoryError": "it ran out of memory (MemoryError)",
        "EOFError": "it waited for input (EOFError)",
    }.get(outcome.error, f"{outcome.error}: {outcome.text}".strip(": "))
    if outcome.line and 0 < outcome.line <= len(lines):
        what += f", at line {outcome.line}: {lines[outcome.line - 1].strip()[:100]}"
    return printable(what)


def _faults(function: str, outcomes: dict[str, Outcome], lines: list[str], seconds: float) -> dict[str, str]:
    """What to say of each quantity of one function that is wrong. One fault can take them all down."""
    faults: dict[str, str] = {}
    for i, case in enumerate(_cases(function)):
        outcome = outcomes.get(case.call.name, Outcome(error="crash"))
        where = "{} (N, T, M, K = {}, {}, {}, {})".format(
            "a test" if i else "the tiny case", *expected.SIZES[i]
        )
        if breakdown := _breakdown(case, outcome, where, _failure(outcome, lines, seconds)):
            return dict.fromkeys(case.right, f"{function} {breakdown}")
        for (name, truth), yours, shape in zip(case.right.items(), outcome.outputs, outcome.shapes):
            if shape != truth.shape:
                faults.setdefault(
                    name, f"{name} has the wrong shape on {where}: {shape}, and not {truth.shape}."
                )
            elif name not in faults and not _close(yours, truth).all():
                at = tuple(np.argwhere(~_close(yours, truth))[0].tolist())
                entry = f"yours is {yours[at]:.6g}, and the right value is {truth[at]:.6g}"
                faults[name] = (
                    f"{name} is first wrong at {list(at)} on {where}: {entry}.{_cause(case, name, yours)}"
                )
    return faults


def _breakdown(case: Case, outcome: Outcome, where: str, failure: str) -> str:
    """Why the outputs of a call cannot even be compared, or nothing if they can."""
    if _is_todo(outcome, case.call.function):
        return f"looks like a TODO left as it was ({failure or 'it returns only zeros, or nothing'})."
    if outcome.error:
        return f"failed on {where}: {failure}"
    if len(outcome.outputs) != len(case.right):
        return f"returns {len(outcome.outputs)} values, but must return {len(case.right)}: {listing(case.right)}."
    if outcome.changed:
        return f"changed its inputs ({listing(outcome.changed)}). Work on a copy, since EM uses them again."
    return ""


def _cause(case: Case, name: str, yours: Array) -> str:
    mistakes = MISTAKES[case.call.function](dict(case.call.inputs), case.right)
    for cause, gives in [
        *mistakes,
        (f"{name} is all zeros, like a TODO left as it was", {name: np.zeros(1)}),
    ]:
        if name in gives and _close(yours, gives[name]).all():
            return f"\nLikely cause: {cause}."
    return ""


def _close(yours: Array, truth: Array) -> Array:
    return np.isclose(yours, truth, rtol=1e-4, atol=1e-8)
