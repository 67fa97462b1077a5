"""Gives every line its role: from the mapping, by matching names, or by who else is in the chat."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from core.domain.dialogs import Role
from core.importing import words
from core.importing.layouts.columns import Columns
from core.importing.layouts.drafts import Draft, Rows
from core.importing.layouts.speakers import RowSpeaker
from core.importing.mapping import Mapping, Meaning, SpeakerChoice
from core.importing.words import is_short_for, spelling
from core.translations import _

Cast = dict[RowSpeaker, Role | None]
_UNNAMED_SHARE_SKIPPED = 0.1


@dataclass
class Speaker:
    """A role word or a name, as the user sees it. `role` is None if it must be asked."""

    label: str
    role: Role | None
    dialogs: int
    example: str
    is_assumed: bool = False


@dataclass
class _Names:
    """The people that a dialog's own columns name."""

    customers: list[str] = field(default_factory=list)
    staff: list[str] = field(default_factory=list)


def assign_roles(drafts: Sequence[Draft], columns: Columns, mapping: Mapping) -> list[Speaker]:
    """Sets each line's role, and lists the speakers: the unknown first, then the busiest."""
    casts: list[Cast] = [{line.voice: line.voice.role for line in d.lines} for d in drafts]
    told = {spelling(label): role for label, role in mapping.speakers.items()}
    if told:
        for cast in casts:
            _apply_mapping(cast, told)
    unsettled = [pair for pair in zip(drafts, casts, strict=True) if None in pair[1].values()]
    assumed = _place_names(unsettled, casts, columns, mapping.other_speakers)
    speakers: dict[str, Speaker] = {}
    for draft, cast in zip(drafts, casts, strict=True):
        for line in draft.lines:
            line.role = cast[line.voice]
        for voice, role in cast.items():
            if not (speaker := speakers.get(voice.label)):
                example = next(line.text for line in draft.lines if line.voice is voice)
                speaker = Speaker(voice.label, role, 0, example, voice in assumed)
                speakers[voice.label] = speaker
            speaker.dialogs += 1
            speaker.role = role and speaker.role
    return sorted(speakers.values(), key=lambda one: (one.role is not None, -one.dialogs))


def _apply_mapping(cast: Cast, told: dict[str, SpeakerChoice]) -> None:
    for voice in cast:
        # A note stays a note, whoever wrote it.
        names = () if voice.role is Role.SYSTEM else (voice.author or "", voice.author_id)
        for name in (*filter(None, names), voice.label):
            if isinstance(role := told.get(spelling(name)), Role):
                cast[voice] = role
                break


def _place_names(
    unsettled: list[tuple[Draft, Cast]], casts: list[Cast], columns: Columns, others: Role | None
) -> set[RowSpeaker]:
    """Returns the voices whose role is a guess that the user should hear of."""
    if not unsettled:
        return set()
    cells = columns.table.columns
    of_customer = [cells[name] for name in columns.of(Meaning.CUSTOMER)]
    of_staff = [cells[name] for name in columns.of(Meaning.ASSIGNEE, Meaning.AGENT_ID)]
    staff = {_plain(value) for column in of_staff for value in set(column) if value}
    for draft, cast in unsettled:
        customers = [*_values(of_customer, draft), draft.id or ""]
        _match(cast, _Names(customers, [*_values(of_staff, draft), *draft.staff]))
    staff |= {_plain(v.label) for _d, c in unsettled for v, r in c.items() if r is Role.AGENT}
    for _draft, cast in unsettled:
        for voice in _unknown(cast):
            if staff & _spellings(voice) and (
                _has(cast, Role.CUSTOMER) or " " in voice.label.strip() or voice.author_id
            ):
                cast[voice] = Role.AGENT
    if others:
        for _draft, cast in unsettled:
            cast |= dict.fromkeys([voice for voice, role in cast.items() if not role], others)
        return set()
    assumed: set[RowSpeaker] = set()
    for _draft, cast in unsettled:
        _by_company(cast, assumed)
    regulars = _regulars([cast for _draft, cast in unsettled]) | {
        voice.label for cast in casts for voice, role in cast.items() if role is Role.AGENT
    }
    for _draft, cast in unsettled:
        for voice in _unknown(cast):
            if voice.label in regulars:
                cast[voice] = Role.AGENT
                assumed.add(voice)
        _by_company(cast, assumed)
        if regulars and len(cast) == 1:
            # A chat that nobody answered.
            cast |= dict.fromkeys(_unknown(cast), Role.CUSTOMER)
    return assumed


