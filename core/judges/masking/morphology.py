"""What a Russian word can be, from pymorphy3's dictionary.

Its analyzer also guesses at unknown words, which is not needed here and doubles the memory.
"""

import json
from array import array
from functools import cache
from pathlib import Path
from typing import NamedTuple


class WordForm(NamedTuple):
    lemma: str
    # OpenCorpora's marks, such as NOUN, Name, Surn, Geox and datv.
    marks: frozenset[str]


class _Dictionary:
    def __init__(self) -> None:
        from pymorphy3.dawg import WordsDawg
        from pymorphy3_dicts_ru import get_path

        folder = Path(get_path())
        self.words = WordsDawg().load(str(folder / "words.dawg"))
        self.with_yo = self.words.compile_replaces({"е": "ё"})
        self.tags = json.loads((folder / "gramtab-opencorpora-int.json").read_bytes())
        self.endings = json.loads((folder / "suffixes.json").read_bytes())
        # A count, then each paradigm: its length, and its forms' endings, tags and prefixes.
        self.paradigms = array("H", (folder / "paradigms.array").read_bytes())
        self.starts, at = [], 1
        for _ in range(self.paradigms[0]):
            self.starts.append(at + 1)
            at += self.paradigms[at] + 1

    def reading(self, word: str, paradigm: int, form: int) -> WordForm:
        start = self.starts[paradigm]
        forms = self.paradigms[start - 1] // 3
        stem = word.removesuffix(self.endings[self.paradigms[start + form]])
        lemma = stem + self.endings[self.paradigms[start]]
        tag = self.tags[self.paradigms[start + forms + form]]
        return WordForm(lemma.replace("ё", "е"), frozenset(tag.replace(" ", ",").split(",")))


_dictionary = cache(_Dictionary)


def forms_of(word: str) -> list[WordForm]:
    """Of a word in lower case; none if it is unknown."""
    dictionary = _dictionary()
    return [
        dictionary.reading(spelling, *form)
        for spelling, forms in dictionary.words.similar_items(word, dictionary.with_yo)
        for form in forms
    ]
