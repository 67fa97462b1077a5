"""The properties of a checklist and its criteria: their names, and their values as words."""

import re
from functools import cache

from core.domain.checklists import About, Answer
from core.translations import LANGUAGES, _, formats, pgettext, using_language
from core.translations.vocabulary import about_name, answer_name

CHECKLIST_PROPERTIES = ("name", "description", "target", "reference")
CRITERION_PROPERTIES = (
    "question",
    "good_answer",
    "title",
    "group",
    "about",
    "applies_when",
    "guidance",
    "check_facts",
    "uses_reference",
    "critical",
    "weight",
    "target",
    "key",
)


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
    }[name]


def property_text(name: str, value: object) -> str:
    if isinstance(value, bool):
        return answer_name(Answer.YES if value else Answer.NO)
    if isinstance(value, Answer):
        return answer_name(value)
    if isinstance(value, About):
        return about_name(value)
    if isinstance(value, float | int):
        return formats.number(value * 100) + "%" if name == "target" else formats.number(value)
    return str(value or "")


def property_named(written: str, among: tuple[str, ...]) -> str | None:
    """By its own name or its label in either language, in any letter case."""
    word = _bare(written)
    return next((name for name in among if _bare(name) == word), None) or _labels(among).get(word)


@cache
def _labels(among: tuple[str, ...]) -> dict[str, str]:
    labels = {"вопросы": "question", "questions": "question", "критерий": "question"}
    labels |= {"criterion": "question", "criteria": "question", "критерии": "question"}
    labels = {word: name for word, name in labels.items() if name in among}
    for language in LANGUAGES:
        with using_language(language):
            labels |= {_bare(property_label(name)): name for name in among}
    return labels


def _bare(written: str) -> str:
    return re.sub(r"[\W_]", "", written.casefold().replace("ё", "е"))
