"""The pace that a provider allows: how many requests at once, and which of them must wait."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from statistics import median_low

from core.domain.verdicts import Fault
from core.judges.hosted.completion import TransientError

# Decisions are made on a share of a round of replies, because providers also send stray 429s
# well below their limit, and backing off on each of those would bring a run to a crawl.
_SHORTEST_ROUND = 16
_BACK_OFF_AT = 0.3
_CLIMB_BELOW = 0.1
# A few requests, such as one live check, go at once; a full round is spread over this time.
_SENT_TOGETHER = 8
SPREAD_SECONDS = 0.1
# So many refusals in a row are no accident, even where one request in seven meets a stray one.
_IN_A_ROW = 4
_ALWAYS_FOR_ALL_SECONDS = 60
_SELDOM_FOR_ALL_SECONDS = 1


class Limit:
    """How many requests may be in flight: fixed, or found by backing off and climbing again."""

    def __init__(self, first: int, top: int, *, fixed: bool = False) -> None:
        self.current = first
        self._top = top
        self._fixed = fixed
        self._in_flight = 0
        self._last_start = 0.0
        self._queue: deque[asyncio.Future[None]] = deque()
        self._sent: list[object] = []
        self._step = first
        self._back_offs = 0
        # Of the round so far.
        self._replies = self._busiest = 0
        self._throttled: list[int] = []

    @asynccontextmanager
    async def slot(self, *, ahead: bool = False) -> AsyncIterator[None]:
        """`ahead` is for a retry, which has waited once already."""
        await self._enter(ahead)
        self._busiest = max(self._busiest, self._in_flight)
        began_in, request = self._back_offs, object()
        try:
            await self._spread_out()
            self._sent.append(request)
            yield
        except TransientError as error:
            if error.fault is Fault.RATE_LIMITED:
                # A 429 comes back quickly, so earlier requests still out are being served.
                self._count(began_in, self._sent.index(request))
            raise
        else:
            self._count(began_in, None)
        finally:
            if request in self._sent:
                self._sent.remove(request)
            self._leave()

    async def _enter(self, ahead: bool) -> None:
        turn = asyncio.get_running_loop().create_future()
        (self._queue.appendleft if ahead else self._queue.append)(turn)
        self._admit()
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self._leave()
            raise

    async def _spread_out(self) -> None:
        """Requests sent together return together, and each then waits for all to be handled."""
        now = time.monotonic()
        if self._in_flight > _SENT_TOGETHER:
            self._last_start = max(now, self._last_start + SPREAD_SECONDS / max(self.current, 32))
            await asyncio.sleep(self._last_start - now)

    def _leave(self) -> None:
        self._in_flight -= 1
        self._admit()

    def _admit(self) -> None:
        while self._queue and self._in_flight < self.current:
            turn = self._queue.popleft()
            if not turn.cancelled():
                self._in_flight += 1
                turn.set_result(None)

    def _count(self, began_in: int, accepted: int | None) -> None:
        """For a throttled request, `accepted` is how many the provider was serving then."""
        # A request sent before the last back-off says nothing about the limit since.
        if self._fixed or began_in != self._back_offs:
            return
        self._replies += 1
        if accepted is not None:
            self._throttled.append(accepted)
        length = max(self.current, _SHORTEST_ROUND)
        if len(self._throttled) >= length * _BACK_OFF_AT:
            served = min(median_low(self._throttled), self.current - 1)
            self.current = max(1, self.current // 2, served)
            self._back_offs += 1
            self._step = 1
        elif self._replies < length:
            return
        elif len(self._throttled) < length * _CLIMB_BELOW and self._busiest >= self.current:
            self.current = min(self._top, self.current + self._step)
            self._step = min(2 * self._step, self.current)
        self._replies, self._throttled, self._busiest = 0, [], 0


class WaitTracker:
    """A wait is taken to be for the whole account until the provider is seen to serve through one.

    From then on each refused request waits alone, or stray refusals would bring a run to a crawl.
    """

    def __init__(self) -> None:
        self.closed_until = 0.0
        self._sent = 0
        self._are_stray = False
        self._refused: deque[int] = deque(maxlen=64)
        # The refused request that began the latest wait, and when that wait ends.
        self._first, self._first_until = 0, 0.0

    def note_sent(self) -> int:
        """The request's number."""
        self._sent += 1
        return self._sent

    def note_answered(self, number: int, sent_at: float) -> None:
        if number > self._first and sent_at < self._first_until:
            self._are_stray = True

    def note_refused(self, number: int, seconds: float) -> None:
        now = time.time()
        self._refused.append(number)
        in_a_row = all(number - back in self._refused for back in range(_IN_A_ROW))
        if in_a_row or now >= self._first_until:
            self._first, self._first_until = number, now + seconds
        if in_a_row:
            self._are_stray = False
        shortest = _ALWAYS_FOR_ALL_SECONDS if self._are_stray else _SELDOM_FOR_ALL_SECONDS
        if in_a_row or seconds >= shortest:
            self.closed_until = max(self.closed_until, now + seconds)
