"""The tables of a Bayesian network: which axis is which, and rows that were rounded."""

from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
import sympy as sp

import pgmlib as pgm

# Koller and Friedman (2009), figure 3.4, whose table for the grade lists I before D.
STUDENT = pgm.dag("D->G<-I, I->S, G->L")
GRADE = [[[0.3, 0.4, 0.3], [0.05, 0.25, 0.7]], [[0.9, 0.08, 0.02], [0.5, 0.3, 0.2]]]
OTHERS = {
    "D": [0.6, 0.4],
    "I": [0.7, 0.3],
    "S": [[0.95, 0.05], [0.2, 0.8]],
    ("G", "L"): [[0.1, 0.9], [0.4, 0.6], [0.99, 0.01]],
}


@pytest.mark.parametrize(
    "key, table",
    [
        (("I", "D", "G"), GRADE),
        (("D", "I", "G"), np.swapaxes(GRADE, 0, 1)),
        ("G", pgm.Factor("IDG", GRADE)),
        (("D", "I", "G"), pgm.Factor("GDI", np.transpose(GRADE))),
    ],
)
def test_the_student_network_gives_the_answer_in_the_book(key, table):
    factors = pgm.bayesian_factors(STUDENT, {key: table, **OTHERS})
    assert pgm.query(factors, "I", {"G": 2}).table[1] == pytest.approx(0.079, abs=5e-4)


@pytest.mark.parametrize(
    "tables, culprit",
    [
        ({"G": GRADE}, r"bayesian_factors.*\('D', 'I', 'G'\).*order of the table's axes"),
        ({("G",): GRADE}, "bayesian_factors"),
        ({("I", "S", "G"): GRADE}, "must be over {D,G,I}"),
        ({"G": pgm.Factor("ISG", GRADE)}, "must be over {D,G,I}"),
        ({("I", "I", "D", "G"): GRADE}, "repeats"),
        ({("I", "D", "G"): GRADE, "L": OTHERS["G", "L"]}, "no other table"),
        ({("I", "D", "G"): GRADE, "Z": [1]}, "'Z'"),
        ({}, "no table for {G}"),
    ],
)
def test_a_table_whose_axes_are_in_doubt_is_refused(tables, culprit):
    with pytest.raises(ValueError, match=culprit):
        pgm.bayesian_factors(STUDENT, tables | OTHERS)


def test_tables_in_a_list_or_with_the_node_first_are_refused():
    with pytest.raises(ValueError, match="must map each family"):
        pgm.bayesian_factors(STUDENT, [GRADE, *OTHERS.values()])
    with pytest.raises(ValueError, match=r"\(\*parents, node\)"):
        pgm.bayesian_factors(STUDENT, OTHERS | {("G", "I", "D"): GRADE})


def test_a_tuple_that_is_a_node_is_not_a_family():
    G = nx.DiGraph([((0, 0), (0, 1))])
    factors = pgm.bayesian_factors(G, {(0, 0): [0.5, 0.5], (0, 1): np.eye(2)})
    assert [f.scope for f in factors] == [((0, 0),), ((0, 0), (0, 1))]


@pytest.mark.parametrize("third", [0.333333, 1 / 3])
@pytest.mark.parametrize("prior", [0.3, Fraction(3, 10), sp.Symbol("p", positive=True)])
def test_a_network_with_rounded_rows_is_an_imap_of_its_own_joint(third, prior):
    G = pgm.dag("A->C<-B")
    rows = [[[third] * 3, [0.2, 0.3, 0.5]], [[0.1, 0.1, 0.8], [0.6, 0.3, 0.1]]]
    tables = {"A": [prior, 1 - prior], "B": [0.5, 0.5], ("A", "B", "C"): rows}
    assert pgm.is_imap(G, pgm.joint(pgm.bayesian_factors(G, tables)))
