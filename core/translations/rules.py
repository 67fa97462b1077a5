"""Rules, their evidence and what is wrong with one, in words."""

import math
from difflib import get_close_matches

from core.domain.checklists import Answerer, Criterion
from core.domain.dialogs import Role
from core.domain.fields import TIME_FIELDS
from core.domain.rules import RULES
from core.domain.rules.base import MOST_PHRASES, Evidence, Finding, RuleError
from core.domain.rules.counts import CountRule
from core.domain.rules.fields import FieldRule
from core.domain.rules.waits import WaitRule
from core.domain.verdicts import Result
from core.translations import N_, _, formats, ngettext
from core.translations.vocabulary import fault_cause, field_name, field_value

NEVER_SPEAKS = {
    Role.BOT: N_("The bot says nothing in this chat."),
    Role.AGENT: N_("No agent takes part in this chat."),
    Role.CUSTOMER: N_("The customer says nothing in this chat."),
}
_NO_REPLY = {
    Role.BOT: N_("The bot never replies to the customer."),
    Role.AGENT: N_("No agent replies to the customer."),
}
_UNITS = {
    86_400: N_("{count} d"),
    3600: N_("{count} h"),
    60: N_("{count} min"),
    1: N_("{count} s"),
}
_PHRASES_NAMED = 5


def reason_of(result: Result) -> str:
    """Why the result is what it is, or why there is none, whoever was to answer."""
    if result.label and result.criterion.answerer is Answerer.PERSON:
        return _("Answered by a person.")
    if result.finding:
        return evidence_sentence(result.finding)
    return result.verdict.reason if result.verdict else fault_cause(result.fault)


def evidence_sentence(finding: Finding) -> str:
    values = finding.values
    match finding.evidence:
        case Evidence.FIRST_REPLY | Evidence.LONGEST_WAIT:
            return _wait_sentence(finding).format(
                time=exact_duration(values["seconds"], with_days=not values["working_hours"])
            )
        case Evidence.NO_REPLY:
            return _(_NO_REPLY.get(values["role"], N_("Nobody replies to the customer.")))
        case Evidence.NO_REPLY_YET:
            return _("The reply that this rule waits for has not come yet.")
        case Evidence.NO_TIME:
            return _("A message has no time, so the wait cannot be measured.")
        case Evidence.PHRASE:
            return _("Says {phrase}.").format(phrase=_quoted(values["phrase"]))
        case Evidence.NO_PHRASE:
            return _("Never says {phrases}.").format(phrases=_some_of(values["phrases"]))
        case Evidence.COUNT:
            count, words = values["count"], values["words"]
            return ngettext(words.one, words.several, count).format(count=formats.number(count))
        case Evidence.VALUE | Evidence.EMPTY_FIELD | Evidence.NOT_A_NUMBER:
            return _field_sentence(finding.evidence, values["field"], values["value"])
        case Evidence.NO_SPEAKER:
            return _(NEVER_SPEAKS[values["role"]])
        case Evidence.OUTSIDE:
            return only_for_sentence(values["criterion"])
        case Evidence.NO_TOPIC:
            return _("Only stored chats have a topic, so this cannot be checked here.")
        case Evidence.AWAITING_REVIEW:
            return _("Awaiting review: a person answers this question.")


def only_for_sentence(criterion: Criterion) -> str:
    conditions = [
        f"{field_name(name)} = {_some_of(tuple(field_value(name, value) for value in values))}"
        for name, values in criterion.only_for.items()
    ]
    return _("Only for chats with {conditions}.").format(conditions="; ".join(conditions))


def exact_duration(seconds: float, with_days: bool = True) -> str:
    """Such as "4 min 10 s". It rounds up, so that a late reply never reads as the limit itself."""
    left = math.ceil(round(seconds, 6))
    parts: list[str] = []
    for size, words in _UNITS.items():
        if (with_days or size < 86_400) and (left >= size or (size == 1 and not parts)):
            count, left = divmod(left, size)
            parts.append(_(words).format(count=formats.number(count)))
    return " ".join(parts)


def rule_problem(error: RuleError) -> str:
    """One sentence that says what to write instead."""
    kind, given = error.kind, _quoted("" if error.given is None else str(error.given))
    if kind is None:
        kinds = [one.kind for one in RULES]
        nearest = get_close_matches(str(error.given), kinds, 1) or kinds
        return _("There is no rule {given}; use {kinds}.").format(
            given=given, kinds=", ".join(nearest)
        )
    if error.setting not in kind.model_fields:
        return _("The rule {kind} has no setting {setting}; it takes {settings}.").format(
            kind=kind.kind, setting=_quoted(error.setting), settings=", ".join(kind.model_fields)
        )
    if error.setting == "working_hours":
        sentence = _("{setting} must be yes or no, not {given}.")
    elif issubclass(kind, WaitRule):
        sentence = _("{setting} must be a time such as 45s, 2m, 4h or 1d, not {given}.")
    elif issubclass(kind, CountRule):
        sentence = _("{setting} must be a whole number from 1, not {given}.")
    elif error.setting == FieldRule.kind:
        sentence = _(
            "A rule on a field needs the field's name and at_least, at_most or one_of; "
            "at_least cannot be above at_most."
        )
    elif error.setting in ("at_least", "at_most"):
        sentence = _("{setting} must be a number, not {given}.")
    else:
        sentence = _("{setting} must be a list of 1 to {most} words or phrases.")
    return sentence.format(setting=error.setting, given=given, most=MOST_PHRASES)


def _wait_sentence(finding: Finding) -> str:
    is_first = finding.evidence is Evidence.FIRST_REPLY
    if not finding.values["working_hours"]:
        return _("First reply after {time}.") if is_first else _("The longest wait is {time}.")
    if is_first:
        return _("First reply after {time} of working hours.")
    return _("The longest wait is {time} of working hours.")


def _field_sentence(evidence: Evidence, field: str, value: str) -> str:
    if evidence is Evidence.EMPTY_FIELD:
        sentence = _("The field {field} is empty.")
    elif evidence is Evidence.NOT_A_NUMBER:
        sentence = _("The field {field} holds {value}, which is not a number.")
    else:
        sentence = _("The field {field} holds {value}.")
    is_time = value and field in TIME_FIELDS
    shown = exact_duration(float(value)) if is_time else _quoted(field_value(field, value))
    return sentence.format(field=_quoted(field_name(field)), value=shown)


def _some_of(texts: tuple[str, ...]) -> str:
    named = [_quoted(text) for text in texts[:_PHRASES_NAMED]]
    if others := len(texts) - len(named):
        named.append(_("{count} more").format(count=formats.number(others)))
    if len(named) == 1:
        return named[0]
    return _("{first} or {last}").format(first=", ".join(named[:-1]), last=named[-1])


def _quoted(text: str) -> str:
    line = " ".join(text.split())
    return formats.quoted(line if len(line) <= 80 else line[:79] + "…")
