"""The list of criteria, and the ways to add to it."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.analysis.figures import Tally
from core.authoring import edits
from core.authoring.checkup import Hint, check_up, current_tallies, judge_in_effect, result_hints
from core.authoring.pasting import questions_in
from core.authoring.rule_edits import example_rule
from core.domain.checklists import Criterion
from core.domain.dialogs import Role
from core.monitoring.monitors import list_monitors
from core.rights import Viewer
from core.server.settings import api_settings
from core.translations import _, ngettext
from pages.parts.binding import bound
from pages.parts.checklists.adding import draft_dialog, import_dialog, starters_dialog
from pages.parts.checklists.criterion import badges, edit_criterion
from pages.parts.checklists.editor import Editor, show_tab
from pages.parts.checklists.rule import kind_names
from pages.parts.feedback import announce
from pages.parts.text import plain, shortened
from pages.parts.viewer import current_viewer

# Past this, a criterion added at the end of the list is off the screen.
_ROWS_IN_VIEW = 6


def criteria_tab(editor: Editor) -> None:
    criteria = editor.checklist.criteria
    with st.container(horizontal=True, vertical_alignment="center"):
        key = editor.key("new question")
        st.chat_input(
            _("Type a yes/no question and press Enter, or paste a list"),
            key=key,
            on_submit=lambda: _add_typed(editor, st.session_state[key] or ""),
        )
        if criteria:
            _other_ways(editor)
    if not criteria:
        _ways_to_begin(editor)
        return
    with st.container(gap="xsmall"):
        _ask_for_reference(editor)
        hints = _hints(editor)
        for number, criterion in enumerate(criteria, 1):
            _row(editor, number, criterion, hints[criterion.key])


def _add_typed(editor: Editor, text: str) -> None:
    before = len(editor.checklist.criteria)
    two_speakers = editor.dialogs.speaks(Role.BOT) and editor.dialogs.speaks(Role.AGENT)
    editor.change(edits.add_questions, text, two_speakers)
    criteria = editor.checklist.criteria
    added = criteria[before:]
    if not editor.problems and len(added) < len(questions_in(text)):
        announce(_("Questions that the checklist already has were not added again."))
    if added and len(criteria) > _ROWS_IN_VIEW:
        sentence = ngettext(
            "{count} criterion is added at the end.",
            "{count} criteria are added at the end.",
            len(added),
        )
        announce(sentence.format(count=len(added)))
    needs_a_look = len(added) == 1 and _hints(editor)[added[0].key]
    editor.open_criterion = added[0].key if needs_a_look else None


def _other_ways(editor: Editor) -> None:
    menu = _menu(_("Other ways to add"))
    item = partial(menu.button, type="tertiary", on_click=_close_menu)
    if item(_("Starters"), icon=":material/library_add:"):
        starters_dialog(editor)
    if item(_("Draft from a text"), icon=":material/auto_awesome:"):
        draft_dialog(editor)
    menu.space("xsmall")
    menu.caption(_("An exact rule, which needs no judge:"))
    menu.space("xsmall")
    _rule_items(editor, menu)


def _menu(label: str) -> DeltaGenerator:
    menu = st.popover(label, icon=":material/add:", key="adding_menu", on_change="rerun")
    return menu.container(gap=None)


def _close_menu() -> None:
    st.session_state.adding_menu = False


def _rule_items(editor: Editor, menu: DeltaGenerator) -> None:
    def add(kind: str) -> None:
        _close_menu()
        editor.change(edits.add_rule, example_rule(kind, editor.dialogs))
        editor.open_criterion = editor.checklist.criteria[-1].key

    for kind, name in kind_names().items():
        menu.button(name, type="tertiary", icon=":material/rule:", on_click=add, args=(kind,))


def _ways_to_begin(editor: Editor) -> None:
    st.caption(
        _(
            "Ask about one thing that either happened or did not, such as “Does the bot greet the "
            "customer?” Or begin in one of these ways:"
        )
    )
    ways = [
        (
            _("Starters"),
            _("Ready checklists for support and sales bots, human agents, safety and more."),
            _("Choose a starter"),
            ":material/library_add:",
            starters_dialog,
        ),
        (
            _("Your bot's prompt or your policy"),
            _("A model finds the rules in your text and turns each into a question."),
            _("Draft from a text"),
            ":material/auto_awesome:",
            draft_dialog,
        ),
        (
            _("A file"),
            _("A sheet with a column of questions, or a checklist exported from Chatcheck."),
            _("Import a file"),
            ":material/upload:",
            import_dialog,
        ),
    ]
    *columns, last = st.columns(4, border=True)
    for column, (title, text, action, icon, dialog) in zip(columns, ways, strict=True):
        column.markdown(f"**{title}**\n\n{text}")
        if column.button(action, icon=icon, key=f"begin/{icon}"):
            dialog(editor)
    with last:
        title = _("An exact rule")
        text = _("Reply times, banned phrases, the rating: checked at once, with no judge.")
        st.markdown(f"**{title}**\n\n{text}")
        _rule_items(editor, _menu(_("Add a rule")))


def _ask_for_reference(editor: Editor) -> None:
    checklist = editor.checklist
    is_needed = any(one.needs_judge and one.sees_reference for one in checklist.criteria)
    if checklist.reference or not is_needed:
        return
    if editor.dialogs.usual.has_context.any():
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        sentence = _("Some criteria need your policy or price list to check the replies against.")
        st.markdown(f":orange[:material/info:] {sentence}", width="content")
        st.button(_("Add the reference"), size="small", on_click=show_tab, args=("reference",))


def _judges(editor: Editor) -> set[str]:
    """Those that will be asked this checklist's questions: in runs, live checks and monitors."""
    saved_id = editor.entry.id if editor.entry else None
    monitors = list_monitors(current_viewer())
    monitoring = [one.plan.judge for one in monitors if one.checklist_id == saved_id]
    usual = judge_in_effect(editor.usual_judge)
    return {usual, api_settings().judge or usual, *monitoring}


