"""How many requests may be in flight: fixed, or found by backing off and climbing again."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from core.domain.verdicts import Fault
from core.judges.completion import TransientError

# Decisions are made on a share of a round of replies, because providers also send stray 429s
# well below their limit, and backing off on each of those would bring a run to a crawl.
_SHORTEST_ROUND = 16
_BACK_OFF_AT = 0.3
_CLIMB_BELOW = 0.1


class Limit:
    def __init__(self, first: int, top: int, *, fixed: bool = False) -> None:
        self.current = first
        self._top = top
        self._fixed = fixed
        self._in_flight = 0
        self._queue: deque[asyncio.Future[None]] = deque()
        self._ever_backed_off = False
        self._round = self._replies = self._throttled = self._busiest = 0

    @asynccontextmanager
    async def slot(self, *, ahead: bool = False) -> AsyncIterator[None]:
        """`ahead` is for a retry, which has waited once already."""
        await self._enter(ahead)
        began_in = self._round
        self._busiest = max(self._busiest, self._in_flight)
        try:
            yield
        except TransientError as error:
            if error.fault is Fault.RATE_LIMITED:
                self._count(began_in, throttled=True)
            raise
        else:
            self._count(began_in, throttled=False)
        finally:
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

    def _leave(self) -> None:
        self._in_flight -= 1
        self._admit()

    def _admit(self) -> None:
        while self._queue and self._in_flight < self.current:
            turn = self._queue.popleft()
            if not turn.cancelled():
                self._in_flight += 1
                turn.set_result(None)

    def _count(self, began_in: int, *, throttled: bool) -> None:
        # A request sent before the last back-off says nothing about the limit since.
        if self._fixed or began_in != self._round:
            return
        self._replies += 1
        self._throttled += throttled
        length = max(self.current, _SHORTEST_ROUND)
        if self._throttled >= length * _BACK_OFF_AT:
            self.current = max(1, int(self.current * 0.75))
            self._ever_backed_off = True
            self._round += 1
        elif self._replies < length:
            return
        elif self._throttled < length * _CLIMB_BELOW and self._busiest >= self.current:
            step = max(1, self.current // 8) if self._ever_backed_off else self.current
            self.current = min(self._top, self.current + step)
        self._replies = self._throttled = self._busiest = 0
