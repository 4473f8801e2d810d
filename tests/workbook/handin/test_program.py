"""The checker for `baum_welch.py`, on the hand-in with one typical mistake put in at a time."""

import os
import re
import signal
from pathlib import Path

import numpy as np
import pytest
from handins import RIGHT

from pgmlib.workbook import check, hand_in, tiny_case
from pgmlib.workbook.handin.marks import marked
from pgmlib.workbook.handin.program import child, expected, running
from pgmlib.workbook.handin.submissions import from_files

E_START, M_START = "    N, T, K = X.shape\n", "    K = X.shape[2]\n"
E_ALL, M_ALL = "alpha alpha_sum beta gamma xi", "pi A mu sigma2"


@pytest.fixture
def submit(tmp_path):
    def run(old="", new="", seconds=20):
        assert old in RIGHT
        source = RIGHT.replace(old, new, 1)
        (tmp_path / "baum_welch.py").write_text(source, "utf-8")
        (result,) = marked(from_files([tmp_path / "baum_welch.py"]), seconds).results
        return result, " ".join(q for q, right in result.quantities.items() if not right), source.split("\n")

    return run


def test_the_problems_are_hard_to_pass_by_luck():
    for seed, sizes in enumerate(expected.SIZES):
        A = expected.problem(sizes, seed)["A"]
        assert len(set(sizes)) == 4 and abs(A - A.T).max() > 0.05
    assert hand_in().e_step(*tiny_case("e_step"))[3].shape == expected.SIZES[0][:3]


def test_the_hand_in_earns_every_point_and_outliers_are_only_advice(submit):
    result, wrong, _ = submit()
    assert (result.status, result.points, wrong) == ("correct", 10, "")
    assert "outlier" in result.feedback and "T = 1" not in result.feedback


@pytest.mark.parametrize(
    "old, new, wrong, cause",
    [
        (E_START, E_START + "    A = A.T\n", E_ALL, "A is transposed"),
        ("@ A.T /", "@ A /", "beta gamma xi", "transposed in the backward pass"),
        (E_START, E_START + "    sigma2 = sigma2**2\n", E_ALL, "taken for a standard deviation"),
        ("** (K / 2)", "** 0.5", E_ALL, "constant lacks K"),
        ("A.T / alpha_sum[:, t, None]", "A.T / alpha_sum[:, t - 1, None]", "beta gamma xi", "wrong r"),
        (
            "    return alpha, a",
            "    beta = beta / beta.sum(2, keepdims=True)\n    return alpha, a",
            "beta",
            "own sum",
        ),
        ("beta, gamma, xi\n", "beta, gamma, xi.swapaxes(2, 3)\n", "xi", "transposed"),
        (
            "alpha, alpha_sum, beta, gamma, xi\n",
            "alpha, alpha_sum[..., None], beta, gamma, xi\n",
            "alpha_sum",
            "shape",
        ),
        ("(K * visits)", "visits", "sigma2", "no K"),
        (
            M_START,
            M_START + "    X, gamma, xi = X[:1], gamma[:1], xi[:1]\n",
            M_ALL,
            "only the first sequence",
        ),
        ("moves.sum(axis=1, keepdims=True)", "moves.sum(axis=1)", "A", "wrong axis"),
        (
            "    return pi, A, mu, sigma2\n",
            "    gamma /= 2\n    return pi, A, mu, sigma2\n",
            M_ALL,
            "changed its inputs (gamma)",
        ),
        (M_START, "    return pi, A, mu, sigma2\n", M_ALL, "TODO"),
        ("    # Step 1", "    return alpha, alpha_sum, beta, beta, xi\n    # Step 1", E_ALL, "TODO"),
        ("return alpha, alpha_sum, beta, gamma, xi", "return gamma, xi", E_ALL, "returns 2 values"),
        ("def m_step", "def M_step", M_ALL, "m_step"),
    ],
)
def test_a_typical_mistake_is_named(submit, old, new, wrong, cause):
    result, found, _ = submit(old, new)
    assert (result.status, found) == ("partial", wrong)
    assert cause in result.feedback, result.feedback


@pytest.mark.parametrize(
    "fault, words",
    [
        ("X[99]", "IndexError"),
        ("exit()", "exit()"),
        ("input()", "waited for input"),
        ("import os; os.abort()", "crashed"),
        ("while True:\n        try: sum(range(10**9))\n        except: pass", "time limit"),
    ],
)
def test_a_failure_points_to_its_line_and_spares_the_other_function(submit, fault, words):
    result, wrong, lines = submit(E_START, f"    {fault}\n{E_START}", seconds=0.5)
    first = lines.index("    " + fault.split("\n")[0]) + 1
    assert wrong == E_ALL and words in result.feedback
    assert any(f"line {first + i}:" in result.feedback for i in range(fault.count("\n") + 1))


@pytest.mark.skipif("sys.platform != 'linux'")
def test_memory_is_limited(submit):
    assert "memory" in submit(E_START, "    np.ones(10**9)\n" + E_START)[0].feedback


def test_the_offered_line_reruns_the_saved_file_and_its_helpers(submit, tmp_path):
    (tmp_path / "sizes.py").write_text("DIVISOR = 1")
    submit("(K * visits)", "(sizes.DIVISOR * visits)")
    path = tmp_path / "baum_welch.py"
    path.write_text(f"%matplotlib inline\nimport sizes\n{path.read_text('utf-8')}", "utf-8")
    (line,) = re.findall("To rerun the tiny case: (.*)", check("4.5", path).feedback)
    imports, call = line.split("; ")
    exec(imports, names := {})
    X, *_ = arguments = tiny_case("m_step")
    right = hand_in().m_step(*arguments)[3]
    assert np.allclose(eval(call, names)[3], right * X.shape[2])
    (tmp_path / "sizes.py").write_text(f"DIVISOR = {X.shape[2]}")
    assert np.allclose(eval(call, names)[3], right)


