"""What the dictionaries say about one word: whether it can be a name, and whose."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from core.judges.masking.morphology import WordForm, forms_of
from core.judges.masking.vocabulary import (
    BRANDS,
    FULL_NAMES,
    MONTHS,
    NEVER_NAMES,
    OTHER_NAMES,
    WORD_NAMES,
)
from core.judges.masking.word_lists import in_dictionary, latin_names, plain, russian_first_names

_LATIN = "a b v g d e zh z i i k l m n o p r s t u f h ts ch sh sch - i - e iu ia i i e"
_TO_LATIN = str.maketrans(
    dict(zip("абвгдежзийклмнопрстуфхцчшщъыьэюяіїє", _LATIN.split(), strict=True))
)
_SAME_SOUND = {"shch": "sch", "kh": "h", "x": "ks", "y": "i", "j": "i", "-": "", "'": "", "’": ""}
_CASE_ENDING = re.compile(r"(?<=\w{3})(?:ой|ей|ою|ом|ем|ым|[аяуюеыиьй])$")
_SURNAME_ENDING = re.compile(
    r"\w{2}(?:(?:[ое]в|[иы]н|[учю]к|ян|[ое]вич)(?:а|у|е|ым|ом|ой)?|[сц]к(?:ий|ая|ого|ой|ому|ую|им)"
    r"|нко|швили|дзе)$"
)
_LATIN_SURNAME_ENDING = re.compile(
    r"\w{3}(?:[oe]va?|enko|sk[iy]i?|skaya|wicz|escu|sson|poulos)$|^(?:mc|o')"
)
_PET_ENDING = re.compile(
    r"(?:[ое]чк|[ео]ньк|[юу]ш|[юу]шк|ул|[уо]сик|чик|ик|к)(?:[аяеиую]|ой|ей|ом)?$"
)
_NAME_MARKS = frozenset({"Name", "Surn", "Patr"})
# Readings too rare to make a name an everyday word: "Коля" is also "while chopping".
_RARE_MARKS = frozenset({"GRND", "Arch", "Abbr", "Poss", "Erro", "Dist"})


class Word(NamedTuple):
    # Two words are one name if they share a key, whatever the case, alphabet or pet form.
    keys: frozenset[str]
    given: bool = False
    # A first name that most readers would know as one.
    usual: bool = False
    family: bool = False
    patronymic: bool = False
    everyday: bool = False
    # A country, a city, a month or a brand.
    thing: bool = False
    # In the English dictionary with a capital: a lesser town, a people, a firm or somebody famous.
    proper: bool = False
    # A surname by its ending alone.
    guessed: bool = False
    verb: bool = False
    # A Russian noun for a person, such as a job, and one for a thing.
    animate: bool = False
    inanimate: bool = False
    # In a Russian case other than the nominative.
    oblique: bool = False
    # The dictionary form, by which the words before a name are matched in any Russian case.
    lemma: str = ""

    @property
    def is_name(self) -> bool:
        return self.given or self.family or self.patronymic

    @property
    def is_unknown(self) -> bool:
        return not (self.is_name or self.everyday or self.thing or self.proper)


@lru_cache(maxsize=4096)
def look_up(word: str) -> Word:
    """Of a word in lower case, with е for ё."""
    if not word or word in NEVER_NAMES or len(word) > 40:
        return Word(frozenset({word}), everyday=True, lemma=word)
    whole = _russian(word) if word[0] >= "а" else _latin(word)
    if "-" not in word or not whole.is_unknown:
        return whole
    # A double name, or a compound such as "follow-up".
    halves = [look_up(half) for half in word.split("-") if half]
    if all(half.everyday for half in halves) and not all(half.is_name for half in halves):
        return whole._replace(everyday=True)
    keys = [half.keys for half in halves if all(one.is_name for one in halves)]
    return whole._replace(
        keys=whole.keys.union(*keys),
        given=all(half.given for half in halves),
        family=all(half.is_name or half.is_unknown for half in halves) and halves[-1].family,
        thing=any(half.thing for half in halves),
    )


def _latin(word: str) -> Word:
    names, spelling = latin_names(), plain(word)
    everyday = in_dictionary(word)
    usual = spelling in names.usual or spelling in FULL_NAMES or spelling in WORD_NAMES
    given = usual or spelling in names.given or spelling in OTHER_NAMES
    given = given or (not everyday and _sound(word) in _russian_sounds())
    family = spelling in names.family or bool(not everyday and _LATIN_SURNAME_ENDING.search(word))
    # Ivanova is filed under Ivanov, as in the Russian dictionary.
    masculine = word if given else re.sub(r"(?<=[oe]v|in)a$|(?<=sk)a[yi]a$", _masculine, word)
    return Word(
        _keys([masculine]),
        given=given,
        usual=usual,
        family=family,
        everyday=everyday,
        thing=spelling in names.places or word in BRANDS or word in MONTHS,
        proper=not given
        and (spelling in names.towns or (not family and in_dictionary(word.capitalize()))),
        lemma=word,
    )


def _masculine(ending: re.Match[str]) -> str:
    return "" if ending[0] == "a" else "i"


def _russian(word: str) -> Word:
    readings = forms_of(word) or _as_pet_name(word)
    if not readings:
        stem = _CASE_ENDING.sub("", word)
        is_brand = word in BRANDS or stem in BRANDS
        return Word(
            _keys([word, stem]),
            family=not is_brand and bool(_SURNAME_ENDING.search(word)),
            patronymic=bool(re.search(r"\w{2}[ое]в(?:ич|н)(?:[аеуы]|ем|ой)?$", word)),
            thing=is_brand,
            guessed=True,
            lemma=word,
        )
    # In the plural, almost any surname or first name is somebody else's word.
    names = [one for one in readings if one.marks & _NAME_MARKS and "plur" not in one.marks]
    others = [one for one in readings if not one.marks & (_NAME_MARKS | _RARE_MARKS)]
    things = [one for one in others if one.marks & {"Geox", "Orgn", "Trad"}]
    everyday = [one for one in others if one not in things]
    first_names = {one.lemma for one in names if "Name" in one.marks}
    # Сулейманов is listed only as "of the Suleimans".
    may_be_surname = not names and (not things or any("Name" in one.marks for one in readings))
    looks_like_surname = may_be_surname and bool(
        re.search(r"\w{3}(?:[ое]в|ин)(?:а|у|ым|ой)?$", word)
    )
    declined = [one for one in names if "Fixd" not in one.marks]
    lemmas = [one.lemma for one in names or readings]
    if not names:
        lemmas += [word, _CASE_ENDING.sub("", word)]
    return Word(
        _keys([*lemmas, *(pet.lemma for pet in _as_pet_name(word) if first_names)]),
        given=bool(first_names),
        usual=any(map(_is_usual_in_russian, first_names)),
        family=looks_like_surname or any("Surn" in one.marks for one in names),
        guessed=looks_like_surname,
        animate=bool(everyday) and not names and {"NOUN", "anim"} <= everyday[0].marks,
        inanimate=bool(everyday) and all({"NOUN", "inan"} <= one.marks for one in everyday),
        patronymic=any("Patr" in one.marks for one in names),
        everyday=bool(everyday) or not (names or things),
        thing=(bool(things) and not looks_like_surname) or not BRANDS.isdisjoint(lemmas),
        verb=any("VERB" in one.marks and "impr" not in one.marks for one in everyday),
        oblique=bool(declined) and not any("nomn" in one.marks for one in declined),
        lemma=(everyday or readings)[0].lemma,
    )


def _as_pet_name(word: str) -> list[WordForm]:
    """Настенька and Катюша are Настя and Катя."""
    stem = _PET_ENDING.sub("", word)
    names = [stem + ending for ending in ("а", "я", "")] if stem != word else []
    known = [name for name in names if _is_usual_in_russian(name)]
    return [WordForm(name, frozenset({"Name", "nomn"})) for name in known[:1]]


def _is_usual_in_russian(name: str) -> bool:
    return name in FULL_NAMES or name in WORD_NAMES or name in russian_first_names()


@cache
def _russian_sounds() -> frozenset[str]:
    return frozenset(map(_sound, russian_first_names()))


def _keys(spellings: list[str]) -> frozenset[str]:
    full_names = [full for spelling in spellings for full in FULL_NAMES.get(spelling, ())]
    return frozenset(map(_sound, [*spellings, *full_names]))


def _sound(spelling: str) -> str:
    """One spelling for Дмитрий, Dmitry and Dmitrii."""
    sound = plain(spelling.translate(_TO_LATIN))
    for written, heard in _SAME_SOUND.items():
        sound = sound.replace(written, heard)
    return re.sub(r"i+(?=e)|(?<=i)i+", "", sound)
