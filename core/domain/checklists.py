"""Checklists, their criteria and the reference that facts are checked against."""

import re
from datetime import date, datetime, tzinfo
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainSerializer, model_validator

from core.domain.base import Frozen, fingerprint
from core.domain.dialogs import Dialog, Role, StoredDialog
from core.domain.rules import read_rule
from core.domain.rules.base import Rule, Texts

Language = Literal["en", "ru"]


class Answer(StrEnum):
    YES = "yes"
    NO = "no"
    NOT_APPLICABLE = "not_applicable"

    @property
    def opposite(self) -> "Answer":
        return {Answer.YES: Answer.NO, Answer.NO: Answer.YES}.get(self, self)


class About(StrEnum):
    DIALOG = "dialog"
    BOT = "bot"
    AGENT = "agent"
    CUSTOMER = "customer"

    @property
    def role(self) -> Role | None:
        return None if self is About.DIALOG else Role(self.value)


class Answerer(StrEnum):
    JUDGE = "judge"
    RULE = "rule"
    PERSON = "person"


AnyRule = Annotated[Rule, BeforeValidator(read_rule), PlainSerializer(lambda rule: rule.written)]


class Wording(Frozen):
    """The part of a criterion that a judge sees. Changing any of it calls for new verdicts."""

    question: str = Field(min_length=1)
    guidance: str = ""
    applies_when: str = ""
    about: About = About.DIALOG
    check_facts: bool = False
    uses_reference: bool = False

    @property
    def sees_reference(self) -> bool:
        return self.check_facts or self.uses_reference

    @property
    def fingerprint(self) -> str:
        return fingerprint(
            self.question,
            self.guidance,
            self.applies_when,
            self.about,
            self.check_facts,
            self.sees_reference,
        )

    @property
    def language(self) -> Language:
        return language_of(self.question)


class Criterion(Wording):
    key: str = Field(min_length=1, max_length=100)
    good_answer: Literal[Answer.YES, Answer.NO] = Answer.YES
    group: str = ""
    weight: float = Field(default=1, gt=0, allow_inf_nan=False)
    critical: bool = False
    target: float | None = Field(default=None, ge=0, le=1)
    title: str = ""
    rule: AnyRule | None = None
    # A rule answers whatever this says; `answerer` takes both into account.
    answered_by: Literal[Answerer.JUDGE, Answerer.PERSON] = Answerer.JUDGE
    # A dialog must have, in each of these fields, one of its values.
    only_for: dict[str, Texts] = Field(default_factory=dict)
    # Counted and trended, but in no score, gate or ranking.
    signal: bool = False

    @model_validator(mode="before")
    @classmethod
    def _signal_is_never_critical(cls, given: Any) -> Any:
        is_signal = isinstance(given, dict) and given.get("signal") is True
        return given | {"critical": False} if is_signal else given

    def __hash__(self) -> int:
        return hash((self.key, self.question))

    @property
    def answerer(self) -> Answerer:
        return Answerer.RULE if self.rule else self.answered_by

    @property
    def needs_judge(self) -> bool:
        return self.answerer is Answerer.JUDGE

    @property
    def fingerprint(self) -> str:
        """Of all that decides the answer. For a judge's criterion, that is the wording alone."""
        if self.rule:
            return fingerprint(self.rule.written, self.about)
        wording = super().fingerprint
        return wording if self.needs_judge else fingerprint(wording, self.answered_by)

    @property
    def has_rule_on_messages(self) -> bool:
        return self.rule is not None and self.rule.field_read is None

    @property
    def fields_read(self) -> list[str]:
        return [name for name in (self.rule and self.rule.field_read, *self.only_for) if name]

    @property
    def needed_speaker(self) -> Role | None:
        """It is not applicable to a dialog in which this speaker says nothing."""
        return None if self.rule and not self.rule.needs_speaker else self.about.role

    @property
    def wording(self) -> Wording:
        return Wording(**{name: getattr(self, name) for name in Wording.model_fields})

    @property
    def short_name(self) -> str:
        """For column heads and charts, where the question is too long."""
        words = self.key.replace("_", " ")
        return self.title or words[:1].upper() + words[1:]

    @property
    def passing_verdict(self) -> Answer:
        """A fact check's verdict says whether the claims hold, whichever way it is worded."""
        return Answer.YES if self.check_facts and self.needs_judge else self.good_answer


class Reference(Frozen):
    """What one dialog's replies must agree with."""

    policy: str = ""
    context: str = ""
    expected_answer: str = ""

    @property
    def is_empty(self) -> bool:
        return not (self.policy or self.context or self.expected_answer)


class EarlierReference(Frozen):
    """A policy text that held for dialogs started before `until`."""

    until: date
    text: str


class Checklist(Frozen):
    name: str = Field(min_length=1, max_length=200)
    description: str = ""
    target: float | None = Field(default=None, ge=0, le=1)
    reference: str = ""
    earlier_references: tuple[EarlierReference, ...] = ()
    criteria: tuple[Criterion, ...] = ()

    @model_validator(mode="after")
    def _keys_are_unique(self) -> Self:
        if len({criterion.key for criterion in self.criteria}) < len(self.criteria):
            raise ValueError("two criteria share a key")
        return self

    @property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(c.group for c in self.criteria if c.group))

    @property
    def needs_judge(self) -> bool:
        return any(criterion.needs_judge for criterion in self.criteria)

    @property
    def reads_fields(self) -> bool:
        return any(criterion.fields_read for criterion in self.criteria)

    def criterion(self, key: str) -> Criterion:
        return {criterion.key: criterion for criterion in self.criteria}[key]

    def policy_on(self, day: date) -> str:
        in_force = [earlier for earlier in self.earlier_references if day < earlier.until]
        return min(in_force, key=lambda e: e.until).text if in_force else self.reference

    def reference_for(self, dialog: Dialog, zone: tzinfo) -> Reference:
        """The reference at the dialog's start (in UTC) or, if it is undated, when it arrived."""
        moment = dialog.started_at
        if isinstance(dialog, StoredDialog):
            moment = dialog.started_or_arrived_at
        day = (moment or datetime.now(zone)).astimezone(zone).date()
        return Reference(
            policy=self.policy_on(day),
            context=dialog.context,
            expected_answer=dialog.expected_answer,
        )


class ChecklistVersion(Frozen):
    """A saved, immutable state of a checklist."""

    checklist_id: int
    number: int
    checklist: Checklist
    criterion_ids: dict[str, int]
    note: str = ""
    author: str | None = None
    created_at: datetime


class ChecklistEntry(Frozen):
    """What is known about a checklist apart from its versions."""

    id: int
    name: str
    version: int
    archived: bool
    is_sample: bool
    judge: str | None
    source_ids: tuple[int, ...]
    reviewed_at: datetime
    used_at: datetime | None


@lru_cache(maxsize=32)
def policy_fingerprint(policy: str) -> str:
    return fingerprint(policy)


def language_of(text: str) -> Language:
    # Words, not letters: a Russian question may hold a long English product name.
    russian, english = (len(re.findall(word, text, re.I)) for word in ("[а-яё]+", "[a-z]+"))
    return "ru" if russian and russian * 2 >= english else "en"
