"""Tokens to a tree. Where a formula can be bracketed in two ways, an `either` node keeps both."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from pgmlib.workbook.steps.reading.latex import GAP, ROW
from pgmlib.workbook.steps.reading.tokens import BRACKETS, RELATIONS, Token
from pgmlib.workbook.steps.reading.writing import plain
from pgmlib.workbook.steps.tree import Node, TooLarge, Unknown, combined, named, number

MAX_DEPTH, MAX_TOKENS, MAX_PRODUCTS = 24, 1500, 1000
BIG = frozenset(["∑", "∏", "∫", "max", "min", "argmax"])
FUNCTIONS = frozenset(["log", "exp", "det", "tr", "diag", "inv", "√"])
CALLED = frozenset(["p", "P", "E", "Var", "Cov", "ρ", "KL", "O"])  # a bracket after these is never a factor
_COMPARISONS = RELATIONS | set("∈∉∼~")


class Group(NamedTuple):
    """What stands between two brackets. `text` is the opening one."""

    text: str
    items: list["Item"]
    tokens: list[Token]


Item: TypeAlias = Token | Group
Piece: TypeAlias = Node | str  # an operand, an operator that still lacks its operand, or a sign


def parse(run: list[Token], matrices: bool) -> Node:
    """`matrices` says that Σ is a covariance, not a sum, and that ^n is a power, not the number of a sequence."""
    if len(run) > MAX_TOKENS:
        raise TooLarge(f"one side is longer than {MAX_TOKENS:,} signs")
    try:
        return _Parser(matrices).listing(_nested(run))
    except RecursionError:
        raise TooLarge("it is too long to read") from None


def _nested(run: list[Token]) -> list[Item]:
    stack: list[tuple[int, list[Item]]] = [(0, [])]
    for i, token in enumerate(run):
        if token.text in BRACKETS:
            stack.append((i, []))
            if len(stack) > MAX_DEPTH:
                raise TooLarge(f"brackets are nested more than {MAX_DEPTH} deep")
        elif token.text in BRACKETS.values():
            start, items = stack.pop()
            if not stack or BRACKETS[run[start].text] != token.text:
                raise Unknown(f"a closing {plain([token])} has no partner")
            if items or token.text != "}":
                stack[-1][1].append(Group(run[start].text, items, run[start : i + 1]))
        elif token.text != GAP and (
            token.text not in (ROW, "&") or run[stack[-1][0]].text == "⟦" and len(stack) > 1
        ):
            stack[-1][1].append(token)
    if len(stack) > 1:
        raise Unknown("a bracket is left open")
    return stack[0][1]


def _text(items: Sequence[Item]) -> str:
    return plain(token for item in items for token in (item.tokens if isinstance(item, Group) else [item]))


def _split(items: list[Item], *signs: str) -> list[list[Item]]:
    parts: list[list[Item]] = [[]]
    for item in items:
        parts.append([]) if item.text in signs else parts[-1].append(item)
    return parts


def _either(options: list[Node]) -> Node:
    options = list(dict.fromkeys(options))
    return options[0] if len(options) == 1 else combined("either", *options)


def _is_prefix(piece: Piece) -> bool:
    return (
        isinstance(piece, Node) and piece.op in ("big", "function", "derivative", "mean") and not piece.args
    )


def _letters(big: Node) -> set[str]:
    """The indices that a sum or a product binds."""
    return {name for sub in big.subs for name in (sub.args[0] if sub.op == "relation" else sub).names()}


def _uses(pieces: Sequence[Piece], letters: set[str]) -> int:
    """How many of the pieces it takes to cover every use of the letters, before another operator binds them."""
    count = 0
    for i, piece in enumerate(pieces):
        if isinstance(piece, Node):
            letters = letters - _letters(piece) if _is_prefix(piece) else letters
            count = i + 1 if piece.names() & letters else count
    return count


class _Parser:
    def __init__(self, matrices: bool) -> None:
        self.matrices, self.products = matrices, 0

    def listing(self, items: list[Item]) -> Node:
        parts = self.arguments(items) if len(_split(items, ",", ";")) > 1 else (self.relation(items),)
        return (
            parts[0] if len(parts) == 1 and parts[0].name != "," else Node("tuple", parts, text=_text(items))
        )

    def arguments(self, items: list[Item]) -> tuple[Node, ...]:
        """Expressions between commas. Those on each side of dots become one `dots` node."""
        parts: list[Piece] = []
        for part in _split(items, ",", ";", "‖" if [item.text for item in items].count("‖") == 1 else ","):
            runs = _split(part, "…")
            if len(runs) == 2 and all(len(self.pieces(run)) <= 1 for run in runs):
                parts += [*self.pieces(runs[0]), "…", *self.pieces(runs[1])]
            else:
                parts.append(self.relation(part))
        return tuple(part for part in _dotted(parts, ",") if isinstance(part, Node))

    def relation(self, items: list[Item]) -> Node:
        for i, item in enumerate(items):
            if item.text in _COMPARISONS or item.text == "∖" and not _COMPARISONS & {x.text for x in items}:
                sides = self.expression(items[:i]), self.relation(items[i + 1 :])
                return Node(
                    "without" if item.text == "∖" else "relation", sides, item.text, text=_text(items)
                )
        return self.expression(items)

    def expression(self, items: list[Item]) -> Node:
        terms: list[list[Piece]] = [[]]
        for piece in self.pieces(items):
            last = terms[-1][-1] if terms[-1] else "+"
            if piece in ("+", "-") and (last == "…" or isinstance(last, Node) and not _is_prefix(last)):
                terms.append([])
            if piece != "+":
                terms[-1].append(piece)
        return replace(self.total(terms), text=_text(items))

    def total(self, terms: list[list[Piece]]) -> Node:
        parts = _dotted(["…" if term == ["…"] else self.product(term) for term in terms], "add")
        nodes = [part for part in parts if isinstance(part, Node)]
        readings = [combined("add", *nodes) if len(nodes) > 1 else nodes[0]]
        for i, term in enumerate(
            terms[:-1]
        ):  # a sum's index in the next term suggests that brackets were left out
            for at, big in enumerate(term):
                if (
                    isinstance(big, Node)
                    and big.name == "∑"
                    and _is_prefix(big)
                    and _uses(terms[i + 1], _letters(big))
                ):
                    end = max(j for j in range(i + 1, len(terms)) if _uses(terms[j], _letters(big))) + 1
                    body = self.total([term[at + 1 :], *terms[i + 1 : end]])
                    return _either(
                        [*readings, self.total([*terms[:i], [*term[: at + 1], body], *terms[end:]])]
                    )
        return readings[0]

    def product(self, pieces: list[Piece], left: Node | None = None) -> Node:
        self.products += 1
        if self.products > MAX_PRODUCTS:
            raise TooLarge("it can be bracketed in too many ways")
        if not pieces and left:
            return left
        if "…" in pieces:
            pieces = _dotted(pieces, "times")
        if pieces[:1] == ["-"] and not left:
            return combined("negative", self.product(pieces[1:]))
        op = (
            {"/": "over", "∘": "entrywise", "·": "times"}.get(pieces[0])
            if pieces and isinstance(pieces[0], str)
            else None
        )
        rest = pieces[1:] if op and left else pieces
        if not rest or isinstance(rest[0], str) and rest[0] != "-":
            raise Unknown(f"{rest[0]} lacks an operand" if rest else "an operand is missing")
        readings = []
        for count in self.reaches(op, left, rest):
            first = rest[0]
            if isinstance(first, Node) and _is_prefix(first):
                factor = replace(first, args=(self.product(rest[1:count]),))
            else:
                factor = first if count == 1 and isinstance(first, Node) else self.product(rest[:count])
            joined = (
                Node(op or "times", (left, factor), text=f"{left.text} {factor.text}") if left else factor
            )
            readings.append(self.product(rest[count:], joined))
        return _either(readings)

    def reaches(self, op: str | None, left: Node | None, pieces: list[Piece]) -> list[int]:
        """How many pieces the next factor may take up, the likeliest first."""
        first, whole = pieces[0], len(pieces)
        run = next((i for i, piece in enumerate(pieces) if i and isinstance(piece, str)), whole)
        if isinstance(first, str):
            return [run if run > 1 else whole]
        if not _is_prefix(first):
            counts = [1, run] if left and left.is_literal and first.is_literal else [run, 1]
            return list(dict.fromkeys(counts)) if op in ("over", "entrywise") else [1]
        if first.name == "∏":
            return [1 + _uses(pieces[1:], _letters(first)) if _uses(pieces[1:], _letters(first)) else whole]
        if first.op == "function" and whole > 1 and not _is_prefix(pieces[1]):
            stop = next((i for i, piece in enumerate(pieces) if i and _is_prefix(piece)), whole)
            return list(dict.fromkeys([max(2, min(run, stop)), 2, whole]))
        return list(dict.fromkeys([whole, run] if op == "over" and run > 1 else [whole]))

    def pieces(self, items: list[Item]) -> list[Piece]:
        found: list[Piece] = []
        todo = items[::-1]
        while todo:
            start, item = len(items) - len(todo), todo[-1]
            if item.text in ("+", "-", "/", "∘", "…", "·", "*", "@"):
                found.append("·" if todo.pop().text in "*@" else item.text)
            else:
                node = self.operand(todo)
                found.append(replace(node, text=_text(items[start : len(items) - len(todo)])))
        return _differentials(found, self.product)

    def operand(self, todo: list[Item]) -> Node:
        """Take one operand, with its scripts and arguments, from the end of `todo`."""
        item = todo.pop()
        if item.text in ("|", "‖") and item.text in (texts := [later.text for later in todo]):
            end = len(texts) - 1 - texts[::-1].index(item.text)
            node = combined("norm" if item.text == "‖" else "size", self.expression(todo[:end:-1]))
            del todo[end:]
        elif isinstance(item, Group):
            node = self.bracket(item)
        elif item.text == "⁄" and len(todo) > 1:
            node = self.fraction(*(self.inside(todo.pop()) for _ in range(2)))
        elif item.text == "cases" and todo:
            rows = [_split(row, "&") for row in _split(self.inside(todo.pop()), ROW) if row]
            cells = [
                [x for x in cell if not getattr(x, "prose", False) and x.text not in ",."]
                for row in rows
                for cell in row
            ]
            node = Node("cases", tuple(self.relation(cell) if cell else number(1) for cell in cells))
        elif item.text in BIG or item.text in ("Σ", "Π") and self.is_sum(todo):
            scripts = self.scripts(todo)
            over, upto = (self.arguments(scripts[sign]) if sign in scripts else () for sign in "_^")
            return Node("big", (), {"Σ": "∑", "Π": "∏"}.get(item.text, item.text), over, upto)
        elif item.text == "∇":
            return Node("derivative", subs=(self.expression(self.scripts(todo).get("_", [])),))
        elif item.text in FUNCTIONS and todo and todo[-1].text not in ("+", "/", "·", "*"):
            node = Node("function", name=item.text)
            if not todo or todo[-1].text not in BRACKETS:
                return node
            node = replace(node, args=(self.listing(self.inside(todo.pop())),))
        elif item.text[0].isdecimal() and item.text != "𝟏":
            node = number(item.text)
        elif item.text[0].isalpha() or item.text in ("𝟏", "∂") or item.text[0] == "\\":
            node = named(item.text)
        else:
            raise Unknown(f"the sign {plain([item]) or 'here'} is not understood")
        return self.postfix(node, todo, isinstance(item, Token))

    def postfix(self, node: Node, todo: list[Item], is_open: bool) -> Node:
        """`is_open` says that a subscript or an argument still belongs to the name itself."""
        while todo:
            sign, is_name = todo[-1].text, is_open and node.op == "name" and not node.args
            if sign in ("_", "^"):
                is_power_first, scripts = sign == "^", self.scripts(todo)
                whole = node
                if "_" in scripts and node.op != "norm":
                    node = self.subscripted(node, scripts["_"], is_name)
                if "^" in scripts:
                    node = self.raised(node, scripts["^"])
                    if is_power_first and "_" in scripts and self.matrices and node.op == "power":
                        node = _either(
                            [node, self.subscripted(self.raised(whole, scripts["^"]), scripts["_"], False)]
                        )
            elif sign == "'":
                todo.pop()
                is_primed = is_name and not self.matrices
                node = replace(node, marks=node.marks + "'") if is_primed else combined("transpose", node)
            elif isinstance(bracket := todo[-1], Group) and is_name and self.is_call(node, bracket, todo):
                todo.pop()
                bars = [i for i, item in enumerate(bracket.items) if item.text == "|"]
                cut = bars[0] if len(bars) % 2 else len(bracket.items)
                given = self.arguments(bracket.items[cut + 1 :]) if len(bars) % 2 else ()
                node = replace(node, args=self.arguments(bracket.items[:cut]), given=given)
            else:
                break
        if node.name == "E" and (node.args or todo and todo[-1].text not in ("+", "-", "=")):
            return replace(node, op="mean")
        return node

    def subscripted(self, node: Node, items: list[Item], is_name: bool) -> Node:
        if node.name in ("1", "𝟏", "I") and any(sign in _text(items) for sign in RELATIONS):
            return self.listing(items)
        if is_name and node.name == "E":
            return replace(node, subs=self.arguments([Token(",", 0) if x.text == "|" else x for x in items]))
        if is_name:
            return replace(node, subs=node.subs + self.indices(items), text=f"{node.text}_{{{_text(items)}}}")
        return Node("entry", (node,), subs=self.indices(items))

    def raised(self, node: Node, items: list[Item]) -> Node:
        """A superscript may hold a power, a transpose, and marks such as *, new and (n)."""
        marks, power = "", []
        for item in items:
            word = _text([item]).replace(" ", "")
            is_counter = (
                item.text == "("
                and word[1:-1].removesuffix("+1").isalpha()
                or word == "n"
                and not self.matrices
            )
            if item.text in ("*", "'", "new", "old") or is_counter and (len(items) == 1 or item.text == "("):
                inner = word.strip("()")
                marks += inner if inner in ("*", "'", "new", "old") else f"({inner})"
            elif item.text != ",":
                power.append(item)
        if marks:
            node = _marked(node, marks)
        if power and power[-1].text in ("⊤", "T") and len(power) <= 1 + (power[0].text == "-"):
            node = combined("transpose", node)
            return combined("power", node, number(-1)) if len(power) > 1 else node
        return combined("power", node, self.expression(power)) if power else node

    def scripts(self, todo: list[Item]) -> dict[str, list[Item]]:
        found: dict[str, list[Item]] = {}
        while len(todo) > 1 and todo[-1].text in ("_", "^") and todo[-1].text not in found:
            sign = todo.pop().text
            found[sign] = self.inside(todo.pop())
        if todo and todo[-1].text in ("_", "^") and not found:
            raise Unknown(f"nothing follows {todo[-1].text}")
        return found

    def inside(self, item: Item) -> list[Item]:
        return item.items if isinstance(item, Group) else [item]

    def is_sum(self, todo: list[Item]) -> bool:
        """Is this Σ a sum? Among matrices, only if it runs over an index and something follows it."""
        if len(todo) < 3 or todo[-1].text not in ("_", "^"):
            return False
        under = _text(self.inside(todo[-2])).replace(" ", "")
        is_running = under in ("k", "l", "m", "k,l", "m,n") and todo[-3].text not in ("^", "+", "-")
        return not self.matrices or is_running or any(sign in under for sign in _COMPARISONS)

    def is_call(self, name: Node, bracket: Group, todo: list[Item]) -> bool:
        """Is f(...) a function, or a product? A function's arguments are a list, or one variable or index."""
        signs = [item.text for item in bracket.items]
        if bracket.text not in "([⦃" or not signs or name.name in CALLED:
            return bracket.text in "([⦃{" and bool(signs)
        if signs[0] == "[" or _text(todo[-2:-4:-1]).startswith(("^⊤", "^T", "_")) or name.name in "KMT∂":
            return False
        is_lone = signs[0] not in FUNCTIONS | set(BRACKETS) and all(
            sign in ("_", "{", "'") for sign in signs[1:]
        )
        is_marked = signs[1:] == ["^", "{"] and not _text(bracket.items[2:]).lstrip("{-")[:1].isdigit()
        is_time = not self.matrices and signs in (["t", "-", "1"], ["t", "+", "1"])
        return (
            is_lone
            or is_marked
            or is_time
            or bool({",", ";", "…", "=", "|"} & set(signs))
            and signs.count("|") != 2
        )

    def bracket(self, group: Group) -> Node:
        if group.text == "⟦":
            rows = [_split(row, "&") for row in _split(group.items, ROW) if row]
        elif group.text in "[(" and ";" in [item.text for item in group.items]:
            rows = [_split(row, ",") for row in _split(group.items, ";")]
            if all(len(row) == 1 for row in rows) and " " in _text(rows[0][0]):
                raise Unknown("the entries of a matrix need commas between them")
        else:
            if group.text == "⦃":
                return (
                    Node("set", self.arguments(group.items))
                    if len(_split(group.items, ",")) > 1
                    else self.listing(group.items)
                )
            node = self.listing(group.items)
            if node.op == "tuple" and all(row.op == "tuple" for row in node.args):
                return replace(node, op="matrix")
            return Node("mean", (node,), "E") if group.text == "⟨" else node
        cells = [
            [self.expression([x for x in cell if x.text not in (",", ".")]) for cell in row] for row in rows
        ]
        return Node("matrix", tuple(Node("tuple", tuple(row)) for row in cells))

    def fraction(self, above: list[Item], below: list[Item]) -> Node:
        top, bottom = (part[0].text if part else "" for part in (above, below))
        if top == bottom and top in ("∂", "d") and len(below) > 1:
            body = above[3:] if [item.text for item in above[1:2]] == ["^"] else above[1:]
            targets = tuple(map(self.expression, _split(below[1:], top)))
            if len(body) < len(above) - 1 and len(targets) == 1 and targets[0].op == "power":
                targets = targets[0].args[:1] * 2
            return Node("derivative", (self.expression(body),) if body else (), subs=targets)
        return combined("over", self.expression(above), self.expression(below))

    def indices(self, items: list[Item]) -> tuple[Node, ...]:
        """A subscript: ij, t-1,i, 1:t, -ij or f→X. Letters side by side are separate indices."""
        for sign, op in ("→", "→"), ("|", "given"), ("·", "given"):
            if len(ends := _split(items, sign)) == 2:
                return (Node(op, tuple(map(self.index, ends)), text=_text(items)),)
        parts = [part for part in _split(items, ",", ";") if part]
        if "…" in [item.text for item in items] and len(ends := _split(items, ",", "…")) > 1:
            return (combined("range", self.index(ends[0]), self.index(ends[-1])),)
        if len(parts) > 1:
            return tuple(map(self.index, parts))
        index = self.index(items)
        return index.args if index.op == "set" and items[0].text not in BRACKETS else (index,)

    def index(self, items: list[Item]) -> Node:
        text, first = _text(items), items[0].text if items else ""
        if first in ("-", "∖", "¬", "∼", "~"):
            return Node("others", (self.index(items[1:]),), text=text)
        if first in ("<", "≤", ">", "≥"):
            return Node("others", (self.index(items[1:]),), first, text=text)
        for sign, op in (":", "range"), ("∖", "without"):
            if len(ends := _split(items, sign)) == 2:
                return Node(op, tuple(map(self.index, ends)), text=text)
        if first == "N" and len(items) == 2:
            return self.expression(items)
        runs: list[list[Item]] = []
        for item in (digit for whole in items for digit in _digits(whole)):
            is_attached = runs and (
                item.text in ("+", "-", "_", "^", "'") or runs[-1][-1].text in ("+", "-", "_", "^")
            )
            runs[-1].append(item) if is_attached else runs.append([item])
        if len(runs) == 1 and len(items) == 1 and isinstance(items[0], Group):
            inner = self.indices(items[0].items)
            return inner[0] if len(inner) == 1 else Node("set", inner, text=text)
        return (
            Node("set", tuple(map(self.index, runs)), text=text) if len(runs) > 1 else self.expression(items)
        )


