"""The checklist's name, description and target, and when it was last reviewed."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.authoring import edits
from core.authoring.properties import property_label
from core.authoring.staleness import STALE_AFTER_DAYS
from core.store.checklists import mark_reviewed
from core.store.preferences import time_zone
from core.translations import _, formats
from pages.parts.checklists.criterion import target_field
from pages.parts.checklists.editor import Editor, bound, explained


def details_tab(editor: Editor) -> None:
    def setter(name: str) -> Callable[[Any], None]:
        return lambda value: editor.change(edits.change_details, **{name: value})

    checklist = editor.checklist
    left, right = st.columns([2, 1], gap="medium")
    with left:
        name = bound(editor.key("name"), checklist.name, setter("name"))
        st.text_input(property_label("name"), max_chars=200, **name)
        st.text_area(
            explained(
                property_label("description"), _("for your colleagues; the judge never sees it")
            ),
            **bound(editor.key("description"), checklist.description, setter("description")),
        )
        label = explained(property_label("target"), _("the overall score that you aim for, %"))
        target_field(label, editor.key("target"), checklist.target, setter("target"))
    if entry := editor.entry:
        with right.container(border=True):
            when = formats.moment(entry.reviewed_at, time_zone())
            st.text(_("Last reviewed: {when}").format(when=when))
            st.caption(
                _(
                    "Rules and prices change. Overview reminds you after {days} days without a "
                    "review. Saving a version counts as one."
                ).format(days=STALE_AFTER_DAYS)
            )
            st.button(_("Mark as reviewed today"), on_click=mark_reviewed, args=(entry.id,))
