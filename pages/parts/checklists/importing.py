"""Bringing a checklist file into the editor."""

import streamlit as st

from core.authoring import edits
from core.authoring.editing import free_name
from core.authoring.files import parse_checklist
from core.domain.checklists import Checklist
from core.translations import _, ngettext
from pages.parts.checklists.editor import Editor, new_editor
from pages.parts.feedback import refusals_shown
from pages.parts.text import plain


def import_dialog(editor: Editor) -> None:
    @st.dialog(_("Import a checklist"), width="medium")
    def ask() -> None:
        file = st.file_uploader(
            _("A sheet with a column “Question”, or a file exported from Chatcheck"),
            type=["xlsx", "xls", "ods", "csv", "yaml", "yml"],
            max_upload_size=20,
        )
        if file:
            with refusals_shown():
                _offer(editor, parse_checklist(file.getvalue(), file.name))

    ask()


def _offer(editor: Editor, imported: Checklist) -> None:
    if editor.editing.is_blank:
        editor.change(lambda _blank: imported.model_copy(update={"name": free_name(imported.name)}))
        st.rerun()
    count = len(imported.criteria)
    found = ngettext("“{name}” has {count} criterion.", "“{name}” has {count} criteria.", count)
    st.markdown(plain(found.format(name=imported.name, count=count)))
    current = editor.checklist.name
    ways = {
        "new": _("Open as a new checklist"),
        "add": _("Add its criteria to “{name}”").format(name=current),
        "replace": _("Replace the content of “{name}”").format(name=current),
    }
    way = st.radio(
        _("What should be done with it?"),
        list(ways),
        index=2 if imported.name.casefold() == current.casefold() else 0,
        format_func=lambda way: plain(ways[way]),
    )
    st.caption(_("Nothing is stored until you press Save."))
    if st.button(_("Import"), type="primary"):
        if way == "new":
            new_editor(imported)
        elif way == "add":
            editor.change(edits.add_criteria, imported.criteria)
        else:
            editor.change(edits.replace_content, imported)
        st.rerun()
