"""Gets one valid reply from a provider: waits for a slot, retries, and adds up what is paid."""

import asyncio
import random
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type

from core.domain.connections import Preset
from core.domain.verdicts import Fault, Usage
from core.judges.completion import (
    MOST_OUTPUT_TOKENS,
    Completion,
    Provider,
    Request,
    Tokens,
    TransientError,
    UnreachableError,
)
from core.judges.faults import Endpoint
from core.judges.limit import Limit
from core.judges.presets import PRESETS
from core.judges.prices import priced
from core.judges.protocol import JudgeUnavailableError, NotJudgedError
from core.judges.schemas import ReplyT, read_reply
from core.judges.tokens import count_tokens
from core.translations import _

FIRST_WAIT_SECONDS = 0.25
LONGEST_RETRY_AFTER_SECONDS = 20.0
ATTEMPTS = 8
# With the longer waits, enough to outlast a limit that is counted by the minute.
ATTEMPTS_WHEN_THROTTLED = 12
# While others are being answered, a 429 only means losing the race for a place.
ATTEMPTS_WHEN_CROWDED_OUT = 40
# An address that has never answered is most likely wrong, and a person is waiting to hear so.
ATTEMPTS_AT_NEW_ADDRESS = 2


@dataclass(frozen=True)
class Answered(Generic[ReplyT]):
    reply: ReplyT
    usage: Usage
    model_version: str


class Client:
    def __init__(self, endpoint: Endpoint, concurrency: int | None) -> None:
        facts = PRESETS[endpoint.connection.preset]
        self._endpoint = endpoint
        self._limit = Limit(
            concurrency or facts.first_limit, facts.top_limit, fixed=bool(concurrency)
        )
        self._provider: Provider | None = None
        self._last_answer: float | None = None
        self._resting = 0

    @property
    def capacity(self) -> int:
        """A call that is waiting to retry holds no slot, so another may take its place."""
        return self._limit.current + min(self._resting, 2 * self._limit.current)

    def preload(self) -> None:
        self._import_provider()

    async def ask(
        self, request: Request, reply_model: type[ReplyT], *, patient: bool = True
    ) -> Answered[ReplyT]:
        provider = self._provider or await self._connect()
        usage = Usage()
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(TransientError),
            stop=lambda state: state.attempt_number >= (self._attempts(state) if patient else 2),
            wait=self._seconds_to_wait,
            sleep=self._rest,
            reraise=True,
        )
        try:
            async for attempt in retrying:
                with attempt:
                    async with self._limit.slot(ahead=attempt.retry_state.attempt_number > 1):
                        completion = await provider.send(request)
                    self._last_answer = time.monotonic()
                    usage += self._usage_of(completion, request)
                    if completion.cut_off:
                        request = _with_more_room(request)
                    reply = self._validated(completion, reply_model)
        except UnreachableError:
            raise self._endpoint.unreachable() from None
        except NotJudgedError as error:
            raise NotJudgedError(error.fault, error.detail, usage) from None
        return Answered(reply, usage, completion.model_version or self._endpoint.connection.model)

    async def aclose(self) -> None:
        provider, self._provider = self._provider, None
        if provider:
            await provider.aclose()

    async def _connect(self) -> Provider:
        self.check_key()
        make = await asyncio.to_thread(self._import_provider)
        self._provider = self._provider or make(self._endpoint)
        return self._provider

    def _import_provider(self) -> Callable[[Endpoint], Provider]:
        if self._endpoint.connection.preset is Preset.ANTHROPIC:
            from core.judges.anthropic_provider import AnthropicProvider

            return AnthropicProvider
        from core.judges.openai_provider import OpenAIProvider

        return OpenAIProvider

    def check_key(self) -> None:
        connection, key = self._endpoint.connection, self._endpoint.key
        if not (key.isascii() and key.isprintable()):
            raise JudgeUnavailableError(
                _("The key has characters that no key has; copy it from the provider again.")
            )
        if self._endpoint.has_key:
            return
        if connection.name == connection.judge_name:
            raise JudgeUnavailableError(
                _("There is no key for {judge}; set {variable} or add a judge in Settings.").format(
                    judge=connection.name, variable=f"{connection.preset.upper()}_API_KEY"
                )
            )
        raise JudgeUnavailableError(
            _("The connection “{name}” has no key; enter one in Settings.").format(
                name=connection.name
            )
        )

    def _attempts(self, state: RetryCallState) -> int:
        error = _error_of(state)
        if isinstance(error, UnreachableError) and self._last_answer is None:
            return ATTEMPTS_AT_NEW_ADDRESS
        if error.fault is not Fault.RATE_LIMITED:
            return ATTEMPTS
        return ATTEMPTS_WHEN_CROWDED_OUT if self._is_answering else ATTEMPTS_WHEN_THROTTLED

    def _seconds_to_wait(self, state: RetryCallState) -> float:
        error, most_doublings = _error_of(state), 4
        if error.fault is Fault.RATE_LIMITED:
            most_doublings = 2 if self._is_answering else 6
        longest: float = FIRST_WAIT_SECONDS * 2 ** min(state.attempt_number - 1, most_doublings)
        backoff = random.uniform(longest / 2, longest)
        return max(backoff, min(error.retry_after, LONGEST_RETRY_AFTER_SECONDS))

    @property
    def _is_answering(self) -> bool:
        return self._last_answer is not None and time.monotonic() - self._last_answer < 2

    async def _rest(self, seconds: float) -> None:
        self._resting += 1
        try:
            await asyncio.sleep(seconds)
        finally:
            self._resting -= 1

    def _usage_of(self, completion: Completion, request: Request) -> Usage:
        tokens = completion.tokens
        if not tokens.input:
            # A server that reports no usage still charges, and a budget must still stop the run.
            tokens = Tokens(request.input_tokens, count_tokens(completion.text))
        return priced(self._endpoint.connection, tokens)

    def _validated(self, completion: Completion, reply_model: type[ReplyT]) -> ReplyT:
        raw = self._endpoint.without_key(completion.text)
        if completion.fault in (Fault.REFUSED, Fault.TOO_LONG):
            shown = raw[:1000] if completion.fault is Fault.REFUSED else ""
            raise NotJudgedError(completion.fault, shown)
        # Even if it parses, an unfinished reply may be a draft from the model's thinking.
        if completion.fault or completion.cut_off:
            raise TransientError(Fault.UNREADABLE_REPLY, raw[:1000])
        try:
            return read_reply(raw, reply_model)
        except ValueError:
            raise TransientError(Fault.UNREADABLE_REPLY, raw[:1000]) from None


def _with_more_room(request: Request) -> Request:
    room = min(request.max_output_tokens * 2, MOST_OUTPUT_TOKENS)
    return replace(request, max_output_tokens=room)


def _error_of(state: RetryCallState) -> TransientError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, TransientError)
    return error
