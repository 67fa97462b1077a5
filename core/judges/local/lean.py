"""From the odds of a model's first word to the odds of being right."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from core.domain.dialogs import Message, Role
from core.domain.verdicts import Fault
from core.judges.builtin.probes import examples
from core.judges.builtin.questions import ParsedQuestion, Topic
from core.judges.local import prompt
from core.judges.local.engine import Engine
from core.judges.local.prompt import Asking
from core.judges.protocol import NotJudgedError

_YES, _NO = ("yes", "да"), ("no", "нет")
_EXAMPLE_CHATS = 2
# In log-odds: what most questions score on the example chats, and the range that is believed. A
# question that scores more may simply be true of them.
_USUAL, _LEAST, _MOST = -7, -9, -1
_SHARE_FOLLOWED = 0.4
# It calls a curt message polite, and a merely odd one an insult, by about this much.
_ON_TONE = 2.5


@dataclass(frozen=True)
class Lean:
    """`neutral` is the model's own log-odds of yes at which yes and no are equally likely."""

    neutral: float = 0
    scale: float = 1

    def corrected(self, log_odds: float, asking: Asking) -> float:
        return (log_odds - self.neutral) * self.scale * (-1 if asking.is_reversed else 1)


# The default model is too sure. docs/benchmarks.md says which items these constants were set on.
DEFAULT_LEAN = Lean(scale=0.7)

_on_examples: dict[tuple[Asking, Role, tuple[str, ...]], float] = {}


async def lean_on(engine: Engine, asking: Asking, question: ParsedQuestion, staff: Role) -> Lean:
    """The default model's, which differs by question, and shows on the example chats."""
    chats, neutral = examples("chats")[question.language], 0.0

    async def usual_on(some: Sequence[Sequence[str]]) -> float:
        return fmean([await _on_example(engine, asking, staff, tuple(chat)) for chat in some])

    if question.topic is Topic.EVENT:
        usual = await usual_on(chats["good"][:_EXAMPLE_CHATS])
        neutral = _SHARE_FOLLOWED * (min(max(usual, _LEAST), _MOST) - _USUAL)
    elif question.topic is Topic.OUTCOME:
        # Halfway between those that end well and badly, with the customer's word on it.
        neutral = await usual_on([chat for chat in chats["good"] + chats["bad"] if len(chat) % 2])
    elif question.topic in (Topic.MANNERS, Topic.INSULT):
        is_turned = question.opposes != (question.statement.reversed != asking.is_reversed)
        neutral = -_ON_TONE if is_turned else _ON_TONE
    return Lean(neutral, DEFAULT_LEAN.scale)


def yes_against_no(chances: dict[str, float]) -> float:
    yes, no = (sum(chances.get(word, 0) for word in words) for words in (_YES, _NO))
    if not (yes or no):
        raise NotJudgedError(Fault.UNREADABLE_REPLY)
    # A word that is not among the likely ones is at most as likely as the last of them.
    least = min(filter(None, chances.values()))
    return math.log((yes or least) / (no or least))


async def _on_example(engine: Engine, asking: Asking, staff: Role, chat: tuple[str, ...]) -> float:
    if (key := (asking, staff, chat)) not in _on_examples:
        roles = Role.CUSTOMER, staff
        messages = [Message(role=roles[turn % 2], text=text) for turn, text in enumerate(chat)]
        turns = prompt.turns_for(prompt.lines_of(messages), asking)
        _on_examples[key] = yes_against_no(await engine.first_words(turns, asking.opening))
    return _on_examples[key]
