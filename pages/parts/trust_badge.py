"""The signs of trust that follow a criterion onto other screens."""

from typing import Literal

import streamlit as st

from core.analysis.matrix import Matrix
from core.translations import _, formats
from core.trust.audit import audit_reminder
from core.trust.badges import Trust, TrustState, criterion_trust
from pages.parts.navigation import screen
from pages.parts.text import plain

_LOOKS: dict[TrustState, tuple[Literal["gray", "green", "orange"], str]] = {
    TrustState.NOT_CHECKED: ("gray", ":material/help:"),
    TrustState.AGREES: ("green", ":material/verified:"),
    TrustState.WARNING: ("orange", ":material/warning:"),
}


def show_badge(trust: Trust) -> None:
    colour, icon = _LOOKS[trust.state]
    st.badge(trust.badge, icon=icon, color=colour, help=plain(trust.explanation))


def show_likely_rate(trust: Trust) -> None:
    """Draws nothing until an audit has covered the dialogs in view."""
    if trust.likely_rate:
        st.caption(plain(trust.likely_rate.sentence))


def show_distrusted(matrix: Matrix) -> None:
    """Draws nothing unless people's answers have shown the judge to be poor on some criterion."""
    trust = criterion_trust(matrix)
    poor = [c.short_name for c in matrix.criteria if trust[c.key].state is TrustState.WARNING]
    if not poor:
        return
    sentence = _("People often disagree with the judge on {criteria}.").format(
        criteria=formats.listing([formats.quoted(name) for name in poor])
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":orange[:material/warning:] {plain(sentence)}", width="content")
        st.page_link(
            screen("review"),
            label=_("Trust in the judge"),
            icon=":material/arrow_forward:",
            query_params={"view": "trust"},
        )


def show_audit_reminder(matrix: Matrix) -> None:
    """Draws nothing unless an audit is due."""
    if reason := audit_reminder(matrix):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f":material/fact_check: {plain(reason)}", width="content")
            st.page_link(
                screen("review"), label=_("Audit a few chats"), icon=":material/arrow_forward:"
            )


def fix_brief_button(key: str) -> None:
    """Opens the fix brief of the criterion with this key, for the scope that is in view."""
    st.page_link(
        screen("review"),
        label=_("Fix brief"),
        icon=":material/build:",
        help=_("Group the failures into causes and get edits for the bot's prompt."),
        query_params={"view": "bot", "criterion": key},
    )
