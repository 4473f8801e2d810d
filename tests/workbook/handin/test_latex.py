"""A LaTeX hand-in, laid out as the course's template is."""

import pytest
from handins import SHEET, check_json, written

from pgmlib.workbook.handin.latex import read_latex
from pgmlib.workbook.handin.macros import definitions, expanded
from pgmlib.workbook.handin.sheets import read_sheet

KEY = {answer.number: answer.text.partition("#")[0] for answer in read_sheet(SHEET)}
PREAMBLE = r"""\documentclass{article}
\newcommand{\verdict}[1]{\textbf{#1}}  % mine
\newcommand*{\edge}[2]{#1 -
  #2}
\begin{document}
"""
PARTS = [
    (r"\section{Bayesian Networks [20]}", "1", 10),
    (r"\section{Markov Networks}", "2", 3),
    (
        "\\section{Exact Inference}\n\\begin{itemize}\\item Reading\\end{itemize}\n\\subsection{Grids}",
        "3.1",
        4,
    ),
    (r"\subsection{Trees}", "3.2", 4),
    (r"\section{Parameter Estimation}", "4", 5),
]
CHAIN = "\\begin{tikzcd}\nABE \\arrow[r, dash] & BCE \\arrow[r, dash] & CDE\n\\end{tikzcd}"


def document(answers, after=None, parts=PARTS, without=()):
    text = PREAMBLE
    for heading, prefix, count in parts:
        text += f"{heading}\n\\begin{{enumerate}}\n"
        for number in (f"{prefix}.{i + 1}" for i in range(count) if f"{prefix}.{i + 1}" not in without):
            text += "\\item A question. \\begin{enumerate}\\item A step.\\end{enumerate}\n"
            if number in answers:
                text += f"\\begin{{solution}}\n{answers[number]}\n\\end{{solution}}\n"
            else:
                text += "% \\begin{solution}\n% Your solution here.\n% \\end{solution}\n"
            text += (after or {}).get(number, "")
        text += "\\end{enumerate}\n"
    return text + "\\end{document}\n"


def read(text, files=None):
    return {answer.number: answer for answer in read_latex(text, (files or {}).get)}


def test_short_answers_are_marked_with_the_students_macros(tmp_path):
    answers = KEY | {
        "1.1": r"\verdict{True}. % \verdict{False}",
        "1.2": r"\textcolor{blue}{True}",
        "3.2.1": r"$\edge{C}{E}$",
        "2.2": "Your solution here.",
    }
    code, results, totals, _ = check_json(written(tmp_path, {"hw1.tex": document(answers)}) / "hw1.tex")
    assert (code, totals["homework"]["points"]) == (0, 30)
    assert [results[n]["status"] for n in ("2.1", "2.2", "2.3")] == [
        "self-assess",
        "unanswered",
        "unanswered",
    ]


def test_a_proof_keeps_its_lines_and_carries_the_macros_on_the_first():
    proof = "First, 5\\% of\n% a comment\n\n\\begin{enumerate}\\item $\\edge{a}{b}$\\end{enumerate}"
    text = document({"4.1": "a", "4.3": proof})
    answer = read(text)["4.3"]
    assert answer.words == proof.replace("% a comment", "")
    assert (
        answer.text
        == r"\newcommand{\verdict}[1]{\textbf{#1}} \newcommand*{\edge}[2]{#1 - #2} " + answer.words
    )
    assert answer.place == f"line {text[: text.index('First')].count(chr(10))}"


def test_a_drawing_after_the_box_belongs_to_it_unless_it_is_the_templates():
    mine, theirs = (
        f"\\begin{{figure}}{CHAIN}\\label{{{label}}}\\end{{figure}}" for label in ("mine", "fig:y-bayesnet")
    )
    found = read(document({"1.1": "T", "3.2.4": r"See Figure~\ref{mine}."}, {"1.1": theirs, "3.2.4": mine}))
    assert (found["1.1"].text, found["3.2.4"].text.strip()) == ("T", CHAIN)


def test_a_box_is_never_given_to_the_wrong_question():
    assert list(read(document({"4.1": "a", "4.3": "b"}, without=["4.2"], parts=PARTS[4:]))) == ["4.1", "4.3"]
    (answer,) = read(document({"1.3": "T"}, without=["1.2"])).values()
    assert not answer.number and "which question" in answer.doubt


def test_a_box_may_input_a_file(tmp_path):
    written(tmp_path, {"hw1.tex": document({"1.1": r"\input{parts/one}"}), "parts/one.tex": "True"})
    for path in tmp_path, tmp_path / "hw1.tex":
        code, results, _, _ = check_json(path)
        assert (code, results["1.1"]["status"]) == (0, "correct")


@pytest.mark.parametrize(
    "text, cause",
    [(document({}), "no solution box"), (document({"1.1": "\\begin{solution}"}), "pairs")],
    ids=["none", "open"],
)
def test_a_file_without_whole_boxes_is_refused(tmp_path, text, cause):
    code, _, _, error = check_json(written(tmp_path, {"hw1.tex": text}))
    assert code == 2 and cause in error


def test_macros_nest_take_defaults_and_may_not_run_away():
    macros = definitions(r"\def\a#1{<\b{#1}>} \newcommand\b[2][x]{#1#2} \DeclareMathOperator{\tw}{tw}")
    assert expanded(r"\a{p} \b[y]q \ab \\a \tw", macros) == r"<xp> yq \ab \\a \operatorname{tw}"
    assert "without end" in read(document({"1.1": r"\z"}).replace("% mine", r"\def\z{\z\z}"))["1.1"].doubt


def test_steps_are_checked_with_the_documents_macros(tmp_path):
    proof = (
        "So\n\n$\\edge{\\Theta_{ij}}{\\Theta_{ji}} = 0$, and\n$\\edge{\\Theta_{ii}}{\\Theta_{jj}} = R_{ij}$"
    )
    steps = check_json(written(tmp_path, {"hw1.tex": document({"2.2": proof})}))[1]["2.2"]["steps"]
    assert [(step["line"], step["verdict"]) for step in steps] == [(3, "holds"), (4, "false")]
