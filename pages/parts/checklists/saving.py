"""The bar that says whether the checklist is saved, and the dialogs that save it."""

from datetime import datetime
from functools import partial

import streamlit as st

from core.authoring import edits
from core.authoring.changes import ChangeKind, ChecklistChange, changes_between, needing_verdicts
from core.authoring.editing import Clash
from core.authoring.properties import property_label, tidy
from core.authoring.saved import load_version, set_archived
from core.domain.checklists import ChecklistVersion
from core.domain.filters import DialogFilter
from core.translations import _, formats, ngettext
from pages.parts.checklists.editor import (
    Editor,
    explained,
    move_to_slot,
)
from pages.parts.checklists.history import show_changes, value_text
from pages.parts.dates import PickedDay, pick_day
from pages.parts.feedback import announce, confirm, refusals_shown
from pages.parts.navigation import go_to
from pages.parts.run.start import open_run_box
from pages.parts.text import plain, shortened
from pages.parts.viewer import current_viewer, time_zone

_LONGEST_CAPTION = 300


def save_bar(editor: Editor) -> None:
    """Save and Run never move or switch off: a click on them may be what commits a typed edit."""
    editing = editor.editing
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(_status(editor), width="stretch")
        if editing.undo_steps:
            st.button(_("Undo"), icon=":material/undo:", type="tertiary", on_click=editor.undo)
        if editing.is_changed and st.button(_("Discard changes"), type="tertiary"):
            question = _("Discard the unsaved changes?")
            consequence = _("The checklist goes back to how it was last saved.")
            confirm(question, consequence, _("Discard"), lambda: _discard(editor))
        must_save = editing.is_changed or editing.base is None
        saving = st.button(
            _("Save"),
            key="save_checklist",
            icon=":material/save:",
            type="primary" if editing.is_changed else "secondary",
        )
        if editor.entry and editor.entry.archived:
            unarchive = partial(set_archived, current_viewer(), editor.entry.id, False)
            st.button(_("Take out of the archive"), on_click=unarchive)
            running = False
        else:
            running = st.button(
                _("See results") if _needs_no_run(editor) else _("Run this checklist"),
                key="run_checklist",
                icon=":material/arrow_forward:",
                type="secondary" if must_save else "primary",
            )
    if (saving or running) and editor.is_in_error:
        st.toast(_("Correct the field that is marked in red first."), icon=":material/error:")
    elif (saving or running) and not editor.checklist.criteria:
        st.toast(_("Add at least one criterion before saving."), icon=":material/info:")
    elif (saving or running) and must_save:
        dialog = st.dialog(_("Save the checklist"), width="medium", on_dismiss="rerun")
        dialog(_save)(editor, then_run=running)
    elif saving:
        st.toast(_("There are no changes to save."), icon=":material/check:")
    elif running:
        _go_to_run(editor)


def _status(editor: Editor) -> str:
    editing, entry = editor.editing, editor.entry
    if editor.newer:
        sentence = _("Someone else has saved this checklist. Press Save to combine your changes.")
        return f":red[:material/group: **{sentence}**]"
    if editing.is_changed:
        count = len(editing.changes)
        words = ngettext("{count} unsaved change", "{count} unsaved changes", count)
        return f":orange[:material/edit: **{words.format(count=count)}**]"
    if entry is None:
        return _("Not saved yet")
    if entry.archived:
        return ":material/archive: " + _("Archived: hidden from other screens, results kept.")
    words = _("Version {number} is saved · last reviewed {day}").format(
        number=entry.version, day=formats.day(entry.reviewed_at.astimezone(time_zone()).date())
    )
    return f":green[:material/check_circle:] {words}"


def _discard(editor: Editor) -> None:
    if editor.editing.base is None:
        editor.close()
    else:
        editor.editing.apply(editor.editing.saved)


def _needs_no_run(editor: Editor) -> bool:
    has_free_results = editor.checklist.criteria and not editor.checklist.needs_judge
    return bool(has_free_results and len(editor.dialogs.usual))


def _go_to_run(editor: Editor) -> None:
    if _needs_no_run(editor):
        go_to("results", checklist=editor.slot)
    source = st.session_state.get("scope", {}).get("source", "")
    dialogs = DialogFilter(source_ids=(int(source),) if source.isdecimal() else None)
    open_run_box(int(editor.slot), editor.judge, dialogs)
    st.rerun()


