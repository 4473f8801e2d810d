"""Answer sheets, through `pgmlib check`."""

import os
import re
import subprocess
import sys

import pytest
from handins import SHEET, STORED, check_json

from pgmlib.workbook import check
from pgmlib.workbook.cli import main
from pgmlib.workbook.handin.sheets import blank_sheet, read_sheet
from pgmlib.workbook.texts import SOLUTIONS, questions


@pytest.fixture
def checked(tmp_path):
    def run(content, *others):
        (tmp_path / "answers.txt").write_bytes(content.encode() if isinstance(content, str) else content)
        return check_json(tmp_path / "answers.txt", *others)

    return run


def test_the_written_key_earns_every_checked_point(checked):
    key = "\n".join(f"{number}: {q.answer}" for number, q in questions().items() if q.answer)
    code, results, totals, _ = checked(key, SOLUTIONS / "baum_welch.py")
    assert code == 0 and set(results) == set(questions())
    assert totals["homework"] == {"points": 40, "out_of": 40, "left_to_mark": 60}
    assert totals["lecture"] == {"points": 4, "out_of": 4, "left_to_mark": 0}
    assert list(results["1.3"])[:6] == ["file", "question", "status", "points", "out_of", "feedback"]
    assert list(results["4.5"]["quantities"].values()) == [True] * 9


def renumbered(form):
    return re.sub(r"^([\d.]+): ", form, SHEET, flags=re.MULTILINE)


@pytest.mark.parametrize(
    "content",
    [
        SHEET,
        SHEET.lower(),
        SHEET.upper(),
        "\ufeff" + SHEET.replace("\n", "\r\n"),
        SHEET.replace("\n", "\r"),
        SHEET.replace(" ", "\u00a0").replace("-B", "–B"),
        "10-708 Homework 1\nName: A. Student\n=====\n\n"
        + SHEET.replace("3.1.1:", "Section 3\n3.1 Elimination\n3.1.1:"),
        SHEET.encode("utf-16"),
        SHEET.replace("collider B.", "collider B, so it’s open.").encode("cp1252"),
        "α-sheet\n" + SHEET.replace("\n", "\u2028"),
        re.sub(r"\n(?=1\.[2-7])", "  ", SHEET.replace(" C is a descendant of the collider B.", "")),
        re.sub(r"\n(1\.[23567]):", r", \1", SHEET),
        SHEET.replace("\n    {", "\n{"),
        SHEET.replace("\n1.2", "\n 1.2").replace("\n3.1.4:", "\n 3.1.4"),
        SHEET.replace("1.1:", "1. Bayesian networks\n1.1:", 1).replace(
            "2.1:", "2. Markov networks\n---\n2.1:", 1
        ),
        ("Résumé of answers\n" + SHEET).encode("cp1252"),
        "".join(f"  {line}\n" for line in SHEET.splitlines()),
        *map(
            renumbered,
            [
                r"\1) ",
                r"\1 = ",
                r"\1. ",
                r"\1 ",
                "\\1\t",
                r"Q\1: ",
                r"- **\1** ",
                r"(\1) ",
                r"\1：",
                "\\1:\n  ",
                "\\1:\n",
                "\\1\n\n",
            ],
        ),
    ],
    ids=lambda content: "",
)
def test_a_sheet_reads_the_same_however_it_is_saved_or_typed(checked, content):
    code, results, totals, _ = checked(content)
    assert (code, totals["homework"]["points"], totals["lecture"]["points"]) == (0, 30, 4)
    assert results["2.1"]["status"] == "self-assess"


def test_an_indented_line_may_cite_another_question(checked):
    _, results, _, _ = checked(
        "3.1.2: BDEH BEFH\n3.1.3: second, because\n  3.1.2: size 4\n 3.1.4: n\n2.2: by\n  2.1: it"
    )
    statuses = [results[number]["status"] for number in ("3.1.2", "3.1.3", "3.1.4", "2.1")]
    assert statuses == ["correct", "correct", "correct", "unanswered"]


def test_what_cannot_be_read_is_reported_and_stops_nothing(checked):
    code, results, _, _ = checked("1.1: maybe\n1.2: T\n1.2: F\n7.1: T\n4. oops\n1.3:\n1.3: F")
    assert code == 1 and results["1.3"]["status"] == "correct"
    for question, words in [
        ("1.1", "Line 1"),
        ("1.2", "line 3 of"),
        ("7.1", "unknown question"),
        ("line 5", "oops"),
    ]:
        assert results[question]["status"] == "unreadable" and words in results[question]["feedback"]


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"{\\rtf1 1.1: T}", "RTF"),
        (b"PK\3\4", "Word"),
        (b"\0\1", "text"),
        ("x" * 2_000_000, "limit"),
        ("True\nFalse", "question number"),
    ],
    ids=["RTF", "Word", "binary", "huge", "no numbers"],
)
def test_a_file_that_cannot_be_read_gives_status_2(checked, content, cause):
    code, _, _, error = checked(content)
    assert code == 2 and cause in error


