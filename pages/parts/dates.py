"""Boxes for a day and for a period.

Streamlit's own box ignores Enter, turns 31 February into the 28th and drops a half-typed date
without a word. So a day is typed as text and read here, and only its calendar is Streamlit's.
"""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import NamedTuple

import streamlit as st

from core.analysis.periods import Period, Step
from core.translations import _, formats
from pages.parts.text import plain
from pages.parts.viewer import time_zone

Days = tuple[date | None, date | None]


class PickedDay(NamedTuple):
    day: date | None
    # The box has said what is wrong. Whatever would use the day must wait.
    in_error: bool = False


def pick_day(
    label: str,
    value: date | None,
    *,
    key: str,
    earliest: date | None = None,
    required: bool = False,
    on_change: Callable[[date | None], object] | None = None,
    help: str | None = None,
) -> PickedDay:
    """The box is filled anew whenever `value` changes. `on_change` gets only good days."""
    state = st.session_state

    def read() -> tuple[date | None, str]:
        day = formats.read_day(state[key])
        if day is None and (required or state[key].strip()):
            example = formats.typed_day(date(_today().year, 12, 31))
            return None, _("Type a real date, like {example}.").format(example=example)
        if day and earliest and day < earliest:
            return None, _("The earliest possible date is {day}.").format(day=formats.day(earliest))
        return day, ""

    def typed() -> None:
        day, error = read()
        if on_change and not error:
            on_change(day)

    def clicked() -> None:
        # Streamlit also calls this when that stale day comes back after its calendar has gone.
        if state[calendar] != day:
            state[key] = formats.typed_day(state[calendar])
            typed()

    if key not in state or state.get(f"given_{key}") != value:
        state[key], state[f"given_{key}"] = formats.typed_day(value), value
    day, error = read()
    if day:
        state[key] = formats.typed_day(day)
    # A calendar for each day: a click made as the box is left still carries the old one's day.
    calendar = f"calendar_{key}_{day}"
    with st.container(gap="xxsmall", width=220):
        with st.container(horizontal=True, gap="xxsmall", vertical_alignment="bottom", wrap=False):
            st.text_input(label, key=key, on_change=typed, placeholder=_("dd/mm/yyyy"), help=help)
            st.date_input(
                _("Calendar"),
                day,
                earliest or formats.FIRST_DAY,
                formats.LAST_DAY,
                key=calendar,
                on_change=clicked,
                label_visibility="collapsed",
                width=42,
            )
        if error:
            st.markdown(f":red[:small[:material/error: {plain(error)}]]")
    return PickedDay(day, bool(error))


def pick_period(days: Days, key: str, keep: Callable[[Days], None], title: str = "") -> None:
    """A button that names the period in force, and opens to change it. Either end may be open."""
    since, until = days
    name = formats.period(since, until)

    def begin(day: date | None) -> None:
        keep((day, None if day and until and until < day else until))

    label = plain(f"{title}: {name}" if title else name)
    # One that tracks whether it is open would close each time its label changes.
    with st.popover(label, icon=":material/date_range:", key=key):
        pick_day(_("First day"), since, key=f"{key}_first", on_change=begin)
        pick_day(
            _("Last day"),
            until,
            key=f"{key}_last",
            earliest=since,
            on_change=lambda day: keep((since, day)),
        )
        with st.container(gap=None):
            for words, usual in _usual_periods().items():
                st.button(words, key=f"{key}_{words}", type="tertiary", on_click=keep, args=[usual])


def _usual_periods() -> dict[str, Days]:
    today = _today()
    month = Period.around(today.replace(day=1) - timedelta(days=1), Step.MONTH)
    return {
        _("The last 7 days"): (today - timedelta(days=6), today),
        _("The last 30 days"): (today - timedelta(days=29), today),
        _("Last month"): (month.first, month.last),
        _("All time"): (None, None),
    }


def _today() -> date:
    return datetime.now(time_zone()).date()
