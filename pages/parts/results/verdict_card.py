"""All that stands behind one cell, and the place for a person's own answer."""

import streamlit as st

from core.analysis.figures import OUTCOMES
from core.analysis.matrix import Matrix
from core.domain.checklists import Answer, Criterion
from core.domain.verdicts import (
    Claim,
    ClaimStatus,
    Label,
    LabelOrigin,
    Outcome,
    Result,
    Verdict,
    outcome_of,
)
from core.results.critical import Status, set_status, to_do_list
from core.store.labels import save_labels, withdraw_label
from core.store.preferences import time_zone
from core.translations import _, formats
from core.translations.vocabulary import (
    OUTCOME_SIGNS,
    answer_name,
    claim_status_name,
    fault_cause,
    judge_name,
    outcome_name,
    remark_text,
)
from pages.parts.text import plain
from pages.parts.viewer import viewer_name

_COLOURS = {
    Outcome.PASS: "green",
    Outcome.FAIL: "red",
    Outcome.NOT_APPLICABLE: "gray",
    Outcome.NOT_JUDGED: "yellow",
}


def outcome_badge(outcome: Outcome, criterion: Criterion) -> str:
    critical = criterion.critical and outcome is Outcome.FAIL
    words = _("Critical failure") if critical else outcome_name(outcome)
    return f":{_COLOURS[outcome]}-badge[{OUTCOME_SIGNS[outcome]} {words}]"


def verdict_card(matrix: Matrix, result: Result) -> None:
    """`matrix` holds the result's dialog alone."""
    column = matrix.column(result.criterion)
    criterion = matrix.criteria[column]
    with st.container(border=True, gap="xsmall"):
        badge = outcome_badge(matrix.outcome(0, column), criterion)
        st.markdown(f"{badge} &nbsp;**{plain(criterion.question)}**")
        if result.label:
            _label_line(result.label, OUTCOMES[matrix.by_judge[0, column]])
        if result.verdict:
            _verdict(result.verdict)
            origin = _origin(matrix, result, result.verdict, criterion)
            st.caption(plain(origin), help=plain(result.verdict.model_version) or None)
        else:
            st.text(f"{fault_cause(result.fault)} {result.fault_detail}".strip())
        if matrix.outdated[0, column]:
            _older_wording(result, criterion)
        if status := to_do_list(matrix).status(0, column):
            _pick_status(matrix, result, status)
        _own_answer(matrix, result, criterion)


def _label_line(label: Label, by_judge: Outcome) -> None:
    sentence = _("A person answered “{answer}”, which counts. The judge said: {outcome}.").format(
        answer=answer_name(label.answer), outcome=outcome_name(by_judge).lower()
    )
    when = formats.moment(label.created_at, time_zone()) if label.created_at else ""
    byline = " · ".join(filter(None, (label.author, when)))
    st.info(f"{plain(sentence)} :gray[{plain(byline)}]", icon=":material/edit:")


def _verdict(verdict: Verdict) -> None:
    st.text(verdict.reason)
    if verdict.quote:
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
        if (chance := verdict.as_worded(criterion).probability) is not None:
            parts.append(_("chance of “yes” {chance}").format(chance=formats.percent(chance)))
    return " · ".join([*filter(None, parts), *map(remark_text, verdict.remarks)])


def _older_wording(result: Result, criterion: Criterion) -> None:
    sentence = _("The reference text has changed since this was judged.")
    if (old := result.wording) and old.fingerprint != criterion.fingerprint:
        asked = " ".join(filter(None, (old.question, old.applies_when, old.guidance)))
        sentence = _("Judged under an older wording: “{wording}”").format(wording=asked)
    st.warning(plain(sentence), icon=":material/history:")


def _pick_status(matrix: Matrix, result: Result, status: Status) -> None:
    def keep() -> None:
        chosen = st.session_state.failure_status
        set_status(matrix.version, result.criterion, [result.dialog_number], chosen, viewer_name())

    st.session_state.failure_status = status
    st.segmented_control(
        _("Status"),
        list(Status),
        format_func=lambda status: status.words,
        key="failure_status",
        required=True,
        on_change=keep,
    )


def _own_answer(matrix: Matrix, result: Result, criterion: Criterion) -> None:
    version, number, label = matrix.version, result.dialog_number, result.label
    # A key for each cell keeps a half-written note while the viewer looks at another cell.
    note_key = f"note_{version.criterion_ids[criterion.key]}_{number}"

    def save() -> None:
        if answer := st.session_state.own_answer:
            own = Label(
                dialog_number=number,
                criterion=criterion.key,
                answer=answer,
                origin=LabelOrigin.CORRECTION,
                note=st.session_state[note_key].strip(),
                author=viewer_name(),
            )
            save_labels(version, [own])

    def answered() -> None:
        if st.session_state.own_answer is None:
            withdraw_label(version, number, criterion.key)
        save()

    def with_sign(answer: Answer) -> str:
        return f"{OUTCOME_SIGNS[outcome_of(answer, criterion.good_answer)]} {answer_name(answer)}"

    st.session_state.own_answer = label.answer if label else None
    st.segmented_control(
        _("Your own answer"),
        list(Answer),
        format_func=with_sign,
        key="own_answer",
        on_change=answered,
        help=_("It counts in place of the judge's. Click it again to take it back."),
    )
    note = st.text_input(
        _("Note"),
        value=label.note if label else "",
        key=note_key,
        on_change=save,
        placeholder=_("A note to keep with your answer"),
        label_visibility="collapsed",
        persist_state="session",
    )
    if note and not label:
        st.caption(_("Choose an answer, and the note is saved with it."))
