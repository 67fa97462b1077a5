"""A first checklist proposed from someone's own chats, and the one button that runs it."""

from collections.abc import Callable

import streamlit as st

from core.authoring.editing import Editing
from core.authoring.proposal import Proposal, proposal_for_source
from core.domain.dialogs import Source
from core.domain.filters import DialogFilter
from core.domain.runs import RunRequest
from core.judges.connections import default_judge
from core.translations import _
from pages.parts.checklists.editor import new_editor
from pages.parts.feedback import refusals_shown
from pages.parts.judges import describe_default_judge, ensure_model
from pages.parts.navigation import go_to
from pages.parts.run.start import judging_label, start_and_show
from pages.parts.scope import remember_scope
from pages.parts.text import plain
from pages.parts.viewer import current_viewer


def propose_for_source(source: Source) -> None:
    with refusals_shown():
        if proposal := proposal_for_source(current_viewer(), source.id, default_judge()):
            show_proposal(proposal, lambda: source)


def show_proposal(proposal: Proposal, stored_source: Callable[[], Source]) -> None:
    """`stored_source` imports the chats, if they are not stored yet, once a button is pressed."""
    st.markdown(plain(f"{proposal.summary} {_('These questions suit them:')}"))
    st.markdown(
        "\n".join(
            f"1. **{plain(one.question)}**"
            + (f" &ensp;:gray[{plain(why)}]" if (why := proposal.reasons.get(one.key)) else "")
            for one in proposal.checklist.criteria
        )
    )
    is_drawn = proposal.sample is not None
    label = judging_label(proposal.judged, proposal.cost, proposal.seconds, is_drawn=is_drawn)
    with st.container(horizontal=True, vertical_alignment="center"):
        judging = st.button(
            plain(label), type="primary", icon=":material/play_arrow:", key="proposal"
        )
        editing = st.button(
            _("Change the questions first"),
            type="tertiary",
            icon=":material/edit:",
            key="change_proposal",
        )
    describe_default_judge()
    with refusals_shown():
        if judging:
            _judge(proposal, stored_source)
        elif editing:
            remember_scope(source=stored_source().id)
            go_to("checklists", checklist=new_editor(proposal.checklist).slot)


def _judge(proposal: Proposal, stored_source: Callable[[], Source]) -> None:
    # A download that fails then leaves the screen as it was, to be tried again.
    ensure_model(proposal.judge)
    dialogs = DialogFilter(source_ids=(stored_source().id,))
    editing = Editing.blank(proposal.checklist.name)
    editing.apply(proposal.checklist.model_copy(update={"name": editing.checklist.name}))
    version = editing.save(current_viewer())
    start_and_show(
        RunRequest(
            checklist_id=version.checklist_id,
            judge=proposal.judge,
            dialogs=dialogs,
            sample=proposal.sample,
        )
    )
