"""Chats pasted into a text file as “Name: words” lines, made into a table with a row for each."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby, pairwise, takewhile

from core.domain.dialogs import Role
from core.importing import words
from core.importing.formats.chat_text import QUOTED_CELL, STAMP_OR_DATE, TextLine, split_transcript
from core.importing.formats.json_records import table_of_records
from core.importing.formats.tables import ROWS_SEARCHED_FOR_HEADER, TextTable
from core.translations import _

_CHARACTERS_SEARCHED = 20_000
_DECORATION = "#*=_~-–—[]<> \t\xa0"
_RULE = re.compile(r"\s*([-=_*~#–—─]\s?){3,}\s*")
_NUMBERED = re.compile(
    r"(?:(?P<word>[^\W\d]+)[ _]?(?:id|no\.?|number|номер)?[\s:#№]*|№\s*)?(?P<id>[^\W_]*-?\d[\w-]*)"
    r"(?:[.:)]|\s*(?:[.:,|(–—-]|от\b|of\b|from\b|on\b)\s.{0,80}|\s*\(.{0,80})?",
    re.IGNORECASE,
)
_END = re.compile(
    r"end of (?:the )?(?:chat|conversation|dialog(?:ue)?|transcript|session|call)\.?"
    r"|exported from .{1,80} on .{1,80}\d{4}.{0,80}"
    r"|конец (?:чата|диалога|разговора|переписки)\.?",
    re.IGNORECASE,
)
_CELL_EDGE = re.compile(r"[,;\t|]")


class _Break(IntEnum):
    """What stands between two messages, from the weakest sign of a new chat to the surest."""

    NONE = 0
    EMPTY_LINE = 1
    EMPTY_LINES = 2
    RULE = 3
    HEADING = 4


@dataclass
class _Turn:
    place: int
    name: str
    # The place of the heading or separator above it, and otherwise its own.
    top: int
    after: _Break
    has_title: bool


def table_of_pasted(text: str) -> TextTable | None:
    """None if the text is anything else, such as a CSV."""
    if not _is_pasted(split_transcript(text[:_CHARACTERS_SEARCHED].strip())):
        return None
    lines = split_transcript(text)
    _mark_participants(lines)
    if "\n" not in text.strip() or lines[0].is_certain or not (turns := _turns(lines, True)):
        return TextTable({"transcript": [text.strip()]}, [1])
    openers, warnings = _openers(turns, lines)
    # A last line with no full stop looks like a title, so one alone proves nothing.
    has_titles = sum(turn.has_title for turn in openers[1:]) * 2 >= len(openers)
    if not has_titles:
        turns = _turns(lines, False)
        openers, warnings = _openers(turns, lines)
    for turn in turns:
        if turn.after is _Break.RULE:
            above = lines[turn.top : turn.place]
            lines[turn.top : turn.place] = [
                TextLine("") if _RULE.fullmatch(one.whole) else one for one in above
            ]
    # A messenger's export may open with a notice that nobody wrote.
    while (first := openers[0]).place and _is_notice(lines[first.place - 1], lines[first.place]):
        first.place -= 1
    edges = pairwise([0, *(turn.top for turn in openers[1:]), len(lines)])
    parts = [
        (lines[top : turn.place], lines[turn.place : end])
        for turn, (top, end) in zip(openers, edges, strict=True)
    ]
    chats = [chat for _above, chat in parts]
    footers = _take_footers(chats)
    details = [
        _details(above + footer, has_titles)
        for (above, _chat), footer in zip(parts, footers, strict=True)
    ]
    cells = _as_exchanges(chats, details[0]) or [{"transcript": _joined(chat)} for chat in chats]
    table = table_of_records(about | own for about, own in zip(details, cells, strict=True))
    return TextTable(table.columns, [turn.place + 1 for turn in openers], warnings=warnings)


def _is_notice(line: TextLine, below: TextLine) -> bool:
    return bool(line.stamp and line.text and below.stamp) and line.style == below.style


def _joined(lines: list[TextLine]) -> str:
    return "\n".join(line.whole for line in lines)


def _as_exchanges(chats: list[list[TextLine]], details: dict[str, str]) -> list[dict[str, str]]:
    """A bot may log each question and answer under its user and time. They are grouped later."""
    if "dialog_id" in details or not any(words.is_heading(n, "loose_customer") for n in details):
        return []
    exchanges = []
    for chat in chats:
        places = [place for place, line in enumerate(chat) if _is_turn(line)]
        name = chat[places[-1]].name
        is_answer = words.role_of_word(name) is Role.BOT or words.is_side_word(name)
        if len(places) != 2 or not is_answer:
            return []
        sides = {"question": chat[: places[1]], "answer": chat[places[1] :]}
        exchanges.append({key: f"{own[0].text}\n{_joined(own[1:])}" for key, own in sides.items()})
    return exchanges


def _is_pasted(lines: list[TextLine]) -> bool:
    filled = [line for line in lines if line.whole.strip()]
    turns = [line for line in filled if _is_turn(line)]
    if not turns:
        return False
    top = filled[:ROWS_SEARCHED_FOR_HEADER]
    above = filled[: filled.index(turns[0])]
    if len(above) > len(top) or any(QUOTED_CELL.search(line.whole) for line in above):
        return False
    is_sure = bool(turns[0].stamp) or words.is_role_word(turns[0].name)
    if is_sure and not above and (len(turns) > 1 or len(filled) < 3):
        return not any(_is_header(line.whole) for line in top[:4])
    if any(_is_header(line.whole) for line in top):
        return False
    # The rows of a CSV with no headings are all cut alike.
    rows = [line.whole for line in filled if not _is_turn(line)]
    is_table = len(rows) > len(turns) and all(map(_CELL_EDGE.search, rows))
    return len({turn.name for turn in turns}) > 1 and not is_table


def is_like_a_table(lines: list[str]) -> bool:
    return any(
        QUOTED_CELL.search(line) or _is_header(line) or words.is_heading(line, "transcript")
        for line in lines
    )


def _is_header(line: str) -> bool:
    cells = [cell.strip('" ') for cell in _CELL_EDGE.split(line)]
    known = sum(":" not in cell and words.is_heading(cell) for cell in cells)
    return known > 1 and ":" not in cells[0]


def _is_turn(line: TextLine) -> bool:
    name = line.name
    if not name or line.is_detail or re.search(r'[;\t|"]|,\S', name):
        return False
    if line.stamp and line.text:
        return not words.is_heading(name, "time", "started_at")
    if words.is_role_word(name) or words.is_side_word(name):
        return True
    return not _number_in(line.whole) and words.could_be_speaker(name)


def _mark_participants(lines: list[TextLine]) -> None:
    """In a paragraph of details, with no message in it, as there is above the first chat."""
    speakers = {line.name for line in lines}

    def names_a_person(line: TextLine) -> bool:
        name = line.text.strip()
        is_name = name.istitle() and name[-1].isalpha() and words.could_be_name(name)
        is_greeting = not words.listed("greetings").isdisjoint(words.tokens(name))
        is_likely = " " in name or name in speakers or words.role_of_word(line.name) is Role.AGENT
        return words.is_role_word(line.name) and is_name and is_likely and not is_greeting

    is_first = True
    for _is_filled, run in groupby(lines, lambda line: bool(line.whole.strip(_DECORATION))):
        paragraph = list(run)
        people = list(takewhile(names_a_person, filter(_is_turn, paragraph)))
        is_alone = len(people) == sum(map(_is_turn, paragraph))
        has_details = any(line.name and not _is_turn(line) for line in paragraph)
        is_proven = any(line.text.strip() in speakers for line in people)
        if people and (is_proven or (is_alone and (has_details or people[1:]))):
            is_first = False
            for line in people:
                line.is_detail = True
        elif is_first and any(map(_is_turn, paragraph)):
            return


def _take_footers(chats: list[list[TextLine]]) -> list[list[TextLine]]:
    """Cuts off “End of chat”, and lines such as “Rating: 5” that close most of the chats."""

    def below(chat: list[TextLine], is_footer: Callable[[TextLine], object]) -> list[TextLine]:
        def is_extra(line: TextLine) -> object:
            bare = line.whole.strip(_DECORATION)
            return not bare or _END.fullmatch(bare) or is_footer(line)

        return list(takewhile(is_extra, reversed(chat[1:])))[::-1]

    ends = (below(chat, lambda line: line.name and not _is_turn(line)) for chat in chats)
    names = Counter(name for end in ends for name in {line.name for line in end if line.name})
    common = {name for name, count in names.items() if count > max(1, len(chats) / 2)}
    common = {name for name in common if words.is_heading(name, "hinted_footer")}
    footers = [below(chat, lambda line: line.name in common) for chat in chats]
    for chat, footer in zip(chats, footers, strict=True):
        del chat[len(chat) - len(footer) :]
    return [[line for line in footer if line.name] for footer in footers]


def _number_in(line: str) -> str | None:
    """The number in a heading such as “Chat 12”, “=== ДИАЛОГ №3 ===” or “4.”"""
    bare = line.strip(_DECORATION)
    found = _NUMBERED.fullmatch(bare) if len(bare) < 120 else None
    if not found or STAMP_OR_DATE.match(bare):
        return None
    if found["word"]:
        return found["id"] if words.is_heading(found["word"], "pasted_heading") else None
    return found["id"] if re.fullmatch(r"№\s*\d+.*|\d+[.)]", bare) or line[:1] == "#" else None


def _shape(line: str) -> str:
    return re.sub(r"\d+|\b[IVX]+\b", "0", line.strip())


def _is_title(line: TextLine) -> bool:
    bare = line.whole.strip(_DECORATION)
    return 0 < len(bare) < 80 and bare[-1] not in ".!?…" and not line.name


def _turns(lines: list[TextLine], with_titles: bool) -> list[_Turn]:
    places = [place for place, line in enumerate(lines) if _is_turn(line)]
    if not places:
        return []
    # What stands above the first chat shows what may stand above the others.
    above = lines[: places[0]]
    details = {line.name for line in above if line.name and with_titles}
    titles = [line for line in above if with_titles and _is_title(line)]
    is_dated = bool(titles and STAMP_OR_DATE.search(titles[-1].whole))
    numbered = [words.tokens(line.whole)[:1] for line in above if _number_in(line.whole)]
    is_numbered = bool(numbered)

    def is_title(line: TextLine) -> bool:
        is_alike = is_dated == bool(STAMP_OR_DATE.search(line.whole))
        return bool(titles) and is_alike and _is_title(line)

    # A heading in any words is known by recurring, with nothing changed but its numbers.
    last = next((line for line in reversed(above) if line.whole.strip() and not line.text), None)
    shape = last and not _RULE.fullmatch(last.whole) and _shape(last.whole)
    is_listed = bool(last and re.match(r"1[.)] ", last.whole))
    headings = 1

    def is_like_the_first(top: int) -> bool:
        line, before = lines[top], lines[top - 1]
        is_next = is_listed and re.match(rf"{headings + 1}[.)] ", line.whole)
        is_item = re.match(r"\d+[.)] ", before.whole) or before.whole.endswith(":")
        if shape == "0" and before.whole.strip() and line.whole.strip() != str(headings + 1):
            return False
        return bool(is_next and not is_item) or _shape(line.whole) == shape

    first = _Break.HEADING if is_numbered else _Break.NONE
    turns = [_Turn(places[0], lines[places[0]].name, 0, first, with_titles)]
    for previous, place in pairwise(places):
        turn = _Turn(place, lines[place].name, place, _Break.NONE, False)
        empty, is_titled = 0, False
        has_details = not details or any(line.name in details for line in lines[previous:place])
        for top in range(place - 1, previous, -1):
            line = lines[top]
            if not line.whole.strip():
                empty += 1
                found = _Break.EMPTY_LINES if empty > 1 else _Break.EMPTY_LINE
            elif _RULE.fullmatch(line.whole):
                found = _Break.RULE
            elif turn.after is _Break.HEADING:
                break
            elif _number_in(line.whole) and (
                words.tokens(line.whole)[:1] in numbered or not lines[top - 1].whole.strip()
            ):
                found = _Break.HEADING
            elif not is_numbered and is_like_the_first(top):
                found, is_titled, headings = _Break.HEADING, True, headings + 1
            elif line.name in details or (not is_titled and is_title(line) and has_details):
                empty, is_titled = 0, is_titled or not line.name
                turn.has_title |= bool(line.name) and not lines[top - 1].whole.strip(_DECORATION)
                continue
            elif line.name and is_numbered:
                continue
            else:
                break
            turn.top, turn.after = top, max(turn.after, found)
            turn.has_title |= is_titled
        turns.append(turn)
    return turns


def _openers(turns: list[_Turn], lines: list[TextLine]) -> tuple[list[_Turn], list[str]]:
    """The first message of each chat, and what the user should hear of how they were found."""

    def chats_at(is_cut: list[bool]) -> list[list[_Turn]]:
        starts = [place for place, cut in enumerate(is_cut) if cut or not place]
        return [turns[start:end] for start, end in pairwise([*starts, len(turns)])]

    def are_chats(chats: list[list[_Turn]]) -> bool:
        """Not so where the same separator follows every message."""
        answered = sum(len({turn.name for turn in chat}) > 1 for chat in chats)
        return len(chats) > 1 and answered * 3 >= len(chats) * 2 - 1 and len(turns) > len(chats) + 1

    if any(turn.after is _Break.HEADING for turn in turns):
        return [chat[0] for chat in chats_at([t.after is _Break.HEADING for t in turns])], []
    names = {turn.name for turn in turns}
    # A messenger's export of two people is one chat, however its messages end.
    if lines[turns[0].place].stamp and len(names) < 3 and not all(map(words.is_role_word, names)):
        return turns[:1], []
    for least in (_Break.RULE, _Break.EMPTY_LINES, _Break.EMPTY_LINE):
        chats = chats_at([turn.after >= least for turn in turns])
        if not are_chats(chats):
            continue
        if least is _Break.RULE or all(chat[0].has_title for chat in chats[1:]):
            return [chat[0] for chat in chats], []
        if least is _Break.EMPTY_LINE and len(names) == 2 and _are_exchanges(chats, lines):
            one = _(
                "The text was read as one chat; if it holds several, put a heading such as "
                "“Chat 2” before each."
            )
            return turns[:1], [one]
        parted = _("The chats have no headings, so empty lines part them.")
        return [chat[0] for chat in chats], [parted]
    chats = chats_at([turn.has_title for turn in turns])
    return [chat[0] for chat in chats] if are_chats(chats) else turns[:1], []


def _are_exchanges(chats: list[list[_Turn]], lines: list[TextLine]) -> bool:
    """One chat is often set out with an empty line after each answer."""
    openings = [words.tokens(lines[chat[0].place].text)[:1] for chat in chats[1:]]
    greetings = sum(not words.listed("greetings").isdisjoint(first) for first in openings)
    is_paired = all(len(chat) == 2 for chat in chats[1:-1]) and len(chats[0]) <= 3
    return (
        is_paired
        and len(chats[-1]) <= 2
        and len(chats[0]) == 2 + (chats[0][0].name != chats[1][0].name)
        and greetings * 2 < len(openings)
        and not words.is_side_word(chats[0][0].name)
    )


def _details(above: list[TextLine], has_title: bool) -> dict[str, str]:
    """What stands above a chat, as cells: its number, its date and lines like “Topic: refund”."""
    details = {}
    for line in above:
        if number := _number_in(line.whole):
            details = {"dialog_id": number}
        elif line.name and line.text:
            details[line.name] = line.text
            continue
        elif has_title and _is_title(line) and not _RULE.fullmatch(line.whole):
            details["title"] = line.whole.strip(_DECORATION)
        if day := STAMP_OR_DATE.search(line.whole):
            details["started_at"] = day[0]
    return details
