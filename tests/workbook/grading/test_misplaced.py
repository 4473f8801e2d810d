"""An answer that stands in an odd place is read, or goes to the grader. It never becomes a 0."""

import json

import pytest
from handins import RIGHT, SHEET, STORED, check_json, command

BOUND = next(line for line in SHEET.splitlines() if line.startswith("3.1.4"))


def starter(tmp_path, cell="", question="", last=None):
    """The homework notebook, with other code for 3.1.4, more text in its question, or one more cell."""
    command("start", tmp_path / "starter")
    book = json.loads((tmp_path / "starter" / "homework.ipynb").read_text("utf-8"))
    for each in book["cells"]:
        source = "".join(each["source"])
        each["source"] = source + question if source.startswith("## 3.1.4 ") else source
        if 'check("3.1.4",' in source and cell:
            each["source"] = cell
    return json.dumps(book | {"cells": book["cells"] + [last] * bool(last)})


@pytest.mark.parametrize(
    "line, mark",
    [
        ("Ans 3.1.4: n", "4"),
        ("Answer to 3.1.4: n", "4"),
        ("## 3.1.4\nn", "4"),
        ("## 3.1.4: n", "4"),
        ("#3.1.4: n", ""),
        ("(d) n", ""),
        ("# 3.1.4: Tree-width\n3.1.4:", "0"),
        ("# 3.1.4: n^2\n3.1.4: n", "4"),
        ("", "0"),
    ],
)
def test_on_a_sheet(course, line, mark):
    row = course.grade({"kim/answers.txt": SHEET.replace(BOUND, line)})["kim"]
    assert row["3.1.4"] == mark and ("3.1.4" in row["notes"]) == (mark == "")


@pytest.mark.parametrize(
    "change, mark",
    [
        ({"cell": '%time check("3.1.4", "n")'}, "4"),
        ({"cell": 'answer = "n"\ncheck("3.1.4", r"")'}, ""),
        ({"cell": 'check("3.1.4", r"")  # n'}, ""),
        ({"cell": '# check("3.1.4", "n")'}, ""),
        ({"cell": '"n"'}, ""),
        ({"cell": '# check("3.1.4", "n^2")\ncheck("3.1.4", "n")'}, "4"),
        ({"cell": '# to do\ncheck("3.1.4", r"")\nhint("3.1.4")'}, "0"),
        ({"question": "\n\n**My answer:** n"}, ""),
        ({"question": "\n\nn"}, ""),
        ({"last": {"cell_type": "markdown", "source": "My answers\n\n3.1.4: n"}}, ""),
        ({}, "0"),
    ],
    ids=str,
)
def test_in_a_notebook(course, tmp_path, change, mark):
    assert course.grade({"kim/homework.ipynb": starter(tmp_path, **change)})["kim"]["3.1.4"] == mark


def test_no_starter_seems_to_hold_an_answer(tmp_path):
    command("start", tmp_path)
    for path in tmp_path / "homework.ipynb", tmp_path / "answers.txt", STORED / "answers-format-1-blank.txt":
        assert {result["status"] for result in check_json(path)[1].values()} == {"unanswered"}


def test_a_program_in_a_notebook_or_for_an_older_numpy(course, tmp_path):
    rows = course.grade(
        {
            "kim/homework.ipynb": starter(tmp_path, last={"cell_type": "code", "source": RIGHT}),
            "li/baum_welch.py": RIGHT.replace("    N, T, K = X.shape", "    N, T, K = X.shape; np.float"),
        }
    )
    assert [row["4.5"] for row in rows.values()] == ["", ""] and all(
        "4.5" in row["notes"] for row in rows.values()
    )


@pytest.mark.parametrize(
    "number, text", [("3.1.1", "E: BDFH\nD: ABFGH\nH: ABFGI\nF: ABCGI"), ("3.1.2", "BEH, BEF")]
)
def test_the_cliques_that_remain_go_to_the_grader(course, number, text):
    assert course.grade({"kim/answers.txt": f"{number}: {text}"})["kim"][number] == ""


def test_work_saved_as_a_script_or_among_the_worked_files(course):
    files = {
        "kim/homework.py": 'check("3.1.4", "n")',
        "kim/baum_welch.py": RIGHT,
        "li/worked/answers.txt": SHEET,
    }
    assert [row["3.1.4"] for row in course.grade(files).values()] == ["", "4"]


def test_two_students_in_one_folder_are_not_merged(course):
    rows = course.grade({f"{name}/answers.txt": SHEET for name in ("one/a", "one/b", "kim/old", "kim/final")})
    assert (rows["one"]["1.1"], rows["kim"]["1.1"]) == ("", "1") and "several students" in rows["one"][
        "notes"
    ]


def test_a_hand_mark_is_flagged_when_what_was_not_read_changes(course, tmp_path):
    def work(version):
        picture = {
            "cell_type": "markdown",
            "source": "![p](attachment:p)",
            "attachments": {"p": {"image/png": version}},
        }
        book = json.loads(starter(tmp_path))
        book["cells"].insert(
            [i for i, c in enumerate(book["cells"]) if c["source"].startswith("## 2.1 ")][0] + 1, picture
        )
        return {
            "misnumbered/answers.txt": SHEET.replace(BOUND, f"3.14: {version}"),
            "damaged/work.zip": b"PK\3\4" + version.encode(),
            "pasted/homework.ipynb": json.dumps(book),
        }

    course.grade(work("n"))
    course.save([row | {"points": "1"} for row in course.rows()])
    assert all(row["homework_total"] for row in course.grade().values())
    assert all(
        "changed" in row["notes"] and not row["homework_total"] for row in course.grade(work("m")).values()
    )
