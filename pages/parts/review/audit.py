"""The blind audit: one chat at a time, with the judge's answers hidden until yours are in."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from core.analysis.matrix import Matrix
from core.domain.audits import Audit, Draw
from core.domain.checklists import Answer, Criterion
from core.domain.dialogs import StoredDialog
from core.domain.filters import DialogFilter
from core.domain.verdicts import LabelOrigin, Result
from core.results.dialogs import load_dialog
from core.results.loader import load_results
from core.results.own_chats import may_not_answer
from core.translations import _, formats
from core.translations.vocabulary import answer_name
from core.trust.audit import (
    USUAL_SIZE,
    audit_reminder,
    blind_answers,
    close_audit,
    left_to_audit,
    list_audits,
    open_audit,
    questions_for,
    start_audit,
)
from pages.parts.address import set_parameter
from pages.parts.binding import renewed
from pages.parts.feedback import announce, refusals_shown
from pages.parts.number_box import pick_number
from pages.parts.review.asking import HEIGHT, ask, beside_chat, listen_for_answers
from pages.parts.review.audit_answers import AuditAnswers, answers_in_tab
from pages.parts.review.own_answer import note_box
from pages.parts.run.offers import offer_missing
from pages.parts.scope import Scope
from pages.parts.text import plain
from pages.parts.viewer import current_viewer


def show_audit(scope: Scope, matrix: Matrix) -> None:
    if audit := open_audit(matrix):
        _one_chat(scope, audit.id)
    elif left := int(left_to_audit(matrix).sum()):
        _offer_audit(matrix, left)
    else:
        st.info(_("No judged chat is left to audit; run the judge on new chats first."))
        offer_missing(matrix, scope.filter)


def _offer_audit(matrix: Matrix, left: int) -> None:
    with st.container(border=True, width=760):
        if reason := audit_reminder(matrix):
            st.markdown(f"**{plain(reason)}**")
        st.write(
            _(
                "Answer the checklist yourself for a few chats. Chatcheck draws them at random, "
                "some with a failure and some without, and hides the judge's answers until you "
                "have given yours. You then see how far the judge can be trusted."
            )
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            with st.container(width=200):
                usual, most = min(left, USUAL_SIZE), min(left, 500)
                size = pick_number(
                    _("Chats to audit"), usual, key="audit_size", least=1, most=most, whole=True
                ).value
            started = st.button(_("Start the audit"), type="primary", icon=":material/play_arrow:")
        st.caption(_("20 to 30 chats are enough to start with. You can stop and come back."))
        if started and size:
            with refusals_shown():
                start_audit(matrix, int(size))
                st.rerun()


@st.fragment
def _one_chat(scope: Scope, audit_id: int) -> None:
    audits = list_audits(current_viewer(), scope.entry.id)
    audit = next((one for one in audits if one.id == audit_id and one.is_open), None)
    if audit is None:
        st.rerun()
    tab = answers_in_tab(audit.id, scope.version)
    own = may_not_answer(current_viewer(), [draw.dialog_number for draw in audit.draws])
    draws = [draw for draw, is_own in zip(audit.draws, own, strict=True) if not is_own]
    tab.audit_ids = {draw.dialog_number: audit.id for draw in draws}
    if not answer_draws(scope, tab, draws, finish=partial(_finish, audit)):
        _finish(audit)
        st.rerun()


def answer_draws(
    scope: Scope,
    tab: AuditAnswers,
    draws: Sequence[Draw],
    finish: Callable[[], None] | None = None,
    remark: str = "",
) -> bool:
    """False if no chat is left. With no way to `finish` early, they are assigned reviews."""
    numbers = [draw.dialog_number for draw in draws]
    if (tab.revealed or tab.reopened) not in numbers:
        tab.move_on()
    upcoming = next((draw.dialog_number for draw in draws if not draw.done_at), 0)
    dialog = load_dialog(current_viewer(), tab.revealed or tab.reopened or upcoming)
    if dialog is None:
        return False
    if tab.notice:
        st.toast(tab.notice)
        tab.notice = ""
    chat = scope.matrix(DialogFilter(numbers=(dialog.number,), excluded=None))
    questions = questions_for(chat, is_assigned=finish is None)
    tab.take_up(dialog.number, questions)
    _toolbar(draws, tab, dialog, finish, remark)
    results = None
    if tab.revealed:
        results = next(load_results(current_viewer(), scope.version, scope.judge, [dialog.number]))
    verdicts = [results[question.key].verdict for question in questions] if results else []
    quotes = [verdict.quote for verdict in verdicts if verdict and verdict.quote]
    answer_side = beside_chat(scope, dialog, questions, quotes)
    with answer_side, st.container(height=HEIGHT, border=False):
        if results:
            last = _("See the result") if finish else _("Done")
            _reveal(_("Next chat") if upcoming else last, tab, dialog.number, questions, results)
        else:
            _ask(tab, dialog.number, questions)
    if questions and not results:
        answer = partial(tab.answer, dialog.number, questions)
        listen_for_answers(f"audit_keys_{dialog.number}", answer)
    return True


def _toolbar(
    draws: Sequence[Draw],
    tab: AuditAnswers,
    dialog: StoredDialog,
    finish: Callable[[], None] | None,
    remark: str,
) -> None:
    done, total, number = sum(bool(draw.done_at) for draw in draws), len(draws), dialog.number
    position = [draw.dialog_number for draw in draws].index(number) + 1
    place = _("Chat {number} of {total}").format(number=position, total=total)
    if remark:
        place += f" · {remark}"
    # With the chat's id, the judge's answers could be looked up in another tab.
    if tab.revealed or tab.reopened:
        place += f" · {dialog.title}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(done / total, plain(place))
        st.button(
            _("Undo"),
            key="audit_undo",
            shortcut="Backspace",
            disabled=not tab.can_undo(number),
            on_click=tab.undo,
            args=(number,),
        )
        st.button(
            _("Keep my answers") if tab.reopened else _("Skip this chat"),
            # So that a double click cannot skip the next chat too.
            key=f"audit_skip_{number}",
            shortcut="0",
            help=None
            if tab.reopened
            else _("Only if you cannot judge it: each skipped chat makes the result less sure."),
            disabled=bool(tab.revealed),
            on_click=tab.skip,
            args=(number,),
        )
        still_counts = _("The chats that you have answered still count.")
        if finish and st.button(_("Finish now"), help=still_counts):
            finish()
            st.rerun()


def _finish(audit: Audit) -> None:
    close_audit(current_viewer(), audit.id)
    answered = sum(draw.answered for draw in audit.draws)
    announce(_("The audit is finished. Chats answered: {count}.").format(count=answered))
    set_parameter("view", "trust")


def _ask(tab: AuditAnswers, number: int, questions: list[Criterion]) -> None:
    if not questions:
        st.info(_("No question of the checklist applies to this chat any more; skip it."))
        return
    if tab.reopened:
        st.info(
            _(
                "You have seen the judge's answers to this chat. A changed answer counts in the "
                "scores; the judge is still checked against your first one."
            ),
            icon=":material/visibility:",
        )
    current = tab.unanswered(number, questions)[0]
    ask(number, current, partial(tab.answer, number, questions), questions.index(current) + 1)
    if questions[1:]:
        for place, question in enumerate(questions, 1):
            _question_row(tab, number, questions, question, place)


def _question_row(
    tab: AuditAnswers, number: int, questions: list[Criterion], question: Criterion, place: int
) -> None:
    key, given = f"audit_row_{number}_{question.key}", tab.given(number).get(question.key)

    def take_click(answer: Answer | None) -> None:
        if answer:
            tab.answer(number, questions, answer, question.key)

    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f":small[{place}\\. {plain(question.question)}]", width="stretch")
        st.segmented_control(
            plain(question.question),
            list(Answer),
            format_func=answer_name,
            label_visibility="collapsed",
            size="small",
            **renewed(key, given, take_click, named="default"),
        )


def _reveal(
    onward: str,
    tab: AuditAnswers,
    number: int,
    questions: list[Criterion],
    results: dict[str, Result],
) -> None:
    given, first = tab.given(number), blind_answers(current_viewer(), tab.version)
    judged = {
        question.key: verdict.as_worded(question)
        for question in questions
        if (verdict := results[question.key].verdict)
        and (wording := results[question.key].wording)
        and wording.question == question.question
    }
    differing = [key for key, verdict in judged.items() if verdict.answer is not given[key]]
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        same, total = (formats.number(n) for n in (len(judged) - len(differing), len(judged)))
        summary = _("The judge agrees on {same} of {total}.").format(same=same, total=total)
        if not judged:
            summary = _("Saved.")
        st.markdown(f"**{summary}**", width="stretch")
        st.button(
            onward,
            key="audit_next",
            type="primary",
            shortcut="Enter",
            on_click=tab.move_on,
        )
    if any(first.get((number, key), answer) is not answer for key, answer in given.items()):
        st.caption(_("The judge is checked against your first answers, not the changed ones."))
    for question in sorted(questions, key=lambda question: question.key not in differing):
        verdict, differs = judged.get(question.key), question.key in differing
        answers = _("You: {yours}. The judge: {its}.").format(
            yours=answer_name(given[question.key]),
            its=answer_name(verdict.answer) if verdict else _("Not judged"),
        )
        if not question.needs_judge:
            answers = answer_name(given[question.key])
        sign = ":orange[**≠**]" if differs else ":green[✓]" if verdict else "·"
        st.markdown(f"{sign} {plain(question.question)} **{answers}**")
        if verdict and differs:
            st.caption(plain(verdict.reason))
            why = _("Why is the judge wrong? Optional; it helps to write guidance.")
            note_box(tab.version, number, question.key, why, LabelOrigin.AUDIT)
