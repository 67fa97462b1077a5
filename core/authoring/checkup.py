"""Advice on criteria that are likely to give vague or misleading verdicts. It forbids nothing."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import Enum, auto
from functools import lru_cache

from core.analysis import figures
from core.analysis.figures import Tally
from core.authoring import phrasing
from core.authoring.fields import StoredDialogs
from core.authoring.rule_edits import changes_for, offered_rule
from core.authoring.rule_texts import rule_sentence
from core.domain.base import RefusedError
from core.domain.checklists import Answer, ChecklistEntry, ChecklistVersion, Criterion, Language
from core.domain.declining import why_declined
from core.domain.dialogs import Role
from core.domain.fields import ComputedField, Handling
from core.domain.filters import DialogFilter
from core.domain.rules.waits import WaitRule
from core.judges.connections import default_judge, open_judge
from core.results.dialogs import default_sources, list_sources
from core.results.loader import load_matrix
from core.results.rules import UnknownFieldError, require_fields
from core.rights import Viewer
from core.translations import _, current_language, formats
from core.translations.vocabulary import answer_name, fault_cause

# Fewer dialogs than this say little about a criterion.
_ENOUGH_DIALOGS = 20
_ENOUGH_COUNTED = 10
STALE_AFTER_DAYS = 90
_OTHER = {Role.AGENT: Role.BOT, Role.BOT: Role.AGENT}
_HANDLED_WITHOUT = {Role.AGENT: Handling.BOT_ONLY, Role.BOT: Handling.AGENT_ONLY}


class Flaw(Enum):
    IS_A_RULE = auto()
    RULE_DIFFERS = auto()
    UNKNOWN_FIELD = auto()
    FAILS_OTHERS_DIALOGS = auto()
    DECLINED = auto()
    NOT_YES_OR_NO = auto()
    TWO_IN_ONE = auto()
    VAGUE = auto()
    REVERSED = auto()
    IS_A_SIGNAL = auto()
    NEAR_DUPLICATE = auto()
    BLIND_TO_REFERENCE = auto()
    SELDOM_APPLIES = auto()
    NEARLY_ALWAYS_FAILS = auto()


@dataclass(frozen=True)
class Hint:
    flaw: Flaw
    headline: str
    advice: str
    # Where one change of properties cures it: that change, and what to call it.
    fix: dict[str, object] = field(default_factory=dict)
    fix_name: str = ""


def check_up(
    criteria: Sequence[Criterion],
    judges: Collection[str] = (),
    dialogs: StoredDialogs | None = None,
) -> dict[str, list[Hint]]:
    """By key, for these judges. Of two near-duplicates, the later one gets the hint."""
    return {
        criterion.key: [
            *_answering_hints(criterion, judges, dialogs),
            *(_dialog_hints(criterion, dialogs) if dialogs is not None else ()),
            *_duplicate_hints(criterion, criteria[:place]),
        ]
        for place, criterion in enumerate(criteria)
    }


def judge_in_effect(remembered: str | None) -> str:
    """The one that a run would be offered: the remembered judge only while it is still set up."""
    try:
        judge = open_judge(remembered or "")
    except RefusedError:
        return default_judge()
    return remembered if remembered and getattr(judge, "has_key", True) else default_judge()


def current_tallies(
    viewer: Viewer, entry: ChecklistEntry, version: ChecklistVersion
) -> dict[str, Tally]:
    """What the usual judge found, leaving out results from older wordings."""
    if not entry.judge:
        return {}
    sources = default_sources([one for one in list_sources(viewer) if one.id in entry.source_ids])
    matrix = load_matrix(
        viewer, version, entry.judge, DialogFilter(source_ids=tuple(s.id for s in sources))
    )
    return {
        criterion.key: figures.tally(matrix.outcomes[~matrix.outdated[:, column], column])
        for column, criterion in enumerate(matrix.criteria)
    }


def result_hints(tally: Tally, criterion: Criterion | None = None) -> list[Hint]:
    """A rule shows its own count, a signal cannot fail, and `only_for` leaves most dialogs out."""
    hints: list[Hint] = []
    if criterion and (criterion.rule or criterion.signal):
        return hints
    is_narrowed = criterion and criterion.only_for
    judged = tally.counted + tally.not_applicable
    if judged >= _ENOUGH_DIALOGS and tally.counted <= 0.05 * judged and not is_narrowed:
        advice = _(
            "It applied to {count} of {total} chats. Check whom it is about and when it "
            "applies; if the case is just rare, leave it."
        ).format(count=formats.number(tally.counted), total=formats.number(judged))
        hints.append(Hint(Flaw.SELDOM_APPLIES, _("Almost never applies"), advice))
    if tally.counted >= _ENOUGH_COUNTED and tally.failed >= 0.9 * tally.counted:
        advice = _(
            "It failed in {count} of {total} chats. Read a few of them: the good answer may be "
            "reversed, or the question may need a condition."
        ).format(count=formats.number(tally.failed), total=formats.number(tally.counted))
        hints.append(Hint(Flaw.NEARLY_ALWAYS_FAILS, _("Fails nearly always"), advice))
    return hints


def days_since_review(entry: ChecklistEntry) -> int:
    return (datetime.now(UTC) - entry.reviewed_at).days


def is_stale(entry: ChecklistEntry) -> bool:
    in_use = not (entry.archived or entry.is_sample)
    return in_use and days_since_review(entry) >= STALE_AFTER_DAYS


def _answering_hints(
    criterion: Criterion, judges: Collection[str], dialogs: StoredDialogs | None
) -> list[Hint]:
    """Where a rule surely does the job, advice on wording it for a judge is beside the point."""
    if (offer := offered_rule(criterion, dialogs)) is None:
        return _asking_hints(criterion, judges)
    rule, changes = rule_sentence(offer.rule), changes_for(offer, criterion)
    if criterion.rule:
        advice = _("The question reads as another rule: {rule}.").format(rule=rule)
        headline = _("Question and rule differ")
        return [Hint(Flaw.RULE_DIFFERS, headline, advice, changes, _("Follow the question"))]
    if offer.unchecked:
        advice = _("{rule}. The rule would replace the question, and would not check “{words}”.")
        advice = advice.format(rule=rule, words=", ".join(offer.unchecked))
        hint = Hint(Flaw.IS_A_RULE, _("Perhaps an exact rule"), advice, changes, _("Use the rule"))
        return [hint, *_asking_hints(criterion, judges)]
    advice = _("{rule}. A rule answers this at once, exactly and free.").format(rule=rule)
    return [Hint(Flaw.IS_A_RULE, _("Can be an exact rule"), advice, changes, _("Use the rule"))]


def _asking_hints(criterion: Criterion, judges: Collection[str]) -> list[Hint]:
    """A rule does not read its question, so the wording does not matter."""
    faults = (why_declined(judge, criterion) for judge in judges if criterion.needs_judge)
    return [
        *(Hint(Flaw.DECLINED, _("Will not be judged"), fault_cause(f)) for f in faults if f),
        *(() if criterion.rule else _wording_hints(criterion, current_language())),
    ]


def _dialog_hints(criterion: Criterion, dialogs: StoredDialogs) -> Iterator[Hint]:
    if criterion.fields_read and (fields := dialogs.known_fields) is not None:
        try:
            require_fields([criterion], fields)
        except UnknownFieldError as error:
            yield Hint(Flaw.UNKNOWN_FIELD, _("Unknown field"), str(error))
    role = criterion.about.role
    if (
        isinstance(criterion.rule, WaitRule)
        and role in _HANDLED_WITHOUT
        and ComputedField.HANDLING not in criterion.only_for
        and (dialogs.usual.speaks(_OTHER[role]) & ~dialogs.usual.speaks(role)).any()
    ):
        advice = (
            _("Chats that the bot handled alone fail, since no agent replies in them.")
            if role is Role.AGENT
            else _("Chats that an agent handled alone fail, since the bot never replies in them.")
        )
        others = tuple(one.value for one in Handling if one is not _HANDLED_WITHOUT[role])
        only_for = {**criterion.only_for, ComputedField.HANDLING.value: others}
        fix: dict[str, object] = {"only_for": only_for}
        yield Hint(Flaw.FAILS_OTHERS_DIALOGS, _("May be unfair"), advice, fix, _("Leave them out"))


@lru_cache(maxsize=1024)
def _wording_hints(criterion: Criterion, language: Language) -> tuple[Hint, ...]:
    return (*_question_hints(criterion), *_setting_hints(criterion))


def _question_hints(criterion: Criterion) -> Iterator[Hint]:
    if not phrasing.is_yes_or_no(criterion.question):
        advice = _(
            "The judge can only say yes or no. Ask about one thing that either happened or did "
            "not, such as “Does the bot greet the customer?”"
        )
        yield Hint(Flaw.NOT_YES_OR_NO, _("Not a yes/no question"), advice)
    if phrasing.asks_two_things(criterion.question):
        advice = _("If it fails, you will not know which half did. Make a criterion of each.")
        yield Hint(Flaw.TWO_IN_ONE, _("Two questions in one"), advice)
    if not criterion.guidance and (words := phrasing.vague_words(criterion.question)):
        advice = _(
            "People understand “{words}” differently, and so do judges. Name what you would see "
            "in the chat, or explain it in the guidance."
        ).format(words=", ".join(words))
        yield Hint(Flaw.VAGUE, _("Vague words"), advice)


def _setting_hints(criterion: Criterion) -> Iterator[Hint]:
    likely = None if criterion.signal else phrasing.likely_good_answer(criterion.question)
    is_reversed = likely is criterion.good_answer.opposite and phrasing.is_yes_or_no(
        criterion.question
    )
    if is_reversed and likely is Answer.NO and phrasing.is_customers_doing(criterion.question):
        advice = _(
            "“Yes” now counts as a pass. A signal counts such chats and blames nobody; "
            "to score them, make “No” the good answer."
        )
        yield Hint(
            Flaw.IS_A_SIGNAL, _("Perhaps a signal"), advice, {"signal": True}, _("Make it a signal")
        )
    elif likely and is_reversed:
        advice = (
            _("The question seems to describe a fault, yet “Yes” counts as a pass.")
            if likely is Answer.NO
            else _("The question seems to describe what you want, yet “Yes” counts as a failure.")
        )
        name = _("Make “{answer}” the good answer").format(answer=answer_name(likely))
        yield Hint(
            Flaw.REVERSED, _("Good answer looks reversed"), advice, {"good_answer": likely}, name
        )
    is_blind = criterion.needs_judge and not criterion.sees_reference
    if is_blind and phrasing.mentions_reference(criterion.question):
        advice = _("The question mentions a document that the judge is not shown.")
        fix: dict[str, object] = {"uses_reference": True}
        headline = _("Cannot see the reference")
        yield Hint(Flaw.BLIND_TO_REFERENCE, headline, advice, fix, _("Show it the reference"))


def _duplicate_hints(criterion: Criterion, earlier: Sequence[Criterion]) -> Iterator[Hint]:
    for number, other in enumerate(earlier, 1):
        if _ask_the_same(criterion, other):
            advice = _(
                "It is very like number {number}, “{question}” One fault would be counted, "
                "and paid for, twice."
            ).format(number=number, question=other.question)
            yield Hint(Flaw.NEAR_DUPLICATE, _("Near-duplicate"), advice)
            return


def _ask_the_same(one: Criterion, other: Criterion) -> bool:
    if one.about is not other.about and one.about.role and other.about.role:
        return False
    shared = one.only_for.keys() & other.only_for.keys()
    if any(set(one.only_for[name]).isdisjoint(other.only_for[name]) for name in shared):
        return False
    if one.rule and other.rule:
        return (one.rule, one.about) == (other.rule, other.about)
    conditions = (one.applies_when, other.applies_when)
    return phrasing.nearly_same(one.question, other.question) and (
        not all(conditions) or phrasing.nearly_same(*conditions)
    )
