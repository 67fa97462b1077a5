"""What was assumed about a file, as drop-downs that correct it."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from core.domain.base import RefusedError
from core.domain.dialogs import Role
from core.importing.corrections import CorrectableUpload
from core.importing.formats.tables import ROWS_SEARCHED_FOR_HEADER
from core.importing.layouts.choosing import LAYOUTS
from core.importing.mapping import NO_HEADER, Mapping, Meaning, SpeakerChoice
from core.translations import _, pgettext
from core.translations.vocabulary import role_name
from pages.parts.binding import renewed
from pages.parts.text import plain, shortened

_SPEAKERS_IN_VIEW = 8
_MOST_SPEAKERS = 60
_COLUMNS_IN_VIEW = 12
_MOST_COLUMNS = 150
_OF_A_DIALOG = [
    Meaning.STARTED_AT,
    Meaning.ASSIGNEE,
    Meaning.AGENT_ID,
    Meaning.CUSTOMER,
    Meaning.BOT_NAME,
    Meaning.CONTEXT,
    Meaning.EXPECTED_ANSWER,
    Meaning.LINK,
    Meaning.OPENING,
    Meaning.PROMPT,
]


class Corrections:
    def __init__(self, pending: CorrectableUpload, place: int) -> None:
        self._pending, self._place = pending, place
        self._parsed = pending.parsed[place]
        self._file = pending.readings[place]
        self._reading = self._file.main
        self._sheet = self._reading.sheet

    def show(self) -> None:
        if self._sheet.is_remembered:
            st.caption(_("Your earlier corrections for files with these columns were applied."))
        if refusal := st.session_state.pop("upload_correction_refused", None):
            st.error(plain(refusal), icon=":material/error:")
        self._day_order()
        self._speakers()
        st.markdown("**" + _("Columns") + "**")
        self._shape()
        self._columns()
        if self._pending.is_corrected(self._place):
            with st.container(horizontal=True):
                st.button(
                    _("Drop the corrections"),
                    icon=":material/undo:",
                    type="tertiary",
                    on_click=self._pending.drop_corrections,
                    args=(self._place,),
                )
                st.download_button(
                    _("Save as a mapping file"),
                    self._sheet.mapping.as_yaml(),
                    "mapping.yaml",
                    icon=":material/download:",
                    type="tertiary",
                    help=_("For the command line on another computer."),
                )

    def _choose(
        self,
        label: str,
        options: Sequence[Any],
        current: Any,
        show: Callable[[Any], str],
        change: Callable[[Any], Mapping],
        key: str,
        **looks: Any,
    ) -> None:
        def correct(chosen: Any) -> None:
            try:
                if chosen is not None:
                    self._pending.correct(self._place, change(chosen))
            except RefusedError as refusal:
                st.session_state.upload_correction_refused = str(refusal)

        # One correction can change other guesses, so the reading is what the widget shows.
        offered = list(options) if current in (None, *options) else [current, *options]
        st.selectbox(
            label,
            format_func=show,
            placeholder=_("Choose…"),
            **renewed(f"upload_{key}", current, correct, options=offered),
            **looks,
        )

    def _row(self, name: str, example: str, *choice: Any) -> None:
        about, picker = st.columns([5, 4], vertical_alignment="center", gap="small")
        with about.container(gap=None):
            st.text(shortened(name, 40))
            st.caption(plain(shortened(example, 44)))
        with picker:
            self._choose(plain(name), *choice, label_visibility="collapsed")

    def _day_order(self) -> None:
        if example := self._reading.ambiguous_date:
            self._choose(
                plain(_("What comes first in a date such as {date}?").format(date=example)),
                [True, False],
                self._sheet.mapping.day_first,
                lambda day_first: _("The day") if day_first else _("The month"),
                lambda day_first: Mapping(day_first=day_first),
                "day_first",
            )

    def _speakers(self) -> None:
        mapping, reading = self._sheet.mapping, self._reading
        speakers = reading.speakers[:_MOST_SPEAKERS]
        if len(speakers) <= _SPEAKERS_IN_VIEW:
            # All are in view, so none need move when it is given a role.
            speakers.sort(key=lambda speaker: (-speaker.dialogs, speaker.label))
        listed: dict[str, tuple[SpeakerChoice | None, str]] = {
            speaker.label: (speaker.role, speaker.example) for speaker in speakers
        }
        listed |= dict.fromkeys(reading.doubtful_names, ("text", ""))
        left_out = {n: choice for n, choice in mapping.speakers.items() if choice not in list(Role)}
        listed |= {name: (choice, "") for name, choice in left_out.items()}
        if not listed:
            return
        st.markdown("**" + _("Who speaks") + "**")
        options = [*Role, "skip", *(["text"] if reading.sheet.layout == "transcripts" else [])]
        area = st.container(gap="xsmall")
        for number, (label, (role, example)) in enumerate(listed.items()):
            if number == _SPEAKERS_IN_VIEW:
                area = st.expander(_("More speakers"))
            with area:
                self._row(
                    label or _("(empty)"),
                    example,
                    options,
                    role,
                    choice_name,
                    lambda choice, label=label: Mapping(speakers={label: choice}),
                    f"speaker_{label}",
                )
        if len(reading.unknown_speakers) > 2 or mapping.other_speakers:
            self._row(
                _("Everyone else"),
                _("For this upload only"),
                list(Role),
                mapping.other_speakers,
                choice_name,
                lambda role: Mapping(other_speakers=role),
                "other_speakers",
            )

    def _shape(self) -> None:
        with st.container(horizontal=True):
            if len(self._parsed.sheets) > 1:
                read = [table.sheet.name for table in self._file.tables]
                self._choose(
                    _("Sheet"),
                    self._parsed.sheet_names(),
                    ", ".join(read),
                    str,
                    lambda sheet: Mapping(sheet=sheet),
                    "sheet",
                    width=170,
                )
            if (header_row := self._sheet.columns.table.header_row) is not None:
                self._choose(
                    _("Headings"),
                    [*range(1, ROWS_SEARCHED_FOR_HEADER + 1), NO_HEADER],
                    header_row,
                    lambda row: _("Row {row}").format(row=row) if row else _("No headings"),
                    lambda row: Mapping(header_row=row),
                    "header_row",
                    width=150,
                )
            self._choose(
                _("Layout"),
                list(LAYOUTS),
                self._sheet.layout,
                lambda layout: _(LAYOUTS[layout].TITLE),
                lambda layout: Mapping(layout=layout),
                "layout",
            )

    def _columns(self) -> None:
        columns = self._sheet.columns
        names = list(columns.table.columns)
        if len(names) > _COLUMNS_IN_VIEW:
            names.sort(key=lambda n: columns.meanings[n] in (Meaning.FIELD, Meaning.IGNORE))
        area = st.container(gap="xsmall")
        for number, name in enumerate(names[:_MOST_COLUMNS]):
            if number == _COLUMNS_IN_VIEW:
                area = st.expander(_("More columns"))
            with area:
                self._row(
                    name,
                    ", ".join(dict.fromkeys(cell[:50] for cell in columns.table.sample(name)[:9])),
                    meanings_in(self._sheet.layout),
                    columns.meanings[name],
                    meaning_name,
                    lambda meaning, name=name: Mapping(columns={name: meaning}),
                    f"column_{name}",
                )


def meanings_in(layout: str) -> list[Meaning]:
    return [Meaning.FIELD, Meaning.IGNORE, *LAYOUTS[layout].MEANINGS, *_OF_A_DIALOG]


def meaning_name(meaning: Meaning) -> str:
    return {
        Meaning.DIALOG_ID: _("Chat id"),
        Meaning.TEXT: _("Message text"),
        Meaning.ROLE: _("Who speaks, or kind of message"),
        Meaning.AUTHOR: _("Author's name"),
        Meaning.AUTHOR_ID: _("Author's id"),
        Meaning.RECIPIENT: pgettext("column", "Recipient"),
        Meaning.TIME: _("Message date or time"),
        Meaning.STARTED_AT: _("Start of the chat"),
        Meaning.QUESTION: _("Customer's question"),
        Meaning.ANSWER: _("Reply to the question"),
        Meaning.ANSWER_TIME: _("Time of the reply"),
        Meaning.TRANSCRIPT: _("The whole chat"),
        Meaning.MESSAGES: _("List of messages"),
        Meaning.OPENING: _("Customer's first message"),
        Meaning.PROMPT: _("Instructions to the bot"),
        Meaning.FROM_CUSTOMER: _("Yes/no: from the customer"),
        Meaning.FROM_STAFF: _("Yes/no: from support"),
        Meaning.FROM_BOT: _("Yes/no: from the bot"),
        Meaning.PRIVATE: _("Yes/no: internal note"),
        Meaning.PUBLIC: _("Yes/no: the customer sees it"),
        Meaning.POSITION: _("Order of messages"),
        Meaning.MESSAGE_ID: _("Message id"),
        Meaning.REPLY_TO: _("Id of the message it answers"),
        Meaning.CUSTOMER: _("Customer's name or id"),
        Meaning.ASSIGNEE: _("Assignee"),
        Meaning.AGENT_ID: _("Agent's id"),
        Meaning.BOT_NAME: _("Bot's name"),
        Meaning.CONTEXT: _("Context for fact checks"),
        Meaning.EXPECTED_ANSWER: _("Expected answer"),
        Meaning.LINK: _("Link to the ticket"),
        Meaning.FIELD: _("Field to filter by"),
        Meaning.IGNORE: _("Not used"),
    }[meaning]


def choice_name(choice: SpeakerChoice) -> str:
    if choice == "skip":
        return _("Leave these messages out")
    if choice == "text":
        return _("Not a speaker")
    return _("Note or event") if choice == Role.SYSTEM else role_name(Role(choice))
