"""The language model's reading of one chat, whole or in parts, for all its questions."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from core.domain.checklists import Wording
from core.domain.connections import BUILTIN
from core.domain.declining import why_declined
from core.domain.declining.cues import need_of
from core.domain.dialogs import Role
from core.domain.verdicts import Fault
from core.judges.builtin.questions import ParsedQuestion, Topic
from core.judges.local import prompt
from core.judges.local.engine import Engine
from core.judges.local.lean import DEFAULT_LEAN, Lean, lean_on, yes_against_no
from core.judges.local.prompt import Asking, Line
from core.judges.protocol import Case, NotJudgedError

Part = tuple[Line, ...]

# It could take more, but it overlooks things in a long text, and each token gets slower.
_PART_TOKENS = 2500
_LINES_SHARED = 2


@dataclass(frozen=True)
class Finding:
    """`log_odds` are of the wording's yes, and `part` is the one that decided."""

    log_odds: float
    part: Part
    in_parts: bool


class Reading:
    def __init__(self, engine: Engine, case: Case, lean: Lean) -> None:
        self.case = case
        self._engine, self._lean = engine, lean
        self._parts: dict[bool, list[Part]] = {}
        self._odds: dict[tuple[Part, Asking], float] = {}

    def asking_for(self, wording: Wording, question: ParsedQuestion | None) -> Asking:
        of_ending = question is not None and question.topic is Topic.OUTCOME
        reference = self.reference_for(wording)[0]
        return prompt.main_asking(wording, self.case.messages, reference, of_ending=of_ending)

    def conditions_of(self, wording: Wording) -> list[tuple[str, Asking]]:
        return prompt.conditions_of(wording, self.reference_for(wording)[0])

    def reference_for(self, wording: Wording) -> tuple[str, bool]:
        """What it is shown of the reference, and whether that is only some passages."""
        if not wording.sees_reference:
            return "", False
        about = " ".join([wording.question, *(message.text for message in self.case.messages)])
        return prompt.reference_block(self.case.reference, about)

    async def parts_for(self, wording: Wording) -> list[Part]:
        """Authors and times would double the reading, so only questions that need them get them."""
        needs = {need_of(wording.question), need_of(wording.applies_when)}
        with_details = bool(needs & {Fault.NEEDS_TIMES, Fault.NEEDS_AUTHORS})
        if Fault.NEEDS_TIMES in needs and not any(message.time for message in self.case.messages):
            raise NotJudgedError(Fault.NO_TIMES)
        if with_details not in self._parts:
            lines = prompt.lines_of(self.case.messages, with_details=with_details)
            self._parts[with_details] = await self._in_parts(lines)
        return self._parts[with_details]

    async def read_ahead(self, askings: Sequence[tuple[Wording, Asking]]) -> None:
        """Part by part, since question by question a long chat would be read again for each."""
        by_part: dict[Part, list[Asking]] = {}
        for wording, asking in askings:
            # Its own call will say what is wrong with it.
            with suppress(NotJudgedError):
                for part in await self.parts_for(wording):
                    by_part.setdefault(part, []).append(asking)
        for part, of_part in by_part.items():
            for asking in of_part:
                with suppress(NotJudgedError):
                    await self._log_odds(part, asking)

    async def holds(self, wording: Wording, condition: Asking) -> float:
        """Log-odds. One part in which the question applies is enough."""
        odds = [await self._log_odds(part, condition) for part in await self.parts_for(wording)]
        return max(self._lean.corrected(one, condition) for one in odds)

    async def lean_for(self, wording: Wording, question: ParsedQuestion) -> Lean:
        """The example chats say nothing of a question that compares, or that needs a reference."""
        if (
            self._lean is not DEFAULT_LEAN
            or wording.sees_reference
            or why_declined(BUILTIN, wording)
        ):
            return self._lean
        has_bot = any(message.role is Role.BOT for message in self.case.messages)
        staff = Role.BOT if has_bot else Role.AGENT
        return await lean_on(self._engine, self.asking_for(wording, question), question, staff)

    async def find(self, wording: Wording, question: ParsedQuestion) -> Finding:
        parts, asking = await self.parts_for(wording), self.asking_for(wording, question)
        place = -1 if question.topic is Topic.OUTCOME else question.only_message
        deciding = parts if place is None else [parts[place]]
        lean = await self.lean_for(wording, question)
        odds = {p: lean.corrected(await self._log_odds(p, asking), asking) for p in deciding}
        choose = max if one_message_shows_yes(question) and not wording.check_facts else min
        part = choose(odds, key=odds.__getitem__)
        return Finding(odds[part], part, len(parts) > 1)

    async def _log_odds(self, part: Part, asking: Asking) -> float:
        if (part, asking) not in self._odds:
            words = await self._engine.first_words(prompt.turns_for(part, asking), asking.opening)
            self._odds[part, asking] = yes_against_no(words)
        return self._odds[part, asking]

    async def _in_parts(self, lines: list[Line]) -> list[Part]:
        """Counted from the end, so that the part which shows how the chat ended is a full one."""
        free = await self._engine.context_tokens() - prompt.PREAMBLE_TOKENS
        room = min(_PART_TOKENS, free // 2)
        if len(await self._engine.tokens("\n".join(line.text for line in lines))) <= room:
            return [tuple(lines)]
        sizes = {line: len(await self._engine.tokens(line.text)) + 1 for line in lines}
        parts: list[list[Line]] = [[]]
        used = 0
        for line in reversed(lines):
            if parts[-1] and used + sizes[line] > room:
                # A reply is read with what it replies to, and the other way round.
                shared = parts[-1][:_LINES_SHARED]
                used = sum(sizes[one] for one in shared)
                parts.append(shared if used <= room // 4 else [])
                used = used if parts[-1] else 0
            parts[-1].insert(0, line)
            used += sizes[line]
        return [tuple(part) for part in reversed(parts)]


def one_message_shows_yes(question: ParsedQuestion) -> bool:
    """One message can show an event or a fault; it cannot show that there was none."""
    is_turned = question.statement.reversed != question.opposes
    return (question.topic in (Topic.EVENT, Topic.INSULT)) != is_turned
