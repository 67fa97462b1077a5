"""One dialog in a drawer: the chat, every verdict, and the way to the next failure."""

import streamlit as st

from core.analysis.figures import FAIL
from core.analysis.matrix import Matrix
from core.analysis.selection import Cells
from core.domain.dialogs import StoredDialog
from core.domain.filters import DialogFilter
from core.domain.verdicts import Outcome, Quote, Result
from core.store.dialogs import load_dialog
from core.store.preferences import time_zone
from core.store.results import load_results
from core.translations import _, formats
from core.translations.vocabulary import fault_cause
from pages.parts.address import set_parameter, url_number
from pages.parts.chat import show_chat, show_details
from pages.parts.feedback import refusals_shown
from pages.parts.results.verdict_card import outcome_badge, verdict_card
from pages.parts.scope import Scope
from pages.parts.text import plain, shortened

_LINES_IN_VIEW = 28
_SCROLL_TO_QUOTE = """setTimeout(function () {
    const chat = document.querySelector(".st-key-long_chat"), quote = chat?.querySelector("mark");
    const top = quote && quote.getBoundingClientRect().top - chat.getBoundingClientRect().top;
    chat?.scrollTo({top: quote ? chat.scrollTop + top - chat.clientHeight / 3 : 0});
}, 100)"""


def open_cell(number: int | None, key: str | None) -> None:
    set_parameter("dialog", number)
    set_parameter("cell", key)


def show_open_dialog(scope: Scope, failures: Cells) -> None:
    """Opens the dialog that the URL names. `failures` keep their order while it is open."""

    @st.dialog(_("Dialog"), width=1120, position="right", on_dismiss=lambda: open_cell(None, None))
    def drawer() -> None:
        with refusals_shown():
            _draw(scope, failures)

    if url_number("dialog") is not None:
        drawer()


def _draw(scope: Scope, failures: Cells) -> None:
    number = url_number("dialog") or 0
    dialog = load_dialog(number)
    matrix = scope.matrix(DialogFilter(numbers=(number,), excluded=None))
    if dialog is None or not len(matrix) or not matrix.criteria:
        st.info(_("This dialog has been deleted."))
        return
    results = next(load_results(scope.version, scope.judge, [number]))
    key = _chosen_key(matrix)
    # Otherwise overruling the worst failure would swap the card for the next worst.
    set_parameter("cell", key)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(_headline(dialog, matrix), width="stretch")
        _steps(failures, number, key)
    chat, verdicts = st.columns([1, 1], gap="medium")
    with chat:
        _chat(dialog, results[key])
        show_details(dialog)
    with verdicts:
        verdict_card(matrix, results[key])
        _other_verdicts(matrix, results, key)


def _chosen_key(matrix: Matrix) -> str:
    keys = [criterion.key for criterion in matrix.criteria]
    worst = (matrix.outcomes[0] == FAIL).astype(int) + matrix.critical_failures[0]
    wanted = (st.query_params.get(name) for name in ("cell", "criterion"))
    return next((key for key in wanted if key in keys), None) or keys[int(worst.argmax())]


def _headline(dialog: StoredDialog, matrix: Matrix) -> str:
    parts = [
        formats.moment(dialog.started_at, time_zone()),
        _("score {score}").format(score=formats.percent(matrix.score)),
        _("incomplete") if matrix.incomplete[0] else "",
        _("excluded from the figures") if dialog.excluded else "",
    ]
    return (
        f"**{plain(shortened(dialog.title, 40))}** &nbsp;:gray[{' · '.join(filter(None, parts))}]"
    )


def _steps(failures: Cells, number: int, key: str) -> None:
    before, place, after = failures.around(number, key)
    if place is not None:
        counts = {"place": formats.number(place + 1), "count": formats.number(len(failures))}
        st.caption(_("Failure {place} of {count}").format(**counts), width="content")
    for label, target, shortcut in [
        (_("Previous failure"), before, "P"),
        (_("Next failure"), after, "N"),
    ]:
        st.button(
            label, on_click=open_cell, args=target, disabled=target is None, shortcut=shortcut
        )


def _chat(dialog: StoredDialog, result: Result) -> None:
    quotes = _quotes(result)
    if sum(len(message.text) // 60 + 3 for message in dialog.messages) <= _LINES_IN_VIEW:
        show_chat(dialog.messages, quotes)
        return
    with st.container(height=560, border=False, key="long_chat"):
        show_chat(dialog.messages, quotes)
        # The numbers make the script differ between cells, so that it runs for each.
        cell = [dialog.number, *((quote.message, quote.start) for quote in quotes)]
        st.html(f"<script>/* {cell} */ {_SCROLL_TO_QUOTE}</script>", unsafe_allow_javascript=True)


def _quotes(result: Result) -> list[Quote]:
    if result.verdict is None:
        return []
    of_claims = (claim.quote for claim in result.verdict.claims if claim.status.fails)
    return [quote for quote in (result.verdict.quote, *of_claims) if quote]


def _other_verdicts(matrix: Matrix, results: dict[str, Result], chosen: str) -> None:
    others = [(c, matrix.outcome(0, i)) for i, c in enumerate(matrix.criteria) if c.key != chosen]
    for criterion, outcome in sorted(others, key=lambda pair: pair[1] is not Outcome.FAIL):
        result = results[criterion.key]
        with st.container(gap=None):
            st.button(
                f"{outcome_badge(outcome, criterion)} &nbsp;**{plain(criterion.short_name)}**",
                key=f"verdict_{matrix.column(criterion.key)}",
                type="tertiary",
                on_click=set_parameter,
                args=("cell", criterion.key),
            )
            reason = result.verdict.reason if result.verdict else fault_cause(result.fault)
            if result.label:
                reason = "✎ " + (result.label.note or _("A person has answered."))
            st.caption(plain(reason))
