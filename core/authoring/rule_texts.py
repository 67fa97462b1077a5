"""Any rule in words: to read on a screen, and to type into a cell or a blank."""

import re
from collections.abc import Mapping
from typing import Any

from core.authoring.amounts import in_digits
from core.authoring.field_texts import AT_MOST, either, states_a_bound
from core.authoring.properties import in_every_language, property_label, property_text, simplified
from core.authoring.rule_kinds import WORDINGS
from core.domain.base import RefusedError
from core.domain.checklists import About, Criterion, Language
from core.domain.rules import RULES, read_rule
from core.domain.rules.base import Rule, RuleError
from core.domain.rules.counts import CountRule
from core.domain.rules.fields import FieldRule
from core.translations import LANGUAGES, _, pgettext, using_language
from core.translations.rules import rule_problem
from core.translations.vocabulary import field_name, field_value

KINDS = tuple(kind.kind for kind in RULES)


def rule_sentence(rule: Rule, most_phrases: int | None = None) -> str:
    """Such as “First reply within 2 min”."""
    return WORDINGS[rule.kind].sentence(rule, most_phrases)


def rule_question(rule: Rule, about: About) -> str:
    """The question whose answer is yes when the rule holds."""
    who = {
        About.DIALOG: pgettext("who", "support"),
        About.BOT: pgettext("who", "the bot"),
        About.AGENT: pgettext("who", "the agent"),
        About.CUSTOMER: pgettext("who", "the customer"),
    }[about]
    return WORDINGS[rule.kind].question(rule, who)


def rule_value(rule: Rule) -> str:
    """What follows the rule's kind. `typed_settings` reads it back."""
    return WORDINGS[rule.kind].value(rule)


def typed_settings(kind: str, text: str) -> dict[str, Any]:
    return WORDINGS[kind].typed(text)


def language_of_own_question(criterion: Criterion) -> Language | None:
    """None unless the question is the one that `rule_question` gives for the criterion's rule."""
    if rule := criterion.rule:
        for language in LANGUAGES:
            with using_language(language):
                if criterion.question == rule_question(rule, criterion.about):
                    return language
    return None


def setting_text(name: str, value: object) -> str:
    """Any property's value, to be read on one line."""
    if isinstance(value, Rule):
        return rule_sentence(value)
    if isinstance(value, dict):
        conditions = (
            f"{field_name(field)} = {either([field_value(field, one) for one in values], None)}"
            for field, values in value.items()
        )
        return "; ".join(conditions)
    return property_text(name, value)


def checked_rule(settings: Mapping[str, Any]) -> Rule:
    try:
        return read_rule(settings)
    except RuleError as error:
        raise RefusedError(rule_problem(error)) from None


def split_kind(text: str) -> tuple[str, str]:
    """The kind that a text such as “Never says: calm down” begins with, and what follows it."""
    line, names = text.strip().removeprefix("{").removesuffix("}"), _kind_names()
    for end in reversed([word.end() for word in re.finditer(r"[^\W\d]+", line[:60])]):
        if kind := names.get(simplified(line[:end])):
            return kind, line[end:].lstrip(":…— ").strip()
    for rule in (rule for rule in RULES if issubclass(rule, CountRule)):
        if counted := re.fullmatch(rf"(?:{AT_MOST}) (\d+) (?:{rule.unit})", in_digits(line)):
            return rule.kind, counted[1]
    if states_a_bound(line):
        return FieldRule.kind, line
    sentence = _("There is no rule “{value}”; begin with one of: {kinds}.")
    kinds = ", ".join(map(property_label, KINDS))
    raise RefusedError(sentence.format(value=" ".join(text.split())[:60], kinds=kinds))


def _kind_names() -> dict[str, str]:
    names = in_every_language(lambda: {property_label(kind): kind for kind in KINDS})
    others = {simplified(name): rule.kind for rule in RULES for name in rule.words.other_names}
    return names | others | {simplified(kind): kind for kind in KINDS}