def _values(columns: Iterable[Sequence[str]], draft: Draft) -> set[str]:
    return {column[row] for column in columns for row in draft.rows} - {""}


def _plain(name: str) -> str:
    # Telegram writes the id 42 as "user42" beside a message.
    return re.sub(r"^(?:user|@)(?=\d)|^@", "", spelling(words.plain_number(name)))


def _spellings(voice: RowSpeaker) -> set[str]:
    return {_plain(name) for name in (voice.label, voice.author, voice.author_id) if name}


def _unknown(cast: Cast) -> list[RowSpeaker]:
    return [voice for voice, role in cast.items() if not role and voice.is_name and voice.label]


def _has(cast: Cast, *roles: Role) -> bool:
    return any(role in roles for role in cast.values())


def _match(cast: Cast, names: _Names) -> None:
    people = [(name, Role.CUSTOMER) for name in names.customers if name] + [
        (name, Role.AGENT) for listed in names.staff for name in {listed, *listed.split(", ")}
    ]
    unmatched = []
    for name, role in people:
        same = [voice for voice in cast if _plain(name) in _spellings(voice)]
        cast |= {voice: role for voice in same if not cast[voice]}
        if not same:
            unmatched.append((name, role))
    for voice in sorted(_unknown(cast), key=lambda voice: -len(voice.label)):
        fitting = [person for person in unmatched if is_short_for(voice.label, person[0])]
        if len({role for _name, role in fitting}) == 1:
            cast[voice] = fitting[0][1]
            unmatched = [person for person in unmatched if person not in fitting]


def _by_company(cast: Cast, assumed: set[RowSpeaker]) -> None:
    """A dialog has one customer: the only stranger, or the one who opens it. Others are staff."""
    unknown = _unknown(cast)
    if unknown and not _has(cast, Role.CUSTOMER):
        labels = {voice.label for voice in unknown}
        opener = next(voice for voice, role in cast.items() if role not in (Role.SYSTEM, Role.BOT))
        is_alone = len(labels) == 1 and _has(cast, Role.AGENT, Role.BOT)
        if not is_alone and not (opener is unknown[0] and _has(cast, Role.AGENT)):
            return
        cast |= {voice: Role.CUSTOMER for voice in unknown if voice.label == unknown[0].label}
    for voice in _unknown(cast):
        cast[voice] = Role.AGENT
        assumed.add(voice)


def _regulars(casts: Sequence[Cast]) -> set[str]:
    """Names that answer in several dialogs, each time to somebody new."""
    speaking = [
        list(dict.fromkeys(voice.label for voice, role in cast.items() if role is not Role.SYSTEM))
        for cast in casts
    ]
    dialogs = Counter(label for labels in speaking for label in labels)
    strangers: dict[str, int] = defaultdict(int)
    opened: dict[str, int] = defaultdict(int)
    for labels, cast in zip(speaking, casts, strict=True):
        for label in {voice.label for voice in _unknown(cast)}:
            strangers[label] += any(dialogs[other] == 1 for other in labels if other != label)
            opened[label] += labels[0] == label
    return {
        label
        for label, count in strangers.items()
        if count >= 2 and (opened[label] * 2 < dialogs[label] or count >= max(3, len(casts) * 0.9))
    }


def _leave_out(drafts: Sequence[Draft], rows: Rows) -> None:
    """Speakers that the user left out, and the odd row that names no speaker at all."""
    told = {spelling(label): choice for label, choice in rows.mapping.speakers.items()}
    voices = {line.voice for draft in drafts for line in draft.lines}
    unwanted = {voice for voice in voices if told.get(spelling(voice.label)) in ("skip", "text")}
    unnamed = {voice for voice in voices if not voice.label and not voice.role and "" not in told}
    if not unwanted and not unnamed:
        return
    lines = [line for draft in drafts for line in draft.lines]
    nobodys = [line for line in lines if line.voice in unnamed]
    faulty = sum(not rows.is_total(line.row) for line in nobodys)
    if faulty <= max(1, len(lines) * _UNNAMED_SHARE_SKIPPED):
        unwanted |= unnamed
        for line in nobodys:
            rows.skip(line.row, _("No speaker"))
    for draft in drafts:
        draft.lines = [line for line in draft.lines if line.voice not in unwanted]
