"""What the run would do and cost, and the button that starts it."""

import streamlit as st

from core.judges.hosted.judge import HostedJudge
from core.runs import status
from core.runs.plans import Plan
from core.runs.previews import dialog_in, previews_of
from core.translations import _, formats
from pages.parts.feedback import refusals_shown
from pages.parts.navigation import screen
from pages.parts.run.start import start_and_show, view_of
from pages.parts.text import plain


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
    if bias := plan.bias_warning:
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


def _show_nothing_to_do(plan: Plan, is_next_step: bool) -> None:
    if not plan.warnings:
        st.success(_("These dialogs have all been judged."), icon=":material/check:")
    if is_next_step and st.button(_("See results"), type="primary", icon=":material/grid_on:"):
        st.switch_page(screen("results"), query_params=view_of(plan.request, plan.judge.name))


def _show_money_notes(plan: Plan) -> None:
    budget = plan.request.budget
    if plan.cost is None:
        st.caption(_("This model's price is unknown; type it into the connection in Settings."))
    elif budget is not None and plan.cost > budget:
        note = _("The budget covers about {share} of this run; the newest dialogs go first.")
        st.caption(plain(note.format(share=formats.percent(budget / plan.cost))))


def _link_to_checklist(plan: Plan) -> None:
    view = {"checklist": str(plan.request.checklist_id)}
    st.page_link(screen("checklists"), label=_("Edit the checklist"), query_params=view)
