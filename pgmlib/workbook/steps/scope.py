"""What an evaluation knows: the values of indices and variables, and which way each open question is settled."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple, TypeVar

from pgmlib.workbook.steps.algebra import Value
from pgmlib.workbook.steps.tree import OutOfRange, TooLarge, Unknown


class Choice(NamedTuple):
    """An open question about a step, with a label for each answer. The first answer is the usual one."""

    about: Hashable
    labels: tuple[str, ...]
    """A label that is not empty is a condition, which the verdict must name."""
    is_reading: bool = False
    """A reading holds for the whole answer. Any other choice is made for one step."""


class Variable(NamedTuple):
    """A random variable. x_1 and x_1' fill the same `slot`, but have a `key` each, so their values may differ."""

    slot: str
    key: str
    domain: Sequence[Any]


class Needs(Exception):
    """An index of a sum without limits has been used, which shows its range."""


PENDING: Any = object()
T = TypeVar("T")


@dataclass
class Log:
    """What the evaluations of one step have consulted, and how much more they may do."""

    work: int = 0
    choices: dict[Choice, None] = field(default_factory=dict)
    guesses: set[str] = field(default_factory=set)
    is_example: bool = False


class Scope:
    """A free index gets its value when it is first needed, and `opened` lists those that did."""

    def __init__(self, settled: Mapping[Choice, int], free: dict[str, Any], log: Log, rng: Random) -> None:
        self.settled, self.free, self.log, self.rng = settled, free, log, rng
        self.bound: dict[str, Any] = {}
        self.opened: dict[str, Sequence[Any]] = {}
        self.used: dict[str, Sequence[Any]] = {}
        """The free variables that were read, other than behind a conditioning bar."""
        self.nudges: dict[Hashable, float] = {}
        self.cells: list[Hashable] = []

    def spend(self, work: int = 1) -> None:
        self.log.work -= work
        if self.log.work < 0:
            raise TooLarge("it is too large to evaluate")

    def choose(self, choice: Choice) -> int:
        self.log.choices[choice] = None
        return self.settled.get(choice, 0)

    def reading(self, about: Hashable, count: int = 2) -> int:
        return self.choose(Choice(about, ("",) * count, is_reading=True))

    def option(self, about: Hashable, count: int = 2) -> int:
        return self.choose(Choice(about, ("",) * count))

    def condition(self, *labels: str) -> int:
        """0 in general, or the number of the special case that is being tried."""
        return self.choose(Choice(labels, ("", *labels)))

    def variable(self, key: str, domain: Sequence[Any]) -> Any:
        if key in self.bound:
            if self.bound[key] is PENDING:
                raise Needs(key, domain)
            return self.bound[key]
        if key not in self.free:
            self.free[key], self.opened[key] = self.rng.choice(domain), domain
        self.used[key] = domain
        return self.free[key]

    def held(self, read: Callable[[], T]) -> T:
        """Read what stands behind a conditioning bar: a ∝ does not range over it."""
        used, self.used = self.used, {}
        try:
            return read()
        finally:
            self.used = used

    @contextmanager
    def binding(self, values: Mapping[str, Any]) -> Iterator[None]:
        outer, self.bound = self.bound, {**self.bound, **values}
        try:
            yield
        finally:
            self.bound = outer

    def cell(self, key: Hashable, value: Value) -> Value:
        """One number of the model that a derivative may move."""
        self.cells.append(key)
        return value + self.nudges[key] if key in self.nudges else value

    def runs(self, over: Sequence[Variable], term: Callable[[], Value]) -> list[Value]:
        """The term for every value of some indices. One with no domain finds it from its first use."""
        if not over:
            return [term()]
        (_, key, domain), values = over[0], []
        is_open = domain is PENDING
        if is_open:
            try:
                with self.binding({key: PENDING}):
                    self.runs(over[1:], term)
                raise Unknown(f"the range of {key} is not clear")
            except Needs as needs:
                if needs.args[0] != key:
                    raise
                domain = needs.args[1]
        if len(domain) > self.log.work:
            raise TooLarge(f"a sum of {len(domain):,} terms is too large to evaluate")
        with self.binding({}):
            for self.bound[key] in domain:
                try:
                    values += self.runs(over[1:], term)
                except OutOfRange:  # a sum without limits runs over the terms that exist
                    if not is_open or not values and self.bound[key] == domain[-1]:
                        raise
        return values
