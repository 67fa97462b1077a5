"""The Overview's sentences, most pressing first. Each leads to the dialogs behind it."""

from collections.abc import Iterator, Sequence

import streamlit as st

from core.analysis.matrix import Matrix, signals_of
from core.analysis.overview import LatestRates, Overview
from core.analysis.periods import Period
from core.analysis.rates import Change, Rate
from core.analysis.trends import Point
from core.domain.checklists import Answerer
from core.domain.targets import meets_target
from core.domain.verdicts import Outcome
from core.insights.changes import ExplainedChange, explain
from core.insights.findings import (
    CommonestCause,
    CostliestFailure,
    Finding,
    KnowledgeGaps,
    RisingSubject,
    real_changes,
)
from core.team.ranking import whom_to_coach
from core.team.teams import has_agents
from core.translations import _, formats, ngettext
from pages.parts.results.critical_view import waiting_sentences
from pages.parts.results.grid import Cell
from pages.parts.results.links import Link, link_to_dialogs, link_to_failures, linked, linked_change
from pages.parts.results.wording import dialogs_count, passes_of, shown_difference
from pages.parts.scope import Scope

_WEAKEST = 3


def show_score(overview: Overview) -> None:
    score = overview.score
    latest, target = score.rate, score.measure.target
    flagged = _flagged_over_longer(score)
    difference = flagged.against_earlier if flagged else score.against_previous
    step = shown_difference(difference, target)
    colour = {Change.BETTER: "green", Change.WORSE: "red"}.get(difference.change, "gray")
    with st.container(horizontal=True):
        st.metric(
            _("Score"),
            score.against_previous.shown(target)[1],
            _("{points} pts").format(points=step) if step else None,
            delta_color=colour,  # type: ignore[arg-type]
            delta_arrow="off",
            help=_(
                "A chat's score is its weighted share of passes, or 0 after a critical failure."
            ),
        )
        if target is not None:
            st.metric(_("Target"), formats.exact_percent(target))
        st.metric(_("Chats scored"), formats.number(latest.count))
        if score.overall.count > latest.count:
            st.metric(
                _("All time"),
                formats.percent(score.overall.value, target),
                delta_description=dialogs_count(score.overall.count),
            )


def linked_finding(scope: Scope, finding: Finding) -> Cell:
    sentence = finding.sentence
    match finding:
        case ExplainedChange():
            return linked_change(scope, scope.filter, finding)
        case RisingSubject(source_id=source_id, name=name):
            topics: Link = {"view": "topics", "source": str(source_id), "topic": name}
            return linked(sentence, "new_releases", "signal", topics, "dialogs")
        case CostliestFailure(key=key):
            failures = {"criterion": key, "outcome": Outcome.FAIL.value}
            return linked(sentence, "star", "poor", {**scope.parameters, **failures})
        case CommonestCause(key=key, period=period, first=first):
            opened = {"criterion": key, "dialog": str(first), "cell": key}
            return linked(sentence, "troubleshoot", "poor", _link_to_why(scope, period) | opened)
        case KnowledgeGaps(period=period):
            link = _link_to_why(scope, period) | {"part": "gaps"}
            return linked(sentence, "menu_book", "poor", link)


def _link_to_why(scope: Scope, period: Period | None) -> Link:
    wanted = period.narrow(scope.filter) if period else scope.filter
    return link_to_dialogs(scope, wanted) | {"view": "causes"}


def other_sentences(
    scope: Scope, matrix: Matrix, overview: Overview | None, leading: Sequence[Finding]
) -> list[Cell]:
    """What the leading findings leave unsaid."""
    critical, unjudged = waiting_sentences(scope, matrix), _unjudged(scope, matrix)
    signals = _signals(scope, matrix, overview)
    if overview is None:
        return [*critical, *signals, *unjudged]
    score = [_score(scope, overview)] if overview.has_score else []
    changes = _changes(scope, matrix, overview, leading)
    weak = [*_whom_to_coach(scope, matrix), *_weakest(scope, overview)]
    return [*score, *critical, *changes, *weak, *signals, *unjudged]


def _score(scope: Scope, overview: Overview) -> Cell:
    score = overview.score
    sentence, wanted = _against_target(score), scope.filter
    if period := overview.period:
        sentence, wanted = f"{sentence} {_against_previous(score)}", period.narrow(wanted)
    link = link_to_dialogs(scope, wanted)
    value, target = score.rate.value or 0, score.measure.target
    if score.against_previous.change is Change.WORSE or not meets_target(value, target):
        return linked(sentence, "flag", "poor", link)
    return linked(sentence, "speed", "muted" if target is None else "good", link)


def _against_target(score: LatestRates) -> str:
    value, target = score.rate.value or 0, score.measure.target
    if target is None:
        sentence = _("The score is {score}.")
    elif meets_target(value, target):
        sentence = _("The score is {score}, which meets the target of {target}.")
    else:
        sentence = _("The score is {score}, below the target of {target}.")
    _before, shown = score.against_previous.shown(target)
    return sentence.format(score=shown, target=formats.exact_percent(target))


