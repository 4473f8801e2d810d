"""Each rule of docs/marking.md at its exact amount, what goes to a person, and the figure of each slip."""

from dataclasses import replace

import pytest

from pgmlib import draw
from pgmlib.workbook.course import TASKS, mark, totals
from pgmlib.workbook.texts import SOLUTIONS, questions

KEY = {number: q.answer for number, q in questions().items() if q.answer}


def marked(number, answer):
    return mark(number, {number: answer})


def test_the_points_of_each_task():
    points = {number: task.points for number, task in TASKS.items() if task.points}
    assert points == {f"1.{i}": 1 for i in range(1, 11)} | {
        "3.1.1": 2, "3.1.2": 2, "3.1.3": 2, "3.1.4": 4, "3.2.1": 1, "3.2.2": 3, "3.2.3": 3, "3.2.4": 3,
        "4.5": 10, "5.2": 1, "5.5": 1, "5.7": 1, "5.8": 1,
    }  # fmt: skip
    assert sum(task.hand_points for task in TASKS.values()) == 60
    assert all(task.by_hand for task in TASKS.values() if task.hand_points)


@pytest.mark.parametrize(
    "number, answer, points, slip",
    [
        *((f"1.{i}", str(KEY[f"1.{i}"] != "True"), 0, None) for i in range(1, 11)),
        ("1.10", "A->B versus B->A", 1, ""),
        ("1.10", "A->B->C versus A->B<-C", 0, "pair is no counterexample"),
        ("1.10", "False. A->B->C versus A->B<-C", 1, "pair is no counterexample"),
        ("3.1.1", "ABDFGH", 0.67, "clique missed"),
        ("3.1.1", "ABDFGH, ABFGHI", 1.33, "clique missed"),
        ("3.1.1", "ABDFGH, ABFGHI, ABCFGI, BDEFH", 1.5, "not largest"),
        ("3.1.1", "ABDFGH, BDEFH, AE", 0.4, "not a clique"),
        ("3.1.2", "BEFH", 1, "cliques that remain"),
        ("3.1.3", "first", 0, "wider order chosen"),
        ("3.1.4", "100n", 4, ""),
        ("3.1.4", "n - 1/1000000", 0, "false bound"),
        ("3.1.4", "2 floor(n/2)", 0, "false bound"),
        ("3.1.4", "n/2 + O(1)", 0, "false bound"),
        ("3.1.4", "n^2/1000", 0, "bound too weak"),
        ("3.2.1", "C-E, B-E", 0, "needless edge"),
        ("3.2.2", "A-C, B-E", 2, "needless chord"),
        ("3.2.2", "B-D", 0, "not chordal"),
        ("3.2.3", "ABE-BCE: BE, BCE-CDE: CE", 2, "edge missing"),
        ("3.2.3", "ABE-BCE, BCE-CDE, ABE-CDE", 2, "sepsets missing"),
        ("3.2.3", "ABE-BCE: B, BCE-CDE: CE, ABE-CDE: E", 1, "wrong sepset"),
        ("3.2.3", "ABE-BCE: BE, CDE", 1, "edge missing"),
        ("3.2.3", "ABCE-CDE: CE", 0, "not a clique"),
        ("3.2.4", "ABE-BCE: B, BCE-CDE: CE", 2, "wrong sepset"),
        ("3.2.4", "ABE-BCE-CDE with sepsets B and CE", 2, "wrong sepset"),
        ("3.2.4", "ABE-CDE-BCE", 0, "running intersection broken"),
        ("5.2", "0.48, 0.91, 0.17", 0.67, "states exchanged"),
        ("5.2", "0.52, 0.7, 0.3", 0.33, "wrong value"),
        ("5.2", "1.199, 2.09, 0.38", 0, "not normalised"),
        ("5.2", "1.09, 1, 0.2", 0, "not normalised"),
        ("5.2", "0.5, 0.5, 0.5", 0, "evidence left out"),
        ("5.2", "0.52, 0.9, 0.17", 0.67, "too rough"),
        ("5.5", "HCH", 0, "likeliest state day by day"),
    ],
)
def test_the_amount_and_the_slip(number, answer, points, slip):
    result = marked(number, answer)
    assert result.points == points and result.out_of == TASKS[number].points, result
    assert result.slip if slip is None else result.slip == slip
    assert ("too rough" in result.message) == (slip == "too rough")
    assert ("✓" in result.headline) == (slip == "")


@pytest.mark.parametrize(
    "stages, points",
    [
        (["none", "B-E, C-E", KEY["3.2.3"], KEY["3.2.4"]], [0, 3, 3, 3]),
        (["none", "A-C, A-D", "ABC-ACD: AC, ACD-ADE: AD, ABC-ADE: A", "ABC-ACD-ADE"], [0, 3, 3, 3]),
        (["B-E", "B-E", KEY["3.2.3"], KEY["3.2.4"]], [0, 3, 3, 3]),
        (["C-E", "A-C, B-E", "ABCE-CDE: CE", "ABCE-CDE"], [1, 2, 3, 3]),
        (["C-E", "none", "AB-BC: B, AB-AE: A, BC-CDE: C, AE-CDE: E", "AE-AB-BC-CDE"], [1, 0, 3, 3]),
        (["C-E", "A-C", KEY["3.2.3"], KEY["3.2.4"]], [1, 3, 0, 3]),
        (["C-E", "B-E", "", "ABC-ACE-CDE"], [1, 3, 0, 0]),
        (["", "???", "ABC-ACE: AC, ACE-CDE: CE", "ABC-ACE-CDE"], [0, 0, 2, 3]),
        (["C-E", "B-E or A-C", "ABC-ACE: AC, ACE-CDE: CE, ABC-CDE: C", "ABC-ACE-CDE"], [1, 3, 3, 3]),
        (["C-E", "B-E or A-C", KEY["3.2.3"], KEY["3.2.4"]], [1, 3, 3, 3]),
        (["", "", "A", "A"], [0, 0, 0, 0]),
        (["", "", "AB-BC: B", "AB-BC"], [0, 0, 0, 0]),
        (["", "", "ABCDE", "ABCDE"], [0, 0, 0, 0]),
        (["A-C, A-D, B-D, B-E, C-E", "none", "ABCDE", "ABCDE"], [0, 0, 0, 0]),
        (["", "", "A", KEY["3.2.4"]], [0, 0, 0, 3]),
    ],
)
def test_one_slip_costs_once_but_only_a_real_attempt_is_followed(stages, points):
    answers = {f"3.2.{i + 1}": answer for i, answer in enumerate(stages)}
    assert [mark(number, answers).points for number in answers] == points


