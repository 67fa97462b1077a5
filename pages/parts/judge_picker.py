"""The box in which a judge is chosen."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.domain.base import RefusedError
from core.domain.connections import BUILTIN
from core.judges.connections import available_judges, open_hosted_judge
from core.translations import _


def pick_judge(
    key: str,
    default: str | None = None,
    hosted_only: bool = False,
    note_place: DeltaGenerator | None = None,
) -> str:
    """A name for `open_judge`. Empty only when `hosted_only` leaves nothing to choose."""
    titles = {c.name: c.title for c in available_judges() if c.is_hosted or not hosted_only}
    if default and default not in titles and default != BUILTIN:
        default = _add_remembered(default, titles)
    if not titles:
        st.info(_("The built-in judge cannot write text; add a hosted judge in Settings for this."))
        return ""
    names = list(titles)
    name = st.selectbox(
        _("Judge"),
        names,
        index=names.index(default) if default in titles else 0,
        format_func=titles.__getitem__,
        key=key,
    )
    if name == BUILTIN:
        (note_place or st).caption(
            _(
                "The built-in judge is free and chats never leave this computer, but it is the "
                "weaker judge: good for a first look, and at its best on fact checks. "
                "Add a stronger one in Settings."
            )
        )
    return name


def _add_remembered(name: str, titles: dict[str, str]) -> str | None:
    """A checklist may remember a connection by its own name, or a model from the command line."""
    try:
        judge = open_hosted_judge(name)
    except RefusedError:
        judge = None
    if judge is None or not judge.has_key:
        st.warning(_("The judge used last time is no longer set up, so another one is selected."))
        return None
    if judge.name in titles and open_hosted_judge(judge.name).connection == judge.connection:
        return judge.name
    titles[name] = name
    return name
