"""One dialog in a drawer: the chat, every verdict, and the way to the next failure."""

import streamlit as st

from core.analysis.marks import Mark, mark_of
from core.analysis.matrix import Matrix
from core.analysis.selection import Cells
from core.domain.checklists import Answerer, Criterion
from core.domain.dialogs import StoredDialog
from core.domain.filters import DialogFilter
from core.domain.verdicts import Claim, ClaimStatus, Label, Outcome, Result, Verdict
from core.results.dialogs import load_dialog
from core.results.loader import results_in
from core.translations import _, formats
from core.translations.rules import reason_of
from core.translations.vocabulary import (
    answer_name,
    claim_status_name,
    judge_name,
    remark_text,
)
from pages.parts.address import set_parameter, set_parameters, url_number
from pages.parts.chat import scroll_to_quote, show_chat, show_details
from pages.parts.feedback import refusals_shown
from pages.parts.local_judge import write_missing_reason
from pages.parts.review.own_answer import show_own_answer
from pages.parts.scope import Scope
from pages.parts.text import plain, shortened
from pages.parts.viewer import current_viewer, time_zone

_LINES_IN_VIEW = 28
_COLOURS = {Mark.PASS: "green", Mark.FAIL: "red", Mark.YES: "violet", Mark.NOT_JUDGED: "yellow"}


def open_cell(number: int | None, key: str | None) -> None:
    set_parameters({"dialog": number, "cell": key})


def first_failure_button(failures: Cells) -> None:
    if failures:
        label = _("First failure") if failures.are_failures else _("Open the first")
        icon = ":material/visibility:"
        st.button(label, type="primary", icon=icon, on_click=open_cell, args=failures[0])


def show_open_dialog(scope: Scope, failures: Cells) -> None:
    """Opens the dialog that the URL names. `failures` keep their order while it is open."""

    @st.dialog(_("Chat"), width=1120, position="right", on_dismiss=lambda: open_cell(None, None))
    def drawer() -> None:
        with refusals_shown():
            _draw(scope, failures)

    if url_number("dialog") is not None:
        drawer()


def outcome_badge(outcome: Outcome, criterion: Criterion) -> str:
    mark = mark_of(criterion, outcome)
    words = _("Critical failure") if criterion.critical and mark is Mark.FAIL else mark.words
    return f":{_COLOURS.get(mark, 'gray')}-badge[{mark.sign} {words}]"


def verdict_card(matrix: Matrix, result: Result) -> None:
    """`matrix` holds the result's dialog alone."""
    column = matrix.column(result.criterion.key)
    criterion = matrix.criteria[column]
    with st.container(border=True, gap="xsmall"):
        badge = outcome_badge(matrix.outcome(0, column), criterion)
        st.markdown(f"{badge} &nbsp;**{plain(criterion.question)}**")
        if result.is_outside:
            st.text(reason_of(result))
            return
        if result.label:
            _label_line(result.label, result)
        if result.verdict:
            _verdict(result.verdict)
            write_missing_reason(matrix, result)
        elif criterion.answerer is not Answerer.PERSON:
            st.text(f"{reason_of(result)} {result.fault_detail}".strip())
        elif criterion.guidance:
            st.text(criterion.guidance)
        if criterion.rule:
            st.caption(_("Exact rule"))
        elif result.verdict and not result.finding:
            origin = _origin(matrix, result, result.verdict, criterion)
            st.caption(plain(origin), help=plain(result.verdict.model_version) or None)
        if matrix.outdated[0, column]:
            _older_wording(result, criterion)
        show_own_answer(matrix, criterion, result.label)


def _draw(scope: Scope, failures: Cells) -> None:
    number = url_number("dialog") or 0
    dialog = load_dialog(current_viewer(), number)
    matrix = scope.matrix(DialogFilter(numbers=(number,), excluded=None))
    if dialog is None or not len(matrix) or not matrix.criteria:
        st.info(_("This chat has been deleted."))
        return
    results = next(results_in(matrix, [number]))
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
    worst = 2 * matrix.failures[0] + matrix.critical_failures[0] + matrix.awaiting[0]
    wanted = (st.query_params.get(name) for name in ("cell", "criterion"))
    return next((key for key in wanted if key in keys), None) or keys[int(worst.argmax())]


def _headline(dialog: StoredDialog, matrix: Matrix) -> str:
    parts = [
        formats.moment(dialog.started_at, time_zone()),
        _("score {score}").format(score=formats.percent(matrix.score)),
        _("incomplete") if matrix.incomplete[0] else "",
        _("awaiting review") if matrix.awaiting.any() else "",
        _("excluded from the figures") if dialog.excluded else "",
    ]
    return (
        f"**{plain(shortened(dialog.title, 40))}** &nbsp;:gray[{' · '.join(filter(None, parts))}]"
    )