def _against_previous(score: LatestRates) -> str:
    if score.previous is None:
        return _("There is no earlier period to compare with yet.")
    latest, target = score.latest, score.measure.target
    if flagged := _flagged_over_longer(score):
        before, _after = flagged.against_earlier.shown(target)
        sentence = _verdicts()[flagged.against_earlier.change]
        return sentence.format(period=formats.period(*flagged.baseline), score=before)
    if latest and latest.uneven:
        sentence = _("Before ({period}) it was {score}, but the two are not equally complete.")
    elif latest and latest.retest:
        sentence = _("Before ({period}) it was {score}, but only failures were retested since.")
    elif not score.comparable:
        sentence = _("Before ({period}) it was {score}, but the criteria have changed since.")
    else:
        sentence = _verdicts()[score.against_previous.change]
    shown, _now = formats.percents_apart(score.previous.rate.value, score.rate.value, target)
    return sentence.format(period=score.previous.period.name, score=shown)


def _flagged_over_longer(score: LatestRates) -> Point | None:
    """The chart and the workbook flag it, though the one period before is too few to show it."""
    latest = score.latest
    is_other = latest and latest.flag and latest.flag is not score.against_previous.change
    return latest if is_other else None


def _verdicts() -> dict[Change, str]:
    return {
        Change.BETTER: _("Before ({period}) it was {score}: a real rise."),
        Change.WORSE: _("Before ({period}) it was {score}: a real drop."),
        Change.UNCLEAR: _("Before ({period}) it was {score}: no clear change."),
    }


def _changes(
    scope: Scope, matrix: Matrix, overview: Overview, leading: Sequence[Finding]
) -> Iterator[Cell]:
    said = {finding.measure for finding in leading if isinstance(finding, ExplainedChange)}
    for measure, point in real_changes(overview):
        if measure not in said:
            yield linked_change(scope, scope.filter, explain(matrix, measure, point))
    if (
        not overview.drops
        and overview.score.previous
        and overview.score.against_previous.change is not Change.WORSE
    ):
        link = link_to_dialogs(scope, scope.filter)
        yield linked(
            _("Nothing has dropped beyond chance."), "check_circle", "good", link, "trends"
        )


def _whom_to_coach(scope: Scope, matrix: Matrix) -> Iterator[Cell]:
    if not has_agents(matrix.viewer):
        return
    for one in whom_to_coach(matrix, scope.filter):
        others, own = one.difference.shown(scope.version.checklist.target)
        sentence = _("Talk to {name}: over all time {score}, where colleagues score {others}.")
        sentence = sentence.format(name=one.name, score=own, others=others)
        link = link_to_dialogs(scope, scope.filter) | {"person": one.name}
        yield linked(f"{sentence} {one.advice}".strip(), "support_agent", "poor", link, "agents")


def _weakest(scope: Scope, overview: Overview) -> Iterator[Cell]:
    period = overview.weakest_period
    wanted = period.narrow(scope.filter) if period else scope.filter
    dropped = {measure for measure, _point in overview.drops}
    for measure, rate in overview.weakest[:_WEAKEST]:
        if measure in dropped:
            continue
        sentence = (
            _("“{name}” failed in {failed} of {counted}: a pass rate of {rate}.")
            if period == overview.period
            else _(
                "Over all time, “{name}” failed in {failed} of {counted}: a pass rate of {rate}."
            )
        ).format(
            name=measure.name,
            rate=formats.percent(rate.value, measure.target),
            failed=formats.number(rate.count - rate.total),
            counted=formats.number(rate.count),
        )
        if measure.criterion and measure.criterion.answerer is Answerer.PERSON:
            sentence += " " + _("Only answered chats count.")
        yield linked(sentence, "rule", "poor", link_to_failures(scope, wanted, measure))


def _signals(scope: Scope, matrix: Matrix, overview: Overview | None) -> Iterator[Cell]:
    """Those that were seen but did not rise. With no score, all time is read."""
    period = overview.weakest_period if overview else None
    wanted = period.narrow(scope.filter) if period else scope.filter
    rises = dict(overview.trend.signal_rises) if overview else {}
    for place, measure in enumerate(signals_of(matrix.version.checklist)):
        rate = Rate.of_scores(measure.values(matrix))
        if overview and period:
            rate = overview.signals[place].rate
        if rate.total and measure not in rises:
            sentence = _("The signal “{name}” was seen in {count} ({period}).").format(
                name=measure.name,
                count=passes_of(rate),
                period=period.name if period else _("all time"),
            )
            yield linked(sentence, "sensors", "signal", link_to_dialogs(scope, wanted, measure))


def _unjudged(scope: Scope, matrix: Matrix) -> Iterator[Cell]:
    if count := int(matrix.incomplete.sum()):
        sentence = ngettext(
            "{count} chat is not fully judged yet.",
            "{count} chats are not fully judged yet.",
            count,
        ).format(count=formats.number(count))
        link = link_to_dialogs(scope, scope.filter) | {"outcome": Outcome.NOT_JUDGED.value}
        yield linked(sentence, "hourglass_empty", "muted", link)
    if count := int(matrix.awaiting.any(axis=1).sum()):
        sentence = ngettext(
            "{count} chat is awaiting review.", "{count} chats are awaiting review.", count
        ).format(count=formats.number(count))
        link = link_to_dialogs(scope, scope.filter) | {"view": "waiting"}
        yield linked(sentence, "rate_review", "muted", link, "review")
    for criterion in matrix.criteria:
        if criterion.rule and (count := matrix.tallies[criterion.key].not_judged):
            sentence = ngettext(
                "“{name}” cannot be worked out for {count} chat.",
                "“{name}” cannot be worked out for {count} chats.",
                count,
            ).format(name=criterion.short_name, count=formats.number(count))
            undecided = {"criterion": criterion.key, "outcome": Outcome.NOT_JUDGED.value}
            yield linked(sentence, "help", "muted", {**scope.parameters, **undecided})
