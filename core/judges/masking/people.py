"""Decides which mentions are one person, and whose side that person is on."""

import re
from collections.abc import Set
from typing import NamedTuple, Self

from core.domain.dialogs import Role
from core.judges.masking.mentions import Mention
from core.judges.masking.vocabulary import COMPANY_WORDS, NEVER_NAMES, PARTICLES
from core.judges.masking.words import Word, look_up

# A mention is compared with this many namesakes at most, so that a long list stays quick.
_MOST_NAMESAKES = 8
_NO_PARTS = NEVER_NAMES | PARTICLES


class Person(NamedTuple):
    parts: tuple[Word, ...]
    # Known from an author, an introduction or a signature; never from how others address them.
    role: Role | None


class People:
    """A person is known by their place in the list."""

    def __init__(self) -> None:
        self._people: list[Person] = []
        self._by_key: dict[str, tuple[int, ...]] = {}
        self._decided: dict[object, int] = {}
        self._customer: int | None = None
        self._first_of_chat = 0

    def copy(self) -> Self:
        twin = type(self)()
        twin._people, twin._by_key = [*self._people], {**self._by_key}
        return twin

    def start_chat(self) -> None:
        self._decided, self._customer, self._first_of_chat = {}, None, len(self._people)

    @property
    def keys(self) -> Set[str]:
        return self._by_key.keys()

    def role_of(self, person: int) -> Role | None:
        return self._people[person].role

    def identify(self, mention: Mention, writer: Role | None) -> int:
        asked = (mention.parts, mention.own, mention.titled, writer)
        if asked not in self._decided:
            self._decided[asked] = self._identify(mention, writer)
        return self._decided[asked]

    def _identify(self, mention: Mention, writer: Role | None) -> int:
        role = writer if mention.own and writer is not Role.SYSTEM else None
        keys = [key for part in mention.parts for key in part.keys]
        namesakes = {place for key in keys for place in self._by_key.get(key, ())}
        fitting = [place for place in sorted(namesakes) if self._fits(place, mention, role)]

        def likelihood(place: int) -> tuple[int, bool, bool]:
            person = self._people[place]
            # People name others more often than themselves.
            is_likely = person.role is role if role else person.role not in (None, writer)
            shared = len(mention.parts) - len(_unmatched(mention.parts, person.parts))
            return shared, is_likely, place >= self._first_of_chat

        place = max(fitting, key=likelihood, default=None)
        if place is None and mention.titled and writer in (Role.AGENT, Role.BOT):
            place = self._customer_with_no_surname(mention)
        if place is None:
            place = len(self._people)
            self._people.append(Person((), role))
        person = self._people[place]
        parts = (*person.parts, *_unmatched(mention.parts, person.parts))
        self._people[place] = Person(parts, person.role or role)
        for key in (key for part in parts for key in part.keys):
            if place not in (known := self._by_key.get(key, ())):
                self._by_key[key] = (*known[: _MOST_NAMESAKES - 1], place)
        if role is Role.CUSTOMER and self._customer is None:
            self._customer = place
        return place

    def _fits(self, place: int, mention: Mention, role: Role | None) -> bool:
        """Ann Lee may be Ann, but neither Ann Ray nor Bob Lee."""
        person = self._people[place]
        new, old = _unmatched(mention.parts, person.parts), _unmatched(person.parts, mention.parts)
        if role and person.role not in (None, role):
            return False
        # A customer is not the namesake whom the policy mentions.
        if role is Role.CUSTOMER and place < self._first_of_chat and len(mention.parts) == 1:
            return False
        return not {part.patronymic for part in new} & {part.patronymic for part in old}

    def _customer_with_no_surname(self, mention: Mention) -> int | None:
        """ "I'm Ann" is answered with "Ms Lee"."""
        if self._customer is None or len(mention.parts) > 1 or mention.parts[0].usual:
            return None
        return self._customer if len(self._people[self._customer].parts) == 1 else None


def author_as_mention(author: str, role: Role) -> Mention | None:
    """None for "Bot", "Customer" or a tool. In "Ann from Acme" and "Acme Bot", Acme is no name."""
    spaced = re.sub(r"(?<=[a-z]{3})(?=[A-Z])", " ", author.partition("@")[0] or author)
    own = re.split(r" from | из |[(|]| [-–—] ", spaced)[0] or spaced
    written = re.findall(r"[^\W\d_]+(?:['-][^\W\d_]+)*", own.lower().replace("ё", "е"))
    if written and NEVER_NAMES.issuperset(written) and not re.search(r"[\d(@]", author):
        return None
    is_firm = role in (Role.BOT, Role.SYSTEM) or not COMPANY_WORDS.isdisjoint(written)
    words = [look_up(w) for w in written if len(w) > 1 and w not in _NO_PARTS]
    if is_firm or "@" in author:
        words = [word for word in words if word.given or (word.family and not is_firm)]
    else:
        words = [word for word in words if word.is_name or not word.thing]
    if role is Role.SYSTEM and not words and re.fullmatch(r"[a-z]\w*", author):
        return None
    return Mention(0, len(author), tuple(words) or (Word(frozenset({f"@{author}"})),), own=True)


def name_in_email(address: str) -> Mention | None:
    """ann.lee@ says that Ann and Lee are one person; sales.team@ says nothing."""
    words = [look_up(word) for word in re.findall(r"[^\W\d_]{2,}", address.partition("@")[0])]
    is_name = len(words) == 2 and all(word.is_name or word.is_unknown for word in words)
    if is_name and any(word.usual or (word.given and not word.everyday) for word in words):
        return Mention(0, 0, tuple(words))
    return None


def _unmatched(parts: tuple[Word, ...], others: tuple[Word, ...]) -> list[Word]:
    return [part for part in parts if all(part.keys.isdisjoint(other.keys) for other in others)]
