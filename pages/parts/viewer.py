"""Who is looking at this browser tab, and in which language."""

from typing import cast
from zoneinfo import ZoneInfo

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.domain.checklists import Language
from core.rights import NOBODY, OWNER, Account, AccountRole, Viewer
from core.server import settings
from core.server.addresses import serves_team
from core.server.guard import SESSION_TOKEN_HEADER
from core.server.sign_in import LANGUAGE_COOKIE
from core.team.accounts import sign_out, signed_in_account
from core.translations import LANGUAGES, _, current_language, set_default_language
from pages.parts.text import plain, shortened

# The guard already ignores a tab whose sign-in has ended; this takes its data off the screen too.
_LEAVE_WHEN_SIGNED_OUT = """<script>
window.signInWatch ??= setInterval(async () => {
  if ((await fetch("/_stcore/health").catch(() => ({}))).status === 401) location.reload();
}, 3000);
</script>"""


def follow_viewer() -> None:
    # Fragments, dialogs and callbacks run without main(), so the language is looked up each time.
    set_default_language(_tab_language)
    if "language" not in st.session_state:
        wanted = [
            st.context.cookies.get(LANGUAGE_COOKIE),
            (st.context.locale or "")[:2].lower(),
            "en",
        ]
        st.session_state.language = next(code for code in wanted if code in LANGUAGES)


def viewer_session_token() -> str | None:
    return st.context.headers.get(SESSION_TOKEN_HEADER)


def viewer_account() -> Account | None:
    """Read afresh each time, since an administrator may have changed it."""
    session_token = viewer_session_token()
    return signed_in_account(session_token) if session_token else None


def current_viewer() -> Viewer:
    """The signed-in account or, on a personal install, the owner."""
    if account := viewer_account():
        return Viewer.signed_in_as(account)
    is_personal = not (viewer_session_token() or serves_team(st.get_option("server.address")))
    return OWNER if is_personal else NOBODY


def time_zone() -> ZoneInfo:
    """The zone in which every screen shows times."""
    return settings.time_zone()


def account_menu() -> None:
    """Draws nothing on a personal install."""
    if (account := viewer_account()) is None:
        return
    name = plain(shortened(account.name, 20))
    # Outside the menu, whose contents reach the page only once it is opened.
    st.html(_LEAVE_WHEN_SIGNED_OUT, unsafe_allow_javascript=True, width="content")
    with st.popover(name, icon=":material/account_circle:", type="tertiary", key="account_menu"):
        st.caption(role_title(account.role))
        if st.button(_("Sign out"), icon=":material/logout:"):
            sign_out(viewer_session_token() or "")
            st.html("<script>location.assign('/')</script>", unsafe_allow_javascript=True)


def role_title(role: AccountRole) -> str:
    return {
        AccountRole.ADMINISTRATOR: _("Administrator"),
        AccountRole.MEMBER: _("Member"),
        AccountRole.AGENT: _("Agent"),
    }[role]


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
        cookie = f"{LANGUAGE_COOKIE}={current_language()}; path=/; max-age=31536000; samesite=lax"
        st.html(f"<script>document.cookie = '{cookie}'</script>", unsafe_allow_javascript=True)


def _tab_language() -> Language:
    if get_script_run_ctx(suppress_warning=True) is None:
        return "en"
    return cast(Language, st.session_state.get("language", "en"))
