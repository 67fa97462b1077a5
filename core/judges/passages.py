"""Cutting a reference into sentences and passages, and finding those that bear on a text."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

Span = tuple[int, int]

# A full stop ends a sentence before a space, unless it closes an initial, a list number or a
# common abbreviation.
_SENTENCE_END = re.compile(
    r"""
    (?: (?<!(?<![\w'’])[^\W\d]) (?<!^\d) (?<!^\d\d)
        (?<!\b(?:mr|ms|dr|st|vs|ул|им|см|кв)) (?<!\b(?:mrs|стр|тел)) (?<!\bнапр) (?<!\bapprox)
        \.+
      | [!?…]+
    ) ["'»”)]* (?=\s) (?<!\bno\.(?=\s\d)) (?!(?<=руб\.|коп\.|etc\.|мин\.|тыс\.)\s+(?-i:[a-zа-яё]))
    | \n
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_WORD = re.compile(r"[^\W\d_]+|\d+")


def sentence_spans(text: str, longest: int = 400) -> list[Span]:
    """Where each sentence starts and ends. One over `longest` characters is cut at spaces."""
    ends = [match.end() for match in _SENTENCE_END.finditer(text)]
    return [
        span
        for start, end in zip([0, *ends], [*ends, len(text)], strict=True)
        for span in _pieces(text, start, end, longest)
    ]


def split_sentences(text: str, longest: int = 400) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text, longest)]


def passage_spans(text: str, longest: int = 600) -> list[Span]:
    """Runs of whole sentences, up to `longest` characters. A blank line starts a new passage."""
    spans: list[Span] = []
    for start, end in sentence_spans(text, longest):
        if spans and end - spans[-1][0] <= longest and text.count("\n", spans[-1][1], start) < 2:
            spans[-1] = (spans[-1][0], end)
        else:
            spans.append((start, end))
    return spans


def split_passages(text: str, longest: int = 600) -> list[str]:
    return [text[start:end] for start, end in passage_spans(text, longest)]


def stems(text: str) -> list[str]:
    """The words and numbers of a text, without their English or Russian endings."""
    return [_stem(word) for word in _WORD.findall(text.lower().replace("ё", "е"))]


class PassageIndex:
    """Ranks passages by the words that they share with a text (Okapi BM25)."""

    def __init__(self, passages: Sequence[str]) -> None:
        self.passages = tuple(passages)
        counts = [Counter(stems(passage)) for passage in passages]
        usual_length = sum(c.total() for c in counts) / max(len(counts), 1) or 1
        self._weights: dict[str, dict[int, float]] = {}
        for place, words in enumerate(counts):
            damping = 1.2 * (0.25 + 0.75 * words.total() / usual_length)
            for word, count in words.items():
                self._weights.setdefault(word, {})[place] = count / (count + damping)

    def scores(self, text: str) -> list[float]:
        scores = [0.0] * len(self.passages)
        for word in dict.fromkeys(stems(text)):
            holders = self._weights.get(word, {})
            rarity = math.log(1 + (len(scores) - len(holders) + 0.5) / (len(holders) + 0.5))
            for place, weight in holders.items():
                scores[place] += rarity * weight
        return scores

    def ranked(self, text: str) -> list[int]:
        """Every passage's place, the closest to `text` first. Ties keep the reference's order."""
        scores = self.scores(text)
        return sorted(range(len(scores)), key=lambda place: -scores[place])


def _pieces(text: str, start: int, end: int, longest: int) -> Iterator[Span]:
    piece = re.compile(rf"\S(?:.{{0,{longest - 1}}}(?<=\S)(?!\S)|\S{{0,{longest - 1}}})")
    return (match.span() for match in piece.finditer(text, start, end))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    import snowballstemmer

    # A stemmer keeps state while it works, so threads cannot share one.
    language = "english" if word.isascii() else "russian"
    return str(snowballstemmer.stemmer(language).stemWord(word))
