"""Pinning a dated note to the chart, and taking one down."""

from datetime import date
from functools import partial

import streamlit as st

from core.store.chart_notes import LONGEST_NOTE, chart_notes, pin_note, remove_note
from core.translations import _, formats
from pages.parts.feedback import confirm, refusals_shown
from pages.parts.filters import date_format
from pages.parts.viewer import viewer_name


def note_pins(checklist_id: int, usual_day: date) -> None:
    popover = st.popover(_("Notes"), icon=":material/push_pin:")
    with popover, st.container(width=360):
        with st.form("pin_note", border=False, clear_on_submit=True):
            text = st.text_input(_("What changed"), placeholder=_("bot v2"), max_chars=LONGEST_NOTE)
            day = st.date_input(_("Date"), usual_day, date.min, date.max, format=date_format())
            if st.form_submit_button(_("Pin to the chart"), type="primary"):
                with refusals_shown():
                    pin_note(checklist_id, day or usual_day, text, viewer_name())
        for note in chart_notes(checklist_id):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.text(f"{formats.day(note.day)}: {note.text}", width="stretch")
                if st.button(_("Remove"), key=f"remove_note_{note.id}", type="tertiary"):
                    confirm(
                        _("Remove this note?"),
                        note.text,
                        _("Remove"),
                        partial(remove_note, note.id),
                    )
