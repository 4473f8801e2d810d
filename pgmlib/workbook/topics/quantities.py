"""Judging numbers: each is right, or too rough, or the result of a typical mistake."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from pgmlib.workbook.answers.numbers import Number
from pgmlib.workbook.task import Judgement


class Mistake(NamedTuple):
    slip: str
    cause: str
    """It completes "That comes from ..."."""
    values: Sequence[Fraction]


def judge_numbers(
    truths: Mapping[str, Fraction], mistakes: Sequence[Mistake], checks: Sequence[str], said: Sequence[Number]
) -> Judgement:
    """Each number earns its share. One that matches no mistake is given its entry of `checks`."""
    wrong = [i for i, truth in enumerate(truths.values()) if not said[i].fits(truth)]

    def explained(mistake: Mistake) -> int:
        return sum(said[i].rounds(mistake.values[i]) for i in wrong)

    all_rough = len(wrong) > 1 and all(map(Number.rounds, said, truths.values()))
    faults, slips = [], []
    for i in wrong:
        number, (name, truth) = said[i], list(truths.items())[i]
        # A rough number can match by chance, unless the same mistake explains another too.
        matches = [
            m
            for m in mistakes
            if number.fits(m.values[i])
            or (number.rounds(m.values[i]) and explained(m) > 1 and not number.rounds(truth))
        ]
        mistake = max(matches, key=explained, default=None)
        side = f"is too {'high' if number.value > truth else 'low'}."
        if mistake and (explained(mistake) > 1 or not number.rounds(truth)):
            slip, fault = mistake.slip, f"{side} That comes from {mistake.cause}."
        elif mistake and not all_rough:
            slip, fault = (
                mistake.slip,
                f"is what comes from {mistake.cause}. If you only rounded, give two significant digits.",
            )
        elif number.rounds(truth):
            slip, fault = "too rough", "is too rough: give two significant digits, or a fraction."
        elif abs(number.value - truth) < 2 * number.slack and number.digits >= 2:
            slip, fault = "last digit", "is wrong in its last digit: round only at the end, to the nearest."
        else:
            slip, fault = "wrong value", f"{side} {checks[i]}"
        faults.append(f"{name} = {number.text} {fault}")
        slips.append(slip)
    return Judgement(
        1 - len(wrong) / len(said),
        "\n".join(faults) or "Right.",
        slip=max(slips, key=slips.count, default=""),
    )
