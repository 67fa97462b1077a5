"""Rules on how long the customer waits."""

import re
from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer

from core.domain.dialogs import Role
from core.domain.rules.base import (
    Evidence,
    Finding,
    Rule,
    RuleInput,
    RuleWords,
)
from core.domain.sentences import N_
from core.domain.waits import REPLIERS, Wait, waits_in

LONGEST_LIMIT = timedelta(days=365)

_UNITS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
_UNIT_WORDS = {
    "d": "d|days?|д|дн|день|дня|дней|сут(?:ки|ок)?",
    "h": "h|hrs?|hours?|ч|час(?:а|ов)?",
    "m": "m|mins?|minutes?|м|мин|минут[аыу]?",
    "s": "s|secs?|seconds?|с|сек|секунд[аыу]?",
}
_DURATION = re.compile(
    "".join(rf"(?:(\d{{1,9}}(?:[.,]\d+)?) ?(?:{words})\.? ?)?" for words in _UNIT_WORDS.values())
)


def read_duration(written: object) -> timedelta:
    """Such as 45s, 2 min or 1h30m. A bare number is refused, since it could mean any of them."""
    if not isinstance(written, timedelta):
        found = _DURATION.fullmatch(" ".join(str(written).casefold().split()))
        amounts = [float(n.replace(",", ".")) for n in found.groups("0")] if found else []
        seconds = sum(n * unit for n, unit in zip(amounts, _UNITS.values(), strict=False))
        written = timedelta(seconds=min(seconds, LONGEST_LIMIT.total_seconds() + 1))
    if not timedelta(seconds=1) <= written <= LONGEST_LIMIT:
        raise ValueError("not a length of time")
    return timedelta(seconds=round(written.total_seconds()))


def written_duration(limit: timedelta) -> str:
    seconds = round(limit.total_seconds())
    return next(f"{seconds // size}{unit}" for unit, size in _UNITS.items() if not seconds % size)


Duration = Annotated[timedelta, BeforeValidator(read_duration), PlainSerializer(written_duration)]


class WaitRule(Rule):
    # A speaker who never comes is the longest wait of all.
    needs_speaker = False

    working_hours: bool = False

    @property
    def reads_clock(self) -> bool:
        return self.working_hours

    @property
    def limit(self) -> timedelta:
        return getattr(self, self.kind)  # type: ignore[no-any-return]

    def _check_waits(self, chat: RuleInput, waits: Sequence[Wait], evidence: Evidence) -> Finding:
        if not waits:
            if any(message.role is Role.CUSTOMER for message in chat.messages):
                return Finding(False, Evidence.NO_REPLY, {"role": chat.speaker})
            return Finding(None, Evidence.NO_SPEAKER, {"role": Role.CUSTOMER})
        clock, limit = chat.clock if self.working_hours else None, self.limit.total_seconds()
        timed = [(s, wait.reply) for wait in waits if (s := wait.seconds(clock)) is not None]
        timed.sort(reverse=True)
        late = [place for seconds, place in timed if seconds > limit]
        # One late reply settles it, whatever the missing times were.
        if not late and len(timed) < len(waits):
            return Finding(None, Evidence.NO_TIME)
        longest, reply = timed[0]
        spans = [(place, 0, len(chat.messages[place].text)) for place in late or [reply]]
        values = {"seconds": longest, "working_hours": self.working_hours}
        return Finding(not late, evidence, values, spans)


class FirstReplyWithin(WaitRule):
    kind = "first_reply_within"
    words = RuleWords(
        label=N_("First reply within"),
        title=N_("First reply within …"),
        blanks=N_("{who} first replies within {time} {working}"),
        example="2m",
        asks=N_("Does {who} reply within {time}?"),
        other_names=("first reply", "first response", "первый ответ"),
    )

    first_reply_within: Duration

    def check(self, chat: RuleInput) -> Finding:
        waits = waits_in(chat.messages, _repliers(chat))
        return self._check_waits(chat, waits[:1], Evidence.FIRST_REPLY)


class EveryReplyWithin(WaitRule):
    kind = "every_reply_within"
    words = RuleWords(
        label=N_("Every reply within"),
        title=N_("Every reply within …"),
        blanks=N_("{who} answers every message within {time} {working}"),
        example="10m",
        asks=N_("Does {who} answer every message within {time}?"),
        other_names=("every reply", "каждый ответ"),
    )

    every_reply_within: Duration

    def check(self, chat: RuleInput) -> Finding:
        waits = waits_in(chat.messages, _repliers(chat))
        return self._check_waits(chat, waits, Evidence.LONGEST_WAIT)


def _repliers(chat: RuleInput) -> Sequence[Role]:
    return (chat.speaker,) if chat.speaker and chat.speaker in REPLIERS else REPLIERS
