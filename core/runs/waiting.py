"""Follows the waits that a provider asks of a judging loop: says so, and shares them."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from core.judges.call_scope import CallScope
from core.store.workers import close_account, closed_accounts

# A shorter wait is over before anybody could read of it.
_WORTH_SAYING_SECONDS = 1.0
_READ_STORE_EVERY_SECONDS = 1.0


class Waits:
    """`say` may block. Shared waits are stored, for other workers and for a resumed run."""

    def __init__(self, is_shared: bool, say: Callable[[datetime], object]) -> None:
        self.closed_until: dict[str, float] = {}
        self._is_shared, self._say = is_shared, say
        self._stored: dict[str, float] = {}
        self._next_read_at = 0.0
        self._said = 0

    async def follow(self, calls: Sequence[CallScope]) -> None:
        if self._is_shared:
            await self._share()
        until, now = _waiting_until(calls), time.time()
        if until > max(now, self._said) + _WORTH_SAYING_SECONDS:
            self._said = math.ceil(until)
            await asyncio.to_thread(self._say, datetime.fromtimestamp(self._said, UTC))

    async def _share(self) -> None:
        for account, until in list(self.closed_until.items()):
            if until > max(time.time(), self._stored.get(account, 0)):
                await asyncio.to_thread(close_account, account, until)
                self._stored[account] = until
        if time.monotonic() >= self._next_read_at:
            self._next_read_at = time.monotonic() + _READ_STORE_EVERY_SECONDS
            for account, until in (await asyncio.to_thread(closed_accounts)).items():
                self._stored[account] = until
                self.closed_until[account] = max(until, self.closed_until.get(account, 0))


def _waiting_until(calls: Sequence[CallScope]) -> float:
    """Zero while the work goes on, as it does when only some requests wait."""
    closed = [call.waits_until for call in calls if call.is_account_closed]
    return max(closed, default=0) or min((call.waits_until for call in calls), default=0)
