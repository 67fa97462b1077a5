"""A key and a short title for a question that came without them."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from itertools import count
from typing import Any

from core.domain.base import fingerprint
from core.domain.checklists import Criterion

_LONGEST_KEY = 70
_LONGEST_TITLE = 34

_OPENING = re.compile(
    r"^(?:(?:is|are|was|were|do|does|did|has|have|had|will|would|can|could|should)\s+"
    r"(?:there\s+)?|(?:верно|правда) ли,? что\s+|(?:был[аои]?|есть|является) ли\s+)",
    re.IGNORECASE,
)
_FILLERS = re.compile(r"(?<!\S)(?:the|a|an|ли)\s+|\s+ли$", re.IGNORECASE)
_SPEAKER = re.compile(r"^(\S+ )??(?:bot|agent|assistant|бот|оператор|ассистент) ", re.IGNORECASE)
_DANGLING = re.compile(
    r"(?:\s+(?:and|or|of|to|in|on|by|for|with|that|at|from|about|when|if|as|its|their|"
    r"и|или|в|на|с|о|об|по|к|у|за|из|от|для|что|если|когда|при))+$",
    re.IGNORECASE,
)


def new_criterion(question: str, among: Sequence[Criterion] = (), **properties: Any) -> Criterion:
    """Its key and title differ from those of the criteria it will stand `among`."""
    key = properties.pop("key", "") or key_for(question)
    title = properties.pop("title", "") or title_for(question)
    return Criterion(
        question=question,
        key=unused(key, {other.key for other in among}, "_"),
        title=unused(title, {other.short_name for other in among}),
        **properties,
    )


def key_for(question: str) -> str:
    """Made of all the words, so it depends on neither the other questions nor their order."""
    plain = unicodedata.normalize("NFKC", question).casefold().replace("ё", "е")
    key = "_".join(re.findall(r"[^\W_]+", re.sub("['’]", "", plain)))
    if 0 < len(key) <= _LONGEST_KEY:
        return key
    return f"{key[:_LONGEST_KEY].rpartition('_')[0] or 'criterion'}_{fingerprint(plain)[:6]}"


def title_for(question: str) -> str:
    """ "Does the bot greet the customer?" becomes "Greet customer"."""
    line = " ".join(question.split()).rstrip("?.! ") or question.strip()
    words = _FILLERS.sub("", _OPENING.sub("", line)) or line
    if speaker := _SPEAKER.match(words):
        verb = speaker[1] or ""
        rest = verb + words[speaker.end() :]
        if " " in rest and (not verb or f"{verb}ли " in line):
            words = rest
    if len(words) > _LONGEST_TITLE:
        start = words[: _LONGEST_TITLE + 1].rpartition(" ")[0] or words[:_LONGEST_TITLE]
        words = _DANGLING.sub("", start).rstrip(",;: ") + "…"
    return words[:1].upper() + words[1:]


def unused(name: str, taken: Collection[str], joiner: str = " ") -> str:
    if name not in taken:
        return name
    numbered = (f"{name[:90]}{joiner}{number}" for number in count(2))
    return next(candidate for candidate in numbered if candidate not in taken)
