"""The Judges tab of Settings."""

from functools import partial

import streamlit as st

from core.domain.connections import Connection
from core.judges.connections import available_judges, saved_endpoint
from core.judges.hosted.presets import PRESETS
from core.judges.saving import delete_connection
from core.store.connections import saved_connections
from core.translations import _
from pages.parts.feedback import announce, confirm
from pages.parts.settings.connection_form import EDITED, connection_form, show_test
from pages.parts.text import plain
from pages.parts.viewer import is_administrator


def connections_section() -> None:
    saved = saved_connections()
    listing, form = st.columns([2, 3], gap="large")
    with listing:
        st.subheader(_("Your judges"))
        for number, connection in enumerate(saved):
            _connection_card(number, connection)
        _other_judges(saved)
        _title(_("Which model to choose"))
        st.caption(
            _(
                "A cheap model is enough for daily monitoring. Use a strong one to check a "
                "release. Never judge with a model weaker than the one your bot runs on."
            )
        )
    with form:
        if is_administrator():
            edited = st.session_state.get(EDITED)
            connection_form(next((c for c in saved if c.name == edited), None))
        else:
            st.info(_("Only an administrator can add or change connections."))


def _connection_card(number: int, connection: Connection) -> None:
    endpoint = saved_endpoint(connection)
    with st.container(border=True):
        _title(connection.name)
        st.caption(plain(f"{connection.model} · {endpoint.host}"))
        if not endpoint.key and PRESETS[connection.preset].needs_key:
            st.warning(_("No key is saved on this computer. Edit the connection to enter it."))
        if not is_administrator():
            return
        with st.container(horizontal=True):
            tested = st.button(_("Test"), key=f"test_connection_{number}", icon=":material/bolt:")
            st.button(
                _("Edit"),
                key=f"edit_connection_{number}",
                on_click=partial(st.session_state.update, {EDITED: connection.name}),
            )
            if st.button(_("Delete"), key=f"delete_connection_{number}"):
                confirm(
                    _("Delete the connection “{name}”?").format(name=connection.name),
                    _(
                        "Its key is forgotten, so no new run can use it. "
                        "The verdicts it has given stay."
                    ),
                    _("Delete"),
                    partial(_delete, connection.name),
                )
        if tested:
            show_test(connection, replacing=connection.name)


def _other_judges(saved: list[Connection]) -> None:
    names = {name for connection in saved for name in (connection.name, connection.judge_name)}
    from_environment = [c.title for c in available_judges() if c.is_hosted and c.name not in names]
    if from_environment:
        with st.container(border=True):
            _title(_("With a key already set on this computer"))
            st.text("\n".join(from_environment))
    with st.container(border=True):
        _title(_("Built-in judge"))
        st.caption(
            _(
                "Free, needs no key, and chats never leave this computer. It is the weaker "
                "judge: good for a first look, and at its best on fact checks."
            )
        )


def _title(text: str) -> None:
    st.markdown(f"**{plain(text)}**")


def _delete(name: str) -> None:
    delete_connection(name)
    announce(_("The connection is deleted."))
