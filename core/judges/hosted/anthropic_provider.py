"""Anthropic's Messages."""

from typing import Any

import anthropic

from core.domain.verdicts import Fault
from core.judges.hosted.completion import Completion, Request, Tokens, TooLongError, UnreadableError
from core.judges.hosted.dialects import Option
from core.judges.hosted.faults import Endpoint
from core.judges.hosted.provider import Provider
from core.judges.protocol import NotJudgedError


class AnthropicProvider(Provider):
    def __init__(self, endpoint: Endpoint) -> None:
        # Tracing can be set up to export prompts, which hold customers' words.
        super().__init__(
            endpoint, anthropic, anthropic.AsyncAnthropic, "/v1/messages", open_telemetry=False
        )

    def _body(self, request: Request, options: frozenset[Option]) -> dict[str, Any]:
        output: dict[str, Any] = {"format": {"type": "json_schema", "schema": request.schema}}
        if Option.LOW_EFFORT in options:
            output["effort"] = "low"
        content = request.parts({"cache_control": {"type": "ephemeral"}})
        return {
            "model": self._endpoint.connection.model,
            "max_tokens": request.max_output_tokens,
            "system": request.instructions,
            "messages": [{"role": "user", "content": content}],
            "output_config": output,
        }

    def _read(self, reply: Any) -> Completion:
        usage, ending = reply.get("usage") or {}, reply.get("stop_reason") or ""
        read = usage.get("cache_read_input_tokens") or 0
        written = usage.get("cache_creation_input_tokens") or 0
        sent = (usage.get("input_tokens") or 0) + read + written
        text = "".join(block["text"] for block in reply["content"] if block["type"] == "text")
        failure = {
            "refusal": NotJudgedError(Fault.REFUSED, text),
            "model_context_window_exceeded": TooLongError(),
            "schema_enforcement_failed": UnreadableError(text),
        }.get(ending)
        tokens = Tokens(sent, usage.get("output_tokens") or 0, read, written)
        return Completion(
            text, tokens, str(reply.get("model") or ""), failure, ending == "max_tokens"
        )