def _digits(item: Item) -> list[Item]:
    return [item._replace(text=digit) for digit in item.text] if item.text.isdecimal() else [item]


def _marked(node: Node, marks: str) -> Node:
    """(σ_i^2)^* is (σ_i^*)^2."""
    if node.op == "name":
        return replace(node, marks=node.marks + marks)
    if node.op == "power":
        return replace(node, args=(_marked(node.args[0], marks), node.args[1]))
    if marks == "'":
        return combined("transpose", node)
    raise Unknown(f"the superscript {marks} on a whole expression is not understood")


def _dotted(pieces: list[Piece], op: str) -> list[Piece]:
    """Replace a, …, b by one node. Two sums with dots between them become one sum over a list."""
    while "…" in pieces:
        at = pieces.index("…")
        before, after = (
            [p for p in pieces[:at][-2:] if p != "·"][-1:],
            [p for p in pieces[at + 1 :][:2] if p != "·"][:1],
        )
        if not (
            before and after and isinstance(first := before[0], Node) and isinstance(last := after[0], Node)
        ):
            raise Unknown("the dots need a first and a last term")
        if _is_prefix(first) and _is_prefix(last) and len(first.subs) == len(last.subs) == 1:
            dots = replace(first, subs=(Node("dots", first.subs + last.subs, ",", text=first.text),))
        elif _is_prefix(first) or _is_prefix(last):
            raise Unknown("the pattern of the dots is not clear")
        else:
            dots = Node("dots", (first, last), op, text=f"{first.text} … {last.text}")
        start, end = at - 1 - (pieces[at - 1] == "·"), at + 2 + (pieces[at + 1] == "·")
        pieces = [*pieces[:start], dots, *pieces[end:]]
    return pieces


