"""Widgets that show a value which is kept elsewhere, and report only the user's own edits."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.translations import current_language


def bound(
    key: str,
    value: object,
    on_change: Callable[[Any], object],
    *,
    options: list[Any] | None = None,
    named: str | None = "value",
) -> dict[str, Any]:
    """Arguments for a widget that shows `value` and reports what is typed over it.

    After two quick clicks a browser may show a widget's default and report that as an edit, so
    `value` is the default too: as its index in `options`, or else as the argument `named`.
    A widget that has neither is set on every run.
    """

    def changed() -> None:
        nonlocal value
        # Streamlit reports a widget that has just left the screen as changed, though it is not.
        if st.session_state[key] != value:
            value = st.session_state[key]
            on_change(value)

    # Setting it on every run would wipe what is being typed while another field is committed.
    if named is None or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    arguments = {"key": key, "on_change": changed}
    if options is not None:
        index = options.index(value) if value in options else None
        return arguments | {"options": options, "index": index}
    return arguments | ({named: value} if named else {})


def renewed(
    key: str, value: object, on_change: Callable[[Any], object], **how: Any
) -> dict[str, Any]:
    """`bound`, for a value that something else can change. Each such change makes a new widget.

    A click made before the page has heard of it carries the old value, which would count as an
    edit. Whatever is stored on a change needs this.
    """
    # The browser keeps a choice by its label, so another language needs other widgets.
    key = f"{key}/{current_language()}"
    count = st.session_state.get(f"{key}/renewals", 0)
    count += st.session_state.get(f"{key}/{count}", value) != value
    st.session_state[f"{key}/renewals"] = count
    return bound(f"{key}/{count}", value, on_change, **how)
