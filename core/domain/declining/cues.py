"""Finding what a question needs, while passing over what it only says that someone talks about.

"Does the agent reply within an hour?" needs a clock, and "Does the agent promise to reply within
an hour?" does not. So each cue must stand outside what is said, which is cut off in three steps:

    clause  "says that it was paid twice"; but "says sorry twice" needs counting
    topic   "offers to call within a minute"; but "offers help within a minute" needs times
    object  "mentions the response time"

A language's file holds regular expressions for whole words in lower case. In them `<name>` is one
of the file's `words`, ` ~ ` is a gap of a few words, and a line break is nothing.
"""

import re
from functools import cache
from pathlib import Path
from typing import Literal

import yaml

from core.domain.base import Frozen
from core.domain.checklists import Language, language_of
from core.domain.verdicts import Fault

Said = Literal["clause", "topic", "object"]

_QUOTED = re.compile(r"[\"“«][^\"“”«»]{0,300}[\"”»]|(?<!\w)['‘][^'‘’]{1,300}['’](?!\w)")
_SENTENCE_END = re.compile(r"[?!;]|\.(?:\s|$)")
_GAP = r",? (?:\S+ ){0,7}?"
# No word is this long, and patterns would take a while over one that is.
_OVERLONG_WORD = re.compile(r"\S{40,}")


class _Cue(Frozen):
    need: Fault
    outside: Said
    patterns: list[str]
    met_by_fact_check: bool = False


class _Grammar(Frozen):
    words: dict[str, str]
    one: str
    other_numbers: str
    condition: str
    passive: str = ""
    said: dict[Said, list[str]]
    named_author: list[str]
    cues: list[_Cue]

    def expanded(self, pattern: str) -> str:
        pattern = pattern.replace("\n", "").replace(" ~ ", _GAP)
        return re.sub(r"<(\w+)>", lambda name: f"(?:{self.expanded(self.words[name[1]])})", pattern)

    def whole_words(self, *patterns: str) -> str:
        return rf"(?<![\w-])(?:{self.expanded('|'.join(patterns))})(?![\w-])"


def need_of(text: str, *, is_fact_check: bool = False, is_about_bot: bool = False) -> Fault | None:
    grammar = _grammar(language_of(text))
    text = _OVERLONG_WORD.sub("it", _QUOTED.sub("it", text))
    text = " ".join(text.replace("’", "'").replace("ё", "е").split())
    for clause in _clauses(text, grammar):
        outside = _without_what_is_said(clause, grammar)
        for cue in grammar.cues:
            is_met = is_fact_check and cue.met_by_fact_check
            if not is_met and re.search(grammar.whole_words(*cue.patterns), outside[cue.outside]):
                return cue.need
    is_named = re.search(grammar.expanded("|".join(grammar.named_author)), text)
    # A bot may have a name too, and its messages are known without one.
    return Fault.NEEDS_AUTHORS if is_named and not is_about_bot else None


@cache
def _grammar(language: Language) -> _Grammar:
    text = Path(__file__).with_name(f"{language}.yaml").read_text(encoding="utf-8")
    return _Grammar(**yaml.load(text, yaml.BaseLoader))


def _clauses(text: str, grammar: _Grammar) -> list[str]:
    """A condition is no part of what is said, so it is read by itself."""
    plain = re.sub(rf"\b(?:{grammar.expanded(grammar.one)})\b", "1", text.lower())
    plain = re.sub(rf"\b(?:{grammar.expanded(grammar.other_numbers)})\b", "2", plain)
    plain = re.sub(grammar.expanded(grammar.condition), ";", plain)
    return [clause.strip() for clause in _SENTENCE_END.split(plain) if clause]


def _without_what_is_said(clause: str, grammar: _Grammar) -> dict[Said, str]:
    if grammar.passive:
        clause = re.sub(grammar.expanded(grammar.passive), r"\3 \2", clause)
    outside = {}
    for said, beginnings in grammar.said.items():
        found = re.search(grammar.whole_words(*beginnings), clause)
        clause = outside[said] = clause[: found.end()] if found else clause
    return outside
