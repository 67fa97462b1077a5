"""Choosing a judge, with the questions that it declines and the download that it needs."""

from collections.abc import Iterable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.domain.base import RefusedError
from core.domain.checklists import Criterion
from core.domain.connections import BUILTIN
from core.judges.builtin.download import DOWNLOAD_MEGABYTES, download, is_downloaded
from core.judges.connections import available_judges, open_hosted_judge
from core.translations import _
from core.translations.vocabulary import declined_lines
from pages.parts.text import plain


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


def warn_of_declined(judge: str, criteria: Iterable[Criterion], effect: str = "") -> None:
    if lines := declined_lines(judge, criteria):
        heading = [f"**{plain(effect)}**"] if effect else []
        st.warning("\n\n".join([*heading, *map(plain, lines)]), icon=":material/warning:")


def ensure_model() -> None:
    """Returns once the model is on this computer, or raises `JudgeUnavailableError`."""
    if is_downloaded():
        return
    place = st.empty()
    with place.container(border=True):
        st.write(
            _(
                "Downloading the built-in judge ({size} MB). This happens once, and your chats "
                "stay on this computer."
            ).format(size=DOWNLOAD_MEGABYTES)
        )
        bar = st.progress(0.0)

    def show(done: int, total: int) -> None:
        text = _("{done} of {total} MB").format(done=done // 10**6, total=total // 10**6)
        bar.progress(done / total, text)

    try:
        download(show)
    finally:
        place.empty()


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
