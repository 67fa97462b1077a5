"""Drafting criteria from a bot's prompt or a policy, and ticking those to keep."""

from itertools import groupby

import streamlit as st

from core.authoring import edits
from core.authoring.drafting import Draft, Drafting, draft_criteria
from core.authoring.properties import property_label
from core.judges.writer import open_writer
from core.translations import _, formats
from pages.parts.checklists.editor import Editor, bound
from pages.parts.checklists.hints import badges, pick_writer
from pages.parts.checklists.reference import document_uploader
from pages.parts.checklists.starters import add_button
from pages.parts.feedback import refusals_shown
from pages.parts.text import plain


def draft_dialog(editor: Editor) -> None:
    st.dialog(_("Draft from your bot's prompt or your policy"), width=1000)(_draft)(editor)


def _draft(editor: Editor) -> None:
    place = st.empty()
    if editor.drafting is None:
        with place.container():
            _ask_for_text(editor)
    if editor.drafting:
        with place.container():
            _choose_drafts(editor, editor.drafting)


def _ask_for_text(editor: Editor) -> None:
    def keep(text: str) -> None:
        editor.text_to_draft = text

    if not (judge := pick_writer(editor)):
        return
    text = editor.checklist.reference if editor.text_to_draft is None else editor.text_to_draft
    st.text_area(
        _("The bot's prompt, a policy or a guide for agents"),
        height=230,
        **bound(editor.key("text to draft"), text, keep),
    )
    document_uploader(editor, "draft", keep)
    if st.button(_("Draft criteria"), type="primary", icon=":material/auto_awesome:"):
        keep(text)
        label = _("The model is finding the rules and writing questions…")
        bar = st.progress(0.0, label)
        with refusals_shown():
            editor.drafting = draft_criteria(
                open_writer(judge), text, lambda s: bar.progress(s, label)
            )
            editor.judge, editor.unticked_drafts = judge, set()
        bar.empty()


def _choose_drafts(editor: Editor, drafting: Drafting) -> None:
    st.text(_("Tick the questions to keep. You can edit them afterwards."))
    ticked = []
    with st.container(height=400 if len(drafting.drafts) > 4 else "content", gap="xsmall"):
        for source, drafts in groupby(drafting.drafts, lambda draft: draft.source):
            st.markdown(f"> {plain(source)}")
            ticked += [draft.criterion for draft in drafts if _tick(editor, draft)]
        if drafting.uncovered:
            st.warning(_("No usable question came back for these rules; write your own:"))
            st.text("\n".join(drafting.uncovered))
    as_reference = (
        not editor.checklist.reference
        and any(criterion.sees_reference for criterion in ticked)
        and st.checkbox(
            _("Use this text as the reference too, since some questions need one"), True
        )
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        if add_button(len(ticked)):
            editor.change(edits.add_criteria, ticked)
            if as_reference:
                editor.change(edits.change_details, reference=editor.text_to_draft)
            editor.drafting = None
            st.rerun()
        keys = {draft.criterion.key for draft in drafting.drafts}
        st.button(
            _("Untick all") if ticked else _("Tick all"),
            on_click=setattr,
            args=(editor, "unticked_drafts", keys if ticked else set()),
        )
        st.button(_("Back to the text"), on_click=setattr, args=(editor, "drafting", None))
        if drafting.usage.cost:
            st.caption(plain(_("Cost: {cost}").format(cost=formats.money(drafting.usage.cost))))


def _tick(editor: Editor, draft: Draft) -> bool:
    criterion, unticked = draft.criterion, editor.unticked_drafts
    label = " ".join([f"**{plain(criterion.question)}**", *badges(criterion)])
    if criterion.applies_when:
        condition = property_label("applies_when") + ": " + criterion.applies_when
        label += f"  \n:gray[{plain(condition)}]"
    if criterion.guidance:
        label += f"  \n:gray[{plain(criterion.guidance)}]"
    return st.checkbox(
        label,
        wrap=True,
        **bound(
            editor.key("draft", criterion.key),
            criterion.key not in unticked,
            lambda ticked: (unticked.discard if ticked else unticked.add)(criterion.key),
        ),
    )
