"""Who speaks in a row, as far as its role words, directions and flags say."""

from collections.abc import Iterable
from dataclasses import dataclass

from core.domain.dialogs import Role
from core.importing import words
from core.importing.layouts.columns import Columns
from core.importing.mapping import Meaning
from core.importing.words import role_of_word

# What a flag says when it is set and when it is not.
FLAG_SIGNS = {
    Meaning.FROM_CUSTOMER: ("incoming", "staff"),
    Meaning.FROM_STAFF: ("staff", "incoming"),
    Meaning.FROM_BOT: ("bot", None),
    Meaning.PRIVATE: ("system", None),
    Meaning.PUBLIC: (None, "system"),
}
# In words.yaml, role headings from this rank on name the kind of message, not its speaker.
KIND_RANK = 3
_SIDES = {"incoming", "staff"}
_ROLES = {role.value: role for role in Role}


@dataclass(slots=True, eq=False)
class RowSpeaker:
    """One way in which a file names a speaker. All of that speaker's lines share it."""

    label: str
    role: Role | None = None
    author: str | None = None
    author_id: str = ""
    # A name can be placed by who else speaks in the dialog; an unknown role word cannot.
    is_name: bool = True
    is_bookkeeping: bool = False


class _VoiceReader:
    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        roles = sorted(columns.of(Meaning.ROLE), key=lambda name: columns.rank(name, "role") or 0)
        self.signals = roles + columns.of(*FLAG_SIGNS)
        self._naming = [
            name
            for name in roles
            if (columns.rank(name, "role") or 0) < KIND_RANK and name not in columns.marking_notes
        ]
        if not columns.of(Meaning.AUTHOR, Meaning.AUTHOR_ID, *FLAG_SIGNS):
            self._naming = self._naming or roles
        values = {
            value
            for name in roles or columns.of(Meaning.AUTHOR)
            for value in set(columns.table.columns[name])
        }
        self._user_is_staff = user_means_staff(values) and _user_meets_customer(columns)
        signs = set(map(words.speaker_sign, values))
        self._has_both_sides = "agent" in signs and bool(signs & {"customer", "user"})
        self._bots = {cell.casefold() for cell in columns.cells(Meaning.BOT_NAME) or () if cell}
        self._id_signs = {
            value: sign
            for name in columns.of(Meaning.AUTHOR_ID)
            for value, sign in columns.product.values.get(columns.key(name), {}).items()
        }

    def voice(self, author: str, author_id: str, *values: str) -> RowSpeaker:
        author = "" if words.is_nothing(author) else author
        author_id = "" if words.is_nothing(author_id) else words.plain_number(author_id)
        said = {}
        unknown_word = ""
        for name, value in zip(self.signals, values, strict=True):
            is_flag = self._columns.meanings[name] in FLAG_SIGNS
            sign = self._flag_sign(name, value) if is_flag else self._word_sign(name, value)
            label = f"{name}: {value}" if is_flag else value
            if sign and sign not in said:
                said[sign] = label
            elif not sign and name in self._naming and not words.is_nothing(value):
                unknown_word = unknown_word or value
        if author_id in self._id_signs:
            said[self._id_signs[author_id]] = author_id
        voice = self._from_signs(said, author, author_id) or self._from_name(
            unknown_word, author, author_id, values
        )
        if "bookkeeping" in said and not voice.role:
            voice = RowSpeaker(said["bookkeeping"], Role.SYSTEM)
        voice.author_id = author_id
        voice.is_bookkeeping = "bookkeeping" in said or voice.role is Role.SYSTEM
        return voice

    def _word_sign(self, name: str, value: str) -> str | None:
        product, word = self._columns.product, words.squash(words.plain_number(value))
        own = product.values.get(self._columns.key(name), {})
        sign = own.get(word) or product.speakers.get(word) or words.speaker_sign(value)
        return sign or ("system" if words.means_note(value) else None)

    def _flag_sign(self, name: str, value: str) -> str | None:
        meaning = self._columns.meanings[name]
        if meaning is Meaning.PUBLIC and words.is_nothing(value):
            return None
        when_set, when_not = FLAG_SIGNS[meaning]
        return when_not if words.flag(value) is False else when_set

    def _from_signs(self, said: dict[str, str], author: str, author_id: str) -> RowSpeaker | None:
        name = author or None
        named_bot = words.sign_in_name(author) == "bot" or bool(
            self._bots & {author.casefold(), author_id.casefold()}
        )
        for sign in ("system", "bot"):
            if sign in said:
                return RowSpeaker(said[sign], Role(sign), name)
        sign = next((sign for sign in said if sign in ("customer", "agent", "user")), "")
        if sign == "user":
            is_staff = "staff" in said or (self._user_is_staff and "incoming" not in said)
            return RowSpeaker(said[sign], Role.AGENT if is_staff else Role.CUSTOMER, name)
        if sign:
            # The plainest file says "agent" and means it, whatever the author is called.
            is_bot = sign == "agent" and named_bot and said[sign] != "agent"
            return (
                RowSpeaker(author, Role.BOT, name)
                if is_bot
                else RowSpeaker(said[sign], Role(sign), name)
            )
        if author and role_of_word(author) in (Role.BOT, Role.SYSTEM) and said.keys() & _SIDES:
            return RowSpeaker(author, role_of_word(author), name)
        if "incoming" in said:
            return RowSpeaker(said["incoming"], Role.CUSTOMER, name)
        if "staff" in said:
            return RowSpeaker(author or said["staff"], Role.BOT if named_bot else Role.AGENT, name)
        return None

    def _from_name(
        self, word: str, author: str, author_id: str, values: tuple[str, ...]
    ) -> RowSpeaker:
        if word:
            voice = named_voice(word, self._columns)
            voice.author = author or (None if voice.role or word.isdecimal() else word)
            voice.is_name = not self._has_both_sides and not word.isdecimal()
            return voice
        if self._bots & {author.casefold(), author_id.casefold()}:
            return RowSpeaker(author or author_id, Role.BOT, author or None)
        if author:
            return named_voice(author, self._columns, self._user_is_staff)
        if author_id:
            is_bot = words.sign_in_name(author_id) == "bot"
            return RowSpeaker(author_id, role_of_word(author_id) or (Role.BOT if is_bot else None))
        flags = zip(self.signals, values, strict=True)
        unset = (f"{n}: {v}" for n, v in flags if self._columns.meanings[n] is Meaning.FROM_BOT)
        return RowSpeaker("" if self._naming else next(unset, ""))


