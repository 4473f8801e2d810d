"""What holds across the package: light imports, one-way layers, immutable results, and no hash-seed effects."""

import inspect
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pgmlib as pgm


def python(code, **environment):
    command = [sys.executable, "-X", "utf8", "-c", code]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, check=True).stdout


def test_importing_and_checking_load_nothing_heavy():
    code = "import sys, pgmlib.workbook as w; w.check('5.5', 'HCH')"
    code += "; print({'matplotlib', 'sympy', 'numba'} & set(sys.modules))"
    assert python(code).strip() == b"set()"


def test_imports_run_one_way():
    package = Path(pgm.__file__).parent
    mathematics = [(f"{folder}*.py", "draw|workbook") for folder in ("", "graphs/", "factors/", "hmm/")]
    for pattern, above in *mathematics, ("draw/*.py", "workbook"):
        for path in set(package.glob(pattern)) - {package / "__main__.py"}:
            assert not re.search(rf"pgmlib(\.| import )({above})", path.read_text("utf-8")), path
    assert not {path.stem for path in package.glob("*.py")} & set(pgm.__all__)


@pytest.mark.parametrize(
    "public, name",
    [
        (pgm.active_trail, "active_trail"),
        (pgm.eliminate, "eliminate"),
        (pgm.query, "variable_elimination"),
        (pgm.junction_tree, "clique_tree"),
        (pgm.sum_product, "two_passes"),
        (pgm.max_sum, "max_sum"),
        (pgm.forward_backward, "alpha_beta"),
        (pgm.viterbi, "best_path"),
        (pgm.baum_welch, "baum_welch"),
    ],
)
def test_each_algorithm_is_stated_in_one_short_function(public, name):
    lines, _ = inspect.getsourcelines(inspect.unwrap(public).__globals__[name])
    assert sum(bool(line.strip()) for line in lines) <= 26  # with its decorator


def test_nothing_depends_on_the_hash_seed():
    code = """
import pgmlib as pgm
from pgmlib.workbook import check, practice
from pgmlib.workbook.exercises import KINDS
G = pgm.grid(3, labels="ABCDEFGHI")
print(pgm.eliminate(G, pgm.elimination_order(G)), list(pgm.junction_tree(G).edges(data=True)))
print(pgm.active_trail(pgm.dag("A->X, B->X, C->X"), {"A", "B", "C"}, "X"), pgm.independences(pgm.dag("A->B, C")))
print(pgm.max_sum([pgm.Factor(edge, [[1, 2], [2, 1]]) for edge in G.edges]).messages)
for number, answer in ("1.9", "T"), ("3.1.1", "AB, CG"), ("3.2.2", "B-D"), ("3.2.3", "AB-BC"), ("3.2.4", "ABE-CDE-BCE"):
    print(check(number, answer))
for kind in KINDS:
    for seed in range(5):
        print(practice(kind, seed), practice(kind, seed).solution())
"""
    assert len({python(code, PYTHONHASHSEED=seed) for seed in "123"}) == 1


def test_inputs_are_copied_and_results_cannot_be_changed():
    table, x = np.array([[0.5, 0.5], [0.1, 0.9]]), np.array([0.0, 1.0])
    factor, hmm = pgm.Factor("ab", table), pgm.HMM([1, 0], table, pgm.Gaussian(x, [1, 1]))
    beliefs, posterior = pgm.sum_product([factor]), pgm.forward_backward(hmm, x)
    table[:], x[:] = 7, 7
    assert factor.table[0, 0] == hmm.A[0, 0] == 0.5 and posterior.xi.sum(axis=1)[0] == pytest.approx(
        posterior.gamma[1]
    )
    for array in factor.table, hmm.A, beliefs.marginals["a"], beliefs.messages[0].table, posterior.gamma:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    with pytest.raises(TypeError):
        beliefs.marginals["a"] = None
    with pytest.raises(AttributeError):
        beliefs.log_z = 0
    assert repr(pickle.loads(pickle.dumps(beliefs))) == repr(beliefs)
