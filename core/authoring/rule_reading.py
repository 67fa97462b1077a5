"""A criterion's rule and `only_for`, from the texts that a file has for them."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from core.authoring import field_texts, properties, rule_texts
from core.authoring.entries import FileEntry, WrittenValue, identify, refusal
from core.authoring.field_texts import BOUNDS, stored_values
from core.authoring.fields import field_meant
from core.authoring.properties import RULE_SETTINGS, property_label, tidy
from core.authoring.rule_texts import KINDS
from core.authoring.typed_lists import texts_in
from core.domain.base import RefusedError
from core.domain.checklists import Answerer, Criterion
from core.domain.rules.base import MOST_PHRASES, Rule, read_texts
from core.domain.rules.fields import FieldRule
from core.domain.rules.phrases import NeverSays, Says
from core.results.rules import UnknownFieldError, require_fields
from core.translations import _

Fields = Collection[str] | None


def read_scope_and_rule(entry: FileEntry, read: dict[str, Any], fields: Fields) -> dict[str, Any]:
    """`read` has the other properties. With `fields`, any other field's name is refused."""
    written = {name: value for name, value in entry.properties.items() if _says_something(value)}
    found: dict[str, Any] = {}
    if "only_for" in written:
        found["only_for"] = _only_for(written["only_for"], fields)
    if "rule" in written:
        _refuse_contradictions(written, read)
        found["rule"] = _rule(written["rule"], written.get("rule_value"), fields)
        found["answered_by"] = Answerer.JUDGE
    elif "rule_value" in written or read.get("answered_by") is Answerer.RULE:
        raise refusal(entry.place, _("this criterion names no rule; add one under “Rule”."))
    return found


def _says_something(written: WrittenValue) -> bool:
    """A dash is how people leave a cell empty."""
    return written.is_filled and tidy(written.text) not in ("-", "–", "—")


def _refuse_contradictions(written: dict[str, WrittenValue], read: dict[str, Any]) -> None:
    """A rule would pass over these, and the figures would not mean what the file says."""
    if read.get("answered_by") is Answerer.PERSON:
        cause = _("a rule and a person cannot both answer; keep one.")
        raise refusal(written["answered_by"].place, cause)
    if read.get("applies_when"):
        cause = _("a rule cannot read “{property}”; narrow it by a field, with “{instead}”.")
        label = written["applies_when"].label
        instead = "only_for" if label == "applies_when" else property_label("only_for")
        raise refusal(written["applies_when"].place, cause.format(property=label, instead=instead))
    for name in ("check_facts", "uses_reference"):
        if read.get(name):
            cause = _("a rule does not read the reference; take out “{property}”.")
            raise refusal(written[name].place, cause.format(property=written[name].label))


def _rule(written: WrittenValue, value: WrittenValue | None, fields: Fields) -> Rule:
    place_of_field = written
    if written.parts:
        parts: dict[str, WrittenValue] = {}
        for part in written.parts:
            parts[identify(part.label, part.place, RULE_SETTINGS, parts)] = part
        settings, place_of_field = _settings(written, parts), parts.get("field", written)
    else:
        with _at(written):
            kind, rest = rule_texts.split_kind(tidy(written.text or ", ".join(written.items)))
            rest = f"{rest} {tidy(value.text) if value else ''}".strip()
            settings = rule_texts.typed_settings(kind, rest)
    if "field" in settings:
        settings["field"] = _known(settings["field"], place_of_field, fields)
        if "one_of" in settings:
            with _at(written):
                settings["one_of"] = stored_values(settings["field"], settings["one_of"])
    with _at(written):
        return rule_texts.checked_rule(settings)


def _settings(whole: WrittenValue, parts: dict[str, WrittenValue]) -> dict[str, Any]:
    kinds = [name for name in parts if name in KINDS]
    if len(kinds) != 1:
        cause = _("a rule needs exactly one of these: {kinds}.").format(kinds=", ".join(KINDS))
        raise refusal(parts[kinds[1]].place if kinds else whole.place, cause)
    field = tidy(parts["field"].text) if "field" in parts else ""
    settings: dict[str, Any] = {}
    for name, part in parts.items():
        text = tidy(part.text)
        with _at(part):
            if name in (Says.kind, NeverSays.kind, "one_of"):
                settings[name] = _texts(part)
            elif name in BOUNDS:
                settings[name] = field_texts.typed_bound(
                    field_texts.computed_field(field) or field, text
                )
            elif name == "working_hours":
                settings[name] = properties.typed_flag(text, part.label)
            elif name == FieldRule.kind:
                settings[name] = field
            else:
                settings |= rule_texts.typed_settings(name, text)
    return settings


def _only_for(written: WrittenValue, fields: Fields) -> dict[str, tuple[str, ...]]:
    conditions: list[tuple[str, tuple[str, ...], WrittenValue]] = []
    for part in written.parts:
        with _at(part):
            conditions.append((tidy(part.label), _texts(part), part))
    if not written.parts:
        with _at(written):
            typed = field_texts.typed_only_for(tidy(written.text or "\n".join(written.items)))
        conditions = [(name, values, written) for name, values in typed.items()]
    found: dict[str, tuple[str, ...]] = {}
    for label, values, where in conditions:
        name = _known(label, where, fields)
        if name in found or not name:
            cause = _("“{property}” is given twice; keep one.").format(property=label)
            raise refusal(where.place, cause if name else str(field_texts.no_field_values(label)))
        with _at(where):
            found[name] = _within_limit(stored_values(name, values))
    return found


def _texts(written: WrittenValue) -> tuple[str, ...]:
    return _within_limit(tuple(map(tidy, written.items)) or texts_in(tidy(written.text)))


def _within_limit(texts: tuple[str, ...]) -> tuple[str, ...]:
    try:
        return read_texts(texts)
    except ValueError:
        sentence = _("Write a list of 1 to {most} words, phrases or values.")
        raise RefusedError(sentence.format(most=MOST_PHRASES)) from None


def _known(name: str, written: WrittenValue, fields: Fields) -> str:
    if fields is None or not name:
        return name
    meant = field_meant(name, fields) or name
    try:
        require_fields([Criterion(key="_", question="?", only_for={meant: ("_",)})], fields)
    except UnknownFieldError as error:
        raise refusal(written.place, str(error)) from None
    return meant


@contextmanager
def _at(written: WrittenValue) -> Iterator[None]:
    try:
        yield
    except RefusedError as error:
        raise refusal(written.place, str(error)) from None
