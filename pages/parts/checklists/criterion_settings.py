"""All that a criterion has besides its question and its good answer. It opens on request."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from core.authoring import edits, properties
from core.authoring.properties import property_label
from core.authoring.rule_edits import changes_for, example_rule, offered_rule
from core.authoring.rule_texts import setting_text
from core.domain.base import RefusedError
from core.domain.checklists import About, Answerer, Criterion
from core.translations import _, formats
from core.translations.vocabulary import about_name, field_name
from pages.parts.binding import bound
from pages.parts.checklists.editor import Editor, checked, explained
from pages.parts.checklists.rule import kind_names, pick_field, pick_values
from pages.parts.text import plain, shortened

_IN_SUMMARY = (
    *("answered_by", "about", "applies_when", "only_for", "guidance", "check_facts"),
    *("uses_reference", "critical", "signal", "weight", "target", "group"),
)


def more_settings(editor: Editor, criterion: Criterion) -> None:
    """While it is closed, it names every setting that is in force."""
    is_open = editor.shows_settings
    # A new label makes a new fold, which would drop the cursor; so an open one's label is fixed.
    label = _("More settings") + ("" if is_open else _summary(criterion))
    show = partial(setattr, editor, "shows_settings")
    toggle = bound(editor.key("settings", is_open), is_open, show, named="expanded")
    with st.expander(label, type="compact", icon=":material/tune:", **toggle):
        if is_open:
            meaning, counting = st.columns([3, 2], gap="medium")
            with meaning:
                _meaning_fields(editor, criterion)
            with counting:
                _counting_fields(editor, criterion)


def guidance_field(editor: Editor, criterion: Criterion) -> None:
    st.text_area(
        explained(property_label("guidance"), _("what counts and what does not")),
        placeholder=_("For example: a polite refusal is not rude."),
        height=88,
        **editor.input("guidance", criterion),
    )


def target_field(editor: Editor, phrase: str, criterion: Criterion | None = None) -> None:
    def read(text: str) -> float | None:
        return properties.share(text.strip().removesuffix("%") + "%") if text.strip() else None

    share = (criterion or editor.checklist).target
    shown = "" if share is None else formats.number(share * 100)
    cause = _("Type a number from {least} to {most}.").format(least=0, most=100)
    _number_field(editor, criterion, "target", phrase, shown, read, cause)


def _summary(criterion: Criterion) -> str:
    parts = []
    for name in _IN_SUMMARY:
        value, label = getattr(criterion, name), property_label(name)
        is_in_rule = name == "about" and criterion.rule and not _is_about_nobody(criterion)
        if value and value != Criterion.model_fields[name].default and not is_in_rule:
            parts.append(
                label if value is True else f"{label}: {shortened(setting_text(name, value), 60)}"
            )
    return f" &nbsp; :gray[{plain(' · '.join(parts))}]" if parts else ""


def _is_about_nobody(criterion: Criterion) -> bool:
    return criterion.rule is not None and "{who}" not in criterion.rule.words.blanks


def _meaning_fields(editor: Editor, criterion: Criterion) -> None:
    answerer, about = st.columns(2)
    with answerer:
        _answerer_field(editor, criterion)
    if criterion.rule is None or (_is_about_nobody(criterion) and criterion.about.role):
        about.selectbox(
            explained(property_label("about"), _("whose words are judged")),
            format_func=about_name,
            **editor.input("about", criterion, options=list(About)),
        )
    if criterion.rule is None:
        st.text_input(
            explained(property_label("applies_when"), _("other chats are not counted")),
            placeholder=_("Always. Or, for example: the customer asks for a refund"),
            **editor.input("applies_when", criterion),
        )
    _only_for_fields(editor, criterion)
    if criterion.rule is None or criterion.guidance:
        guidance_field(editor, criterion)


def _answerer_field(editor: Editor, criterion: Criterion) -> None:
    def choose(choice: str) -> None:
        changes: dict[str, Any] = {"answered_by": choice, "rule": None}
        if choice in kind_names():
            offer = offered_rule(criterion.model_copy(update={"rule": None}), editor.dialogs)
            if offer and offer.rule.kind == choice:
                changes = changes_for(offer, criterion)
            else:
                changes = {"rule": example_rule(choice, editor.dialogs)}
        editor.change(edits.change_criterion, criterion.key, **changes)

    names = {Answerer.JUDGE.value: _("The judge"), Answerer.PERSON.value: _("A person, in Review")}
    names |= {kind: f"{property_label('rule')}: {name}" for kind, name in kind_names().items()}
    shown = criterion.rule.kind if criterion.rule else criterion.answered_by.value
    chosen = bound(editor.key(criterion.key, "answerer"), shown, choose, options=list(names))
    st.selectbox(property_label("answered_by"), format_func=names.__getitem__, **chosen)


def _only_for_fields(editor: Editor, criterion: Criterion) -> None:
    """A field joins `only_for` with its first value, and leaves it with its last."""
    new_key = editor.key(criterion.key, "only for")
    adding = st.session_state.get(new_key)
    adding = None if adding in criterion.only_for else adding
    change = partial(editor.change, edits.change_only_for, criterion.key)
    with st.container(gap="xsmall"):
        for name, values in {**criterion.only_for, **({adding: ()} if adding else {})}.items():
            label = explained(property_label("only_for"), plain(field_name(name)))
            key = editor.key(criterion.key, "only for", name)
            pick_values(editor, name, values, partial(change, name), key=key, label=label)
        if not adding:
            has_any = bool(criterion.only_for)
            pick_field(
                editor,
                explained(
                    property_label("only_for"), _("chats with a given tag, topic or other field")
                ),
                None,
                lambda name: st.session_state.update({new_key: name}),
                key=f"{new_key}/new",
                placeholder=_("And another field…")
                if has_any
                else _("All chats. Or choose a field"),
                label_visibility="collapsed" if has_any else "visible",
            )
        elif st.button(_("Cancel"), type="tertiary", size="small", key=f"{new_key}/cancel"):
            del st.session_state[new_key]
            st.rerun()
        if criterion.only_for and (total := len(editor.dialogs.usual)):
            count = formats.number(editor.dialogs.count_for(criterion))
            sentence = _("That is {count} of {total} stored chats. The others are not applicable.")
            st.caption(sentence.format(count=count, total=formats.number(total)))
    if not adding:
        st.session_state.pop(new_key, None)


def _counting_fields(editor: Editor, criterion: Criterion) -> None:
    title, group = st.columns(2)
    title.text_input(
        explained(property_label("title"), _("in tables")),
        placeholder=criterion.short_name,
        **editor.input("title", criterion),
    )
    group.selectbox(
        explained(property_label("group"), _("scored together")),
        editor.checklist.groups,
        index=None,
        accept_new_options=True,
        placeholder=_("Choose or type"),
        **bound(
            editor.key(criterion.key, "group"),
            criterion.group or None,
            lambda name: editor.setter("group", criterion)(name or ""),
            # A box that has a default cannot be cleared.
            named=None,
        ),
    )
    ticks = {"signal": _("counted, but in no score")}
    if not criterion.signal:
        weight, target = st.columns(2)
        with weight:
            shown, cause = formats.number(criterion.weight), _("Type a number above 0.")
            _number_field(
                editor, criterion, "weight", _("in the score"), shown, properties.weight, cause
            )
        with target:
            target_field(editor, _("pass rate, %"), criterion)
        ticks["critical"] = _("a failure makes the chat's score 0")
    if criterion.needs_judge:
        ticks["check_facts"] = _("each claim is checked against the reference")
        ticks["uses_reference"] = _("the judge reads it before answering")
    with st.container(gap="xxsmall"):
        for name, phrase in ticks.items():
            st.checkbox(explained(property_label(name), phrase), **editor.input(name, criterion))
    with st.popover(_("Advanced"), type="tertiary"):
        _advanced_fields(editor, criterion)


def _number_field(
    editor: Editor,
    criterion: Criterion | None,
    name: str,
    phrase: str,
    shown: str,
    read: Callable[[str], float | None],
    cause: str,
) -> None:
    """As text, because a number field reads “1,5” as 15 and keeps its old value while in error."""

    def use(text: str) -> None:
        try:
            number = read(text)
        except ValueError:
            raise RefusedError(cause) from None
        editor.setter(name, criterion)(number)

    key = editor.key(criterion and criterion.key, name)
    checked(editor, st.text_input, explained(property_label(name), phrase), shown, use, key=key)


def _advanced_fields(editor: Editor, criterion: Criterion) -> None:
    place = editor.checklist.criteria.index(criterion)

    def rekey(key: str) -> None:
        editor.change(edits.change_criterion, criterion.key, key=key)
        editor.open_criterion = editor.checklist.criteria[place].key

    def move(number: int) -> None:
        editor.change(edits.move_criterion, criterion.key, number - 1)

    position = bound(editor.key(criterion.key, "position"), place + 1, move)
    st.number_input(_("Place in the list"), 1, len(editor.checklist.criteria), **position)
    st.text_input(
        explained(property_label("key"), _("its name in scripts; a new key starts a new trend")),
        max_chars=100,
        **bound(editor.key(criterion.key, "key"), criterion.key, rekey),
    )
