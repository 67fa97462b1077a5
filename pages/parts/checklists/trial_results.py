"""A trial's verdicts, one criterion at a time, with those that flipped first."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.authoring.checkup import check_up, result_hints
from core.authoring.trials import EditorTrial
from core.domain.checklists import Checklist, Criterion
from core.domain.dialogs import Dialog, Role, StoredDialog
from core.domain.verdicts import Outcome
from core.runs.trials import TrialResult
from core.translations import _, ngettext
from core.translations.vocabulary import (
    OUTCOME_SIGNS,
    claim_status_name,
    fault_cause,
    judge_name,
    outcome_name,
    remark_text,
)
from pages.parts.chat import show_chat, show_details
from pages.parts.checklists.criterion import guidance_field, question_field
from pages.parts.checklists.editor import Editor, bound
from pages.parts.checklists.hints import show_hints
from pages.parts.text import plain, shortened

# In the order in which they are worth reading.
_COLOURS = {
    Outcome.FAIL: "red",
    Outcome.NOT_JUDGED: "orange",
    Outcome.PASS: "green",
    Outcome.NOT_APPLICABLE: "gray",
}


def show_trial(editor: Editor, trial: EditorTrial, now: Checklist, beside: DeltaGenerator) -> None:
    criteria = {criterion.key: criterion for criterion in now.criteria}
    tried = {criterion.key for criterion in trial.checklist.criteria}
    key = editor.open_criterion if editor.open_criterion in criteria else now.criteria[0].key
    beside.radio(
        _("Criteria"),
        list(criteria),
        format_func=lambda key: plain(criteria[key].short_name),
        captions=[_counts(trial, key) if key in tried else _("Not tried yet") for key in criteria],
        label_visibility="collapsed",
        **bound(
            editor.key("tried", hash(tuple(one.short_name for one in now.criteria))),
            key,
            lambda key: setattr(editor, "open_criterion", key),
        ),
    )
    criterion = criteria[key]
    question, guidance = st.columns(2)
    with question:
        question_field(editor, criterion)
        if trial.is_out_of_date(now):
            sentence = _("Changed since the trial. Try again to see what flips.")
            st.markdown(f":orange[:material/edit: {sentence}]")
    with guidance:
        guidance_field(editor, criterion)
    hints = check_up(now.criteria)[key]
    if key in tried and not trial.is_out_of_date(now):
        hints += result_hints(trial.tally(key))
    show_hints(editor, criterion, hints)
    if key in tried:
        _show_flips(editor, trial, criterion)
        _show_verdicts(editor, trial, criterion)


def _counts(trial: EditorTrial, key: str) -> str:
    tally = trial.tally(key)
    counts = {
        Outcome.PASS: tally.passed,
        Outcome.FAIL: tally.failed,
        Outcome.NOT_APPLICABLE: tally.not_applicable,
        Outcome.NOT_JUDGED: tally.not_judged,
    }
    words = [f"{outcome_name(outcome)}: {count}" for outcome, count in counts.items() if count]
    if flips := len(trial.flips(key)):
        words.append("**" + _("Flipped: {count}").format(count=flips) + "**")
    return " · ".join(words)


def _show_flips(editor: Editor, trial: EditorTrial, criterion: Criterion) -> None:
    flips = trial.flips(criterion.key)
    if not flips:
        if trial.was_edited(criterion.key):
            st.info(_("Your edit flipped no verdict."))
        return
    title = ngettext("{count} verdict flipped", "{count} verdicts flipped", len(flips))
    st.subheader(title.format(count=len(flips)), anchor=False)
    for place, flip in enumerate(flips):
        with st.container(border=True, gap="xsmall"):
            sides = [(_("Before"), flip.before), (_("Now"), flip.after)]
            for column, (when, result) in zip(st.columns(2), sides, strict=True):
                column.markdown(
                    f"**{when}** &nbsp; {_badge(result.outcome)}  \n{plain(_reason(result))}"
                )
            chat = st.expander(
                plain(_dialog_line(flip.dialog)),
                type="compact",
                key=editor.key("flip", criterion.key, place),
                on_change="rerun",
            )
            if chat.open:
                with chat:
                    _show_evidence(flip.dialog, flip.after)


def _show_verdicts(editor: Editor, trial: EditorTrial, criterion: Criterion) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(_("All verdicts"), anchor=False, width="content")
        st.caption(plain(judge_name(trial.judge)))
    results = [found[criterion.key] for found in trial.results]
    order = sorted(range(len(results)), key=lambda at: list(_COLOURS).index(results[at].outcome))
    with st.container(gap="xsmall"):
        for place in order:
            dialog, result = trial.dialogs[place], results[place]
            label = f"{_badge(result.outcome)} {plain(shortened(_reason(result), 400))}"
            label += f"  \n:gray[{plain(_dialog_line(dialog))}]"
            row = st.expander(label, key=editor.key("verdict", place), on_change="rerun")
            if row.open:
                with row:
                    _show_evidence(dialog, result)


def _show_evidence(dialog: Dialog, result: TrialResult) -> None:
    verdict = result.verdict
    claims = verdict.claims if verdict else ()
    quotes = [verdict and verdict.quote, *(claim.quote for claim in claims if claim.status.fails)]
    show_chat(dialog.messages, [quote for quote in quotes if quote])
    for claim in claims:
        st.text(
            " — ".join(filter(None, [claim_status_name(claim.status), claim.text, claim.evidence]))
        )
    for remark in verdict.remarks if verdict else ():
        st.caption(remark_text(remark))
    show_details(dialog)


def _badge(outcome: Outcome) -> str:
    return f":{_COLOURS[outcome]}-badge[{OUTCOME_SIGNS[outcome]} {outcome_name(outcome)}]"


def _reason(result: TrialResult) -> str:
    if result.verdict:
        return result.verdict.reason
    return f"{fault_cause(result.fault)} {result.fault_detail}"


def _dialog_line(dialog: Dialog) -> str:
    asked = (message for message in dialog.messages if message.role is Role.CUSTOMER)
    title = dialog.title if isinstance(dialog, StoredDialog) else dialog.id
    return f"{title} · {shortened(next(asked, dialog.messages[0]).text, 90)}"
