"""Examples that may settle a statement. Each is tested, and the reply says which part of the statement it misses."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import permutations, product

import networkx as nx
import numpy as np

import pgmlib as pgm
from pgmlib.factors.independence import Statement
from pgmlib.graphs.nodes import in_order
from pgmlib.workbook.answers import examples
from pgmlib.workbook.answers.notation import Unreadable
from pgmlib.workbook.answers.numbers import Number, numbers
from pgmlib.workbook.answers.verdicts import Pair
from pgmlib.workbook.task import Judgement, Task
from pgmlib.workbook.topics.statements import Refuter, side_by_side

MAX_NODES = 6  # all the independences of a graph are listed
Property = Callable[[nx.DiGraph, nx.DiGraph], tuple[bool, str]]  # of G, and the graph of P; with the evidence


def pair(settles: Refuter) -> Task:
    """Two graphs, or none. "None" is right if no two DAGs on three nodes will do; the solution has the proof."""

    @cache
    def exists() -> bool:
        return any(settles(G, H)[0] for G, H in product(pgm.all_dags("ABC"), repeat=2))

    def judge(said: Pair) -> Judgement:
        if not said:
            return Judgement(0, "", slip="example missed") if exists() else Judgement(1, "Right.")
        try:
            graphs = [pgm.dag(text) for text in said]
        except ValueError as error:
            return Judgement(0, f"Your example does not settle it: one graph is {error}.", slip="no DAG")
        for G, other in permutations(graphs):
            G.add_nodes_from(other)
        if len(graphs[0]) > MAX_NODES:
            raise Unreadable(f"the graphs may have at most {MAX_NODES} nodes")
        works, why = settles(*graphs)
        why = f"Your example {'settles' if works else 'does not settle'} it: {why}."
        return Judgement(works, why, partial(side_by_side, graphs), "" if works else "example fails")

    return Task(examples.PAIR, judge)


def _lacking(H: nx.DiGraph, claims: Iterable[Statement]) -> list[Statement]:
    return in_order(claim for claim in claims if not pgm.d_separated(H, *claim))


def factorises(G: nx.DiGraph, H: nx.DiGraph) -> tuple[bool, str]:
    """Each factor of the chain rule must need no condition but the parents."""
    order = list(nx.lexicographical_topological_sort(G))
    for i, node in enumerate(order):
        for other in in_order(set(order[:i]) - set(G.pred[node])):
            if not pgm.d_separated(H, [node], [other], list(G.pred[node])):
                return False, f"P does not factorise over G, whose factor for {node} leaves out {other}"
    return True, "P factorises over G"


def meets_global(G: nx.DiGraph, H: nx.DiGraph) -> tuple[bool, str]:
    lacking = _lacking(H, pgm.independences(G))
    return (
        not lacking,
        f"G asserts {lacking[0]}, which P lacks" if lacking else "P has every d-separation of G",
    )


def meets_local(G: nx.DiGraph, H: nx.DiGraph) -> tuple[bool, str]:
    lacking = _lacking(H, pgm.local_independences(G))
    return (
        not lacking,
        f"P lacks the local independence {lacking[0]}" if lacking else "P has every local independence of G",
    )


def against(premise: Property, conclusion: Property) -> Refuter:
    """A counterexample to an implication meets its premise, and breaks its conclusion."""

    def settles(G: nx.DiGraph, H: nx.DiGraph) -> tuple[bool, str]:
        (assumed, first), (concluded, second) = premise(G, H), conclusion(G, H)
        if not assumed:
            return False, f"{first}. So the premise fails, and the statement says nothing of this case"
        if not concluded:
            return True, f"{first}, and yet {second}"
        extra = _lacking(G, pgm.independences(H))
        aside = (
            f". P also has {extra[0]}, which G does not show, but the statement allows that" if extra else ""
        )
        return (
            False,
            f"{first}, and {second}. That agrees with the statement, and one case cannot prove it{aside}",
        )

    return settles


def hides_an_independence(G: nx.DiGraph, H: nx.DiGraph) -> tuple[bool, str]:
    is_imap, why = meets_global(G, H)
    if not is_imap:
        return False, f"{why}, so G is not an I-map for P"
    if extra := _lacking(G, pgm.independences(H)):
        return True, f"G is an I-map for P, and does not show its independence {extra[0]}"
    return False, "G has exactly the independences of P. That shows what can happen, and not what must"


def intersection() -> Task:
    """A positive distribution with A ⊥ B | C and A ⊥ C | B, in which A depends on B or on C. There is none."""

    def judge(said: examples.Outcomes) -> Judgement:
        if not said:
            return Judgement(1, "Right.")
        cells = list(product(range(2), repeat=3))
        if not any(said.values()):
            raise Unreadable("its weights are all zero")
        P = pgm.Factor("ABC", np.reshape([said.get(cell, 0) for cell in cells], (2, 2, 2)))
        faults = [f"A ⊥ {x} | {z} fails in it" for x, z in ("BC", "CB") if not pgm.independent(P, "A", x, z)]
        zeros = ["".join(map(str, cell)) for cell in cells if not said.get(cell)]
        faults += [f"it is not positive, as the outcome {zero} has probability 0" for zero in zeros[:1]]
        if faults:
            why = f"Your example breaks a premise, so the statement says nothing of it: {'; '.join(faults)}."
            return Judgement(0, why, slip="premise broken")
        if all(pgm.independent(P, "A", other) for other in "BC"):
            why = "Your example meets the premises, and has A ⊥ B and A ⊥ C. One such case cannot prove the statement."
            return Judgement(0, why, slip="example fails")
        return Judgement(1, "Your example meets the premises, and breaks the conclusion.")

    return Task(examples.OUTCOMES, judge)


def tie() -> Task:
    """A table on two binary variables, in which each variable's own best values need not go together."""

    def judge(said: Sequence[Number]) -> Judgement:
        f = np.reshape([number.value for number in said], (2, 2))
        if f.min() < 0 or not f.max():
            return Judgement(
                0, "A factor has no negative entry, and must have a positive one.", slip="no factor"
            )
        best = [[x for x in range(2) if scores[x] == f.max()] for scores in (f.max(axis=1), f.max(axis=0))]
        for x1, x2 in product(*best):
            if f[x1, x2] < f.max():
                why = f"Right: x1 may choose {x1} and x2 may choose {x2}, which scores {f[x1, x2]} and not {f.max()}."
                return Judgement(1, why)
        first, second = (" or ".join(map(str, values)) for values in best)
        why = (
            f"Each variable scores a value by the largest entry that has it, and not by a sum. So x1 chooses {first} "
            f"and x2 chooses {second}, and that always gives a likeliest configuration. When is a choice left open?"
        )
        return Judgement(0, why, slip="example fails")

    names = [f"f({a},{b})" for a, b in product(range(2), repeat=2)]
    axis = {name: f"{name[2]},?{name[4]}" for name in names}
    return Task(numbers(names, "four numbers, row by row: 1, 2, 3, 4", [axis]), judge)
