"""Choosing what to run, what it would cost, and the button that starts it."""

from typing import Any

import streamlit as st

from core.authoring.saved import load_version
from core.domain.checklists import Checklist, ChecklistEntry
from core.domain.connections import BUILTIN
from core.domain.dialogs import Source
from core.domain.filters import DialogFilter
from core.domain.runs import RunRequest, Sample
from core.judges.hosted.judge import HostedJudge
from core.results.dialogs import default_sources
from core.runs import status
from core.runs.plans import Plan, dialog_in, previews_of
from core.translations import _, formats
from core.trust.bias import same_family_warning
from pages.parts.checklists.editor import unsaved_reminder
from pages.parts.feedback import refusals_shown
from pages.parts.filters import pick_filter
from pages.parts.judges import pick_judge
from pages.parts.navigation import go_to, link_to
from pages.parts.run.start import start_and_show, view_of
from pages.parts.scope import ALL_LIVE, pick_remembered, source_label
from pages.parts.text import plain
from pages.parts.viewer import current_viewer


def pick_request(entries: list[ChecklistEntry], sources: list[Source]) -> RunRequest:
    first, second, third = st.columns(3)
    with first:
        entry = _pick_checklist(entries)
    with second:
        source_ids = _pick_sources(entry, sources)
    below, linked = st.container(), st.query_params.get("judge")
    with third:
        judge = pick_judge(
            f"run_judge_{entry.id}_{linked}", linked or entry.judge, note_place=below
        )
    unsaved_reminder(entry.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        dialogs = pick_filter(DialogFilter(source_ids=source_ids))
    return RunRequest(checklist_id=entry.id, judge=judge, dialogs=dialogs)


def pick_options(request: RunRequest) -> RunRequest:
    if st.session_state.pop("run_just_started", False):
        # Open folds would keep the new run's card scrolled out of sight.
        st.session_state.update(run_options=False, run_preview=False, run_fresh=False)
    title = _("Sample, budget and other options")
    with st.expander(title, icon=":material/tune:", key="run_options", on_change="rerun"):
        checklist = load_version(current_viewer(), request.checklist_id).checklist
        left, right = st.columns(2, gap="large")
        with left:
            options: dict[str, Any] = {"sample": _pick_sample(checklist)}
            options["criteria"] = _pick_criteria(checklist)
            options["fresh"] = st.checkbox(
                _("Ask again for verdicts that are already stored"),
                key="run_fresh",
                help=_("Normally only missing verdicts are asked for, so nothing is paid twice."),
            )
        with right:
            if request.judge == BUILTIN:
                st.caption(_("The built-in judge needs no budget, and sends nothing anywhere."))
            else:
                options |= _pick_hosted_options()
    return request.model_copy(update=options)


def show_plan(plan: Plan, *, is_next_step: bool) -> None:
    if not plan.matrix.criteria:
        st.info(_("This checklist has no criteria yet; add one first."))
        _link_to_checklist(plan)
        return
    if not plan.dialogs:
        st.info(_("No dialogs fit this choice; widen it or upload some."))
        return
    for warning in plan.warnings:
        st.warning(plain(warning), icon=":material/warning:")
    if plan.warnings:
        _link_to_checklist(plan)
    if not plan.has_work:
        _show_nothing_to_do(plan, is_next_step)
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        st.metric(_("Dialogs"), formats.number(plan.dialogs))
        st.metric(_("Verdicts to ask for"), formats.number(plan.needed))
        st.metric(
            _("Verdicts reused"),
            formats.number(plan.reused),
            help=_("They are already stored, so they cost nothing."),
        )
        st.metric(_("Price"), plain(status.price_words(plan.cost)))
        st.metric(_("Time"), plain(status.time_words(plan.seconds)))
    _show_money_notes(plan)
    if bias := same_family_warning(plan.matrix):
        st.info(plain(bias), icon=":material/balance:")
    if st.button(
        _("Start the run"),
        type="primary" if is_next_step else "secondary",
        icon=":material/play_arrow:",
        key="run_start",
    ):
        with refusals_shown():
            start_and_show(plan.request)


def show_what_is_sent(plan: Plan) -> None:
    if not (isinstance(plan.judge, HostedJudge) and plan.dialogs):
        return
    fold = st.expander(
        _("What the judge will be sent"),
        icon=":material/visibility:",
        key="run_preview",
        on_change="rerun",
    )
    if not fold.open:
        return
    with fold:
        previews = previews_of(plan, plan.judge)
        if not previews:
            st.caption(_("Nothing will be sent."))
            return
        if not plan.request.mask:
            st.warning(_("Names and other personal details will be sent as they are."))
        place = st.selectbox(
            _("Dialog"), range(len(previews)), format_func=lambda n: previews[n].title, width=300
        )
        dialog_tab, request_tab = st.tabs([_("Dialog"), _("The whole request")])
        for text in previews[place].requests:
            dialog_tab.code(dialog_in(text), language=None, wrap_lines=True)
            request_tab.code(text, language=None, wrap_lines=True, height=420)


def _pick_checklist(entries: list[ChecklistEntry]) -> ChecklistEntry:
    by_id = {str(entry.id): entry for entry in sorted(entries, key=lambda e: e.is_sample)}
    names = {number: entry.name for number, entry in by_id.items()}
    return by_id[pick_remembered(_("Checklist"), "checklist", names)]


def _pick_sources(entry: ChecklistEntry, sources: list[Source]) -> tuple[int, ...]:
    live = default_sources(sources)
    usual = default_sources([source for source in sources if source.id in entry.source_ids])
    groups = {str(source.id): [source] for source in [*usual, *live, *sources]}
    names = {key: source_label(group[0]) for key, group in groups.items()}
    if len(live) > 1:
        groups[ALL_LIVE], names[ALL_LIVE] = live, _("All live sources")
    chosen = pick_remembered(_("Dialogs from"), "source", names)
    return tuple(source.id for source in groups[chosen])


def _pick_sample(checklist: Checklist) -> Sample | None:
    ways = {"all": _("All"), "count": _("A number of them"), "share": _("A share of them")}
    way = st.radio(
        _("Dialogs to judge"),
        list(ways),
        format_func=ways.__getitem__,
        horizontal=True,
        key="run_sampling",
        help=_("A sample is drawn at random, evenly over time. Reports say that it is a sample."),
    )
    if way == "all":
        return None
    with st.container(horizontal=True):
        size: dict[str, Any]
        if way == "count":
            size = {"count": st.number_input(_("How many"), 1, 10**9, 200, 50, key="run_count")}
        else:
            size = {"share": st.number_input(_("Per cent"), 1, 100, 10, 5, key="run_share") / 100}
        draw = st.number_input(
            _("Draw number"),
            1,
            10**9,
            key="run_draw",
            help=_("The same number picks the same dialogs; another number picks others."),
        )
    on_all = any(criterion.critical for criterion in checklist.criteria) and st.checkbox(
        _("Still check critical criteria on every dialog"),
        value=True,
        key="run_critical",
        help=_("The costly failures are the rare ones, and a sample may miss them."),
    )
    return Sample(**size, seed=draw - 1, critical_on_all=on_all)


def _pick_criteria(checklist: Checklist) -> tuple[str, ...] | None:
    names = {criterion.key: criterion.short_name for criterion in checklist.criteria}
    keys = st.multiselect(
        _("Criteria"),
        list(names),
        format_func=names.__getitem__,
        placeholder=_("All criteria"),
        key=f"run_criteria_{checklist.name}",
    )
    return tuple(keys) or None


def _pick_hosted_options() -> dict[str, Any]:
    budget = st.number_input(
        _("Budget, US dollars"),
        min_value=0.01,
        value=None,
        step=1.0,
        placeholder=_("No limit"),
        key="run_budget",
        help=_("The run pauses before it would spend more."),
    )
    economy = st.checkbox(
        _("Economy mode"),
        key="run_economy",
        help=_(
            "Asks all of a dialog's criteria in one request. It is several times cheaper, but one "
            "answer may sway the next."
        ),
    )
    mask = st.checkbox(
        _("Hide personal details from the judge"),
        value=True,
        key="run_mask",
        help=_(
            "Names, addresses, and phone, card and document numbers are replaced with "
            "placeholders. Prices, dates and order numbers stay."
        ),
    )
    return {"budget": budget, "economy": economy, "mask": mask}


def _show_nothing_to_do(plan: Plan, is_next_step: bool) -> None:
    if not plan.warnings:
        st.success(_("These dialogs have all been judged."), icon=":material/check:")
    if is_next_step and st.button(_("See results"), type="primary", icon=":material/grid_on:"):
        go_to("results", **view_of(plan.request, plan.judge.name))


def _show_money_notes(plan: Plan) -> None:
    budget = plan.request.budget
    if plan.cost is None:
        st.caption(_("This model's price is unknown; type it into the connection in Settings."))
    elif budget is not None and plan.cost > budget:
        note = _("The budget covers about {share} of this run; the newest dialogs go first.")
        st.caption(plain(note.format(share=formats.percent(budget / plan.cost))))


def _link_to_checklist(plan: Plan) -> None:
    link_to("checklists", _("Edit the checklist"), checklist=str(plan.request.checklist_id))
