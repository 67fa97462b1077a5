"""How many requests each token may still make."""

import time


class Allowances:
    """A token bucket for each caller, which holds a minute's worth and refills evenly."""

    def __init__(self) -> None:
        self._buckets: dict[int, tuple[float, float]] = {}

    def spend(self, token_id: int, a_minute: int) -> float:
        """Zero if the request may go ahead, or else the seconds until one may."""
        now = time.monotonic()
        left, counted_at = self._buckets.get(token_id, (a_minute, now))
        left = min(a_minute, left + (now - counted_at) * a_minute / 60)
        self._buckets[token_id] = (left - 1 if left >= 1 else left, now)
        return 0 if left >= 1 else (1 - left) * 60 / a_minute
