"""A text word by word, and what each word's neighbours say about it."""

import re
from collections.abc import Callable, Iterator, Set
from typing import NamedTuple

from core.judges.masking import vocabulary
from core.judges.masking.vocabulary import CUES, NEVER_NAMES, Cue
from core.judges.masking.words import Word, look_up

# A possessive's ending stays outside the word.
_WORD = re.compile(r"(?<![^\W_])[^\W\d_]+(?:(?:-|['’](?![sS]\b))[^\W\d_]+)*(?![^\W_])")
_AFTER_CUE = re.compile(r"(?:['’]s)?[\s,:=\"'*_—–-]{1,6}")
_PAUSE_BEFORE = re.compile(r"[^\w\s'’&/@#$€£]|\n|\s'")
_PAUSE_AFTER = re.compile(r" ?[^\w '’&/]|'\W")
_NEW_SENTENCE = re.compile(r"[.!?…:\n\"|>*•)\]\U0001f300-\U0001faff]")
_MODALS = ("will", "may", "hope")
_LONGEST_CUE = 4
_CUE_ENDS = frozenset(phrase.split()[-1] for phrase in CUES)


class Text:
    def __init__(self, text: str) -> None:
        self.text = text
        self.spans = [match.span() for match in _WORD.finditer(text)]
        self.lower = [
            text[start:end].lower().replace("ё", "е").replace("’", "'") for start, end in self.spans
        ]

    def capitalised(self) -> Iterator["Token"]:
        return self._tokens(lambda at, _word: self.text[self.spans[at][0]].isupper())

    def possible_names(self) -> Iterator["Token"]:
        """A quick sieve: the words with a capital, after a cue, or that are first names."""

        def passes(at: int, word: str) -> bool:
            if self.text[self.spans[at][0]].isupper() or look_up(word).given:
                return True
            before = self.lower[at - 1]
            return before in _CUE_ENDS or look_up(before).lemma in _CUE_ENDS

        return self._tokens(passes)

    def with_keys(self, keys: Set[str]) -> Iterator["Token"]:
        return self._tokens(lambda _at, word: not keys.isdisjoint(look_up(word).keys))

    def _tokens(self, passes: Callable[[int, str], bool]) -> Iterator["Token"]:
        for at, word in enumerate(self.lower):
            if word not in NEVER_NAMES and len(word) > 1 and passes(at, word):
                yield Token(self, at)


