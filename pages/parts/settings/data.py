"""Backing up and restoring, beside erasing."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from core.domain.base import RefusedError
from core.server import housekeeping
from core.server.backup_download import backup_link
from core.server.housekeeping import Change, Restored, SafetyCopy
from core.settings.environment import environment
from core.translations import _, formats, pgettext
from pages.parts.binding import renewed
from pages.parts.feedback import confirm, refusals_shown
from pages.parts.settings.erasure import erasure_form, retention_form
from pages.parts.text import plain
from pages.parts.viewer import current_viewer, time_zone

# Going to the address instead would make some browsers drop the page's connection.
_DOWNLOAD = """<script>
Object.assign(document.createElement("a"), {{href: "{link}", download: ""}}).click();
</script>"""


def data_section() -> None:
    if not current_viewer().is_administrator:
        st.info(_("Only an administrator can back up, restore or erase data."))
        return
    left, right = st.columns(2, gap="medium")
    with left:
        with st.container(border=True):
            _backup()
        with st.container(border=True):
            _restore()
    with right:
        with st.container(border=True):
            erasure_form()
        with st.container(border=True):
            retention_form()


def _backup() -> None:
    st.header(_("Back up"), anchor=False)
    if environment().database_url:
        st.caption(housekeeping.pg_dump_advice())
        return
    _daily_backups()
    st.caption(
        _(
            "In case this computer is lost, keep a backup somewhere else too. It is one file with "
            "all chats, checklists, results and settings, but no keys."
        )
    )
    if not housekeeping.has_room_for_backup(current_viewer()):
        st.warning(_("The disk is too full to make a backup here; free some space."))
        return
    passphrase = again = None
    is_locked = st.checkbox(_("Encrypt it with a passphrase"))
    with st.form("backup", border=False):
        if is_locked:
            with st.container(horizontal=True):
                passphrase, again = (
                    st.text_input(label, type="password", autocomplete="new-password")
                    for label in (_("Passphrase"), _("Passphrase again"))
                )
            st.caption(_("Keep the passphrase safe: without it nobody can open this backup."))
        label = _("Download a backup")
        wanted = st.form_submit_button(label, type="primary", icon=":material/download:")
    if wanted:
        with refusals_shown():
            if passphrase != again:
                raise RefusedError(_("The two passphrases differ; type them again."))
            link = backup_link(current_viewer(), passphrase)
            st.html(_DOWNLOAD.format(link=link), unsafe_allow_javascript=True)
            st.caption(_("Your browser is downloading the backup."))


def _daily_backups() -> None:
    viewer = current_viewer()
    is_on = st.toggle(
        _("Back up every day on this computer, and keep a week"),
        **renewed(
            "daily_backups",
            housekeeping.backs_up_daily(viewer),
            lambda is_on: housekeeping.set_daily_backups(current_viewer(), is_on),
        ),
    )
    if is_on and not housekeeping.has_room_for_daily_backup(viewer):
        st.warning(_("The disk has too little room for daily backups; free some space."))


def _restore() -> None:
    st.header(_("Restore a backup"), anchor=False)
    if copies := housekeeping.safety_copies(current_viewer()):
        _safety_copy(copies)
    key = f"backup_file_{st.session_state.setdefault('restores', 0)}"
    file = st.file_uploader(
        _("Or from a file") if copies else _("Backup file"),
        key=key,
        label_visibility="visible" if copies else "collapsed",
    )
    passphrase = None
    if file and housekeeping.is_encrypted(file.getvalue()):
        passphrase = st.text_input(
            _("This backup's passphrase"), type="password", key=f"{key}_lock"
        )
    if st.button(_("Restore this backup"), disabled=file is None) and file:
        _ask_to_restore(file.getvalue(), file.name, passphrase)
    if lines := st.session_state.pop("restored", None):
        st.success("  \n".join(map(plain, lines)))


def _safety_copy(copies: list[SafetyCopy]) -> None:
    titles = {copy.path.name: _title_of(copy) for copy in copies}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            _("Kept on this computer"), list(titles), format_func=titles.__getitem__
        )
        restoring, deleting = st.button(_("Bring back")), st.button(_("Delete"))
    copy = next(copy for copy in copies if copy.path.name == chosen)
    if restoring:
        _ask_to_restore(copy.path, titles[chosen])
    if deleting:
        confirm(
            _("Delete “{name}”?").format(name=titles[chosen]),
            _("Today's data stays as it is, but this copy can no longer be brought back."),
            _("Delete"),
            lambda: housekeeping.delete_safety_copy(current_viewer(), copy),
        )


def _title_of(copy: SafetyCopy) -> str:
    title = _("{moment}, before a restore")
    if copy.is_daily:
        title = _("{moment}, daily")
    elif copy.is_from_update:
        title = _("{moment}, before an update")
    return title.format(moment=formats.moment(copy.made_at, time_zone()))


def _ask_to_restore(backup: Path | bytes, name: str, passphrase: str | None = None) -> None:
    with refusals_shown():
        changes = housekeeping.preview_restore(current_viewer(), backup, name, passphrase)
        restore = housekeeping.restore_backup
        _confirm(name, changes, lambda: restore(current_viewer(), backup, name, passphrase))


def _confirm(name: str, changes: list[Change], restore: Callable[[], Restored]) -> None:
    def act() -> None:
        with st.spinner(_("Restoring…")):
            restored = restore()
        st.session_state.restores += 1
        st.session_state.restored = restored.lines

    def show_changes() -> None:
        rows = [
            {
                "": change.things,
                pgettext("before a restore", "Now"): formats.number(change.now),
                _("In the backup"): formats.number(change.in_backup),
            }
            for change in changes
        ]
        st.dataframe(rows, hide_index=True)

    confirm(
        _("Restore “{name}”?").format(name=name),
        _(
            "It replaces all chats, checklists, results and settings, and stops any run. "
            "Accounts, keys and the rule for erasing old chats stay as they are, and erased "
            "chats stay erased. Monitors read their folders and Langfuse again, but no verdict "
            "is paid for twice. A copy of today's data is kept for 30 days."
        ),
        _("Replace all data"),
        act,
        show_changes,
    )
