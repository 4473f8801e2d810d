"""`verify` on the written solutions, and on copies of them with a slip put in."""

import random
import re

import pytest

from pgmlib.workbook import verify
from pgmlib.workbook.course import TASKS
from pgmlib.workbook.steps.key import verified
from pgmlib.workbook.steps.models.hmm import INFERENCE
from pgmlib.workbook.steps.reading.claims import asides
from pgmlib.workbook.texts import SOLUTIONS, in_place, question

COVERED = [f"{part}.{n}" for part, own in {1: "123", 2: "123", 4: "12345", 5: "1346"}.items() for n in own]
SYMBOLIC = {"2.1": "d = 4", "2.2": "d = 4", "4.3": "T = 3", "4.4": "T = 3", "5.4": "binary"}

# Each turns a formula into another, nearly always false. None exchanges the indices of a symmetric matrix.
CORRUPTIONS = [
    (r" \+ ", " - "),
    (r" - ", " + "),
    (r"= -", "= "),
    (r"= (?=\\sum|\\frac|\\Sigma|[Pp]\()", "= 2 "),
    (r"\^\{-1\}", ""),
    (r"\^\\top", ""),
    (r"\^2", ""),
    (r"t-1", "t"),
    (r"t\+1", "t"),
    (r"i\+1", "i"),
    (r"(?<=z_)t\b", "{t-1}"),
    (r"(?<=r_)t\b", "{t-1}"),
    (r"\ba_\{ij\}", "a_{ji}"),
    (r"(?<=\\Sigma_\{)ab", "ba"),
    (r"(?<=\\Theta_\{)ii", "jj"),
    (r"\\Sigma(?=_)", r"\\Theta"),
    (r"\\hat ?(?=\\alpha|\\beta)", ""),
    (r"\\alpha", r"\\beta"),
    (r"\bK\b ?", "1 "),
    (r"\\log ", ""),
    (r" \\mid ", ", "),
    (r"\\ge\b(?! \d)", r"\\le"),
    (r"\\le\b(?! \d)", r"\\ge"),
    (r"\\prod", r"\\sum"),
    (r"\\sum", r"\\prod"),
]


def corrupted():
    """Every way to apply one corruption to one formula that holds a relation, outside the worked examples."""
    for number in COVERED:
        text = in_place(question(number))
        examples = asides(text)
        for formula in re.finditer(r"\$\$.*?\$\$|\$.*?\$", text, re.DOTALL):
            if (
                re.search(r"=|\\propto|\\[lg]e\b", formula[0])
                and text.count("\n", 0, formula.start()) + 1 not in examples
            ):
                for pattern, replacement in CORRUPTIONS:
                    for place in re.compile(pattern).finditer(text, *formula.span()):
                        yield (
                            number,
                            text[: place.start()] + place.expand(replacement) + text[place.end() :],
                            place,
                        )


def test_the_covered_questions_are_those_with_a_model():
    assert [number for number in TASKS if number[-1].isdigit() and TASKS[number].mathematics] == COVERED
    with pytest.raises(ValueError, match="no formulas to verify"):
        verify("3.1.1")


@pytest.mark.parametrize("number", COVERED)
def test_every_relation_of_the_key_holds_or_defines(number):
    report = verify(number)
    assert any(step.verdict == "holds" for step in report.steps)
    assert not report.unchecked
    assert "not a proof" in repr(report) and SYMBOLIC.get(number, "") in report.identities
    assert bool(report.identities) == (number in SYMBOLIC)


def test_a_line_is_a_line_of_the_file():
    lines = (SOLUTIONS / "04_parameter_estimation.md").read_text("utf-8").splitlines()
    assert all(re.search(r"=|\\[lg][et]", lines[step.line - 1]) for step in verify("4.4").steps)


def test_slips_put_into_the_key_make_it_raise():
    """The few that survive are counted against us, though some of them are still true."""
    sample, survivors = random.Random(0).sample(list(corrupted()), 220), []
    for number, text, place in sample:
        try:
            verified(number, text, TASKS[number].mathematics._replace(symbolic=None))
            survivors.append(
                f"{number}: {place.re.pattern} in {text[place.start() - 40 : place.end() + 20]!r}"
            )
        except AssertionError:
            pass
    assert len(survivors) <= 0.05 * len(sample), "\n".join(survivors)


def test_the_symbols_catch_what_is_too_small_for_the_numbers():
    nearly = r"$\gamma(z_t) = 1.0000001 \hat\alpha(z_t) \hat\beta(z_t)$"
    verified("4.4", nearly, INFERENCE._replace(symbolic=None))
    with pytest.raises(AssertionError, match="not an identity on symbols"):
        verified("4.4", nearly, INFERENCE)


def test_the_key_gets_no_benefit_of_the_doubt():
    for text in (
        r"If $\gamma(z_t) = \alpha(z_t)$, then",
        r"$\beta(z_T) = 2$",
        r"$\alpha(z_T) = \sum_{t=0}^T r_t$",
    ):
        with pytest.raises(AssertionError, match="line 1"):
            verified("4.3", text, INFERENCE)
    verified("4.3", r"**Common mistake.** $\gamma(z_t) = \alpha(z_t)$", INFERENCE)
    with pytest.raises(AssertionError):
        verified("4.3", r"**An example.** $0.3 \times 0.2 = 0.6$", INFERENCE)


def test_a_step_out_of_reach_must_be_named():
    text = r"$\gamma(z_t) = \kappa(z_t) / Z$"
    with pytest.raises(AssertionError, match="κ"):
        verified("4.3", text, INFERENCE)
    assert "Not checked: γ(z_t) = κ(z_t) / Z" in repr(
        verified("4.3", text, INFERENCE, ["γ(z_t) = κ(z_t) / Z"])
    )


@pytest.mark.parametrize("number", [number for number in COVERED if number != "4.5"])
def test_the_written_solution_passes_as_a_student_s_answer(number):
    text = question(number).solution.replace("**Answer.** ", "")
    assert not [step for step in TASKS[number].mark(text).steps if step.verdict == "false"]
