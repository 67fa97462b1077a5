"""Anthropic's Messages."""

import json
from typing import Any

import anthropic
from anthropic.types import OutputConfigParam, TextBlockParam

from core.domain.connections import Preset
from core.domain.verdicts import Fault
from core.judges.hosted.completion import (
    Block,
    Completion,
    OptionRefusedError,
    Request,
    Tokens,
    TransientError,
    resend_if_option_refused,
)
from core.judges.hosted.faults import Endpoint
from core.judges.hosted.presets import PRESETS, address_of

_FAULTS = {
    "refusal": Fault.REFUSED,
    "model_context_window_exceeded": Fault.TOO_LONG,
    "schema_enforcement_failed": Fault.UNREADABLE_REPLY,
}


class AnthropicProvider:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._takes_effort = True
        self._client = anthropic.AsyncAnthropic(
            # Left empty, the SDK would look for other credentials and send them to the address.
            api_key=endpoint.key or "none",
            base_url=address_of(endpoint.connection),
            max_retries=0,
            timeout=anthropic.Timeout(PRESETS[Preset.ANTHROPIC].timeout_seconds, connect=4),
            http_client=anthropic.DefaultAioHttpClient(follow_redirects=False),
            # Tracing can be set up to export prompts, which hold customers' words.
            open_telemetry=False,
        )

    @resend_if_option_refused
    async def send(self, request: Request) -> Completion:
        output: OutputConfigParam = {"format": {"type": "json_schema", "schema": request.schema}}
        if self._takes_effort:
            # Thinking is on by default and is paid for; a narrow question needs little of it.
            output["effort"] = "low"
        try:
            response = await self._client.messages.with_raw_response.create(
                model=self._endpoint.connection.model,
                max_tokens=request.max_output_tokens,
                system=request.instructions,
                messages=[{"role": "user", "content": [_text(b) for b in request.blocks]}],
                output_config=output,
            )
        except anthropic.APIStatusError as error:
            if error.status_code == 400 and "effort" in output and "effort" in str(error.body):
                self._takes_effort = False
                raise OptionRefusedError from None
            raise self._endpoint.error_for(
                error.status_code, error.body, error.response.headers
            ) from None
        except anthropic.APIConnectionError as error:
            raise self._endpoint.error_without_reply(error) from None
        body = response.http_response
        try:
            return _read(json.loads(body.content))
        except (ValueError, LookupError, TypeError, AttributeError):
            raw = self._endpoint.without_key(body.text)[:300]
            raise TransientError(Fault.UNREADABLE_REPLY, raw, may_be_charged=True) from None

    async def aclose(self) -> None:
        await self._client.close()


def _text(block: Block) -> TextBlockParam:
    if block.cached:
        return {"type": "text", "text": block.text, "cache_control": {"type": "ephemeral"}}
    return {"type": "text", "text": block.text}


def _read(reply: dict[str, Any]) -> Completion:
    usage, ending = reply.get("usage") or {}, reply.get("stop_reason") or ""
    read = usage.get("cache_read_input_tokens") or 0
    written = usage.get("cache_creation_input_tokens") or 0
    return Completion(
        text="".join(block["text"] for block in reply["content"] if block["type"] == "text"),
        tokens=Tokens(
            input=(usage.get("input_tokens") or 0) + read + written,
            output=usage.get("output_tokens") or 0,
            cache_read=read,
            cache_written=written,
        ),
        model_version=str(reply.get("model") or ""),
        fault=_FAULTS.get(ending),
        cut_off=ending == "max_tokens",
    )
