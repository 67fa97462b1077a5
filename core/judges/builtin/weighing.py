"""Weighing a dialog for and against a statement.

The model leans to yes or to no by an amount that differs with every statement. So each score is
measured from what the same statement scores on the example chats.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import dropwhile
from statistics import fmean

from core.domain.checklists import Language
from core.domain.dialogs import Message, Role
from core.domain.verdicts import Quote
from core.judges.builtin.excerpts import (
    STAFF,
    Excerpt,
    as_speech,
    as_transcript,
    excerpts_of,
    exchanges,
    said_by,
    windows,
)
from core.judges.builtin.model import Model, chance_allowance, probability
from core.judges.builtin.probes import closures_of, examples, harshness_of, relevance_of, tones_of
from core.judges.builtin.questions import ParsedQuestion, Topic
from core.judges.passages import split_sentences, stems

# These turn scores into log-odds. They were set on invented support chats and on the half of the
# labelled sets that the accuracy benchmark does not hold out.
_PER_SUPPORT, _PER_KEYWORD, _PER_LEAN, _EVENT_MARGIN = 1.4, 8.5, 1.1, 3.9
_PER_COURTESY, _CURT_BELOW = 5, -0.08
_PER_HARSHNESS, _HARSH_ABOVE, _BRIEF_HARSH_ABOVE = 6, 0.05, -0.1
_BRIEF_WORDS, _BRIEF_QUESTION_WORDS = 4, 12
_PER_INSULT, _INSULT_ABOVE = 8, 0.45
_PER_FIT = 2.5
_PER_CONTRAST = 0.35
_AS_GUIDED = 4
View = Callable[[list[Excerpt]], str]
_EXAMPLE = re.compile(r'\b(yes|no|да|нет)\s*:\s*["“«]([^"”»]{1,300})["”»]', re.IGNORECASE)
_SHARED_WORDS = 0.6


@dataclass(frozen=True)
class Weighing:
    log_odds: float
    # What weighed most, and None when nothing stood out.
    quote: Quote | None = None
    in_parts: bool = False
    guided: bool = False


class Weigher:
    """Weighs dialogs on one question."""

    def __init__(self, model: Model, question: ParsedQuestion) -> None:
        self._model = model
        self._question = question

    async def weigh(
        self, messages: Sequence[Message], guidance: str = "", background: str = ""
    ) -> Weighing:
        """The log-odds of yes. `background` is a passage of the reference to read alongside."""
        question = self._question
        dialog = excerpts_of(messages)
        own = self._own_words(dialog)
        is_turned = question.statement.reversed != question.opposes
        # One message can show an event or a fault; it cannot show that there was none.
        shows_yes = (question.topic in (Topic.EVENT, Topic.INSULT)) != is_turned
        if shown := await excerpts_matching(self._model, examples_in(guidance, shows_yes), own):
            return Weighing(_AS_GUIDED if shows_yes else -_AS_GUIDED, shown[0].quote, guided=True)
        harmless = examples_in(guidance, not shows_yes)
        excused = await excerpts_matching(self._model, harmless, own, and_no_more=True)
        if excused and set(excused) == set(own):
            return Weighing(-_AS_GUIDED if shows_yes else _AS_GUIDED, own[0].quote, guided=True)
        finding = await self._by_topic(dialog, [e for e in own if e not in excused], background)
        return replace(finding, log_odds=-finding.log_odds) if is_turned else finding

    async def _by_topic(
        self, dialog: list[Excerpt], own: list[Excerpt], background: str
    ) -> Weighing:
        topic = self._question.topic
        if topic is Topic.OUTCOME and dialog:
            return await self._outcome(dialog)
        if not own:
            # Nothing said is neither an event nor help, and it is not rude.
            return Weighing(_EVENT_MARGIN if topic is Topic.MANNERS else -_EVENT_MARGIN)
        if topic is Topic.HELP:
            return await self._help(dialog, said_by(STAFF, own) or own)
        if topic is Topic.MANNERS:
            return await self._weigh_courtesy(said_by(STAFF, own) or own)
        if topic is Topic.INSULT:
            return await self._insult(own)
        return await self._event(own, background)

    async def _event(self, own: list[Excerpt], background: str) -> Weighing:
        """One message is enough to show that something happened."""

        def view(excerpt: Excerpt) -> str:
            return f"{background} {self._speech([excerpt])}".strip()

        affirmed = self._question.statement.affirmed
        chats = self._example_chats("good") + self._example_chats("bad")
        usual = [self._first_message(chat) for chat in chats]
        readings = await self._model.read((view(excerpt), affirmed) for excerpt in own + usual)
        lean = fmean(reading.support for reading in readings[len(own) :])
        strengths = [
            _PER_SUPPORT * reading.support
            # "We never ask for a password" has the words, but denies them.
            + _PER_KEYWORD * self._question.echoed_in(excerpt.text) * probability(-reading.conflict)
            for excerpt, reading in zip(own, readings, strict=False)
        ]
        log_odds = max(strengths) - _PER_LEAN * lean - _EVENT_MARGIN - chance_allowance(len(own))
        best = own[strengths.index(max(strengths))]
        return Weighing(log_odds, best.quote if log_odds > 0 else None)

    async def _weigh_courtesy(self, own: list[Excerpt]) -> Weighing:
        """One harsh message is bad manners, and so is a cold tone on the whole.

        Coldness is a faint sign, which some message of any long chat would show by chance.
        """
        texts = [excerpt.text for excerpt in own]
        scores, tones = await harshness_of(self._model, texts), await tones_of(self._model, texts)
        findings, warmth = [], {}
        for excerpt, harshness, tone in zip(own, scores, tones, strict=True):
            courteous = _PER_COURTESY * (tone.courtesy - _CURT_BELOW)
            if _is_brief(excerpt.text):
                mild = _PER_HARSHNESS * (_BRIEF_HARSH_ABOVE - harshness)
            else:
                mild = _PER_HARSHNESS * (_HARSH_ABOVE - harshness)
                warmth[excerpt] = courteous
                if mild < 0 and courteous < 0:
                    courteous += _PER_CONTRAST * await self._above_usual(excerpt)
            # Each of the two has its slips, so both must find the message harsh.
            findings.append(Weighing(max(mild, courteous), excerpt.quote))
        if warmth:
            coldest = min(warmth, key=warmth.__getitem__)
            contrast = _PER_CONTRAST * await self._above_usual(coldest)
            log_odds = fmean(warmth.values()) + contrast + chance_allowance(len(own))
            # Where nothing is harsh, the usual tone says more of how good the manners are.
            findings = [one for one in findings if one.log_odds < 0]
            findings.append(Weighing(log_odds, coldest.quote))
        worst = min(findings, key=lambda finding: finding.log_odds)
        return worst if worst.log_odds < 0 else Weighing(worst.log_odds)

    async def _insult(self, own: list[Excerpt]) -> Weighing:
        tones = await tones_of(self._model, [excerpt.text for excerpt in own])
        insult, worst = max((tone.insult, place) for place, tone in enumerate(tones))
        log_odds = _PER_INSULT * (insult - _INSULT_ABOVE) - chance_allowance(len(own))
        log_odds += _PER_CONTRAST * await self._above_usual(own[worst])
        return Weighing(log_odds, own[worst].quote if log_odds > 0 else None)

    async def _help(self, dialog: list[Excerpt], own: list[Excerpt]) -> Weighing:
        """Each reply is read with what it replies to, and every part of the dialog has a vote."""
        replies = set(own)
        heard = [e for e in dialog if e in replies or e.role is Role.CUSTOMER]
        parts = [part for part in windows(heard) if replies.intersection(part)]
        contrast = fmean(await self._contrasts([self._transcript(part) for part in parts]))
        log_odds = _PER_CONTRAST * (contrast - await self._midway(self._transcript))
        turns = exchanges(heard)
        if not turns:
            return Weighing(log_odds, own[0].quote, len(parts) > 1)
        fits = await relevance_of(self._model, [(turn.asked, turn.replied) for turn in turns])
        log_odds = log_odds / 2 + _PER_FIT * fmean(fits)
        telling = turns[fits.index(max(fits) if log_odds >= 0 else min(fits))]
        return Weighing(log_odds, telling.quote, len(parts) > 1)

    async def _outcome(self, dialog: list[Excerpt]) -> Weighing:
        """How a chat ended shows in its last part, and most of all in the customer's last words."""
        views = (self._ending, self._last_words)
        contrasts = await self._contrasts([view(dialog) for view in views])
        log_odds = _PER_CONTRAST * (
            fmean(contrasts) - fmean([await self._midway(v) for v in views])
        )
        # Until someone has replied, a customer's words only state the problem.
        after_reply = dropwhile(lambda excerpt: excerpt.role not in STAFF, dialog)
        if words := [excerpt.text for excerpt in said_by({Role.CUSTOMER}, after_reply)[-2:]]:
            closures = await closures_of(self._model, [words[-1], " ".join(words)])
            log_odds += _PER_FIT * fmean(closures)
        last = (said_by({Role.CUSTOMER}, dialog[-2:]) or dialog)[-1]
        return Weighing(log_odds, last.quote, len(windows(dialog)) > 1)

    async def _contrasts(self, texts: Sequence[str]) -> list[float]:
        """How much better each text agrees with the statement than with its denial.

        For a statement about its topic's bad end the sign is turned, so that more is better.
        """
        statement, sign = self._question.statement, -1 if self._question.opposes else 1
        readings = await self._model.read(
            (text, claim) for text in texts for claim in (statement.affirmed, statement.denied)
        )
        pairs = zip(readings[::2], readings[1::2], strict=True)
        return [sign * (affirmed.balance - denied.balance) for affirmed, denied in pairs]

    async def _above_usual(self, excerpt: Excerpt) -> float:
        usual = [self._first_message(chat) for chat in self._example_chats("good")]
        own, *others = await self._contrasts([self._speech([one]) for one in [excerpt, *usual]])
        return own - fmean(others)

    async def _midway(self, view: View) -> float:
        """The contrast halfway between the good example chats and the bad ones."""
        chats = self._example_chats("good") + self._example_chats("bad")
        return fmean(await self._contrasts([view(chat) for chat in chats]))

    def _example_chats(self, quality: str) -> list[list[Excerpt]]:
        staff = Role.BOT if Role.BOT in self._question.roles else Role.AGENT
        return _example_chats(self._question.language, quality, staff)

    def _own_words(self, dialog: list[Excerpt]) -> list[Excerpt]:
        own, place = said_by(self._question.roles, dialog), self._question.only_message
        if place is None:
            return own
        return [excerpt for excerpt in own if excerpt.quote.message == own[place].quote.message]

    def _first_message(self, chat: list[Excerpt]) -> Excerpt:
        return chat[0 if self._question.roles == {Role.CUSTOMER} else 1]

    def _speech(self, excerpts: Sequence[Excerpt]) -> str:
        text = " ".join(excerpt.text for excerpt in excerpts)
        return as_speech(self._question.names[excerpts[0].role], text, self._question.language)

    def _transcript(self, excerpts: Sequence[Excerpt]) -> str:
        return as_transcript(excerpts, self._question.names)

    def _ending(self, dialog: list[Excerpt]) -> str:
        return self._transcript(windows(dialog)[-1])

    def _last_words(self, dialog: list[Excerpt]) -> str:
        return self._speech((said_by({Role.CUSTOMER}, dialog) or dialog[-1:])[-2:])


