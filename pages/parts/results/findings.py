"""The Overview's sentences, most pressing first. Each leads to the dialogs behind it."""

import streamlit as st

from core.analysis.critical import OPEN, to_do_list
from core.analysis.differences import Change
from core.analysis.matrix import Matrix
from core.analysis.overview import Overview, Standing
from core.translations import _, formats, ngettext
from pages.parts.results.critical_view import waiting_sentence
from pages.parts.results.links import link_to_dialogs, link_to_failures, sentence_link
from pages.parts.results.wording import flag_sentence, signed_points
from pages.parts.scope import Scope

_MOST_OF_A_KIND = 3


def show_score(scope: Scope, overview: Overview) -> None:
    score = overview.score
    latest, target = score.latest.rate, score.measure.target
    step = score.against_previous
    colour = {Change.BETTER: "green", Change.WORSE: "red"}.get(score.change, "gray")
    with st.container(horizontal=True):
        st.metric(
            _("Score"),
            formats.percent(latest.value),
            None if step is None else _("{points} pts").format(points=signed_points(step)),
            delta_color=colour,  # type: ignore[arg-type]
            delta_arrow="off",
            help=_(
                "A dialog's score is its weighted share of passes, or 0 after a critical failure."
            ),
        )
        if target is not None:
            st.metric(_("Target"), formats.percent(target))
        st.metric(_("Dialogs scored"), formats.number(latest.count))
    short = target is not None and (latest.value or 0) < target
    look = (
        ("flag", "orange") if short or score.change is Change.WORSE else ("check_circle", "green")
    )
    link = link_to_dialogs(scope, overview.period.narrow(scope.filter))
    sentence_link(f"{_against_target(score)} {_against_previous(score)}", *look, link)


def show_findings(scope: Scope, matrix: Matrix, overview: Overview | None) -> None:
    if waiting := len(to_do_list(matrix).having(*OPEN)):
        link = link_to_dialogs(scope, scope.filter) | {"view": "critical"}
        sentence_link(waiting_sentence(waiting), "report", "red", link)
    if overview:
        _drops(scope, overview)
        _weakest(scope, overview)
    if unjudged := int(matrix.incomplete.sum()):
        sentence = ngettext(
            "{count} dialog is not fully judged yet.",
            "{count} dialogs are not fully judged yet.",
            unjudged,
        ).format(count=formats.number(unjudged))
        link = link_to_dialogs(scope, scope.filter) | {"outcome": "not_judged"}
        sentence_link(sentence, "hourglass_empty", "gray", link)


def _against_target(score: Standing) -> str:
    value, target = score.latest.rate.value or 0, score.measure.target
    if target is None:
        sentence = _("The score is {score}.")
    elif value >= target:
        sentence = _("The score is {score}, which meets the target of {target}.")
    elif formats.percent(value) == formats.percent(target):
        sentence = _("The score is just short of the target of {target}.")
    else:
        sentence = _("The score is {score}, below the target of {target}.")
    return sentence.format(score=formats.percent(value), target=formats.percent(target))


def _against_previous(score: Standing) -> str:
    if score.previous is None:
        return _("There is no earlier period to compare with yet.")
    if not score.comparable:
        sentence = _("Before ({period}) it was {score}, but the criteria have changed since.")
    else:
        sentence = {
            Change.BETTER: _("Before ({period}) it was {score}: a real rise."),
            Change.WORSE: _("Before ({period}) it was {score}: a real drop."),
            Change.UNCLEAR: _("Before ({period}) it was {score}: no clear change."),
        }[score.change]
    previous = score.previous
    return sentence.format(period=previous.period.name, score=formats.percent(previous.rate.value))


def _drops(scope: Scope, overview: Overview) -> None:
    # A criterion that drops takes its group and the overall score with it: name the cause.
    drops = [drop for drop in overview.drops if drop[0].criterion] or overview.drops[:1]
    for measure, point in drops:
        link = link_to_failures(scope, point.period.narrow(scope.filter), measure)
        sentence_link(flag_sentence(measure, point), "trending_down", "red", link)
    if not drops and overview.score.previous:
        link = link_to_dialogs(scope, scope.filter)
        sentence_link(
            _("Nothing has dropped beyond chance."), "check_circle", "green", link, "trends"
        )


def _weakest(scope: Scope, overview: Overview) -> None:
    period = overview.weakest_period
    wanted = period.narrow(scope.filter) if period else scope.filter
    for measure, rate in overview.weakest[:_MOST_OF_A_KIND]:
        sentence = (
            _("“{name}” passes {rate} of the time: it failed in {failed} of {counted}.")
            if period
            else _("“{name}” passes {rate} over all time: it failed in {failed} of {counted}.")
        ).format(
            name=measure.name,
            rate=formats.percent(rate.value),
            failed=formats.number(rate.count - rate.total),
            counted=formats.number(rate.count),
        )
        sentence_link(sentence, "rule", "orange", link_to_failures(scope, wanted, measure))
