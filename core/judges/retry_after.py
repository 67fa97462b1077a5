"""How long a provider asks to wait."""

import math
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz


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
