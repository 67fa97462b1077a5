"""A pydantic model as a schema that every provider accepts, and a reply read back into it."""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from pydantic import BaseModel

ReplyT = TypeVar("ReplyT", bound=BaseModel)

# Providers refuse limits on lengths and numbers; validating the reply still applies them.
_KEPT = ("type", "description", "enum", "const", "$ref")


@lru_cache(maxsize=128)
def schema_of(model: type[BaseModel]) -> dict[str, Any]:
    return _plain(model.model_json_schema())


def read_reply(text: str, model: type[ReplyT]) -> ReplyT:
    """Raises ValueError. Servers that enforce no schema add thoughts, fences and capitals."""
    try:
        return model.model_validate_json(text)
    except ValueError:
        text = text.rpartition("</think>")[2]
        found, _end = json.JSONDecoder().raw_decode(text, text.index("{"))
        schema = schema_of(model)
        return model.model_validate(_with_exact_choices(found, schema, schema.get("$defs", {})))


def with_texts_changed(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {name: with_texts_changed(inner, change) for name, inner in value.items()}
    if isinstance(value, list):
        return [with_texts_changed(inner, change) for inner in value]
    return change(value) if isinstance(value, str) else value


def _plain(schema: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in schema:
        # OpenAI allows nothing beside a reference.
        return {"$ref": schema["$ref"]}
    plain = {word: schema[word] for word in _KEPT if word in schema}
    if "items" in schema:
        plain["items"] = _plain(schema["items"])
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        plain["anyOf"] = [_plain(choice) for choice in choices]
    for word in ("properties", "$defs"):
        if word in schema:
            plain[word] = {name: _plain(inner) for name, inner in schema[word].items()}
    if "properties" in plain:
        plain |= {"required": list(plain["properties"]), "additionalProperties": False}
    return plain


def _with_exact_choices(value: Any, schema: dict[str, Any], definitions: dict[str, Any]) -> Any:
    schema = definitions.get(schema.get("$ref", "").rpartition("/")[2], schema)
    for choice in schema.get("anyOf", ()):
        value = _with_exact_choices(value, choice, definitions)
    if isinstance(value, dict):
        known = schema.get("properties", {})
        return {k: _with_exact_choices(v, known.get(k, {}), definitions) for k, v in value.items()}
    if isinstance(value, list):
        return [_with_exact_choices(v, schema.get("items", {}), definitions) for v in value]
    if isinstance(value, str) and "enum" in schema:
        typed = value.strip().lower().replace(" ", "_")
        return next((c for c in schema["enum"] if str(c).lower().replace(" ", "_") == typed), value)
    return value
