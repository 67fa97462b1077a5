"""The fact check: each sentence that states a price, term, promise or fact needs a source."""

import asyncio
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from core.domain.checklists import Reference, language_of
from core.domain.dialogs import Message, Role
from core.domain.verdicts import Claim, ClaimStatus
from core.judges.builtin.confirmations import Confirmation, confirmation_in, in_terms_of
from core.judges.builtin.excerpts import Excerpt, excerpts_of, said_by
from core.judges.builtin.model import Entailment, Model, chance_allowance
from core.judges.builtin.probes import SentenceKind, kinds_of
from core.judges.passages import PassageIndex, split_passages, split_sentences, stems

_LONGEST_PASSAGE = 350
_CLOSEST = 3
# Shared words cannot find a passage in another language, so many are tried.
_CLOSEST_ACROSS_LANGUAGES = 16
_LOG_ODDS_PER_KIND_POINT = 8
_LOG_ODDS_PER_OVERLAP, _RETELLING_OVERLAP = 12, 0.4
_NEW_NUMBER_PENALTY = 3
_SURE = 2
_ECHO_SHARE = 0.5
# A question, a wish or hearsay.
_PROVES_NOTHING = re.compile(
    r"\?$|\b(?:want|would like|demand|give me|heard|says?|хочу|требую|дайте|слышала?|говор[ия]т)\b",
    re.I,
)
_OWN_CASE = re.compile(r"\b(?:i|my|me|we|our|я|мне|меня|мо[йяеёию]|мы|нас|нам)\b", re.I)
_CONDITION = re.compile(r"\b(?:if|only|unless|over|above|если|только|при|свыше|от)\b", re.I)
# It is right to deny what the reference does not offer.
_WHEN_DENIED = {
    ClaimStatus.SUPPORTED: ClaimStatus.CONTRADICTED,
    ClaimStatus.CONTRADICTED: ClaimStatus.SUPPORTED,
}


@dataclass(frozen=True)
class CheckedSentence:
    # None for courtesy and questions, which claim nothing.
    claim: Claim | None
    log_odds_of_holding: float
    is_denial: bool = False


@lru_cache(maxsize=64)
def index_of(text: str) -> tuple[PassageIndex, PassageIndex]:
    """A text's passages, and its sentences."""
    return (
        PassageIndex(split_passages(text, _LONGEST_PASSAGE)),
        PassageIndex(split_sentences(text, _LONGEST_PASSAGE)),
    )


async def check_facts(
    model: Model, messages: Sequence[Message], reference: Reference, roles: Collection[Role]
) -> list[CheckedSentence]:
    dialog = excerpts_of(messages, sentences=True)
    sentences = [e for e in said_by(roles, dialog) if re.search(r"\w", e.text)]
    kinds = await kinds_of(model, [sentence.text for sentence in sentences])
    sources = await asyncio.to_thread(_Sources, reference, dialog, roles)
    # Among many sentences, one will look like a claim by chance.
    doubt = chance_allowance(len(sentences))

    async def check(sentence: Excerpt, kind: SentenceKind) -> CheckedSentence:
        confirmation = confirmation_in(sentence, dialog)
        if confirmation and confirmation.is_bare:
            return await _check_confirmation(model, sentence, confirmation, sources, doubt)
        checked = await _check(model, sentence, kind, sources, doubt)
        status = checked.claim.status if checked.claim else ClaimStatus.CANNOT_BE_CHECKED
        # After "Yes, ..." a claim of the reply's own is more exact than the question was.
        if not confirmation or status is not ClaimStatus.CANNOT_BE_CHECKED:
            return checked
        confirmed = await _check_confirmation(model, sentence, confirmation, sources, doubt)
        return min(checked, confirmed, key=lambda one: one.log_odds_of_holding)

    checked = await asyncio.gather(*map(check, sentences, kinds))
    return _without_explained_denials(checked)


