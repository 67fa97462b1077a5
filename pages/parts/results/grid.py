"""A table whose every cell can be tinted and clicked.

`st.dataframe` has one line for a column's head: too little for a criterion's name and pass rate
when twenty must fit a laptop. All text is set as `textContent`, so none of it is ever markup.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import compress
from pathlib import Path
from typing import Any, Literal, TypedDict

import streamlit as st

from pages.parts.address import set_parameters
from pages.parts.navigation import go_to

Tone = Literal["good", "fair", "poor", "bad", "critical", "muted", "unknown", "signal"]
Parameters = Mapping[str, str | list[str] | None]


class Cell(TypedDict, total=False):
    text: str
    # A second, quieter piece of text, and a small sign in the corner.
    note: str
    sign: str
    hint: str
    # The name of a Material symbol, drawn before a sentence.
    icon: str
    tone: Tone | None
    # From 0 to 1: a bar's length, or the low end, middle and high end of a range around a half.
    bar: float | None
    span: list[float]
    # A click sets these URL parameters, on another `screen` if one is named.
    link: Parameters
    screen: str
    chosen: bool


class GridColumn(Cell, total=False):
    # "name" stays in view when the table scrolls sideways; "mark" is narrow and centred.
    kind: Literal["name", "text", "figure", "mark", "sentence"]
    rate: str
    narrow: bool
    # Left out on a phone.
    spare: bool
    # Left out everywhere, with its cells.
    hidden: bool


def show_grid(
    key: str,
    label: str,
    columns: Sequence[GridColumn],
    rows: Sequence[Sequence[Cell]],
    *,
    slanted: bool = False,
    scroll_to_end: bool = False,
) -> None:
    """`slanted` turns the heads of the "mark" columns, so that many of them fit."""

    def follow_link() -> None:
        clicked = st.session_state[key].get("clicked")
        if clicked and not clicked.get("screen"):
            set_parameters(clicked["link"])

    shown = [not column.get("hidden") for column in columns]
    columns, rows = list(compress(columns, shown)), [list(compress(row, shown)) for row in rows]
    table = {"label": label, "columns": columns, "rows": rows}
    mount = st.components.v2.component("grid", css=_asset("css"), js=_asset("js"))
    clicked: dict[str, Any] | None = mount(
        key=key,
        data=table | {"slanted": slanted, "scrollToEnd": scroll_to_end},
        on_clicked_change=follow_link,
    ).get("clicked")
    if clicked and clicked.get("screen"):
        go_to(clicked["screen"], **clicked["link"])


@cache
def _asset(suffix: str) -> str:
    return Path(__file__).with_suffix(f".{suffix}").read_text(encoding="utf-8")