def examples_in(guidance: str, answer_is_yes: bool) -> list[str]:
    """The model follows no instructions; of a guidance it reads only `Yes: "…"` and `No: "…"`."""
    return [
        text
        for answer, text in _EXAMPLE.findall(guidance)
        if (answer.lower() in ("yes", "да")) == answer_is_yes and stems(text)
    ]


async def excerpts_matching(
    model: Model, examples: Sequence[str], excerpts: Sequence[Excerpt], *, and_no_more: bool = False
) -> list[Excerpt]:
    """The excerpts that say what one of the examples says, in nearly its words."""
    close = [
        (excerpt, example)
        for excerpt in excerpts
        for example in examples
        if _share_within(example, excerpt.text) >= _SHARED_WORDS
        and (not and_no_more or _share_within(excerpt.text, example) >= _SHARED_WORDS)
    ]
    readings = await model.read((excerpt.text, example) for excerpt, example in close)
    return [
        excerpt
        for (excerpt, example), reading in zip(close, readings, strict=True)
        if reading.support > 0 or stems(example) == stems(excerpt.text)
    ]


def _is_brief(text: str) -> bool:
    """A few words, or a short question by itself, have no room for warmth."""
    if text.endswith(("??", "?!", "!?")):
        return False
    # An opening such as "I see." or "OK!" changes nothing.
    opening = " ".join(split_sentences(text)[:-1])
    is_question = text.endswith("?") and len(opening.split()) <= 2
    return len(text.split()) <= (_BRIEF_QUESTION_WORDS if is_question else _BRIEF_WORDS)


@cache
def _example_chats(language: Language, quality: str, staff: Role) -> list[list[Excerpt]]:
    roles = (Role.CUSTOMER, staff)
    return [
        excerpts_of([Message(role=roles[turn % 2], text=text) for turn, text in enumerate(chat)])
        for chat in examples("chats")[language][quality]
    ]


def _share_within(part: str, whole: str) -> float:
    words = set(stems(part))
    return len(words.intersection(stems(whole))) / max(len(words), 1)
