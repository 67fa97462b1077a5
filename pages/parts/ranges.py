"""Filtering by a number, such as a wait: its least and its most, both kept in the URL."""

from contextlib import suppress
from math import isfinite

import streamlit as st

from core.domain.fields import TIME_FIELDS, as_number
from core.domain.rules.waits import read_duration
from core.translations import _
from core.translations.rules import exact_duration
from core.translations.vocabulary import field_name
from pages.parts.address import set_parameter
from pages.parts.text import plain

Range = tuple[float | None, float | None]
_ENDS = ("least.", "most.")


def range_parameters(ranges: dict[str, Range]) -> dict[str, str]:
    return {
        prefix + name: _written(end)
        for name, ends in ranges.items()
        for prefix, end in zip(_ENDS, ends, strict=True)
        if end is not None
    }


def ranges_in_url() -> dict[str, Range]:
    names = [key.partition(".")[2] for key in st.query_params if key.startswith(_ENDS)]
    ranges = {name: (_end(_ENDS[0] + name), _end(_ENDS[1] + name)) for name in names}
    return {name: ends for name, ends in ranges.items() if ends != (None, None)}


def pick_range(field: str) -> None:
    with st.container(gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            are_good = [_pick_end(field, prefix) for prefix in _ENDS]
        if not all(are_good):
            is_time = field in TIME_FIELDS
            error = _("Type a time, like 45 s, 2 min or 4 h.") if is_time else _("Type a number.")
            st.markdown(f":red[:small[:material/error: {plain(error)}]]")


def _pick_end(field: str, prefix: str) -> bool:
    """False while the box holds something that cannot be read. The filter then stays as it was."""
    state, parameter, is_time = st.session_state, prefix + field, field in TIME_FIELDS
    key, value = f"range_{parameter}", _end(parameter)

    def read() -> float | None:
        if (number := as_number(state[key])) is not None and not is_time:
            return number
        if is_time and state[key].strip().replace(",", "").replace(".", "").isdecimal():
            return number and number * 60
        with suppress(ValueError):
            return read_duration(state[key]).total_seconds() if is_time else None
        return None

    def keep() -> None:
        number = read()
        if number is not None or not state[key].strip():
            set_parameter(parameter, None if number is None else _written(number))

    if key not in state or state.get(f"given_{key}") != value or read() == value is not None:
        shown = "" if value is None else exact_duration(value) if is_time else _written(value)
        state[key], state[f"given_{key}"] = shown, value
    is_least = prefix == _ENDS[0]
    name = plain(field_name(field))
    st.text_input(
        name if is_least else _("{name}, at most").format(name=name),
        key=key,
        on_change=keep,
        placeholder=_("At least") if is_least else _("At most"),
        label_visibility="visible" if is_least else "collapsed",
    )
    return read() is not None or not state[key].strip() or value == 0


def _end(parameter: str) -> float | None:
    try:
        number = float(st.query_params.get(parameter, ""))
    except ValueError:
        return None
    is_possible = number >= 0 or parameter.partition(".")[2] not in TIME_FIELDS
    return number if isfinite(number) and is_possible else None


def _written(number: float) -> str:
    return f"{number:.15g}"
