"""The notebooks are safe to play with: cells can be run again, and the "Try it" cells take other inputs."""

import dis
from types import CodeType

# For each section, what a reader might type into its "Try it" cells. The first name picks the cell.
INPUTS = {
    "01": [
        {"my_observed": "[]"},
        {"my_ends": "'C', 'E'", "my_observed": "['B']"},
        {"my_ends": "'A', 'B'", "my_observed": "'D'"},
        {"my_graph": "pgm.dag('A->B->C->D')"},
        {"my_graph": "pgm.dag('A->B, C')"},
        {"my_graph": "pgm.dag('A->B->C, A->C')"},
        {"my_graph": "pgm.dag('Quake->Alarm<-Burglary, Mary<-Alarm->John, Quake->Radio')"},
        {"my_order": "'CBA'"},
        {"my_outcomes": "[(0, 0, 0), (1, 2, 1), (1, 2, 1), (0, 1, 3)]"},
        {"my_outcomes": "list(product((0, 1), repeat=4))", "my_order": "'DBCA'"},
        {"my_given": "[]"},
        {"mine": "pgm.dag('Rain->Wet<-Hose')", "my_start, my_end": "'Rain', 'Hose'", "my_given": "['Wet']"},
        {"mine": "pgm.dag('A->B, C->D')"},
    ],
    "02": [
        {"my_pair": "[3, 1]"},
        {"my_Sigma": "sp.Matrix([[2, 1], [1, 2]])"},
        {"my_Sigma": "sp.eye(5) + sp.ones(5)"},
        {"my_threshold": "0"},
        {"my_threshold": "0.3"},
        {"my_threshold": "1"},
        {"mine": "np.linalg.inv(marks)"},
        {"mine": "np.eye(2)"},
    ],
    "03": [
        {"my_order": "'ABCDEFGHI'"},
        {"my_order": "['E', 'A']"},
        {"my_order": "''"},
        {"my_question": "'A'", "my_k": "2"},
        {"my_full_order": "'EDHFBAGIC'", "my_k": "10"},
        {"my_tree_order": "'GFEDCBA'"},
        {"my_network": "pgm.dag('A->B')"},
        {"my_network": "pgm.dag('Rain->Wet<-Hose, Sun')"},
        {"my_steps": "''"},
        {"mine": "pgm.graph('A-B-C-D-A, B-E')", "my_steps": "'B'"},
        {"mine": "network", "my_steps": "'DABCE'"},
    ],
    "04": [
        {"my_guess": "0.05"},
        {"my_guess": "0.99", "my_tosses": "'TTTTH'"},
        {"my_tosses": "'H' * 30", "my_guess": "Fraction(1, 3)"},
        {"my_old_mean": "[5, -1]"},
        {"my_points": "[[1], [4]]", "my_weights": "[1, 0]", "my_old_mean": "[0]"},
        {"my_b": "[[0.3, 0]]"},
        {"my_pi": "[1, 0, 0]", "my_A": "np.full((3, 3), 1 / 3)", "my_b": "[[1, 2, 3]] * 12"},
        {"my_length": "1"},
        {"my_length": "3000"},
        {"my_model": "pgm.HMM([1], [[1]], pgm.Gaussian([0], [1e-6]))"},
        {"my_x": "[0, 1000]"},
        {"my_x": "np.linspace(-1, 3, 500)"},
        {"my_hmm": "toy", "my_x": "[[2, 2], [0, 0]]"},
        {"my_states": "1"},
        {"my_sequences": "X[:2]", "my_states": "4"},
        {"mine": "random_start(M=6, K=2, seed=7)"},
        {"mine": "river", "my_data": "[flow]"},
    ],
    "05": [
        {"my_evidence": "{}"},
        {"my_evidence": "{'x1': 1}"},
        {"my_evidence": "{'x1': 0, 'x2': 1, 'x3': 1, 'y2': 1}"},
        {"my_diary": "'2'"},
        {"my_diary": "[3, 1, 3]"},
        {"my_diary": "'3, 3, 1, 2'"},
        {"my_diary": "eisners_diary + '1231231'"},
        {"my_coupling": "-3"},
        {"my_graph": "pgm.graph('A-B')"},
        {"my_graph": "pgm.grid(4)", "my_coupling": "0.3"},
        {"my_count": "0"},
        {"my_count": "100"},
        {"mine": "chain"},
        {"mine": "network"},
    ],
}


def names(code, *operations):
    """The global names on which some code, or a function in it, does one of these operations."""
    found = {step.argval for step in dis.get_instructions(code) if step.opname in operations}
    return found.union(
        *(names(inner, *operations) for inner in code.co_consts if isinstance(inner, CodeType))
    )


def assigned(cell):
    return names(compile(cell.source, "<cell>", "exec"), "STORE_NAME", "STORE_GLOBAL")


def read(cell):
    return names(compile(cell.source, "<cell>", "exec"), "LOAD_NAME", "LOAD_GLOBAL")


def test_every_cell_gives_the_same_output_when_it_is_run_again_at_the_end(run):
    assert [cell.source for cell in run.cells if run.again(cell) != run.outputs[cell.id]] == []


def test_no_cell_reads_a_name_that_two_other_cells_assign(run):
    """So the order in which cells are run again cannot matter either."""
    writes = {cell.id: assigned(cell) for cell in run.cells}
    for cell in run.cells:
        shared = [
            name for name in read(cell) - writes[cell.id] if sum(name in w for w in writes.values()) > 1
        ]
        assert not shared, cell.source


def test_a_cell_to_play_with_holds_no_key_and_feeds_no_other_cell(run):
    for play in run.play_cells:
        assert "assert" not in play.source and not read(play) & {
            "compare",
            "compare_table",
            "confirm",
            "verify",
        }
        for cell in run.cells:
            assert cell is play or not assigned(play) & read(cell), cell.source


def test_a_cell_to_play_with_gives_a_new_result_for_other_inputs(run):
    results = {cell.id: [run.outputs[cell.id]] for cell in run.play_cells}
    for inputs in INPUTS[run.section.name[:2]]:
        (cell,) = [cell for cell in run.play_cells if next(iter(inputs)) in assigned(cell)]
        results[cell.id].append(run.again(cell, **inputs))
    for outputs in results.values():
        assert len(set(outputs)) == len(outputs) >= 3, outputs
