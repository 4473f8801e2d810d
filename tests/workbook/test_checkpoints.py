"""The lettered follow-ups: their key, their replies, what they must not reveal, and each place where they appear."""

import json
import re
from collections import Counter
from itertools import product
from random import Random

import nbformat
import networkx as nx
import numpy as np
import pytest

from pgmlib.workbook import check, checkpoints, hint, problem, progress, session, solution, texts
from pgmlib.workbook.answers.notation import from_latex
from pgmlib.workbook.book import pdf
from pgmlib.workbook.cli import main
from pgmlib.workbook.course import _CHECKPOINTS, TASKS, mark, totals
from pgmlib.workbook.handin.notebooks import read_notebook
from pgmlib.workbook.texts import lettered, questions

ALL = {number: own for number, (_, own) in lettered().items()}
CHOICES = {number: own for number, own in ALL.items() if own.options}
FORMULAS = [number for number in ALL if "truth" in TASKS[number].given]
VERDICTS = [f"1.{i}" for i in range(1, 11)]
PROOFS = ["2.1", "2.2", "2.3", "4.1", "4.2", "4.3", "4.4", "5.1", "5.3", "5.4", "5.6"]


@pytest.fixture(autouse=True)
def fresh_kernel(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in "_answers", "_shown", "_hints":
        monkeypatch.setattr(session, name, {})


def marked(number, text):
    return mark(number, {number: text})


def options(own):
    return [from_latex(text) for text in re.findall(r"(?m)^\d\. (.*)", own.problem)]


def test_every_question_with_unmarked_reasoning_has_them():
    assert {q.number for q, _ in lettered().values()} == {*VERDICTS, *PROOFS, "3.1.3", "3.1.4"}
    assert all(3 <= len(questions()[number].checkpoints) <= 5 for number in PROOFS)
    assert set(_CHECKPOINTS) == set(ALL) - set(CHOICES)
    for q in questions().values():
        assert [own.number for own in q.checkpoints] == [q.number + x for x in "abcde"[: len(q.checkpoints)]]


@pytest.mark.parametrize("number", ALL)
def test_the_written_answer_is_right_and_earns_no_points(number):
    result = marked(number, ALL[number].answer)
    assert result.status == "correct" and not result.slip and from_latex(ALL[number].why) in result.message
    assert totals([result]) == totals([]) and result.out_of == 0


@pytest.mark.parametrize("number", [number for number in ALL if ALL[number].mistakes])
def test_each_foreseen_mistake_gets_its_own_reply(number):
    own = ALL[number]
    key = marked(number, own.answer).read_as
    assert len(own.mistakes) == own.solution.count("\n- ")
    for wrong, reply in own.mistakes:
        result = marked(number, wrong)
        assert result.status in ("incorrect", "partial") and result.message == from_latex(reply)
        assert key not in result.message and not re.search(r"[\\$]", result.message)
        assert f'hint("{number[:-1]}")' in result.advice


@pytest.mark.parametrize("number", FORMULAS)
def test_restating_the_question_fails(number):
    result = marked(number, TASKS[number].given["truth"])
    assert (result.status, result.slip) == ("incorrect", "a name that is not allowed")


def test_a_choice_has_three_rebuttals_and_no_tell():
    longest = 0
    for own in CHOICES.values():
        assert sorted([own.answer, *dict(own.mistakes)]) == list("1234") and own.options == 4
        lengths = list(map(len, options(own)))
        assert max(lengths) < 1.4 * min(lengths), own.number
        longest += lengths[int(own.answer) - 1] == max(lengths)
    places = Counter(own.answer for own in CHOICES.values())
    assert longest < len(CHOICES) / 3 and max(places.values()) - min(places.values()) <= 2


def test_no_checkpoint_gives_away_a_verdict():
    for number in VERDICTS:
        verdicts = [text.split(".")[0] for text in options(ALL[f"{number}b"])]
        assert sorted(verdicts) == ["False", "False", "True", "True"]
        assert verdicts[int(ALL[f"{number}b"].answer) - 1] == questions()[number].answer
    openings = {}
    for number in VERDICTS:
        opening = re.sub(r"\$.\$", "X", ALL[f"{number}a"].problem)[:50]
        openings.setdefault(opening, set()).add(questions()[number].answer)
    assert all(verdicts == {"True", "False"} for verdicts in openings.values())
    assert len({TASKS[f"{number}a"].kind.example for number in VERDICTS[3:]}) == 1


@pytest.mark.parametrize(
    "number, text",
    [
        ("1.1a", "None. It is a theorem."),
        ("1.1b", "(3)"),
        ("1.1b", "Option 3, because both equal P(a|b,c)"),
        ("1.2a", "C←B←D→E. B is an observed chain node, so it blocks. D is an unobserved fork, open."),
        ("1.2a", "E, D, B, C: D fork (open), B chain (blocked)"),
        (
            "1.3a",
            "A → B ← D → E is active: the collider B is opened by its descendant C, and the fork D is open",
        ),
        ("1.7a", "X->Y->Z, X->Z versus X->Y->Z"),
        ("1.10a", "P->Q->R vs P<-Q->R"),
        ("2.1a", "B = Sigma_ab * inv(Sigma_bb)"),
        ("2.1a", "Σ_ab Σ_bb⁻¹ = B"),
        ("2.1a", r"(\Sigma_{bb}^{-1}\Sigma_{ba})^\top"),
        ("2.1b", "X_a - B X_b - (mu_a - B mu_b)"),
        ("2.1c", "Sigma_aa\n  - Sigma_ab Sigma_bb^-1 Sigma_ba"),
        ("2.3b", "\n- Theta_ij\n"),
        ("2.2a", "cov(e_i, e_j) / (sqrt(var(e_i)) * sqrt(var(e_j)))"),
        ("3.1.3a", "second: 81, first: 729"),
        ("3.1.4a", "A E I M B F J N C G K O D H L P. Column by column."),
        ("4.1d", "xi_t(i,j)"),
        ("4.1d", "xi_{t-1}(i,j)"),
        ("1.3a", "A-B-D-E: B collider open (C observed), D fork does not block"),
        ("2.1a", "sigma_ab sigma_bb^-1"),
        ("2.1b", "Xa - mu_a - B (Xb - mu_b)"),
        ("3.1.3a", "3^6 = 729, 3^4"),
        ("4.2c", "-K/2 log(2 pi sigma_i^2) - norm(x_t - mu_i)^2/(2 sigma_i^2)"),
        ("4.3b", "p(x1:t, zt)"),
        ("5.1c", "100 multiplications, 38 messages"),
        ("5.3b", "2 × 3 × 4"),
        ("5.4c", "m_{f_1->X_1}(x_1) m_{f_123->X_1}(x_1) m_{f_16->X_1}(x_1)/Z"),
        ("5.6b", "max_{x_2,x_3} log f_123(x_1,x_2,x_3) + max_{x_4} log f_24(x_2,x_4)"),
        ("4.2c", "-K/2 log(2 pi) - K log sigma_i - ||x_t - mu_i||^2/(2 sigma_i^2)"),
        ("4.3a", "p(z_t|z_{t-1}) p(x_t|z_t) for t >= 2"),
        ("4.3a", r"$\psi_t = p(x_t, z_t \mid z_{t-1}) \quad (t \ge 2)$"),
        ("4.3b", "alpha(z_t) = P(x_1,...,x_t, z_t). It is a joint probability."),
        ("4.3b", "\n  p(z_t, x_1:t)  # the past and the present\n"),
        ("5.4b", "sum_{x2,x3,x4} f123(x1,x2,x3) f24(x2,x4)"),
        ("5.6a", "[[1, 0], [0, 1]]"),
    ],
)
def test_other_right_answers(number, text):
    assert marked(number, text).status == "correct"


@pytest.mark.parametrize(
    "number, text, status, words",
    [
        ("1.1a", "000, 111", "incorrect", "not positive"),
        ("1.1a", "000, 011, 101, 110", "incorrect", "A ⊥ B | C fails"),
        ("1.1a", "000 001 010 011 100 101 110 111", "incorrect", "cannot prove"),
        ("1.2a", "E-D-B-C: D fork open, B collider open", "incorrect", "B is no collider on this trail"),
        ("1.2a", "E-B-C", "incorrect", "no edge joins E and B"),
        ("1.2a", "E->D->B->C", "incorrect", "between E and D"),
        ("1.2a", "A-B-C", "incorrect", "should join E and C"),
        ("1.2a", "E <- D -> B -> C, blocked at B", "partial", "which shape D has"),
        ("1.3a", "A-B-D-E blocked by the collider B", "incorrect", "descendants"),
        ("1.3a", "A-B-D-E: B collider open, D fork open", "partial", "which node opens B"),
        ("1.3a", "A-B-D-E: B collider opened by A, D fork open", "incorrect", "A is not what decides B"),
        ("1.4a", "A->B versus A, B", "incorrect", "P also has A ⊥ B"),
        ("1.4a", "A, B versus A->B", "incorrect", "the premise fails"),
        ("1.3a", "A-B-D-E: B collider open, D observed fork open", "incorrect", "observes only C"),
        ("4.1d", "xi_{t+1}(i,j)", "incorrect", "off by one"),
        ("1.2a", "E-D-B-G: D fork open", "unreadable", "no node G"),
        ("5.3b", "48/2*1", "unreadable", "not understood"),
        ("1.6a", "A->B->A versus A->B", "incorrect", "cycle"),
        ("1.7a", "A, B versus A->B", "incorrect", "not an I-map"),
        ("1.9a", "A->B, C versus A->B->C", "incorrect", "B→C can be deleted"),
        ("2.1b", "X_a - Sigma_ab inv(Sigma_bb) X_b", "incorrect", "intercept"),
        ("2.1c", "Sigma_aa - Sigma_ab Sigma_bb Sigma_ba", "incorrect", "misplaced, at Σ_{bb}"),
        ("2.1d", "(Sigma^-1)_aa", "incorrect", "right value, but it uses Σ."),
        ("2.2a", "-Theta_ij/sqrt(Theta_ii Theta_jj)", "incorrect", "right value, but it uses Θ"),
        ("2.3b", "0", "incorrect", "only when Θ_ij = 0"),
        ("3.1.3a", "729, 64", "partial", "second order"),
        ("3.1.4a", "FGJKABCDEHILMNOP", "incorrect", "Step 4 eliminates K"),
        ("4.1b", ALL["4.1b"].answer.replace("a_{ij}", "a_{ji}"), "incorrect", "exchanged, at a_{ji}"),
        ("4.3a", "p(x_{1:t}, z_{1:t}) / p(x_{1:t-1}, z_{1:t-1})", "partial", "simplify"),
        ("4.3b", "p(x_t|z_t) sum_{z_{t-1}} p(z_t|z_{t-1}) alpha(z_{t-1})", "incorrect", "uses α"),
        ("4.3b", "p(z_t|x_{1:t}) p(x_{1:t})", "partial", "one probability"),
        ("4.3b", "p(x_{1:T}, z_t)", "incorrect", "a wrong index"),
        ("5.6a", "0.3, 0.3, 0.4, 0", "incorrect", "not by a sum"),
    ],
)
def test_other_wrong_answers_are_told_what_and_where(number, text, status, words):
    result = marked(number, text)
    assert result.status == status and words in result.message
    assert result.figure is None or repr(result.figure)


@pytest.mark.parametrize(
    "number, text",
    [
        ("1.1a", "000: 1, 111"),
        ("1.1a", "000: 0"),
        ("1.1b", "2 or 3"),
        ("1.1b", "3. Option 2."),
        ("1.1b", "5"),
        ("1.2a", "E-D-B-C: B blocks, B open"),
        ("1.4a", "true"),
        ("1.4a", "A->B->C->D->E->F->G versus A->B"),
        ("2.1a", "S_ab S_bb^-1"),
        ("2.1a", "minus Sigma_ab Sigma_bb^-1"),
        ("2.1a", "Sigma_ab Sigma_bb^-1 transposed"),
        ("3.1.4a", "ABCD"),
        ("4.3b", "p(x_{1:t}, z_t) or p(z_t | x_{1:t})"),
        ("4.3b", "p(x_{1:t}, z_t), p(z_t | x_{1:t})"),
        ("4.3b", "p(z_t | x_{1:t}) = p(x_{1:t}, z_t)"),
        ("4.3b", "alpha(z_t) ∝ p(x_{1:t}, z_t)"),
        ("4.3b", "alpha(z_t) ="),
        ("4.3b", "(" * 5000),
        ("4.3b", "__import__('os').getcwd()"),
    ],
    ids=lambda value: value[:30],
)
def test_what_has_no_one_meaning_is_declined_and_never_wrong(number, text):
    assert marked(number, text).status == "unreadable"


def test_an_order_is_right_just_when_no_node_goes_with_more_than_four_neighbours():
    rng, seen = Random(0), set()
    for _ in range(60):
        order = list("ABCDEFGHIJKLMNOP")
        for _ in range(2):
            order.insert(rng.randrange(16), order.pop(rng.randrange(16)))
        G, width = nx.grid_2d_graph(4, 4), 0
        for node in (divmod(ord(letter) - ord("A"), 4) for letter in order):
            width = max(width, len(G[node]))
            G.update(nx.complete_graph(list(G[node])))
            G.remove_node(node)
        seen.add(width == 4)
        assert (marked("3.1.4a", " ".join(order)).status == "correct") == (width == 4)
    assert seen == {True, False}


def test_a_table_is_right_just_when_its_maxima_form_no_rectangle():
    for entries in product(range(1, 4), repeat=4):
        is_best = np.reshape(entries, (2, 2)) == max(entries)
        is_rectangle = np.linalg.matrix_rank(is_best.astype(int)) == 1
        assert (marked("5.6a", ", ".join(map(str, entries))).status == "correct") != is_rectangle


def test_replies_point_onward():
    assert (
        'checkpoints("1.3")' in check("1.3", "false").advice and "hint(" not in check("1.3", "false").advice
    )
    assert 'hint("1.3")' in check("1.3", "true").advice and 'hint("3.1.1")' in check("3.1.1", "ABD").advice
    assert 'checkpoints("4.3")' in check("4.3", "done").advice
    assert "4.3c" in check("4.3B", "p(x_{1:t}, z_t)").advice
    assert str(hint("4.3b")).startswith("**Hint 1") and "Hint 2" in str(hint("4.3"))


def test_showing_them():
    shown = str(checkpoints("4.3"))
    assert all(own.problem in shown and own.answer not in shown for own in questions()["4.3"].checkpoints[:4])
    assert str(problem("4.3b")) == ALL["4.3b"].problem and ALL["4.3b"].answer in str(solution("4.3b"))
    assert "no checkpoints" in str(checkpoints("3.1.1"))
    with pytest.raises(ValueError, match="4.3 has 4.3a, 4.3b"):
        check("4.3z", "1")


def test_a_checkpoint_without_its_answer_is_named():
    with pytest.raises(ValueError, match="checkpoint 9.9a needs"):
        texts._checkpoint("9.9a A title\n\nA question.")


def test_the_handout_has_their_questions_and_only_the_solutions_their_answers():
    handout, solutions = pdf.handout(), pdf.solutions()
    for own in ALL.values():
        assert own.problem in handout and own.solution in solutions
        assert own.why not in handout and not any(reply in handout for _, reply in own.mistakes)


@pytest.mark.parametrize("place", ["answers.txt", "homework.ipynb"])
def test_the_starter_has_a_place_for_each_and_progress_shows_them(place, tmp_path, capsys):
    main(["start", str(tmp_path), "--no-solutions"])
    assert f"0 of {len(ALL)} right" in repr(progress())
    answers = {number: own.answer for number, own in ALL.items()} | {"4.3b": "p(z_t | x_{1:t})", "4.3c": ""}
    path = tmp_path / place
    if place == "answers.txt":
        filled = re.sub(r"(?m)^(\S+[a-e]):$", lambda m: f"{m[0]} {answers[m[1]]}", path.read_text("utf-8"))
        path.write_text(filled, "utf-8")
    else:
        notebook = nbformat.read(path, as_version=4)
        for cell in notebook.cells:
            if call := re.search(r'check\("(\S+[a-e])", r""\)', cell.source):
                cell.source = cell.source.replace('r""', f'r"""{answers[call[1]]}"""')
        nbformat.write(notebook, path)
    shown = progress()
    assert shown.totals["homework"]["points"] == 0
    assert f"{len(ALL) - 2} of {len(ALL)} right" in repr(shown)
    assert {"✗ Wrong: 4.3b", "○ Still to do: 4.3c"} <= set(shown.lines)
    capsys.readouterr()
    main(["check", str(tmp_path), "--json"])
    printed = json.loads(capsys.readouterr().out)["results"]
    assert {r["question"]: r["status"] for r in printed} == {n: r.status for n, r in shown.results.items()}


def test_a_graders_marks_ignore_them(tmp_path):
    for name, extra in ("ann", ""), ("bob", "1.3a: nonsense\n1.3b: 1\n2.1a: B\n4.3b: p(x_{1:t}, z_t)\n"):
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "answers.txt").write_text(f"1.3: false\n{extra}")
    assert main(["grade", str(tmp_path / "class"), "--csv", str(tmp_path / "marks.csv")]) == 0
    _, ann, bob = (tmp_path / "marks.csv").read_text("utf-8").splitlines()
    assert ann.replace("ann", "bob") == bob


def test_a_proof_in_a_text_cell_below_the_checkpoints_still_counts(tmp_path):
    main(["start", str(tmp_path), "--no-solutions"])
    notebook = nbformat.read(tmp_path / "homework.ipynb", as_version=4)
    last = next(i for i, cell in enumerate(notebook.cells) if 'check("2.1e"' in cell.source)
    notebook.cells.insert(last + 1, nbformat.v4.new_markdown_cell("My proof."))
    assert [a.number for a in read_notebook(nbformat.writes(notebook)) if a.text == "My proof."] == ["2.1"]
