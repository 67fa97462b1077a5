"""One attempt through a provider's SDK. OpenAI's and Anthropic's are built alike."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import httpx2
from tenacity import Retrying, retry_if_exception_type

from core.domain.verdicts import Fault
from core.judges.hosted.completion import Completion, Request, TransientError
from core.judges.hosted.dialects import ENFORCED_JSON, Asking, Option, dialect_of
from core.judges.hosted.faults import Endpoint, error_without_reply, words_of_error
from core.judges.hosted.presets import PRESETS, address_of
from core.judges.protocol import NotJudgedError
from core.settings.network import past_the_proxy


class _OptionRefusedError(Exception):
    """The model does not take one of the request's options, which is left out from now on."""


class Provider(ABC):
    def __init__(
        self, endpoint: Endpoint, sdk: Any, client: Any, path: str, **settings: Any
    ) -> None:
        self._endpoint, self._sdk = endpoint, sdk
        self._url = address_of(endpoint.connection) + path
        self._client = client(
            # Left empty, the SDK would look for other credentials and send them to the address.
            api_key=endpoint.key or "none",
            base_url=address_of(endpoint.connection),
            max_retries=0,
            timeout=sdk.Timeout(PRESETS[endpoint.connection.preset].timeout_seconds, connect=4),
            http_client=sdk.DefaultAioHttpClient(
                follow_redirects=False, mounts=past_the_proxy(self._url)
            ),
            **settings,
        )

    async def send(self, request: Request, asking: Asking) -> Completion:
        """Raises NotJudgedError, or JudgeUnavailableError."""
        # No option is refused twice, so it comes to an end.
        for attempt in Retrying(retry=retry_if_exception_type(_OptionRefusedError)):
            with attempt:
                completion = await self._send(request, asking)
        return completion

    async def _send(self, request: Request, asking: Asking) -> Completion:
        sent = dialect_of(self._endpoint).options
        if asking is Asking.WITHOUT_SCHEMA:
            sent -= ENFORCED_JSON
        try:
            # The SDK's typed call and reply would hide what servers add, and cost time to build.
            body = self._body(request, sent)
            response = await self._client.post(self._url, body=body, cast_to=httpx2.Response)
        except self._sdk.APIStatusError as error:
            raise self._failure(
                error.status_code, error.body, error.response.headers, sent
            ) from None
        except self._sdk.APIConnectionError as error:
            raise error_without_reply(error) from None
        try:
            reply = json.loads(response.content)
            # OpenRouter reports an upstream failure inside a successful response.
            if said := reply.get("error") or (reply.get("choices") or [{}])[0].get("error"):
                code = str(said.get("code")) if isinstance(said, dict) else ""
                status = int(code) if re.fullmatch(r"[45]\d\d", code) else 502
                raise self._failure(status, said, response.headers, sent)
            return self._read(reply)
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
            raw = self._endpoint.without_key(response.text)[:300]
            raise TransientError(Fault.UNREADABLE_REPLY, raw, may_be_charged=True) from None

    async def aclose(self) -> None:
        await self._client.close()

    @abstractmethod
    def _body(self, request: Request, options: frozenset[Option]) -> dict[str, Any]: ...

    @abstractmethod
    def _read(self, reply: Any) -> Completion: ...

    def _failure(
        self, status: int, body: object, headers: Mapping[str, str], sent: frozenset[Option]
    ) -> Exception:
        failure = self._endpoint.error_for(status, body, headers)
        if isinstance(failure, NotJudgedError) and failure.fault is Fault.PROVIDER_ERROR:
            dialect, is_crash = dialect_of(self._endpoint), isinstance(failure, TransientError)
            if dialect.learn_refusal(words_of_error(body), sent, is_crash=is_crash):
                return _OptionRefusedError()
        return failure
