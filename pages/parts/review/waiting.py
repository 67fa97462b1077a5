"""The questions that only a person can answer, one chat at a time."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
import streamlit as st

from core.analysis.matrix import Matrix
from core.domain.checklists import Answer, Answerer, ChecklistVersion, Criterion
from core.results.corrections import save_answer, withdraw_answer
from core.results.dialogs import load_dialog
from core.results.own_chats import may_not_answer
from core.translations import _, formats
from pages.parts.feedback import empty_state
from pages.parts.filters import pick_filter
from pages.parts.review.asking import ask, beside_chat, listen_for_answers
from pages.parts.review.own_answer import note_box
from pages.parts.scope import Scope
from pages.parts.text import plain
from pages.parts.viewer import current_viewer


@dataclass
class _Steps:
    """What was done in this tab, latest last. A step with no criterion key is a skipped chat."""

    taken: list[tuple[int, str | None]] = field(default_factory=list)
    # The chat on show stays there until it is done, whatever arrives meanwhile.
    shown: int = 0

    @property
    def skipped(self) -> list[int]:
        return [number for number, key in self.taken if key is None]

    def answer(
        self, version: ChecklistVersion, number: int, questions: list[Criterion], answer: Answer
    ) -> None:
        """Keys that come after the chat's last question answer nothing."""
        if questions:
            key = questions.pop(0).key
            save_answer(current_viewer(), version, number, key, answer)
            self.taken.append((number, key))

    def undo(self, version: ChecklistVersion) -> None:
        if self.taken:
            self.shown, key = self.taken.pop()
            if key in version.criterion_ids:
                withdraw_answer(current_viewer(), version, self.shown, key)


def show_waiting(scope: Scope, everything: Matrix) -> None:
    steps: _Steps = st.session_state.setdefault(f"waiting_{scope.entry.id}", _Steps())
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    with toolbar:
        wanted = pick_filter(scope.filter)
    matrix = everything if wanted == scope.filter else scope.matrix(wanted)
    row = _next_row(matrix, steps)
    dialog = load_dialog(current_viewer(), steps.shown) if row is not None else None
    with toolbar:
        _progress(matrix, steps, has_chat=dialog is not None)
    if row is None or dialog is None:
        _nothing_left(scope, matrix, steps)
        return
    questions = [matrix.criteria[column] for column in np.flatnonzero(matrix.awaiting[row])]
    answer_side = beside_chat(scope, dialog, questions, titled=True)
    answer = partial(steps.answer, scope.version, dialog.number, list(questions))
    with answer_side:
        ask(dialog.number, questions[0], answer)
        note_box(scope.version, dialog.number, questions[0].key)
        for later in questions[1:]:
            st.caption(plain(_("Next: {question}").format(question=later.question)))
    listen_for_answers(f"waiting_keys_{dialog.number}", answer)


def _next_row(matrix: Matrix, steps: _Steps) -> int | None:
    """The chat on show, or else the newest that waits."""
    dialogs = matrix.dialogs
    rows = np.flatnonzero(matrix.awaiting.any(axis=1) & ~np.isin(dialogs.numbers, steps.skipped))
    rows = rows[~may_not_answer(current_viewer(), dialogs.numbers[rows])]
    if not len(rows):
        return None
    same = rows[dialogs.numbers[rows] == steps.shown]
    row = int(same[0] if len(same) else rows[dialogs.started_at[rows].argmax()])
    steps.shown = int(dialogs.numbers[row])
    return row


def _progress(matrix: Matrix, steps: _Steps, has_chat: bool) -> None:
    answered = int((matrix.labelled & matrix.answered_by(Answerer.PERSON)).sum())
    total = answered + int(matrix.awaiting.sum())
    words = _("Answered: {answered} of {total}")
    counts = {"answered": formats.number(answered), "total": formats.number(total)}
    st.progress(answered / (total or 1), words.format(**counts))
    st.button(
        _("Undo"),
        key="waiting_undo",
        shortcut="Backspace",
        disabled=not steps.taken,
        on_click=steps.undo,
        args=(matrix.version,),
    )
    st.button(
        _("Skip this chat"),
        key="waiting_skip",
        shortcut="0",
        disabled=not has_chat,
        on_click=steps.taken.append,
        args=((steps.shown, None),),
    )


def _nothing_left(scope: Scope, matrix: Matrix, steps: _Steps) -> None:
    if not matrix.awaiting.any():
        sentence = _("No question is waiting for an answer.")
        empty_state(sentence, "results", _("See the results"), **scope.parameters)
        return
    if not steps.skipped:
        st.info(_("Only your own chats are left, and a colleague has to answer for them."))
        return
    with st.container(border=True):
        st.write(_("Only the chats that you skipped are left."))
        st.button(_("Go through them again"), type="primary", on_click=steps.taken.clear)
