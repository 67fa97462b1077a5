"""Uploading chats: choose files, see how they read, correct that, import."""

from collections.abc import Callable
from datetime import date
from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.authoring.proposal import proposal_for_upload
from core.authoring.saved import list_checklists
from core.domain.base import RefusedError
from core.domain.dialogs import Source, SourceKind, Upload
from core.importing import limits
from core.importing.corrections import CorrectableUpload
from core.importing.formats.files import SUFFIXES_WITH_ARCHIVES, InputFile
from core.importing.formats.tables import unique_name
from core.importing.sources import find_source, upload_remarks
from core.importing.upload import retest_source
from core.judges.connections import default_judge
from core.results.dialogs import list_sources, list_uploads
from core.translations import _, formats, ngettext
from pages.parts.dates import PickedDay, pick_day
from pages.parts.dialogs.survey import survey_fold
from pages.parts.dialogs.upload_corrections import Corrections
from pages.parts.dialogs.upload_preview import pick_file, show_preview, show_remarks, show_skipped
from pages.parts.feedback import refusals_shown
from pages.parts.navigation import go_to, link_to
from pages.parts.run.offers import offer_runs
from pages.parts.run.proposal import show_proposal
from pages.parts.scope import remember_scope
from pages.parts.text import plain
from pages.parts.transfers import in_viewer_language
from pages.parts.viewer import current_viewer


def upload_flow() -> None:
    result_area = st.container()
    if pick_export():
        return
    if upload := st.session_state.get("upload_result"):
        with result_area:
            _show_result(upload)
    st.download_button(
        _("No export? Download a template to type chats into"),
        in_viewer_language(_template),
        _("chats-template.xlsx"),
        icon=":material/download:",
        type="tertiary",
        on_click="ignore",
    )
    if sources := list_sources(current_viewer()):
        survey_fold(sources)


def pick_export() -> bool:
    """The file picker, and all that follows once it has files. Returns whether it has."""
    files = st.file_uploader(
        _("An export from your helpdesk or bot, just as it is: Excel, CSV, JSON or a zip of them"),
        SUFFIXES_WITH_ARCHIVES,
        accept_multiple_files=True,
        # Only a new key empties the file picker.
        key=f"upload_files_{st.session_state.setdefault('upload_round', 0)}",
        max_upload_size=limits.FILE_MEGABYTES,
    )
    if not files:
        st.session_state.pop("upload_pending", None)
        return False
    st.session_state.pop("upload_result", None)
    with refusals_shown():
        _review(_pending(files))
    return True


def _template() -> bytes:
    from core.reports.template import template_workbook

    return template_workbook()


def _pending(files: list[UploadedFile]) -> CorrectableUpload:
    """Read once for each choice of files, and kept through the corrections."""
    identity = [file.file_id for file in files]
    kept: tuple[list[str], CorrectableUpload] | None = st.session_state.get("upload_pending")
    if not kept or kept[0] != identity:
        st.session_state.pop("upload_pending", None)
        with st.spinner(_("Reading the file…"), show_time=True):
            kept = identity, CorrectableUpload([InputFile(f.name, f.getvalue()) for f in files])
        st.session_state.upload_pending = kept
    return kept[1]


def _review(pending: CorrectableUpload) -> None:
    is_ready, state = pending.first_obstacle() is None, st.session_state
    if not is_ready:
        # The fold stays open after the last question in it is answered.
        state.upload_questioned = id(pending)
    is_first = not pending.is_retest and all(c.is_sample for c in list_checklists(current_viewer()))
    acting, reading = st.columns([6, 5], gap="large")
    with acting:
        proposing, choosing = st.container(), st.container()
        place = pick_file(pending)
        show_remarks(pending, place)
        fold = st.expander(
            _("Check how the file is read"),
            state.get("upload_questioned") == id(pending),
            icon=":material/table_view:",
        )
    with fold:
        # A newcomer has one source and one thing to press, so the rest waits in the fold.
        with st.container() if is_first else choosing:
            store = _import_bar(pending, is_ready, is_next_step=not is_first)
        Corrections(pending, place).show()
    with reading:
        show_preview(pending, place)
        show_skipped(pending.skipped())
    if is_first and is_ready and store:
        with proposing:
            show_proposal(proposal_for_upload(pending, default_judge()), store)


