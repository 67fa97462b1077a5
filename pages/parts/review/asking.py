"""Putting a question about a chat to a person, who answers by click or by key.

Keys have a script of their own. Streamlit merges clicks that arrive during a rerun, so with
buttons' shortcuts a quick "1 1 2" could lose a press and put the "no" on the wrong question.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.analysis.marks import mark_of
from core.domain.checklists import About, Answer, Criterion
from core.domain.dialogs import StoredDialog
from core.domain.verdicts import Quote, Result
from core.translations import _
from core.translations.vocabulary import about_name, answer_name
from pages.parts.chat import scroll_to_quote, show_chat, show_details
from pages.parts.results.dialog_view import outcome_badge
from pages.parts.review.dispute_words import show_words
from pages.parts.scope import Scope
from pages.parts.text import plain, shortened
from pages.parts.viewer import time_zone

HEIGHT = 470

# Digits are the same keys on every keyboard layout.
_ANSWER_KEYS = {"1": Answer.YES, "2": Answer.NO, "3": Answer.NOT_APPLICABLE}
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def beside_chat(
    scope: Scope,
    dialog: StoredDialog,
    questions: list[Criterion],
    quotes: Sequence[Quote] = (),
    *,
    titled: bool = False,
) -> DeltaGenerator:
    """Shows the chat, and gives the column for what is asked about it."""
    chat_side, answer_side = st.columns(2)
    box = f"chat_{dialog.number}"
    with chat_side, st.container(height=HEIGHT, key=box):
        if titled:
            st.markdown(f"**{plain(shortened(dialog.title, 60))}**")
        show_chat(dialog.messages, quotes)
        show_details(dialog)
        policy = scope.version.checklist.reference_for(dialog, time_zone()).policy
        if policy and any(question.sees_reference for question in questions):
            st.expander(_("Reference")).text(policy)
        if quotes:
            scroll_to_quote(box, dialog.number, quotes)
    return answer_side


def ask(
    dialog_number: int, question: Criterion, answer: Callable[[Answer], None], place: int = 0
) -> None:
    with st.container(border=True):
        with st.container(horizontal=True):
            for shortcut, choice in _ANSWER_KEYS.items():
                st.button(
                    answer_name(choice),
                    # So that a double click cannot answer for the next chat, unread.
                    key=f"answer_{dialog_number}_{choice}",
                    shortcut=shortcut,
                    width="stretch",
                    on_click=answer,
                    args=(choice,),
                )
        number = f"{place}\\. " if place else ""
        st.markdown(f"**{number}{plain(question.question)}**")
        details = question.guidance.splitlines()
        if question.applies_when:
            details.insert(0, _("Applies only when: {case}").format(case=question.applies_when))
        if question.about is not About.DIALOG:
            details.insert(0, _("About: {who}").format(who=about_name(question.about)))
        if details:
            st.caption("  \n".join(map(plain, details)))


def show_result(result: Result) -> None:
    """A result that a person is asked to weigh, with the reasons given for it."""
    criterion, label = result.criterion, result.label
    with st.container(border=True, gap="xsmall"):
        badge = outcome_badge(result.outcome, criterion)
        st.markdown(f"{badge} &nbsp;**{plain(criterion.question)}**")
        if criterion.guidance:
            st.caption("  \n".join(map(plain, criterion.guidance.splitlines())))
        if result.verdict:
            said = _("The rule gave: {outcome}") if criterion.rule else _("The judge: {outcome}")
            outcome = mark_of(criterion, result.by_judge).words.lower()
            show_words(said.format(outcome=outcome), result.verdict.reason)
        if label and not label.origin.settles:
            said = _("A person answered “{answer}”.").format(answer=answer_name(label.answer))
            st.caption(plain(" · ".join(filter(None, (said, label.author, result.note)))))


def listen_for_answers(key: str, answer: Callable[[Answer], None]) -> None:
    def take_new_keys() -> None:
        typed = st.session_state[key]["typed"]
        taken = st.session_state.setdefault("answer_keys_taken", {})
        for pressed in typed["keys"][taken.get(typed["series"], 0) :]:
            answer(_ANSWER_KEYS[pressed])
        taken[typed["series"]] = len(typed["keys"])

    mount = st.components.v2.component("answer_keys", js=_SCRIPT)
    mount(key=key, data={"keys": list(_ANSWER_KEYS)}, on_typed_change=take_new_keys)
