"""The time zone, the week, working hours, the samples, and where data is kept."""

from zoneinfo import available_timezones

import streamlit as st

from core.domain.working_hours import MONDAY, SUNDAY
from core.server.settings import save_time_zone, time_zone
from core.settings.environment import data_folder, environment
from core.team.working_hours import save_week_start, week_start
from core.translations import _
from pages.parts.binding import renewed
from pages.parts.feedback import announce
from pages.parts.settings.this_computer import this_computer_section
from pages.parts.settings.working_hours import day_name, working_hours_section
from pages.parts.viewer import current_viewer
from pages.parts.welcome import samples_button


def general_section() -> None:
    with st.container(width=640):
        this_computer_section()
        _time_zone()
        working_hours_section()
        st.header(_("Samples"), anchor=False)
        st.caption(_("Invented chats of an invented shop. They never enter your own figures."))
        samples_button()
        if current_viewer().is_administrator:
            st.header(_("Data folder"), anchor=False)
            st.code(str(data_folder()), language=None)


def _time_zone() -> None:
    st.header(_("Days and weeks"), anchor=False)
    st.caption(_("Days and weeks follow this zone, and so do uploaded times that name none."))
    current = time_zone().key
    zones = sorted(available_timezones() | {current})

    def save(zone: str) -> None:
        save_time_zone(current_viewer(), zone)
        announce(_("Saved."))

    row = st.container(horizontal=True, vertical_alignment="bottom")
    row.selectbox(
        _("Time zone"),
        disabled=bool(environment().timezone) or not current_viewer().is_administrator,
        width=320,
        **renewed("time_zone", current, save, options=zones),
    )
    with row:
        _week_start()
    if environment().timezone:
        st.caption(_("CHATCHECK_TIMEZONE sets the zone on this computer."))


def _week_start() -> None:
    def save(day: int) -> None:
        save_week_start(current_viewer(), day)
        announce(_("Saved."))

    names = {day: day_name(day) for day in (MONDAY, SUNDAY)}
    st.selectbox(
        _("First day of the week"),
        format_func=names.__getitem__,
        disabled=not current_viewer().is_administrator,
        width=200,
        **renewed("week_start", week_start(), save, options=list(names)),
    )
