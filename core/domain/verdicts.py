"""What judges and people say about a dialog, and what that means."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from pydantic import Field

from core.domain.base import Frozen, fingerprint
from core.domain.checklists import Answer, Criterion, Reference, Wording, policy_fingerprint
from core.domain.rules.base import Evidence, Finding


class Outcome(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    NOT_APPLICABLE = "not_applicable"
    NOT_JUDGED = "not_judged"


class Quote(Frozen):
    """Words that code has found in the dialog: `messages[message].text[start:end]`."""

    message: int
    start: int
    end: int
    text: str


class ClaimStatus(StrEnum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    UNSUPPORTED = "unsupported"
    CANNOT_BE_CHECKED = "cannot_be_checked"

    @property
    def fails(self) -> bool:
        return self in (ClaimStatus.CONTRADICTED, ClaimStatus.UNSUPPORTED)


class Claim(Frozen):
    text: str
    status: ClaimStatus
    quote: Quote | None = None
    evidence: str = ""


class Remark(StrEnum):
    """How a verdict was reached. Recorded and shown, never keyed."""

    ECONOMY = "economy"
    MASKED = "masked"
    JUDGED_IN_PARTS = "judged_in_parts"
    PASSAGES_ONLY = "passages_only"
    QUOTE_NOT_FOUND = "quote_not_found"
    BY_LANGUAGE_MODEL = "by_language_model"
    BY_ENTAILMENT = "by_entailment"
    # The local judge writes a reason for a failure, and for the rest when someone opens them.
    REASON_NOT_WRITTEN = "reason_not_written"


class Verdict(Frozen):
    """For a fact check, `answer` and `probability` say whether every claim holds."""

    answer: Answer
    reason: str
    quote: Quote | None = None
    probability: float | None = Field(default=None, ge=0, le=1)
    claims: tuple[Claim, ...] = ()
    remarks: tuple[Remark, ...] = ()
    model_version: str = ""
    # A rule may find several messages at fault.
    other_quotes: tuple[Quote, ...] = ()

    @property
    def quotes(self) -> list[Quote]:
        """Its own, and those of the claims that fail."""
        of_claims = (claim.quote for claim in self.claims if claim.status.fails)
        return [quote for quote in (self.quote, *self.other_quotes, *of_claims) if quote]

    def outcome(self, criterion: Criterion) -> Outcome:
        """For a verdict on the criterion's present wording."""
        return outcome_of(self.answer, criterion.passing_verdict)

    def as_worded(self, criterion: Criterion) -> "Verdict":
        """Turns "the claims hold" into "no" for a fact check such as "Does it invent facts?"."""
        if criterion.passing_verdict is criterion.good_answer:
            return self
        probability = None if self.probability is None else 1 - self.probability
        return self.model_copy(update={"answer": self.answer.opposite, "probability": probability})


class Usage(Frozen):
    """`input_tokens` includes the cached ones. `cost` is in US dollars; None when unknown."""

    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            input_tokens=self.input_tokens + other.input_tokens,
            cached_tokens=self.cached_tokens + other.cached_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost=None if self.cost is None or other.cost is None else self.cost + other.cost,
        )


class Fault(StrEnum):
    """Why one result is not judged. Stored as a code, so each reader gets their own language."""

    REFUSED = "refused"
    TOO_LONG = "too_long"
    CUT_BY_SERVER = "cut_by_server"
    UNREADABLE_REPLY = "unreadable_reply"
    RATE_LIMITED = "rate_limited"
    PROVIDER_ERROR = "provider_error"
    NO_ANSWER = "no_answer"
    NO_REFERENCE = "no_reference"
    NO_TIMES = "no_times"
    NEEDS_COUNTING = "needs_counting"
    NEEDS_SUMS = "needs_sums"
    NEEDS_TIMES = "needs_times"
    NEEDS_AUTHORS = "needs_authors"
    NEEDS_COMPARING = "needs_comparing"

    @property
    def is_declined(self) -> bool:
        """The question is beyond the built-in judge, so asking again cannot help."""
        return self.startswith("needs_")


class LabelOrigin(StrEnum):
    CORRECTION = "correction"
    AUDIT = "audit"
    FILE = "file"
    DISPUTE = "dispute"
    CALIBRATION = "calibration"

    @property
    def settles(self) -> bool:
        """Only another settling answer replaces it."""
        return self in (LabelOrigin.DISPUTE, LabelOrigin.CALIBRATION)


class Label(Frozen):
    """A person's answer to the question as it is worded."""

    dialog_number: int
    criterion: str
    answer: Answer
    origin: LabelOrigin
    note: str = ""
    author: str | None = None
    created_at: datetime | None = None


@dataclass(frozen=True)
class Result:
    """One cell of the matrix, whether from the store, a run or a trial.

    With no verdict, fault or finding, the judge has not been asked or has not answered yet.
    """

    criterion: Criterion
    verdict: Verdict | None = None
    fault: Fault | None = None
    fault_detail: str = ""
    label: Label | None = None
    # What a person wrote on the cell, with an answer or without one.
    note: str = ""
    # None for a dialog that is not stored.
    dialog_number: int | None = None
    # Of a stored verdict, which may answer an older wording with another good answer.
    wording: Wording | None = None
    passing_verdict: Answer | None = None
    judged_at: datetime | None = None
    # The verdict's id, if the judging loop found it in the cache.
    cached_id: int | None = None
    # Whether the judging loop asked the judge for it, and what that used.
    asked: bool = False
    usage: Usage = field(default_factory=Usage)
    # Where no judge is asked: what the rule found, or why there is no answer.
    finding: Finding | None = None

    @property
    def is_awaiting_review(self) -> bool:
        return self._rests_on(Evidence.AWAITING_REVIEW) and self.label is None

    @property
    def is_outside(self) -> bool:
        """The criterion is not for this dialog, and no person's answer changes that."""
        return self._rests_on(Evidence.OUTSIDE)

    def _rests_on(self, evidence: Evidence) -> bool:
        return self.finding is not None and self.finding.evidence is evidence

    @property
    def reused(self) -> bool:
        return self.cached_id is not None

    @property
    def outcome(self) -> Outcome:
        """What counts: a person's answer if there is one, else the judge's."""
        if self.label:
            return outcome_of(self.label.answer, self.criterion.good_answer)
        return self.by_judge

    @property
    def by_judge(self) -> Outcome:
        passing = self.passing_verdict or self.criterion.passing_verdict
        return outcome_of(self.verdict.answer, passing) if self.verdict else Outcome.NOT_JUDGED


@dataclass(frozen=True)
class JudgedUnder:
    wording_fingerprint: str
    policy_fingerprint: str
    prompt_version: str
    wording: Wording | None = None


def outcome_of(answer: Answer, passing: Answer) -> Outcome:
    if answer is Answer.NOT_APPLICABLE:
        return Outcome.NOT_APPLICABLE
    return Outcome.PASS if answer is passing else Outcome.FAIL


def verdict_key(
    messages_fingerprint: str,
    wording: Wording,
    reference: Reference,
    judge: str,
    prompt_version: str,
) -> str:
    """Two questions with one key are the same question, and it is paid for once."""
    shown = None
    if wording.sees_reference:
        shown = (policy_fingerprint(reference.policy), reference.context, reference.expected_answer)
    return fingerprint(messages_fingerprint, wording.fingerprint, shown, judge, prompt_version)