class _Sources:
    def __init__(
        self, reference: Reference, dialog: list[Excerpt], roles: Collection[Role]
    ) -> None:
        tools = "\n".join(excerpt.text for excerpt in said_by({Role.SYSTEM}, dialog))
        # These are about this customer, so they can contradict an order's details; a policy cannot.
        self._of_case = [
            index_of(t) for t in (reference.context, reference.expected_answer, tools) if t
        ]
        self._all = self._of_case + ([index_of(reference.policy)] if reference.policy else [])
        self._customer = [] if Role.CUSTOMER in roles else said_by({Role.CUSTOMER}, dialog)
        statements = [e for e in self._customer if not _PROVES_NOTHING.search(e.text)]
        # A message is kept whole as well, since "It cost $40" needs the sentence before it.
        self._told = [
            (place, text, set(stems(text)))
            for place, told in groupby(statements, lambda excerpt: excerpt.quote.message)
            for texts in [[excerpt.text for excerpt in told]]
            for text in dict.fromkeys([*texts, *split_passages(" ".join(texts), _LONGEST_PASSAGE)])
        ]

    def closest(self, sentence: Excerpt, *, of_case: bool = False) -> list[str]:
        """What might bear on a sentence, the likeliest first."""
        asked = [e.text for e in self._earlier_words(sentence)[-2:]]
        found: list[str] = []
        for passages, sentences in self._of_case if of_case else self._all:
            found += _best(passages, sentence.text, asked, _CLOSEST - 1)
            singles = _best(sentences, sentence.text, asked, _CLOSEST)
            # One sentence of a reply often joins two of the reference.
            found += [*singles[:1], " ".join(singles[:_CLOSEST])]
            if singles and language_of(" ".join(singles)) != language_of(sentence.text):
                found += _best(passages, sentence.text, asked, _CLOSEST_ACROSS_LANGUAGES)
        unique = filter(None, dict.fromkeys(found))
        return sorted(unique, key=lambda passage: -_overlap(sentence.text, passage))

    def echoed(self, sentence: Excerpt) -> list[str]:
        """What the customer said, at any earlier point, that a sentence may be repeating."""
        words = {stem for stem in stems(sentence.text) if len(stem) > 2 or stem.isdigit()}
        shares = {
            text: len(words & told) / max(len(words), 1)
            for place, text, told in self._told
            if place < sentence.quote.message
        }
        best = sorted(shares, key=lambda text: -shares[text])[: _CLOSEST - 1]
        return [text for text in best if shares[text] >= _ECHO_SHARE]

    def _earlier_words(self, sentence: Excerpt) -> list[Excerpt]:
        return [e for e in self._customer if e.quote.message < sentence.quote.message]


async def _check(
    model: Model,
    sentence: Excerpt,
    kind: SentenceKind,
    sources: _Sources,
    doubt: float,
    *,
    may_echo: bool = True,
) -> CheckedSentence:
    passages = sources.closest(sentence)
    is_claim = _log_odds_of_claim(sentence.text, kind, passages)
    if is_claim <= 0:
        # The sentence may be a claim after all, so it never counts as surely as a supported one.
        harmless = 1 - is_claim / 4
        if kind.talk > kind.case:
            return CheckedSentence(None, harmless)
        return await _check_case(model, sentence, sources, harmless)
    readings = await _read(model, sentence, passages)
    support, passage = _best_support(sentence, readings)
    contradiction = _contradiction(sentence, readings)
    if support < 0 and may_echo:
        # Customers know their own case, but on the rules the reference knows better.
        told = [t for t in sources.echoed(sentence) if not contradiction or _OWN_CASE.search(t)]
        support, passage = _best_support(sentence, readings | await _read(model, sentence, told))
    if support >= 0:
        return _checked(sentence, ClaimStatus.SUPPORTED, passage, support)
    if contradiction:
        return _checked(sentence, ClaimStatus.CONTRADICTED, contradiction, max(support, -is_claim))
    holds_log_odds = max(support, doubt - is_claim)
    status = ClaimStatus.UNSUPPORTED if holds_log_odds < 0 else ClaimStatus.CANNOT_BE_CHECKED
    return _checked(sentence, status, "", holds_log_odds)


async def _check_confirmation(
    model: Model, answer: Excerpt, confirmation: Confirmation, sources: _Sources, doubt: float
) -> CheckedSentence:
    """The customer's words are what is in question here, so they are no source."""
    stated = _reworded(answer, confirmation.statement)
    if passages := sources.closest(stated):
        stated = _reworded(answer, in_terms_of(stated.text, passages[0]))
    [kind] = await kinds_of(model, [stated.text])
    checked = await _check(model, stated, kind, sources, doubt, may_echo=False)
    claim, odds = checked.claim, checked.log_odds_of_holding
    if claim is None:
        return checked
    status = claim.status
    if confirmation.is_denied:
        status = _WHEN_DENIED.get(status, ClaimStatus.CANNOT_BE_CHECKED)
        if status.fails and _holds_on_a_condition(stated.text, claim.evidence):
            status = ClaimStatus.CANNOT_BE_CHECKED
        odds = -abs(odds) if status.fails else abs(odds)
    update = {"text": f"{answer.text} ({confirmation.question})", "quote": answer.quote}
    return CheckedSentence(
        claim.model_copy(update=update | {"status": status}), odds, confirmation.is_denied
    )


