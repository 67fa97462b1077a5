"""Quitting, and starting at sign-in: for whoever installed Chatcheck on their own computer."""

import json

import streamlit as st

from core.desktop.running import ask_to_quit, is_this_process
from core.desktop.shortcuts import has_shortcut, set_start_at_sign_in, starts_at_sign_in
from core.rights import OWNER
from core.translations import _
from pages.parts.binding import renewed
from pages.parts.feedback import announce, refusals_shown
from pages.parts.viewer import current_viewer

# In place of the whole app, which would soon report a lost connection.
_FAREWELL = """<script>
document.body.replaceChildren(Object.assign(document.createElement("p"), {
  textContent: SENTENCE,
  style: "font: 1.2rem/1.5 sans-serif; text-align: center; margin: 30vh 2rem",
}));
document.head.append(Object.assign(document.createElement("style"), {
  textContent: "body > :not(p) { display: none !important }",
}));
</script>"""


def this_computer_section() -> None:
    """Nobody who has signed in is the owner, so a shared server never shows it."""
    if current_viewer() != OWNER or not (is_this_process() and has_shortcut()):
        return
    st.header(_("On this computer"), anchor=False)
    st.caption(
        _("Runs and monitors go on when you close the tab, and wait while Chatcheck is off.")
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle(
            _("Start when I sign in to this computer"),
            width="stretch",
            **renewed("starts_at_sign_in", starts_at_sign_in(), _save_start),
        )
        quits = st.button(_("Quit Chatcheck"), icon=":material/power_settings_new:")
    if quits:
        sentence = _("Chatcheck has stopped. Close this tab; its icon opens it again.")
        st.html(_FAREWELL.replace("SENTENCE", json.dumps(sentence)), unsafe_allow_javascript=True)
        ask_to_quit(current_viewer())


def _save_start(is_on: bool) -> None:
    with refusals_shown():
        set_start_at_sign_in(current_viewer(), is_on)
        announce(_("Saved."))
