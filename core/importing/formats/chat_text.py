"""A chat written out as text: its lines, each with the name and time that it may begin with."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core.importing.words import could_be_name, could_be_speaker, is_role_word

_CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[AaPp]\.?[Mm]\.?)?(?:Z|\s?[+-]\d\d:?\d\d|\sUTC)?"
_DATE = (
    r"(?:\d{1,4}[./-]\d\d?[./-]\d{2,4}|\d\d? [^\W\d]{3,9}\.?,? \d{4}(?: г\.)?"
    r"|(?:[A-Z][a-z]{2,8},? )?[A-Z][a-z]{2,8} \d\d?,? \d{4}|[A-Z][a-z]{2},? \d\d?/\d\d?/\d{2,4})"
)
_BARE = rf"(?:(?:{_DATE}(?:,? (?:в |at )?|T))?{_CLOCK}|{_CLOCK},? {_DATE})"
_ELAPSED = r"(?:\d+h\s?)?(?:\d+m\s?)?\d+[smh]"
_BRACKETED = rf"[\[(]\s*(?:{_BARE}|{_ELAPSED})\s*[\])]"
_STAMP = rf"(?:{_BRACKETED}|{_BARE})"
STAMP_OR_DATE = re.compile(rf"{_DATE}(?:(?:,? (?:в |at )?|T){_CLOCK})?")
_NAME = r"[^\s:\[(\"«>*•-][^:\n?!]{0,59}?|\[[^\]\n:]{1,40}\]"
_GAP = r"(?:\s*[-–—|,]\s*|\s+)"
_FORMS = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<stamp>{_STAMP})\s*<[@+ ]?(?P<name>[^\s<>:/]{{2,30}})>\s+",
        rf"(?P<stamp>{_BRACKETED}|{_BARE}(?=\s))(?:{_GAP})?(?P<name>{_NAME})\s?:(?!//|\d\d\b)\s*",
        rf"(?P<name>{_NAME})(?:{_GAP}|(?=[\[(]))(?P<stamp>{_BRACKETED})\s?:?\s*",
        rf"(?P<name>{_NAME}){_GAP}(?P<stamp>{_BARE}):(?:\s+|$)",
        rf"(?P<stamp>{_STAMP})(?:{_GAP}|$|(?<=[\])]))",
        rf"(?P<name>{_NAME}){_GAP}(?P<stamp>{_BARE})$",
        rf"\**(?P<name>{_NAME})\**\s?:(?!//|\d\d\b)\**\s*",
        r"\[(?P<name>[^\]\n:\d]{2,40})\]\s*",
    )
]
_SAYS = re.compile(r"(?:^|;\s*)(\w+) says:\s*", re.IGNORECASE)
_INLINE = re.compile(
    rf"(?:\s*(?:\|\|?|;|\\n|###)\s*|\s+)(?=(?:{_BRACKETED}\s*[^:]{{1,40}}|(\w+)):\s)"
)
_LIST_ITEM = re.compile(r"(?:[-–—•*]|\d{1,3}[.)])\s+(\**(\w+))\**:")
_OTHER_MARK = re.compile(r"[\s#*<>]*([^\W\d_]+)\**(?:\s*$|\s[-–—]\s+|[>.:]\s+|：\s*)")
# As Telegram on a Mac copies messages.
_TELEGRAM = re.compile(r"^> ([^:]{1,60}:)$")
# As Slack copies messages: the time is indented on a line of its own, under the name.
_SLACK = re.compile(rf"(?m)^([^\s:][^\n:]{{0,39}})(?<![.!?])\n[ \xa0]+({_CLOCK}) *$")
# As a chat with an assistant is copied from its page.
_SAID = re.compile(r"(?:(?<=You)|(?<=Вы)|(?<=GPT)|(?<=Gemini)|(?<=Copilot)) (?:said|сказали?)$")
_INVISIBLE = str.maketrans({"\u200e": None, "\u200f": None, "\u202f": " "})
QUOTED_CELL = re.compile(r'(?:^|[,;\t|])"')
LONGEST_HEAD = 130


@dataclass(slots=True)
class TextLine:
    """A line. If it does not begin a message after all, `whole` continues the one before."""

    whole: str
    name: str = ""
    stamp: str = ""
    text: str = ""
    is_certain: bool = False
    # Under a chat's heading, “Agent: Jon Bell” says who took part.
    is_detail: bool = False
    # Where the stamp stands and what encloses it; every message of a chat has the same.
    style: tuple[bool, str] = (False, "")


def split_transcript(transcript: str) -> list[TextLine]:
    if _SAYS.match(transcript):
        parts = _SAYS.split(transcript.rstrip().removesuffix(";"))[1:]
        return [
            TextLine(text, name, "", text, True)
            for name, text in zip(parts[::2], parts[1::2], strict=True)
        ]
    if _SLACK.match(transcript.lstrip()):
        transcript = _SLACK.sub(r"\1 \2\n", transcript)
    lines = transcript.split("\n") if "\n" in transcript else _cut_one_line(transcript)
    if _TELEGRAM.fullmatch(lines[0]):
        lines = [_TELEGRAM.sub(r"\1", line) for line in lines]
    parsed = list(map(_parse_line, lines))
    if not any(line.name and (line.stamp or is_role_word(line.name)) for line in parsed):
        parsed = _with_names_after_stamps(parsed) or _with_other_marks(parsed)
    return _with_lone_stamps_joined(parsed)


def _with_names_after_stamps(lines: list[TextLine]) -> list[TextLine] | None:
    """As Teams copies messages: “[10:15] Anna” stands on a line of its own."""
    heads = {
        place: _parse_line(f"{line.whole.rstrip()}:")
        for place, line in enumerate(lines)
        if line.stamp and line.text.strip() and could_be_name(line.text.strip())
    }
    if sum(bool(head.name) for head in heads.values()) < 2:
        return None
    return [heads.get(place, line) for place, line in enumerate(lines)]


def _with_lone_stamps_joined(lines: list[TextLine]) -> list[TextLine]:
    """Where every message has its time on a line of its own: under or over the name, or last."""
    if sum(map(_is_lone_stamp, lines)) < 2 or any(line.stamp and line.name for line in lines):
        return lines
    filled = [line for line in lines if line.whole.strip()]
    names = list(map(_speaker_in, filled))
    stamps = [place for place, line in enumerate(filled) if _is_lone_stamp(line)]
    # In a CSV, the heading of the column would pass for the first speaker.
    if any(QUOTED_CELL.search(line.whole) for line in filled[: stamps[0]]):
        return lines
    for heads in _possible_heads(filled, names, stamps):
        speakers = {names[head] for head in heads}
        others = {names[place] for place in set(range(stamps[-1])).difference(heads)}
        # A message with no time would be lost among the others.
        is_whole = speakers.isdisjoint(others) and not any(map(is_role_word, others - {""}))
        if is_whole and len(speakers) > 1 and all(speakers):
            joined = {
                id(filled[head]): _parse_line(
                    f"[{filled[stamp].stamp}] {names[head]}: {filled[head].text}"
                )
                for head, stamp in zip(heads, stamps, strict=True)
            }
            return [joined.get(id(line), line) for line in lines if not _is_lone_stamp(line)]
    return lines


def _possible_heads(
    lines: list[TextLine], names: list[str], stamps: list[int]
) -> Iterator[list[int]]:
    """The place of each stamp's speaker, for each way in which a stamp may stand."""

    def first_between(above: int, stamp: int) -> int:
        named = (place for place in range(above + 1, stamp) if names[place])
        return next((place for place in named if lines[place].text or place < stamp - 1), stamp)

    if stamps[-1] < len(lines) - 1:
        # In “Client:”, “10:30”, “Agent: Good”, the time is the client's answer.
        if stamps[0] and not any(
            lines[s - 1].text or is_role_word(lines[s + 1].name) for s in stamps
        ):
            yield [stamp - 1 for stamp in stamps]
        yield [stamp + 1 for stamp in stamps]
    yield list(map(first_between, [-1, *stamps], stamps))