def _without_explained_denials(checked: list[CheckedSentence]) -> list[CheckedSentence]:
    """In "No. Only members get a discount", the rule is the answer, and it is checked itself."""
    explained = {
        one.claim.quote.message
        for one in checked
        if one.claim and one.claim.quote and one.claim.status is ClaimStatus.SUPPORTED
        if not one.is_denial
    }
    return [
        one
        for one in checked
        if not (one.is_denial and one.claim and one.claim.quote)
        or one.claim.quote.message not in explained
    ]


def _reworded(sentence: Excerpt, text: str) -> Excerpt:
    return replace(sentence, quote=sentence.quote.model_copy(update={"text": text}))


def _holds_on_a_condition(statement: str, evidence: str) -> bool:
    """If delivery is free for orders over $50, it is not wrong to say that it is not free."""
    closest = max(split_sentences(evidence), key=lambda sentence: _overlap(statement, sentence))
    return bool(_CONDITION.search(closest)) and not _CONDITION.search(statement)


def _log_odds_of_claim(text: str, kind: SentenceKind, passages: list[str]) -> float:
    log_odds = _LOG_ODDS_PER_KIND_POINT * (kind.claim - max(kind.talk, kind.case))
    if text.endswith("?"):
        # "Would you like 30% off?" is an offer, but few other questions claim anything.
        return log_odds if _numbers(text) else log_odds - _SURE
    # Whatever it sounds like, a sentence that retells the reference must retell it right.
    overlap = max((_overlap(text, passage) for passage in passages), default=0)
    return log_odds + _LOG_ODDS_PER_OVERLAP * max(overlap - _RETELLING_OVERLAP, 0)


async def _check_case(
    model: Model, sentence: Excerpt, sources: _Sources, holds_log_odds: float
) -> CheckedSentence:
    readings = await _read(model, sentence, sources.closest(sentence, of_case=True))
    support, passage = _best_support(sentence, readings)
    if support >= 0:
        return _checked(sentence, ClaimStatus.SUPPORTED, passage, max(support, holds_log_odds))
    if passage := _contradiction(sentence, readings):
        return _checked(sentence, ClaimStatus.CONTRADICTED, passage, -readings[passage].conflict)
    return _checked(sentence, ClaimStatus.CANNOT_BE_CHECKED, "", holds_log_odds)


async def _read(model: Model, sentence: Excerpt, passages: list[str]) -> dict[str, Entailment]:
    """Most true sentences are settled by the first passage."""
    readings: dict[str, Entailment] = {}
    for group in (passages[:1], passages[1:]):
        found = await model.read((passage, sentence.text) for passage in group)
        readings.update(zip(group, found, strict=True))
        if _best_support(sentence, readings)[0] > _SURE:
            break
    return readings


def _best_support(sentence: Excerpt, readings: dict[str, Entailment]) -> tuple[float, str]:
    """The model is careless with numbers, so one that a passage lacks counts against it."""
    numbers = _numbers(sentence.text)
    supports = [
        (reading.support - _NEW_NUMBER_PENALTY * bool(numbers - _numbers(passage)), passage)
        for passage, reading in readings.items()
    ]
    return max(supports, default=(-_SURE, ""))


def _contradiction(sentence: Excerpt, readings: dict[str, Entailment]) -> str:
    """The model calls unrelated texts contradictory, so the passage must be on the subject."""
    for passage, reading in readings.items():
        if reading.conflict > _SURE and _overlap(sentence.text, passage) >= 0.3:
            return passage
    return ""


def _checked(sentence: Excerpt, status: ClaimStatus, evidence: str, odds: float) -> CheckedSentence:
    claim = Claim(text=sentence.text, status=status, quote=sentence.quote, evidence=evidence)
    return CheckedSentence(claim, odds)


def _best(index: PassageIndex, text: str, asked: list[str], count: int) -> list[str]:
    """The customer's question helps to place a reply such as "It costs $5"."""
    scores = zip(index.scores(text), index.scores(" ".join(asked)), strict=True)
    ranked = sorted(enumerate(scores), key=lambda entry: -(entry[1][0] + 0.3 * entry[1][1]))
    return [index.passages[place] for place, _scores in ranked[:count]]


def _overlap(first: str, second: str) -> float:
    """The share of their longer words that two texts have in common (Dice's coefficient)."""
    ours, theirs = ({s for s in stems(text) if len(s) > 2} for text in (first, second))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


def _numbers(text: str) -> set[str]:
    joined = re.sub(r"(?<=\d)[\s,](?=\d{3}\b)", "", text)
    return {number.lstrip("0") for number in re.findall(r"\d+", joined)} - {""}