def user_means_staff(values: Iterable[str]) -> bool:
    """Beside "client" or "contact", and with no other word for staff, "user" is staff."""
    signs = {words.speaker_sign(value) for value in values if words.squash(value) != "lead"}
    return "customer" in signs and "agent" not in signs


def named_voice(name: str, columns: Columns, user_is_staff: bool = False) -> RowSpeaker:
    """A speaker given as one word or name."""
    if known := columns.product.speakers.get(words.squash(name)):
        return RowSpeaker(name, Role(known))
    if role := role_of_word(name, user_is_staff):
        return RowSpeaker(name, role)
    return RowSpeaker(name, _ROLES.get(words.sign_in_name(name) or ""), author=name)


def row_voices(columns: Columns) -> list[RowSpeaker]:
    table = columns.table
    reader = _VoiceReader(columns)
    blank = [""] * len(table)
    authors = columns.cells(Meaning.AUTHOR) or blank
    author_ids = columns.cells(Meaning.AUTHOR_ID) or blank
    signals = [table.columns[name] for name in reader.signals]
    known: dict[tuple[str, ...], RowSpeaker] = {}
    return [
        known.get(key) or known.setdefault(key, reader.voice(*key))
        for key in zip(authors, author_ids, *signals, strict=True)
    ]


def _user_meets_customer(columns: Columns) -> bool:
    """Logs of two bots pasted together may just call the customer by two words."""
    dialogs = columns.table.records or columns.cells(Meaning.DIALOG_ID)
    if not dialogs or (not all(dialogs[1:]) and not columns.table.records):
        return True
    heard: dict[str | None, set[object]] = {"user": set(), "customer": set()}
    for name in columns.of(Meaning.ROLE, Meaning.AUTHOR):
        for dialog, value in set(zip(dialogs, columns.table.columns[name], strict=True)):
            heard.setdefault(words.speaker_sign(value), set()).add(dialog)
    return len(heard["user"] & heard["customer"]) * 2 >= len(heard["user"])
