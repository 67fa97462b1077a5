"""Weighing a dialog for and against a statement.

The model leans to yes or to no by an amount that differs with every statement. So each score is
measured from what the same statement scores on the example chats.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean

from core.domain.checklists import Language
from core.domain.dialogs import Message, Role
from core.domain.verdicts import Quote
from core.judges.builtin.excerpts import (
    EVERYONE,
    Excerpt,
    as_speech,
    as_transcript,
    excerpts_of,
    said_by,
    windows,
)
from core.judges.builtin.model import Model
from core.judges.builtin.probes import examples, tones_of
from core.judges.builtin.questions import Question, Topic

# What a text scores when it says the statement outright.
_OUTRIGHT = 16
# An event counts as found this far along the way from an ordinary message to an outright one.
_EVENT_SHARE = 0.35
_LOG_ODDS_PER_POINT = 0.7
# The courtesy score that parts a plain message from a curt one.
_CURT_BELOW = -0.4
_INSULT_ABOVE = 0.3
_SHORTLIST = 3


@dataclass(frozen=True)
class Finding:
    log_odds: float
    # What weighed most, and None when nothing stood out.
    quote: Quote | None = None
    in_parts: bool = False


class Weigher:
    """Weighs dialogs on one question."""

    def __init__(self, model: Model, question: Question) -> None:
        self._model = model
        self._question = question

    async def weigh(self, messages: Sequence[Message], background: str = "") -> Finding:
        """The log-odds of yes. `background` is a passage of the reference to read alongside."""
        question = self._question
        dialog = excerpts_of(messages)
        own = self._own_words(dialog)
        if question.topic is Topic.OUTCOME and dialog:
            finding = await self._outcome(dialog)
        elif not own:
            finding = Finding(-_OUTRIGHT * _EVENT_SHARE * _LOG_ODDS_PER_POINT)
        elif question.topic is Topic.HELP:
            finding = await self._help(dialog, own)
        elif question.topic is Topic.EVENT:
            finding = await self._event(own, background)
        else:
            finding = await self._tone([e for e in own if e.role is not Role.SYSTEM] or own)
        if question.statement.reversed == question.opposes:
            return finding
        return Finding(-finding.log_odds, finding.quote, finding.in_parts)

    async def _event(self, own: list[Excerpt], background: str) -> Finding:
        """One message is enough to show that something happened."""
        if len(own) > _SHORTLIST:
            affirmed = self._question.statement.affirmed
            readings = await self._model.read((self._speech([e]), affirmed) for e in own)
            ranked = sorted(range(len(own)), key=lambda place: -readings[place].support)
            shortlist = [own[place] for place in ranked[:_SHORTLIST]]
        else:
            shortlist = own

        def view(excerpts: Sequence[Excerpt]) -> str:
            return f"{background} {self._speech(excerpts)}".strip()

        scores = await self._scores([view([excerpt]) for excerpt in shortlist])
        usual = await self._on_examples("good", lambda chat: view(self._one_message(chat)))
        best = max(range(len(scores)), key=scores.__getitem__)
        needed = usual + _EVENT_SHARE * (_OUTRIGHT - usual) + _luck(len(own))
        log_odds = (scores[best] - needed) * _LOG_ODDS_PER_POINT
        return Finding(log_odds, shortlist[best].quote if log_odds > 0 else None)

    async def _tone(self, own: list[Excerpt]) -> Finding:
        """Manners are as good as the worst message."""
        topic = self._question.topic
        tones = await tones_of(self._model, [excerpt.text for excerpt in own])
        if topic is Topic.INSULT:
            harshness = [8 * (tone.insult - _INSULT_ABOVE) for tone in tones]
        else:
            harshness = [5 * (_CURT_BELOW - tone.courtesy) for tone in tones]
        worst = max(range(len(own)), key=harshness.__getitem__)
        [score] = await self._scores([self._speech([own[worst]])])
        usual = await self._on_examples("good", lambda c: self._speech(self._one_message(c)))
        sign = -1 if topic is Topic.COURTESY else 1
        harsh = harshness[worst] + 0.4 * (sign * (score - usual) - 1.5) - _luck(len(own))
        return Finding(sign * harsh, own[worst].quote if harsh > 0 else None)

    async def _help(self, dialog: list[Excerpt], own: list[Excerpt]) -> Finding:
        """A reply is read with what it replies to, and every part of the dialog has a vote."""
        mine = set(own)
        heard = [e for e in dialog if e in mine or e.role is Role.CUSTOMER]
        parts = [part for part in windows(heard) if mine.intersection(part)]
        scores = await self._scores([self._transcript(part) for part in parts])
        log_odds = (fmean(scores) - await self._midway(self._transcript)) * _LOG_ODDS_PER_POINT
        pick = max if log_odds >= 0 else min
        telling = [e for e in parts[scores.index(pick(scores))] if e in mine]
        return Finding(log_odds, await self._weightiest(telling, dialog, pick), len(parts) > 1)

    async def _outcome(self, dialog: list[Excerpt]) -> Finding:
        """How a chat ended shows in its last part, and most of all in the customer's last words."""
        views = (self._ending, self._last_words)
        scores = await self._scores([view(dialog) for view in views])
        log_odds = (fmean(scores) - fmean([await self._midway(v) for v in views])) * 0.7
        last = (said_by({Role.CUSTOMER}, dialog[-2:]) or dialog)[-1]
        return Finding(log_odds, last.quote, len(windows(dialog)) > 1)

    async def _weightiest(
        self, replies: list[Excerpt], dialog: list[Excerpt], pick: Callable[[list[float]], float]
    ) -> Quote:
        if len(replies) == 1:
            return replies[0].quote
        exchanges = [dialog[: dialog.index(reply) + 1][-2:] for reply in replies]
        affirmed = self._question.statement.affirmed
        readings = await self._model.read((self._transcript(e), affirmed) for e in exchanges)
        balances = [reading.balance for reading in readings]
        return replies[balances.index(pick(balances))].quote

    async def _scores(self, texts: Sequence[str]) -> list[float]:
        """How much better each text agrees with the statement than with its denial."""
        statement = self._question.statement
        readings = await self._model.read(
            (text, claim) for text in texts for claim in (statement.affirmed, statement.denied)
        )
        pairs = zip(readings[::2], readings[1::2], strict=True)
        return [affirmed.balance - denied.balance for affirmed, denied in pairs]

    async def _on_examples(self, quality: str, view: Callable[[list[Excerpt]], str]) -> float:
        staff = Role.BOT if Role.BOT in self._question.roles else Role.AGENT
        chats = _example_chats(self._question.language, quality, staff)
        return fmean(await self._scores([view(chat) for chat in chats]))

    async def _midway(self, view: Callable[[list[Excerpt]], str]) -> float:
        return fmean([await self._on_examples(quality, view) for quality in ("good", "bad")])

    def _own_words(self, dialog: list[Excerpt]) -> list[Excerpt]:
        own, place = said_by(self._question.roles, dialog), self._question.only_message
        if place is None:
            return own
        return [excerpt for excerpt in own if excerpt.quote.message == own[place].quote.message]

    def _one_message(self, chat: list[Excerpt]) -> list[Excerpt]:
        roles = self._question.roles
        return chat[1:2] if roles == EVERYONE else said_by(roles, chat)[:1]

    def _speech(self, excerpts: Sequence[Excerpt]) -> str:
        text = " ".join(excerpt.text for excerpt in excerpts)
        return as_speech(self._question.names[excerpts[0].role], text, self._question.language)

    def _transcript(self, excerpts: Sequence[Excerpt]) -> str:
        return as_transcript(excerpts, self._question.names)

    def _ending(self, dialog: list[Excerpt]) -> str:
        return self._transcript(windows(dialog)[-1])

    def _last_words(self, dialog: list[Excerpt]) -> str:
        return self._speech((said_by({Role.CUSTOMER}, dialog) or dialog[-1:])[-2:])


def _luck(count: int) -> float:
    """The highest of many scores is high by chance, so more messages must show more."""
    return 0.5 * math.log(count)


@cache
def _example_chats(language: Language, quality: str, staff: Role) -> list[list[Excerpt]]:
    roles = (Role.CUSTOMER, staff)
    return [
        excerpts_of([Message(role=roles[turn % 2], text=text) for turn, text in enumerate(chat)])
        for chat in examples("chats")[language][quality]
    ]