def test_a_missing_return_is_no_todo(submit):
    result, wrong, _ = submit("    return pi, A, mu, sigma2\n", "")
    assert wrong == M_ALL and "return missing" in result.message and "TODO" not in result.message


def test_the_beginning_of_what_is_printed_is_shown(submit):
    result, _, _ = submit(M_START, "    for i in range(10**4): print('row', i, '\\x1b[2J')\n" + M_START)
    assert result.points == 10 and "row 0" in result.advice and "row 20" not in result.advice
    assert "\x1b" not in result.advice


@pytest.mark.parametrize(
    "line",
    [
        "%matplotlib inline",
        "!pip install numpy",
        "import not_installed",
        "from pgmlib.workbook import tiny_case",
        "name = input()",
        "exit()",
        "while True: pass",
        "np.load('absent.npy')",
    ],
)
def test_a_line_that_fails_outside_the_functions_is_named_and_costs_nothing(submit, line):
    result, _, lines = submit("Array = ", f"{line}\nArray = ", seconds=0.5)
    assert (result.points, result.review) == (10, "")
    assert f"line {lines.index(line) + 1}: {line}" in result.message


def test_one_failed_name_does_not_spoil_an_import_and_annotations_may_be_lazy(submit):
    start = "from __future__ import annotations\nimport not_installed, numpy as np\n"
    assert submit(RIGHT[: RIGHT.index("def e_step")], start)[0].points == 10


@pytest.mark.parametrize(
    "source",
    [
        "from pgmlib.workbook import hand_in\ne_step = hand_in().e_step\nm_step = hand_in().m_step",
        "from worked.baum_welch import *",
        "from solutions.baum_welch import *",
        "import not_installed as np\n" + RIGHT.replace("import numpy as np", ""),
    ],
    ids=["the key", "the worked file", "the clone's", "a library that is needed"],
)
def test_functions_that_cannot_be_loaded_earn_nothing_and_go_to_a_person(submit, tmp_path, source):
    (tmp_path / "worked").mkdir()
    (tmp_path / "worked" / "baum_welch.py").write_text(RIGHT, "utf-8")
    result, _, _ = submit(RIGHT, source)
    assert result.points == 0 and result.review and "line 1" in result.message


def test_the_limit_is_on_processor_time_with_a_clock_behind_it(submit, monkeypatch):
    assert (
        submit("Array = ", "import time; time.sleep(0.8)\nArray = ", seconds=0.5)[0].message.count("\n") == 0
    )
    monkeypatch.setattr(running, "CLOCK", 4)
    result, wrong, _ = submit(M_START, "    import time; time.sleep(999)\n", seconds=0.5)
    assert wrong == M_ALL and "waiting" in result.message and result.review


def test_libraries_load_before_the_limit_starts_and_keep_their_cache(submit, tmp_path, monkeypatch):
    monkeypatch.setenv("MPLCONFIGDIR", str(tmp_path / "fonts"))
    monkeypatch.setattr(running, "RUNNER", running.Runner())
    result, _, _ = submit("Array = ", "import matplotlib.pyplot\nfrom scipy.stats import norm\nArray = ", 0.3)
    running.RUNNER.stop()
    assert result.points == 10 and "Passed over" not in result.message
    assert list(tmp_path.glob("fonts/fontlist*"))


def test_one_program_leaves_nothing_for_the_next(submit):
    assert submit("Array = ", "np.exp = np.sin\nArray = ")[0].points < 10
    assert submit()[0].points == 10


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="the other tests take this path here")
def test_a_system_with_no_fork_and_no_timer(submit, tmp_path, monkeypatch):
    source = Path(child.__file__).read_text("utf-8")
    plain = source.replace("    serve()", "    FORKS = False; del signal.setitimer, os.fork; serve()")
    (tmp_path / "child.py").write_text(plain, "utf-8")
    monkeypatch.setattr(running, "__file__", os.fspath(tmp_path / "running.py"))
    monkeypatch.setattr(running, "RUNNER", running.Runner())
    result, wrong, lines = submit(E_START, "    while True: pass\n", seconds=0.5)
    assert plain != source and wrong == E_ALL and "time limit" in result.message
    assert f"line {lines.index('    while True: pass') + 1}" in result.message


def test_a_syntax_error_points_to_its_line(submit):
    result, _, lines = submit(M_START, "    K = = 2\n")
    assert (result.status, result.points) == ("unreadable", 0) and result.review
    assert f"line {lines.index('    K = = 2') + 1}: K = = 2" in result.feedback


def test_prints_and_files_and_trouble_at_length_one_cost_nothing(submit, tmp_path, capfd, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRADER_TOKEN", "secret")
    running.RUNNER.stop()
    noise = "    import os; assert 'GRADER_TOKEN' not in os.environ; print('x' * 10**6); open('log', 'w'); X[0, 1]\n"
    result, _, _ = submit(E_START, noise + E_START)
    assert result.status == "correct" and "T = 1" in result.feedback
    assert capfd.readouterr().out == "" and [path.name for path in tmp_path.iterdir()] == ["baum_welch.py"]
