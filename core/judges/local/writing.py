"""The language model as a writer of drafts, rewrites, guidance and fix briefs."""

import json
from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from core.domain.verdicts import Fault, Usage
from core.judges.hosted.completion import ReplyT
from core.judges.local.engine import Engine
from core.judges.local.models import find_model
from core.judges.local.process import CONTEXT_TOKENS
from core.judges.protocol import NotJudgedError

_MOST_TOKENS = 2000
# A small model can go round in circles. These end a list or a text that does.
_MOST_ITEMS, _MOST_NUMBERS = 12, 100
_LONGEST_TEXT = 400


class LocalWriter:
    context_tokens = CONTEXT_TOKENS

    def __init__(self, name: str) -> None:
        self._engine = Engine(find_model(name))

    async def complete(
        self, instructions: str, exchange: Sequence[str], reply_model: type[ReplyT]
    ) -> tuple[ReplyT, Usage]:
        """Nothing leaves the computer, so nothing is masked. The engine enforces the form."""
        schema = reply_model.model_json_schema()
        form = json.dumps(_outline(schema, schema.get("$defs", {})), ensure_ascii=False)
        turns = [f"{instructions}\n\nReply with JSON on one line, in this form:\n{form}", *exchange]
        written, is_whole = await self._engine.write(
            turns, _MOST_TOKENS, json_schema=_bounded(schema)
        )
        try:
            return reply_model.model_validate_json(written), Usage()
        except ValidationError:
            raise NotJudgedError(Fault.UNREADABLE_REPLY if is_whole else Fault.TOO_LONG) from None

    async def aclose(self) -> None:
        await self._engine.aclose()


def _outline(schema: dict[str, Any], definitions: dict[str, Any]) -> Any:
    """The reply with a description in place of each value: shorter than its schema, and clearer."""
    if "$ref" in schema:
        return _outline(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "properties" in schema:
        return {name: _outline(one, definitions) for name, one in schema["properties"].items()}
    if "items" in schema:
        return [_outline(schema["items"], definitions)]
    kind = " | ".join(map(str, schema.get("enum", ()))) or schema.get("type", "value")
    return f"<{kind}: {schema['description']}>" if "description" in schema else f"<{kind}>"


def _bounded(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    bounded = {name: _bounded(value) for name, value in schema.items()}
    if schema.get("type") == "array":
        is_numbers = schema.get("items", {}).get("type") == "integer"
        bounded.setdefault("maxItems", _MOST_NUMBERS if is_numbers else _MOST_ITEMS)
    elif schema.get("type") == "object":
        bounded.setdefault("additionalProperties", False)
    elif schema.get("type") == "string" and "enum" not in schema:
        bounded.setdefault("maxLength", _LONGEST_TEXT)
    return bounded
