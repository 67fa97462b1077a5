"""A criterion's exact rule as a sentence with blanks, and how many stored dialogs it fails."""

from collections.abc import Callable
from string import Formatter
from typing import Any

import streamlit as st

from core.authoring import edits, field_texts, rule_texts
from core.authoring.amounts import typed_limit
from core.authoring.properties import property_label
from core.authoring.rule_edits import example_on_field
from core.authoring.rule_kinds import limit_text
from core.domain.base import RefusedError
from core.domain.checklists import About, Answer, Criterion
from core.domain.rules import RULES
from core.domain.rules.counts import CountRule
from core.domain.rules.fields import FieldRule
from core.domain.rules.phrases import PhraseRule
from core.domain.rules.waits import WaitRule
from core.results.rules import count_rule
from core.translations import _, formats, pgettext
from core.translations.vocabulary import field_name, field_value
from pages.parts.binding import bound, renewed
from pages.parts.checklists.editor import Editor, checked
from pages.parts.navigation import link_to
from pages.parts.text import plain

_UNLABELLED: dict[str, Any] = {"label_visibility": "collapsed"}


def kind_names() -> dict[str, str]:
    return {rule.kind: _(rule.words.title) for rule in RULES}


def edit_rule(editor: Editor, criterion: Criterion) -> None:
    rule = criterion.rule
    if rule is None:
        return
    with st.container(border=True, gap="xsmall"):
        st.caption(_("An exact rule answers, at once and free. Its answer is yes when:"))
        line, below = st.container(horizontal=True, vertical_alignment="center"), st.container()
        blanks = _Blanks(editor, criterion, below)
        with line:
            for words, blank, *_form in Formatter().parse(_(rule.words.blanks)):
                if words.strip():
                    st.markdown(words, width="content")
                if blank:
                    getattr(blanks, blank)(rule)
        if isinstance(rule, PhraseRule):
            tip = _(
                "Any one counts. Put “;” between them. “apolog*” finds all words that begin so."
            )
            st.caption(plain(tip))
        with st.container(horizontal=True, vertical_alignment="center"):
            show_count(editor, criterion)
            if rule.reads_clock:
                link_to("settings", _("Set the working hours"), "schedule", tab="general")


def show_count(editor: Editor, criterion: Criterion) -> None:
    """Of a criterion with a rule, whether it is in the checklist or only offered."""
    dialogs = editor.dialogs
    if not len(dialogs.usual):
        st.caption(_("Once chats are uploaded, you will see here how many of them fail."))
        return
    count = count_rule(dialogs.viewer, criterion, dialogs.filter)
    counted, number = count.passed + count.failed, formats.number
    if not counted:
        said = [] if count.undecided else [_("It applies to none of the stored chats.")]
    elif criterion.signal:
        raised = count.passed if criterion.good_answer is Answer.YES else count.failed
        sentence = _("The answer is yes in {count} of {total} stored chats.")
        said = [sentence.format(count=number(raised), total=number(counted))]
    else:
        sentence = _("It fails {count} of {total} stored chats.")
        said = [sentence.format(count=number(count.failed), total=number(counted))]
    notes = []
    if count.undecided:
        is_wait = isinstance(criterion.rule, WaitRule)
        sentence = (
            _("Not judged, as a message has no time: {count}.")
            if is_wait
            else _("Not judged, as the field holds no number: {count}.")
        )
        notes.append(sentence.format(count=number(count.undecided)))
    if (said or notes) and 0 < (
        others := count.checked - counted - count.undecided
    ) < count.checked:
        notes.append(_("Not applicable: {count}.").format(count=number(others)))
    if count.checked < count.stored:
        sentence = _("Counted on the newest {count}.")
        notes.append(sentence.format(count=number(count.checked)))
    bold, grey = (f"**{plain(one)}**" for one in said), (f":gray[{plain(one)}]" for one in notes)
    st.markdown(" ".join([*bold, *grey]), width="content")


def pick_values(
    editor: Editor,
    field: str,
    chosen: tuple[str, ...],
    use: Callable[[list[str]], object],
    **looks: Any,
) -> None:
    """The values that the field has in stored dialogs, or any that are typed."""
    checked(
        editor,
        st.multiselect,
        looks.pop("label", _("Values")),
        list(chosen),
        use,
        named="default",
        options=list(dict.fromkeys([*editor.dialogs[field], *chosen])),
        format_func=lambda value: field_value(field, value),
        accept_new_options=not field_texts.fixed_values(field),
        select_all=False,
        placeholder=_("Choose or type"),
        **looks,
    )


def pick_field(
    editor: Editor, label: str, field: str | None, use: Callable[[Any], object], **looks: Any
) -> None:
    """A name can be typed only while there are no dialogs to take it from."""
    names = list(dict.fromkeys(filter(None, [*editor.dialogs, field])))
    st.selectbox(
        label,
        format_func=field_name,
        accept_new_options=editor.dialogs.known_fields is None,
        **bound(looks.pop("key"), field, use, options=names),
        **looks,
    )