def test_a_missing_file_does_not_stop_the_others(checked):
    code, results, _, error = checked(SHEET, "absent.txt")
    assert code == 2 and "no such file" in error and results["1.1"]["status"] == "correct"


def test_typed_text_stays_text_in_a_terminal(tmp_path, capsys):
    (tmp_path / "answers.txt").write_text("1.1: [bold]\x1b[2J[/oops]")
    assert main(["check", str(tmp_path)]) == 1
    printed = capsys.readouterr().out
    assert "[bold] [2J[/oops]" in printed and "\x1b" not in printed


@pytest.mark.parametrize(
    "blank", [(STORED / "answers-format-1-blank.txt").read_text(), blank_sheet("pgmlib")], ids=["old", "new"]
)
def test_an_answer_typed_into_a_comment_is_reported(checked, blank):
    assert {result["status"] for result in checked(blank)[1].values()} == {"unanswered"}
    typed = blank.replace("\n1.2:", " True\n1.2:").replace("\n1.3:", "\n1.3: # False")
    typed = re.sub(r"Form: .*\n5\.5:", "Form: HHH\n5.5:", typed).replace("\n1.4:", "\n1.4: # ask about this")
    results = checked(typed)[1]
    assert [n for n, result in results.items() if result["status"] != "unanswered"] == ["1.2", "1.3", "5.5"]
    assert f"Line {blank.splitlines().index('1.2:')}" in results["1.2"]["feedback"]


def test_a_stray_space_on_a_starter_sheet(checked):
    results = checked(
        blank_sheet("pgmlib").replace("\n1.2:", "\n1.2:\n 1.2: True").replace("\n1.4:", "\n 1.4: True")
    )[1]
    assert [results[n]["status"] for n in ("1.2", "1.3", "1.4")] == ["correct", "unanswered", "correct"]


def test_half_a_number_is_reported_with_its_line(checked):
    code, results, _, _ = checked("1. True\n2) True\n1.3: False")
    assert code == 1 and results["line 1"]["status"] == results["line 2"]["status"] == "unreadable"


PROOF = """\\newcommand{\\sq}[1]{#1^2}
1. By the chain rule,

   $a = \\sq{b}$
2.1 gives the rest.
0.5 x = y
(4.7) is the same
Section 2 shows that a = b"""


@pytest.mark.parametrize("start, indent", [("2.2: ", ""), ("2.2:\n", ""), ("2.2:\n    ", "    ")])
def test_a_proof_reaches_the_checker_whole(start, indent):
    sheet = "2.1: done\n" + start + PROOF.replace("\n", "\n" + indent) + "\n\n# a comment\n2.3: done"
    assert [answer.text for answer in read_sheet(sheet)] == ["done", check("2.2", PROOF).answer, "done"]


def test_a_reason_may_cite_a_question_that_has_no_answer():
    assert [answer.number for answer in read_sheet("1.4: True, as in 1.5: soundness (1.6) and 1.7 too")] == [
        "1.4"
    ]


def test_a_lettered_number_is_marked_if_the_course_has_it(checked):
    assert [(a.number, a.text) for a in read_sheet("1.2B: 2\n1.3: F")] == [("1.2b", "2"), ("1.3", "F")]
    assert "unknown question" in checked("1.2y: T")[1]["1.2y"]["feedback"]


def test_redirected_output_keeps_its_signs_whatever_the_code_page(tmp_path):
    (tmp_path / "answers.txt").write_text("1.1: T")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(SOLUTIONS.parent)}
    done = subprocess.run(
        [sys.executable, "-m", "pgmlib", "check"], cwd=tmp_path, env=environment, capture_output=True
    )
    assert done.returncode == 0 and "✓ 1.1" in done.stdout.decode("utf-8")


def test_a_numbered_list_and_a_cited_question_stay_in_their_answer():
    answers = read_sheet("3.1.2: 1) BDEH\n2) BEFH\n3.1.3:\n3.1.2 is better")
    assert [answer.text for answer in answers] == ["1) BDEH\n2) BEFH", "3.1.2 is better"]
