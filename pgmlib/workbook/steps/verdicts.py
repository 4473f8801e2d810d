"""The verdict on each step of an answer, under the reading that makes most sense of the whole."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pgmlib.workbook.steps.counterexamples import refutation
from pgmlib.workbook.steps.models.model import Model, Topic
from pgmlib.workbook.steps.naming import Definition, Names
from pgmlib.workbook.steps.reading import writing
from pgmlib.workbook.steps.reading.claims import Formula, formulas
from pgmlib.workbook.steps.reading.latex import DISPLAY
from pgmlib.workbook.steps.reading.syntax import CALLED, parse
from pgmlib.workbook.steps.reading.tokens import Token
from pgmlib.workbook.steps.scope import Choice
from pgmlib.workbook.steps.slips import Slip, explain
from pgmlib.workbook.steps.tree import Node, TooLarge, Unknown, flat, linear
from pgmlib.workbook.steps.trial import DEFINES, FALSE, HOLDS, UNCHECKED, Outcome, Trial

MAX_CHARACTERS, MAX_STEPS = 50_000, 300
MAX_TOTAL_WORK = 1_500_000  # operations, for one answer
MAX_EXPLAINED = 3  # false steps for which a slip is sought


class Step(NamedTuple):
    """One relation. In the chain a = b = c, the steps are a = b and b = c."""

    line: int
    text: str
    verdict: str
    why: str
    slip: str = ""
    latex: str = ""
    """The relation typeset, if it could be read."""
    is_displayed: bool = False
    continues: bool = False
    """Its left side is the right side of the step before."""


class Claim(NamedTuple):
    relation: Node
    formula: Formula
    sign: Token
    runs: tuple[list[Token], list[Token]]
    is_first: bool


def claims(text: str, topic: Topic) -> list[Claim]:
    if len(text) > MAX_CHARACTERS:
        raise TooLarge(f"the answer is longer than {MAX_CHARACTERS:,} characters")
    found = []
    for formula in formulas(text):
        runs, signs = formula.sides()
        if len(found) + len(signs) > MAX_STEPS:
            raise TooLarge(f"the answer has more than {MAX_STEPS} steps")
        sides = [_read(run, topic) for run in runs]
        for i, sign in enumerate(signs):
            if all(runs[i : i + 2]) or any(runs[i : i + 2]) and sign.text == "=":
                text = f"{sides[i].text} {writing.plain([sign])} {sides[i + 1].text}".strip()
                name = "=" if sign.text in "≔≕" else sign.text
                relation = Node("relation", (sides[i], sides[i + 1]), name, given=(sides[0],), text=text)
                found.append(Claim(relation, formula, sign, (runs[i], runs[i + 1]), not i))
    return found


def _read(run: list[Token], topic: Topic) -> Node:
    try:
        if not run:
            raise Unknown("one side is in words, or missing")
        return parse(run, topic.matrices)
    except Unknown as error:
        return Node("unread", name=str(error), text=writing.plain(run[:200]))
    except (RecursionError, IndexError):
        return Node("unread", name="the notation is not understood", text=writing.plain(run[:200]))


def judge(text: str, topic: Topic) -> tuple[Step, ...]:
    try:
        found = claims(text, topic)
    except (TooLarge, RecursionError) as error:
        why = str(error) if isinstance(error, TooLarge) else "groups are nested too deeply"
        return (Step(1, "the whole answer", UNCHECKED, why),)
    return tuple(best_reading(found, topic.models()).steps()) if found else ()


def best_reading(found: list[Claim], models: Sequence[Model]) -> "Reading":
    """Change one open question at a time, while that makes more steps hold."""
    best = Reading(found, models, {}).run()
    settled: set[Choice] = set()
    while choice := next((choice for choice in best.open_questions() if choice not in settled), None):
        settled.add(choice)
        for answer in range(1, len(choice.labels)):
            other = Reading(found, models, {**best.choices, choice: answer}, best.spent, best.memory).run()
            best.spent = other.spent
            best = max(best, other, key=Reading.score)
    return best


@dataclass
class Reading:
    """The outcome of each claim, with the open questions settled one way."""

    claims: list[Claim]
    models: Sequence[Model]
    choices: Mapping[Choice, int]
    spent: int = 0
    memory: dict[object, tuple[Trial, Outcome]] = field(default_factory=dict)
    """Shared between readings, since most steps are the same in all of them."""
    results: dict[int, tuple[Trial, Outcome]] = field(default_factory=dict)
    definitions: dict[int, list[Definition]] = field(default_factory=dict)
    confirmed: set[str] = field(default_factory=set)
    """The guessed names with which some step holds."""

    def run(self) -> "Reading":
        """The second pass is for the steps that use a name before it is defined."""
        self.marks = "".join(node.marks for claim in self.claims for node in claim.relation.walk())
        for _ in range(2):
            for k in range(len(self.claims)):
                if k not in self.results or self.results[k][1].verdict in (FALSE, UNCHECKED):
                    self.results[k] = self.decide(k)
        return self

    def score(self) -> tuple[int, int, int]:
        verdicts = [self.verdict(k)[0] for k in self.results]
        return verdicts.count(HOLDS), -verdicts.count(FALSE), [*verdicts, FALSE].index(FALSE)

    def open_questions(self) -> Iterator[Choice]:
        for trial, outcome in self.results.values():
            if outcome.verdict != HOLDS:
                yield from (choice for choice in trial.log.choices if choice.is_reading)

    def names(self, k: int) -> Names:
        names = Names(defaultdict(list), defaultdict(list), self.marks)
        for position in sorted(self.definitions, key=lambda position: abs(position - k)):
            for definition in self.definitions[position] * (position != k):
                (names.earlier if position < k else names.later)[definition.head.key].append(definition)
        return names

    def tried(self, k: int, relation: Node, ways: int = 30, models: int = 2) -> tuple[Trial, Outcome]:
        claim, names = self.claims[k], self.names(k)
        stated = [
            other.relation
            for other in self.claims
            if other.formula.sentence == claim.formula.sentence and self.is_setting(other.relation)
        ]
        trial = Trial(relation, self.models[: None if models > 1 else 1], names, self.choices, stated[:4])
        key = k, relation, ways, _relevant(relation, names)
        if key in self.memory and (old := self.memory[key][0]):
            if all(old.reading.get(choice) == self.choices.get(choice) for choice in old.log.choices):
                return self.memory[key]
        if self.spent > MAX_TOTAL_WORK:
            return trial, Outcome(UNCHECKED, "the steps before it used up the time for one answer")
        self.memory[key] = trial, trial.outcome(ways)
        self.spent += trial.spent
        return self.memory[key]

    def is_setting(self, relation: Node) -> bool:
        """A relation between indices, sizes or variables, such as t > 1, N = 1 or C = B."""
        model, (left, right) = self.models[0], relation.args
        letters = {*model.indices, *model.constants, *model.settable}
        is_plain = all(node.op in ("name", "number", "add", "negative", "tuple", "dots", "set") for node in right.walk())
        if not is_plain or any(node.op == "name" and node.args for side in relation.args for node in side.walk()):
            return False
        return (left.op == "name" or bool(linear(left))) and bool(names := left.names() | right.names()) and names <= letters  # fmt: skip

    def decide(self, k: int) -> tuple[Trial, Outcome]:
        claim = self.claims[k]
        relation = claim.relation
        if self.is_setting(relation):
            return Trial(relation, (), Names(), {}), Outcome(DEFINES, "a side condition")
        if k in self.definitions:
            return self.defining(k, self.definitions[k])
        trial, outcome = self.tried(k, relation)
        if outcome.verdict == HOLDS:
            self.confirmed |= trial.log.guesses
        elif relation.name == "=" and (new := list(self.new_names(k, trial, outcome))):
            self.definitions[k] = new
            defined, outcome = self.defining(k, new)
            defined.log.choices |= trial.log.choices
            return defined, outcome
        return trial, outcome

    def defining(self, k: int, new: list[Definition]) -> tuple[Trial, Outcome]:
        """A definition must itself have a value, unless it is recursive: then its uses show that."""
        head, body = new[0]
        trial, outcome = self.tried(k, Node("relation", (body, body), "="), models=1)
        if outcome.verdict == HOLDS or head.name in body.names() or _is_index_set(body):
            outcome = Outcome(DEFINES, f"gives a meaning to {', '.join(head.text for head, _ in new)}")
        return trial, outcome

    def new_names(self, k: int, trial: Trial, outcome: Outcome) -> Iterator[Definition]:
        """The names that an equation defines, given that it does not hold as a claim."""
        claim = self.claims[k]
        formula, (left, right) = claim.formula, claim.relation.args
        for head, body in [(left, right), (right, left)][:: -1 if claim.sign.text == "≕" else 1]:
            if head.op == "power" and head.args[0].op == "name" and head.args[1].name == "2":
                head, body = head.args[0], Node("function", (body,), "√", text=body.text)
            if head.op == "matrix" and body.op != "unread":
                yield from (d for d in _cells(head, body) if self.tried(k, _itself(d.head), 1, 1)[1].verdict != HOLDS)
            if head.op != "name" or head.name in CALLED and head.args or formula.doubt and body.is_literal:
                continue
            alone, own = self.tried(k, _itself(head), ways=1, models=1)
            is_guess, is_named = head.key in alone.log.guesses, formula.is_naming or claim.sign.text in "≔≕"
            if own.verdict != HOLDS or head.is_bare and head.name in {*alone.models[0].indices, *alone.models[0].loose_constants} and head.key not in alone.names.earlier:  # fmt: skip
                is_new = body.op != "unread" or not is_guess
            elif head is not left or not claim.is_first or is_guess and outcome.verdict != FALSE:
                is_new = claim.sign.text == "≕" and head is right
            elif is_named or _is_another_case(head, alone.names.earlier.get(head.key, [])):
                is_new = not body.is_literal or head.key in alone.names.earlier
            elif is_guess:
                is_new = head.key not in self.confirmed or not explain(trial)
            else:
                is_ours = head.name[0] in alone.models[0].protected and head.key not in alone.names.earlier
                is_fixed = (is_ours or head.args) and not formula.is_gloss or body.is_literal
                is_new = outcome.verdict == FALSE and not is_fixed and not explain(trial)
            if is_new:
                yield Definition(head, body)
                return

    def verdict(self, k: int) -> tuple[str, str]:
        """A refutation stands only if nothing casts doubt on how the step was read."""
        (trial, outcome), claim = self.results[k], self.claims[k]
        if outcome.verdict != FALSE:
            return outcome.verdict, outcome.why
        if _fixes_a_value(claim.relation) or trial.log.is_example and any(s.is_literal for s in claim.relation.args):
            return DEFINES, "fixes a value, as in an example"
        near = (other.relation for other in self.claims[:k] if other.formula.paragraph == claim.formula.paragraph)
        if trial.log.is_example or any(_fixes_a_value(other) and not self.is_setting(other) for other in near):
            return UNCHECKED, "it seems to be about an example of your own"
        if guessed := sorted(trial.log.guesses - self.confirmed):
            return UNCHECKED, f"the meaning of {guessed[0]} is not given by a formula"
        if claim.relation.name in "<>≤≥" and claim.sign.mode != DISPLAY and any(side.is_bare for side in claim.relation.args):  # fmt: skip
            return UNCHECKED, "it may be a case that the sentence considers"
        return (UNCHECKED, f"it is not true in general, but {claim.formula.doubt}") if claim.formula.doubt else (FALSE, "")

    def steps(self) -> Iterator[Step]:
        explained = 0
        for k, claim in enumerate(self.claims):
            (verdict, why), slip = self.verdict(k), None
            if verdict == FALSE:
                why, explained = refutation(*self.results[k]), explained + 1
                slip = explain(self.results[k][0]) if explained <= MAX_EXPLAINED and k not in self.definitions else None
            is_read = all(side.op != "unread" for side in claim.relation.args)
            latex = writing.latex([*claim.runs[0] * claim.is_first, claim.sign, *claim.runs[1]]) if is_read else ""
            yield Step(
                claim.sign.line, claim.relation.text, verdict, why + _advice(slip), slip.kind if slip else "",
                latex, claim.sign.mode == DISPLAY, not claim.is_first,
            )  # fmt: skip


def _advice(slip: Slip | None) -> str:
    place = f", at {slip.place}" if slip and 0 < len(slip.place) < 60 else ""
    return f" One small change would make it true: look for {slip.kind}{place}." if slip else ""


def _itself(node: Node) -> Node:
    return Node("relation", (node, node), "=")


def _relevant(relation: Node, names: Names) -> tuple[object, ...]:
    """The definitions on which the value of a relation can depend."""
    keys = {node.key for node in relation.walk()} | relation.names()
    found: dict[object, None] = {}
    todo = sorted(keys)
    while todo:
        key = todo.pop()
        for is_later, table in enumerate((names.earlier, names.later)):
            for definition in table.get(key, []):
                found[is_later, definition] = None
                more = {node.key for node in definition.body.walk()} - keys
                keys |= more
                todo += sorted(more)
    return tuple(found)


def _fixes_a_value(relation: Node) -> bool:
    """Only a claim that something is 0 or 1 is taken to be general."""
    numbers = [side for side in relation.args if side.is_literal and side.op != "unread"]
    return relation.name == "=" and len(numbers) == 1 and numbers[0].name not in ("0", "1")


def _is_index_set(body: Node) -> bool:
    return body.op in ("set", "without") and body.names() <= set("ijd")


def _is_another_case(head: Node, earlier: list[Definition]) -> bool:
    """ψ_1 after ψ_t, or L(A) after L(π): the earlier definitions have another pattern."""

    def pattern(node: Node) -> list[object]:
        places = [linear(sub) for sub in flat(node.subs)]
        return [bool(place and place[0] not in ("", "T", "d")) for place in places]

    def subjects(node: Node) -> set[str]:
        return {argument.name[:1] for argument in node.args} & set("πaAμσφ")

    is_same = (pattern(old.head) == pattern(head) and subjects(old.head) == subjects(head) for old in earlier)
    return bool(earlier) and not any(is_same)


def _cells(matrix: Node, whole: Node) -> Iterator[Definition]:
    """In Σ = [A, B; C, D], each name stands for its block."""
    for r, row in enumerate(matrix.args):
        for c, cell in enumerate(row.args):
            if cell.op == "name":
                place = f"{r} {len(matrix.args)} {c} {len(row.args)}"
                yield Definition(cell, replace(whole, op="block", args=(whole,), name=place, subs=(), given=()))
