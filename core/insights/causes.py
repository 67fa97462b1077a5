"""A criterion's failures grouped by what went wrong, and the questions that the bot cannot answer.

Counts and quotes come from the store. No judge is asked.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from core.analysis.matrix import Matrix
from core.domain.checklists import About, Criterion
from core.domain.connections import BUILTIN
from core.domain.dialogs import Dialog, Role, StoredDialog
from core.domain.phrases import comparable, phrases_of
from core.domain.rules.base import Evidence
from core.domain.rules.phrases import NeverSays
from core.domain.verdicts import Outcome, Quote, Remark, Result
from core.insights.meaning.grouping import centred, find_groups, likeness_to_the_rest, unit_length
from core.insights.meaning.naming import typical_sentences
from core.insights.meaning.vectors import NotEmbeddedError, embed, require_embedded, stored_vectors
from core.insights.meaning.words import customers_request, subject_words
from core.judges.writer import clipped
from core.results.loader import Results, results_in
from core.results.rules import settled_answers
from core.store import answer_codes, embeddings, revisions
from core.translations import _, current_language, formats

MOST_EXAMINED = 300

_FEWEST_TO_GROUP = 6
_MOST_CAUSES, _MOST_GAPS = 6, 15
_LEAST_LIKENESS = 0.1
_MOST_QUOTES = 3
_CAUSES_KEPT = 16
_LONGEST_QUOTE = 400
# Failures of one criterion are much alike. Taking all of that away would leave only noise where
# they have a single cause.
_SHARED = 0.9
# Knuth's multiplier, which puts numbers in an order that has nothing to do with them.
_SCATTER = 2654435761
_MEASURED = (Evidence.FIRST_REPLY, Evidence.LONGEST_WAIT, Evidence.COUNT)
_STOCK_REASONS = {Remark.BY_ENTAILMENT, Remark.REASON_NOT_WRITTEN}
_ABOUT_ANSWERING = re.compile(
    r"\banswer\w*\b.*\b(question|ask)|\b(dodg|evad|unanswered)|\b(отве[тч]\w*\b.*\bвопрос|уклон)",
    re.IGNORECASE,
)
_DOES_NOT_KNOW = (
    *("I don't know", "I do not know", "I'm not sure", "I am not sure", "I can't answer"),
    *("don't have information", "don't have that information", "do not have information"),
    *("don't have any information", "no information about", "couldn't find an answer"),
    *("unable to answer", "не знаю", "нет информации", "не могу ответить", "не наш* ответ*"),
    *("не располагаю", "нет данных"),
)


@dataclass(frozen=True)
class Failure:
    """`subject` is what it is grouped by. `quote` has been found in the dialog as it is now."""

    dialog: StoredDialog
    key: str
    reason: str
    quote: Quote | None
    subject: str


@dataclass(frozen=True)
class Group:
    """The most typical failure comes first."""

    title: str
    failures: list[Failure]
    advice: str = ""
    is_the_rest: bool = False

    @property
    def quotes(self) -> list[tuple[StoredDialog, str]]:
        """A few different ones."""
        found: dict[str, StoredDialog] = {}
        for failure in self.failures:
            if failure.quote:
                found.setdefault(failure.quote.text, failure.dialog)
        return [(d, clipped(text, _LONGEST_QUOTE)) for text, d in found.items()][:_MOST_QUOTES]


@dataclass(frozen=True)
class Grouped:
    """The largest group comes first. They hold a random part of `total`, if that is large."""

    groups: list[Group]
    total: int

    @property
    def examined(self) -> int:
        return sum(len(group.failures) for group in self.groups)

    @property
    def sample_sentence(self) -> str:
        words = _("The counts are for a random {some} of {total}.")
        counts = {"some": formats.number(self.examined), "total": formats.number(self.total)}
        return words.format(**counts) if self.examined < self.total else ""

    def count_of(self, group: Group) -> str:
        return _("{count} of {total}").format(count=len(group.failures), total=self.examined)


@dataclass(frozen=True)
class Cause:
    """`first` is the lowest of its dialogs' numbers."""

    title: str
    count: int
    examined: int
    first: int


