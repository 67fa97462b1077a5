"""Which questions the built-in judge declines. It is decided from their words, with no model."""

from functools import lru_cache

from core.domain.checklists import Wording, language_of
from core.domain.connections import BUILTIN
from core.domain.declining import english, russian
from core.domain.declining.cues import need_of
from core.domain.verdicts import Fault


def why_declined(judge: str, wording: Wording) -> Fault | None:
    """What the question or its condition needs that this judge lacks; None if it is answered."""
    if judge != BUILTIN:
        return None
    return _need(wording.question, wording.check_facts) or _need(wording.applies_when, False)


@lru_cache(maxsize=4096)
def _need(text: str, is_fact_check: bool) -> Fault | None:
    grammar = russian.GRAMMAR if language_of(text) == "ru" else english.GRAMMAR
    return need_of(text, grammar, is_fact_check)