@pytest.mark.parametrize("error, points", [(3e-5, 10), (3e-4, 8.89)])
def test_a_program_is_right_to_four_digits(tmp_path, error, points):
    spoiled = f"""
exact = m_step
def m_step(*arguments):
    *others, sigma2 = exact(*arguments)
    return *others, sigma2 * {1 + error}
"""
    (tmp_path / "mine.py").write_text((SOLUTIONS / "baum_welch.py").read_text("utf-8") + spoiled, "utf-8")
    assert marked("4.5", str(tmp_path / "mine.py")).points == points


@pytest.mark.parametrize(
    "number, answer",
    [
        ("1.8", "True. I mean immoralities."),
        ("1.8", "True if the parents must be non-adjacent"),
        ("3.1.4", "n log n"),
        ("3.1.4", "n ln n"),
        ("3.1.4", "less than n^2; in fact it is n"),
    ],
)
def test_its_points_pass_to_a_person(number, answer):
    result = marked(number, answer)
    assert (result.status, result.out_of) == ("self-assess", 0) and result.review
    assert totals([result])["homework"]["left_to_mark"] == questions()[number].points


def test_the_cliques_that_remain_keep_their_mark_but_are_shown_to_a_grader():
    assert marked("3.1.2", "BEFH").review and marked("3.1.1", "ABFGH, ABFGI, ABCGI").review
    assert not marked("3.1.2", "BDEH").review


def test_a_fault_in_a_judge_goes_to_a_person():
    result = replace(TASKS["3.1.4"], judge=lambda said: {}[said]).mark("n")
    assert (result.status, result.points, result.out_of) == ("self-assess", 0, 0) and result.review


def test_every_statement_shows_the_same_form():
    assert len({TASKS[f"1.{i}"].kind.example for i in range(1, 11)}) == 1


def test_a_reason_and_a_proof_reach_their_judges_untouched():
    text = "True.  So\n\n$P(A) = 1$ # a remark\n"
    assert TASKS["1.1"].said(text).text == TASKS["2.1"].said(text) == text


def test_returned_work_has_no_advice():
    result = marked("2.1", "done")
    assert result.advice in result.feedback and result.advice not in result.remarks


def test_a_figure_shows_the_slip_that_the_text_names(monkeypatch):
    monkeypatch.setattr(draw, "network", lambda G, title, **marks: marks | {"title": title})
    edges = marked("3.2.1", "C-E, B-E").figure
    assert (edges["flagged_edges"], edges["added_edges"]) == ([("B", "E")], [("C", "E")])
    clique = marked("3.1.1", "{A,B,F,G,H}").figure
    assert clique["marked"] == set("ABFGH") and "ABDFGH" not in clique["title"]
    assert "ABFGHI" not in marked("3.1.1", "ABDFGH").figure["title"]
    assert set(marked("5.2", "0.7, 0.7, 0.7").figure["arrows"].values()) == {"?"}


@pytest.mark.parametrize(
    ("number", "text", "slip", "words"),
    [
        ("3.1.1", "{B,D,E,F,H}", "fill edges forgotten", "eliminating E joins B-D"),
        ("3.1.2", "{B,E,H}, {B,E,F}", "cliques that remain", "includes the node being eliminated"),
        ("3.1.1", "{B,D,E}", "not largest", "eliminating E makes a larger"),
    ],
)
def test_a_clique_that_is_too_small_is_told_why(number, text, slip, words):
    result = marked(number, text)
    assert result.slip == slip and words in result.message


@pytest.mark.parametrize(
    ("number", "text", "status"),
    [
        ("1.2", "E ⊥ C | B holds", "correct"),
        ("1.3", r"$A \not\perp E \mid C$", "correct"),
        ("1.3", "A ⫫ E | C", "incorrect"),
        ("1.3", "A ⊥ E | C is false", "unreadable"),
        ("1.3", "A ⊥ E | C?", "unreadable"),
        ("1.3", "A ⊥ E", "unreadable"),
        ("1.3", "A ⊥̸ E | C", "unreadable"),
        ("1.3", "A ⊥ E | C: false", "unreadable"),
        ("1.3", "A ⊥ D | C", "unreadable"),
        ("3.1.2", "(B, D ,E,H)\n(B,E , F,H)", "correct"),
    ],
)
def test_a_statement_in_symbols_and_a_space_before_a_comma(number, text, status):
    assert marked(number, text).status == status


def test_the_manual_s_sepsets_of_one_node_each():
    assert marked("3.2.4", "AB --- BC --- CD with sepsets B and C").read_as == "AB-BC: B, BC-CD: C"
