"""The names of questions 4.1 to 4.5, in a hidden Markov model. Times, states and sequences count from 1."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial, reduce
from itertools import product
from typing import Any

import numpy as np

from pgmlib.workbook.steps import algebra
from pgmlib.workbook.steps.algebra import Value, matrix
from pgmlib.workbook.steps.evaluation import Evaluation
from pgmlib.workbook.steps.models.model import Model, Topic
from pgmlib.workbook.steps.models.paths import Parameters
from pgmlib.workbook.steps.models.regression import gaussian
from pgmlib.workbook.steps.scope import Variable
from pgmlib.workbook.steps.tree import Node, OutOfRange, Unknown, flat, linear, no_meaning

HAT = "\u0302"
SEQUENCE = "the sequence"
THETA = Node("name", name="θ")
_STATES, _OBSERVATIONS = ("z", "Z"), ("x", "X", "o", "O")


class Hmm(Model):
    """`any` is the θ of F(x; θ). In 4.3 and 4.4, which have one θ, it is the current one."""

    protected, reserved, settable = "pPαβγξπaAμσrZF", "zx", ("z", "θ", "θ̂")

    def __init__(self, current: Parameters, other: Parameters | None = None) -> None:
        self.current, self.any = current, other or current
        self.N, self.T, M = current.densities.shape
        self.constants = {"T": self.T, "M": M} | ({} if current.x is None else {"K": current.x.shape[2], "N": self.N})
        self.size = ", ".join(f"{name} = {n}" for name, n in self.constants.items())
        self.positions, self.states, self.sequences = (range(1, n + 1) for n in (self.T, M, self.N))
        self.indices = dict.fromkeys("tsuτ", self.positions) | dict.fromkeys("ijkl", self.states) | {"n": self.sequences}
        self.is_symbolic = current.x is None

    @cached_property
    def alone(self) -> "Hmm":
        current, other = (replace(theta, x=theta.x[:1]) for theta in (self.current, self.any))
        return Hmm(current, other)

    def special_case(self, at: Evaluation) -> Model:
        return self.alone if self.any is not self.current and at.condition("when N = 1") else self

    # Which parameters, which sequence, which time

    def theta(self, node: Node, at: Evaluation) -> Parameters:
        """By its marks: a hat or "old" for the current θ, a star or "new" for the M-step's."""
        marks = node.name[1:] + node.marks
        if self.any is self.current:
            theta = self.current
        elif not marks and THETA in at.replaced:
            theta = at.replaced[THETA]
        elif not marks and "'" in at.names.marks and at.reading(("parameters", "'", True), 3) == 2:
            theta = self.current  # and θ' is any
        elif not marks:
            cases = "at the optimum", "when θ is the current θ̂", "at the best means"
            case = at.condition(*cases) if at.relation.name in "=∝" else 0
            theta = self.any if not case else self.current if case == 2 else self.current.next if case == 1 else self.half
        elif "*" in marks or "new" in marks or "+1" in marks:
            theta = self.current.next
        elif "old" in marks or "(" in marks or marks == HAT and "*" in at.names.marks:
            theta = self.current
        else:
            kind = at.reading(("parameters", marks, node.name[0] == "θ"), 2 + (marks == "'"))
            theta = self.current if not kind else self.current.next if kind == 1 else self.any
        return theta

    @cached_property
    def half(self) -> Parameters:
        return replace(self.any, mu=self.current.next.mu)

    def adjustable(self, node: Node, at: Evaluation) -> Parameters:
        """The parameters as a derivative has moved them."""
        theta, marks = self.theta(node, at), node.name[1:] + node.marks
        return theta.moved(lambda key, value: at.cell((marks, key), value)) if at.nudges else theta

    def sequence(self, node: Node, at: Evaluation) -> int:
        letter = node.marks.partition("(")[2][:1] or ("n" if "n" in at.bound else SEQUENCE)
        return at.variable(letter, self.sequences) - 1

    def time(self, node: Node, at: Evaluation) -> int:
        t = at.within(node, self.positions)
        if "t" in at.free and (edge := at.condition("for t > 1", "for t < T")) and at.free["t"] == (1, self.T)[edge - 1]:
            raise OutOfRange
        return t

    def times(self, node: Node, at: Evaluation) -> list[int]:
        if len(node.subs) > 1:
            raise no_meaning(node)
        if node.subs and linear(node.subs[0]):
            return [self.time(node.subs[0], at)]
        return at.positions(node.subs[0], self.positions) if node.subs else list(self.positions)

    def variables(self, node: Node, at: Evaluation) -> list[Variable] | None:
        if node.name[0] not in _STATES or node.args or len(flat(node.subs)) > 1:
            return None
        tail = node.name[1:] + node.marks.partition("(")[0]
        return [Variable(f"z_{t}", f"z_{t}{tail}", self.states) for t in self.times(node, at)]

    def varied(self, used: Mapping[str, Sequence[Any]], at: Evaluation) -> list[str]:
        return [key for key, domain in used.items() if domain == self.states]

    def members(self, node: Node, at: Evaluation) -> Sequence[int]:
        if node.is_bare and node.name in self.constants:  # [M]
            return range(1, self.constants[node.name] + 1)
        return super().members(node, at)

    # Probabilities

    def events(self, nodes: Iterable[Node], at: Evaluation) -> tuple[dict[int, int], frozenset[int], Node | None]:
        """The states that are fixed, the times that are observed, and the θ that is named."""
        states: dict[int, int] = {}
        observed: set[int] = set()
        theta = None
        for node in at.listed(nodes):
            subject = node.args[0] if node.op == "relation" and node.name == "=" else node
            factors = subject.args if subject.op == "times" else (subject,)
            if subject.name[:1] in ("θ", "φ", "π", "A", "μ", "σ", "λ") and subject.op == "name":
                theta = subject
            elif subject.name in _OBSERVATIONS and not subject.args:
                observed |= {t - 1 for t in self.times(subject, at)}
            elif all(z.name in _STATES and len(flat(z.subs)) == 2 for z in factors):  # one-hot: z_ti = 1
                if node is not subject and node.args[1].name != "1":
                    raise no_meaning(node)
                for t, i in (flat(z.subs) for z in factors):
                    states[self.time(t, at) - 1] = at.within(i, self.states) - 1
            else:
                if node is not subject and node.args[1].name == "e" and node.args[1].subs:
                    node = replace(node, args=(subject, node.args[1].subs[0]))
                states |= {int(slot[2:]) - 1: state - 1 for slot, state in self.event([node], at).items()}
        return states, frozenset(observed), theta

    def probability(self, node: Node, at: Evaluation) -> Value:
        (wanted, seen, first), (given, known, second) = self.events(node.args, at), at.held(lambda: self.events(node.given, at))  # fmt: skip
        named = first or second or (node.subs[0] if node.subs else THETA)
        if named.name[0] not in "θφπAμσλ":
            raise no_meaning(node)
        if any(given.get(t, state) != state for t, state in wanted.items()):
            return 0
        marked = next((part for part in node.walk() if "(" in part.marks and part.name[0] in "xzXZ"), THETA)
        p = partial(self.adjustable(named, at).probability, self.sequence(marked, at) if seen | known else 0)
        return p(wanted | given, seen | known) / (p(given, known) if node.given else 1)

    def places(self, node: Node, count: int, at: Evaluation) -> tuple[list[int], list[int | None], int]:
        """The times and states in γ(z_t), γ(z_ti), γ_t(i), γ_ti or ξ_t(i, j), and the sequence. No state means all."""
        subs, args = list(flat(node.subs)), list(node.args)
        n = at.within(subs.pop(0), self.sequences) - 1 if subs and subs[0].name == "n" else None
        marked = next((part for part in node.walk() if "(" in part.marks), THETA)
        n = self.sequence(marked, at) if n is None else n
        if args and all("z" in {name.lower() for name in argument.names()} for argument in args):
            fixed = self.events(args, at)[0]
            return [t + 1 for t in fixed], [state + 1 for state in fixed.values()], n
        indices = subs + args
        if len(indices) > count and indices[0].name in ("i", "j", "k"):  # γ_i(t)
            indices = indices[count:] + indices[:count]
        clock, rest = (indices[:-count], indices[-count:]) if len(indices) > count + (count > 1 and not args) - (count > 1 and len(indices) == 3) else (indices, [])  # fmt: skip
        if not 1 <= len(clock) <= count:
            raise no_meaning(node)
        times = [self.time(t, at) for t in clock]
        if len(times) < count:
            times = [times[0], times[0] + 1] if at.reading("ξ_t pairs t with t+1") else [times[0] - 1, times[0]]
            if not set(times) <= set(self.positions):
                raise OutOfRange
        if not rest and at.option("a message without an argument is one entry"):
            return times, [at.variable(f"z_{t}", self.states) for t in times], n
        return times, [at.within(i, self.states) for i in rest] or [None] * count, n

    def message(self, node: Node, at: Evaluation) -> Value:
        """Each as the probability that it is."""
        name = node.name
        times, states, n = self.places(node, 2 if name in "ξc" else 1, at)
        if len(times) != (2 if name in "ξc" else 1):
            raise no_meaning(node)
        t, p = times[0], partial(self.current.probability, n)
        before, past, future, everything = (frozenset(range(*ends)) for ends in ((t - 1,), (t,), (t, self.T), (self.T,)))

        def entry(*fixed: int) -> Value:
            z = {time - 1: state - 1 for time, state in zip(times, fixed)}
            if name[0] == "α":
                return p(z, past) / {"α": 1, "α̂": p({}, past), "α̃": p({}, before) if before else 1}[name]
            if name[0] == "β":
                return p(z, future) / p(z, frozenset()) * (p({}, past) / p({}, everything) if name == "β̂" else 1)
            return p(z, everything) / (p({}, everything) if name in "γξ" else 1)

        table = [entry(*fixed) for fixed in product(*([state] if state else self.states for state in states))]
        return table[0] if len(table) == 1 else np.reshape(table, (len(self.states), -1))

    def evidence(self, node: Node, t: int, at: Evaluation) -> Value:
        return self.current.probability(self.sequence(node, at), {}, frozenset(range(t))) if t else 1

    def parameter(self, node: Node, at: Evaluation) -> Value:
        theta, name, subs = self.theta(node, at), node.name[0].replace("A", "a"), flat(node.subs) + node.args
        array = {"π": theta.pi, "a": theta.A, "μ": theta.mu, "σ": theta.variance}[name]
        if array is None or len(subs) > array.ndim or node.subs and node.args or name == "a" and len(subs) == 1 or name in "μσ" and not subs:
            return None
        ranges = [range(1, n + 1) for n in array.shape]
        index = [at.held(partial(at.within, sub, domain)) if name == "a" and not i else at.within(sub, domain) for i, (sub, domain) in enumerate(zip(subs, ranges))]  # fmt: skip
        cells = product(*([k - 1] for k in index), *(range(n) for n in array.shape[len(index) :]))
        marks = node.name[1:] + node.marks
        values = [at.cell((marks, (name, *cell)), array.item(cell)) for cell in cells]
        if len(values) == 1:
            return math.sqrt(values[0]) if name == "σ" else values[0]
        return matrix(np.reshape(values, array.shape[len(index) :]))

    def emission(self, node: Node, at: Evaluation) -> Value:
        """f(x_t; φ_i), f_i(x_t), f(x_t | z_t), b_t(i) or the vector b_t."""
        indices = [part.subs[0] if part.name[0:1] in ("φ", "θ", "μ", *_OBSERVATIONS) and part.subs else part for part in (*flat(node.subs), *node.args, *node.given)]  # fmt: skip
        x = next((part for part in node.args if part.name in _OBSERVATIONS and len(part.subs) == 1), None)
        clock = x.subs[0] if x else next((i for i in indices if (linear(i) or "?")[0] in ("t", "s", "T", "")), None)
        if clock is None:
            return None
        indices.remove(clock)
        named = next((part for part in node.args + node.given if part.name[:1] in ("φ", "θ", "μ")), THETA)
        row = self.adjustable(named, at).densities[self.sequence(x or node, at), self.time(clock, at) - 1]
        if indices and indices[0].op == "relation":
            return row.item(next(iter(self.events(indices[:1], at)[0].values())))
        return row.item(at.within(indices[0], self.states) - 1) if indices else matrix(row)

    def value(self, node: Node, at: Evaluation) -> Value:
        name, subs = node.name, flat(node.subs)
        if name in ("p", "P") and node.args:
            return self.probability(node, at)
        if name in ("α", "α̂", "α̃", "β", "β̂", "γ", "ξ") and (subs or node.args) or name in "sc" and node.args and not subs:
            return None if node.key != name or any("C" in part.names() for part in node.args) else self.message(node, at)
        if name == "π" and node.is_bare and not node.marks and at.option(("π", "a vector")) == (self.any is self.current):
            return math.pi
        if name[0] in "πaAμσ" and name[1:] in ("", HAT) and node.key[-1] != "'" and (name[0] != "a" or subs or node.args):
            return self.parameter(node, at)
        if name in _STATES and subs and len(subs) <= 2 and linear(subs[0]) and not node.args:
            state = at.variable(f"z_{self.time(subs[0], at)}", self.states)
            return int(state == at.within(subs[1], self.states)) if subs[1:] else matrix([int(state == i) for i in self.states])  # fmt: skip
        if name in _OBSERVATIONS and subs and linear(subs[0]) and not self.is_symbolic and node.key == name:
            n = at.within(subs[0], self.sequences) - 1 if subs[0].name == "n" else self.sequence(node, at)
            t, *k = subs[subs[0].name == "n" :]
            return self.entry(self.current.x[n, self.time(t, at) - 1], tuple(k), at)
        if name == "f" and node.args:
            return self.emission(node, at)
        if name == "N" and len(parts := node.args + node.given) == 3:
            return gaussian(*map(at.value, parts))
        if name == "Z" and not subs:
            seen = self.events(node.args, at)[1] if node.args else range(self.T)
            return self.current.probability(self.sequence(node, at), {}, frozenset(seen)) if seen else 1
        if name == "r" and len(subs) == 1:
            t = self.time(subs[0], at)
            return self.evidence(node, t, at) / self.evidence(node, t - 1, at)
        if name == "F" and not subs:
            return self.expected_log_joint(node, at)
        if name[0] == "θ" and not subs and not node.args:
            return self.theta(node, at)
        if name == "p̂" and node.args and not node.given:
            return 1 / self.N
        if name in ("I", "𝟏") and not node.args:
            return np.eye(self.constants.get("K", 1)) if name == "I" else np.ones((len(self.states), 1), dtype=int)
        return super().value(node, at)

    def guess(self, node: Node, at: Evaluation) -> Value:
        name, subs = node.name, flat(node.subs)
        if node.subs and node.subs[0].op == "→" and all(map(linear, subs)):  # a clique's message
            source, target = (at.index(end, self.positions) for end in subs)
            clock = Node("name", name="z", subs=(subs[source > target],))
            return self.message(Node("name", node.args or (clock,), "α" if source < target else "β"), at)
        if name == "b" and subs:
            return self.emission(node, at)
        if name == "Z" and len(subs) == 1:
            return self.evidence(node, self.time(subs[0], at), at)
        if name == "q" and node.args and not subs:
            given = (Node("name", name="x", marks=node.marks),)
            return self.probability(Node("name", node.args, "p", (replace(THETA, marks="old"),), given), at)
        if name == "H" and len(node.args) == 1 or name in ("KL", "D") and len(node.args) == 2:
            q, p = (self.distribution(side) for side in (node.args[0], node.args[-1]))
            ratio = Node("over", (q, p) if len(node.args) == 2 else (Node("number", name="1"), q))
            return self.expectation(Node("mean", (Node("function", (ratio,), "log"),), subs=(q,)), at)
        if name in "λνη" and not node.args and self.any is not self.current:  # a Lagrange multiplier, at its solution
            kind = at.option("a multiplier", 8)
            total = self.moves_from(at) if (kind // 4 + bool(subs)) % 2 else 1
            return (-1) ** kind * total * (self.N if kind // 2 % 2 else 1)
        return None

    def moves_from(self, at: Evaluation) -> float:
        i, everything = at.held(lambda: at.variable("i", self.states)) - 1, frozenset(range(self.T))
        p = self.current.probability
        return sum(p(n, {t: i}, everything) / p(n, {}, everything) for n in range(self.N) for t in range(self.T - 1)) / self.N  # fmt: skip

    # Expectations

    def distribution(self, node: Node) -> Node:
        """q, or p(z | x), as a probability of the whole path."""
        z, x = (Node("name", name=name, text=name) for name in "zx")
        return node if node.args else replace(node, args=(z,), given=(x,) * (node.name == "p"))

    def expected_log_joint(self, node: Node, at: Evaluation) -> float:
        """F is what 4.1 shows it to be: the posterior mean of the complete log-likelihood."""
        named = next((part for part in node.args if part.name[:1] == "θ"), THETA)
        theta, everything = self.adjustable(named, at), frozenset(range(self.T))
        n = self.sequence(next((part for part in node.walk() if "(n" in part.marks), THETA), at)
        at.spend(len(self.states) ** self.T)
        paths = [dict(enumerate(path)) for path in np.ndindex(*[len(self.states)] * self.T)]
        total = sum(self.current.probability(n, z, everything) * math.log(theta.probability(n, z, everything)) for z in paths)  # fmt: skip
        return total / self.current.probability(n, {}, everything)

    def expectation(self, node: Node, at: Evaluation) -> Value:
        """Over the data, or over the paths. With no subscript it may be either, or both."""
        names = {name for sub in node.subs for name in sub.names()}
        if len(node.args) != 1:
            raise no_meaning(node)
        kind = at.option("what E is over", 3) if not names and not node.given else 0
        if kind or "p̂" in names and not names & {"q", "p"} or names and names <= {"x", "X", "T", "D", "n"}:
            if self.N == 1:
                raise OutOfRange  # a step that averages over the data cannot also take N to be 1
            inner = replace(node, subs=(Node("name", name="z"),)) if kind == 2 else node.args[0]
            over = [Variable(SEQUENCE, SEQUENCE, self.sequences)]
            return reduce(algebra.add, at.runs(over, lambda: self._in_sequence(inner, at))) / self.N
        laws = [sub.args[1] if sub.op == "relation" else sub for sub in node.subs]
        law = next((law for law in laws if law.op == "name" and law.name[0] not in "zZxXθ"), None)
        if law is None:
            given = (*node.given, *(part for part in laws if part.name[:1] not in _STATES))
            named = () if any(part.name[:1] == "θ" for part in given) else (replace(THETA, marks="old"),)
            whole = () if any(part.name in _OBSERVATIONS for part in given) else (Node("name", name="x"),)
            law = Node("name", (Node("name", name="z"),), "p", named, given + whole)
        law = self.distribution(law)
        over = [variable for part in law.args for variable in at.variables(part) or []]
        if not over:
            raise no_meaning(node)
        return reduce(algebra.add, at.runs(over, lambda: algebra.times(at.value(law), at.value(node.args[0]))))

    def _in_sequence(self, node: Node, at: Evaluation) -> Value:
        with at.binding({"n": at.bound[SEQUENCE]} if "n" in at.bound else {}):
            return at.value(node)


def _random(T: int, M: int, K: int, N: int, seed: int) -> tuple[Parameters, Parameters]:
    """Probabilities in tenths, and densities near 1, so that a counterexample is easy to check."""
    rng = np.random.default_rng(seed)
    x = rng.integers(-3, 4, (N, T, K)) / 10
    rows = [row for row in np.ndindex(*[10] * M) if sum(row) == 10 and len(set(row) - {0}) == M]

    def parameters() -> Parameters:
        tables = rng.choice(rows, M + 1, replace=False) / 10
        mu, sigma = rng.integers(-2, 3, (M, K)) / 10, rng.choice([0.25, 0.3, 0.35, 0.4], M, replace=False)
        return Parameters(tables[0], tables[1:], mu, sigma**2, x)

    return parameters(), parameters()


@cache
def _models(has_steps: bool) -> list[Hmm]:
    pairs = _random(T=4, M=2, K=3, N=5, seed=3), _random(T=4, M=3, K=2, N=5, seed=1)
    return [Hmm(current, other if has_steps else None) for current, other in pairs]


@cache
def _symbolic(T: int = 3, M: int = 2) -> Hmm:
    import sympy

    rows = sympy.symarray("a", (M + 1, M))
    rows[:, -1] = 1 - rows[:, :-1].sum(axis=1)
    theta = Parameters(rows[0], rows[1:], None, None, None)
    vars(theta)["densities"] = sympy.symarray("b", (1, T, M))
    model = Hmm(theta)
    model.size = f"every HMM with T = {T} and M = {M}"
    return model


LEARNING = Topic(partial(_models, True))
INFERENCE = Topic(partial(_models, False), symbolic=_symbolic)
