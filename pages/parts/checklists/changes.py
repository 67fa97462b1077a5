"""Changes between two states of a checklist, shown like tracked changes in a document."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby

import streamlit as st

from core.authoring.changes import Change, ChangeKind, Mark, marked_text
from core.authoring.properties import property_label, property_text
from core.domain.checklists import EarlierReference
from core.translations import _, formats, pgettext
from pages.parts.text import shortened

_MARKS = {
    Mark.SAME: "{}",
    Mark.GONE: '<del style="background:#fbe3e1">{}</del>',
    Mark.NEW: '<ins style="background:#dcf2e0">{}</ins>',
}
_PROSE = ("question", "guidance", "applies_when", "description", "reference")
_LONGEST_SHOWN = 1500


def show_changes(changes: Sequence[Change]) -> None:
    items = []
    for criterion, group in groupby(changes, lambda change: change.criterion):
        lines = list(map(_line, found := list(group)))
        if criterion and found[0].kind is ChangeKind.EDITED:
            lines = ["<br>".join([f"<b>{escape(criterion.short_name)}</b>", *lines])]
        items += lines
    style = "white-space:pre-wrap;overflow-wrap:anywhere;margin-bottom:0.4rem"
    if items:
        st.html("<ul>" + "".join(f'<li style="{style}">{item}</li>' for item in items) + "</ul>")


def value_text(name: str, value: object) -> str:
    if isinstance(value, tuple):
        value = "; ".join(f"{formats.day(one.until)}: {shortened(one.text, 60)}" for one in value)
    return property_text(name, value) or _("(empty)")


def _line(change: Change) -> str:
    if change.kind is ChangeKind.REORDERED:
        return escape(_("The order of the criteria changed."))
    if change.criterion and change.kind is ChangeKind.ADDED:
        return _labelled(
            pgettext("criterion", "Added"), _marked(Mark.NEW, change.criterion.question)
        )
    if change.criterion and change.kind is ChangeKind.REMOVED:
        return _labelled(
            pgettext("criterion", "Removed"), _marked(Mark.GONE, change.criterion.question)
        )
    if isinstance(change.old, tuple) and isinstance(change.new, tuple):
        return "<br>".join(_dated_lines(change.old, change.new))
    if change.property in _PROSE:
        marked = "".join(_marked(*piece) for piece in marked_text(str(change.old), str(change.new)))
    else:
        old, new = (value_text(change.property, value) for value in (change.old, change.new))
        marked = f"{_marked(Mark.GONE, old)} → {_marked(Mark.NEW, new)}"
    label = property_label(change.property)
    return f"{escape(label)}: {marked}" if change.criterion else _labelled(label, marked)


def _labelled(label: str, markup: str) -> str:
    return f"<b>{escape(label)}</b>: {markup}"


def _dated_lines(
    old: tuple[EarlierReference, ...], new: tuple[EarlierReference, ...]
) -> Iterator[str]:
    before, after = ({one.until: one.text for one in texts} for texts in (old, new))
    for until in sorted(before | after):
        day = formats.day(until)
        if until not in before:
            yield _("Dialogs before {day} keep the earlier reference.").format(day=day)
        elif before[until] != after.get(until):
            pieces = marked_text(before[until], after.get(until, ""))
            label = _("For dialogs before {day}").format(day=day)
            yield _labelled(label, "".join(_marked(*piece) for piece in pieces))


def _marked(mark: Mark, text: str) -> str:
    shown = text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]} […]"
    return _MARKS[mark].format(escape(shown))
