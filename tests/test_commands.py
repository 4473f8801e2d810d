"""`pgmlib check`, `grade` and `start`, as a student and a grader call them."""

import csv
import json
import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from pgmlib.workbook.cli import main
from pgmlib.workbook.texts import FIGURE, SOLUTIONS, questions

SHEET = (Path(__file__).parent / "stored" / "answers-format-1.txt").read_text()


@pytest.fixture
def checked(tmp_path, capsys):
    def run(content, *others):
        (tmp_path / "answers.txt").write_bytes(content.encode() if isinstance(content, str) else content)
        code = main(["check", str(tmp_path / "answers.txt"), *map(str, others), "--json"])
        printed = capsys.readouterr()
        report = json.loads(printed.out)
        return code, {r["question"]: r for r in report["results"]}, report["totals"], printed.err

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
            ],
        ),
    ],
    ids=range(19),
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
    code, results, _, _ = checked(
        "1.1: maybe\n1.2: T\n1.2: F\n7.1: T\noops\n1.3:\n1.3: F\n3.1.4: n²".encode("cp1252")
    )
    assert code == 1 and results["1.3"]["status"] == "correct"
    for question, words in [
        ("1.1", "Line 1"),
        ("1.2", "repeated, with different answers, on lines 2 and 3"),
        ("7.1", "unknown question"),
        ("line 5", "oops"),
        ("3.1.4", "UTF-8"),
    ]:
        assert results[question]["status"] == "unreadable" and words in results[question]["feedback"]


@pytest.mark.parametrize(
    "content, cause",
    [(SHEET.encode("utf-16"), "UTF-8"), ("x" * 2_000_000, "limit"), ("True\nFalse", "question number")],
    ids=["UTF-16", "huge", "no numbers"],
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


def test_grading_a_class(tmp_path, capsys):
    room, table = tmp_path / "class", tmp_path / "marks.csv"
    for name in "right/hw1", "=SUM(1,2)", "empty", "broken", "linked":
        (room / name).mkdir(parents=True)
    (room / "right/hw1/Answers.TXT").write_text(SHEET)
    shutil.copy(SOLUTIONS / "baum_welch.py", room / "right/hw1")
    (room / "=SUM(1,2)/mine.txt").write_text("1.1: T\n1.2: =cmd()")
    (room / "broken/answers.txt").write_bytes(b"\0\1")
    (room / "broken/baum_welch.py").write_text("while True: pass")
    (room / "linked/answers.txt").symlink_to(room / "right/hw1/Answers.TXT")
    command = ["grade", str(room), "--csv", str(table), "--time-limit", "3"]
    assert main(command) == 0
    rows = {row["student"]: row for row in csv.DictReader(table.read_text("utf-8").splitlines())}
    points = {student: row["homework_points"] for student, row in rows.items()}
    assert points == {"right": "40", "'=SUM(1,2)": "1", "empty": "0", "broken": "0", "linked": "0"}
    assert {row["homework_out_of"] for row in rows.values()} == {"40"} and rows["right"][
        "2.1"
    ] == "self-assess"
    assert (
        rows["'=SUM(1,2)"]["notes"].startswith("no baum_welch.py")
        and "out of time" in rows["broken"]["notes"]
    )
    assert "link" in rows["linked"]["notes"] and "Look at broken" in capsys.readouterr().out
    assert "line 1: while True" in (tmp_path / "marks-feedback/broken.txt").read_text("utf-8")

    table.write_text("a grader's own marks")
    shutil.rmtree(room / "broken")
    assert main(command) == 0 and (tmp_path / "marks.csv.1.old").read_text() == "a grader's own marks"


def test_a_new_folder_runs_reveals_nothing_and_is_never_overwritten(tmp_path, capsys):
    assert main(["start", str(tmp_path)]) == 0
    notebook = nbformat.read(tmp_path / "homework.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = json.dumps(notebook, ensure_ascii=False) + (tmp_path / "answers.txt").read_text("utf-8")
    assert not re.search("✓|✗|◐|Answer\\.|Hint \\d", shown)
    for number, q in questions().items():
        assert f"{number}: unanswered" in shown
        assert not q.answer or len(q.answer) < 8 or q.answer not in shown
        assert all(
            (tmp_path / "figures" / name).exists() for _, name in FIGURE.findall(q.setting + q.problem)
        )
    assert "alpha_tilde" not in (tmp_path / "baum_welch.py").read_text()
    assert len(list(tmp_path.glob("worked/*.ipynb"))) == 5
    assert main(["check", str(tmp_path)]) == 0 and "0 of 40" in capsys.readouterr().out

    (tmp_path / "answers.txt").write_text("mine")
    (tmp_path / "baum_welch.py").unlink()
    assert main(["start", str(tmp_path)]) == 0
    assert (tmp_path / "answers.txt").read_text() == "mine" and (tmp_path / "baum_welch.py").exists()
