"""How the files of an upload read: their first chats, and what is in doubt or left out."""

from collections.abc import Sequence

import streamlit as st

from core.domain.dialogs import Message, Skipped
from core.importing.corrections import CorrectableUpload
from core.importing.mapping import Mapping
from core.translations import _, formats, ngettext
from pages.parts.binding import renewed
from pages.parts.chat import show_chat, show_details
from pages.parts.dialogs.past_uploads import skipped_table
from pages.parts.text import plain, shortened
from pages.parts.viewer import time_zone

_DIALOGS_SHOWN = 3
_MESSAGES_SHOWN = 12
_CHARACTERS_SHOWN = 1500
_WARNINGS_SHOWN = 5
_ROWS_SHOWN = 20


def pick_file(pending: CorrectableUpload) -> int:
    places = pending.included()
    if len(places) == 1:
        return places[0]
    waiting = [place for place in places if pending.obstacle(place)]

    def name(place: int) -> str:
        file = pending.readings[place].name
        return _("{file} (needs your attention)").format(file=file) if place in waiting else file

    # The key changes with the first open question, so that the screen moves on to it.
    return st.selectbox(
        _("File shown below"),
        places,
        index=places.index(waiting[0]) if waiting else 0,
        format_func=name,
        key=f"upload_shown_{waiting[:1]}_{len(places)}",
        width=540,
    )


def show_remarks(pending: CorrectableUpload, place: int) -> None:
    file = pending.readings[place]
    reading = file.main
    if reading.refusal:
        st.error(plain(reading.refusal), icon=":material/error:")
    elif reading.unknown_speakers:
        question = _("The file does not say who is who. Choose the roles under “Who speaks”.")
        st.warning(question, icon=":material/help:")
    elif file.obstacle:
        question = _("The dates can be read in two ways. Choose what comes first, below.")
        st.warning(question, icon=":material/help:")
    for warning in file.warnings[:_WARNINGS_SHOWN]:
        st.info(plain(warning), icon=":material/info:")
    _ask_if_doubted(pending, place)


def _ask_if_doubted(pending: CorrectableUpload, place: int) -> None:
    file = pending.readings[place]
    if file.obstacle or not (table := pending.dialogs.doubted(file)):
        return
    question = _("{doubt}. Check the speakers and the columns below.")
    st.warning(plain(question.format(doubt=table.doubt)), icon=":material/help:")
    st.checkbox(
        _("The file is read correctly; import it as it is"),
        **renewed(
            "upload_one_sided",
            bool(table.sheet.mapping.one_sided),
            lambda is_ticked: pending.correct(place, Mapping(one_sided=is_ticked)),
        ),
    )


def show_preview(pending: CorrectableUpload, place: int) -> None:
    reading = pending.readings[place].main
    if reading.refusal or reading.unknown_speakers:
        st.markdown("**" + _("The first rows") + "**")
        columns = reading.sheet.columns.table.columns.items()
        rows = {name: [shortened(c, 200) for c in cells[:_ROWS_SHOWN]] for name, cells in columns}
        st.dataframe(rows, hide_index=True)
        return
    st.markdown("**" + _("The first chats, as they will be imported") + "**")
    zone = time_zone()
    for dialog in pending.first_dialogs(place, _DIALOGS_SHOWN):
        with st.container(border=True, gap="xsmall"):
            stored = dialog.in_utc(zone)
            start = stored.started_at and formats.moment(stored.started_at, zone)
            title = [dialog.id and shortened(dialog.id, 50), start]
            st.text(" · ".join(part for part in title if part) or _("Chat"))
            show_chat(list(map(_beginning, dialog.messages[:_MESSAGES_SHOWN])))
            if (more := len(dialog.messages) - _MESSAGES_SHOWN) > 0:
                rest = ngettext("…and {count} more message", "…and {count} more messages", more)
                st.caption(rest.format(count=formats.number(more)))
            show_details(stored.model_copy(update={"link": None}))


def _beginning(message: Message) -> Message:
    cut = message.text[:_CHARACTERS_SHOWN]
    return message if cut == message.text else message.model_copy(update={"text": cut + "…"})


def show_skipped(skipped: Sequence[Skipped]) -> None:
    if skipped:
        title = _("Skipped rows, sheets and files: {count}")
        skipped_table(title.format(count=formats.number(len(skipped))), skipped)
