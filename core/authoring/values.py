"""Values as people type them in a checklist file. Each reader raises ValueError on nonsense."""

import math
import re
from datetime import date
from decimal import Decimal, InvalidOperation

from core.domain.checklists import About, Answer

_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_LINE_END = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")

_YES = {"yes", "y", "true", "on", "1", "+", "x", "✓", "да", "д", "истина"}
_NO = {"no", "n", "false", "off", "0", "-", "–", "—", "нет", "н", "ложь"}
_SPEAKERS = {
    About.BOT: {"bot", "assistant", "бот"},
    About.AGENT: {"agent", "operator", "оператор", "агент"},
    About.CUSTOMER: {"customer", "client", "клиент"},
    About.DIALOG: {"dialog", "dialogue", "whole dialog", "диалог", "весь диалог"},
}


def tidy(text: str) -> str:
    """All text enters a checklist through here, so that it survives any file format."""
    return _UNPRINTABLE.sub("", _LINE_END.sub("\n", text)).strip()


def flag(text: str) -> bool:
    word = text.casefold().rstrip(".")
    if word not in _YES | _NO:
        raise ValueError(text)
    return word in _YES


def answer(text: str) -> Answer:
    return Answer.YES if flag(text) else Answer.NO


def speaker(text: str) -> About:
    for about, words in _SPEAKERS.items():
        if text.casefold() in words:
            return about
    raise ValueError(text)


def weight(text: str) -> float:
    value = float(_number(text))
    if not 0 < value < math.inf:
        raise ValueError(text)
    return value


def share(text: str) -> float:
    """0.95, 95% and 95 are one target."""
    value = _number(text.removesuffix("%"))
    if not 0 <= value <= 100:
        raise ValueError(text)
    return float(value / 100 if text.endswith("%") or value > 1 else value)


def day(text: str) -> date:
    """2026-03-01 or 01.03.2026. With slashes, nobody can tell the day from the month."""
    if dotted := re.fullmatch(r"(\d\d?)\.(\d\d?)\.(\d{4})", text):
        return date(int(dotted[3]), int(dotted[2]), int(dotted[1]))
    return date.fromisoformat(re.sub(r"[ T]00:00(:00)?$", "", text))


def _number(text: str) -> Decimal:
    try:
        value = Decimal(text.strip().replace(",", "."))
    except InvalidOperation:
        raise ValueError(text) from None
    if not value.is_finite():
        raise ValueError(text)
    return value
