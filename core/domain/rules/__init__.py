"""Exact rules: questions that code answers. A kind is a class, and a line in `RULES`."""

from collections.abc import Mapping

from pydantic import ValidationError

from core.domain.rules import counts, fields, phrases, waits
from core.domain.rules.base import Rule, RuleError

RULES: tuple[type[Rule], ...] = (
    waits.FirstReplyWithin,
    waits.EveryReplyWithin,
    phrases.Says,
    phrases.NeverSays,
    counts.AtMostMessages,
    fields.FieldRule,
)


def read_rule(written: object) -> Rule:
    """From a mapping such as `{"says": ["sorry"]}`. Raises RuleError."""
    if isinstance(written, Rule):
        return written
    settings = written if isinstance(written, Mapping) else {}
    if (kind := next((one for one in RULES if one.kind in settings), None)) is None:
        raise RuleError("", next(iter(settings), written))
    try:
        return kind.model_validate(dict(settings))
    except ValidationError as error:
        first = error.errors()[0]
        setting = str(first["loc"][0]) if first["loc"] else kind.kind
        raise RuleError(setting, settings.get(setting), kind) from None
