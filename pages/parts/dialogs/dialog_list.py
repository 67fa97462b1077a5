"""Finding a dialog and reading it."""

import math

import numpy as np
import streamlit as st

from core.domain.dialogs import Source, StoredDialog
from core.domain.filters import DialogFilter
from core.importing.sources import set_excluded
from core.results.dialogs import exceptions, find_dialogs, load_dialog, load_dialogs
from core.results.exports import dialog_lines
from core.translations import _, formats
from pages.parts.address import pick_one, set_parameter, url_number
from pages.parts.chat import opening_words, show_chat, show_details
from pages.parts.dialogs.topics import pick_topic_of
from pages.parts.filters import pick_filter
from pages.parts.results.wording import dialogs_count
from pages.parts.run.start import open_run_box
from pages.parts.text import as_file_name, plain, shortened
from pages.parts.viewer import current_viewer, time_zone

_PAGE = 100
_HEIGHT = 460


def dialog_list(sources: list[Source]) -> None:
    everything = DialogFilter(source_ids=tuple(source.id for source in sources), excluded=None)
    with st.container(horizontal=True, vertical_alignment="center"):
        wanted = pick_filter(everything)
        found = find_dialogs(current_viewer(), wanted)
        shown = found[found.excluded == _pick_excluded(found.excluded)]
        if shown.undated_count:
            undated = _("With no date: {count}").format(count=formats.number(shown.undated_count))
            st.caption(undated, width="content")
        if len(shown):
            _download(shown.numbers, sources)
            st.button(
                _("Judge these chats"),
                type="tertiary",
                icon=":material/play_arrow:",
                on_click=open_run_box,
                kwargs={"dialogs": wanted.model_copy(update={"excluded": False})},
            )
    if not len(shown):
        st.info(_("No chats match. Clear a filter, or upload more chats."))
        return
    newest_first = shown.numbers[np.argsort(-shown.started_at, kind="stable")]
    listing, reading = st.columns([1.15, 1], gap="medium")
    with listing:
        table = st.container()
        pages = math.ceil(len(shown) / _PAGE)
        page = st.pagination(pages, key=f"dialog_page_{pages}") if pages > 1 else 1
        dialogs = list(
            load_dialogs(current_viewer(), newest_first[(page - 1) * _PAGE : page * _PAGE])
        )
        with table:
            _table(dialogs)
    linked = url_number("dialog")
    chosen = load_dialog(current_viewer(), linked) if linked in shown.numbers and linked else None
    with reading:
        _read(chosen or dialogs[0])


def _download(numbers: np.ndarray, sources: list[Source]) -> None:
    viewer = current_viewer()
    st.download_button(
        _("Download"),
        lambda: b"".join(dialog_lines(viewer, numbers)),
        as_file_name(", ".join(source.name for source in sources)) + ".jsonl",
        "application/jsonl",
        help=_("The listed chats as JSON Lines, for another program or another Chatcheck."),
        icon=":material/download:",
        type="tertiary",
        on_click="ignore",
    )


def _pick_excluded(excluded: np.ndarray) -> bool:
    out = int(excluded.sum())
    counted = dialogs_count(len(excluded) - out)
    if not out:
        st.text(counted)
        return False
    names = {
        "counted": counted,
        "excluded": _("Excluded: {count}").format(count=formats.number(out)),
    }
    chosen = pick_one(_("Show"), "show", names)
    return chosen == "excluded"


def _table(dialogs: list[StoredDialog]) -> None:
    zone = time_zone()
    key = f"dialog_table_{hash(tuple(dialog.number for dialog in dialogs))}"

    def open_clicked() -> None:
        for row, _column in st.session_state[key].selection.cells:
            set_parameter("dialog", dialogs[row].number)

    st.dataframe(
        {
            _("Chat"): [dialog.title for dialog in dialogs],
            _("Started"): [formats.moment(dialog.started_at, zone) for dialog in dialogs],
            _("Opening words"): [opening_words(dialog, 120) for dialog in dialogs],
        },
        hide_index=True,
        height=min(_HEIGHT, 36 * (len(dialogs) + 1)),
        key=key,
        on_select=open_clicked,
        selection_mode="single-cell",
    )


def _read(dialog: StoredDialog) -> None:
    with st.container(border=True, height=_HEIGHT):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(shortened(dialog.title, 40))}**", width="stretch")
            st.button(
                _("Count it again") if dialog.excluded else _("Exclude"),
                icon=":material/undo:" if dialog.excluded else ":material/block:",
                type="tertiary",
                help=_("An excluded chat is kept, but neither judged nor counted."),
                # So that a double click cannot reach the next chat.
                key=f"exclude_{dialog.number}",
                on_click=set_excluded,
                args=(current_viewer(), [dialog.number], not dialog.excluded),
            )
        if dialog.number in exceptions(current_viewer(), dialog.source_id):
            st.caption(_("A rule would exclude this chat, but someone chose to count it."))
        if dialog.topic and not dialog.excluded:
            pick_topic_of(dialog)
        show_details(dialog)
        show_chat(dialog.messages)
