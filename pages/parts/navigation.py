"""The screens, in the order of the work, and the heading that each begins with."""

from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.settings.environment import PROJECT_FOLDER
from core.translations import _, pgettext
from pages.parts.viewer import account_menu, language_switch

TAB_ICON = str(Path(__file__).with_name("icon.svg"))

_ICONS = {
    "overview": "space_dashboard",
    "dialogs": "forum",
    "checklists": "checklist",
    "run": "play_circle",
    "results": "grid_on",
    "trends": "trending_up",
    "review": "fact_check",
    "settings": "settings",
}


def screen(name: str) -> st.Page:
    return st.Page(
        PROJECT_FOLDER / "pages" / f"{name}.py",
        title=_title(name),
        icon=f":material/{_ICONS[name]}:",
        default=name == "overview",
    )


def screens() -> list[st.Page]:
    return [screen(name) for name in _ICONS]


def link_to(name: str, label: str, icon: str = "", /, **parameters: str | list[str]) -> None:
    """A link that opens a screen with these URL parameters. `icon` names a Material symbol."""
    symbol = f":material/{icon}:" if icon else None
    st.page_link(screen(name), label=label, icon=symbol, query_params=parameters)


def go_to(name: str, /, **parameters: str | list[str]) -> None:
    st.switch_page(screen(name), query_params=parameters)


def show_logo() -> None:
    st.logo(str(Path(__file__).with_name("logo.svg")), size="medium")


def heading(name: str) -> DeltaGenerator:
    """Draws the screen's title; returns the place beside it, for pickers and main buttons."""
    st.set_page_config(page_title=f"{_title(name)} · Chatcheck")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(_title(name), anchor=False, width="content")
        beside = st.container(
            horizontal=True, horizontal_alignment="right", vertical_alignment="center"
        )
        # An empty container is not drawn, and the switch would jump to the left.
        beside.space("stretch")
        language_switch()
        account_menu()
    return beside


def _title(name: str) -> str:
    return {
        "overview": _("Overview"),
        "dialogs": _("Dialogs"),
        "checklists": _("Checklists"),
        "run": pgettext("screen", "Run"),
        "results": _("Results"),
        "trends": _("Trends"),
        "review": pgettext("screen", "Review"),
        "settings": _("Settings"),
    }[name]
