"""The saved versions: what changed in each, and the way back to one."""

import streamlit as st

from core.authoring.changes import changes_between
from core.authoring.editing import restore
from core.domain.checklists import ChecklistVersion
from core.store.checklists import list_versions
from core.store.preferences import time_zone
from core.translations import _, formats
from pages.parts.checklists.changes import show_changes
from pages.parts.checklists.editor import Editor
from pages.parts.feedback import announce, refusals_shown
from pages.parts.text import plain
from pages.parts.viewer import viewer_name

_PAGE = 10


def history_tab(editor: Editor) -> None:
    if editor.entry is None:
        st.info(_("Each time you save, a version appears here, and you can go back to it."))
        return
    versions = list_versions(editor.entry.id)
    pages = -(-len(versions) // _PAGE)
    page = st.pagination(pages, key=editor.key("history page")) if pages > 1 else 1
    zone = time_zone()
    for place in range((page - 1) * _PAGE, min(page * _PAGE, len(versions))):
        version = versions[place]
        with st.container(border=True, gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                title = _("Version {number}").format(number=version.number)
                byline = filter(None, [formats.moment(version.created_at, zone), version.author])
                st.markdown(
                    f"**{title}** &nbsp; :gray[{plain(' · '.join(byline))}]", width="stretch"
                )
                if version.checklist == versions[0].checklist:
                    st.badge(_("Same as now") if place else _("Current version"), color="green")
                elif st.button(
                    _("Restore version {number}").format(number=version.number),
                    icon=":material/history:",
                    size="small",
                ):
                    _restore_dialog(editor, version, versions[0])
            if version.note:
                st.markdown(f"> {plain(version.note)}")
            empty = version.checklist.model_copy(update={"criteria": ()})
            earlier = versions[place + 1].checklist if versions[place + 1 :] else empty
            show_changes(changes_between(earlier, version.checklist))


def _restore_dialog(editor: Editor, version: ChecklistVersion, latest: ChecklistVersion) -> None:
    @st.dialog(_("Restore version {number}").format(number=version.number), width="medium")
    def ask() -> None:
        st.text(_("It is saved as a new version, so nothing leaves the history. What changes:"))
        changes = changes_between(latest.checklist, version.checklist)
        show_changes(changes)
        with_reference = not any(
            change.property in ("reference", "earlier_references") for change in changes
        ) or st.checkbox(_("Restore its reference too; recent dialogs are then judged by it"), True)
        if editor.editing.is_changed:
            st.warning(_("Your unsaved changes will be discarded."))
        if st.button(_("Restore"), type="primary"):
            with refusals_shown():
                restored = restore(
                    version, latest, with_reference=with_reference, author=viewer_name()
                )
                editor.editing.start_from(restored)
                announce(_("Version {number} is saved.").format(number=restored.number))
                st.rerun()

    ask()
