"""Each checker on blank, right, differently right, typically wrong and malformed answers."""

import random
from fractions import Fraction
from itertools import combinations

import networkx as nx
import pytest

import pgmlib as pgm
from pgmlib.workbook import check, confirm, hint, session, solution
from pgmlib.workbook.course import TASKS, mark
from pgmlib.workbook.texts import questions
from pgmlib.workbook.topics.viterbi import best_path

KEY = {number: q.answer for number, q in questions().items() if q.answer}


@pytest.fixture(autouse=True)
def fresh_session(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(session, "_answers", {})
    monkeypatch.setattr(session, "_hints", {})


def rows(table):
    return [(number, answer) for number, answers in table.items() for answer in answers]


def test_the_questions_are_all_there():
    homework = [q for q in questions().values() if q.is_homework]
    assert (len(homework), sum(q.points for q in homework), len(questions())) == (26, 100, 34)
    assert set(KEY) == {n for n, t in TASKS.items() if t.points and not t.kind.file}
    assert all(1 <= len(q.hints) <= 3 and q.solution for q in questions().values())


@pytest.mark.parametrize("number", KEY)
def test_blank_key_and_nonsense(number):
    blank, nonsense, key = check(number, ""), check(number, "@@@ qqq"), check(number, KEY[number])
    assert (blank.status, nonsense.status, key.status) == ("unanswered", "unreadable", "correct")
    assert key.points == key.out_of == blank.out_of > 0
    assert TASKS[number].kind.example in nonsense.feedback and blank.figure is None


RIGHT = {
    "1.2": [
        "T",
        "yes",
        "TRUE.",
        "y",
        "**True**, B blocks",
        r"\textbf{True}",
        "It is true",
        "Answer: true",
        "not false",
        "Ｔｒｕｅ",
        True,
    ],
    "1.3": [
        "f",
        "No, C opens B",
        "False. It would be true given nothing",
        "false – see B",
        "no",
        "Not true",
        False,
        "F because A->B<-D",
        "This isn't true",
        "Not necessarily",
    ],
    "1.8": [
        "False. A->B, A->C, B->C versus C->B, C->A, B->A",
        "G1: A->B->C, A->C; G2: C->B->A, C->A",
        "False: the first has A->C<-B and the second B->A<-C",
    ],
    "1.9": ["A→C←B vs C→A→B, C→B", (pgm.dag("C->A->B, C->B"), pgm.dag("A->C<-B"))],
    "1.10": [
        "x->y and y->x",
        r"$A \to B$ and $A \leftarrow B$",
    ],
    "3.1.1": [
        "The largest cliques have size 6: ABDFGH, ABFGHI, ABCFGI",
        "I get ABDFGH, ABFGHI and ABCFGI",
        "I H G F B A, A B D F G H, a b c f g i",
    ],
    "3.1.2": [
        "D: {B,D,E,H}, H: {B,E,F,H}",
        "{B,D,E,H} (D), {B,E,F,H} (H)",
        "I think BDEH, BEFH",
        "- BDEH\n- BEFH",
        "{B,D,E,H} (when eliminating D) and {B,E,F,H} (when eliminating H)",
        "1. BDEH\n2. BEFH",
        "bdeh befh",
        "HEDB, FEBH",
        "(B, D, E, H) and (B, E, F, H)",
        r"$\{B,D,E,H\}$, $\{B,E,F,H\}$",
        "B,D,E,H; B,E,F,H",
        "B D E H, B E F H",
        "B-D-E-H, B-E-F-H",
        "{B,D,E,H} (size 4), {B,E,F,H} (size 4)",
        "The largest cliques are BDEH and BEFH. A width of 3 follows.",
        "BDEH\nBEFH",
        "B,D,E,H and B,E,F,H",
        "BDEH, BEFH because D and H have three neighbours",
        "BDEH, BEFH, so the width is 3",
        [set("BDEH"), set("BEFH")],
    ],
    "3.1.3": [
        "2",
        "Second.",
        "the 2nd",
        "3.1.2",
        "order 2, its cliques are smaller",
        "A,G,I,C,D,H,F,B,E",
        "agicdhfbe",
        "(2)",
        "The second is better than the first",
        "second, because the first has larger cliques",
        "the latter",
        "The first order is less efficient",
        "The second order has smaller cliques",
        "The first is worse",
        2,
    ],
    "3.1.4": [
        "n+1",
        "2n",
        "O(n)",
        "N",
        r"$\mathcal{O}(n)$",
        "tw ≤ n",
        "2*n - 1",
        "3n/2",
        r"\frac{3n}{2}",
        "Θ(n)",
        "at most n",
        "n. Eliminate row by row.",
        "n (row by row)",
        "The tree-width of the n x n grid is at most n + 1",
        "< n+1",
        "2(n−1)",
        "linear in n",
        "n, since a clique has n+1 nodes",
        "n << n^2",
        "n - eliminate by rows",
        "O(2n + 1)",
    ],
    "3.2.1": [
        "No edges other than C-E",
        "C-E (both parents of D)",
        "ce",
        "E–C",
        "(C, E)",
        "{C,E}",
        "add an edge between C and E",
        "C -- E",
        "A-B-C-D-E-A, C-E",
        "AB BC CD AE ED CE",
        "C-E, since they are both parents of D",
        "A->B->C->D, A->E->D, C-E",
        "marry C and E",
        [("C", "E")],
        pgm.moralize(pgm.dag("A->B->C->D, A->E->D")),
    ],
    "3.2.2": [
        "B-E (A-C also works)",
        "B-E. A-B-C-E is a 4-cycle",
        "A-C",
        "be",
        "B-E or A-C",
        "A-B-C-D-E-A, C-E, A-C",
        "C-E, B-E",
        "B—E (or A—C)",
    ],
    "3.2.3": [
        "C1=ABE, C2=BCE, C3=CDE. S12=BE, S23=CE, S13=E",
        r"$C_1 = \{A,B,E\}$, $C_2 = \{B,C,E\}$, $C_3 = \{C,D,E\}$; $S_{1,2} = BE$, $S_{2,3} = CE$, $S_{1,3} = E$",
        "ABC-ACE: AC, ACE-CDE: CE, ABC-CDE: C",
        "{A,B,E}-{B,C,E}: {B,E}; {B,C,E}-{C,D,E}: {C,E}; {A,B,E}-{C,D,E}: {E}",
        "abe-bce (be), bce-cde (ce), cde-abe (e)",
        "ABE -[BE]- BCE -[CE]- CDE -[E]- ABE",
        "ABE-BCE: BE BCE-CDE: CE ABE-CDE: E",
        "ABE, BCE, CDE\nABE ∩ BCE = B,E\nBCE ∩ CDE = C,E\nABE ∩ CDE = E",
        pgm.cluster_graph(["ABE", "BCE", "CDE"]),
    ],
    "3.2.4": [
        "CDE-ACE-ABC",
        "ABE-BCE, BCE-CDE",
        "ABE — BE — BCE — CE — CDE",
        "(A,B,E) - (B,C,E) - (C,D,E)",
        "ABE-BCE: BE, BCE-CDE: CE",
        pgm.junction_tree(pgm.dag("A->B->C->D, A->E->D")),
    ],
    "5.2": [
        "1) 0.52 2) 0.91 3) 0.17",
        "x1: 0.52, x2: 0.91, x3: 0.17",
        "p(x1=0|y2=0)=.52 p(x2=0|y2=0)=.91 p(x3=0|y2=0)=.17",
        "0.52 0.91 0.17",
        "0.5215, 10/11, 0.165",
        ".522; .909; .165",
        "52%, 91%, 16.5%",
        "0,52; 0,91; 0,17",
        "218/418, 1/1.1, 20/121",
        r"\frac{109}{209}, \frac{10}{11}, \frac{20}{121}",
        "p(x1=0) = 109/209 ≈ 0.52, p(x2=0) = 10/11, p(x3=0) = 0.165",
        "p(x_3=0)=0.165, p(x_1=0)=0.52, p(x_2=0)=0.91",
        "5.2e-1, 9.1e-1, 1.7e-1",
        "109/209 (0.52), 10/11 (0.91) and 20/121 (0.17)",
        "0.52, 0.91, 0.17 by two passes",
        [109 / 209, Fraction(10, 11), 20 / 121],
    ],
    "5.5": [
        "HHH. Cold on day 2 is less likely",
        "HHH (HCH is a close second)",
        "day 1: hot\nday 2: hot\nday 3: hot",
        "H. H. H.",
        "(hot, hot, hot)",
        "HHH, p = 0.00092",
        "HHH",
        "h,h,h",
        "Hot → Hot → Hot",
        "start-H-H-H-end",
        "hot, hot, hot with probability 0.00092",
        r"\text{HHH}",
        ["hot"] * 3,
    ],
    "5.7": ["HHCCCCCHH", "HH CCCCC HH"],
}


ORDINARY = {
    "1.1": [
        "I'd say true - it is the intersection property",
        "True # false",
        r"True. $\frac{a}$ \begin{pmatrix} \sqrt",
        r"\newcommand{\p}[1]{P(#1)} True, as $\p{A} > 0$",
        "True. The converse is false.",
        "True. Then\n\\begin{align*}\n"
        + "P(A) &= \\sum_{C} P(A \\mid C) P(C) && \\text{no more} \\\\\n" * 60
        + "\\end{align*}",
    ],
    "1.2": ["d-separated", "E and C are independent given B", "The statement is true"],
    "1.3": ["Not independent - C descends from the collider B", "They are dependent", "d-connected"],
    "1.8": ["False as stated. With immoralities it is true."],
    "3.1.4": [
        "n^2 - n(n-1)",
        "1,5n",
        "floor(n) + O(1)",
        "n/49*49",
        r"\lceil 3n/2 \rceil",
        "2 ceil(n/2)",
        "n + log n",
    ],
    "3.2.1": [
        "add C-E",
        r"""Moralising joins the parents of D:
        \begin{tikzcd}
        A \arrow[r, dash] \arrow[rd, dash] & B \arrow[r, dash] & C \arrow[d, dash] \arrow[ld, dash] \\
        & E \arrow[r, dash] & D
        \end{tikzcd}""",
    ],
    "3.2.3": [
        r"""\begin{tikzcd} ABE \arrow[r, dash, "BE"] \arrow[rd, dash, "E"'] & BCE \arrow[d, dash, "\{C,E\}"] \\
        & CDE \end{tikzcd}"""
    ],
    "3.2.4": [
        "ABE-BCE-CDE with sepsets BE and CE",
        "ABE-BCE-CDE. Sepsets: CE, BE.",
        r"\begin{equation} CDE \overset{CE}{---} BCE \overset{BE}{---} ABE \end{equation}",
        "{A,B,E} — {B,C,E} — {C,D,E}",
    ],
    "5.2": [
        "x3: (0.165, 0.835), x1: (0.52, 0.48), x2: (10/11, 1/11)",
        "(0.52, 0.48), (0.91, 0.09), (0.17, 0.83)",
    ],
    "5.7": ["2 hot, 5 cold, 2 hot"],
}


@pytest.mark.parametrize("number, answer", rows(RIGHT) + rows(ORDINARY), ids=lambda value: str(value)[:30])
def test_differently_right(number, answer):
    result = check(number, answer)
    assert result.status == "correct" and f"Read as: {result.read_as}\n" in result.feedback, result


@pytest.mark.parametrize(
    "number, answer, status, reason",
    [
        ("1.1", "False", "incorrect", "not positive"),
        ("1.2", "False", "incorrect", "E ← D → B → C, the chain at B"),
        ("1.3", "True", "incorrect", "descendant C is observed"),
        ("1.4", "False", "incorrect", "converse"),
        ("1.5", "False", "incorrect", "d-separation"),
        ("1.6", "False", "incorrect", "chain rule"),
        ("1.7", "False", "incorrect", "A ⊥ B"),
        ("1.8", "True", "incorrect", "immorality"),
        ("1.9", "True", "incorrect", "can spare none of its 3 edges"),
        ("1.10", "True", "incorrect", "(A→B) and (B→A)"),
        ("1.8", "A->B->C vs A->B<-C", "incorrect", "not I-equivalent: only the first asserts A ⊥ C | B"),
        ("1.8", "A->B->C vs C->B->A", "incorrect", "the same v-structures"),
        ("1.9", "A->B->C vs A->B->C, A->C", "incorrect", "A→C can be deleted"),
        ("1.9", "A->B vs B->A", "incorrect", "equally many edges"),
        ("1.9", "A->B vs A->C->B", "incorrect", "not an I-map"),
        ("1.10", "A->B->A vs A->B", "incorrect", "cycle"),
        ("1.10", "False. A->B vs A->B", "correct", "the same graph"),
        ("3.1.1", "ABDFGH", "partial", "eliminating H and F"),
        ("3.1.1", "ABFGH, ABFGI, ABCGI", "incorrect", "remains after"),
        ("3.1.1", "BDEFH", "incorrect", "not a largest"),
        ("3.1.2", "BEFH", "partial", "remains after"),
        ("3.1.2", "BDEF", "incorrect", "D-F is absent"),
        ("3.1.2", "BDEH, BEFH, ABD", "partial", "not a largest"),
        ("3.1.3", "the first, not the second", "incorrect", "k^6"),
        ("3.1.3", "The second is less efficient", "incorrect", "k^6"),
        ("3.1.4", "n-1", "incorrect", "2 x 2 grid"),
        ("3.1.4", "n - 1 = O(n)", "incorrect", "2 x 2 grid"),
        ("3.1.4", "tw < n", "incorrect", "2 x 2 grid"),
        ("3.1.4", "√n", "incorrect", "2 x 2 grid"),
        ("3.1.4", "3", "incorrect", "4 x 4 grid"),
        ("3.1.4", "1000", "incorrect", "10000 x 10000 grid"),
        ("3.1.4", "n/2 + 10", "incorrect", "21 x 21 grid"),
        ("3.1.4", "O(log n)", "incorrect", "more slowly"),
        ("3.1.4", "O(1)", "incorrect", "more slowly"),
        ("3.1.4", "n²/2", "incorrect", "too weak"),
        ("3.1.4", "2^n", "incorrect", "too weak"),
        ("3.1.4", "n log n", "self-assess", "cannot decide"),
        ("3.1.4", "n^{1.5}", "self-assess", "cannot decide"),
        ("3.2.1", "none", "incorrect", "C and E are both parents of D"),
        ("3.2.1", "C-E, B-E", "incorrect", "B and E have no child in common"),
        ("3.2.1", "A-B-C-D-E, C-E", "incorrect", "A-E is lost"),
        ("3.2.2", "B-D", "incorrect", "cycle A-B-C-E-A"),
        ("3.2.2", "B-E or B-D", "incorrect", "cycle A-B-C-E-A"),
        ("3.2.2", "A-C, B-E", "partial", "needless"),
        ("3.2.3", "ABE-BCE: BE, BCE-CDE: CE", "partial", "ABE and CDE share E"),
        ("3.2.3", "ABE-BCE: B, BCE-CDE: CE, ABE-CDE: E", "partial", "sepset of ABE-BCE"),
        ("3.2.3", "ABE-BCE: BE, BCE-CD: C", "incorrect", "CD is a clique, but not maximal"),
        ("3.2.3", "ABE-BCE: BE", "incorrect", "missing"),
        ("3.2.4", "ABE-CDE-BCE", "incorrect", "B is in ABE and BCE but not in CDE"),
        ("3.2.4", "ABE-BCE-CDE-ABE", "incorrect", "cycle"),
        ("3.2.4", "ABCE-CDE", "incorrect", "not a clique"),
        ("5.2", "0.48, 0.91, 0.17", "partial", "state 1 in place of state 0"),
        ("5.2", "0.5, 0.9, 0.2", "incorrect", "two significant digits"),
        ("5.2", "0.5215, 0.909, 0.166", "partial", "last digit"),
        ("5.2", "0.52, 0.91, 1/6", "partial", "x3 hears"),
        ("5.5", "hot cold hot", "incorrect", "day by day"),
        ("5.5", "CCC", "incorrect", "72/78125"),
        ("5.7", "HH", "incorrect", "length 2"),
        ("5.8", "HCCCCHHHH", "incorrect", "day by day"),
    ],
)
def test_a_wrong_answer_is_told_why(number, answer, status, reason):
    result = check(number, answer)
    assert (result.status, reason in result.feedback) == (status, True), result
    assert (0 < result.points < result.out_of) == (status == "partial")
    assert result.figure is None or result.figure._repr_png_()[0].startswith(b"\x89PNG")


MALFORMED = {
    "1.1": ["true or false", "T/F", "maybe", "No idea", "trueish", "True. False."],
    "3.1.1": ["ABZ", "6", "ABDFGH, abfghz"],
    "3.1.3": ["both", "first and second", "not the first", "first order: 6, second order: 4"],
    "3.1.4": [
        "9**9**9**9",
        "9^9^9^9",
        "n +",
        "__import__('os').system('x')",
        "(" * 500 + "n",
        "1/0",
        "n" + "+n" * 400,
    ],
    "3.2.1": ["C-", "C-C", "CDE", "not C-E"],
    "5.2": [
        "p(x1=1)=0.52, p(x2=1)=0.91, p(x3=1)=0.17",
        "0.52, 0.91",
        "1/0, 1, 1",
        "9**9**9**9, 1, 1",
        "1e999999999, 1, 1",
        "0.52, 0.91, 1-0.83",
        "1 " * 9000,
    ],
    "5.5": ["hot warm hot", "0 0 0", "hot x4", "HHH or HCH"],
    "3.2.3": ["cliques ABE, BCE, CDE; sepsets BE, CE, E"],
}


AMBIGUOUS = {
    "1.3": [
        "True? No.",
        "No, they are independent",
        "True (edit: False)",
        r"\cancel{True} False",
        "dependent given B",
    ],
    "3.1.1": ["ABDFGH. It ties with ABFGHI and ABCFGI.", "ABDFGH as D goes, ABFGHI as H goes"],
    "3.1.3": [
        "Eliminating the corners first is better",
        "The first, with its 6-clique, is worse",
        "First: 6. Second: 4.",
        "#2",
    ],
    "3.1.4": ["n choose 2", "n/2n", "n!", "n by 2", "n^2 is trivial; n is better", "((9^9)^9)^9^n", "cn"],
    "3.2.1": ["C-E. We must marry B-E too.", r"\begin{tikzcd} C \arrow[r] \end{tikzcd}"],
    "3.2.4": ["ABE, BCE, CDE", "ABE-BCE. Also BCE-CDE", "ABE-BCE-CDE, BE, CE"],
    "5.2": [
        "0.52, 0.91, 0.17, no wait 0.83",
        "u = 0.91, v = 0.52, w = 0.17",
        "1/2 = 0.52, 0.91, 0.17",
        "Unnormalised: 1.2, 2.1, 0.38",
        "1.2, 2.1, 0.38. Dividing gives 0.52, 0.91, 0.17",
        "\\frac{" * 900,
    ],
    "5.5": ["hot, hot, hot is wrong", "HCH. Or is it HHH"],
}


@pytest.mark.parametrize("number, answer", rows(MALFORMED) + rows(AMBIGUOUS), ids=lambda value: value[:20])
def test_malformed(number, answer):
    result = check(number, answer)
    assert result.status == "unreadable" and result.review and TASKS[number].kind.example in result.advice, (
        result
    )


def test_random_text_never_raises():
    rng = random.Random(0)
    pieces = [
        *"ABCEhn{}(),;:-/.^*0129 \n",
        "->",
        "<-",
        " vs ",
        "True",
        "log",
        "sqrt",
        "O(",
        "or",
        "\\frac{",
        "²",
        "e9",
        "x1=",
    ]
    for _ in range(120):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 9)))
        for result in (check(number, text) for number in KEY):
            assert 0 <= result.points <= result.out_of and result.review != "the checker failed", (
                text,
                result,
            )


