"""The checker for `baum_welch.py`, on the hand-in with one typical mistake put in at a time."""

import pytest

from pgmlib.workbook import hand_in, tiny_case
from pgmlib.workbook.program import expected
from pgmlib.workbook.submissions import mark_program
from pgmlib.workbook.texts import SOLUTIONS

RIGHT = (SOLUTIONS / "baum_welch.py").read_text("utf-8")
E_START, M_START = "    N, T, K = X.shape\n", "    K = X.shape[2]\n"
E_ALL, M_ALL = "alpha alpha_sum beta gamma xi", "pi A mu sigma2"


@pytest.fixture
def submit(tmp_path):
    def marked(old="", new="", seconds=20):
        assert old in RIGHT
        source = RIGHT.replace(old, new, 1)
        (tmp_path / "baum_welch.py").write_text(source, "utf-8")
        result = mark_program(tmp_path / "baum_welch.py", seconds)
        return result, " ".join(q for q, right in result.quantities.items() if not right), source.split("\n")

    return marked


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
    result, wrong, lines = submit(E_START, f"    {fault}\n{E_START}", seconds=3)
    first = lines.index("    " + fault.split("\n")[0]) + 1
    assert wrong == E_ALL and words in result.feedback
    assert any(f"line {first + i}:" in result.feedback for i in range(fault.count("\n") + 1))


@pytest.mark.skipif("sys.platform != 'linux'")
def test_memory_is_limited(submit):
    assert "memory" in submit(E_START, "    np.ones(10**9)\n" + E_START)[0].feedback


def test_the_reply_says_how_to_rerun_the_function_that_is_wrong(submit):
    feedback = submit("(K * visits)", "visits")[0].feedback
    assert 'm_step(*tiny_case("m_step"))' in feedback and "e_step(*" not in feedback


def test_a_syntax_error_points_to_its_line(submit):
    result, _, lines = submit(M_START, "    K = = 2\n")
    assert (result.status, result.points) == ("incorrect", 0)
    assert f"line {lines.index('    K = = 2') + 1}: K = = 2" in result.feedback


def test_prints_and_files_and_trouble_at_length_one_cost_nothing(submit, tmp_path, capfd, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRADER_TOKEN", "secret")
    noise = "    import os; assert 'GRADER_TOKEN' not in os.environ; print('x' * 10**6); open('log', 'w'); X[0, 1]\n"
    result, _, _ = submit(E_START, noise + E_START)
    assert result.status == "correct" and "T = 1" in result.feedback
    assert capfd.readouterr().out == "" and [path.name for path in tmp_path.iterdir()] == ["baum_welch.py"]