def _differentials(pieces: list[Piece], product: Callable[[list[Piece]], Node]) -> list[Piece]:
    """Read ∂F/∂x and ∂/∂x as derivatives, and give an integral sign the dx that closes it."""
    signs = [piece if isinstance(piece, str) else piece.text.partition("^")[0] for piece in pieces] + ["", ""]
    if "∂" in signs and "/" in signs[(start := signs.index("∂")) :]:
        mark, stop = "∂", signs.index("/", start)
        end, body = stop + 1, pieces[start + 1 : stop]
    elif (starts := [i for i, sign in enumerate(signs) if sign[:1] == "∫"]) and "d" in signs[starts[-1] :]:
        mark, start, end = "d", starts[-1], signs.index("d", starts[-1])
        body = pieces[start + 1 : end]
        while start - 1 in starts:
            start -= 1
    else:
        return pieces
    targets: list[Node] = []
    while signs[end] == mark and signs[end + 1] and isinstance(target := pieces[end + 1], Node):
        targets, end = [*targets, target], end + 2
    if not targets:
        raise Unknown("it is not clear what a derivative or an integral is with respect to")
    args = (product(body),) if body or mark == "d" else ()
    node = Node(
        "derivative" if mark == "∂" else "integral",
        args,
        subs=tuple(targets),
        text=" ".join(signs[start:end]),
    )
    return _differentials([*pieces[:start], node, *pieces[end:]], product)
