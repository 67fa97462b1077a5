"""Gets one valid reply from a provider: waits for a slot, retries, and adds up what is paid."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Generic

from tenacity import RetryCallState, Retrying, retry_if_exception_type

from core.domain.connections import Preset
from core.domain.verdicts import Fault, Usage
from core.judges.budget import OutOfBudgetError, Reservation
from core.judges.call_scope import CallScope
from core.judges.hosted.completion import (
    MOST_OUTPUT_TOKENS,
    Completion,
    CutOffError,
    ReplyT,
    Request,
    SilenceError,
    Tokens,
    TooLongError,
    TransientError,
    UnreachableError,
    UnreadableError,
)
from core.judges.hosted.dialects import ENFORCED_JSON, Asking, dialect_of
from core.judges.hosted.faults import Endpoint
from core.judges.hosted.limit import Limit, WaitTracker
from core.judges.hosted.presets import PRESETS
from core.judges.hosted.prices import WorstCase, priced
from core.judges.hosted.prompt import REMINDER
from core.judges.hosted.provider import Provider
from core.judges.hosted.reading import read_reply
from core.judges.hosted.truncation import Truncation
from core.judges.protocol import JudgeUnavailableError, NotJudgedError
from core.judges.tokens import count_tokens

FIRST_WAIT_SECONDS = 0.25
ATTEMPTS = 8
# These are paid for, and a model that fails thrice in one way will go on failing.
ATTEMPTS_WHEN_UNREADABLE = 3
# With the longer waits, enough to outlast a limit that is counted by the minute.
ATTEMPTS_WHEN_THROTTLED = 12
# While others are being answered, a 429 only means losing the race for a place.
ATTEMPTS_WHILE_OTHERS_SUCCEED = 40
# An address that has never answered is most likely wrong, and a person is waiting to hear so.
ATTEMPTS_AT_NEW_ADDRESS = 2
_SHORT_WAIT_SECONDS = 3.0
# The last of a budget buys less room for the reply, down to about what a usual reply takes.
_LEAST_SHARE_OF_ROOM = 1 / 16


@dataclass(frozen=True)
class ValidReply(Generic[ReplyT]):
    reply: ReplyT
    model_version: str


@dataclass
class _Attempts:
    """One request on its way through its attempts."""

    request: Request
    scope: CallScope
    least_room: int
    seconds_left_to_wait: float
    asking: Asking
    not_before: float = 0
    unreadable: Counter[type] = field(default_factory=Counter)

    def note_failure(self, error: TransientError) -> None:
        self.scope.failure = error
        if error.fault is Fault.UNREADABLE_REPLY:
            self.unreadable[type(error)] += 1
        if isinstance(error, UnreadableError):
            self.asking = Asking(min(self.asking + 1, max(Asking)))


class Client:
    def __init__(self, endpoint: Endpoint, concurrency: int | None) -> None:
        facts = PRESETS[endpoint.connection.preset]
        self._endpoint = endpoint
        self._limit = Limit(
            concurrency or facts.first_limit, facts.top_limit, fixed=bool(concurrency)
        )
        self._provider: Provider | None = None
        self._last_answer: float | None = None
        self._waiting_to_retry = 0
        self._waits = WaitTracker()
        self._truncation = Truncation(endpoint)
        self._worst_case = WorstCase(endpoint.connection)

    @property
    def capacity(self) -> int:
        """A call that is waiting to retry holds no slot, so another may take its place."""
        return self._limit.current + min(self._waiting_to_retry, 2 * self._limit.current)

    async def ask(
        self,
        request: Request,
        reply_model: type[ReplyT],
        scope: CallScope,
        *,
        keeps_retrying: bool = True,
    ) -> ValidReply[ReplyT]:
        """What is paid is added to `scope`. If that has a budget, raises OutOfBudgetError too."""
        provider = self._provider or await self._connect()
        attempts = _Attempts(
            request,
            scope,
            least_room=int(request.max_output_tokens * _LEAST_SHARE_OF_ROOM),
            seconds_left_to_wait=scope.longest_wait if keeps_retrying else _SHORT_WAIT_SECONDS,
            asking=dialect_of(self._endpoint).answers_when or Asking.PLAINLY,
        )
        # The plain loop costs a fraction of the asynchronous one, so its waits are awaited here.
        waits: list[float] = []
        retrying = Retrying(
            retry=retry_if_exception_type(TransientError),
            after=lambda state: attempts.note_failure(_error_of(state)),
            stop=lambda state: (
                ATTEMPTS_WHEN_UNREADABLE in attempts.unreadable.values()
                or state.attempt_number - (0 if keeps_retrying else attempts.unreadable.total())
                >= (self._most_attempts(state) if keeps_retrying else 2)
            ),
            wait=self._seconds_to_wait,
            sleep=waits.append,
            reraise=True,
        )
        scope.is_between_attempts = True
        try:
            for attempt in retrying:
                if waits:
                    await self._wait_to_retry(attempts, waits.pop())
                with attempt:
                    await self._wait_as_asked(attempts)
                    async with self._limit.slot(ahead=attempt.retry_state.attempt_number > 1):
                        completion = await self._attempt_read_whole(provider, attempts)
                    reply = self._validated(completion, reply_model)
        except UnreachableError as error:
            raise self._endpoint.unreachable(error) from None
        except TransientError as error:
            if isinstance(error, SilenceError) and self._last_answer is None:
                raise self._endpoint.silent() from None
            if error.retry_after and not keeps_retrying:
                raise self._endpoint.asks_to_wait(error.retry_after) from None
            raise
        finally:
            scope.is_between_attempts = False
        scope.failure = None
        dialect_of(self._endpoint).learn_answer(attempts.asking)
        model = completion.model_version or self._endpoint.connection.model
        return ValidReply(reply, model)

    async def aclose(self) -> None:
        provider, self._provider = self._provider, None
        if provider:
            await provider.aclose()

    async def _attempt_read_whole(self, provider: Provider, attempts: _Attempts) -> Completion:
        async def send(request: Request) -> Completion:
            return await self._attempt(provider, replace(attempts, request=request))

        completion = await self._attempt(provider, attempts)
        read = completion.tokens.input
        is_refused = completion.failure and completion.failure.fault is Fault.REFUSED
        if not is_refused and await self._truncation.happened(attempts.request, read, send):
            raise TooLongError(read=read)
        return completion

    async def _attempt(self, provider: Provider, attempts: _Attempts) -> Completion:
        request, reservation = await self._ready_to_send(attempts)
        # Unless the provider tells what it charged, the budget must take it to be the most.
        cost = reservation.amount if reservation else 0
        try:
            completion = await self._send(provider, request, attempts)
            usage = self._usage_of(completion, request)
            cost = usage.cost or 0
        except (NotJudgedError, JudgeUnavailableError) as error:
            if not (isinstance(error, TransientError) and error.may_be_charged):
                cost = 0
            raise
        finally:
            if reservation and attempts.scope.budget:
                attempts.scope.budget.settle(reservation, cost)
        attempts.scope.paid += usage
        if reservation:
            self._worst_case.learn(request, completion.tokens, cost)
        if completion.is_blank:
            attempts.asking = Asking.WITHOUT_SCHEMA
            dialect_of(self._endpoint).options -= ENFORCED_JSON
        elif completion.cut_off:
            if request.max_output_tokens < attempts.request.max_output_tokens:
                raise OutOfBudgetError
            attempts.least_room = request.max_output_tokens
            more_room = min(request.max_output_tokens * 2, MOST_OUTPUT_TOKENS)
            attempts.request = replace(attempts.request, max_output_tokens=more_room)
        return completion

    async def _ready_to_send(self, attempts: _Attempts) -> tuple[Request, Reservation | None]:
        """Waits for the provider and the budget. The request is cut down to what is reserved."""
        request, budget = attempts.request, attempts.scope.budget
        if attempts.asking is not Asking.PLAINLY:
            request = replace(request, instructions=f"{request.instructions} {REMINDER}")
        await self._wait_as_asked(attempts)
        if budget is None:
            return request, None
        least_room, room = attempts.least_room, request.max_output_tokens
        least, most = (self._worst_case.cost(request, size) for size in (least_room, room))
        reservation = await budget.reserve(attempts.scope.order, least, most)
        if self._closed_until(attempts.scope) > time.time():
            budget.settle(reservation, 0)
            return await self._ready_to_send(attempts)
        if reservation.amount < most:
            share = (reservation.amount - least) / (most - least)
            room = least_room + int(share * (room - least_room))
        return replace(request, max_output_tokens=room), reservation

    async def _send(self, provider: Provider, request: Request, attempts: _Attempts) -> Completion:
        scope, number, sent_at = attempts.scope, self._waits.note_sent(), time.time()
        scope.is_between_attempts = False
        try:
            completion = await provider.send(request, attempts.asking)
        except TransientError as error:
            if error.retry_after:
                attempts.not_before = time.time() + error.retry_after
                self._waits.note_refused(number, error.retry_after)
                scope.closed_until[self._endpoint.account] = self._closed_until(scope)
            raise
        finally:
            scope.is_between_attempts = True
        self._waits.note_answered(number, sent_at)
        self._last_answer = time.monotonic()
        return completion

    def _closed_until(self, scope: CallScope) -> float:
        return max(self._waits.closed_until, scope.closed_until.get(self._endpoint.account, 0))

    async def _wait_as_asked(self, attempts: _Attempts) -> None:
        scope = attempts.scope
        try:
            while (until := max(attempts.not_before, self._closed_until(scope))) > time.time():
                seconds = until - time.time()
                if seconds > attempts.seconds_left_to_wait:
                    raise self._endpoint.asks_to_wait(seconds)
                scope.waits_until = until
                scope.is_account_closed = self._closed_until(scope) >= until
                # In steps, since the event loop's clock stands still while a laptop sleeps.
                await asyncio.sleep(step := min(seconds, 5))
                attempts.seconds_left_to_wait -= step
        finally:
            scope.waits_until = 0

    async def _connect(self) -> Provider:
        self._endpoint.check_key()
        make = await asyncio.to_thread(import_provider, self._endpoint.connection.preset)
        self._provider = self._provider or make(self._endpoint)
        return self._provider

    def _most_attempts(self, state: RetryCallState) -> int:
        error = _error_of(state)
        if isinstance(error, UnreachableError | SilenceError) and self._last_answer is None:
            return ATTEMPTS_AT_NEW_ADDRESS
        if error.fault is not Fault.RATE_LIMITED:
            return ATTEMPTS
        return ATTEMPTS_WHILE_OTHERS_SUCCEED if self._is_answering else ATTEMPTS_WHEN_THROTTLED

    def _seconds_to_wait(self, state: RetryCallState) -> float:
        error, most_doublings = _error_of(state), 4
        if error.fault is Fault.RATE_LIMITED:
            most_doublings = 2 if self._is_answering else 6
        longest: float = FIRST_WAIT_SECONDS * 2 ** min(state.attempt_number - 1, most_doublings)
        return random.uniform(longest / 2, longest)

    @property
    def _is_answering(self) -> bool:
        return self._last_answer is not None and time.monotonic() - self._last_answer < 2

    async def _wait_to_retry(self, attempts: _Attempts, seconds: float) -> None:
        self._waiting_to_retry += 1
        try:
            retry_at = time.monotonic() + seconds
            await self._wait_as_asked(attempts)
            await asyncio.sleep(retry_at - time.monotonic())
        finally:
            self._waiting_to_retry -= 1

    def _usage_of(self, completion: Completion, request: Request) -> Usage:
        tokens = completion.tokens
        if not tokens.input:
            # A server that reports no usage still charges, and a budget must still stop the run.
            room = request.max_output_tokens
            written = room if completion.cut_off else min(room, count_tokens(completion.text))
            tokens = Tokens(request.input_tokens, written)
        return priced(self._endpoint.connection, tokens)

    def _validated(self, completion: Completion, reply_model: type[ReplyT]) -> ReplyT:
        raw = self._endpoint.without_key(completion.text)
        if failure := completion.failure:
            failure.detail = self._endpoint.without_key(failure.detail)[:1000]
            raise failure
        # Even if it parses, an unfinished reply may be a draft from the model's thinking.
        if completion.is_blank:
            raise UnreadableError(raw.strip()[:1000])
        if completion.cut_off:
            raise CutOffError(Fault.UNREADABLE_REPLY, raw[:1000])
        try:
            return read_reply(raw, reply_model)
        except ValueError:
            raise UnreadableError(raw[:1000]) from None


def import_provider(preset: Preset) -> Callable[[Endpoint], Provider]:
    if preset is Preset.ANTHROPIC:
        from core.judges.hosted.anthropic_provider import AnthropicProvider

        return AnthropicProvider
    from core.judges.hosted.openai_provider import OpenAIProvider

    return OpenAIProvider


def _error_of(state: RetryCallState) -> TransientError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, TransientError)
    return error
