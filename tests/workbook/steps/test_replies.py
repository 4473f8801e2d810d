"""What `check` says of a derivation, in a terminal, in a notebook and from a sheet."""

from textwrap import indent

import pytest
from handins import check_json, written

from pgmlib.workbook import check
from pgmlib.workbook.steps import reply
from pgmlib.workbook.texts import questions

RIGHT = "R_ij = Cov[e_i, e_j] / sqrt(Var[e_i] Var[e_j])\n     = -Theta_ij / sqrt(Theta_ii Theta_jj)"
WRONG = RIGHT.replace("-", "")


def test_true_steps_get_the_rubric_and_no_points():
    result = check("2.2", RIGHT)
    assert (result.status, result.points, result.out_of) == ("self-assess", 0, 0)
    assert "2 steps hold" in result.message and "not a proof" in result.message and result.rubric


def test_a_false_step_leads_the_reply_and_is_not_mended():
    result = check("2.2", WRONG)
    assert (result.status, result.slip, result.rubric) == ("incorrect", "a wrong sign", "")
    assert result.feedback.splitlines()[1].startswith("Line 2: ") and "-Θ" not in result.feedback
    assert [(s["line"], s["verdict"]) for s in result.as_json()["steps"]] == [(1, "holds"), (2, "false")]


def test_words_alone_get_a_hint_and_done_gets_the_rubric():
    cheese, done = check("2.1", "the moon is made of cheese"), check("2.1", "done")
    assert "A hint: Split" in cheese.feedback and not cheese.rubric
    assert done.rubric and cheese.status == done.status == "self-assess"


def test_a_false_reason_is_reported_and_the_verdict_keeps_its_point():
    result = check("1.1", "True, because P(A|B) = P(A|B,C) = P(C|A)")
    assert (result.status, result.points) == ("correct", 1)
    assert "the reason has a fault" in result.headline and "line 1 is false" in result.message


@pytest.mark.parametrize("text", [RIGHT, WRONG])
def test_a_sheet_gets_the_same_steps(tmp_path, text):
    sheet = written(tmp_path, {"answers.txt": f"2.2: {indent(text, '    ').strip()}\n"})
    assert check_json(sheet)[1]["2.2"]["steps"] == check("2.2", text).as_json()["steps"]


def test_a_notebook_shows_each_step_typeset_with_its_mark():
    rows = reply.as_markdown(check("2.2", WRONG).steps).splitlines()[-2:]
    assert [row.split("|")[1].strip() for row in rows] == ["✓", "✗"]
    assert all(r"\sqrt" in row and row.count("$") == 2 and row.count("|") == 5 for row in rows)


@pytest.mark.parametrize("number", [number for number, q in questions().items() if q.rubric and not q.answer])
def test_a_terminal_gets_no_latex(number):
    for text in "done", "no idea":
        feedback = check(number, text).feedback
        assert not set("\\$") & set(feedback) and "{\u0302" not in feedback


def test_a_condition_that_a_step_needs_is_pointed_out():
    assert "only for a Gaussian" in check("2.1", "e = X_a - E[X_a | X_b]").message


def test_plain_text_keeps_the_brackets_that_latex_did_not_need():
    text = r"$R_{ij} = -\frac{\Theta_{ij}}{\sqrt{\Theta_{ii}\Theta_{jj}}} = \log\frac{a}{2b}$"
    assert check("2.2", text).steps[1].text == "-Θ_{ij}/√(Θ_{ii}Θ_{jj}) = log(a/(2b))"