def _steps(failures: Cells, number: int, key: str) -> None:
    before, place, after = failures.around(number, key)
    words = _("{place} of {count}"), _("Previous one"), _("Next one")
    if failures.are_failures:
        words = _("Failure {place} of {count}"), _("Previous failure"), _("Next failure")
    if place is not None:
        counts = {"place": formats.number(place + 1), "count": formats.number(len(failures))}
        st.caption(words[0].format(**counts), width="content")
    for label, target, shortcut in zip(words[1:], (before, after), "PN", strict=True):
        st.button(
            label, on_click=open_cell, args=target, disabled=target is None, shortcut=shortcut
        )


def _chat(dialog: StoredDialog, result: Result) -> None:
    quotes = result.verdict.quotes if result.verdict else []
    if sum(len(message.text) // 60 + 3 for message in dialog.messages) <= _LINES_IN_VIEW:
        show_chat(dialog.messages, quotes)
        return
    with st.container(height=560, border=False, key="long_chat"):
        show_chat(dialog.messages, quotes)
        scroll_to_quote("long_chat", dialog.number, quotes)


def _other_verdicts(matrix: Matrix, results: dict[str, Result], chosen: str) -> None:
    others = [(c, matrix.outcome(0, i)) for i, c in enumerate(matrix.criteria) if c.key != chosen]
    for criterion, outcome in sorted(others, key=lambda pair: mark_of(*pair) is not Mark.FAIL):
        result = results[criterion.key]
        with st.container(gap=None):
            st.button(
                f"{outcome_badge(outcome, criterion)} &nbsp;**{plain(criterion.short_name)}**",
                key=f"verdict_{matrix.column(criterion.key)}",
                type="tertiary",
                on_click=set_parameter,
                args=("cell", criterion.key),
            )
            is_quiet = result.is_awaiting_review or outcome is Outcome.NOT_APPLICABLE
            reason = "" if is_quiet else reason_of(result)
            if result.label:
                reason = "✎ " + (result.note or result.label.note or _("A person has answered."))
            elif result.note:
                reason += f" ✎ {result.note}"
            if reason:
                st.caption(plain(reason))


def _label_line(label: Label, result: Result) -> None:
    criterion = result.criterion
    sentence = {
        Answerer.JUDGE: _("A person answered “{answer}”, which counts. The judge said: {outcome}."),
        Answerer.RULE: _("A person answered “{answer}”, which counts. The rule gave: {outcome}."),
        Answerer.PERSON: _("A person answered “{answer}”."),
    }[criterion.answerer].format(
        answer=answer_name(label.answer), outcome=mark_of(criterion, result.by_judge).words.lower()
    )
    when = formats.moment(label.created_at, time_zone()) if label.created_at else ""
    byline = " · ".join(filter(None, (label.author, when)))
    st.info(f"{plain(sentence)} :gray[{plain(byline)}]", icon=":material/edit:")


def _verdict(verdict: Verdict) -> None:
    st.text(verdict.reason)
    if verdict.quote and all(claim.text != verdict.quote.text for claim in verdict.claims):
        st.markdown(f":yellow-background[{plain(formats.quoted(verdict.quote.text))}]")
    for claim in sorted(verdict.claims, key=lambda claim: not claim.status.fails):
        _claim(claim)


def _claim(claim: Claim) -> None:
    supported = claim.status is ClaimStatus.SUPPORTED
    colour = "red" if claim.status.fails else "green" if supported else "gray"
    lines = [f":{colour}-badge[{claim_status_name(claim.status)}] {plain(claim.text)}"]
    if claim.evidence:
        evidence = _("Evidence: {evidence}").format(evidence=claim.evidence)
        lines.append(f":small[:gray[{plain(evidence)}]]")
    st.markdown("  \n".join(lines))


def _origin(matrix: Matrix, result: Result, verdict: Verdict, criterion: Criterion) -> str:
    parts = [judge_name(matrix.judge)]
    if result.judged_at:
        parts.append(formats.moment(result.judged_at, time_zone()))
    if result.wording and result.wording.fingerprint == criterion.fingerprint:
        parts.append(_("the present wording"))
        chance = verdict.as_worded(criterion).probability
        if chance is not None and formats.percent(chance) not in verdict.reason:
            parts.append(_("chance of “yes” {chance}").format(chance=formats.percent(chance)))
    return " · ".join([*filter(None, parts), *map(remark_text, verdict.remarks)])


def _older_wording(result: Result, criterion: Criterion) -> None:
    sentence = _("The reference text has changed since this was judged.")
    if (old := result.wording) and old.fingerprint != criterion.fingerprint:
        asked = " ".join(filter(None, (old.question, old.applies_when, old.guidance)))
        sentence = _("Judged under an older wording: “{wording}”").format(wording=asked)
    st.warning(plain(sentence), icon=":material/history:")