_commonest: dict[object, Cause | None] = {}


def commonest_cause(matrix: Matrix, key: str) -> Cause | None:
    """The largest group of `causes_of`. It loads no model, and raises NotEmbeddedError instead."""
    matrix.viewer.require_member()
    if not (matrix.version.checklist.criterion(key).rule or embeddings.has_any()):
        raise NotEmbeddedError
    failed = matrix.dialogs.numbers[matrix.failures[:, matrix.column(key)]]
    stamp = revisions.stamp(revisions.DIALOGS, revisions.RESULTS)
    wording = matrix.version.criterion_ids[key], matrix.version.number, matrix.judge
    asked = stamp, wording, current_language(), hash(failed.tobytes())
    with suppress(KeyError):
        return _commonest[asked]
    grouped, cause = causes_of(matrix, key, may_embed=False), None
    if grouped.groups and not (group := grouped.groups[0]).is_the_rest:
        first = min(failure.dialog.number for failure in group.failures)
        cause = Cause(group.title, len(group.failures), grouped.examined, first)
    if len(_commonest) >= _CAUSES_KEPT:
        _commonest.clear()
    _commonest[asked] = cause
    return cause


def causes_of(matrix: Matrix, key: str, *, may_embed: bool = True) -> Grouped:
    criterion = matrix.version.checklist.criterion(key)
    failed = matrix.dialogs.numbers[matrix.failures[:, matrix.column(key)]].tolist()
    found = _with_results(matrix, failed)
    failures = [_failure(dialog, results[key], matrix.judge) for dialog, results in found]
    if not criterion.rule:
        purpose = f"cause {matrix.version.criterion_ids[key]} {matrix.judge}"
        return Grouped(_by_meaning(purpose, failures, _MOST_CAUSES, may_embed), len(failed))
    alike: dict[str, list[Failure]] = defaultdict(list)
    for failure in failures:
        alike[comparable(failure.subject)].append(failure)
    groups = [Group(own[0].subject, own) for own in alike.values()]
    return Grouped(sorted(groups, key=lambda group: -len(group.failures)), len(failed))


def knowledge_gaps(matrix: Matrix) -> Grouped:
    """The questions behind failed fact checks, dodged questions and the bot's "I don't know"."""
    keys = [c.key for c in matrix.criteria if _is_about_knowing(c)]
    numbers = dialogs_with_gaps(matrix)
    failures = []
    for dialog, results in _with_results(matrix, numbers):
        failed = [results[key] for key in keys if results[key].outcome is Outcome.FAIL]
        reply = _not_knowing(dialog) or _failure(dialog, failed[0], matrix.judge).quote
        question = _question_before(dialog, reply)
        failures.append(
            Failure(dialog, failed[0].criterion.key if failed else "", "", reply, question)
        )
    return Grouped(_by_meaning("question", failures, _MOST_GAPS), len(numbers))


def dialogs_with_gaps(matrix: Matrix) -> list[int]:
    columns = np.array(list(map(_is_about_knowing, matrix.criteria)), dtype=bool)
    rule = NeverSays(never_says=_DOES_NOT_KNOW)
    admits = Criterion(key="admits", question="?", about=About.BOT, rule=rule)
    answers = settled_answers([admits], matrix.records, matrix.dialogs)[admits.key]
    rows = (matrix.failures & columns).any(axis=1) | (answers == answer_codes.NO)
    return list(matrix.dialogs.numbers[rows].tolist())


def _with_results(matrix: Matrix, numbers: list[int]) -> list[tuple[StoredDialog, Results]]:
    # A dialog keeps its place in the draw as others arrive, so few are read anew.
    drawn = sorted(numbers, key=lambda number: number * _SCATTER % 2**32)[:MOST_EXAMINED]
    dialogs = list(matrix.records.load_dialogs(sorted(drawn)))
    return list(zip(dialogs, results_in(matrix, [d.number for d in dialogs]), strict=True))


