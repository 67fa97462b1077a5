"""The fields and buttons of one criterion, with its check-up."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from core.authoring import edits
from core.authoring.checkup import Hint
from core.authoring.drafting import Suggestion, suggest_rewrite
from core.authoring.properties import property_label, property_text
from core.domain.checklists import About, Answer, Criterion
from core.judges.writer import open_writer
from core.translations import _
from core.translations.vocabulary import about_name, answer_name
from pages.parts.checklists.editor import Editor, bound, explained, show_tab
from pages.parts.feedback import refusals_shown
from pages.parts.judges import pick_judge
from pages.parts.navigation import link_to
from pages.parts.text import plain, shortened


def edit_criterion(editor: Editor, criterion: Criterion, hints: list[Hint]) -> None:
    question_field(editor, criterion)
    show_hints(editor, criterion, hints)
    meaning, counting = st.columns([3, 2], gap="medium")
    with meaning:
        _meaning_fields(editor, criterion)
        guidance_field(editor, criterion)
    with counting:
        _counting_fields(editor, criterion)
    _actions(editor, criterion, hints)


def question_field(editor: Editor, criterion: Criterion) -> None:
    st.text_input(property_label("question"), **_field(editor, criterion, "question"))


def guidance_field(editor: Editor, criterion: Criterion) -> None:
    st.text_area(
        explained(property_label("guidance"), _("what counts and what does not")),
        placeholder=_("For example: a polite refusal is not rude."),
        height=88,
        **_field(editor, criterion, "guidance"),
    )


def target_field(
    label: str, key: str, share: float | None, on_change: Callable[[Any], None]
) -> None:
    def changed(percent: float | None) -> None:
        on_change(None if percent is None else round(percent / 100, 6))

    shown = None if share is None else round(share * 100, 4)
    st.number_input(
        label, 0.0, 100.0, None, 1.0, "%g", placeholder="%", **bound(key, shown, changed)
    )


def badges(criterion: Criterion) -> list[str]:
    """Markdown for what a folded criterion still has to show."""
    shown = [
        ("gray", shortened(criterion.group, 30)),
        ("blue", criterion.good_answer is Answer.NO and _("“No” is good")),
        ("blue", criterion.check_facts and _("Fact check")),
        ("red", criterion.critical and property_label("critical")),
    ]
    return [f":{colour}-badge[{plain(words)}]" for colour, words in shown if words]


def show_hints(editor: Editor, criterion: Criterion, hints: list[Hint]) -> None:
    with st.container(gap="xsmall"):
        for hint in hints:
            with st.container(horizontal=True, vertical_alignment="center"):
                headline = f":orange[:material/lightbulb: **{plain(hint.headline)}.**]"
                st.markdown(f"{headline} {plain(hint.advice)}", width="content")
                if hint.fix:
                    fix = partial(editor.change, edits.change_criterion, criterion.key, **hint.fix)
                    st.button(hint.fix_name, size="small", on_click=fix)


def pick_writer(editor: Editor) -> str:
    """A judge that can write, or "" after saying how to get one."""
    judge = pick_judge(editor.key("writer"), editor.usual_judge, hosted_only=True)
    if not judge:
        link_to("settings", _("Connect a judge"), tab="judges")
    return judge


def suggestion_dialog(editor: Editor, criterion: Criterion, hints: list[Hint]) -> None:
    @st.dialog(_("Suggest a rewrite"), width="medium")
    def ask() -> None:
        st.markdown(f"**{plain(criterion.question)}**")
        if not (judge := pick_writer(editor)):
            return
        shown = editor.suggestion and editor.suggestion.original == criterion
        if st.button(_("Ask the model"), type="secondary" if shown else "primary", key="ask_model"):
            with refusals_shown(), st.spinner(_("The model is writing…")):
                editor.suggestion = suggest_rewrite(open_writer(judge), criterion, hints)
        if editor.suggestion and editor.suggestion.original == criterion:
            _show_suggestion(editor, editor.suggestion)

    ask()


def _meaning_fields(editor: Editor, criterion: Criterion) -> None:
    answer, about = st.columns(2)
    answer.segmented_control(
        explained(property_label("good_answer"), _("counts as a pass")),
        [Answer.YES, Answer.NO],
        format_func=answer_name,
        required=True,
        **_field(editor, criterion, "good_answer"),
    )
    about.selectbox(
        explained(property_label("about"), _("whose words are judged")),
        list(About),
        format_func=about_name,
        **_field(editor, criterion, "about"),
    )
    st.text_input(
        explained(property_label("applies_when"), _("other dialogs are not counted")),
        placeholder=_("Always. Or, for example: the customer asks for a refund"),
        **_field(editor, criterion, "applies_when"),
    )


def _counting_fields(editor: Editor, criterion: Criterion) -> None:
    title, group = st.columns(2)
    title.text_input(
        explained(property_label("title"), _("in tables")),
        placeholder=criterion.short_name,
        **_field(editor, criterion, "title"),
    )
    group.selectbox(
        explained(property_label("group"), _("scored together")),
        editor.checklist.groups,
        index=None,
        accept_new_options=True,
        placeholder=_("Choose or type"),
        **bound(
            editor.key(criterion.key, "group"),
            criterion.group or None,
            lambda name: _setter(editor, criterion, "group")(name or ""),
        ),
    )
    weight, target = st.columns(2)
    weight.number_input(
        explained(property_label("weight"), _("in the score")),
        min(0.1, criterion.weight),
        step=1.0,
        format="%g",
        **bound(
            editor.key(criterion.key, "weight"),
            float(criterion.weight),
            _setter(editor, criterion, "weight"),
        ),
    )
    with target:
        label = explained(property_label("target"), _("pass rate, %"))
        on_change = _setter(editor, criterion, "target")
        target_field(label, editor.key(criterion.key, "target"), criterion.target, on_change)
    with st.container(gap="xxsmall"):
        for name, phrase in {
            "critical": _("a failure makes the dialog's score 0"),
            "check_facts": _("each claim is checked against the reference"),
            "uses_reference": _("the judge reads it before answering"),
        }.items():
            st.checkbox(explained(property_label(name), phrase), **_field(editor, criterion, name))


def _actions(editor: Editor, criterion: Criterion, hints: list[Hint]) -> None:
    criteria, key = editor.checklist.criteria, criterion.key
    place = criteria.index(criterion)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(_("Try it"), icon=":material/science:", on_click=show_tab, args=("trial",))
        if st.button(_("Suggest a rewrite"), icon=":material/auto_awesome:"):
            suggestion_dialog(editor, criterion, hints)
        st.space("stretch")
        quiet = partial(st.button, type="tertiary")
        for label, icon, to in [
            (_("Up"), ":material/arrow_upward:", place - 1),
            (_("Down"), ":material/arrow_downward:", place + 1),
        ]:
            move = editor.changer(edits.move_criterion, key, to)
            quiet(label, icon=icon, on_click=move, disabled=not 0 <= to < len(criteria))
        duplicate = editor.changer(edits.duplicate_criterion, key)
        quiet(_("Duplicate"), icon=":material/content_copy:", on_click=duplicate)
        remove = editor.changer(edits.remove_criterion, key)
        quiet(_("Remove"), icon=":material/delete:", on_click=remove)
        with st.popover(_("Advanced"), type="tertiary"):
            _advanced_fields(editor, criterion, place)


def _advanced_fields(editor: Editor, criterion: Criterion, place: int) -> None:
    def rekey(key: str) -> None:
        editor.change(edits.change_criterion, criterion.key, key=key)
        editor.open_criterion = editor.checklist.criteria[place].key

    def move(number: int) -> None:
        editor.change(edits.move_criterion, criterion.key, number - 1)

    position = bound(editor.key(criterion.key, "position"), place + 1, move)
    st.number_input(_("Place in the list"), 1, len(editor.checklist.criteria), **position)
    st.text_input(
        explained(property_label("key"), _("its name in scripts; a new key starts a new trend")),
        max_chars=100,
        **bound(editor.key(criterion.key, "key"), criterion.key, rekey),
    )


def _field(editor: Editor, criterion: Criterion, name: str) -> dict[str, Any]:
    key = editor.key(criterion.key, name)
    return bound(key, getattr(criterion, name), _setter(editor, criterion, name))


def _setter(editor: Editor, criterion: Criterion, name: str) -> Callable[[Any], None]:
    return lambda value: editor.change(edits.change_criterion, criterion.key, **{name: value})


def _show_suggestion(editor: Editor, suggestion: Suggestion) -> None:
    st.text(suggestion.why)
    for part in suggestion.parts:
        with st.container(border=True, gap="xxsmall"):
            st.markdown(f"**{plain(part.question)}**")
            for name in ("good_answer", "applies_when", "guidance"):
                if text := property_text(name, getattr(part, name)):
                    st.caption(plain(f"{property_label(name)}: {text}"))
    is_split = len(suggestion.parts) > 1
    if is_split:
        st.caption(_("Each part becomes a new criterion, with a trend line of its own."))
    if st.button(_("Split the criterion") if is_split else _("Use this wording"), type="primary"):
        editor.change(edits.replace_criterion, suggestion.original.key, suggestion.parts)
        st.rerun()
