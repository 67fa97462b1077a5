"""Roles, the names that an account has in chats, invitations, and what agents see."""

import streamlit as st

from core.domain.filters import DialogFilter
from core.monitoring.alerts.wording import app_address
from core.results.dialogs import agent_names, find_dialogs
from core.results.own_chats import own_names
from core.rights import Account, AccountRole, Viewer
from core.server.sign_in import invitation_link
from core.team import accounts
from core.team.my_chats import agents_see_confirmed_only, show_agents_confirmed_only
from core.translations import _, formats
from pages.parts.binding import renewed
from pages.parts.feedback import refusals_shown
from pages.parts.settings.api import browser_address
from pages.parts.text import plain
from pages.parts.viewer import current_viewer, role_title, viewer_account


def names_in_chats() -> list[str]:
    viewer = current_viewer()
    return agent_names(viewer, find_dialogs(viewer, DialogFilter()).numbers)


def describe_names(account: Account, in_chats: list[str]) -> None:
    if not account.names:
        return
    own = own_names(Viewer.signed_in_as(account))
    names = formats.listing([formats.quoted(name) for name in account.names])
    if any(name in own for name in in_chats):
        st.caption(plain(_("In chats: {names}").format(names=names)))
    else:
        sentence = _("No chat names {names} yet. If they write under another name, link it.")
        st.caption(f":orange[:material/warning: {plain(sentence.format(names=names))}]")


def edit_access(account: Account, in_chats: list[str]) -> None:
    @st.dialog(plain(account.name))
    def edit() -> None:
        rights = {
            AccountRole.AGENT: _("Sees only their own chats, results and coaching."),
            AccountRole.MEMBER: _("Sees all the data, uploads, edits, runs and reviews."),
            AccountRole.ADMINISTRATOR: _("Can also change every setting and erase any data."),
        }
        titles = {role: role_title(role) for role in rights}
        role = st.radio(
            _("Role"),
            list(rights),
            list(rights).index(account.role),
            format_func=titles.__getitem__,
            captions=list(rights.values()),
        )
        names = st.multiselect(
            _("Names in chats"),
            list(dict.fromkeys([*account.names, *in_chats])),
            account.names,
            accept_new_options=True,
            placeholder=_("Choose or type a name"),
        )
        st.caption(_("Chats under these names are this person's own, and others review them."))
        if st.button(_("Save"), type="primary"):
            with refusals_shown():
                accounts.set_role(current_viewer(), account, role, names)
                st.rerun()

    edit()


def invite(account: Account) -> None:
    viewer = current_viewer()
    link = invitation_link(app_address(viewer, browser_address()), accounts.invite(viewer, account))
    st.session_state.made_link = accounts.invitation_advice(account), link


def link_to_hand_over() -> None:
    if made := st.session_state.get("made_link"):
        advice, link = made
        with st.container(border=True):
            st.markdown(plain(advice))
            st.code(link, None, wrap_lines=True)
            if not viewer_account() or "//localhost" in link or "//127." in link:
                st.caption(_("The link must begin with the address that colleagues open."))
            st.button(_("I have copied it"), "link_copied", on_click=_forget_link)


def choose_what_agents_see() -> None:
    viewer = current_viewer()
    titles = {False: _("All their results"), True: _("Only results that a person has confirmed")}
    st.radio(
        _("Agents see"),
        format_func=titles.__getitem__,
        horizontal=True,
        disabled=not viewer.is_administrator,
        **renewed(
            "agents_see",
            agents_see_confirmed_only(viewer),
            lambda chosen: show_agents_confirmed_only(current_viewer(), chosen),
            options=list(titles),
        ),
    )


def _forget_link() -> None:
    st.session_state.pop("made_link", None)