def _import_bar(
    pending: CorrectableUpload, is_ready: bool, *, is_next_step: bool
) -> Callable[[], Source] | None:
    """Returns what imports the chats as chosen here, unless something is in error."""
    count = len(pending.dialogs)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source, kind = _pick_source(pending)
        undated = PickedDay(None)
        if is_ready and (without := pending.dialogs.undated_count):
            undated = pick_day(
                _("Date for chats with none ({count})").format(count=formats.number(without)),
                None,
                key=f"upload_undated_{id(pending)}",
                help=_("If you leave it empty, they count in totals but not in trends."),
            )
        label = ngettext("Import {count} chat", "Import {count} chats", count)
        is_pressed = st.button(
            label.format(count=formats.number(count)) if count else _("Import the chats"),
            type="primary" if is_next_step else "secondary",
            icon=":material/check:",
            disabled=not is_ready or undated.in_error,
            key="upload_import",
        )
    store = partial(_import, pending, source, kind, undated.day)
    if is_pressed:
        with refusals_shown():
            # The address outranks what is remembered, and its filters would hide the new chats.
            go_to("dialogs", view="upload", source=str(store().id))
    return None if undated.in_error else store


def _pick_source(pending: CorrectableUpload) -> tuple[str, SourceKind]:
    own = [source for source in list_sources(current_viewer()) if not source.is_sample]
    last = list_uploads(current_viewer(), [source.id for source in own], limit=1)
    names = list(dict.fromkeys([*(u.source.name for u in last), *(source.name for source in own)]))
    about = _("A source is one stream of chats, such as “Support bot”, that you add to each week.")
    # A retest's answers would spoil the live figures, and each version of a bot needs its source.
    is_retest, name = pending.is_retest, ""
    usual = (
        unique_name(retest_source(), names) if is_retest else "" if names else _("Support chats")
    )
    suffix = "_retest" * is_retest
    if names:
        name = st.selectbox(
            _("Add to the source"),
            [*names, ""],
            index=len(names) if is_retest else 0,
            format_func=lambda name: name or _("New source…"),
            key=f"upload_source{suffix}",
            help=about,
            width=260,
        )
    if not name:
        name = st.text_input(
            _("Name of the new source"),
            usual,
            key=f"upload_new_source{suffix}",
            help=about,
            width=260,
        )
    is_test = not (name.strip() and find_source(current_viewer(), name)) and st.checkbox(
        _("Test chats"),
        is_retest,
        key=f"upload_is_test{suffix}",
        help=_("Test chats never enter live figures."),
    )
    return name, SourceKind.TEST if is_test else SourceKind.LIVE


def _import(
    pending: CorrectableUpload, source: str, kind: SourceKind, undated: date | None
) -> Source:
    bar = st.progress(0.0, _("Importing"))

    def show(done: int, total: int) -> None:
        text = _("Importing: {done} of {total}") if done < total else _("Saving…")
        bar.progress(
            done / total, text.format(done=formats.number(done), total=formats.number(total))
        )

    try:
        upload = pending.store(
            current_viewer(), source, kind=kind, undated=undated, on_progress=show
        )
    except RefusedError:
        bar.empty()
        raise
    st.session_state.upload_result = upload
    st.session_state.upload_round += 1
    remember_scope(source=upload.source.id)
    return upload.source


def _show_result(upload: Upload) -> None:
    # It may have been undone since, on the view of past uploads.
    recent = list_uploads(current_viewer(), [upload.source.id], limit=20)
    if upload.id not in {one.id for one in recent}:
        return
    with st.container(border=True):
        done = _("Imported into “{source}”.").format(source=upload.source.name)
        st.success(plain(done), icon=":material/check_circle:")
        counts = {
            _("New chats"): upload.new,
            _("Updated chats"): upload.updated,
            _("Unchanged chats"): upload.unchanged,
            _("Skipped"): len(upload.skipped),
        }
        with st.container(horizontal=True, gap="large"):
            for place, (label, count) in enumerate(counts.items()):
                if count or not place:
                    st.metric(label, formats.number(count), width="content")
        for remark in upload_remarks(upload):
            st.info(plain(remark), icon=":material/info:")
        show_skipped(upload.skipped)
        offer_runs(upload.source)
        link_to(
            "dialogs",
            _("Read these chats"),
            "forum",
            source=str(upload.source.id),
            upload=str(upload.id),
        )
