"""Choosing a checklist, its name and target, and what can be done to it as a whole."""

from functools import partial

import streamlit as st

from core.authoring.checkup import STALE_AFTER_DAYS
from core.authoring.files import to_yaml
from core.authoring.properties import property_label
from core.authoring.saved import delete_checklist, list_checklists, mark_reviewed, set_archived
from core.domain.checklists import Checklist, ChecklistEntry
from core.translations import _, formats
from pages.parts.binding import bound
from pages.parts.checklists.adding import import_dialog
from pages.parts.checklists.criterion_settings import target_field
from pages.parts.checklists.editor import (
    NEW,
    Editor,
    editor_for,
    explained,
    move_to_slot,
    new_editor,
    open_editors,
    resume_unsaved,
    select,
)
from pages.parts.feedback import announce, confirm
from pages.parts.text import as_file_name
from pages.parts.transfers import in_viewer_language
from pages.parts.viewer import current_viewer, time_zone


def pick_checklist() -> Editor:
    entries = {
        str(entry.id): entry for entry in list_checklists(current_viewer(), with_archived=True)
    }
    editors = open_editors()
    resume_unsaved()
    _keep_orphaned_edits(entries)
    unsaved = [slot for slot in editors if slot not in entries]
    in_use = [slot for slot, entry in entries.items() if not entry.archived]
    if st.query_params.get("checklist") == NEW and NEW not in editors:
        new_editor()
    wishes = [st.query_params.get("checklist"), st.session_state.get("checklist_slot")]
    wishes += [st.session_state.get("scope", {}).get("checklist"), *unsaved, *in_use]
    slot = next((wish for wish in wishes if wish in entries or wish in editors), None)
    slot = slot or new_editor().slot
    editor = editor_for(entries[slot]) if slot in entries else editors[slot]
    select(slot)
    for other in unsaved:
        if other != slot and editors[other].editing.is_blank:
            del editors[other]

    slots = [one for one in editors if one not in entries]
    slots += sorted(entries, key=lambda one: (entries[one].archived, entries[one].name.casefold()))
    names = {one: _listed_name(entries.get(one), editors.get(one)) for one in slots}
    st.selectbox(
        _("Checklist"),
        format_func=names.__getitem__,
        label_visibility="collapsed",
        icon=":material/checklist:",
        width=340,
        # The browser keeps a choice by its label, so new labels need a new widget.
        **bound(f"checklist_picker/{hash(tuple(names.values()))}", slot, select, options=slots),
    )
    return editor


def checklist_actions(editor: Editor) -> None:
    if st.button(_("New checklist"), icon=":material/add:"):
        new_editor()
        st.rerun()
    checklist = editor.checklist
    menu = st.popover(_("More"), key="checklist_menu", on_change="rerun").container(gap=None)
    item = partial(menu.button, type="tertiary", on_click=_close_menu)
    if item(_("Import a file"), icon=":material/upload:"):
        import_dialog(editor)
    if not checklist.criteria:
        return
    download = partial(menu.download_button, type="tertiary", icon=":material/download:")
    file_name = as_file_name(checklist.name)
    workbook = in_viewer_language(partial(_workbook, checklist))
    download(_("Export to Excel"), workbook, f"{file_name}.xlsx", on_click=_close_menu)
    as_text = partial(to_yaml, checklist)
    download(_("Export as text (YAML)"), as_text, f"{file_name}.yaml", on_click=_close_menu)
    if item(_("Duplicate the checklist"), icon=":material/content_copy:"):
        name = _("{name} (copy)").format(name=checklist.name)
        new_editor(checklist.model_copy(update={"name": name}))
        st.rerun()
    if entry := editor.entry:
        if not entry.archived and item(_("Archive"), icon=":material/archive:"):
            set_archived(current_viewer(), entry.id, True)
            st.rerun()
        if item(_("Delete the checklist"), icon=":material/delete:"):
            _confirm_deletion(editor, entry)


def details_tab(editor: Editor) -> None:
    left, right = st.columns([2, 1], gap="medium")
    with left:
        st.text_input(property_label("name"), max_chars=200, **editor.input("name"))
        phrase = _("for your colleagues; the judge never sees it")
        st.text_area(
            explained(property_label("description"), phrase), **editor.input("description")
        )
        target_field(editor, _("the overall score that you aim for, %"))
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
            mark = partial(mark_reviewed, current_viewer(), entry.id)
            st.button(_("Mark as reviewed today"), on_click=mark)


def _close_menu() -> None:
    st.session_state.checklist_menu = False


def _workbook(checklist: Checklist) -> bytes:
    from core.reports.checklist_sheet import checklist_workbook

    return checklist_workbook(checklist)


def _confirm_deletion(editor: Editor, entry: ChecklistEntry) -> None:
    def delete() -> None:
        delete_checklist(current_viewer(), entry.id)
        editor.close()

    confirm(
        _("Delete “{name}”?").format(name=entry.name),
        _(
            "Its versions, results and people's answers are deleted for good. "
            "To hide it and keep all that, archive it instead."
        ),
        _("Delete"),
        delete,
    )


def _keep_orphaned_edits(entries: dict[str, ChecklistEntry]) -> None:
    editors = open_editors()
    for slot, editor in list(editors.items()):
        if slot.isdecimal() and slot not in entries:
            if editor.editing.is_changed:
                editor.editing.detach()
                editor.entry = editor.newer = None
                move_to_slot(editor, f"deleted-{slot}")
                announce(_("Someone deleted this checklist. Save it to keep your copy."))
            else:
                del editors[slot]


def _listed_name(entry: ChecklistEntry | None, editor: Editor | None) -> str:
    if editor and editor.editing.is_changed:
        return _("{name} (unsaved)").format(name=editor.checklist.name)
    if entry and entry.archived:
        return _("{name} (archived)").format(name=entry.name)
    return entry.name if entry else editor.checklist.name if editor else ""
