"""Erasing dialogs by id or period, and the rule that erases old ones."""

from collections.abc import Callable
from datetime import date

import streamlit as st

from core.domain.filters import DialogFilter
from core.store import retention
from core.store.backups import safety_copies
from core.store.dialog_index import find_dialogs
from core.store.erasure import erase_dialogs, is_wipe_due
from core.store.sources import list_sources
from core.translations import _, formats, ngettext
from pages.parts.feedback import announce, confirm
from pages.parts.text import plain, shortened

_USUAL_DAYS = 365
_EARLIEST = date(1970, 1, 1)


def erasure_form() -> None:
    st.subheader(_("Erase dialogs"), anchor=False)
    ways = {_("By id"): _by_id, _("By period"): _by_period}
    names = {0: _("All sources")} | {source.id: source.name for source in list_sources()}
    with st.container(horizontal=True, vertical_alignment="center"):
        way = st.radio(_("Erase dialogs"), ways, horizontal=True, label_visibility="collapsed")
        source = st.selectbox(
            _("Source"), names, format_func=names.__getitem__, label_visibility="collapsed"
        )
    ways[str(way)]((source,) if source else None)
    if is_wipe_due():
        st.warning(
            _(
                "The dialogs are deleted, but the database file was busy or the disk is full. "
                "Their last traces will be wiped at the next hourly try."
            )
        )


def _by_id(sources: tuple[int, ...] | None) -> None:
    typed = st.text_area(_("Dialog ids, one per line"), key="erase_ids", height=80)
    if not st.button(_("Find and erase"), icon=":material/delete:"):
        return
    named = retention.dialogs_named(typed, sources)
    unknown = _("Not found: {ids}.").format(ids=shortened(", ".join(named.unknown), 200))
    if named.numbers:
        _ask_to_erase(named.numbers, unknown if named.unknown else "")
    elif named.unknown:
        st.warning(plain(unknown))
        st.caption(_("If they were in an upload that was undone, their verdicts may be left."))
        st.button(_("Erase such leftovers"), on_click=_ask_to_erase_leftovers)
    else:
        st.warning(_("Type or paste the ids first."))


def _by_period(sources: tuple[int, ...] | None) -> None:
    with st.container(horizontal=True):
        since, until = (
            st.date_input(label, None, _EARLIEST, format="DD.MM.YYYY", key=key)
            for label, key in ((_("First day"), "erase_since"), (_("Last day"), "erase_until"))
        )
    if not st.button(_("Find and erase"), icon=":material/delete:"):
        return
    wanted = DialogFilter(source_ids=sources, since=since, until=until, excluded=None)
    if not (since or until):
        st.warning(_("Choose the first day, the last day or both."))
    elif numbers := find_dialogs(wanted).numbers.tolist():
        _ask_to_erase(numbers)
    else:
        st.warning(_("No dialog began in this period."))


def retention_form() -> None:
    st.subheader(_("Erase old dialogs automatically"), anchor=False)
    saved = retention.retention_days()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        days = int(st.number_input(_("Days to keep a dialog"), 1, 36500, saved or _USUAL_DAYS))
        saving = st.button(_("Save") if saved else _("Turn on"), disabled=days == saved)
        if saved and st.button(_("Turn off")):
            retention.save_retention_days(None)
            st.rerun()
    st.caption(
        _("On. Older dialogs are erased while Chatcheck runs, and leave the trends too.")
        if saved
        else _("Off. Dialogs are kept until you erase them.")
    )
    if saving:

        def turn_on() -> int:
            retention.save_retention_days(days)
            return retention.apply_retention()

        question = ngettext(
            "Keep dialogs for {count} day?", "Keep dialogs for {count} days?", days
        ).format(count=formats.number(days))
        due = _("Dialogs that are already older, and will be erased now: {count}.")
        _ask(question, due.format(count=formats.number(len(retention.older_than(days)))), turn_on)


def _ask_to_erase(numbers: list[int], remark: str = "") -> None:
    question = ngettext("Erase {count} dialog?", "Erase {count} dialogs?", len(numbers))
    _ask(
        question.format(count=formats.number(len(numbers))), remark, lambda: erase_dialogs(numbers)
    )


def _ask_to_erase_leftovers() -> None:
    def act() -> None:
        erase_dialogs([])
        announce(_("The leftover verdicts are erased."))

    confirm(
        _("Erase leftover verdicts?"),
        _("They come from undone uploads and release checks, which would have to be judged anew."),
        _("Erase for good"),
        act,
    )


def _ask(question: str, remark: str, erase: Callable[[], int]) -> None:
    def act() -> None:
        with st.spinner(_("Erasing…")):
            count = erase()
        announce(_("Dialogs erased: {count}.").format(count=formats.number(count)))

    consequence = _(
        "Their messages, results, quotes and people's answers are gone for good. "
        "Earlier backups, downloaded reports and the original files still hold them."
    )
    copies = _("So do the copies under “Restore a backup”, until you delete them.")
    parts = [remark, f"{consequence} {copies}" if safety_copies() else consequence]
    confirm(question, "\n\n".join(filter(None, parts)), _("Erase for good"), act)
