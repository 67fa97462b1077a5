"""The local judge: each question goes to the language model, to entailment, or to both."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from statistics import fmean

from core.domain.checklists import Answer, Wording
from core.domain.local_judges import LOCAL
from core.domain.verdicts import Remark, Usage, Verdict
from core.judges.builtin.judge import BuiltinJudge
from core.judges.builtin.model import probability
from core.judges.builtin.questions import ParsedQuestion, Topic
from core.judges.local import prompt
from core.judges.local.computer import Pace, pace_of
from core.judges.local.engine import Engine
from core.judges.local.lean import DEFAULT_LEAN, Lean
from core.judges.local.models import find_model
from core.judges.local.reading import Reading, one_message_shows_yes
from core.judges.local.reasons import write_reason
from core.judges.local.routing import Reader, reader_for
from core.judges.protocol import Case, Estimate, NotJudgedError, Reply
from core.judges.tokens import count_tokens
from core.translations import _, using_language
from core.translations.formats import percent

_REMARKS = {
    Reader.LANGUAGE_MODEL: Remark.BY_LANGUAGE_MODEL,
    Reader.ENTAILMENT: Remark.BY_ENTAILMENT,
}
_SUREST = 1 - 1e-6
# For the estimate, in tokens; and the share of verdicts that fail, and so get a reason.
_AROUND_A_QUESTION, _ASKING_WHY, _IN_A_REASON = 5, 35, 35
_USUALLY_FAILING = 0.25


class LocalJudge:
    """Belongs to one event loop from its first request until `aclose`."""

    # One call keeps every core busy, and a dialog's questions must follow one another.
    capacity = 1

    def __init__(self, name: str = LOCAL) -> None:
        self.model = model = find_model(name)
        self.name = model.judge
        self.prompt_version = f"{prompt.PROMPT_VERSION}+{BuiltinJudge.prompt_version}"
        if model.version and not model.is_default:
            self.prompt_version += f"+{model.version[:12]}"
        self.engine = Engine(model, prompt.preamble())
        self._builtin = BuiltinJudge()
        self._reading: Reading | None = None
        self._questions: dict[tuple[Wording, bool], ParsedQuestion] = {}

    def warms_cache(self, case: Case) -> bool:
        return False

    def estimate(self, case: Case, wordings: Sequence[Wording]) -> Estimate:
        """It is free. The first of a dialog's questions pays for reading it."""
        reading, read, written, seconds = self._reading_of(case), 0.0, 0.0, 0.0
        planned = case.planned or wordings
        first = next((w for w in planned if _askings(reading, w)), None)
        for wording in wordings:
            askings = _askings(reading, wording)
            read += sum(count_tokens(asking.question) + _AROUND_A_QUESTION for asking in askings)
            read += count_tokens(askings[0].reference) if askings else 0
            if wording == first:
                read += sum(count_tokens(line.text) + 1 for line in prompt.lines_of(case.messages))
            if reader_for(wording) is Reader.ENTAILMENT:
                seconds += self._builtin.estimate(case, [wording]).seconds / self._builtin.capacity
            elif case.failing:
                read += _USUALLY_FAILING * _ASKING_WHY
                written += _USUALLY_FAILING * _IN_A_REASON
        return Estimate(Usage(), seconds + read * self._pace.reading + written * self._pace.writing)

    async def answer(self, case: Case, wordings: Sequence[Wording]) -> Reply:
        return Reply(tuple([await self._answer(case, wording) for wording in wordings]), Usage())

    async def explain(self, case: Case, wording: Wording, verdict: Verdict) -> Verdict:
        """The same verdict, with the reason and the quote that it lacked."""
        reading, question = self._reading_of(case), await self._question(case, wording)
        parts, is_yes = await reading.parts_for(wording), verdict.answer is Answer.YES
        reason, quote = await write_reason(
            self.engine,
            case.messages,
            wording,
            (await reading.find(wording, question)).part if parts[1:] else parts[0],
            reading.asking_for(wording, question),
            is_yes=is_yes,
            needs_quote=question.topic is Topic.OUTCOME
            or is_yes == one_message_shows_yes(question),
        )
        remarks = tuple(one for one in verdict.remarks if one is not Remark.REASON_NOT_WRITTEN)
        return verdict.model_copy(update={"reason": reason, "quote": quote, "remarks": remarks})

    async def aclose(self) -> None:
        """The engine's process ends by itself soon after, unless something else is using it."""
        await self.engine.aclose()

    @cached_property
    def _pace(self) -> Pace:
        return pace_of(self.model)

    async def _answer(self, case: Case, wording: Wording) -> Verdict:
        reading = self._reading_of(case)
        # Before the chat, which the engine would have to put aside for the example chats.
        for one in case.planned:
            with suppress(NotJudgedError):
                await reading.lean_for(one, await self._question(case, one))
        if await self._askings_in(reading, [wording]) and (await reading.parts_for(wording))[1:]:
            await reading.read_ahead(await self._askings_in(reading, case.planned))
        with using_language(wording.language):
            verdict = await self._unless_it_applies(reading, wording) or await self._yes_or_no(
                reading, wording
            )
        if (
            Remark.REASON_NOT_WRITTEN in verdict.remarks
            and (wording, verdict.answer) in case.failing
        ):
            # The answer stands without it, and opening the verdict will try again.
            with suppress(NotJudgedError):
                return await self.explain(case, wording, verdict)
        return verdict

    async def _askings_in(
        self, reading: Reading, wordings: Sequence[Wording]
    ) -> list[tuple[Wording, prompt.Asking]]:
        questions = {one: await self._question(reading.case, one) for one in wordings}
        return [
            (wording, asking)
            for wording, question in questions.items()
            for asking in _askings(reading, wording, question)
        ]

    async def _unless_it_applies(self, reading: Reading, wording: Wording) -> Verdict | None:
        for words, condition in reading.conditions_of(wording):
            if (chance := probability(await reading.holds(wording, condition))) < 0.5:
                reason = _(
                    "The question does not apply, going by “{condition}” (chance that it does: "
                    "{chance})."
                )
                return Verdict(
                    answer=Answer.NOT_APPLICABLE,
                    reason=reason.format(condition=words.rstrip("."), chance=percent(chance)),
                    remarks=(Remark.BY_LANGUAGE_MODEL,),
                    model_version=self.model.title,
                )
        return None

    async def _yes_or_no(self, reading: Reading, wording: Wording) -> Verdict:
        question = await self._question(reading.case, wording)
        reader, log_odds = reader_for(wording, question), []
        remarks, versions = [_REMARKS[one] for one in reader], [self.model.title]
        if Reader.ENTAILMENT in reader:
            quick = await self._builtin.answer_as_applying(reading.case, wording)
            if reader is Reader.ENTAILMENT:
                return quick.model_copy(update={"remarks": (*remarks, *quick.remarks)})
            log_odds.append(_log_odds(quick.probability or 0))
            versions.append(quick.model_version)
        finding = await reading.find(wording, question)
        chance = probability(fmean([finding.log_odds, *log_odds]))
        remarks += [Remark.JUDGED_IN_PARTS] if finding.in_parts else []
        remarks += [Remark.PASSAGES_ONLY] if reading.reference_for(wording)[1] else []
        return Verdict(
            answer=Answer.YES if chance >= 0.5 else Answer.NO,
            reason=_("Chance of “yes”: {chance}.").format(chance=percent(chance)),
            probability=chance,
            remarks=(*remarks, Remark.REASON_NOT_WRITTEN),
            model_version=", ".join(versions),
        )

    def _reading_of(self, case: Case) -> Reading:
        if self._reading is None or self._reading.case != case:
            lean = DEFAULT_LEAN if self.model.is_default else Lean()
            self._reading = Reading(self.engine, case, lean)
        return self._reading

    async def _question(self, case: Case, wording: Wording) -> ParsedQuestion:
        key = wording, wording.uses_reference and not case.reference.is_empty
        if key not in self._questions:
            self._questions[key] = await self._builtin.sort_of(*key)
        return self._questions[key]


def _askings(
    reading: Reading, wording: Wording, question: ParsedQuestion | None = None
) -> list[prompt.Asking]:
    """All that the language model may be asked for one wording."""
    is_asked = Reader.LANGUAGE_MODEL in reader_for(wording, question)
    own = [reading.asking_for(wording, question)] if is_asked else []
    return [asking for _words, asking in reading.conditions_of(wording)] + own


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - _SUREST), _SUREST)
    return math.log(chance / (1 - chance))
