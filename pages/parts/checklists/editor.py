"""The checklists that this browser tab has open. Their unsaved edits are kept in the store."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.authoring import edits
from core.authoring.drafting import Drafting, Suggestion
from core.authoring.editing import Editing
from core.authoring.fields import StoredDialogs
from core.authoring.keys_and_titles import unused
from core.authoring.saved import load_version
from core.authoring.trials import EditorTrial
from core.authoring.unsaved import forget_unsaved, keep_unsaved, resume, unsaved_slots
from core.domain.base import RefusedError
from core.domain.checklists import Checklist, ChecklistEntry, ChecklistVersion, Criterion
from core.judges.connections import usual_judge
from core.judges.no_judge import NO_JUDGE
from core.translations import _, current_language
from pages.parts.address import set_parameter
from pages.parts.binding import bound, renewed
from pages.parts.navigation import link_to
from pages.parts.scope import remember_scope
from pages.parts.text import plain
from pages.parts.viewer import current_viewer

# A link with this as its `checklist` opens a blank one.
NEW = "new"


def _new_token() -> str:
    return uuid4().hex[:8]


@dataclass
class Editor:
    """`slot` is the checklist's id, or NEW until it is saved."""

    slot: str
    editing: Editing
    entry: ChecklistEntry | None = None
    # What someone else has saved since these edits began.
    newer: ChecklistVersion | None = None
    open_criterion: str | None = None
    shows_settings: bool = False
    judge: str | None = None
    suggestion: Suggestion | None = None
    text_to_draft: str | None = None
    drafting: Drafting | None = None
    unticked_drafts: set[str] = field(default_factory=set)
    trial: EditorTrial | None = None
    # A source's id, or the starter whose invented dialogs are tried.
    trial_source: str = ""
    trial_seed: int = 0
    trial_dialogs: dict[int, list[int]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    # Whether a field on the screen holds text that cannot be used. Saving then waits.
    is_in_error: bool = False
    # Keeps its widgets apart from those of other checklists, before and after it is saved.
    token: str = field(default_factory=_new_token)

    @property
    def checklist(self) -> Checklist:
        return self.editing.checklist

    @property
    def usual_judge(self) -> str | None:
        has_one = self.entry and self.entry.judge not in (None, NO_JUDGE)
        return self.judge or (usual_judge(self.entry) if self.entry and has_one else None)

    @cached_property
    def dialogs(self) -> StoredDialogs:
        """As they were when this run of the script first asked."""
        return StoredDialogs(current_viewer(), self.entry.source_ids if self.entry else ())

    def begin_run(self) -> None:
        self.is_in_error = False
        vars(self).pop("dialogs", None)

    def key(self, *parts: object) -> str:
        # The browser keeps a choice by its label, so another language needs other widgets.
        return "/".join(map(str, ["checklist", self.token, current_language(), *parts]))

    def change(self, edit: Callable[..., Checklist], /, *arguments: Any, **named: Any) -> None:
        """For callbacks, which have nowhere to draw a refusal."""
        try:
            self.editing.apply(edit(self.checklist, *arguments, **named))
        except RefusedError as refusal:
            self.problems.append(str(refusal))
        except KeyError:
            # A second click on a criterion that the first one has removed.
            return
        self.keep()

    def renew_widgets(self) -> None:
        """Or a quick next click would report what they held before as edits."""
        self.token = _new_token()

    def undo(self) -> None:
        self.editing.undo()
        self.renew_widgets()

    def keep(self) -> None:
        keep_unsaved(current_viewer(), self.slot, self.editing)

    def close(self) -> None:
        open_editors().pop(self.slot, None)
        forget_unsaved(current_viewer(), self.slot, self.editing)

    def setter(self, name: str, criterion: Criterion | None = None) -> Callable[[Any], None]:
        """Changes one property of the criterion or, with none, of the checklist itself."""
        if criterion is None:
            return lambda value: self.change(edits.change_details, **{name: value})
        return lambda value: self.change(edits.change_criterion, criterion.key, **{name: value})

    def input(self, name: str, criterion: Criterion | None = None, **how: Any) -> dict[str, Any]:
        """Arguments for a widget that edits that property."""
        key = self.key(criterion.key, name) if criterion else self.key(name)
        value = getattr(criterion or self.checklist, name)
        return renewed(key, value, self.setter(name, criterion), **how)


def open_editors() -> dict[str, Editor]:
    editors: dict[str, Editor] = st.session_state.setdefault("checklist_editors", {})
    return editors


def resume_unsaved() -> None:
    """Brings this tab up to date with the viewer's unsaved edits, wherever they were made."""
    editors = open_editors()
    for slot in unsaved_slots(current_viewer()):
        if slot not in editors and (editing := resume(current_viewer(), slot)):
            editors[slot] = Editor(slot, editing)
    for editor in editors.values():
        editor.keep()


def editor_for(entry: ChecklistEntry) -> Editor:
    latest = load_version(current_viewer(), entry.id)
    editor = open_editors().setdefault(str(entry.id), Editor(str(entry.id), Editing.of(latest)))
    editing = editor.editing
    if latest != editing.base and editing.checklist in (editing.saved, latest.checklist):
        editing.start_from(latest)
    editor.entry, editor.newer = entry, None if latest == editor.editing.base else latest
    return editor


def new_editor(checklist: Checklist | None = None) -> Editor:
    """Switches to a checklist that is not saved yet: a blank one, or one with this content."""
    editing = Editing.blank(checklist.name if checklist else _("My checklist"))
    if checklist:
        editing.apply(checklist.model_copy(update={"name": editing.checklist.name}))
    editor = Editor("", editing)
    move_to_slot(editor, unused(NEW, open_editors(), "-"))
    show_tab("criteria")
    return editor


def move_to_slot(editor: Editor, slot: str) -> None:
    editor.close()
    editor.slot = slot
    open_editors()[slot] = editor
    editor.keep()
    select(slot)


def select(slot: str) -> None:
    set_parameter("checklist", slot)
    st.session_state.checklist_slot = slot
    if slot.isdecimal():
        remember_scope(checklist=slot)


def show_tab(name: str) -> None:
    set_parameter("tab", None if name == "criteria" else name)


def explained(label: str, phrase: str) -> str:
    return f"{label} :gray[— {phrase}]"


def checked(
    editor: Editor,
    widget: Callable[..., object],
    label: str,
    value: object,
    use: Callable[[Any], object],
    *,
    key: str,
    below: DeltaGenerator | None = None,
    named: str = "value",
    **looks: Any,
) -> None:
    """A widget whose input `use` may refuse. It then stays, with the cause, and blocks saving."""
    refused = f"{key}/refused"

    def changed(typed: object) -> None:
        st.session_state.pop(refused, None)
        try:
            use(typed)
        except RefusedError as refusal:
            st.session_state[refused] = value, typed, str(refusal)

    # The mistake is forgotten once the widget has left the screen, or its value has changed.
    over, typed, cause = st.session_state.get(refused, (None, None, ""))
    is_refused = cause and over == value and key in st.session_state
    widget(label, **bound(key, typed if is_refused else value, changed, named=named), **looks)
    if is_refused:
        editor.is_in_error = True
        (below or st).markdown(f":red[:small[:material/error: {plain(cause)}]]")
    else:
        st.session_state.pop(refused, None)


def unsaved_reminder(checklist_id: int) -> None:
    """For other screens, which work with the saved version."""
    if str(checklist_id) in unsaved_slots(current_viewer()):
        st.warning(_("This checklist has unsaved changes, which are not used here."))
        link_to("checklists", _("Go back and save them"), checklist=str(checklist_id))
