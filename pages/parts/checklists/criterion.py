"""The fields and buttons of one criterion, with its check-up."""

from functools import partial

import streamlit as st

from core.authoring import edits
from core.authoring.checkup import Flaw, Hint
from core.authoring.drafting import Suggestion, suggest_rewrite
from core.authoring.properties import property_label, property_text
from core.authoring.rule_texts import language_of_own_question, rule_sentence, setting_text
from core.domain.checklists import Answer, Answerer, Criterion
from core.domain.rules.base import Rule
from core.judges.writer import open_writer
from core.translations import _
from core.translations.vocabulary import answer_name
from pages.parts.checklists.criterion_settings import more_settings
from pages.parts.checklists.editor import Editor, explained, show_tab
from pages.parts.checklists.rule import edit_rule, show_count
from pages.parts.feedback import refusals_shown
from pages.parts.judges import pick_writing_judge
from pages.parts.navigation import link_to
from pages.parts.text import plain, shortened


def edit_criterion(editor: Editor, criterion: Criterion, hints: list[Hint]) -> None:
    with st.container(horizontal=True):
        question_field(editor, criterion)
        if not criterion.signal:
            st.segmented_control(
                explained(property_label("good_answer"), _("counts as a pass")),
                [Answer.YES, Answer.NO],
                format_func=answer_name,
                required=True,
                **editor.input("good_answer", criterion, named="default"),
            )
    # One container, so that the settings below keep their place, and the cursor, as hints change.
    with st.container(gap="xsmall"):
        edit_rule(editor, criterion)
        if criterion.answerer is Answerer.PERSON:
            st.caption(_("People answer it in Review or in the Excel report. No judge is asked."))
        show_hints(editor, criterion, hints)
    more_settings(editor, criterion)
    _actions(editor, criterion, hints)


def question_field(editor: Editor, criterion: Criterion) -> None:
    st.text_input(property_label("question"), **editor.input("question", criterion))


def badges(criterion: Criterion) -> list[str]:
    """Markdown for what a folded criterion still has to show."""
    shown = [
        ("gray", shortened(criterion.group, 30)),
        ("green", criterion.rule and _rule_badge(criterion, criterion.rule)),
        ("violet", criterion.answerer is Answerer.PERSON and _("A person answers")),
        ("violet", criterion.signal and property_label("signal")),
        ("blue", criterion.only_for and _only_for_badge(criterion)),
        ("blue", criterion.good_answer is Answer.NO and not criterion.signal and _("“No” is good")),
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
                    if hint.flaw is Flaw.IS_A_RULE:
                        show_count(editor, criterion.model_copy(update=hint.fix))
                    st.button(hint.fix_name, size="small", on_click=fix)


def pick_writer(editor: Editor) -> str:
    """A judge that can write, or "" after saying how to get one."""
    judge = pick_writing_judge(editor.key("writer"), editor.usual_judge)
    if not judge:
        link_to("settings", _("Connect a judge"), tab="judges")
    return judge


def _ask_for_rewrite(editor: Editor, criterion: Criterion, hints: list[Hint]) -> None:
    st.markdown(f"**{plain(criterion.question)}**")
    if not (judge := pick_writer(editor)):
        return
    shown = editor.suggestion and editor.suggestion.original == criterion
    if st.button(_("Ask the model"), type="secondary" if shown else "primary", key="ask_model"):
        with refusals_shown(), st.spinner(_("The model is writing…")):
            editor.suggestion = suggest_rewrite(open_writer(judge), criterion, hints)
    if editor.suggestion and editor.suggestion.original == criterion:
        _show_suggestion(editor, editor.suggestion)


def _rule_badge(criterion: Criterion, rule: Rule) -> str:
    label = property_label("rule")
    is_stated = language_of_own_question(criterion)
    return label if is_stated else f"{label}: {shortened(rule_sentence(rule), 50)}"


def _only_for_badge(criterion: Criterion) -> str:
    conditions = setting_text("only_for", criterion.only_for)
    return f"{property_label('only_for')}: {shortened(conditions, 40)}"


def _actions(editor: Editor, criterion: Criterion, hints: list[Hint]) -> None:
    criteria, key = editor.checklist.criteria, criterion.key
    place = criteria.index(criterion)
    with st.container(horizontal=True, vertical_alignment="center"):
        if criterion.answerer is not Answerer.PERSON:
            st.button(_("Try it"), icon=":material/science:", on_click=show_tab, args=("trial",))
        if not criterion.rule and st.button(_("Suggest a rewrite"), icon=":material/auto_awesome:"):
            dialog = st.dialog(_("Suggest a rewrite"), width="medium")
            dialog(_ask_for_rewrite)(editor, criterion, hints)
        st.space("stretch")
        quiet = partial(st.button, type="tertiary")
        for label, icon, to in [
            (_("Up"), ":material/arrow_upward:", place - 1),
            (_("Down"), ":material/arrow_downward:", place + 1),
        ]:
            move = partial(editor.change, edits.move_criterion, key, to)
            quiet(label, icon=icon, on_click=move, disabled=not 0 <= to < len(criteria))
        duplicate = partial(editor.change, edits.duplicate_criterion, key)
        quiet(_("Duplicate"), icon=":material/content_copy:", on_click=duplicate)
        remove = partial(editor.change, edits.remove_criterion, key)
        quiet(_("Remove"), icon=":material/delete:", on_click=remove)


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