def _save(editor: Editor, then_run: bool) -> None:
    editing = editor.editing
    with refusals_shown():
        latest = editing.base and load_version(current_viewer(), editing.base.checklist_id)
        if latest and latest != editing.base:
            _combine(editor, latest)
            return
    if editing.base:
        show_changes(editing.changes, scrolls=True)
        _say_what_is_judged_again(editor)
    is_dated = edits.needs_date(editing.saved, editing.checklist) and _is_new_from_a_date()
    holds_from = _ask_for_day(editor) if is_dated else PickedDay(None)
    with st.form("save_checklist_form", border=False):
        name = editor.checklist.name
        if editing.base is None:
            name = st.text_input(property_label("name"), name, max_chars=200)
        note = st.text_input(
            explained(_("Note"), _("optional; why you made this version")),
            key=editor.key("note", editing.base and editing.base.number),
            persist_state="session",
        )
        then = _("Save and see results") if _needs_no_run(editor) else _("Save and see the price")
        label = then if then_run else _("Save version")
        submitted = st.form_submit_button(label, type="primary")
    if submitted and not holds_from.in_error:
        with refusals_shown():
            editing.apply(edits.change_details(editor.checklist, name=name))
            version = editing.save(current_viewer(), note=tidy(note), reference_from=holds_from.day)
            move_to_slot(editor, str(version.checklist_id))
            announce(_("Version {number} is saved.").format(number=version.number))
            if then_run:
                _go_to_run(editor)
            st.rerun()


def _say_what_is_judged_again(editor: Editor) -> None:
    editing = editor.editing
    if count := len(needing_verdicts(editing.saved, editing.checklist)):
        sentence = ngettext(
            "The next run judges {count} new or reworded criterion; the rest keep their verdicts.",
            "The next run judges {count} new or reworded criteria; the rest keep their verdicts.",
            count,
        )
        st.caption(sentence.format(count=count))
    elif not any("reference" in change.property for change in editing.changes):
        st.caption(_("These changes need no new verdicts."))


def _is_new_from_a_date() -> bool:
    names = {True: _("It is new from a date"), False: _("It is a correction")}
    return st.radio(
        _("The reference has changed. Which chats does it hold for?"),
        list(names),
        format_func=names.__getitem__,
        captions=[
            _("Earlier chats keep the old text, their verdicts and their trend line."),
            _("The old text was wrong: the chats judged by it will be judged again."),
        ],
    )


def _ask_for_day(editor: Editor) -> PickedDay:
    today, earliest = datetime.now(time_zone()).date(), edits.last_change(editor.checklist)
    usual = max(today, earliest or today)
    return pick_day(_("Holds from"), usual, key="holds_from", earliest=earliest, required=True)


def _combine(editor: Editor, latest: ChecklistVersion) -> None:
    editing = editor.editing
    sentence = (
        _("{author} saved version {number} while you were editing. Your changes are safe.")
        if latest.author
        else _("Someone saved version {number} while you were editing. Your changes are safe.")
    )
    st.warning(plain(sentence.format(author=latest.author, number=latest.number)))
    st.text(_("What they changed"))
    show_changes(changes_between(editing.saved, latest.checklist))
    clashes = editing.clashes_with(latest)
    choices = [
        _ask_about_clash(clash, editor.key("clash", latest.number, place))
        for place, clash in enumerate(clashes)
    ]
    # The key names the version, so a click never accepts a later one that was not shown.
    st.button(
        _("Combine with my changes"),
        key=editor.key("combine", latest.number),
        type="primary",
        disabled=None in choices,
        on_click=editing.combine_with,
        args=(latest, [c for c, side in zip(clashes, choices, strict=True) if side == "theirs"]),
    )


def _ask_about_clash(clash: Clash, key: str) -> str | None:
    def shown(value: object) -> str:
        if clash.property:
            return plain(shortened(value_text(clash.property, value), _LONGEST_CAPTION))
        return _("Keep the criterion") if value else _("Remove the criterion")

    what = [
        clash.criterion.short_name if clash.criterion else "",
        clash.property and property_label(clash.property),
    ]
    names = {"mine": _("Mine"), "theirs": _("Theirs")}
    if isinstance(clash.mine, str) and len(clash.mine) > _LONGEST_CAPTION:
        st.text(_("How your text differs from theirs"))
        change = ChecklistChange(ChangeKind.EDITED, None, clash.property, clash.theirs, clash.mine)
        show_changes([change])
    return st.radio(
        plain(
            _("You both changed “{what}”. Which stays?").format(what=": ".join(filter(None, what)))
        ),
        list(names),
        index=None,
        format_func=names.__getitem__,
        captions=[shown(clash.mine), shown(clash.theirs)],
        key=key,
    )
