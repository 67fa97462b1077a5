"""Which questions the built-in judge declines. It is decided from their words, with no model."""

from functools import lru_cache

from core.domain.checklists import About, Wording
from core.domain.connections import BUILTIN
from core.domain.declining.cues import need_of
from core.domain.verdicts import Fault


def why_declined(judge: str, wording: Wording) -> Fault | None:
    """What the question or its condition needs that this judge lacks; None if it is answered."""
    if judge != BUILTIN:
        return None
    return _need(wording.question, wording.applies_when, wording.check_facts, wording.about)


@lru_cache(maxsize=4096)
def _need(question: str, condition: str, is_fact_check: bool, about: About) -> Fault | None:
    asked = need_of(question, is_fact_check=is_fact_check, is_about_bot=about is About.BOT)
    return asked or need_of(condition)
