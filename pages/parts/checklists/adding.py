"""The ways to add many criteria at once: a model's draft, the starters, and a file."""

from functools import partial
from itertools import groupby

import streamlit as st

from core.authoring import edits
from core.authoring.changes import changes_between
from core.authoring.drafting import Drafting, draft_criteria
from core.authoring.editing import free_name
from core.authoring.files import parse_checklist
from core.authoring.library import Starter, starters
from core.authoring.properties import property_label
from core.domain.checklists import Checklist, Criterion
from core.judges.writer import open_writer
from core.translations import LANGUAGES, _, current_language, formats, ngettext
from pages.parts.binding import bound
from pages.parts.checklists.criterion import badges, pick_writer
from pages.parts.checklists.editor import Editor, new_editor
from pages.parts.checklists.history import show_changes
from pages.parts.checklists.reference import document_uploader
from pages.parts.feedback import refusals_shown
from pages.parts.text import plain


def draft_dialog(editor: Editor) -> None:
    st.dialog(_("Draft from your bot's prompt or your policy"), width=1000)(_draft)(editor)


def starters_dialog(editor: Editor) -> None:
    st.dialog(_("Starters"), width=1000)(_choose)(editor)


def import_dialog(editor: Editor) -> None:
    st.dialog(_("Import a checklist"), width="medium")(_ask_for_file)(editor)


def _add_button(count: int) -> bool:
    label = ngettext("Add {count} criterion", "Add {count} criteria", count).format(count=count)
    return st.button(label, type="primary", disabled=not count, key="add_ticked")


def _ask_for_file(editor: Editor) -> None:
    file = st.file_uploader(
        _("A sheet with a column “Question”, or a file exported from Chatcheck"),
        type=["xlsx", "xls", "ods", "csv", "yaml", "yml"],
        max_upload_size=20,
    )
    if file:
        with refusals_shown():
            fields = editor.dialogs.known_fields
            _offer(editor, parse_checklist(file.getvalue(), file.name, fields))


def _draft(editor: Editor) -> None:
    place = st.empty()
    if editor.drafting is None:
        with place.container():
            _ask_for_text(editor)
    if editor.drafting:
        with place.container():
            _choose_drafts(editor, editor.drafting)


def _ask_for_text(editor: Editor) -> None:
    keep = partial(setattr, editor, "text_to_draft")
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
            ticked += [draft.criterion for draft in drafts if _tick(editor, draft.criterion)]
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
        if _add_button(len(ticked)):
            editor.change(edits.add_criteria, ticked)
            if as_reference:
                editor.change(edits.change_details, reference=editor.text_to_draft)
            editor.drafting = None
            st.rerun()
        keys = {draft.criterion.key for draft in drafting.drafts}
        untick = partial(setattr, editor, "unticked_drafts", keys if ticked else set())
        st.button(_("Untick all") if ticked else _("Tick all"), on_click=untick)
        st.button(_("Back to the text"), on_click=partial(setattr, editor, "drafting", None))
        if drafting.usage.cost:
            st.caption(plain(_("Cost: {cost}").format(cost=formats.money(drafting.usage.cost))))


def _tick(editor: Editor, criterion: Criterion) -> bool:
    unticked = editor.unticked_drafts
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
        ticked = [one for one in starter.checklist.criteria if _tick_starter(editor, starter, one)]
    chosen = starter.checklist.model_copy(update={"criteria": tuple(ticked)})
    with st.container(horizontal=True):
        if _add_button(sum(not edits.is_among(one, editor.checklist.criteria) for one in ticked)):
            if editor.editing.is_blank:
                _fill_blank(editor, chosen)
            else:
                editor.change(edits.add_criteria, ticked)
            st.rerun()
        label = _("Open as a new checklist")
        if not editor.editing.is_blank and st.button(label, disabled=not ticked):
            new_editor(chosen)
            st.rerun()


def _tick_starter(editor: Editor, starter: Starter, criterion: Criterion) -> bool:
    present = edits.is_among(criterion, editor.checklist.criteria)
    notes = [_("Already in this checklist.")] if present else []
    if criterion.applies_when:
        notes.append(f"{property_label('applies_when')}: {criterion.applies_when}.")
    label = " ".join(
        [plain(criterion.question), *badges(criterion.model_copy(update={"group": ""}))]
    )
    detail = plain(" ".join([*notes, criterion.guidance]))
    return st.checkbox(
        label + (f"  \n:small[:gray[{detail}]]" if detail else ""),
        value=True,
        wrap=True,
        key=f"starter/{starter.slug}/{starter.language}/{criterion.key}",
    )


def _fill_blank(editor: Editor, content: Checklist) -> None:
    editor.editing.apply(content.model_copy(update={"name": free_name(content.name)}))


def _offer(editor: Editor, imported: Checklist) -> None:
    if editor.editing.is_blank:
        _fill_blank(editor, imported)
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
    if way == "replace":
        replaced = edits.replace_content(editor.checklist, imported)
        show_changes(changes_between(editor.checklist, replaced), scrolls=True)
    st.caption(_("Nothing is used until you press Save."))
    if st.button(_("Import"), type="primary"):
        if way == "new":
            new_editor(imported)
        elif way == "add":
            editor.change(edits.add_criteria, imported.criteria)
        else:
            editor.change(edits.replace_content, imported)
        st.rerun()