class Token(NamedTuple):
    """A word in its place. Beyond either end of the text it is empty."""

    source: Text
    at: int

    @property
    def exists(self) -> bool:
        return 0 <= self.at < len(self.source.spans)

    @property
    def previous(self) -> "Token":
        return Token(self.source, self.at - 1)

    @property
    def next(self) -> "Token":
        return Token(self.source, self.at + 1)

    @property
    def span(self) -> tuple[int, int]:
        source, at = self
        if 0 <= at < len(source.spans):
            return source.spans[at]
        return (0, 0) if at < 0 else (len(source.text), len(source.text))

    @property
    def written(self) -> str:
        return self.source.text[slice(*self.span)]

    @property
    def lower(self) -> str:
        return self.source.lower[self.at] if self.exists else ""

    @property
    def word(self) -> Word:
        return look_up(self.lower)

    @property
    def gap(self) -> str:
        """What stands between the word before and this one."""
        return self.source.text[self.previous.span[1] : self.span[0]]

    @property
    def word_before(self) -> str:
        """In its dictionary form, if only a space is between."""
        return self.previous.word.lemma if self.gap == " " else ""

    @property
    def word_after(self) -> str:
        return self.next.lower if self.next.gap == " " else ""

    @property
    def is_capital(self) -> bool:
        """A word all in capitals says no more about itself than one in lower case."""
        written = self.written
        return written[:1].isupper() and not written.isupper()

    @property
    def is_russian(self) -> bool:
        return self.lower >= "а"

    @property
    def is_initial(self) -> bool:
        if len(self.lower) != 1 or not self.written.isupper():
            return False
        is_last = not (self.next.exists or self.next.gap or self.written in "IЯ")
        return is_last or self.next.gap.startswith(".")

    @property
    def is_owner(self) -> bool:
        return self.next.gap.startswith(("'s", "’s"))

    @property
    def starts_sentence(self) -> bool:
        return self.at <= 0 or bool(_NEW_SENTENCE.search(self.gap))

    @property
    def follows_pause(self) -> bool:
        return self.at == 0 or bool(_PAUSE_BEFORE.search(self.gap))

    @property
    def ends_phrase(self) -> bool:
        after = self.next
        if not after.exists and not after.gap.strip():
            return True
        # A sentence may begin with no full stop before it.
        starts_anew = after.lower in NEVER_NAMES and (after.is_capital or after.written == "A")
        return starts_anew or bool(_PAUSE_AFTER.match(after.gap))

    @property
    def acts(self) -> bool:
        """Whether a verb follows: in English, one that only people do."""
        return self.word_after in vocabulary.PERSON_VERBS or look_up(self.word_after).verb

    @property
    def has_object(self) -> bool:
        is_modal = self.lower in _MODALS and self.word_after == "i"
        return is_modal or (self.word_after in vocabulary.OBJECTS and self.next.written.islower())

    @property
    def is_verb(self) -> bool:
        """As in "Will you", "Mark the box" and "Hi Hope you are well"."""
        if not (self.word.everyday and self.has_object):
            return False
        is_modal = self.lower in _MODALS and self.cue[0] is Cue.GREETED
        return is_modal or self.starts_sentence or not self.is_capital

    @property
    def is_date(self) -> bool:
        if self.word.lemma not in vocabulary.MONTHS:
            return False
        has_day = re.search(r"\d\w{0,2} $", self.gap[-4:]) or re.match(r",? \d", self.next.gap)
        return bool(has_day) or self.previous.lower in vocabulary.BEFORE_MONTHS

    @property
    def is_brand(self) -> bool:
        """Of two words, as Calvin Klein, or with a capital inside, as PayPal."""
        pairs = {f"{self.word_before} {self.lower}", f"{self.lower} {self.word_after}"}
        has_hump = re.match(r"(?!Ma?c|De|Di|La|Le)[A-Z]?[a-z]+[A-Z]", self.written)
        return bool(pairs & vocabulary.TWO_WORD_BRANDS or (has_hump and not self.word.is_name))

    @property
    def is_title(self) -> bool:
        """The start of «Вера» or «Анна Каренина», but not of a quoted sentence."""
        last = self.next if self.next.gap == " " and self.next.is_capital else self
        return self.gap.endswith("«") and last.next.gap.startswith("»")

    @property
    def follows_thing_word(self) -> bool:
        """As in "the Billy", "a Kobo Clara", "San Diego" and «Вера»."""
        if self.is_title or self.word_before in vocabulary.BEFORE_THINGS:
            return True
        maker = self.previous
        if self.gap != " " or not maker.is_capital or maker.lower in CUES:
            return False
        return (
            maker.is_title
            or maker.lower in vocabulary.BRANDS
            or maker.word_before in vocabulary.DETERMINERS
        )

    @property
    def precedes_thing_word(self) -> bool:
        """As in "Acme support", but not "can Anna help"."""
        following = self.word_after
        is_verb = following in ("help", "support", "plan", "pay") and self.word.is_name
        return following in vocabulary.COMPANY_WORDS and not is_verb

    @property
    def cue(self) -> tuple[Cue | None, str]:
        """What the words before announce, and those words."""
        before = self.previous
        last = before.lower if before.lower in _CUE_ENDS else before.word.lemma
        if last not in _CUE_ENDS:
            follows_job = before.word.animate and self.gap == " " and self.is_capital
            return Cue.PERSON if follows_job else None, ""
        words = [*self.source.lower[max(self.at - _LONGEST_CUE, 0) : before.at], last]
        phrases = (" ".join(words[skip:]) for skip in range(len(words)))
        phrase = next((phrase for phrase in phrases if phrase in CUES), "")
        return (CUES[phrase], phrase) if phrase and self._is_cued_by(phrase) else (None, "")

    def _is_cued_by(self, phrase: str) -> bool:
        if phrase in ("miss", "ms") and not self.previous.is_capital and self.word.everyday:
            return False
        if phrase in ("best", "yours") and self.gap == " ":
            return False
        if phrase.startswith("name"):
            owner = Token(self.source, self.at - len(phrase.split()) - 1)
            if owner.lower in vocabulary.NAMED_THINGS:
                return False
        is_abbreviated = CUES[phrase] is Cue.TITLE and self.gap in (".", ". ")
        return is_abbreviated or bool(_AFTER_CUE.fullmatch(self.gap))