class _Blanks:
    """A method for each blank of the sentences. What is wrong with one is said `below` them."""

    def __init__(self, editor: Editor, criterion: Criterion, below: Any) -> None:
        self._editor, self._criterion, self._below = editor, criterion, below

    def who(self, rule: WaitRule | PhraseRule) -> None:
        names = {
            About.DIALOG: _("The bot or an agent"),
            About.BOT: pgettext("who", "The bot"),
            About.AGENT: pgettext("who", "An agent"),
        }
        if not isinstance(rule, WaitRule) or self._criterion.about is About.CUSTOMER:
            names[About.CUSTOMER] = pgettext("who", "The customer")
        chosen = self._editor.input("about", self._criterion, options=list(names))
        st.selectbox(_("Who"), format_func=names.__getitem__, width=200, **chosen, **_UNLABELLED)

    def time(self, rule: WaitRule) -> None:
        def use(text: str) -> None:
            length, at_work = typed_limit(text)
            self._change(
                {rule.kind: length, "working_hours": at_work or self._now("working_hours")}
            )

        self._text(_("Time"), limit_text(rule), use, 140)

    def working(self, rule: WaitRule) -> None:
        ticked = renewed(
            self._key("working_hours"),
            rule.working_hours,
            lambda is_on: self._change({"working_hours": is_on}),
        )
        st.checkbox(_("count working hours only"), **ticked)

    def phrases(self, rule: PhraseRule) -> None:
        self._text(_("Words or phrases"), rule_texts.rule_value(rule), None, "stretch")

    def count(self, rule: CountRule) -> None:
        self._text(_(rule.words.label), str(rule.limit), None, 100)

    def field(self, rule: FieldRule) -> None:
        def use(name: str) -> None:
            self._set(example_on_field(name, self._editor.dialogs))

        label, key = property_label("field"), self._key("field")
        pick_field(self._editor, label, rule.field, use, key=key, width=220, **_UNLABELLED)

    def condition(self, rule: FieldRule) -> None:
        names = {
            "at_least": _("is at least"),
            "at_most": _("is at most"),
            "between": _("is between"),
            "one_of": _("is one of"),
        }
        bounds = [name for name in field_texts.BOUNDS if getattr(rule, name) is not None]
        shown = "between" if len(bounds) == 2 else bounds[0] if bounds else "one_of"

        def switch(condition: str) -> None:
            self._set(example_on_field(rule.field, self._editor.dialogs, condition))

        chosen = bound(self._key("condition"), shown, switch, options=list(names))
        st.selectbox(
            _("Condition"), format_func=names.__getitem__, width=170, **chosen, **_UNLABELLED
        )
        for name in bounds:
            if name != bounds[0]:
                st.markdown("–", width="content")
            self._bound(rule, name)
        if rule.one_of:
            key = self._key("one_of", rule.field)
            pick_values(
                self._editor,
                rule.field,
                rule.one_of,
                self._values,
                key=key,
                below=self._below,
                **_UNLABELLED,
            )

    def _bound(self, rule: FieldRule, name: str) -> None:
        def use(text: str) -> None:
            number = field_texts.typed_bound(rule.field, text)
            least, most = (number if one == name else self._now(one) for one in field_texts.BOUNDS)
            if least is not None and most is not None and least > most:
                raise RefusedError(_("The first number cannot be above the second."))
            self._change({name: number})

        self._text(
            property_label(name), field_texts.bound_text(rule.field, getattr(rule, name)), use, 110
        )

    def _values(self, values: list[str]) -> None:
        if not values:
            raise RefusedError(_("Choose at least one value."))
        self._change({"one_of": values})

    def _text(self, label: str, text: str, use: Callable[[str], None] | None, width: Any) -> None:
        """With no `use`, the text is all that follows the rule's kind."""
        kind = self._criterion.rule.kind if self._criterion.rule else ""
        checked(
            self._editor,
            st.text_input,
            label,
            text,
            use or (lambda typed: self._change(rule_texts.typed_settings(kind, typed))),
            key=self._key(label),
            below=self._below,
            width=width,
            **_UNLABELLED,
        )

    def _key(self, *parts: object) -> str:
        return self._editor.key(self._criterion.key, "rule", *parts)

    def _now(self, setting: str) -> Any:
        """Another blank's change may have come in with this one."""
        return getattr(self._editor.checklist.criterion(self._criterion.key).rule, setting, None)

    def _change(self, settings: dict[str, Any]) -> None:
        self._editor.change(edits.change_rule, self._criterion.key, settings)

    def _set(self, rule: FieldRule) -> None:
        self._editor.setter("rule", self._criterion)(rule)
