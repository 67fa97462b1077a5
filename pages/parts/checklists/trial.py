"""Trying the checklist as it stands, saved or not, on a few dialogs."""

from collections.abc import Sequence

import streamlit as st

from core.authoring.library import Starter, closest_starter, starters
from core.authoring.trials import TRIAL_SIZE, pick_dialogs, try_checklist
from core.domain.checklists import Checklist, language_of
from core.domain.connections import BUILTIN
from core.domain.dialogs import Dialog
from core.runs.trials import estimate_trial
from core.store.dialogs import load_dialogs
from core.store.sources import default_sources, list_sources
from core.translations import _, formats, ngettext
from pages.parts.checklists.editor import Editor, bound
from pages.parts.checklists.trial_results import show_trial
from pages.parts.feedback import refusals_shown
from pages.parts.judge_picker import pick_judge
from pages.parts.model_download import ensure_model
from pages.parts.scope import source_label
from pages.parts.text import plain


def trial_tab(editor: Editor) -> None:
    if not editor.checklist.criteria:
        st.info(_("Add a criterion first, then try it here on a few dialogs."))
        return
    controls, results = st.columns([1, 2.4], gap="medium")
    with controls:
        setup, criteria_list = st.container(gap="xsmall"), st.container()
    with setup:
        with st.expander(_("Dialogs and judge"), expanded=editor.trial is None):
            starter = _pick_source(editor)
            editor.judge = judge = pick_judge(editor.key("judge"), editor.usual_judge)
        checklist = starter.for_samples(editor.checklist) if starter else editor.checklist
        dialogs = starter.sample_dialogs[:TRIAL_SIZE] if starter else _stored_dialogs(editor)
        if not dialogs:
            st.info(_("This source has no dialogs; choose another."))
            return
        label = ngettext("Try on {count} dialog", "Try on {count} dialogs", len(dialogs))
        pressed = st.button(
            label.format(count=len(dialogs)),
            key="try_checklist",
            icon=":material/science:",
            type="primary",
            width="stretch",
        )
    with results:
        with st.container(), refusals_shown():
            if pressed:
                _try(editor, judge, checklist, dialogs)
        if editor.trial:
            show_trial(editor, editor.trial, checklist, criteria_list)
        else:
            st.info(
                _(
                    "Read the judge's verdicts on a few dialogs before you pay for all of them. "
                    "Reword a question, try again, and see which verdicts flip. A trial never "
                    "enters your results or trends."
                )
            )
    with setup, refusals_shown():
        st.caption(plain(_cost_sentence(judge, checklist, dialogs)))


def _pick_source(editor: Editor) -> Starter | None:
    """Returns the starter whose invented dialogs are chosen, if it is not a stored source."""
    sources = list_sources()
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
    st.selectbox(
        _("Dialogs"),
        list(names),
        format_func=names.__getitem__,
        **bound(
            editor.key("source"),
            editor.trial_source,
            lambda one: setattr(editor, "trial_source", one),
        ),
    )
    if editor.trial_source in invented:
        st.caption(_("These dialogs are invented and come with their own reference."))
    else:
        st.button(
            _("Pick other dialogs"),
            type="tertiary",
            icon=":material/shuffle:",
            on_click=_reshuffle,
            args=(editor,),
        )
    return invented.get(editor.trial_source)


def _reshuffle(editor: Editor) -> None:
    editor.trial_seed += 1
    editor.trial_dialogs.clear()
    editor.trial = None


def _stored_dialogs(editor: Editor) -> Sequence[Dialog]:
    """The same ones every time, or flips could not be seen."""
    source = int(editor.trial_source)
    if not editor.trial_dialogs.get(source):
        editor.trial_dialogs[source] = pick_dialogs([source], editor.checklist, editor.trial_seed)
    return list(load_dialogs(editor.trial_dialogs[source]))


def _try(editor: Editor, judge: str, checklist: Checklist, dialogs: Sequence[Dialog]) -> None:
    if judge == BUILTIN:
        ensure_model()
    bar = st.progress(0.0, _("Asking the judge…"))

    def show(done: int, total: int) -> None:
        words = _("{done} of {total} verdicts").format(done=done, total=total)
        bar.progress(done / max(total, 1), words)

    try:
        editor.trial = try_checklist(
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
