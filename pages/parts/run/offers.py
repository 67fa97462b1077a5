"""The button, with its price, that stands wherever results are missing."""

from collections.abc import Sequence

import streamlit as st

from core.analysis.matrix import Matrix
from core.domain.base import RefusedError
from core.domain.dialogs import Source
from core.domain.filters import DialogFilter
from core.domain.runs import RunRequest
from core.judges.connections import judge_title, last_used
from core.judges.no_judge import NO_JUDGE
from core.runs.control import unfinished_runs, usual_requests, with_usual_limits
from core.runs.plans import Plan, plan_run
from core.translations import _
from pages.parts.feedback import refusals_shown
from pages.parts.judges import warn_of_declined
from pages.parts.navigation import link_to
from pages.parts.run.options import show_options
from pages.parts.run.proposal import propose_for_source
from pages.parts.run.start import judging_label, open_run_box, start_and_show, view_of
from pages.parts.text import plain
from pages.parts.viewer import current_viewer


def offer_missing(matrix: Matrix, wanted: DialogFilter) -> None:
    """Draws nothing while the chats in view have all their results, or a run is at it."""
    viewer, checklist_id = current_viewer(), matrix.version.checklist_id
    if not (matrix.missing | matrix.outdated).any() or unfinished_runs(viewer, checklist_id):
        return
    judge = last_used(matrix.judge, checklist_id)
    request = with_usual_limits(RunRequest(checklist_id=checklist_id, judge=judge, dialogs=wanted))
    try:
        plan = plan_run(viewer, request, loaded=matrix)
    except RefusedError:
        # The judge is gone, and the box offers another.
        _choices_button(request, _("Judge what is missing"))
        return
    if plan.has_work:
        _offer([plan])


def offer_runs(source: Source) -> None:
    """After chats have come in: the source's usual checklists, or else a first one."""
    viewer, plans = current_viewer(), []
    if not (requests := usual_requests(viewer, source.id)):
        propose_for_source(source)
        return
    for request in requests:
        with refusals_shown():
            plans.append(plan_run(viewer, request))
    if due := [plan for plan in plans if plan.has_work]:
        for plan in due:
            names = f"{plan.matrix.version.checklist.name} · {judge_title(plan.request.judge)}"
            st.markdown(f"**{plain(names)}**")
            for warning in plan.warnings:
                st.warning(plain(warning), icon=":material/warning:")
        _offer(due)
        return
    for plan in plans:
        warn_of_declined(plan.judge.name, plan.matrix.criteria)
    with st.container(horizontal=True, vertical_alignment="center"):
        if plans:
            link_to("results", _("See results"), "grid_on", **_view(plans[0]))
        if not plans or plans[0].request.judge != NO_JUDGE:
            _choices_button(requests[0], _("Other choices"))


def _offer(plans: Sequence[Plan]) -> None:
    count = max(int(plan.missing.any(axis=1).sum()) for plan in plans)
    costs = [plan.cost for plan in plans if plan.cost is not None]
    cost = sum(costs) if len(costs) == len(plans) else None
    label = judging_label(count, cost, sum(plan.seconds for plan in plans))
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button(
            plain(label), type="primary", icon=":material/play_arrow:", key="judge_missing"
        )
        for plan in plans:
            show_options(plan.request)
        _choices_button(plans[0].request, _("Other choices"))
    if pressed:
        with refusals_shown():
            start_and_show(*(plan.request for plan in plans))


def _choices_button(request: RunRequest, label: str) -> None:
    st.button(
        label,
        type="tertiary",
        icon=":material/tune:",
        key="run_choices",
        on_click=open_run_box,
        args=(request.checklist_id, request.judge, request.dialogs),
    )


def _view(plan: Plan) -> dict[str, str]:
    return view_of(plan.request, plan.judge.name)
