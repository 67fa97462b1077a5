"""How rules are worded and typed, by the sort of their value: a time, phrases, a count, a field."""

import re
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any, Generic, TypeVar

from core.authoring.amounts import in_digits, typed_limit
from core.authoring.field_texts import condition_text, either, field_rule_text, typed_field_rule
from core.authoring.properties import property_label
from core.authoring.typed_lists import texts_in, written_list
from core.domain.base import RefusedError
from core.domain.rules import RULES, read_rule
from core.domain.rules.base import Rule, RuleError
from core.domain.rules.counts import CountRule
from core.domain.rules.fields import FieldRule
from core.domain.rules.phrases import PhraseRule
from core.domain.rules.waits import WaitRule
from core.translations import _, formats, ngettext
from core.translations.rules import exact_duration
from core.translations.vocabulary import field_name

Kind = TypeVar("Kind", bound=Rule)

_NAMED_IN_A_QUESTION = 3


class RuleWording(ABC, Generic[Kind]):
    def __init__(self, rule: type[Kind]) -> None:
        self.rule, self.kind, self.words = rule, rule.kind, rule.words

    @abstractmethod
    def value(self, rule: Kind) -> str:
        """What follows its label in a file."""

    @abstractmethod
    def typed(self, text: str) -> dict[str, Any]:
        """The rule's settings, from such a value."""

    @abstractmethod
    def question(self, rule: Kind, who: str) -> str:
        """`asks`, filled in."""

    def sentence(self, rule: Kind, most_named: int | None) -> str:
        """Such as “First reply within 2 min”."""
        return f"{property_label(self.kind)} {self.value(rule)}"


class _Wait(RuleWording[WaitRule]):
    def value(self, rule: WaitRule) -> str:
        time = limit_text(rule)
        return _("{time} of working hours").format(time=time) if rule.working_hours else time

    def typed(self, text: str) -> dict[str, Any]:
        length, working_hours = typed_limit(text)
        return {self.kind: length, "working_hours": True} if working_hours else {self.kind: length}

    def question(self, rule: WaitRule, who: str) -> str:
        return _(self.words.asks).format(who=who, time=self.value(rule))


class _Phrases(RuleWording[PhraseRule]):
    def value(self, rule: PhraseRule) -> str:
        return written_list(rule.phrases)

    def typed(self, text: str) -> dict[str, Any]:
        if not (phrases := texts_in(text)):
            raise RefusedError(_("Write at least one word or phrase."))
        return {self.kind: phrases}

    def question(self, rule: PhraseRule, who: str) -> str:
        phrases = either(rule.phrases, _NAMED_IN_A_QUESTION)
        return _(self.words.asks).format(who=who, phrases=phrases)

    def sentence(self, rule: PhraseRule, most_named: int | None) -> str:
        return f"{property_label(self.kind)} {either(rule.phrases, most_named)}"


class _Count(RuleWording[CountRule]):
    def value(self, rule: CountRule) -> str:
        return str(rule.limit)

    def typed(self, text: str) -> dict[str, Any]:
        if not (
            found := re.fullmatch(rf"([1-9]\d{{0,5}})(?: (?:{self.rule.unit}))?", in_digits(text))
        ):
            sentence = _("“{value}” is not a whole number from 1; write one such as {example}.")
            raise RefusedError(sentence.format(value=text[:60], example=self.words.example))
        return {self.kind: int(found[1])}

    def question(self, rule: CountRule, who: str) -> str:
        return _(self.words.asks).format(who=who, limit=self.sentence(rule, None).lower())

    def sentence(self, rule: CountRule, most_named: int | None) -> str:
        sentence = ngettext(rule.at_most.one, rule.at_most.several, rule.limit)
        return sentence.format(count=formats.number(rule.limit))


class _Field(RuleWording[FieldRule]):
    def value(self, rule: FieldRule) -> str:
        """In quotes only if it would not be read back the same without them."""
        with suppress(RefusedError, RuleError):
            if read_rule(self.typed(text := field_rule_text(rule, False))) == rule:
                return text
        return field_rule_text(rule, True)

    def typed(self, text: str) -> dict[str, Any]:
        return typed_field_rule(text)

    def question(self, rule: FieldRule, who: str) -> str:
        condition = condition_text(rule, _NAMED_IN_A_QUESTION)
        return _(self.words.asks).format(field=field_name(rule.field), condition=condition)

    def sentence(self, rule: FieldRule, most_named: int | None) -> str:
        return f"{field_name(rule.field)}: {condition_text(rule, most_named)}"


_BY_SORT: dict[type, type[RuleWording[Any]]] = {
    WaitRule: _Wait,
    PhraseRule: _Phrases,
    CountRule: _Count,
    FieldRule: _Field,
}
WORDINGS: dict[str, RuleWording[Any]] = {
    rule.kind: wording(rule)
    for rule in RULES
    for sort, wording in _BY_SORT.items()
    if issubclass(rule, sort)
}


def limit_text(rule: WaitRule) -> str:
    return exact_duration(rule.limit.total_seconds(), with_days=not rule.working_hours)