def test_every_choice_of_chords_is_judged_as_networkx_would():
    moral = nx.Graph(["AB", "BC", "CD", "DE", "EA", "CE"])
    for size in 1, 2, 3:
        for chords in combinations(nx.non_edges(moral), size):
            is_chordal = nx.is_chordal(nx.Graph([*moral.edges, *chords]))
            expected = "incorrect" if not is_chordal else "correct" if size == 1 else "partial"
            assert check("3.2.2", chords).status == expected


def test_either_of_two_tied_paths_is_right():
    hmm = pgm.HMM([0.5, 0.5], [[0.1, 0.9], [0.9, 0.1]], pgm.Categorical([[1], [1]]))
    statuses = [best_path(hmm, [0, 0]).mark(path).status for path in ("HC", "CH", "HH")]
    assert statuses == ["correct", "correct", "incorrect"]


@pytest.mark.parametrize("number", [n for n in questions() if n not in KEY and n != "4.5"])
def test_a_proof_gets_its_rubric_and_no_points(number):
    result = mark(number, {number: "done"})
    assert (result.status, result.points, result.out_of) == ("self-assess", 0, 0)
    assert result.rubric and "\\" not in result.feedback and "$" not in result.feedback
    assert mark(number, {}).rubric == ""


def test_hints_come_one_at_a_time_and_only_solution_solves():
    first, second, third = questions()["1.3"].hints
    assert second not in str(hint("1.3")) and third not in str(hint("1.3")) and third in str(hint("1.3"))
    assert "no more" in str(hint("1.3")) and first in str(hint("1.3"))
    assert "**Answer.**" in str(solution("1.3"))
    for number in 1.1, "9.9":
        with pytest.raises(ValueError, match="question"):
            check(number, "True")


WRONG_KEYS = {number: str(KEY[number] != "True") for number in KEY if number.startswith("1.")} | {
    "3.1.1": "{A,B,D,F,G,H}", "3.1.2": "{B,E,F,H}", "3.1.3": "the first order", "3.1.4": "n-1", "3.2.1": "B-E",
    "3.2.2": "B-D", "3.2.3": "ABE-BCE: BE, BCE-CDE: CE, ABE-CDE: B", "3.2.4": "ABE --- CDE --- BCE",
    "5.2": "109/209, 10/11, 21/121", "5.5": "hot cold hot", "5.7": "HHHCCCCHH", "5.8": "HCCCCHHHH",
}  # fmt: skip


@pytest.mark.parametrize("number", KEY)
def test_confirm_raises_on_a_wrong_written_answer(number, monkeypatch):
    assert "agrees" in str(confirm(number, KEY[number]))
    monkeypatch.setitem(questions(), number, questions()[number]._replace(answer=WRONG_KEYS[number]))
    with pytest.raises(AssertionError, match="written answer"):
        confirm(number, KEY[number])
