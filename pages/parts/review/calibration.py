"""Starting a calibration and answering it blind."""

from functools import partial

import streamlit as st

from core.analysis.matrix import Matrix
from core.domain.base import RefusedError
from core.domain.checklists import Answer
from core.domain.reviews import Calibration
from core.results.dialogs import load_dialog
from core.team.accounts import reviewers
from core.team.calibration import (
    LARGEST_SIZE,
    USUAL_SIZE,
    CalibrationRound,
    list_calibrations,
    start_calibration,
)
from core.translations import _, formats
from core.translations.vocabulary import answer_name
from pages.parts.address import set_parameter, url_choice
from pages.parts.feedback import announce, confirm, refusals_shown
from pages.parts.number_box import pick_number
from pages.parts.review.asking import HEIGHT, ask, beside_chat, listen_for_answers
from pages.parts.review.calibration_result import show_calibration_result
from pages.parts.scope import Scope
from pages.parts.text import plain
from pages.parts.viewer import current_viewer, time_zone


def show_calibration(scope: Scope, matrix: Matrix) -> None:
    known = {one.id: one for one in list_calibrations(current_viewer(), scope.entry.id)}
    titles = {number: _title(one) for number, one in known.items()}
    if all(one.is_revealed for one in known.values()):
        titles[0] = _("A new calibration")
    chosen = next(iter(titles))
    if len(titles) > 1:
        looks = {"label_visibility": "collapsed", "width": 480}
        chosen = url_choice(_("Calibration"), "calibration", titles, chosen, None, **looks)
    if not chosen:
        _offer(matrix)
    elif known[chosen].is_revealed:
        show_calibration_result(scope, _round(scope, known[chosen]))
    else:
        _under_way(scope, chosen)


def _round(scope: Scope, calibration: Calibration) -> CalibrationRound:
    return CalibrationRound(current_viewer(), scope.version, scope.judge, calibration)


def _title(calibration: Calibration) -> str:
    day = formats.day(calibration.created_at.astimezone(time_zone()).date())
    return f"#{calibration.id} · {day} · {', '.join(calibration.reviewers)}"


def _offer(matrix: Matrix) -> None:
    names = [one.name or "" for one in reviewers(current_viewer())]
    with st.form("new_calibration", width=760):
        st.write(
            _(
                "Several reviewers answer the same chats, without seeing each other's answers or "
                "the judge's. You then see where you differ, and settle each answer together."
            )
        )
        chosen = st.multiselect(_("Reviewers"), names, names)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            with st.container(width=200):
                size = pick_number(
                    _("How many chats"),
                    USUAL_SIZE,
                    key="calibration_size",
                    least=1,
                    most=LARGEST_SIZE,
                    whole=True,
                ).value
            started = st.form_submit_button(_("Start the calibration"), type="primary")
    if started and size:
        with refusals_shown():
            set_parameter("calibration", start_calibration(matrix, chosen, int(size)))
            st.rerun()


@st.fragment
def _under_way(scope: Scope, calibration_id: int) -> None:
    known = list_calibrations(current_viewer(), scope.entry.id)
    calibration = next((one for one in known if one.id == calibration_id), None)
    if calibration is None or calibration.is_revealed:
        st.rerun()
    now = _round(scope, calibration)
    cell = now.next_cell
    if cell is None or (dialog := load_dialog(current_viewer(), cell[0])) is None:
        _others(now)
        return
    numbers = list(dict.fromkeys(number for number, _key in now.cells))
    criteria = scope.version.checklist
    questions = [criteria.criterion(key) for number, key in now.cells if number == dialog.number]
    given = now.own_answers
    with st.container(horizontal=True, vertical_alignment="center"):
        place = {"number": numbers.index(dialog.number) + 1, "total": len(numbers)}
        st.progress(len(given) / len(now.cells), _("Chat {number} of {total}").format(**place))
        _undo_button(now)
        _reveal_button(now)
    answer = partial(_answer, now, dialog.number)
    answer_side = beside_chat(scope, dialog, questions)
    with answer_side, st.container(height=HEIGHT, border=False):
        current = criteria.criterion(cell[1])
        ask(dialog.number, current, answer, questions.index(current) + 1)
        for place_in_chat, question in enumerate(questions if questions[1:] else [], 1):
            said = given.get((dialog.number, question.key))
            mark = f" **{answer_name(said)}**" if said else ""
            st.markdown(f":small[{place_in_chat}\\. {plain(question.question)}{mark}]")
    listen_for_answers(f"calibration_keys_{dialog.number}", answer)


def _answer(now: CalibrationRound, number: int, answer: Answer) -> None:
    """Keys that come after the chat's last question answer nothing."""
    if (cell := now.next_cell) and cell[0] == number:
        _give(now, cell, answer)


def _give(now: CalibrationRound, cell: tuple[int, str], answer: Answer | None) -> None:
    try:
        now.answer(cell, answer)
    except RefusedError as refusal:
        announce(str(refusal))


def _undo_button(now: CalibrationRound) -> None:
    last = next(reversed(now.own_answers), None)
    st.button(
        _("Undo"),
        key="calibration_undo",
        shortcut="Backspace",
        disabled=last is None,
        on_click=_give,
        args=(now, last, None),
    )


def _reveal_button(now: CalibrationRound) -> None:
    if now.may_reveal and st.button(_("Finish now"), key="calibration_reveal"):
        confirm(
            _("Show everyone's answers now?"),
            _("Those who have not finished can give no more answers."),
            _("Show the answers"),
            now.reveal,
        )


def _others(now: CalibrationRound) -> None:
    with st.container(border=True, width=760):
        st.write(_("The answers are shown once everyone has given theirs."))
        for name, count in now.progress.items():
            words = _("{place} of {count}").format(place=count, count=len(now.cells))
            st.progress(count / (len(now.cells) or 1), f"**{plain(name)}** &nbsp;:gray[{words}]")
        with st.container(horizontal=True):
            st.button(_("Check again"), icon=":material/refresh:")
            if now.takes_part:
                _undo_button(now)
            _reveal_button(now)
