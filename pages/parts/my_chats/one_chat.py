"""One of an agent's chats, with their results and the way to dispute one."""

import streamlit as st

from core.domain.verdicts import Outcome
from core.team.chat_for_agent import MyChat, MyResult
from core.team.my_chats import LONGEST_COMMENT, dispute_result, read_my_chats
from core.translations import _, formats
from pages.parts.address import set_parameter
from pages.parts.chat import show_chat
from pages.parts.feedback import announce, refusals_shown
from pages.parts.results.dialog_view import outcome_badge
from pages.parts.review.dispute_words import dispute_badge, show_words
from pages.parts.text import plain, shortened
from pages.parts.viewer import current_viewer, time_zone

_OUTCOMES = {True: Outcome.PASS, False: Outcome.FAIL, None: Outcome.NOT_APPLICABLE}
# The list may have been scrolled far down. The number makes the script run for each chat.
_TO_THE_TOP = """<script>/* {} */
document.querySelector('[data-testid="stMain"]').scrollTo(0, 0)</script>"""


def show_one_chat(checklist_id: int, number: int) -> None:
    st.html(_TO_THE_TOP.format(number), unsafe_allow_javascript=True)
    back = ":material/arrow_back:"
    st.button(_("All my chats"), icon=back, on_click=set_parameter, args=("dialog", None))
    chat = next(iter(read_my_chats(current_viewer(), checklist_id, [number])), None)
    if chat is None:
        st.info(_("You have no such chat."))
        return
    st.markdown(headline(chat))
    results_side, chat_side = st.columns(2, gap="medium")
    with results_side:
        for result in chat.results:
            if result.passed and not (result.dispute or result.note):
                st.markdown(_question(result))
            else:
                _card(checklist_id, number, result)
        if not chat.results:
            st.info(_("No result of this chat counts for you yet."))
    with chat_side, st.container(border=True):
        show_chat(chat.messages, chat.quotes)


def headline(chat: MyChat) -> str:
    parts = [formats.moment(chat.started_at, time_zone())]
    if chat.score is not None:
        parts.append(_("score {score}").format(score=formats.percent(chat.score)))
    details = plain(" · ".join(parts))
    return f"**{plain(shortened(chat.title, 40))}** &nbsp;:small[:gray[{details}]]"


def _question(result: MyResult) -> str:
    badge = outcome_badge(_OUTCOMES[result.passed], result.criterion)
    return f"{badge} &nbsp;{plain(result.criterion.question)}"


def _card(checklist_id: int, number: int, result: MyResult) -> None:
    with st.container(border=True, gap="xsmall"):
        st.markdown(_question(result))
        if result.reason:
            st.text(result.reason)
        for quote in result.quotes:
            if quote.text not in result.reason:
                st.caption(plain(formats.quoted(shortened(quote.text, 300))))
        show_words(_("The reviewer's note"), result.note)
        if dispute := result.dispute:
            st.markdown(dispute_badge(dispute))
            show_words(_("Your comment"), dispute.comment)
            show_words(_("The reviewer's reply"), dispute.reply)
        elif result.is_confirmed and not result.note:
            st.caption(_("A person has answered."))
        if result.can_dispute:
            _dispute_form(checklist_id, number, result.criterion.key)


def _dispute_form(checklist_id: int, number: int, key: str) -> None:
    with (
        st.expander(_("Dispute this result"), icon=":material/flag:"),
        st.form(f"dispute_{number}_{key}", border=False),
    ):
        comment = st.text_area(_("Why is it wrong?"), max_chars=LONGEST_COMMENT)
        if st.form_submit_button(_("Send to a reviewer"), type="primary"):
            with refusals_shown():
                dispute_result(current_viewer(), checklist_id, number, key, comment)
                announce(_("Your dispute is sent. The reply will appear here."))
                st.rerun()
