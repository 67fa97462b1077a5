"""The starter library: a whole checklist, or single criteria from it."""

import streamlit as st

from core.authoring import edits
from core.authoring.editing import free_name
from core.authoring.library import Starter, starters
from core.authoring.properties import property_label
from core.domain.checklists import Criterion
from core.translations import LANGUAGES, _, current_language, ngettext
from pages.parts.checklists.editor import Editor, new_editor
from pages.parts.text import plain


def starters_dialog(editor: Editor) -> None:
    st.dialog(_("Starters"), width=1000)(_choose)(editor)


def add_button(count: int) -> bool:
    label = ngettext("Add {count} criterion", "Add {count} criteria", count).format(count=count)
    return st.button(label, type="primary", disabled=not count, key="add_ticked")


def _choose(editor: Editor) -> None:
    left, right = st.columns([1, 3], gap="medium")
    with left:
        place = st.container()
        languages = list(LANGUAGES)
        language = st.selectbox(
            _("Language of the questions"),
            languages,
            languages.index(current_language()),
            format_func=LANGUAGES.__getitem__,
        )
        offered = {one.slug: one for one in starters(language)}
        slug = place.radio(
            _("Starters"),
            list(offered),
            format_func=lambda slug: offered[slug].checklist.name,
            label_visibility="collapsed",
        )
    with right:
        _show_starter(editor, offered[slug])


def _show_starter(editor: Editor, starter: Starter) -> None:
    st.text(starter.checklist.description)
    with st.container(gap="xsmall"):
        ticked = [one for one in starter.checklist.criteria if _tick(editor, starter, one)]
    chosen = starter.checklist.model_copy(update={"criteria": tuple(ticked)})
    with st.container(horizontal=True):
        if add_button(len(ticked)):
            if editor.editing.is_blank:
                editor.change(
                    lambda _blank: chosen.model_copy(update={"name": free_name(chosen.name)})
                )
            else:
                editor.change(edits.add_criteria, ticked)
            st.rerun()
        if not editor.editing.is_blank and st.button(_("Open as a new checklist")):
            new_editor(starter.checklist)
            st.rerun()


def _tick(editor: Editor, starter: Starter, criterion: Criterion) -> bool:
    present = edits.is_among(criterion, editor.checklist.criteria)
    notes = [_("Already in this checklist.")] if present else []
    if criterion.applies_when:
        notes.append(f"{property_label('applies_when')}: {criterion.applies_when}.")
    detail = plain(" ".join([*notes, criterion.guidance]))
    return st.checkbox(
        plain(criterion.question) + (f"  \n:small[:gray[{detail}]]" if detail else ""),
        value=not present,
        disabled=present,
        wrap=True,
        key=f"starter/{starter.slug}/{starter.language}/{criterion.key}",
    )
