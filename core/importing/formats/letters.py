"""E-mail as a table with a row for each letter: a mailbox, a saved letter, or pasted ones."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email import message_from_bytes, policy
from email.message import EmailMessage

from core.domain.base import RefusedError
from core.importing import words
from core.importing.formats.json_records import table_of_records
from core.importing.formats.markup import QUOTED, html_to_text
from core.importing.formats.quoted_mail import own_words, quoted_letter, thread_subject
from core.importing.formats.spreadsheets import decode
from core.importing.formats.tables import TextTable, tidy_text
from core.translations import _

_HEADER = re.compile(
    r"(?:(?P<From>from|от|от кого)|(?P<To>to|кому)|(?P<Date>date|sent|дата|отправлено)"
    r"|(?P<Subject>subject|тема)|cc|копия|importance):\s*(?P<value>.*)",
    re.IGNORECASE,
)
_ABOVE_A_LETTER = re.compile(r"\s*(?:[-_=]{3,}.*)?")
_BOM = b"\xef\xbb\xbf"
_SEPARATOR = re.compile(rb"(?m)^From \S+ .{0,40}\d{4}.{0,20}\n(?=[\w-]+:)")
_PADDED = re.compile(rb"(?:.*[ \t]\r?\n){3}")
_HEADER_BLOCK = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)+")
_WRITTEN_BY_PROGRAM = re.compile(
    rb"(?im)^(?:received: (?:from|by) |(?:return-path|message-id|mime-version|content-type):)"
)
_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_DEEPEST_QUOTATION = 30


@dataclass(frozen=True)
class _Letter:
    number: int
    sender: str
    recipient: str
    subject: str
    body: str
    time: datetime | None = None
    id: str = ""
    answers: str = ""

    def key(self) -> tuple[str, str, str]:
        """The same for a letter and for a quotation of it."""
        text = own_words(self.body, []) or self.body
        return _address(self.sender), thread_subject(self.subject), words.squash(text)[:100]


def is_mailbox(data: bytes) -> bool:
    """An .mbox or .eml file, whatever it is called."""
    top = data[:100_000].removeprefix(_BOM).lstrip().replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    headers = _HEADER_BLOCK.match(top)
    return bool(_SEPARATOR.match(top) or (headers and _WRITTEN_BY_PROGRAM.search(headers[0])))


def as_mailbox(letters: Iterable[bytes]) -> bytes:
    separator = b"\nFrom - Thu Jan  1 00:00:00 1970\n"
    return b"".join(separator + letter.removeprefix(_BOM).lstrip() for letter in letters)


def table_of_mailbox(data: bytes) -> TextTable:
    data = data if b"\n" in data else data.replace(b"\r", b"\n")
    saved = filter(bytes.strip, _SEPARATOR.split(data.removeprefix(_BOM)))
    letters, skipped = [], []
    for number, one in enumerate(saved, 1):
        try:
            letters.append(_read_letter(number, one))
        # What the header parser raises on a malformed line is not documented.
        except (ValueError, LookupError, AttributeError, TypeError, RecursionError, RefusedError):
            skipped.append((number, _("The letter is damaged")))
    # A letter that is in two folders is saved twice.
    letters = list({letter.id or letter.number: letter for letter in letters}.values())
    letters.sort(key=lambda letter: letter.time.timestamp() if letter.time else 0)
    own = _own_side(letters)
    rows, numbers = [], []
    for letter in _with_quoted(letters):
        is_sent, is_received = (own in _parties(who) for who in (letter.sender, letter.recipient))
        if is_sent and is_received:
            skipped.append((letter.number, _("A letter between colleagues")))
            continue
        numbers.append(letter.number)
        rows.append(
            {"From": letter.sender, "To": letter.recipient, "Subject": letter.subject}
            | {"Date": letter.time and letter.time.isoformat(), "Body": letter.body}
            | ({"Direction": "outgoing" if is_sent else "incoming"} if own else {})
        )
    if not rows:
        raise RefusedError(_("The file holds no letter to or from a customer; save them again."))
    return TextTable(table_of_records(rows).columns, numbers, skipped=skipped)


def _read_letter(number: int, saved: bytes) -> _Letter:
    # Spaces at the end of every line would hide the text's encoding, and where the headers end.
    if _PADDED.match(saved.lstrip()):
        saved = b"\n".join(line.rstrip() for line in saved.splitlines())
    mail = message_from_bytes(
        saved.lstrip().replace(b"\n>From ", b"\nFrom "), policy=policy.default
    )

    def first_in(header: str) -> str:
        for one in getattr(mail[header], "addresses", ()):
            address = one.addr_spec.lower()
            return _as_text(f"{one.display_name} <{address}>" if one.display_name else address)
        return ""

    time = getattr(mail["Date"], "datetime", None)
    return _Letter(
        number,
        sender=first_in("From"),
        recipient=first_in("To") or first_in("Delivered-To"),
        subject=_as_text(str(mail["Subject"] or "")),
        body=_body(mail),
        time=time and time.replace(tzinfo=time.tzinfo or UTC),
        id=str(mail["Message-ID"] or ""),
        answers=str(mail["In-Reply-To"] or ""),
    )


def _as_text(header: str) -> str:
    """Some programs write a header in UTF-8 as it is."""
    return header.encode(errors="surrogateescape").decode(errors="replace")


def _body(mail: EmailMessage) -> str:
    for kind in ("plain", "html"):
        part = mail.get_body((kind,))
        data = part.get_payload(decode=True) if part is not None else None
        if part is None or not isinstance(data, bytes) or not data.strip():
            continue
        text = None
        with suppress(UnicodeError, LookupError):
            text = data.decode(part.get_content_charset("utf-8"))
        text = tidy_text(decode(data) if text is None else text)
        if kind == "html":
            return html_to_text(text, QUOTED)
        if str(part.get_param("format")).lower() == "flowed":
            gap = "" if str(part.get_param("delsp")).lower() == "yes" else " "
            return re.sub(r"(?<!\n--) \n(?=[^>\n])", gap, text)
        return text
    return ""


def _address(person: str) -> str:
    found = _ADDRESS.findall(person)
    return str(found[-1]).lower() if found else person


def _parties(person: str) -> set[str]:
    address = _address(person)
    return {address, "@" + address.rpartition("@")[2]} if address else set()


def _own_side(letters: Sequence[_Letter]) -> str | None:
    """The one domain that nearly every letter comes from or goes to; at Gmail, the one address."""
    sides = [(_parties(letter.sender), _parties(letter.recipient)) for letter in letters]
    counts = Counter(party for one, other in sides for party in one | other)
    common = [party for party, count in counts.items() if count >= len(letters) * 0.9]
    if len(domains := [party for party in common if party[0] == "@"]) != 1:
        return None
    if sum(domains[0] in one & other for one, other in sides) * 5 <= len(letters):
        return domains[0]
    addresses = [party for party in common if party[0] != "@"]
    return addresses[0] if len(addresses) == 1 else None


def _with_quoted(letters: Sequence[_Letter]) -> Iterator[_Letter]:
    """Before a reply, the earlier letters of which the file has nothing but its quotation."""
    ids = {letter.id for letter in letters if letter.id}
    known = {letter.key() for letter in letters}
    for letter in letters:
        thread = [letter]
        while letter.answers not in ids and len(thread) <= _DEEPEST_QUOTATION:
            reply = thread[-1]
            if not (quoted := quoted_letter(reply.body)):
                break
            named = _ADDRESS.search(quoted[0])
            earlier = replace(reply, body=quoted[1], time=None)
            # The other side wrote it, unless the writer quotes their own letter or a colleague's.
            writer = _parties(named[0] if named else reply.recipient)
            if len(writer & _parties(reply.sender)) <= len(writer & _parties(reply.recipient)):
                earlier = replace(earlier, sender=reply.recipient, recipient=reply.sender)
            if named and _address(earlier.sender) != named[0].lower():
                earlier = replace(earlier, sender=named[0].lower())
            if earlier.key() in known:
                break
            known.add(earlier.key())
            thread.append(earlier)
        yield from reversed(thread)


def table_of_letters(text: str) -> TextTable | None:
    """None unless the text begins with a letter's From, Date and other headers."""
    if not _HEADER.match(text.lstrip()[:100]):
        return None
    lines = text.split("\n")
    letters: list[tuple[int, dict[str, str], list[str]]] = []
    place = 0
    while place < len(lines):
        headers: dict[str, str] = {}
        end = place
        while end < len(lines) and (header := _HEADER.match(lines[end])):
            kinds = (name for name in ("From", "To", "Date", "Subject") if header[name])
            headers |= dict.fromkeys(kinds, header["value"])
            end += 1
        if "From" in headers and len(headers) > 2:
            letters.append((place + 1, headers, []))
            place = end
        elif letters:
            letters[-1][2].extend(lines[place : max(end, place + 1)])
            place = max(end, place + 1)
        elif lines[place].strip():
            return None
        else:
            place += 1
    for _number, _headers, body in letters:
        while body and _ABOVE_A_LETTER.fullmatch(body[-1]):
            body.pop()
    table = table_of_records(headers | {"Body": "\n".join(body)} for _n, headers, body in letters)
    # A chat that a helpdesk mailed is one letter.
    return TextTable(table.columns, [letter[0] for letter in letters]) if letters[1:] else None
