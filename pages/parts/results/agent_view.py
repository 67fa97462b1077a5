"""From an agent's figures to the chats behind them."""

import streamlit as st

from core.analysis.matrix import Matrix
from core.domain.fields import ComputedField
from core.results.people import of_person
from core.translations import _
from pages.parts.address import set_parameter
from pages.parts.results.links import Link
from pages.parts.text import plain


def agent_parameters(person: str, field: str) -> Link:
    return {"agent": person, "agent_field": field}


def narrow_to_agent(matrix: Matrix) -> Matrix | None:
    """What counts for the agent in the URL, under a line that says so. None without one."""
    if not (person := st.query_params.get("agent")):
        return None
    sentence = _(
        "The chats that {name} wrote in. Results that belong to the bot or a colleague are shown "
        "as not applicable."
    ).format(name=person)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":material/person: {plain(sentence)}", width="content")
        st.button(_("All agents"), icon=":material/close:", on_click=_show_everyone)
    return of_person(matrix, person, st.query_params.get("agent_field", ComputedField.ASSIGNEE))


def _show_everyone() -> None:
    for name in agent_parameters("", ""):
        set_parameter(name, None)
