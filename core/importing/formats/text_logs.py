"""The log file of a bot, as a table of the messages in it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from core.domain.dialogs import Role
from core.importing import words
from core.importing.formats.chat_text import STAMP_OR_DATE
from core.importing.formats.json_messages import parse_cell
from core.importing.formats.json_records import table_of_records
from core.importing.formats.pasted_text import is_like_a_table
from core.importing.formats.tables import REPEATS_KEPT, ROWS_SEARCHED_FOR_HEADER, TextTable
from core.translations import _

_CHARACTERS_SEARCHED = 20_000
_LONGEST_BEGINNING = 300
# A log that went through Word or a web page.
_AS_TYPED = str.maketrans("\xa0–—", " --")
_LEVEL = r"(?P<level>(?i:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|CRITICAL|FATAL))\b"
_FAILURES = ("error", "critical", "fatal")
_TIME = rf"\[?(?P<time>{STAMP_OR_DATE.pattern})\]?"
_BEGINNINGS = [
    re.compile(pattern)
    for pattern in (
        rf"{_TIME}(?:[\s|-]{{1,9}}\[?[\w.]{{1,60}}\]?)??[\s|.\[-]{{1,9}}{_LEVEL}\]?[\s|:-]+",
        rf"\[?{_LEVEL}\]?[\s|:-]{{1,9}}{_TIME}[\s|:-]+",
        rf"(?=[A-Z]{{4}}){_LEVEL}(?::[\w.]+:|: {{2,}})",
        rf"{_TIME}[\s|:-]+",
    )
]
# What Docker Compose and the system journal put before each line of a program.
_WRAPPER = re.compile(
    r"(?m)^(?:[\w.-]{1,60}[-_]\d\d?[ \xa0]+\|[ \xa0]?"
    r"|[A-Z][a-z]{2} [ \d]\d [\d:]{8} \S+ [\w.-]+\[\d+\]: )"
)
_LOGGER = re.compile(
    r"(?:\d+ --- (?:\[[^\]]{0,60}\] ){1,2})?"
    r"(?:[\w.]{1,80}(?::\S{1,80})? +[|-] |\[?\w{1,40}(?:\.\w{1,40})+(?::\d+)?\]? *:? )*"
)
_HEAD = re.compile(r"([^:\n]{1,80}):\s+")
# In lower case these are ordinary words, as in “Logged in” and “Out of memory”.
_DIRECTION = re.compile(r"\[?(IN|OUT)\]?(?:\W+(?:[a-z_]+\W+){0,2}@?\w+\W*)?")
_USER = re.compile(r"@\w+|\d{2,}")
_SESSION = re.compile(r"(?i)\b(?:session|conversation|сессия)(?:[ _]?id)?[ =#]+([\w-]*\d[\w-]*)")
_PAST_TENSE = re.compile(r"said|sent|wrote|says|asks|.*(?:ed|[аеиоя]ла?|ет)")
_ONE_LINE_ANSWER = re.compile(r"(?<!\s)\s+(?:\||->|=>)\s+(\w+):\s+")
_PAIR = re.compile(r"""\b(\w{1,40})=(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^\s,]*))""")
_TRACEBACK = "\nTraceback (most recent call last):"


@dataclass(slots=True)
class _Entry:
    number: int
    time: str
    level: str
    line: str
    below: list[str] = field(default_factory=list)

    def spoken(self) -> tuple[str, str] | None:
        """The words that name the speaker, and what was said."""
        logger = _LOGGER.match(self.line[:_LONGEST_BEGINNING].translate(_AS_TYPED))
        line = self.line[logger.end() :] if logger and self.level else self.line
        head = _HEAD.match(line)
        if head and self.level and " " not in head[1] and not _side(head[1]):
            head = _HEAD.match(line, head.end())
        if not head or not _side(head[1]) or self.level.lower() in _FAILURES:
            return None
        return head[1], "\n".join([line[head.end() :], *self.below]).partition(_TRACEBACK)[0]

    def record(self) -> dict[str, Any] | None:
        """Of an entry that gives its message as JSON, or as key=value pairs."""
        record = parse_cell(self.line[self.line.find("{") :]) if self.line[-1:] == "}" else None
        if not isinstance(record, dict):
            record = {
                key: re.sub(r"\\(.)", lambda sign: sign[1].replace("n", "\n"), "".join(value))
                for key, *value in (_PAIR.findall(self.line) if "=" in self.line else ())
            }
        return {"time": self.time} | record if _is_message(tuple(record)) else None


def table_of_log(text: str) -> TextTable | None:
    """None for a pasted chat: one between people, or one with headings or other lines in it."""
    top = text[:_CHARACTERS_SEARCHED]
    if len(_WRAPPER.findall(top)) * 2 > top.count("\n"):
        text = _WRAPPER.sub("", text)
    lines = list(filter(str.strip, text[:_CHARACTERS_SEARCHED].split("\n")[:100]))
    found = list(_entries(lines))
    if not found:
        return None
    above = lines[: found[0].number - 1]
    has_levels = sum(bool(entry.level) for entry in found) * 2 > len(found)
    if above and (not has_levels or above[ROWS_SEARCHED_FOR_HEADER:] or is_like_a_table(above)):
        return None
    if not has_levels and not _is_plain_log(found, len(lines)):
        return None
    return _table(list(_entries(text.split("\n"))))


def with_log_lines_read(table: TextTable) -> TextTable:
    """A log in JSON may have a line of text in each record, beside its level and time."""
    times = [cells for name, cells in table.columns.items() if words.is_heading(name, "log_time")]
    levels = table.columns.get("level") or table.columns.get("levelname")
    lines = table.columns.get("message") or table.columns.get("msg")
    if not (times and levels and lines) or _is_message(tuple(table.columns)):
        return table
    entries = map(_Entry, table.row_numbers, times[0], levels, lines)
    return _table(list(entries)) or table


def _entries(lines: Iterable[str]) -> Iterator[_Entry]:
    entry = None
    for number, line in enumerate(lines, 1):
        plain = line[:_LONGEST_BEGINNING].translate(_AS_TYPED)
        if beginning := next(filter(None, (form.match(plain) for form in _BEGINNINGS)), None):
            if entry:
                yield entry
            found = beginning.groupdict()
            rest = line[beginning.end() :]
            entry = _Entry(number, found.get("time", ""), found.get("level", ""), rest)
        elif entry:
            entry.below.append(line)
    if entry:
        yield entry


def _is_plain_log(entries: Sequence[_Entry], lines: int) -> bool:
    spoken = [said for entry in entries if (said := entry.spoken())]
    users = {named[0] for head, _text in spoken if (named := _USER.search(head))}
    # A person's name may be anywhere in a pasted chat, and would be lost among the other entries.
    if any(not one.level and _HEAD.match(one.line) and not one.spoken() for one in entries):
        return False
    return (
        any(_answer_in(text) for _head, text in spoken)
        or any(entry.record() or (entry.level and entry.spoken()) for entry in entries)
        or (
            any(_side(head) is Role.BOT for head, _text in spoken)
            and (len(users) > 1 or len(spoken) == lines > 1)
        )
    )


def _table(entries: list[_Entry]) -> TextTable | None:
    rows = [(entry.number, record) for entry in entries if (record := entry.record())]
    spoken = list(_messages(entries))
    if not any(row["role"] is Role.CUSTOMER for _number, row in spoken):
        spoken = _under_one_logger(entries) or spoken
    if not (rows := max(spoken, rows, key=len)):
        return None
    read, cause = {number for number, _row in rows}, _("A line of the log that holds no message")
    skipped = [(entry.number, cause) for entry in entries if entry.number not in read]
    columns = table_of_records(row for _number, row in rows).columns
    return TextTable(columns, [number for number, _row in rows], is_log=True, skipped=skipped)


def _under_one_logger(entries: Sequence[_Entry]) -> list[tuple[int, dict[str, Any]]]:
    """A logger that is called “bot” makes every line seem to be the bot's."""
    names = {entry.line.split()[0] for entry in entries if entry.spoken()}
    inner = [
        replace(entry, line=entry.line.partition(" ")[2].lstrip())
        for entry in entries
        if entry.level and entry.line.partition(" ")[0] in names
    ]
    rows = list(_messages(inner))
    return rows if len({row["role"] for _number, row in rows}) > 1 else []


