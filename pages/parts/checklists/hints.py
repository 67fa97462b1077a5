"""The check-up's advice on one criterion, and a model's rewrite of it."""

from functools import partial

import streamlit as st

from core.authoring import edits
from core.authoring.checkup import Hint
from core.authoring.properties import property_label, property_text
from core.authoring.rewriting import Suggestion, suggest_rewrite
from core.domain.checklists import Answer, Criterion
from core.judges.writer import open_writer
from core.translations import _
from pages.parts.checklists.editor import Editor
from pages.parts.feedback import refusals_shown
from pages.parts.judge_picker import pick_judge
from pages.parts.navigation import screen
from pages.parts.text import plain, shortened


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
        settings = {"tab": "judges"}
        st.page_link(screen("settings"), label=_("Connect a judge"), query_params=settings)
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
