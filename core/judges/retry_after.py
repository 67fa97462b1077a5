"""How long a provider asks to wait, and whether it means one request or all of them."""

import math
import time
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz

# So many refusals in a row are no accident, even where one request in seven meets a stray one.
_IN_A_ROW = 4
_ALWAYS_FOR_ALL_SECONDS = 60
_SELDOM_FOR_ALL_SECONDS = 1


def seconds_asked(headers: Mapping[str, str]) -> float:
    """Zero if there is no such header, or if it makes no sense."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if 0 < (seconds := float(headers[name]) / per_second) < math.inf:
                return seconds
    until = _moment(headers.get("retry-after", ""))
    # By the provider's own clock where it is given, since this computer's may be wrong.
    return max(0, until - (_moment(headers.get("date", "")) or time.time()))


def _moment(text: str) -> float:
    with suppress(ValueError, OverflowError):
        if parts := parsedate_tz(text):
            return mktime_tz(parts)
    return 0


@dataclass(frozen=True)
class Sent:
    number: int
    at: float


class Refusals:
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

    def note_sent(self) -> Sent:
        self._sent += 1
        return Sent(self._sent, time.time())

    def note_answered(self, sent: Sent) -> None:
        if sent.number > self._first and sent.at < self._first_until:
            self._are_stray = True

    def note_refused(self, sent: Sent, seconds: float) -> None:
        now = time.time()
        self._refused.append(sent.number)
        in_a_row = all(sent.number - back in self._refused for back in range(_IN_A_ROW))
        if in_a_row or now >= self._first_until:
            self._first, self._first_until = sent.number, now + seconds
        if in_a_row:
            self._are_stray = False
        shortest = _ALWAYS_FOR_ALL_SECONDS if self._are_stray else _SELDOM_FOR_ALL_SECONDS
        if in_a_row or seconds >= shortest:
            self.closed_until = max(self.closed_until, now + seconds)
