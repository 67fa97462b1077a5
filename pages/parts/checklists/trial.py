"""Trying the checklist as it stands, saved or not, on a few dialogs."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.analysis.marks import mark_of
from core.authoring.checkup import check_up, result_hints
from core.authoring.library import Starter, closest_starter, starters
from core.authoring.trials import (
    TRIAL_SIZE,
    EditorTrial,
    dialogs_to_try,
    lacking_reference,
    try_criteria,
)
from core.domain.checklists import Answer, Checklist, Criterion, language_of
from core.domain.dialogs import Dialog, StoredDialog
from core.domain.verdicts import Outcome, Result
from core.judges.no_judge import NO_JUDGE
from core.results.dialogs import default_sources, list_sources, load_dialogs
from core.runs.trials import estimate_trial
from core.translations import _, formats, ngettext
from core.translations.rules import reason_of
from core.translations.vocabulary import (
    claim_status_name,
    judge_name,
    remark_text,
)
from pages.parts.binding import bound
from pages.parts.chat import opening_words, show_chat, show_details
from pages.parts.checklists.criterion import question_field, show_hints
from pages.parts.checklists.criterion_settings import guidance_field
from pages.parts.checklists.editor import Editor, show_tab
from pages.parts.checklists.rule import edit_rule
from pages.parts.feedback import refusals_shown
from pages.parts.judges import ensure_model, pick_judge
from pages.parts.results.dialog_view import outcome_badge
from pages.parts.scope import source_label
from pages.parts.text import plain, shortened
from pages.parts.viewer import current_viewer

_WORTH_READING = [Outcome.FAIL, Outcome.NOT_JUDGED, Outcome.PASS, Outcome.NOT_APPLICABLE]


def trial_tab(editor: Editor) -> None:
    if not editor.checklist.criteria:
        st.info(_("Add a criterion first, then try it here on a few chats."))
        return
    controls, results = st.columns([1, 2.4], gap="medium")
    with controls:
        setup, criteria_list = st.container(gap="xsmall"), st.container()
    with setup:
        judge, needs_judge = NO_JUDGE, editor.checklist.needs_judge
        label = _("Chats and judge") if needs_judge else _("Chats")
        with st.expander(label, expanded=editor.trial is None):
            starter = _pick_source(editor)
            if needs_judge:
                editor.judge = judge = pick_judge(editor.key("judge"), editor.usual_judge)
        checklist = starter.for_samples(editor.checklist) if starter else editor.checklist
        dialogs = starter.sample_dialogs[:TRIAL_SIZE] if starter else _stored_dialogs(editor)
        if not dialogs:
            st.info(_("This source has no chats; choose another."))
            return
        label = ngettext("Try on {count} chat", "Try on {count} chats", len(dialogs))
        pressed = st.button(
            label.format(count=len(dialogs)),
            key="try_checklist",
            icon=":material/science:",
            type="primary",
            width="stretch",
        )
    with results:
        with st.container(), refusals_shown():
            _warn_of_missing_reference(checklist, dialogs)
            if pressed:
                _try(editor, judge, checklist, dialogs)
        if editor.trial:
            _show_trial(editor, editor.trial, checklist, criteria_list)
        elif not needs_judge:
            st.info(_("See what each rule finds in a few chats, and why."))
        else:
            st.info(
                _(
                    "Read the judge's verdicts on a few chats before you pay for all of them. "
                    "Reword a question, try again, and see which verdicts flip. A trial never "
                    "enters your results or trends."
                )
            )
    if needs_judge:
        with setup, refusals_shown():
            st.caption(plain(_cost_sentence(judge, checklist, dialogs)))


def _show_trial(editor: Editor, trial: EditorTrial, now: Checklist, beside: DeltaGenerator) -> None:
    criteria = {criterion.key: criterion for criterion in now.criteria}
    tried = {criterion.key for criterion in trial.checklist.criteria}
    key = editor.open_criterion if editor.open_criterion in criteria else now.criteria[0].key
    names = {key: plain(criterion.short_name) for key, criterion in criteria.items()}
    choose = partial(setattr, editor, "open_criterion")
    beside.radio(
        _("Criteria"),
        format_func=names.__getitem__,
        captions=[_counts(trial, key) if key in tried else _("Not tried yet") for key in criteria],
        label_visibility="collapsed",
        **bound(editor.key("tried", hash(tuple(names.values()))), key, choose, options=list(names)),
    )
    criterion = criteria[key]
    question, guidance = (st.container(), st.container()) if criterion.rule else st.columns(2)
    with question:
        question_field(editor, criterion)
        if trial.is_out_of_date(now):
            sentence = _("Changed since the trial. Try again to see what flips.")
            st.markdown(f":orange[:material/edit: {sentence}]")
    with guidance:
        (edit_rule if criterion.rule else guidance_field)(editor, criterion)
    hints = check_up(now.criteria, (), editor.dialogs)[key]
    if key in tried and not trial.is_out_of_date(now):
        hints += result_hints(trial.tally(key), criterion)
    show_hints(editor, criterion, hints)
    if key in tried:
        _show_flips(editor, trial, criterion)
        _show_verdicts(editor, trial, criterion)


def _pick_source(editor: Editor) -> Starter | None:
    """Returns the starter whose invented dialogs are chosen, if it is not a stored source."""
    sources = list_sources(current_viewer())
    language = language_of(editor.checklist.criteria[0].question)
    invented = {starter.slug: starter for starter in starters(language)}
    names = {str(source.id): source_label(source) for source in sources}
    for slug, starter in invented.items():
        names[slug] = _("Invented: {name}").format(name=starter.checklist.name)
    if editor.trial_source not in names:
        usual = [one for one in sources if editor.entry and one.id in editor.entry.source_ids]
        is_sample = bool(editor.entry and editor.entry.is_sample)
        fitting = default_sources(usual or [one for one in sources if one.is_sample == is_sample])
        closest = closest_starter(editor.checklist, language)
        editor.trial_source = str(fitting[0].id) if fitting else closest.slug
    choose = partial(setattr, editor, "trial_source")
    chosen = bound(editor.key("source"), editor.trial_source, choose, options=list(names))
    st.selectbox(_("Chats"), format_func=names.__getitem__, **chosen)
    if editor.trial_source in invented:
        st.caption(_("These chats are invented and come with their own reference."))
    else:
        again = partial(_reshuffle, editor)
        st.button(_("Pick other chats"), type="tertiary", icon=":material/shuffle:", on_click=again)
    return invented.get(editor.trial_source)


def _warn_of_missing_reference(checklist: Checklist, dialogs: Sequence[Dialog]) -> None:
    if lacking := lacking_reference(checklist, dialogs):
        sentence = _("There is no reference for {criteria} to check the replies against.")
        names = formats.listing([formats.quoted(one.short_name) for one in lacking])
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(plain(sentence.format(criteria=names)), icon=":material/warning:")
            st.button(_("Add the reference"), on_click=show_tab, args=("reference",))


def _reshuffle(editor: Editor) -> None:
    editor.trial_seed += 1
    editor.trial_dialogs.clear()
    editor.trial = None


def _stored_dialogs(editor: Editor) -> Sequence[Dialog]:
    """The same ones every time, or flips could not be seen."""
    source = int(editor.trial_source)
    if not editor.trial_dialogs.get(source):
        editor.trial_dialogs[source] = dialogs_to_try(
            current_viewer(), [source], editor.checklist, editor.trial_seed
        )
    return list(load_dialogs(current_viewer(), editor.trial_dialogs[source]))


def _try(editor: Editor, judge: str, checklist: Checklist, dialogs: Sequence[Dialog]) -> None:
    ensure_model(judge)
    bar = st.progress(0.0, _("Asking the judge…"))

    def show(done: int, total: int) -> None:
        words = _("{done} of {total} verdicts").format(done=done, total=total)
        bar.progress(done / max(total, 1), words)

    try:
        editor.trial = try_criteria(
            current_viewer(),
            judge,
            checklist,
            dialogs,
            previous=editor.trial,
            saved=editor.editing.base,
            on_progress=show,
        )
    finally:
        bar.empty()
    flipped = [one.key for one in checklist.criteria if editor.trial.flips(one.key)]
    if flipped and editor.open_criterion not in flipped:
        editor.open_criterion = flipped[0]
    st.rerun()


def _cost_sentence(judge: str, checklist: Checklist, dialogs: Sequence[Dialog]) -> str:
    forecast = estimate_trial(judge, checklist, dialogs)
    if not forecast.needed:
        return _("The judge has nothing new to answer, so this costs nothing.")
    sentence = ngettext("{count} new verdict", "{count} new verdicts", forecast.needed)
    parts = [sentence.format(count=formats.number(forecast.needed))]
    if forecast.usage.cost:
        parts.append(formats.money(forecast.usage.cost))
    parts.append(_("about {duration}").format(duration=formats.duration(max(forecast.seconds, 1))))
    return " · ".join(parts)


def _counts(trial: EditorTrial, key: str) -> str:
    counts = Counter(found[key].outcome for found in trial.results)
    criterion = trial.checklist.criterion(key)
    words = [f"{mark_of(criterion, one).words}: {counts[one]}" for one in Outcome if counts[one]]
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
    st.header(title.format(count=len(flips)), anchor=False)
    for place, flip in enumerate(flips):
        with st.container(border=True, gap="xsmall"):
            sides = [(_("Before"), flip.before), (_("Now"), flip.after)]
            for column, (when, result) in zip(st.columns(2), sides, strict=True):
                column.markdown(f"**{when}** &nbsp; {_badge(result)}  \n{plain(_reason(result))}")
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
        st.header(_("All verdicts"), anchor=False, width="content")
        if criterion.needs_judge:
            st.caption(plain(judge_name(trial.judge)))
    results = [found[criterion.key] for found in trial.results]
    yes_passes = criterion.signal and criterion.passing_verdict is Answer.YES
    worth = [Outcome.PASS] * yes_passes + _WORTH_READING
    order = sorted(range(len(results)), key=lambda at: worth.index(results[at].outcome))
    with st.container(gap="xsmall"):
        for place in order:
            dialog, result = trial.dialogs[place], results[place]
            label = f"{_badge(result)} {plain(shortened(_reason(result), 400))}"
            label += f"  \n:gray[{plain(_dialog_line(dialog))}]"
            row = st.expander(label, key=editor.key("verdict", place), on_change="rerun")
            if row.open:
                with row:
                    _show_evidence(dialog, result)


def _show_evidence(dialog: Dialog, result: Result) -> None:
    verdict = result.verdict
    show_chat(dialog.messages, verdict.quotes if verdict else ())
    for claim in verdict.claims if verdict else ():
        st.text(
            " — ".join(filter(None, [claim_status_name(claim.status), claim.text, claim.evidence]))
        )
    for remark in verdict.remarks if verdict else ():
        st.caption(remark_text(remark))
    show_details(dialog)


def _badge(result: Result) -> str:
    return outcome_badge(result.outcome, result.criterion)


def _reason(result: Result) -> str:
    return f"{reason_of(result)} {result.fault_detail}".strip()


def _dialog_line(dialog: Dialog) -> str:
    title = dialog.title if isinstance(dialog, StoredDialog) else dialog.id
    return f"{title} · {opening_words(dialog, 90)}"
