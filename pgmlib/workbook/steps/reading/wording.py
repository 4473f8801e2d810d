"""The few English words that are noticed. They never make a step false: they stop a refutation, or give a name."""

import re
from dataclasses import dataclass, field

from pgmlib.workbook.steps.reading.latex import CLOSE
from pgmlib.workbook.steps.reading.tokens import Token

_SUPPOSED = re.compile(
    r"\b(if|iff|whether|would|were|suppose|assum\w*|unless|when(ever)?|requires?|namely)\b|(not|n't)( \S+){0,3}$"
)
_DENIED = re.compile(r"(\S+ ){0,2}(fails?|false|not|\w+n't)\b|\?")
_DISCUSSED = re.compile(
    r"\b(needs?|needed|means?|claims?|statement|question|show|check|test|prove|want|ask\w*)\b"
)
_DROPPED = re.compile(r"\b(up to|drop\w*|ignor\w+|omit\w*|neglect\w*|discard\w*|keep\w* only)\b")
_ARRANGED = re.compile(
    r"\b(wlog|w.l.o.g|without loss|rescal\w+ (the var\w+|each|so that|until)"
    r"|standardi[sz]\w+|absorb\w*|normali[sz]es)\b"
)
_SPECIAL = re.compile(
    r"\b(as a check|sanity|special case|(a single|only one) (state|time|variable)"
    r"|(first|last|final) time|two time|all \w+ equal)"
)
_ANNOUNCED = re.compile(  # a convention for all that follows, which the models do not share
    r"(?i)\b(?:(?:index|count|number)\w* (?:\w+ ){0,2}from \$?(?:0|zero)\b|(?:0|zero)-(?:based|index)|unit variance"
    r"|abus\w+ (?:of )?(?:the )?notation|drop\w* the hats|normali[sz]e (?:each|every|at the end))"
)
_CUT_BEFORE = re.compile(r"\b(of|over|times|plus|minus|by|log|sum)$")
_CUT_AFTER = re.compile(
    r"(over|times|plus|minus|divided|multiplied|squared|transposed?|up to|summed|only|would)\b"
)
_NAMING = re.compile(
    r"\b(let|defin(e|ing)|denot(e|ing)|put|writ(e|ing)|call|introduce)\b(?! (us|'s|out|down|this in))"
)
_GLOSS = re.compile(r"\b(where|with|set|setting|take|taking|here)\b")


def announced(text: str) -> tuple[str, int]:
    """The first words that set a convention, if there are any, and their line."""
    said = _ANNOUNCED.search(text)
    return (said[0], text.count("\n", 0, said.start()) + 1) if said else ("", 0)


@dataclass
class Wording:
    """A run of mathematics, and what the words round it suggest."""

    tokens: list[Token] = field(default_factory=list)
    sentence: int = 0
    paragraph: int = 0
    lead: str = ""
    """The words of its sentence that come before it; a comma is kept."""
    after: str = ""
    is_label: bool = False
    """Made from an underbrace and the name under it."""
    convention: str = ""
    """Words that came earlier in the answer, and may change what its names mean."""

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
        return bool(re.search(r"\b(same|similar\w*|likewise|analogous\w*|repeat\w*|backward)\b", self.lead))

    @property
    def doubt(self) -> str:
        """Why the relations may not be meant as they stand."""
        if self.is_supposed or _DENIED.match(self.after):
            return "the sentence may only suppose or deny it"
        if _SPECIAL.search(self.lead):
            return "the sentence may be about a special case"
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
