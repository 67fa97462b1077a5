"""Conditions on fields in words, for a rule or an `only_for`: written out, and read back."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

from core.authoring.amounts import in_digits, typed_limit
from core.authoring.properties import in_every_language, property_label, simplified
from core.authoring.typed_lists import Item, items_in, quoted, written_list
from core.domain.base import RefusedError
from core.domain.fields import TIME_FIELDS, WAIT_BANDS, ComputedField, Handling, as_number
from core.domain.rules.fields import FieldRule
from core.translations import _, formats
from core.translations.rules import exact_duration
from core.translations.vocabulary import field_name, field_value

BOUNDS = ("at_least", "at_most")
OnlyFor = Mapping[str, tuple[str, ...]]

_AT_LEAST = r">=|=>|≥|at[ _]least|min(?:imum)?|from|не (?:меньше|менее|ниже)|минимум|от"
AT_MOST = r"<=|=<|≤|at[ _]most|max(?:imum)?|up to|не (?:больше|более|выше)|максимум|до"
_DIGIT = r"[-+$€£₽]?\d"
_BOUND_FORMS = (
    rf"(?:between|{_AT_LEAST}):? ?(?P<at_least>{_DIGIT}.*?),? (?:and |и )?(?:and|to|{AT_MOST}):? ?"
    rf"(?P<at_most>{_DIGIT}.*)",
    rf"(?:{_AT_LEAST}):? ?(?P<at_least>{_DIGIT}.*)",
    rf"(?:{AT_MOST}):? ?(?P<at_most>{_DIGIT}.*)",
    rf"(?P<at_least>{_DIGIT}.*?) (?:or|and|или|и) (?:more|higher|above|up|больше|более|выше)",
    rf"(?P<at_most>{_DIGIT}.*?) (?:or|and|или|и) (?:less|lower|below|меньше|менее|ниже)",
)
_ONE_OF = r"(?:is )?one[ _]of|одно из"
_NAMED = re.compile(
    r'\s*(?:"(?P<quoted>(?:[^"]|"")*)"|[“«](?P<marked>[^”»]*)[”»]|(?P<bare>.+?))'
    rf"(?:\s*[:=]\s*|\s*(?=[<>≤≥])|,?\s+(?:is\s+)?(?=(?:{_AT_LEAST}|{AT_MOST}):? ?{_DIGIT}"
    rf"|between \d|{_ONE_OF}))(?P<rest>.*)",
    re.IGNORECASE | re.DOTALL,
)
_NEXT_FIELD = re.compile(
    r"\s*;\s*(?=@?[^\W\d][^;:=\"“«,]*(?::\s|=))(?=[^\"]*(?:\"[^\"]*\"[^\"]*)*$)"
)
# A column's heading may hold a line break, and is then written in quotes.
_LINE = re.compile(r'(?:"[^"]*"|[^\n])+')
_RANGE = re.compile(r"(?P<at_least>\d[\d.]*)(?: ?[-–] ?(?P<at_most>\d[\d.]*)|\+)")


def only_for_text(only_for: OnlyFor) -> str:
    """A line for each field. `typed_only_for` reads it back."""

    def written(in_quotes: bool) -> str:
        lines = (_named_list(name, values, in_quotes) for name, values in only_for.items())
        return "\n".join(lines)

    with suppress(RefusedError):
        if typed_only_for(written(False)) == only_for:
            return written(False)
    return written(True)


def typed_only_for(text: str) -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for line in filter(str.strip, _LINE.findall(text.strip().removeprefix("{").removesuffix("}"))):
        for condition in _NEXT_FIELD.split(line):
            name, items = _name_and_items(condition)
            if not items or any(map(_bounds_in, items)) or any(map(_is_strict, items)):
                raise no_field_values(condition)
            values = stored_values(name, (item.text for item in items))
            found[name] = tuple(dict.fromkeys([*found.get(name, ()), *values]))
    return found


def no_field_values(text: str) -> RefusedError:
    sentence = _("“{value}” needs a field and its values, such as “Tags: refund, complaint”.")
    return RefusedError(sentence.format(value=" ".join(text.split())[:60]))


def field_rule_text(rule: FieldRule, in_quotes: bool) -> str:
    start = _named_list(rule.field, rule.one_of or (), in_quotes)
    return start + "; " * bool(rule.one_of and _bound_words(rule)) + "; ".join(_bound_words(rule))


def condition_text(rule: FieldRule, most_values: int | None) -> str:
    values = [field_value(rule.field, value) for value in rule.one_of or ()]
    return formats.listing(_bound_words(rule) + ([either(values, most_values)] if values else []))


def bound_text(field: str, bound: float) -> str:
    if field in TIME_FIELDS and bound >= 1 and bound.is_integer():
        return exact_duration(bound)
    return format(Decimal(repr(bound)).normalize(), "f")


def typed_field_rule(text: str) -> dict[str, Any]:
    name, items = _name_and_items(text)
    if not items or any(map(_is_strict, items)):
        sentence = _(
            "“{value}” needs a field and a condition, such as “CSAT: at least 4” or "
            "“Status: solved, closed”."
        )
        raise RefusedError(sentence.format(value=" ".join(text.split())[:60]))
    settings: dict[str, Any] = {"field": name}
    bounds = [_bounds_in(item) for item in items]
    if len(items) == 1 and not items[0].is_quoted and (span := _RANGE.fullmatch(items[0].text)):
        bounds = [{bound: said for bound, said in span.groupdict().items() if said}]
    for found in bounds:
        settings |= {bound: typed_bound(name, said) for bound, said in found.items()}
    if values := [item.text for item, found in zip(items, bounds, strict=True) if not found]:
        settings["one_of"] = stored_values(name, values)
    return settings


def typed_bound(field: str, text: str) -> float:
    """For a field that holds a time, a bare number is seconds."""
    # As YAML writes a very small number.
    if re.fullmatch(r"-?\d\.\d+e-\d\d", text):
        return float(text)
    if field in TIME_FIELDS and not re.fullmatch(r"[-+]?[\d.]+", text.strip()):
        return typed_limit(text).length.total_seconds()
    if (number := as_number(in_digits(text))) is None:
        raise RefusedError(_("“{value}” is not a number.").format(value=text[:60]))
    return number


def states_a_bound(text: str) -> bool:
    """As “CSAT >= 4” does."""
    return any(map(_bounds_in, _name_and_items(text)[1]))


def fixed_values(field: str) -> list[str]:
    """All that the field can hold, where Chatcheck works it out as a code; otherwise nothing."""
    if field == ComputedField.HANDLING:
        return [*Handling]
    return [*WAIT_BANDS] if field in TIME_FIELDS else []


def stored_values(field: str, typed: Iterable[str]) -> tuple[str, ...]:
    """Codes are typed by their names."""
    codes = fixed_values(field)
    named = in_every_language(lambda: {field_value(field, code): str(code) for code in codes})
    named |= {simplified(code): str(code) for code in codes}
    values = tuple(named.get(simplified(value), value) for value in typed)
    if codes and (unknown := [value for value in values if value not in codes]):
        sentence = _("{field} is never {value}; write one of: {known}.")
        known = ", ".join(field_value(field, code) for code in codes)
        name, value = formats.quoted(field_name(field)), formats.quoted(unknown[0][:60])
        raise RefusedError(sentence.format(field=name, value=value, known=known))
    return values


def computed_field(label: str) -> str | None:
    names = in_every_language(lambda: {field_name(one): one.value for one in ComputedField})
    return names.get(simplified(label))


def either(texts: Iterable[str], most: int | None) -> str:
    named = [formats.quoted(text) for text in texts]
    if most and len(named) > most:
        return ", ".join(named[:most]) + "…"
    if len(named) == 1:
        return named[0]
    return _("{first} or {last}").format(first=", ".join(named[:-1]), last=named[-1])


def _bound_words(rule: FieldRule) -> list[str]:
    return [
        f"{property_label(name).lower()} {bound_text(rule.field, bound)}"
        for name in BOUNDS
        if (bound := getattr(rule, name)) is not None
    ]


def _named_list(field: str, values: Iterable[str], in_quotes: bool) -> str:
    if in_quotes:
        return f"{quoted(field)}: " + "; ".join(map(quoted, values))
    return f"{field_name(field)}: {written_list([field_value(field, one) for one in values])}"


def _name_and_items(text: str) -> tuple[str, list[Item]]:
    if (found := _NAMED.fullmatch(text)) is None:
        return "", []
    name = found["marked"] or (found["quoted"] or "").replace('""', '"')
    if bare := (found["bare"] or "").strip():
        name = computed_field(bare) or bare
    listed = re.sub(rf"^(?:{_ONE_OF})\b:?", "", found["rest"].strip(), flags=re.IGNORECASE)
    return name, items_in(listed) if name else []


def _bounds_in(item: Item) -> dict[str, str]:
    forms = () if item.is_quoted else _BOUND_FORMS
    matches = (re.fullmatch(form, in_digits(item.text)) for form in forms)
    return next((found.groupdict() for found in matches if found), {})


def _is_strict(item: Item) -> bool:
    """“Above 4” is 5 for a rating and 4.01 for a price, so it is never guessed."""
    strict = r"(?:[<>]|above|below|over|under|\w+ than|больше|более|выше|меньше|менее|ниже) ?\d"
    return not item.is_quoted and bool(re.match(strict, in_digits(item.text)))
