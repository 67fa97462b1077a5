"""A checklist's and a criterion's properties: their names, and their values as people type them."""

import math
import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal, InvalidOperation
from functools import cache
from typing import TypeVar

from core.domain.base import RefusedError
from core.domain.checklists import About, Answer, Answerer
from core.domain.rules import RULES
from core.translations import LANGUAGES, N_, _, formats, pgettext, using_language
from core.translations.vocabulary import about_name, answer_name

Meant = TypeVar("Meant")

MOST_CRITERIA = 500
YES_OR_NO = N_("“{value}” does not fit “{property}”; write yes or no.")
CHECKLIST_PROPERTIES = ("name", "description", "target", "reference")
DETAILS = (*CHECKLIST_PROPERTIES, "earlier_references")
CRITERION_PROPERTIES = (
    "question",
    "good_answer",
    "title",
    "group",
    "about",
    "answered_by",
    "rule",
    "only_for",
    "applies_when",
    "guidance",
    "check_facts",
    "uses_reference",
    "critical",
    "signal",
    "weight",
    "target",
    "key",
)
# A sheet has the rule's kind in one column, with a list to choose from, and its value in the next.
SHEET_COLUMNS = tuple(
    column
    for name in CRITERION_PROPERTIES
    for column in ((name, "rule_value") if name == "rule" else (name,))
)
RULE_SETTINGS = tuple(dict.fromkeys(name for kind in RULES for name in kind.model_fields))
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_LINE_END = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
_YES = {"yes", "y", "true", "on", "1", "+", "x", "✓", "да", "д", "истина"}
_NO = {"no", "n", "false", "off", "0", "-", "–", "—", "нет", "н", "ложь"}
_SPEAKERS = {
    About.BOT: {"bot", "assistant", "бот"},
    About.AGENT: {"agent", "operator", "оператор", "агент"},
    About.CUSTOMER: {"customer", "client", "клиент"},
    About.DIALOG: {
        *("dialog", "dialogue", "whole dialog", "chat", "whole chat"),
        *("диалог", "весь диалог", "чат", "весь чат"),
    },
}
_ANSWERERS = {
    Answerer.JUDGE: {"judge", "a judge", "model", "ai", "судья", "модель", "ии"},
    Answerer.RULE: {"rule", "a rule", "code", "правило", "код"},
    Answerer.PERSON: {
        "person",
        "a person",
        "human",
        "reviewer",
        "человек",
        "вручную",
        "проверяющий",
    },
}


def property_label(name: str) -> str:
    return {
        "name": pgettext("checklist", "Name"),
        "description": _("Description"),
        "reference": _("Reference"),
        "earlier_references": _("Earlier references"),
        "until": _("Reference before"),
        "text": _("Text"),
        "criteria": _("Criteria"),
        "question": _("Question"),
        "good_answer": _("Good answer"),
        "title": _("Short title"),
        "group": _("Group"),
        "about": pgettext("criterion", "About"),
        "applies_when": _("Applies when"),
        "guidance": _("Guidance"),
        "check_facts": _("Check facts"),
        "uses_reference": _("Uses the reference"),
        "critical": pgettext("criterion", "Critical"),
        "weight": _("Weight"),
        "target": _("Target"),
        "key": pgettext("criterion", "Key"),
        "answered_by": _("Answered by"),
        "rule": pgettext("criterion", "Rule"),
        "rule_value": _("Rule's value"),
        "only_for": _("Only for"),
        "signal": pgettext("criterion", "Signal"),
        "working_hours": pgettext("rule", "Working hours"),
        **{rule.kind: _(rule.words.label) for rule in RULES},
        "at_least": pgettext("rule", "At least"),
        "at_most": pgettext("rule", "At most"),
        "one_of": pgettext("rule", "One of"),
    }[name]


def property_text(name: str, value: object) -> str:
    if isinstance(value, bool):
        return answer_name(Answer.YES if value else Answer.NO)
    if isinstance(value, Answer):
        return answer_name(value)
    if isinstance(value, About):
        return about_name(value)
    if isinstance(value, Answerer):
        return {
            Answerer.JUDGE: _("Judge"),
            Answerer.RULE: pgettext("criterion", "Rule"),
            Answerer.PERSON: pgettext("answerer", "Person"),
        }[value]
    if isinstance(value, float | int):
        return formats.number(value * 100) + "%" if name == "target" else formats.number(value)
    return str(value or "")


def property_named(written: str, among: tuple[str, ...]) -> str | None:
    """By its own name or its label in either language, in any letter case."""
    # Most files use the names themselves, and the labels mean reading every translation.
    return written if written in among else _labels(among).get(simplified(written))


def in_every_language(labels: Callable[[], dict[str, str]]) -> dict[str, str]:
    """What each label stands for, by its `simplified` form in any language."""
    found: dict[str, str] = {}
    for language in LANGUAGES:
        with using_language(language):
            found |= {simplified(label): meant for label, meant in labels().items()}
    return found


def simplified(text: str) -> str:
    """Without what people vary in a heading or a name: case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", text.casefold().replace("ё", "е"))


def tidy(text: str) -> str:
    """All text enters a checklist through here, so that it survives any file format."""
    return _UNPRINTABLE.sub("", _LINE_END.sub("\n", text)).strip()


def too_many_criteria() -> str:
    sentence = _("A checklist holds at most {most} criteria; split it into several.")
    return sentence.format(most=MOST_CRITERIA)


def flag(text: str) -> bool:
    word = text.casefold().rstrip(".")
    if word not in _YES | _NO:
        raise ValueError(text)
    return word in _YES


def answer(text: str) -> Answer:
    return Answer.YES if flag(text) else Answer.NO


def typed_flag(text: str, label: str) -> bool:
    try:
        return flag(text)
    except ValueError:
        raise RefusedError(_(YES_OR_NO).format(value=text[:60], property=label)) from None


def speaker(text: str) -> About:
    return _one_of(text, _SPEAKERS)


def answerer(text: str) -> Answerer:
    return _one_of(text, _ANSWERERS)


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


@cache
def _labels(among: tuple[str, ...]) -> dict[str, str]:
    labels = {"вопросы": "question", "questions": "question", "критерий": "question"}
    labels |= {"criterion": "question", "criteria": "question", "критерии": "question"}
    labels = {word: name for word, name in labels.items() if name in among}
    labels |= in_every_language(lambda: {property_label(name): name for name in among})
    return labels | {simplified(name): name for name in among}


def _one_of(text: str, words_for: dict[Meant, set[str]]) -> Meant:
    for meant, words in words_for.items():
        if text.casefold() in words:
            return meant
    raise ValueError(text)


def _number(text: str) -> Decimal:
    try:
        value = Decimal(text.strip().replace(",", "."))
    except InvalidOperation:
        raise ValueError(text) from None
    if not value.is_finite():
        raise ValueError(text)
    return value