def _failure(dialog: StoredDialog, result: Result, judge: str) -> Failure:
    verdict, key = result.verdict, result.criterion.key
    # Where a person overruled the judge, its reason and quote argue for a pass.
    if verdict is None or result.by_judge is not Outcome.FAIL:
        subject = result.note or (_("Answered by a person.") if result.criterion.rule else "")
        return Failure(dialog, key, result.note, None, subject or customers_request(dialog))
    quote = next((quote for quote in verdict.quotes if _is_in(dialog, quote)), None)
    if result.finding:
        return Failure(dialog, key, verdict.reason, quote, _kind_of_breach(result, quote))
    is_stock = judge == BUILTIN or _STOCK_REASONS.intersection(verdict.remarks)
    reason = " ".join(filter(None, ["" if is_stock else verdict.reason, result.note]))
    # A bare "No, thanks" says nothing of what went wrong.
    quoted = quote.text if quote and subject_words(quote.text) else ""
    subject = f"{reason} {quoted}".strip()
    return Failure(dialog, key, reason, quote, subject or customers_request(dialog))


def _kind_of_breach(result: Result, quote: Quote | None) -> str:
    assert result.finding and result.verdict
    if result.finding.evidence is Evidence.PHRASE and quote:
        return formats.quoted(quote.text)
    is_measured = result.finding.evidence in _MEASURED
    return _("Over the limit") if is_measured else result.verdict.reason


def _by_meaning(
    purpose: str, failures: Sequence[Failure], most: int, may_embed: bool = True
) -> list[Group]:
    having = {f.dialog.number: f for f in failures if f.subject}
    if len(having) < _FEWEST_TO_GROUP:
        return [Group(_("Too few to group"), list(failures), is_the_rest=True)] if failures else []
    subjects = {number: failure.subject for number, failure in having.items()}
    (embed if may_embed else require_embedded)(purpose, subjects)
    numbers, vectors = stored_vectors(purpose, having)
    vectors = centred(vectors, vectors.mean(axis=0) * _SHARED)
    places, alike = find_groups(vectors, most), []
    for rows in (np.flatnonzero(places == place) for place in np.unique(places)):
        # Among few failures centring pushes all apart, so what counts is being nearer to one's own.
        others = unit_length(np.delete(vectors, rows, axis=0).sum(axis=0))
        likeness = likeness_to_the_rest(vectors[rows]) - vectors[rows] @ others
        typical = rows[np.argsort(-likeness, kind="stable")][: (likeness > _LEAST_LIKENESS).sum()]
        if len(typical) > 1:
            alike.append([having[numbers[row]] for row in typical])
    alike.sort(key=len, reverse=True)
    names = typical_sentences([[failure.subject for failure in own] for own in alike])
    grouped = {failure.dialog.number for own in alike for failure in own}
    rest = [failure for failure in failures if failure.dialog.number not in grouped]
    return [
        *map(Group, names, alike),
        *([Group(_("Other"), rest, is_the_rest=True)] if rest else []),
    ]


def _is_in(dialog: StoredDialog, quote: Quote) -> bool:
    return any(quote.text in message.text for message in dialog.messages[quote.message :][:1])


def _is_about_knowing(criterion: Criterion) -> bool:
    is_asked = criterion.check_facts or _ABOUT_ANSWERING.search(criterion.question)
    return bool(is_asked) and not (criterion.rule or criterion.signal)


def _not_knowing(dialog: StoredDialog) -> Quote | None:
    for place, message in enumerate(dialog.messages):
        if message.role is Role.BOT and phrases_of(_DOES_NOT_KNOW).find(message.text):
            return Quote(message=place, start=0, end=len(message.text), text=message.text)
    return None


def _question_before(dialog: StoredDialog, reply: Quote | None) -> str:
    """The customer's last words with a subject before the reply, or else their first."""
    for message in reversed(dialog.messages[: reply.message + 1] if reply else ()):
        if asked := customers_request(Dialog(messages=(message,))):
            return asked
    return customers_request(dialog)
