"""The limit on guessing passwords."""

import time
from collections.abc import Callable

WINDOW_SECONDS = 15 * 60
# The tightest limit is on a name from one address, so a stranger cannot easily lock its owner out.
FOR_NAME_FROM_ADDRESS = 5
FROM_ADDRESS = 30
FOR_NAME = 100

_Key = tuple[str | None, str | None]


class Attempts:
    """An attempt counts as soon as it begins, so a burst of them cannot slip past the limit."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._began: dict[_Key, list[float]] = {}

    def begin(self, name: str, address: str) -> float:
        """Zero if the attempt may go ahead, or else the seconds until one may."""
        now = self._clock()
        self._began = {
            key: recent
            for key, times in self._began.items()
            if (recent := [moment for moment in times if moment > now - WINDOW_SECONDS])
        }
        limits = _limits(name, address)
        spent = [key for key, limit in limits.items() if len(self._began.get(key, ())) >= limit]
        if spent:
            return max(self._began[key][0] for key in spent) + WINDOW_SECONDS - now
        for key in limits:
            self._began.setdefault(key, []).append(now)
        return 0

    def succeed(self, name: str, address: str) -> None:
        """Takes back this attempt, and the owner's own slips before it."""
        for moment in self._began.pop((name, address), []):
            for key in _limits(name, address):
                if moment in self._began.get(key, ()):
                    self._began[key].remove(moment)


def _limits(name: str, address: str) -> dict[_Key, int]:
    return {
        (name, address): FOR_NAME_FROM_ADDRESS,
        (None, address): FROM_ADDRESS,
        (name, None): FOR_NAME,
    }
