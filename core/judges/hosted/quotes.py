"""Finds a judge's quote in the dialog. What is shown is always the dialog's own text."""

import re
from collections.abc import Sequence

from core.domain.dialogs import Message, Role
from core.domain.verdicts import Quote
from core.judges.masking import Masker

_SPEAKER = re.compile(r"^(?:\[\d+\] )?(?:customer|bot|agent|system)(?: \(.*?\))?: ", re.IGNORECASE)


def find_quote(
    words: str, messages: Sequence[Message], role: Role | None, masker: Masker
) -> Quote | None:
    """Looks in the messages of `role` first. Case, spacing and punctuation may differ."""
    words = _SPEAKER.sub("", words.strip())
    if not words:
        return None
    order = sorted(range(len(messages)), key=lambda index: messages[index].role is not role)
    for find in (_find_exactly, _find_loosely):
        for index in order:
            text, writer = messages[index].text, messages[index].role
            if span := find(words, masker.mask(text, writer)):
                start, end = masker.original_span(text, *span, writer)
                return Quote(message=index, start=start, end=end, text=text[start:end])
    return None


def _find_exactly(words: str, text: str) -> tuple[int, int] | None:
    start = text.find(words)
    while start >= 0:
        end = start + len(words)
        # "5% off" is not in "15% off", nor "possible" in "impossible".
        if not (_splits_word(text, start) or _splits_word(text, end)):
            return start, end
        start = text.find(words, start + 1)
    return None


def _splits_word(text: str, at: int) -> bool:
    # Scripts from Thai onwards are mostly written without spaces between words.
    return 0 < at < len(text) and text[at - 1 : at + 1].isalnum() and text[at] < "\u0e00"


def _find_loosely(words: str, text: str) -> tuple[int, int] | None:
    # A model may copy the escapes of the prompt, or shorten a quote with an ellipsis.
    pieces = [_words_of(piece) for piece in re.split(r"\.{3}|…", re.sub(r"\\[nrt]", " ", words))]
    have = _words_of(text)
    first, done = None, 0
    for piece in filter(None, pieces):
        places = range(done, len(have) - len(piece) + 1)
        at = next((i for i in places if have[i : i + len(piece)] == piece), None)
        if at is None:
            return None
        first, done = at if first is None else first, at + len(piece)
    if first is None:
        return None
    spans = [word.span() for word in re.finditer(r"\w+", text)]
    return spans[first][0], spans[done - 1][1]


def _words_of(text: str) -> list[str]:
    return [word.casefold().replace("ё", "е") for word in re.findall(r"\w+", text)]
