"""Giving a criterion a rule, and keeping its other properties true to it."""

from dataclasses import replace
from typing import Any

from core.authoring.fields import StoredDialogs
from core.authoring.rule_kinds import WORDINGS
from core.authoring.rule_offers import RuleOffer, is_rating, offer_for
from core.authoring.rule_texts import language_of_own_question, rule_question
from core.domain.checklists import About, Answer, Answerer, Criterion
from core.domain.fields import TIME_FIELDS, ComputedField, as_number
from core.domain.rules import read_rule
from core.domain.rules.base import Rule
from core.domain.rules.counts import CountRule
from core.domain.rules.fields import FieldRule
from core.domain.rules.phrases import PhraseRule
from core.domain.rules.waits import WaitRule
from core.translations import _, using_language


def example_rule(kind: str, dialogs: StoredDialogs) -> Rule:
    """What the blanks hold at first."""
    if kind == FieldRule.kind and (names := sorted(dialogs, key=lambda name: not is_rating(name))):
        return example_on_field(names[0], dialogs)
    wording = WORDINGS[kind]
    return read_rule(wording.typed(_(wording.words.example)))


def example_on_field(name: str, dialogs: StoredDialogs, condition: str = "") -> FieldRule:
    """`condition` is at_least, at_most, between or one_of; with none, what suits the field."""
    values = dialogs[name]
    numbers = sorted(number for number in map(as_number, values) if number is not None)
    if name in TIME_FIELDS:
        numbers, condition = [60, 600], condition or "at_most"
    condition = condition or ("at_least" if 2 * len(numbers) >= len(values) else "one_of")
    if condition == "one_of":
        return FieldRule(field=name, one_of=tuple(values[:1]) or ("1",))
    *_lower, good, best = [4, 5] if len(numbers) < 2 else numbers
    bounds = {"at_least": good, "at_most": best}
    return FieldRule(
        field=name, **{n: bound for n, bound in bounds.items() if condition in (n, "between")}
    )


def offered_rule(criterion: Criterion, dialogs: StoredDialogs | None) -> RuleOffer | None:
    """The rule that its question states, unless it has that rule already."""
    # A rule would pass over the condition or the reference, and so answer another question.
    if criterion.applies_when or criterion.sees_reference:
        return None
    offer = offer_for(criterion.question, dialogs)
    if offer is None or (offer.is_reversed and criterion.signal):
        return None
    if offer.unchecked and not criterion.needs_judge:
        return None
    if criterion.rule and not offer.is_reversed and _agree(offer.rule, criterion.rule):
        return None
    return replace(offer, about=_about(offer, criterion, dialogs))


def changes_for(offer: RuleOffer, criterion: Criterion) -> dict[str, Any]:
    """A question that the rule would not answer as it stands gives way to the rule's own."""
    changes: dict[str, Any] = {"rule": offer.rule, "about": offer.about}
    if offer.is_reversed or offer.unchecked:
        with using_language(criterion.language):
            changes["question"] = rule_question(offer.rule, offer.about)
        if offer.is_reversed or isinstance(offer.rule, WaitRule | CountRule):
            changes["good_answer"] = Answer.YES
    return changes


def consistent(criterion: Criterion) -> Criterion:
    """Without the settings that its rule would pass over."""
    if criterion.rule is None:
        return criterion
    unread = {"applies_when": "", "check_facts": False, "uses_reference": False}
    if isinstance(criterion.rule, WaitRule) and criterion.about is About.CUSTOMER:
        unread["about"] = About.DIALOG
    return criterion.model_copy(update={**unread, "answered_by": Answerer.JUDGE})


def question_after(old: Criterion, new: Criterion) -> str:
    """A question that states the rule follows it, or it would name a limit that no longer holds."""
    if not (old.rule and new.rule) or (old.rule, old.about) == (new.rule, new.about):
        return new.question
    language = language_of_own_question(old)
    if language is None:
        fields = {old.rule.field: old.rule.one_of or ()} if isinstance(old.rule, FieldRule) else {}
        offer = offer_for(old.question, fields)
        language = old.language if offer and _agree(offer.rule, old.rule) else None
        if language is None or (offer and _agree(offer.rule, new.rule) and old.about is new.about):
            return new.question
    with using_language(language):
        return rule_question(new.rule, new.about)


def _agree(stated: Rule, rule: Rule) -> bool:
    """A question may name only some of the phrases, and say nothing of which replies it means."""
    if isinstance(stated, WaitRule) and isinstance(rule, WaitRule):
        return stated.limit == rule.limit and stated.working_hours <= rule.working_hours
    if isinstance(stated, PhraseRule) and stated.kind == rule.kind:
        said, listed = (
            {phrase.casefold() for phrase in getattr(one, one.kind)} for one in (stated, rule)
        )
        return said <= listed
    if isinstance(stated, FieldRule) and isinstance(rule, FieldRule):
        is_length = stated.field == ComputedField.LENGTH
        return stated == rule or (stated.field != rule.field and not is_length)
    return stated == rule


def _about(offer: RuleOffer, criterion: Criterion, dialogs: StoredDialogs | None) -> About:
    """People say “agent” of a bot too, and a speaker who is in no dialog would fail them all."""
    role = offer.about.role
    if role is None:
        return criterion.about
    is_absent = dialogs is not None and len(dialogs.usual) and not dialogs.speaks(role)
    return About.DIALOG if is_absent and offer.about is not About.CUSTOMER else offer.about
