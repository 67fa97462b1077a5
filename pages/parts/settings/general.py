"""The time zone, the samples, and where data is kept."""

from zoneinfo import available_timezones

import streamlit as st

from core.server.settings import save_time_zone, time_zone
from core.settings.environment import data_folder, environment
from core.translations import _
from pages.parts.feedback import announce
from pages.parts.viewer import current_viewer
from pages.parts.welcome import samples_button


def general_section() -> None:
    with st.container(width=640):
        _time_zone()
        st.subheader(_("Samples"), anchor=False)
        st.caption(
            _("Forty invented chats of an invented shop. They never enter your own figures.")
        )
        samples_button()
        if current_viewer().is_administrator:
            st.subheader(_("Data folder"), anchor=False)
            st.code(str(data_folder()), language=None)


def _time_zone() -> None:
    st.subheader(_("Time zone"), anchor=False)
    st.caption(_("Days and weeks follow it, and so do uploaded times that name no zone."))
    current = time_zone().key
    zones = sorted(available_timezones() | {current})

    def save() -> None:
        save_time_zone(current_viewer(), st.session_state.time_zone)
        announce(_("Saved."))

    st.selectbox(
        _("Time zone"),
        zones,
        zones.index(current),
        key="time_zone",
        on_change=save,
        disabled=bool(environment().timezone) or not current_viewer().is_administrator,
        label_visibility="collapsed",
        width=320,
    )
    if environment().timezone:
        st.caption(_("CHATCHECK_TIMEZONE sets the zone on this computer."))
