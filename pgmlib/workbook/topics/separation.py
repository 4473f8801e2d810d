"""D-separation: a verdict, and the trails that settle it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from random import Random

import networkx as nx

import pgmlib as pgm
from pgmlib import draw
from pgmlib.graphs.nodes import Node
from pgmlib.workbook.answers import verdicts
from pgmlib.workbook.answers.notation import listing
from pgmlib.workbook.task import Judgement, Task
from pgmlib.workbook.topics.drafts import NODES, Draft, random_graph, written


def separated(G: nx.DiGraph, x: str, y: str, given: Sequence[str]) -> Task:
    """True or false: x and y are d-separated."""

    def judge(claim: verdicts.Claim) -> Judgement:
        if claim.verdict == pgm.d_separated(G, x, y, given):
            return Judgement(1, "The verdict is right.")
        slip = "active trail missed" if claim.verdict else "blocked trail taken as active"
        return Judgement(0, why_separated(G, x, y, given), lambda: draw.trails(G, x, y, given), slip)

    facts = {"G": G, "x": x, "y": y, "given": given}
    return Task(verdicts.separation(x, y, given), judge, facts, by_hand="the justification")


def arrows(G: nx.DiGraph, trail: Sequence[Node]) -> str:
    """A trail with its directions: `A → B ← D`."""
    steps = [f" {'→' if G.has_edge(a, b) else '←'} {b}" for a, b in zip(trail, trail[1:])]
    return str(trail[0]) + "".join(steps)


def why_separated(G: nx.DiGraph, x: Node, y: Node, given: Sequence[Node]) -> str:
    """An active trail with what opens it, or every trail with what blocks it."""
    if trail := pgm.active_trail(G, x, y, given):
        reasons = "; ".join(map(repr, pgm.junctions(G, trail, given))) or "it is a single edge"
        return f"The trail {arrows(G, trail)} is active: {reasons}."
    lines = []
    for trail in islice(nx.shortest_simple_paths(nx.Graph(G), x, y), 12):
        blocker = next(step for step in pgm.junctions(G, trail, given) if not step.open)
        lines.append(f"On {arrows(G, trail)}, {blocker}.")
    return " ".join(["Every trail is blocked.", *lines])


def variant(rng: Random, aim: float) -> Draft | None:
    G = random_graph(rng, 6)
    x, y, *given = rng.sample(NODES, rng.choice([3, 3, 4]))
    given.sort()
    if G is None or (truth := pgm.d_separated(G, x, y, given)) != (aim < 0.5):
        return None
    # A collider must decide it: some trail is blocked by colliders alone, or every active trail needs one.
    trails = [pgm.junctions(G, trail, given) for trail in nx.all_simple_paths(nx.Graph(G), x, y)]
    through = [steps for steps in trails if all(step.open or step.kind == "collider" for step in steps)]
    if not through or not all(any(step.kind == "collider" for step in steps) for steps in through):
        return None
    return Draft(
        f"A DAG has the edges {written(G)}. True or false: {x} and {y} are d-separated given {listing(given)}.",
        replace(separated(G, x, y, given), by_hand=""),
        lambda: draw.network(G, observed=given, marked=[x, y]),
        (
            f"List the trails between {x} and {y}, ignoring the arrowheads. There are {len(trails)} in all.",
            "On each trail, classify every inner node as a chain, a fork or a collider.",
            "An observed chain or fork blocks. A collider blocks unless it or one of its descendants is observed.",
        ),
        str(truth),
        lambda: [why_separated(G, x, y, given), draw.trails(G, x, y, given)],
    )
