"""Recording a coaching session."""

import streamlit as st

from core.analysis.figures import FAIL, PASS
from core.analysis.marks import Mark
from core.domain.checklists import Criterion
from core.domain.coaching import CoachingPlan
from core.team import coaching
from core.team.agent_profile import AgentProfile, examples_of, latest
from core.translations import _, formats
from pages.parts.dates import pick_day
from pages.parts.feedback import announce, refusals_shown
from pages.parts.scope import Scope
from pages.parts.text import plain, shortened
from pages.parts.viewer import current_viewer

_OFFERED = {FAIL: 15, PASS: 5}
_SUGGESTED = 2


def record_session_button(scope: Scope, profile: AgentProfile, weakest: Criterion | None) -> None:
    if st.button(
        _("Record coaching"),
        type="primary",
        icon=":material/school:",
        disabled=not profile.criteria,
    ):
        title = plain(_("Coaching: {name}").format(name=profile.person))
        # A stray click beside it would lose what has been typed.
        st.dialog(title, width="medium", dismissible=False)(_form)(scope, profile, weakest)


def _form(scope: Scope, profile: AgentProfile, weakest: Criterion | None) -> None:
    titles = {
        criterion.key: f"{criterion.short_name} · {formats.percent(own.pass_rate)}"
        for criterion, own, _team in profile.criteria
    }
    first = list(titles).index(weakest.key) if weakest and weakest.key in titles else 0
    key = st.selectbox(_("Criterion"), list(titles), first, format_func=titles.__getitem__)
    failed, passed = (_offered(profile, key, outcome) for outcome in _OFFERED)
    examples = st.multiselect(
        _("Example chats"),
        [*failed, *passed],
        list(failed)[:_SUGGESTED],
        format_func=(failed | passed).__getitem__,
        placeholder=_("No examples"),
        key=f"coaching_examples_{key}",
    )
    agreed = st.text_area(_("What you agreed"), key="coaching_agreed")
    today = coaching.today()
    with st.container(horizontal=True):
        held = pick_day(_("Day of the session"), today, key="coaching_held", required=True)
        later = (held.day or today) + coaching.USUAL_WAIT
        again = pick_day(_("Look again on"), later, key="coaching_again", required=True)
    with st.container(horizontal=True):
        saving = st.button(_("Save"), type="primary", key="coaching_save")
        if st.button(_("Cancel"), key="coaching_cancel"):
            st.rerun()
    if saving and held.day and again.day:
        plan = CoachingPlan(
            agent=profile.person,
            checklist_id=scope.entry.id,
            criterion=key,
            examples=tuple(examples),
            agreed=agreed,
            held_on=held.day,
            look_again_on=again.day,
        )
        with refusals_shown():
            coaching.record_session(current_viewer(), plan)
            announce(_("The session is recorded."))
            st.rerun()


def _offered(profile: AgentProfile, key: str, outcome: int) -> dict[int, str]:
    own = profile.own
    criterion, mark = own.criteria[own.column(key)], Mark.FAIL if outcome == FAIL else Mark.PASS
    cells = [(row, criterion) for row in latest(own, criterion, outcome)[: _OFFERED[outcome]]]
    return {
        one.dialog_number: shortened(
            " · ".join(
                filter(None, (f"{mark.sign} {one.dialog_title}", formats.day(one.day), one.quote))
            )
        )
        for one in examples_of(own, profile.person, cells)
    }
