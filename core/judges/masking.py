"""Replaces contacts with placeholders before text leaves, and puts them back in replies."""

import re
from collections import Counter

from core.judges.contacts import Contact, find_contacts

_PLACEHOLDER = re.compile(r"\[?\b((?:EMAIL|PHONE|CARD)_\d+)\b\]?")


class Masker:
    """One address or number gets one placeholder in all the texts that a masker is given."""

    def __init__(self, *, enabled: bool = True) -> None:
        self._enabled = enabled
        self._names: dict[tuple[str, str], str] = {}
        self._originals: dict[str, str] = {}
        self._counts: Counter[str] = Counter()

    @property
    def has_masked(self) -> bool:
        return bool(self._names)

    def mask(self, text: str) -> str:
        pieces, done = [], 0
        for contact in self._contacts(text):
            pieces += [text[done : contact.start], self._placeholder(text, contact)]
            done = contact.end
        return "".join(pieces) + text[done:]

    def restore(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda found: self._originals.get(found[1], found[0]), text)

    def original_span(self, text: str, start: int, end: int) -> tuple[int, int]:
        """Where `mask(text)[start:end]` is in `text`. Part of a placeholder stands for it all."""
        for contact in self._contacts(text):
            # Earlier contacts are already put back, so the offsets agree up to this one.
            placeholder_end = contact.start + len(self._placeholder(text, contact))
            shift = contact.end - placeholder_end
            if start > contact.start:
                start = start + shift if start >= placeholder_end else contact.start
            if end > contact.start:
                end = max(end, placeholder_end) + shift
        return start, end

    def _contacts(self, text: str) -> tuple[Contact, ...]:
        return find_contacts(text) if self._enabled else ()

    def _placeholder(self, text: str, contact: Contact) -> str:
        key = (contact.kind, contact.identity)
        if key not in self._names:
            self._counts[contact.kind] += 1
            self._names[key] = name = f"{contact.kind}_{self._counts[contact.kind]}"
            self._originals[name] = text[contact.start : contact.end]
        return f"[{self._names[key]}]"
