"""The few findings that the Overview, the report's Summary and the digest lead with.

No model is loaded here: a cause is named only once its failures have been read.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from core.analysis.matrix import Matrix, Measure, sources_in
from core.analysis.overview import Overview
from core.analysis.periods import Period
from core.analysis.trends import Point
from core.domain.checklists import Criterion
from core.domain.rules.phrases import NeverSays
from core.insights.causes import commonest_cause, dialogs_with_gaps
from core.insights.changes import ExplainedChange, explain
from core.insights.meaning.vectors import NotEmbeddedError
from core.insights.ratings import rating_finding
from core.insights.topics.listing import rising_sentence, rising_subjects
from core.results.dialogs import StoredRecords
from core.translations import _, formats, ngettext

MOST_FINDINGS = 3

# Fewer chats than this are no pattern.
_FEWEST = 3
# Gaps are found by reading every reply once, which must not hold up a screen.
_MOST_SEARCHED = 10_000


@dataclass(frozen=True)
class RisingSubject:
    sentence: str
    source_id: int
    name: str


@dataclass(frozen=True)
class CostliestFailure:
    sentence: str
    key: str


@dataclass(frozen=True)
class CommonestCause:
    """`period` is None for all time, and `first` is the number of the cause's first dialog."""

    sentence: str
    key: str
    period: Period | None
    first: int


@dataclass(frozen=True)
class KnowledgeGaps:
    sentence: str
    period: Period | None


Finding = ExplainedChange | RisingSubject | CostliestFailure | CommonestCause | KnowledgeGaps


def leading_findings(
    matrix: Matrix, overview: Overview | None, *, with_chat_words: bool = True
) -> list[Finding]:
    """The most pressing of each kind comes before the second of any.

    Topics and causes are named from chats' own words, which may be left out.
    """
    if overview is None or not matrix.viewer.is_member:
        return []
    changes = (
        explain(matrix, *change, names_topics=with_chat_words) for change in real_changes(overview)
    )
    # A trial's dialogs have neither topics nor vectors.
    is_stored = isinstance(matrix.records, StoredRecords)
    kinds: list[Iterable[Finding]] = [
        changes,
        _rising_subjects(matrix, with_chat_words) if is_stored else (),
        _costliest_failure(matrix),
        _commonest_cause(matrix, overview) if is_stored and with_chat_words else (),
        _knowledge_gaps(matrix, overview.weakest_period),
    ]
    firsts = (finding for kind in kinds for finding in islice(kind, 1))
    return list(islice(chain(firsts, *kinds), MOST_FINDINGS))


def real_changes(overview: Overview) -> list[tuple[Measure, Point]]:
    """The latest drops, the deepest first, and then the signals that became more common."""
    # A criterion that drops takes its group and the overall score with it: name the cause.
    drops = [drop for drop in overview.drops if drop[0].criterion] or overview.drops[:1]
    return drops + overview.trend.signal_rises


def most_failed(matrix: Matrix, overview: Overview) -> tuple[Matrix, Criterion] | None:
    """The latest dialogs and the criterion that they fail most, of those that can have causes."""
    latest = _within(matrix, overview.weakest_period)
    counts = {
        criterion.key: int(count)
        for criterion, count in zip(latest.criteria, latest.failures.sum(axis=0), strict=True)
        if count >= _FEWEST and (criterion.rule is None or isinstance(criterion.rule, NeverSays))
    }
    if not counts:
        return None
    return latest, matrix.version.checklist.criterion(max(counts, key=counts.__getitem__))


def _rising_subjects(matrix: Matrix, named: bool) -> Iterator[RisingSubject]:
    for source_id in sources_in(matrix):
        for subject in rising_subjects(matrix.viewer, source_id):
            if np.isin(subject.numbers, matrix.dialogs.numbers).any():
                count = len(subject.numbers)
                nameless = ngettext(
                    "A new subject is rising, in {count} chat.",
                    "A new subject is rising, in {count} chats.",
                    count,
                ).format(count=formats.number(count))
                sentence = rising_sentence(subject) if named else nameless
                yield RisingSubject(sentence, source_id, subject.name)


def _costliest_failure(matrix: Matrix) -> Iterator[CostliestFailure]:
    if found := rating_finding(matrix):
        yield CostliestFailure(*found)


def _commonest_cause(matrix: Matrix, overview: Overview) -> Iterator[CommonestCause]:
    if not (failed := most_failed(matrix, overview)):
        return
    (latest, criterion), period = failed, overview.weakest_period
    with suppress(NotEmbeddedError):
        if (cause := commonest_cause(latest, criterion.key)) and cause.count >= _FEWEST:
            sentence = _(
                "The commonest cause of failing {name} is {cause}, in {share} of its failures "
                "({period})."
            ).format(
                name=formats.quoted(criterion.short_name),
                # A rule's cause is its phrase, which is in quotation marks already.
                cause=cause.title if criterion.rule else formats.quoted(cause.title),
                share=formats.percent(cause.count / cause.examined),
                period=_name_of(period),
            )
            yield CommonestCause(sentence, criterion.key, period, cause.first)


def _knowledge_gaps(matrix: Matrix, period: Period | None) -> Iterator[KnowledgeGaps]:
    latest = _within(matrix, period)
    if len(latest) <= _MOST_SEARCHED and (count := len(dialogs_with_gaps(latest))) >= _FEWEST:
        sentence = ngettext(
            "{count} chat shows something to add to the knowledge base ({period}).",
            "{count} chats show something to add to the knowledge base ({period}).",
            count,
        ).format(count=formats.number(count), period=_name_of(period))
        yield KnowledgeGaps(sentence, period)


def _within(matrix: Matrix, period: Period | None) -> Matrix:
    if period is None:
        return matrix
    dialogs = matrix.dialogs
    return matrix[dialogs.dated & dialogs.within(period.first, period.last, matrix.zone)]


def _name_of(period: Period | None) -> str:
    return period.name if period else _("all time")
