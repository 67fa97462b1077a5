"""A sentence that remembers its code and values, so that each reader gets their own language.

The code is the sentence's key in the catalogue of translations, which is its English template.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, NamedTuple, NotRequired, Self, TypedDict

from pydantic import PlainSerializer, PlainValidator


class Cause(TypedDict):
    """A value is a text, a number or another cause. `count` chooses between the plural forms."""

    code: str
    plural: NotRequired[str]
    count: NotRequired[int]
    values: NotRequired[dict[str, Any]]


class Plural(NamedTuple):
    """Marks a constant for the catalogue, to be passed to `ngettext` where it is shown."""

    one: str
    several: str


def N_(text: str) -> str:
    """Marks a constant for the catalogue; pass it through `_` where it is shown."""
    return text


class Sentence(str):
    """What `_` and `ngettext` give. Text that is added with `+` or an f-string makes it a str."""

    cause: Cause

    @classmethod
    def of(cls, text: str, cause: Cause) -> Self:
        sentence = cls(text)
        sentence.cause = cause
        return sentence

    def format(self, *args: object, **values: object) -> str:
        text = super().format(*args, **values)
        kept = {name: _storable(value) for name, value in values.items()}
        return text if args else Sentence.of(text, {**self.cause, "values": kept})

    def __str__(self) -> str:
        # So that `str(refusal)` keeps the cause.
        return self


def joined(separator: str, *parts: str) -> str:
    """`separator.join(parts)`, with each part's cause kept."""
    values = {f"part{number}": part for number, part in enumerate(parts)}
    code = separator.join(f"{{{name}}}" for name in values)
    return Sentence.of(code, {"code": code}).format(**values)


def worded(cause: Cause, template_of: Callable[[Cause], str]) -> str:
    values: dict[str, Any] = dict(cause.get("values", {}))
    values |= {name: worded(one, template_of) for name, one in values.items() if _is_cause(one)}
    text = template_of(cause)
    return Sentence.of(text.format(**values) if "values" in cause else text, cause)


def to_stored(text: str) -> str:
    return json.dumps(text.cause, ensure_ascii=False) if isinstance(text, Sentence) else text


def from_stored(stored: str) -> str:
    """In English. Release 1 stored the sentence itself, which stays as it is."""
    if not isinstance(stored, Sentence) and stored.startswith('{"code": '):
        with suppress(ValueError, LookupError):
            return worded(json.loads(stored), _in_english)
    return stored


# For a model's field. Show it through `core.translations.translated`.
StoredSentence = Annotated[str, PlainValidator(from_stored), PlainSerializer(to_stored)]


def _is_cause(value: object) -> bool:
    return isinstance(value, dict)


def _in_english(cause: Cause) -> str:
    return cause["code"] if cause.get("count", 1) == 1 else cause["plural"]


def _storable(value: object) -> object:
    text = str(value)
    if isinstance(text, Sentence):
        return text.cause
    return value if type(value) in (int, float) else text
