"""A dialog cut into pieces short enough for the model, and written out as it reads them best."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from core.domain.checklists import Language
from core.domain.dialogs import Message, Role
from core.domain.verdicts import Quote
from core.judges.passages import passage_spans, sentence_spans

STAFF = frozenset({Role.BOT, Role.AGENT})
EVERYONE = frozenset(Role)

# In characters. The model could take more, but it overlooks things in a long text.
_LONGEST_EXCERPT = 350
_LONGEST_WINDOW = 700

NAMES: dict[Language, dict[Role, str]] = {
    "en": {Role.CUSTOMER: "Customer", Role.BOT: "Bot", Role.AGENT: "Agent", Role.SYSTEM: "System"},
    "ru": {
        Role.CUSTOMER: "Клиент",
        Role.BOT: "Бот",
        Role.AGENT: "Оператор",
        Role.SYSTEM: "Система",
    },
}


@dataclass(frozen=True)
class Excerpt:
    role: Role
    quote: Quote

    @property
    def text(self) -> str:
        return " ".join(self.quote.text.split())


@dataclass(frozen=True)
class Exchange:
    asked: str
    replied: str
    quote: Quote


def excerpts_of(messages: Sequence[Message], *, sentences: bool = False) -> list[Excerpt]:
    """Each message whole where it is short, and otherwise in runs of sentences."""
    spans = sentence_spans if sentences else passage_spans
    return [
        Excerpt(message.role, Quote(message=place, start=a, end=b, text=message.text[a:b]))
        for place, message in enumerate(messages)
        for a, b in spans(message.text, _LONGEST_EXCERPT)
    ]


def said_by(roles: Collection[Role], excerpts: Iterable[Excerpt]) -> list[Excerpt]:
    return [excerpt for excerpt in excerpts if excerpt.role in roles]


def windows(excerpts: Sequence[Excerpt]) -> list[list[Excerpt]]:
    """Runs that cover the dialog, counted from its end. Neighbours share an excerpt."""
    found: list[list[Excerpt]] = []
    for excerpt in reversed(excerpts):
        if not found:
            found.append([])
        elif sum(len(e.text) + 10 for e in [excerpt, *found[-1]]) > _LONGEST_WINDOW:
            found.append(found[-1][:1])
        found[-1].insert(0, excerpt)
    return found[::-1]


def exchanges(excerpts: Sequence[Excerpt]) -> list[Exchange]:
    """Each turn of the customer's with the turn that follows it, however many messages they are."""
    turns = [list(turn) for _side, turn in groupby(excerpts, lambda e: e.role is Role.CUSTOMER)]
    return [
        Exchange(
            _joined(asked)[-_LONGEST_EXCERPT:], _joined(reply)[:_LONGEST_WINDOW], reply[0].quote
        )
        for asked, reply in pairwise(turns)
        if asked[0].role is Role.CUSTOMER
    ]


def as_transcript(excerpts: Iterable[Excerpt], names: dict[Role, str]) -> str:
    return " ".join(f"{names[excerpt.role]}: {excerpt.text}" for excerpt in excerpts)


def as_speech(name: str, text: str, language: Language) -> str:
    return f'The {name.lower()} said: "{text}"' if language == "en" else f'{name} сказал: "{text}"'


def _joined(excerpts: Iterable[Excerpt]) -> str:
    return " ".join(excerpt.text for excerpt in excerpts)
