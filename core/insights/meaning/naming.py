"""A short name for each group of texts, from the words that set it apart from the others."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, count

from core.insights.meaning.grammar import as_name, dictionary_form
from core.insights.meaning.words import is_subject_word, plain_word, subject_words, words_in
from core.judges.passages import split_sentences, stems
from core.judges.writer import clipped
from core.translations import _

Stems = tuple[str, ...]

_LONGEST_PHRASE = 4
_TEXTS_READ = 200
# Words that may stand inside a name, as in "proof of identity".
_JOINING = re.compile("of|for|to|by|in|on|up|out|off|with|not|за|на|в|по|с|из|для|не")
_LEFT_OUT = re.compile("an?|the|my|y?our|this|(мо|сво)(й|я|е|и|ю|его|ей)")
# The stems of words that name nothing by themselves.
_NO_NAME = {
    *("use", "work", "two", "say", "said", "custom", "agent", "repli", "day", "week"),
    *("работа", "два", "клиент", "ден", "дне", "недел"),
}
_CANDIDATES = 40
# A verb or an adjective is the name only if it scores this much better than every noun.
_NO_NOUN = 0.5
# A name that fewer of the texts hold would pass off a part of the group as the whole.
_ENOUGH, _MOST_PHRASES = 0.4, 3
_LONGEST_SENTENCE = 90


def names_for(groups: Sequence[Sequence[str]], taken: Collection[str] = ()) -> list[str]:
    """The names differ from each other and from those taken. Give the typical texts first."""
    spellings: dict[Stems, Counter[str]] = defaultdict(Counter)
    shares = []
    for texts in groups:
        holders: Counter[Stems] = Counter()
        for text in texts[:_TEXTS_READ]:
            phrases = dict(_phrases(text))
            holders.update(phrases.keys())
            for key, spelt in phrases.items():
                spellings[key][spelt] += 1
        # A word that only one customer used may be their name.
        read = len(texts[:_TEXTS_READ])
        shares.append({key: held / read for key, held in holders.items() if held > 1})
    everywhere: Counter[Stems] = Counter()
    for share in shares:
        everywhere.update(share)
    names, used = [], {name.casefold() for name in taken}
    for share in shares:
        scores = {key: _score(key, one, everywhere[key]) for key, one in share.items()}
        names.append(_name(share, scores, spellings, used) or _unnamed(used))
        used.add(names[-1].casefold())
    return names


def typical_sentences(groups: Sequence[Sequence[str]]) -> list[str]:
    """For each group, a real sentence that is rich in what its texts share and others' lack.

    They differ from each other. Give the typical texts first.
    """
    shares = []
    for texts in groups:
        holders = Counter(stem for text in texts for stem in _subject_stems(text))
        shares.append({stem: (held - 1) / len(texts) for stem, held in holders.items()})
    chosen: list[str] = []
    for texts, share in zip(groups, shares, strict=True):
        scores = {}
        for sentence in (one for text in texts[:_TEXTS_READ] for one in split_sentences(text)):
            shown = clipped(" ".join(sentence.split()).rstrip("."), _LONGEST_SENTENCE)
            if own := _subject_stems(shown):
                shared = [stem for stem in own if share.get(stem)]
                weight = sum(share[s] ** 2 / sum(one.get(s, 0) for one in shares) for s in shared)
                scores[shown[0].upper() + shown[1:]] = weight / len(own) ** 0.5
        unused = [sentence for sentence in scores if sentence not in chosen]
        used = {sentence.casefold() for sentence in chosen}
        chosen.append(max(unused, key=scores.__getitem__) if unused else _unnamed(used))
    return chosen


def _subject_stems(text: str) -> list[str]:
    return sorted(set(stems(" ".join(subject_words(text)))))


def _score(key: Stems, share: float, in_all_groups: float) -> float:
    """Common in the group, rare outside it, and better for being more than one word."""
    if len(key) == 1 and key[0] in _NO_NAME:
        return 0
    return float(share * (share / in_all_groups) ** 0.5 * (1.0, 2.2, 2.6)[min(len(key), 3) - 1])


def _name(
    shares: dict[Stems, float],
    scores: dict[Stems, float],
    spellings: dict[Stems, Counter[str]],
    used: set[str],
) -> str:
    """One phrase, and more if few of the texts hold it or the name is taken."""
    words, nouns = {}, set()
    for key in sorted(scores, key=lambda key: (-scores[key], key))[:_CANDIDATES]:
        commonest = spellings[key].most_common(1)[0][0]
        spelt = next(filter(str.isupper, spellings[key]), commonest)
        if name := as_name(spelt):
            nouns.add(key)
        if name or len(key) == 1:
            words[key] = name or dictionary_form(spelt)
    scores = {key: scores[key] * (1 if key in nouns else _NO_NOUN) for key in words}
    chosen: list[Stems] = []
    name = ""
    for key in sorted(words, key=lambda key: -scores[key]):
        if any(stem[:5] == other[:5] for stem in key for one in chosen for other in one):
            continue
        if chosen and name.casefold() not in used:
            if sum(map(shares.__getitem__, chosen)) >= _ENOUGH or len(chosen) >= _MOST_PHRASES:
                break
            if key not in nouns or not scores[key]:
                continue
        chosen.append(key)
        name = _joined([words[one] for one in chosen])
    return "" if name.casefold() in used else name


def _joined(phrases: list[str]) -> str:
    """In the texts' language, whatever the screen's."""
    *first, last = phrases
    conjunction = " и " if re.search("[а-я]", " ".join(phrases)) else " and "
    name = conjunction.join([", ".join(first), last] if first else [last])
    return name[0].upper() + name[1:]


def _unnamed(used: set[str]) -> str:
    plain = _("Unnamed")
    names = chain([plain], (f"{plain} {number}" for number in count(2)))
    return next(name for name in names if name.casefold() not in used)


def _phrases(text: str) -> Iterator[tuple[Stems, str]]:
    for clause in re.split(r"[.,;:!?()\n]", text):
        words = [word for word in words_in(clause) if not _LEFT_OUT.fullmatch(plain_word(word))]
        plain = [plain_word(word) for word in words]
        spelt = [_usual_case(word, is_first=not place) for place, word in enumerate(words)]
        for start in (place for place, word in enumerate(plain) if is_subject_word(word)):
            for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
                if is_subject_word(plain[end - 1]):
                    key = stems(" ".join(filter(is_subject_word, plain[start:end])))
                    yield tuple(key), " ".join(spelt[start:end])
                elif not _JOINING.fullmatch(plain[end - 1]):
                    break


def _usual_case(word: str, *, is_first: bool) -> str:
    """An abbreviation keeps its capitals, and so does a proper name."""
    keeps = len(word) <= 4 if word.isupper() else not is_first
    return word if keeps else word.lower()
