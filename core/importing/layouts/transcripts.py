"""A row for each dialog, with the whole conversation written out in one cell."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from core.domain.dialogs import Role
from core.importing import words
from core.importing.formats.chat_text import TextLine, split_transcript
from core.importing.formats.json_messages import parse_cell
from core.importing.formats.markup import without_markup
from core.importing.formats.tables import TextTable
from core.importing.layouts.columns import Columns
from core.importing.layouts.drafts import DialogDraft, Line, Rows
from core.importing.layouts.message_rows import holds_roles
from core.importing.layouts.speakers import Speaker, named_speaker, user_means_staff
from core.importing.mapping import Mapping, Meaning
from core.importing.times import resolve
from core.importing.words import could_be_name, is_role_word, is_short_for, role_of_word, spelling
from core.translations import N_, _

TITLE = N_("The whole chat in one cell")
MEANINGS = (Meaning.DIALOG_ID, Meaning.TRANSCRIPT)


_PEOPLE = (Meaning.CUSTOMER, Meaning.ASSIGNEE, Meaning.AGENT_ID, Meaning.BOT_NAME)
_NUMBERED_ROLE = re.compile(r"([^\W\d_]+) [#№]?\d+")
_ROLE_IN_BRACKETS = re.compile(r"(.+?)\s*[(\[](.+)[)\]]")


def guess(table: TextTable, mapping: Mapping) -> tuple[Columns, bool]:
    columns = Columns(table, mapping)
    if not columns.of(Meaning.TRANSCRIPT):
        if not mapping.layout and _is_message_rows(columns):
            return columns, False
        named = columns.candidates("transcript")
        is_mail = all(map(columns.candidates, ("author", "recipient", "subject")))
        for name in dict.fromkeys(named + columns.free()):
            if _holds_transcripts(table.sample(name)[:30], name in named, is_mail):
                columns.meanings[name] = Meaning.TRANSCRIPT
                break
        else:
            return columns, False
    if not columns.pick_dialog_id():
        columns.pick(Meaning.DIALOG_ID, "bare_id")
    columns.pick_start()
    columns.pick_dialog_details()
    return columns, True


def _is_message_rows(columns: Columns) -> bool:
    speakers = columns.candidates("role") + columns.candidates("author")
    return bool(columns.of(Meaning.TEXT)) or any(
        holds_roles(columns, name) and (columns.rank(name, "role") or 0) == 0
        for name in speakers
        if columns.candidates("text")
    )


def _holds_transcripts(sample: Sequence[str], is_named: bool, is_mail: bool) -> bool:
    def has_turns(cell: str) -> bool:
        heads = [p for p in split_transcript(cell) if p.name or (p.stamp and p.text)]
        sure = [h for h in heads if h.stamp or is_role_word(h.name) or words.role_in_name(h.name)]
        # A letter may bring a chat, but the From and Sent lines of those it quotes are no turns.
        if is_mail:
            return (
                len({h.name for h in sure if h.name and h.name not in ("Sent", "Отправлено")}) > 1
            )
        if is_named and sum(words.is_side_word(head.name) for head in heads) > 1:
            return True
        names = [head.name for head in heads if head.name and could_be_name(head.name)]
        if is_named:
            return bool(sure) or len(set(names)) > 1
        return len(sure) > 1 or len(names) > len(set(names)) > 1

    cells = _as_text([cell[:20_000] if cell[:1] != "[" else cell for cell in sample])
    return sum(map(has_turns, cells)) * 2 > len(cells)


def _as_text(cells: Sequence[str]) -> Sequence[str]:
    def joined(cell: str) -> str:
        value = parse_cell(cell)
        is_lines = isinstance(value, list) and all(isinstance(line, str) for line in value)
        return "\n".join(value) if is_lines else "" if value is not None else cell

    return without_markup(list(map(joined, cells)))


def read(rows: Rows) -> list[DialogDraft]:
    cells = _as_text(rows.columns.cells(Meaning.TRANSCRIPT) or ())
    transcripts = [split_transcript(cell) for cell in cells]
    rows.times.learn(line.stamp for lines in transcripts for line in lines if line.stamp)
    ids = rows.ids() or [""] * len(cells)
    reader = _TranscriptReader(rows, transcripts)
    drafts = []
    for row, lines in enumerate(transcripts):
        draft = DialogDraft(ids[row] or None, [row], [], rows.start_of([row]))
        reader.fill(draft, lines)
        if not draft.lines:
            rows.skip(
                row, _("No speaker is named in the text") if cells[row] else _("No message text")
            )
        drafts.append(draft)
    rows.doubtful_names = [name for name, _count in reader.doubtful.most_common(10)]
    if reader.doubtful:
        rows.warnings.append(
            _(
                "Lines that begin with “{name}:” were read as part of the message above them; "
                "if that is a speaker, name it among the speakers."
            ).format(name=rows.doubtful_names[0])
        )
    return drafts


class _TranscriptReader:
    def __init__(self, rows: Rows, transcripts: Sequence[list[TextLine]]) -> None:
        self._rows = rows
        self._chosen = {spelling(name): choice for name, choice in rows.mapping.speakers.items()}
        self._people = [rows.table.columns[name] for name in rows.columns.of(*_PEOPLE)]
        self._bots = {spelling(name) for name in rows.columns.cells(Meaning.BOT_NAME) or ()}
        names = {line.name for lines in transcripts for line in lines}
        self._user_is_staff = user_means_staff(filter(is_role_word, names))
        self._speakers: dict[str, Speaker] = {"": Speaker("", Role.SYSTEM)}
        if any(lines[0].is_certain for lines in transcripts if lines):
            # "Agent says:" is Copilot Studio's form, and its agent is the bot.
            agents = [name for name in names if name.casefold() == "agent"]
            self._speakers |= {name: Speaker(name, Role.BOT) for name in agents}
        # Whoever speaks twice in one dialog is a speaker in every other one too.
        self._recurring = {
            name
            for lines in transcripts
            for name, count in Counter(line.name for line in lines).items()
            if name and count > 1 and could_be_name(name)
        } | {name for name in rows.columns.cells(Meaning.ASSIGNEE) or () if name}
        # Where the bot is named too, "Price:" in its replies recurs but never answers the customer.
        self._answering = self._recurring & {
            second.name
            for lines in transcripts
            for first, second in pairwise(lines)
            if first.name and role_of_word(first.name) is Role.CUSTOMER
        }
        self.doubtful: Counter[str] = Counter()

    def fill(self, draft: DialogDraft, lines: list[TextLine]) -> None:
        row = draft.rows[0]
        heads = self._heads(lines, row)
        staff = []
        messages: list[tuple[TextLine, list[str]]] = []
        for place, line in enumerate(lines):
            banner = None if place in heads else words.banner(line.whole.strip())
            if banner and (name := banner.groupdict().get("staff")):
                staff.append(name)
            if place in heads:
                messages.append((line, [line.text]))
            elif banner and messages and not line.whole.startswith("Agent"):
                messages.append((TextLine(""), [line.whole.strip("*-= ")]))
            elif messages:
                messages[-1][1].append(line.whole)
            elif heads and not banner and not line.name and line.whole.strip():
                self._rows.skip(row, _("Text before the first speaker"))
        draft.staff = staff
        previous: datetime | None = None
        for head, texts in messages:
            time = resolve(self._rows.times.read(head.stamp), draft.start, previous)
            if time and not time.tzinfo and draft.start and draft.start.tzinfo:
                time = time.replace(tzinfo=draft.start.tzinfo)
            previous = time or previous
            if text := "\n".join(texts).strip():
                draft.lines.append(Line(row, self._speaker(head.name), text, time))

    def _heads(self, lines: list[TextLine], row: int) -> set[int]:
        """The places of the lines that begin a message."""
        named = {
            place: line
            for place, line in enumerate(lines)
            if line.name
            and self._chosen.get(spelling(line.name)) != "text"
            # In a quoted letter, “Sent:” follows “From:”.
            and not (line.name == "Sent" and place and lines[place - 1].name == "From")
        }
        stamped = [line for line in named.values() if line.stamp]
        worded = [p for p in named.values() if not p.stamp and self._is_known(p, row)]
        # A chat that opens with a stamp keeps to it, whatever is pasted into its messages.
        if stamped and (len(stamped) >= len(worded) or named[min(named)].stamp):
            return self._stamped_heads(lines, stamped[0])
        if not worded and len(headings := self._headings(lines)) > 1:
            for place in headings:
                lines[place].name, lines[place].text = headings[place], ""
            return set(headings)
        sure = {place for place, line in named.items() if self._is_known(line, row)}
        if not sure:
            sure = {place for place, line in named.items() if words.is_side_word(line.name)}
            if len({named[place].name for place in sure}) < 2:
                sure = set()
        sides = {self._speaker(named[place].name).role for place in sure} - {Role.SYSTEM}
        has_both_sides = Role.CUSTOMER in sides and bool(sides & {Role.AGENT, Role.BOT})
        for place, line in named.items():
            if place in sure or not could_be_name(line.name):
                continue
            speakers = {named[known].name for known in sure}
            is_full_name = " " in line.name and line.name.istitle() and not has_both_sides
            if has_both_sides and Role.AGENT in sides:
                continue
            recurring = self._answering if has_both_sides else self._recurring
            if line.name in recurring or line.name in speakers or len(speakers) < 2 or is_full_name:
                sure.add(place)
            else:
                self.doubtful[line.name] += 1
        return sure

    def _stamped_heads(self, lines: list[TextLine], first: TextLine) -> set[int]:
        def is_head(line: TextLine) -> bool:
            if not line.stamp or line.style[0] != first.style[0]:
                return False
            if first.style[1] in ("[", "("):
                return line.style == first.style
            # Without brackets a stamp must be as full as the first, or "10:30 suits me" is one.
            is_alike = abs(len(line.stamp) - len(first.stamp)) < 3 + len(first.stamp) // 8
            return is_alike and bool(line.name or len(line.stamp) > len("10:30"))

        return {place for place, line in enumerate(lines) if is_head(line)}

    def _headings(self, lines: list[TextLine]) -> dict[int, str]:
        """Role words on lines of their own, by their places."""
        names = ((line.text if line.stamp else line.whole).strip() for line in lines)
        return {place: name for place, name in enumerate(names) if is_role_word(name)}

    def _is_known(self, line: TextLine, row: int) -> bool:
        name = line.name
        if line.is_certain or spelling(name) in self._chosen or is_role_word(name):
            return True
        if not words.could_be_speaker(name) and not _ROLE_IN_BRACKETS.fullmatch(name):
            return False
        return self._speaker(name).role is not None or any(
            spelling(name) == spelling(people[row]) or is_short_for(name, people[row])
            for people in self._people
            if people[row]
        )

    def _speaker(self, name: str) -> Speaker:
        if name not in self._speakers:
            self._speakers[name] = self._new_speaker(name)
        return self._speakers[name]

    def _new_speaker(self, name: str) -> Speaker:
        if spelling(name) in self._bots:
            return Speaker(name, Role.BOT, name)
        if words.is_side_word(name) and role_of_word(name) is Role.AGENT:
            # As under the heading “Answer”.
            return Speaker(name, Role.BOT)
        if (numbered := _NUMBERED_ROLE.fullmatch(name)) and role_of_word(numbered[1]):
            return Speaker(name, role_of_word(numbered[1], self._user_is_staff), name)
        if parts := _ROLE_IN_BRACKETS.fullmatch(name):
            # "Anna (agent)", "Agent (Anna)" or "Agent (internal note)".
            roles = [role_of_word(part, self._user_is_staff) for part in parts.groups()]
            if role := roles[1] or roles[0]:
                word, author = (parts[2], parts[1]) if roles[1] else (parts[1], parts[2])
                return Speaker(word, role, None if all(roles) else author)
        return named_speaker(name, self._rows.columns, self._user_is_staff)
