"""Who is looking at this browser tab, and in which language."""

from collections.abc import Callable
from typing import TypeVar, cast

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.domain.checklists import Language
from core.translations import LANGUAGES, _, current_language, set_default_language, using_language

Made = TypeVar("Made")

_COOKIE = "chatcheck_language"


def follow_viewer() -> None:
    # Fragments, dialogs and callbacks run without main(), so the language is looked up each time.
    set_default_language(_tab_language)
    if "language" not in st.session_state:
        wanted = [st.context.cookies.get(_COOKIE), (st.context.locale or "")[:2].lower(), "en"]
        st.session_state.language = next(code for code in wanted if code in LANGUAGES)


def viewer_name() -> str | None:
    """The signed-in account, recorded on edits and labels. None on a personal install."""
    return None


def is_administrator() -> bool:
    """Everyone is on a personal install."""
    return True


def language_switch() -> None:
    with st.popover(current_language().upper(), icon=":material/language:", type="tertiary"):
        st.session_state.language_switch = current_language()
        st.radio(
            _("Language"),
            list(LANGUAGES),
            format_func=LANGUAGES.__getitem__,
            key="language_switch",
            on_change=lambda: st.session_state.update(language=st.session_state.language_switch),
        )
        # A session ends with a reload, and only the browser can remember the choice past that.
        cookie = f"{_COOKIE}={current_language()}; path=/; max-age=31536000; samesite=lax"
        st.html(f"<script>document.cookie = '{cookie}'</script>", unsafe_allow_javascript=True)


def in_viewer_language(make: Callable[[], Made]) -> Callable[[], Made]:
    """For `download_button(data=...)`, which calls it in a thread that belongs to no tab."""
    language = current_language()

    def make_in_language() -> Made:
        with using_language(language):
            return make()

    return make_in_language


def _tab_language() -> Language:
    if get_script_run_ctx(suppress_warning=True) is None:
        return "en"
    return cast(Language, st.session_state.get("language", "en"))