def _is_lone_stamp(line: TextLine) -> bool:
    return bool(line.stamp) and not (line.name or line.text.strip())


def _speaker_in(line: TextLine) -> str:
    """The name that begins the line or is all of it, if that could be one."""
    name = line.name or line.whole.strip()
    is_bare = name[-1].isalpha() and not any(map(str.isdigit, name))
    is_name = (line.name or is_bare) and len(name) < 60 and could_be_speaker(name)
    return name if is_name or is_role_word(line.name) else ""


def _with_other_marks(lines: list[TextLine]) -> list[TextLine]:
    """Where no role word has a colon, it may have a dash, or stand on a line of its own."""
    heads = {
        place: head
        for place, line in enumerate(lines)
        if (head := _OTHER_MARK.match(line.whole)) and is_role_word(head[1])
    }
    if len({head[1] for head in heads.values()}) > 1:
        for place, head in heads.items():
            lines[place] = TextLine(head.string, head[1], text=head.string[head.end() :])
    return lines


def _cut_one_line(transcript: str) -> list[str]:
    lines, begin = [], 0
    for cut in _INLINE.finditer(transcript):
        is_speaker = cut[1] is None or is_role_word(cut[1])
        # Not between a stamp and its name, nor inside a name such as "Support Agent".
        if is_speaker and re.search(r"\D:", transcript[begin : cut.start()]):
            lines.append(transcript[begin : cut.start()])
            begin = cut.end()
    return [*lines, transcript[begin:]]


def _parse_line(line: str) -> TextLine:
    bare = line.strip() if line.isascii() else line.translate(_INVISIBLE).strip()
    if (item := _LIST_ITEM.match(bare)) and is_role_word(item[2]):
        bare = bare[item.start(1) :]
    if ":" in bare[:LONGEST_HEAD] or bare[:1] in ("[", "("):
        for form in _FORMS:
            if (head := form.match(bare)) and head.end() <= LONGEST_HEAD:
                found = head.groupdict()
                name = _SAID.sub("", found.get("name", "").strip("[]*# "))
                if len(name.split()) <= 5:
                    stamp = found.get("stamp", "")
                    text = bare[head.end() :] + line[len(line.rstrip()) :]
                    style = bare.startswith(stamp), stamp[:1].strip("0123456789")
                    return TextLine(line, name, stamp.strip("[]() "), text, style=style)
    return TextLine(line)
