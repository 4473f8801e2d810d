"""Finding the relations among the tokens: where a formula starts and ends, and which rows go on from the last."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, takewhile

from pgmlib.workbook.steps.reading.latex import CLOSE, DISPLAY, GAP, INLINE, ROW
from pgmlib.workbook.steps.reading.tokens import BRACKETS, OPERATORS, RELATIONS, Token, tokens
from pgmlib.workbook.steps.reading.writing import plain

_BREAKS = frozenset(',;:.!?⇒⟹⇔⟺∴→←∀∈∉∼~≈⊥⊂⊆≪≫≻⪰"—#✓∎□')
_LABEL = re.compile(r"[(\[](\w|[\d.]+|\*+|[iv]+)[)\]]|\d+")

# These few words never make a step false. They only stop a refutation, or show that a name is being given.
_SUPPOSED = re.compile(
    r"\b(if|iff|whether|would|were|suppose|assum\w*|unless|when(ever)?|requires?|namely)\b|(not|n't)( \S+){0,3}$"
)
_DENIED = re.compile(r"(\S+ ){0,2}(fails?|false|not|\w+n't)\b|\?")
_DISCUSSED = re.compile(
    r"\b(needs?|needed|means?|claims?|statement|question|show|check|test|prove|want|ask\w*)\b"
)
_DROPPED = re.compile(r"\b(up to|drop\w*|ignor\w+|omit\w*|neglect\w*|discard\w*|keep\w* only)\b")
_ARRANGED = re.compile(r"\b(wlog|w.l.o.g|without loss|rescal\w+|standardi[sz]\w+|absorb\w*|normali[sz]es)\b")
_FROM_ZERO = re.compile(
    r"(?i)\b(?:(?:index|count|number)\w* (?:\w+ ){0,2}from \$?(?:0|zero)\b|(?:0|zero)-(?:based|index))"
)
_CUT_BEFORE = re.compile(r"\b(of|over|times|plus|minus|by|log|sum)$")
_CUT_AFTER = re.compile(
    r"(over|times|plus|minus|divided|multiplied|squared|transposed?|up to|summed|only|would)\b"
)
_NAMING = re.compile(
    r"\b(let|defin(e|ing)|denot(e|ing)|put|writ(e|ing)|call|introduce)\b(?! (us|'s|out|down|this in))"
)
_GLOSS = re.compile(r"\b(where|with|set|setting|take|taking|here)\b")


@dataclass
class Formula:
    """A run of mathematics, and what is known of the words round it."""

    tokens: list[Token] = field(default_factory=list)
    sentence: int = 0
    paragraph: int = 0
    lead: str = ""
    """The words of its sentence that come before it; a comma is kept."""
    after: str = ""
    is_label: bool = False
    """Made from an underbrace and the name under it."""
    counts_from_zero: bool = False

    @property
    def clause(self) -> str:
        return re.split("[,;]", self.lead.rstrip(" :"))[-1].strip()

    @property
    def is_discussed(self) -> bool:
        """In a true/false question, a formula may be the very statement that is in dispute."""
        return bool(_DISCUSSED.search(self.clause))

    @property
    def is_supposed(self) -> bool:
        return bool(_SUPPOSED.search(self.clause))

    @property
    def is_arranged(self) -> bool:
        """Whether the writer makes it true, as by rescaling, for the rest of the answer."""
        return bool(_ARRANGED.search(self.lead))

    @property
    def is_another(self) -> bool:
        """Whether it repeats an argument for another case, so that its names may be used afresh."""
        return bool(re.search(r"\b(same|similar\w*|likewise|analogous\w*|backward)\b", self.lead))

    @property
    def doubt(self) -> str:
        """Why the relations may not be meant as they stand."""
        if self.is_supposed or _DENIED.match(self.after):
            return "the sentence may only suppose or deny it"
        if _DROPPED.search(self.lead) and all(token.text != "const" for token in self.tokens):
            return 'the sentence may be leaving terms out; write "+ const" to have it checked'
        is_cut = (
            _CUT_BEFORE.search(self.lead) and self.tokens[0].mode == CLOSE or _CUT_AFTER.match(self.after)
        )
        return "part of it may be said in words" if is_cut or self.is_label else ""

    @property
    def is_naming(self) -> bool:
        return bool(_NAMING.search(re.split(r"\b(?:so|then|gives?|get|hence|thus)\b", self.lead)[-1]))

    @property
    def is_listed(self) -> bool:
        """Does it follow a comma or an "and"? Then an earlier "let" may not be meant for it."""
        return bool(re.search(r"(,|\band)$", self.lead))

    @property
    def is_gloss(self) -> bool:
        return self.is_naming or bool(_GLOSS.search(re.split("[,;:]", self.lead.rstrip(" ,:"))[-1]))

    def sides(self) -> tuple[list[list[Token]], list[Token]]:
        """The expressions of the chain, and the signs between them."""
        sides: list[list[Token]] = [[]]
        signs = []
        for token, depth in _depths(self.tokens):
            if token.text in RELATIONS and not depth:
                sides.append([])
                signs.append(token)
            else:
                sides[-1].append(token)
        return sides, signs


def _depths(run: list[Token]) -> Iterator[tuple[Token, int]]:
    """Each token, and how many brackets are open round it. A relation that opens a row closes them all."""
    depth, row = 0, False
    for token in run:
        depth = 0 if row and token.text in RELATIONS else max(0, depth - (token.text in BRACKETS.values()))
        yield token, depth
        depth += token.text in BRACKETS
        row = token.text == ROW or row and token.text in (GAP, "&")


def formulas(text: str) -> list[Formula]:
    """The formulas that hold a relation, in order."""
    found: list[Formula] = []
    row: list[Formula] = []
    main = None  # the formula that a new row would go on from
    for piece, joint in _pieces(tokens(text)):
        texts = [token.text for token in piece.tokens]
        if texts[0] == "(" and texts[-1] == ")" and texts[2:3] and texts[2] in RELATIONS:  # a side condition
            piece.tokens = piece.tokens[1:-1]
        if ROW in joint:
            shown = [formula for formula in row if formula.tokens[0].mode != INLINE or len(row) == 1]
            main, row = max(shown, key=lambda formula: len(formula.tokens), default=main), []
        previous = row[-1] if row else main
        if previous and _goes_on(previous, piece, joint):
            previous.tokens += [Token(ROW, 0)] * (piece.tokens[0].text in RELATIONS) + piece.tokens
            previous.after = piece.after
            row.append(previous)
        else:
            found.append(piece)
            row.append(piece)
    is_shifted = bool(_FROM_ZERO.search(text))
    parts = (part for formula in found for part in _with_labels(formula) if part.sides()[1])
    return [replace(part, counts_from_zero=is_shifted) for part in parts]


def _goes_on(previous: Formula, piece: Formula, joint: str) -> bool:
    first, last = piece.tokens[0], previous.tokens[-1]
    is_adjacent = not joint.strip(ROW + GAP + "&")
    if first.text in RELATIONS:
        is_quotation = first.text in "<>" and first.mode == CLOSE
        return not is_quotation and (is_adjacent or ROW in joint and joint.rstrip(GAP + "&").endswith(ROW))
    if last.text in RELATIONS | OPERATORS - {"*"}:
        return is_adjacent
    is_close = is_adjacent and ROW * 2 not in joint and first.mode == last.mode
    if (
        first.text == "-"
        and joint.endswith(ROW)
        and (first.mode != CLOSE or piece.sides()[1] or not first.spaced)
    ):
        return False  # a new equation, with a minus in front
    if first.text in OPERATORS:
        return is_close or first.mode == DISPLAY and first.text != "-" and piece.sentence == previous.sentence
    is_new = piece.sides()[1] or _LABEL.fullmatch(plain(piece.tokens)) or piece.after or "&&" in joint
    return is_close and not is_new and (ROW not in joint or first.mode == DISPLAY and "&" in joint)


def _pieces(stream: list[Token]) -> Iterator[tuple[Formula, str]]:
    """Runs of mathematics, each with the separators that came before it (w for a word)."""
    pieces: list[tuple[Formula, str]] = []
    lead: list[str] = []
    joint, sentence, paragraph = "", 0, 0
    for is_math, group in groupby(_marked(stream), key=lambda pair: pair[1]):
        run = [token for token, _ in group]
        if is_math:
            if joint.endswith("w") and len(run) > 1 and _is_stray(*run[:2]):
                run = run[1:]
            pieces.append((Formula(run, sentence, paragraph, " ".join(lead[-30:])), joint))
            joint = ""
            continue
        if pieces:
            words = takewhile(lambda token: token.prose or token.text in (GAP, "?"), run[:6])
            pieces[-1][0].after = " ".join(token.text for token in words if token.text != GAP).lower()
        for before, token in zip([run[0], *run], run):
            joint += "w" if token.prose else token.text[:1]
            is_blank_line = token.text == before.text == ROW and token.line > before.line
            paragraph += is_blank_line and not lead
            if token.text in ".!?" or before.text == ROW and token.prose and token.text.istitle():
                lead, sentence = [], sentence + 1
            if token.prose or token.text in ",;:":
                lead.append(token.text.lower())
    return iter(pieces)


def _is_stray(first: Token, second: Token) -> bool:
    """In "at time t α_t = ...", the t belongs to the words."""
    is_index = first.mode == CLOSE and first.text in ("i", "j", "t", "n")
    return is_index and second.spaced and (second.text[0].isalpha() or second.text in "∑∏")


def _marked(stream: list[Token]) -> list[tuple[Token, bool]]:
    """Each token, and whether it is part of a formula. Brackets that hold words are no part of one."""
    is_math: list[bool] = []
    opened: list[int] = []
    for i, token in enumerate(stream):
        following = [later.text for later in stream[i + 1 : i + 6]]
        if token.text == ROW and (
            token.mode == CLOSE and following[:1] == [ROW] or _opens_with_sign(following)
        ):
            opened = []
        if (
            token.prose
            and opened
            and token.mode == CLOSE
            or token.prose
            and opened
            and stream[opened[0]].spaced
            and opened[0] == i - 1
        ):
            for position in opened:
                is_math[position] = not stream[position].spaced and stream[position - 1].text not in (
                    GAP,
                    ROW,
                )
            opened = []
        in_list = token.text == "," and "…" in [earlier.text for earlier in stream[max(i - 1, 0) : i + 4]]
        is_separator = token.prose or token.text in (ROW, GAP, "&") or token.text in _BREAKS and not in_list
        if token.text in BRACKETS.values():
            is_math.append(
                bool(opened) or token.mode != CLOSE or not any(t.prose for t in stream[max(i - 12, 0) : i])
            )
            del opened[-1:]
        else:
            is_math.append(bool(opened) or not is_separator)
        if token.text in BRACKETS:
            opened.append(i)
    return list(zip(stream, is_math))


def _opens_with_sign(texts: list[str]) -> bool:
    return next((text in RELATIONS for text in texts if text not in (GAP, "&")), False)


def _with_labels(formula: Formula) -> Iterator[Formula]:
    """Take out what stands under a brace. If that is a name, the brace says what it names."""
    kept: list[Token] = []
    labels, starts, body = [], [], 0
    for token in formula.tokens:
        if token.text in "{⌊" and token.text:
            starts.append((len(kept), body))
        kept.append(token)
        if token.text in "}⌋" and token.text and starts:
            start, braced = starts.pop()
            if token.text == "⌋":
                label = [
                    part
                    for part in kept[start + 1 : -1]
                    if part.text not in RELATIONS or part is not kept[start + 1]
                ]
                del kept[start:]
                if label and not any(
                    part.prose or part.text.isascii() and len(part.text) > 2 for part in label
                ):
                    labels.append([*label, Token("=", token.line, True, token.mode), *kept[braced:]])
            body = start
    formula.tokens = kept
    yield from (Formula(run, formula.sentence, formula.paragraph, is_label=True) for run in labels)
    yield formula
