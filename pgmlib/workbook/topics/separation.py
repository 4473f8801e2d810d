"""D-separation: a verdict, and the trails that settle it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from random import Random

import networkx as nx

import pgmlib as pgm
from pgmlib import draw
from pgmlib.graphs.nodes import Node
from pgmlib.graphs.separation import Junction
from pgmlib.workbook.answers import verdicts
from pgmlib.workbook.answers.notation import listing
from pgmlib.workbook.answers.trails import Role, Trail
from pgmlib.workbook.answers.trails import trail as trail_kind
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


def deciding_trail(G: nx.DiGraph, x: str, y: str, given: Sequence[str]) -> Task:
    """The one trail between x and y, with the shape and the state of each inner node."""

    def judge(said: Trail) -> Judgement:
        if fault := _not_a_trail(G, x, y, said) or _misread(said, given):
            return Judgement(0, fault, lambda: draw.network(G, observed=given, marked=[x, y]), "not a trail")
        steps = [
            (step, said.roles.get(str(step.node), Role())) for step in pgm.junctions(G, said.nodes, given)
        ]
        if faults := [fault for step, role in steps if (fault := _misjudged(G, said.nodes, step, role))]:
            return Judgement(0, "\n".join(faults), lambda: draw.network(G, observed=given), "node misjudged")
        if gaps := [gap for step, role in steps for gap in _left_out(step, role, said)]:
            return Judgement(0.5, f"That is right so far. Now say {listing(gaps)}.", slip="incomplete")
        return Judgement(1, "Right.", lambda: draw.trail(G, said.nodes, given))

    return Task(trail_kind(list(G)), judge, {"G": G, "x": x, "y": y, "given": given})


def _not_a_trail(G: nx.DiGraph, x: str, y: str, said: Trail) -> str:
    if {said.nodes[0], said.nodes[-1]} != {x, y}:
        return f"Your trail joins {said.nodes[0]} and {said.nodes[-1]}, but it should join {x} and {y}."
    if len(set(said.nodes)) < len(said.nodes):
        return "A trail may not visit a node twice."
    for a, b in pairwise(said.nodes):
        if not G.has_edge(a, b) and not G.has_edge(b, a):
            return f"That is not a trail: no edge joins {a} and {b}."
    for a, b in said.arrows:
        if not G.has_edge(a, b):
            return f"The arrow between {a} and {b} points the other way. A trail may go against an arrow."
    for node, role in said.roles.items():
        if node not in said.nodes[1:-1] and role != Role(seen=role.seen):
            return f"{node} is not an inner node of your trail, so it has no shape or state on it."
    return ""


def _misread(said: Trail, given: Sequence[str]) -> str:
    wrong = [node for node, role in said.roles.items() if role.seen not in (None, node in given)]
    return f"Look again at {listing(wrong)}: the question observes only {listing(given)}." if wrong else ""


def _misjudged(G: nx.DiGraph, trail: Sequence[Node], step: Junction, role: Role) -> str:
    """Names the node and the rule that was misapplied, and leaves the student to apply it."""
    node, at = step.node, trail.index(step.node)
    if role.shape not in (None, step.kind):
        needs = {"chain": "one arrow in and one out", "fork": "both arrows out", "collider": "both arrows in"}
        return (
            f"{node} is no {role.shape} on this trail, which passes it as {arrows(G, trail[at - 1 : at + 2])}. "
            f"A {role.shape} has {needs[role.shape]}, and only the trail's own two arrows count."
        )
    if role.open not in (None, step.open):
        rule = (
            f"A collider depends on its descendants as well as on itself: is any of them, or {node}, observed?"
            if step.kind == "collider"
            else f"A {step.kind} blocks exactly when it is itself observed: is {node}?"
        )
        return f"You say that {node} {'is open' if role.open else 'blocks'}, which is wrong. {rule}"
    if role.cause not in (None, node, step.witness):
        return f"{role.cause} is not what decides {node}. Only an observed node can open or block another."
    return ""


def _left_out(step: Junction, role: Role, said: Trail) -> Iterator[str]:
    if role.shape is None:
        yield f"which shape {step.node} has"
    if role.open is None:
        yield f"whether {step.node} is open or blocks"
    elif step.witness not in (None, step.node, role.cause, *(v for v in said.roles if said.roles[v].seen)):
        yield f"which node opens {step.node}, since {step.node} is not itself observed"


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
