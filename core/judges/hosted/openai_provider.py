"""OpenAI, and every server that speaks its Chat Completions."""

import json
import re
from typing import Any

import openai

from core.domain.connections import Preset
from core.domain.verdicts import Fault
from core.judges.hosted.completion import Completion, Request, Tokens, UnreadableError
from core.judges.hosted.dialects import Option
from core.judges.hosted.faults import Endpoint
from core.judges.hosted.presets import maker_of
from core.judges.hosted.provider import Provider
from core.judges.protocol import NotJudgedError
from core.judges.tokens import count_tokens

_EFFORTS = {Option.NO_EFFORT: "none", Option.MINIMAL_EFFORT: "minimal", Option.LOW_EFFORT: "low"}
_PLAIN_OPTIONS: dict[Option, dict[str, Any]] = {
    Option.TEMPERATURE: {"temperature": 0},
    Option.STORE_NOTHING: {"store": False},
    Option.THINKING_OFF: {"thinking": {"type": "disabled"}},
    # The default writes every prompt to the cache, at a surcharge, read again or not.
    Option.CACHE_OPTIONS: {"prompt_cache_options": {"mode": "explicit"}},
    Option.JSON_OBJECT: {"response_format": {"type": "json_object"}},
}
_CACHE_MARKS = {
    Option.CACHE_OPTIONS: {"prompt_cache_breakpoint": {"mode": "explicit"}},
    Option.CACHE_CONTROL: {"cache_control": {"type": "ephemeral"}},
}
_SHORT_REPLY_TOKENS = 4096
_ONLY_AN_OBJECT = re.compile(r"\s*(?:```\w*\s*)?\{.*\}[\s`]*", re.DOTALL)


class OpenAIProvider(Provider):
    def __init__(self, endpoint: Endpoint) -> None:
        connection = endpoint.connection
        self._maker, self._model = maker_of(connection), connection.model
        headers = {}
        if connection.preset is Preset.YANDEX:
            headers = {"x-folder-id": connection.folder_id, "x-data-logging-enabled": "false"}
            if "://" not in self._model:
                self._model = f"gpt://{connection.folder_id}/{self._model}"
        super().__init__(
            endpoint, openai, openai.AsyncOpenAI, "/chat/completions", default_headers=headers
        )
        if connection.preset is not Preset.OPENAI:
            self._client.organization = None
            self._client.project = connection.folder_id or None

    def _body(self, request: Request, options: frozenset[Option]) -> dict[str, Any]:
        body: dict[str, Any] = {"model": self._model, "messages": self._messages(request, options)}
        for option in sorted(options):
            body |= _PLAIN_OPTIONS.get(option, {})
            if (effort := _EFFORTS.get(option)) and self._maker is Preset.OPENROUTER:
                body["reasoning"] = {"effort": effort}
            elif effort:
                body["reasoning_effort"] = effort
        if Option.JSON_SCHEMA in options:
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": request.schema},
            }
        room = request.max_output_tokens
        limit = "max_completion_tokens" if Option.MAX_COMPLETION_TOKENS in options else "max_tokens"
        body[limit] = room if Option.LONG_REPLIES in options else min(room, _SHORT_REPLY_TOKENS)
        return body

    def _messages(self, request: Request, options: frozenset[Option]) -> list[dict[str, Any]]:
        instructions = request.instructions
        # The gpt2giga proxy may accept a schema and not pass it on.
        if Option.JSON_SCHEMA not in options or self._maker is Preset.GIGACHAT:
            schema = json.dumps(request.schema, ensure_ascii=False)
            instructions += f"\n\nIt must fit this schema:\n{schema}"
        if Option.SYSTEM_ROLE not in options:
            return [{"role": "user", "content": f"{instructions}\n\n{request.data}"}]
        marks = [mark for option, mark in _CACHE_MARKS.items() if option in options]
        is_cached = marks and any(block.cached for block in request.blocks)
        return [
            {"role": "system", "content": instructions},
            {"role": "user", "content": request.parts(marks[0]) if is_cached else request.data},
        ]

    def _read(self, reply: Any) -> Completion:
        choice, usage = reply["choices"][0], reply.get("usage") or {}
        message, ending = choice["message"], str(choice.get("finish_reason")).lower()
        thoughts = str(message.get("reasoning_content") or message.get("reasoning") or "")
        text, tokens = _text_of(message, thoughts), _tokens_in(usage)
        failure: NotJudgedError | None = None
        if message.get("refusal") or re.search("content_filter|blacklist|safety", ending):
            failure = NotJudgedError(Fault.REFUSED, str(message.get("refusal") or text))
        elif re.search("error|abort|cancel|insufficient", ending):
            failure = UnreadableError(text)
        cut_off = bool(re.search("length|max_tokens", ending))
        is_blank = cut_off and _is_blank(text, thoughts, usage)
        return Completion(text, tokens, str(reply.get("model") or ""), failure, cut_off, is_blank)


def _text_of(message: dict[str, Any], thoughts: str) -> str:
    content = message.get("content") or ""
    if isinstance(content, list):
        parts = [{"text": part} if isinstance(part, str) else part for part in content]
        content = "".join(
            part["text"]
            for part in parts
            if part.get("type", "text") in ("text", "output_text") and not part.get("thought")
        )
    elif isinstance(content, dict):
        content = json.dumps(content)
    if content.strip():
        return str(content)
    # A gateway may enforce a schema by making the model call a tool.
    if calls := message.get("tool_calls"):
        return "\n".join(call["function"]["arguments"] for call in calls)
    # With a reasoning parser, vLLM and llama.cpp can put the whole reply in its field. Thoughts
    # that only end in an object are a draft.
    return thoughts if _ONLY_AN_OBJECT.fullmatch(thoughts) else str(content)


def _tokens_in(usage: dict[str, Any]) -> Tokens:
    details = usage.get("prompt_tokens_details") or {}
    read = _count(usage, "prompt_tokens")
    return Tokens(
        input=read,
        # Gemini's thinking is paid for as output, but shows only in the total.
        output=max(_count(usage, "completion_tokens"), _count(usage, "total_tokens") - read),
        cache_read=_count(details, "cached_tokens") or _count(usage, "prompt_cache_hit_tokens"),
        cache_written=_count(details, "cache_write_tokens"),
    )


def _count(usage: dict[str, Any], name: str) -> int:
    return max(0, int(usage.get(name) or 0))


def _is_blank(text: str, thoughts: str, usage: dict[str, Any]) -> bool:
    """Some servers trim the spaces, and then far more tokens are counted than there are words."""
    hidden = _count(usage.get("completion_tokens_details") or {}, "reasoning_tokens")
    written = _count(usage, "completion_tokens") - hidden
    is_trimmed = text.strip() and written > 200 + 5 * count_tokens(text + thoughts)
    return bool(is_trimmed) or len(text) - len(text.rstrip()) >= 40
