"""Writing, trying and keeping checklists."""

import streamlit as st

from core.translations import _, pgettext
from pages.parts.binding import bound
from pages.parts.checklists.criteria import criteria_tab
from pages.parts.checklists.editor import show_tab
from pages.parts.checklists.history import history_tab
from pages.parts.checklists.reference import reference_tab
from pages.parts.checklists.saving import save_bar
from pages.parts.checklists.toolbar import checklist_actions, details_tab, pick_checklist
from pages.parts.checklists.trial import trial_tab
from pages.parts.heading import heading
from pages.parts.reminders import stale_reminder
from pages.parts.text import plain

with heading("checklists"):
    editor = pick_checklist()
    editor.begin_run()
    checklist_actions(editor)

if linked := st.query_params.pop("criterion", None):
    editor.open_criterion = linked

with st.container():
    if editor.entry:
        stale_reminder(editor.entry, with_link=False)
    while editor.problems:
        st.toast(plain(editor.problems.pop(0)), icon=":material/error:", duration="long")

tabs = {
    "criteria": (_("Criteria"), criteria_tab),
    "reference": (_("Reference"), reference_tab),
    "trial": (pgettext("tab", "Try"), trial_tab),
    "history": (_("History"), history_tab),
    "details": (_("Name and target"), details_tab),
}
names = {label: name for name, (label, _draw) in tabs.items()}
label, draw = tabs.get(st.query_params.get("tab", ""), tabs["criteria"])
chosen = bound("checklist_tab", label, lambda one: show_tab(names[one]), named=None)
places = st.tabs(list(names), **chosen)

with places[list(names).index(label)]:
    draw(editor)
with st.bottom:
    save_bar(editor)
