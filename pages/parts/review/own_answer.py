"""What a person adds to one result: the status of a critical failure, an answer and a note."""

from functools import partial

import streamlit as st

from core.analysis.marks import mark_of
from core.analysis.matrix import Matrix
from core.domain.base import RefusedError
from core.domain.checklists import Answer, ChecklistVersion, Criterion
from core.domain.verdicts import Label, LabelOrigin, outcome_of
from core.results.corrections import (
    Status,
    current_notes,
    is_own,
    save_answer,
    save_note,
    set_status,
    settled_sentence,
    to_do_list,
    withdraw_answer,
)
from core.results.own_chats import may_not_answer, own_chat_sentence
from core.translations import _
from core.translations.vocabulary import answer_name
from pages.parts.binding import renewed
from pages.parts.text import plain
from pages.parts.viewer import current_viewer


def show_own_answer(matrix: Matrix, criterion: Criterion, label: Label | None) -> None:
    """`matrix` holds the result's dialog alone."""
    number = int(matrix.dialogs.numbers[0])
    if may_not_answer(current_viewer(), [number]).any():
        st.caption(own_chat_sentence())
        return
    # Each cell has its own widgets, so that nothing given for one can be stored for the next.
    place = f"{matrix.version.criterion_ids[criterion.key]}_{number}"
    if status := to_do_list(matrix).status(0, matrix.column(criterion.key)):
        _pick_status(matrix, number, criterion.key, status, place)
    cell = current_viewer(), matrix.version, number, criterion.key
    if label and label.origin.settles:
        st.caption(plain(settled_sentence(label)))
        return

    def answered(answer: Answer | None) -> None:
        if answer:
            save_answer(*cell, answer)
        else:
            withdraw_answer(*cell)

    def with_sign(answer: Answer) -> str:
        sign = mark_of(criterion, outcome_of(answer, criterion.good_answer)).sign
        return f"{sign} {answer_name(answer)}"

    given = label.answer if label and is_own(cell[0], label) else None
    st.segmented_control(
        _("Your own answer"),
        list(Answer),
        format_func=with_sign,
        help=_("It counts in place of any other. Click it again to take it back."),
        **renewed(f"own_answer_{place}", given, answered, named="default"),
    )
    note_box(matrix.version, number, criterion.key)


def note_box(
    version: ChecklistVersion,
    number: int,
    key: str,
    invitation: str = "",
    origin: LabelOrigin = LabelOrigin.CORRECTION,
) -> None:
    """Shows the note on one result, and stores what is typed over it."""
    note = current_notes(current_viewer(), version, [number]).get((number, key), "")
    save = partial(save_note, current_viewer(), version, number, key, origin=origin)
    st.text_input(
        _("Note"),
        placeholder=invitation or _("A note on this result"),
        label_visibility="collapsed",
        **renewed(f"note_{version.criterion_ids[key]}_{number}", note, save),
    )


def _pick_status(matrix: Matrix, number: int, key: str, status: Status, place: str) -> None:
    def keep(chosen: Status) -> None:
        try:
            set_status(current_viewer(), matrix.version, key, [number], chosen)
        except RefusedError as refusal:
            # Drawn from a callback, it would stand behind the drawer.
            st.session_state.status_refused = str(refusal)

    st.segmented_control(
        _("Status"),
        list(Status),
        format_func=lambda status: status.words,
        required=True,
        **renewed(f"failure_status_{place}", status, keep, named="default"),
    )
    if sentence := st.session_state.pop("status_refused", None):
        st.info(plain(sentence))