def _messages(entries: Iterable[_Entry]) -> Iterator[tuple[int, dict[str, Any]]]:
    user, users = "", set()
    spoken = [(entry, *both) for entry in entries if (both := entry.spoken())]
    has_sessions = all(_SESSION.search(head) for _entry, head, _said in spoken)
    for entry, head, said in spoken:
        role, last = _side(head), head.split()[-1].strip("[]()<>'\"")
        # A reply that names nobody is for whoever wrote last.
        if has_sessions and (session := _SESSION.search(head)):
            user = session[1]
        elif named := _USER.search(head):
            user = named[0]
        elif last in users or (role is Role.CUSTOMER and _is_login(last, head)):
            users.add(user := last)
        about = {"user_id": user, "time": entry.time}
        if answer := _answer_in(said):
            yield entry.number, about | {"role": role, "text": said[: answer.start()]}
            role, said = Role.BOT, said[answer.end() :]
        yield entry.number, about | {"role": role, "text": said}


def _is_login(word: str, head: str) -> bool:
    """As in “User mei_k” or “Message from Mei”, and not in “User input” or “User asked”."""
    before = "".join(head.lower().split()[-2:-1])
    is_word = words.is_heading(word) or words.speaker_kind(word) or _PAST_TENSE.fullmatch(word)
    return not is_word and (before in ("from", "от") or _side(before) is Role.CUSTOMER)


@lru_cache(REPEATS_KEPT)
def _is_message(keys: tuple[str, ...]) -> bool:
    def has(*kinds: str) -> bool:
        return any(words.is_heading(key, *kinds) for key in keys)

    return (has("question", "text") and has("answer")) or (
        has("text") and any(words.heading_rank(key, "role") in (0, 2) for key in keys)
    )


@lru_cache(REPEATS_KEPT)
def _side(head: str) -> Role | None:
    """Of an entry such as “Message from user 71” or “Bot reply”."""
    if direction := _DIRECTION.fullmatch(head):
        return Role.CUSTOMER if direction[1] == "IN" else Role.BOT
    parts = words.tokens(head)
    roles = [words.role_of_word(part) for part in parts if part not in ("in", "out", "request")]
    if Role.SYSTEM in roles or not words.listed("failures").isdisjoint(parts):
        return None
    if words.role_in_name(head) is Role.AGENT:
        return Role.AGENT
    if Role.BOT in roles or Role.AGENT in roles or "reply" in parts:
        return Role.BOT
    is_message = "message" in parts or "сообщение" in parts
    is_incoming = Role.CUSTOMER in roles or (is_message and ("from" in parts or "от" in parts))
    is_incoming |= is_message and not {"пользователя", "клиента"}.isdisjoint(parts)
    return Role.CUSTOMER if is_incoming else None


def _answer_in(text: str) -> re.Match[str] | None:
    return next((cut for cut in _ONE_LINE_ANSWER.finditer(text) if _side(cut[1]) is Role.BOT), None)
