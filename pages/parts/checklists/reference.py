"""The policy, price list or FAQ that facts are checked against, and its earlier texts."""

from collections.abc import Callable

import streamlit as st

from core.authoring import edits
from core.authoring.documents import FILE_TYPES, read_document
from core.domain.base import RefusedError
from core.domain.checklists import EarlierReference
from core.judges.connections import available_judges
from core.translations import _, formats, ngettext
from pages.parts.binding import bound
from pages.parts.checklists.editor import Editor
from pages.parts.dates import pick_day
from pages.parts.text import plain


def reference_tab(editor: Editor) -> None:
    write = editor.setter("reference")

    def append(text: str) -> None:
        write("\n\n".join(filter(None, [editor.checklist.reference, text])))

    checklist = editor.checklist
    left, right = st.columns([2, 1], gap="medium")
    left.text_area(
        _("The policy, price list or FAQ that replies must agree with"),
        height=390,
        placeholder=_("For example: Delivery takes 3 to 5 days. Returns are accepted for 30 days."),
        **editor.input("reference"),
    )
    with right:
        uploader = st.container()
        adds = checklist.reference and st.checkbox(_("Add the file to the text already here"))
        with uploader:
            document_uploader(editor, "reference", append if adds else write)
        _say_who_reads_it(editor)
        if since := edits.last_change(checklist):
            st.caption(_("This text holds from {day}.").format(day=formats.day(since)))
    dated = sorted(enumerate(checklist.earlier_references), key=lambda pair: pair[1].until)
    for place, earlier in reversed(dated):
        _edit_earlier(editor, place, earlier)


def document_uploader(editor: Editor, purpose: str, take: Callable[[str], None]) -> None:
    """Hands the file's text to `take` and empties itself, so the text can then be edited."""
    counter, notes = editor.key(purpose, "uploads"), editor.key(purpose, "notes")
    key = editor.key(purpose, "file", st.session_state.setdefault(counter, 0))

    def read() -> None:
        st.session_state[counter] += 1
        try:
            documents = [read_document(f.getvalue(), f.name) for f in st.session_state[key]]
        except RefusedError as refusal:
            st.session_state[notes] = [str(refusal)]
            return
        if documents:
            take("\n\n".join(document.text for document in documents))
        st.session_state[notes] = [warning for one in documents for warning in one.warnings]

    st.file_uploader(
        _("Or take the text from a Word, Excel, PDF or text file"),
        FILE_TYPES,
        accept_multiple_files=True,
        max_upload_size=50,
        key=key,
        on_change=read,
    )
    for sentence in st.session_state.pop(notes, []):
        st.warning(plain(sentence), icon=":material/warning:")


def _say_who_reads_it(editor: Editor) -> None:
    checklist = editor.checklist
    if count := sum(criterion.sees_reference for criterion in checklist.criteria):
        sentence = ngettext(
            "{count} criterion uses it, with any context or expected answer that a chat has.",
            "{count} criteria use it, with any context or expected answer that a chat has.",
            count,
        )
        st.caption(sentence.format(count=count))
    else:
        sentence = _(
            "No criterion uses it yet. Open one and tick “Check facts” or “Uses the reference”."
        )
        (st.warning if checklist.reference else st.caption)(sentence)
    if not checklist.reference:
        return
    hosted = [judge for judge in available_judges() if judge.is_hosted]
    short = [j.title for j in hosted if not edits.is_read_whole(checklist.reference, j.name)]
    if short:
        sentence = _(
            "It is too long for {judges} to read whole. For each chat the judge gets the "
            "passages closest to it, and the verdict says so."
        )
        st.info(plain(sentence.format(judges=formats.listing(short))))
    elif hosted:
        st.caption(_("It is short enough for your hosted judges to read whole."))
    st.caption(_("The built-in judge always compares a reply with the passages closest to it."))


def _edit_earlier(editor: Editor, place: int, earlier: EarlierReference) -> None:
    # Once the widgets are renewed, `place` may be another text's.
    token = editor.token

    def change(**changed: object) -> None:
        if editor.token == token:
            editor.change(edits.change_earlier, place, **{**dict(earlier), **changed})

    def remove() -> None:
        if editor.token == token:
            editor.change(edits.remove_earlier, place)
            editor.renew_widgets()

    label = _("For chats before {day}").format(day=formats.day(earlier.until))
    with st.expander(label):
        text = bound(editor.key("earlier", place), earlier.text, lambda text: change(text=text))
        st.text_area(_("Text"), height=200, **text)
        editor.is_in_error |= pick_day(
            _("Replaced on"),
            earlier.until,
            key=editor.key("until", place),
            required=True,
            on_change=lambda day: change(until=day),
        ).in_error
        st.button(_("Remove this text"), key=editor.key("forget", place), on_click=remove)