def _hints(editor: Editor) -> dict[str, list[Hint]]:
    hints = check_up(editor.checklist.criteria, _judges(editor), editor.dialogs)
    if (base := editor.editing.base) and (entry := editor.entry):
        stamp = (base.checklist_id, base.created_at, entry.used_at)
        tallies = _recent_tallies(current_viewer(), stamp, editor)
        judged = {(c.key, c.fingerprint, c.good_answer) for c in base.checklist.criteria}
        for one in editor.checklist.criteria:
            if one.key in tallies and (one.key, one.fingerprint, one.good_answer) in judged:
                hints[one.key] += result_hints(tallies[one.key], one)
    return hints


# Counting a million results on every keystroke would slow the editor down.
@st.cache_data(ttl=20, max_entries=16, show_spinner=False)
def _recent_tallies(viewer: Viewer, stamp: object, _editor: Editor) -> dict[str, Tally]:
    entry, base = _editor.entry, _editor.editing.base
    return current_tallies(viewer, entry, base) if entry and base else {}


def _row(editor: Editor, number: int, criterion: Criterion, hints: list[Hint]) -> None:
    def toggle(is_open: bool) -> None:
        editor.open_criterion = criterion.key if is_open else None

    is_open = editor.open_criterion == criterion.key
    # A new label makes a new fold, which would drop the cursor; so an open one's label is fixed.
    label = _("Criterion {number}").format(number=number)
    if not is_open:
        marks = badges(criterion)
        marks += [f":orange-badge[:material/lightbulb: {plain(hint.headline)}]" for hint in hints]
        if editor.editing.base and criterion not in editor.editing.saved.criteria:
            marks.append(":orange[:material/edit: " + _("unsaved") + "]")
        label = " ".join(
            [plain(f"{number}. {shortened(criterion.question, 300)}"), "&nbsp;", *marks]
        )
    key = editor.key("fold", criterion.key, is_open)
    with st.expander(label, **bound(key, is_open, toggle, named="expanded")):
        if is_open:
            edit_criterion(editor, criterion, hints)
