"""Whether some words are a person's name, by the dictionaries and by their place in the text."""

import re
from collections.abc import Set

from core.judges.masking import vocabulary
from core.judges.masking.tokens import Token
from core.judges.masking.vocabulary import NEVER_NAMES, Cue

# "Надежда на", "Вера в" and "Слава богу" open a sentence as plain words.
_AFTER_NOUNS = ("на", "в", "богу")
_AFTER_ADDRESS = ("i", "we", "you", "your", "please", "can", "could", "thanks", "thank")
_SAYABLE = re.compile(r"(?!.*(.)\1\1).*[aeiouyà-ýаеиоуыэюя]")
# "I'm Brazilian" and a mistyped "i'm dissapointed" introduce nobody.
_PEOPLE_ENDING = re.compile("(?:an|ish|ese|ch|i|ic)$")
_ADJECTIVE_ENDING = re.compile("(?:ed|ing?|y|ful+|ous|ble|nt)$")


def is_name(name: list[Token], cue: Cue | None, phrase: str, things: Set[str]) -> bool:
    """`phrase` is the words of the cue."""
    first, last, word = name[0], name[-1], name[0].word
    if cue in (Cue.NAMED, Cue.TITLE):
        is_listed = word.usual or (word.is_name and last.ends_phrase)
        return first.is_capital or is_listed or not word.everyday
    if first.follows_thing_word or last.precedes_thing_word or first.is_verb:
        return False
    if not first.is_capital:
        return _is_name_without_capital(name, cue, phrase)
    is_thing = not things.isdisjoint(word.keys) and not (first.is_russian and word.usual)
    if len(name) > 1 and _is_full_name(name) and (word.is_name or not is_thing):
        return True
    if word.thing:
        return _is_name_like_a_place(name, cue)
    if cue and _fits_cue(name, cue) and not (is_thing and cue is Cue.PERHAPS and not word.given):
        return True
    return not is_thing and _is_name_by_itself(name)


def _is_name_like_a_place(name: list[Token], cue: Cue | None) -> bool:
    """Victoria, April or Владимир."""
    first, last, word = name[0], name[-1], name[0].word
    if cue and not (cue is Cue.PERHAPS and word.lemma in vocabulary.MONTHS):
        return word.given or (word.family and first.is_russian and cue is not Cue.PERHAPS)
    if word.lemma in vocabulary.BRANDS or first.word_before in vocabulary.BEFORE_PLACES:
        return False
    if _is_in_list(name) or (first.previous.word.thing and not first.starts_sentence):
        return False
    if first.is_russian:
        is_person = word.is_name and (last.acts or first.word_before in ("у", "к"))
        return word.usual or is_person or (word.given and first.gap == " " and not word.oblique)
    # "Victoria, your order…" and "…for you, Victoria.", but not "Victoria, Canada".
    opens = first.starts_sentence and last.next.gap == ", " and not last.next.word.thing
    closes = first.gap == ", " and not first.previous.word.proper and last.ends_phrase
    return word.usual and (opens or closes or last.acts or last.is_owner)


def _is_name_without_capital(name: list[Token], cue: Cue | None, phrase: str) -> bool:
    first, word, ends = name[0], name[0].word, name[-1].ends_phrase
    is_introduced = phrase in vocabulary.INTRODUCTIONS
    is_spoken_to = first.at == 0 and first.next.gap == ", " and first.lower not in vocabulary.MONTHS
    if word.usual and is_spoken_to:
        return True
    if word.thing:
        return is_introduced and word.usual and ends
    if word.given and any(token.word.family and not token.word.everyday for token in name[1:]):
        return cue is not None or not word.everyday or first.written.isupper()
    if not word.everyday:
        if word.is_name and cue:
            return word.given or is_introduced
        if word.usual:
            return len(first.lower) > 3
        is_plain_word = phrase == "я" or word.proper or _ADJECTIVE_ENDING.search(first.lower)
        return is_introduced and ends and len(first.lower) > 3 and not is_plain_word
    has_surname = len(name) > 1 and (cue is not None or first.written.isupper())
    return word.usual and (has_surname or (ends and (is_introduced or cue is Cue.GREETED)))


def _is_full_name(name: list[Token]) -> bool:
    first, rest = name[0].word, [token.word for token in name[1:]]
    has_name = any(word.is_name for word in rest)
    if name[0].is_russian and rest[0].patronymic and not rest[0].family:
        return True
    if first.thing:
        return first.given and (first.usual or name[0].is_russian) and has_name
    if first.given and not first.everyday:
        return True
    if first.given:
        has_surname = any(word.family and (first.usual or not word.everyday) for word in rest)
        if has_surname or (
            first.usual and (has_name or name[-1].ends_phrase or not name[-1].word_after)
        ):
            return True
    if name[0].is_russian:
        if len(name) > 2 and all(token.is_initial for token in name[1:]):
            return True
        has_first_name = any(word.patronymic or word.given for word in rest)
        if first.family and not first.guessed and (has_name or name[1].is_initial):
            return True
        return not first.everyday and (has_first_name or name[1].is_initial)
    if first.everyday:
        return False
    if any(word.family and (not word.everyday or name[0].follows_pause) for word in rest):
        return True
    return first.family and has_name


def _fits_cue(name: list[Token], cue: Cue) -> bool:
    first, word = name[0], name[0].word
    if word.usual or (word.is_name and not word.everyday):
        return True
    if word.everyday:
        # "Hi Sky!", but not "Hi, Refund please".
        fits = word.given or (word.family and cue is not Cue.PERHAPS)
        is_nickname = cue is Cue.GREETED and first.gap == " " and not first.is_russian
        is_noun = (word.animate or word.inanimate) and first.gap == ", "
        return (fits or is_nickname or is_noun) and name[-1].ends_phrase
    if cue is Cue.PERHAPS:
        return word.is_unknown and name[-1].ends_phrase
    return word.is_unknown or cue is Cue.GREETED or not _PEOPLE_ENDING.search(first.lower)


def _is_name_by_itself(name: list[Token]) -> bool:
    first, last, word = name[0], name[-1], name[0].word
    if first.is_russian:
        return _is_russian_name_by_itself(name)
    if not word.everyday:
        opens = first.at == 0 and last.next.written == "I"
        is_told = opens or last.is_owner or last.word_after in vocabulary.PERSON_VERBS
        is_possible = word.family or (word.is_unknown and bool(_SAYABLE.match(first.lower)))
        return (
            (word.given and not _is_in_list(name))
            or word.usual
            or (is_possible and (is_told or _is_called(name) or _stands_as_person(name)))
        )
    if _is_in_list(name):
        return False
    if not word.usual:
        is_spoken_to = last.next.gap == ", " and last.next.lower in _AFTER_ADDRESS
        return word.given and (first.gap == ", " or is_spoken_to) and _is_called(name)
    in_title = first.gap == " " and first.previous.is_capital and not first.previous.starts_sentence
    is_subject = (
        last.next.written == "I"
        or last.acts
        or last.is_owner
        or last.word_after in vocabulary.AFTER_SUBJECTS
    )
    is_at_start = first.starts_sentence or in_title
    return not is_at_start or is_subject or _is_called(name) or last.next.word.thing


def _stands_as_person(name: list[Token]) -> bool:
    """No list has all names, so a strange word is hidden unless it is used as a thing."""
    first, after = name[0], name[-1].next
    if not first.written.istitle() or first.word.proper or _is_in_list(name):
        return False
    if first.starts_sentence:
        # A mistyped word has a capital here too.
        following = (after.lower, after.next.lower, after.next.next.lower)
        is_subject = after.lower in (*vocabulary.AFTER_SUBJECTS, "joined", "left")
        acts = "been" not in following and not vocabulary.PERSON_ACTIONS.isdisjoint(following)
        return is_subject and (acts or after.lower == "from")
    before = (first.word_before, first.previous.word_before)
    is_traded = not vocabulary.TRADE_VERBS.isdisjoint(before)
    # Before a noun or a number it is a make, as in "two Zentrix kettles".
    stands_alone = (
        name[-1].ends_phrase
        or name[-1].word_after in NEVER_NAMES
        or name[-1].word_after in vocabulary.PERSON_ACTIONS
    )
    return stands_alone and not is_traded and first.word_before not in vocabulary.BEFORE_PLACES


def _is_russian_name_by_itself(name: list[Token]) -> bool:
    """Russian has few capitals inside a sentence, so the question is only: person or brand?"""
    first, last, word = name[0], name[-1], name[0].word
    if word.usual:
        is_noun = last.word_after in _AFTER_NOUNS or "«" in last.next.gap
        return not (word.everyday and first.starts_sentence and is_noun)
    # "Блендер Браун" is a make, while "заказ Брауна" is somebody's.
    if first.gap == " " and first.previous.word.inanimate and not (word.oblique or word.given):
        return word.is_name and word.guessed and not word.everyday
    if word.is_name and not (first.starts_sentence and (word.everyday or word.guessed)):
        return True
    if word.everyday:
        is_spoken_to = _is_called(name) and last.next.gap == ", "
        return word.given and (is_spoken_to or last.acts)
    if word.is_name:
        return _is_called(name)
    follows_preposition = first.word_before in ("у", "с", "со", "к", "от", "для")
    return bool(_SAYABLE.match(first.lower)) and (
        _is_called(name) or last.acts or follows_preposition
    )


def _is_called(name: list[Token]) -> bool:
    """Set off by punctuation, as when somebody is spoken to or signs."""
    first, last = name[0], name[-1]
    is_label = re.match(r'"?:|[-_.]\w', last.next.gap + last.next.lower[:1])
    return first.follows_pause and last.ends_phrase and not is_label and not _is_in_list(name)


def _is_in_list(name: list[Token]) -> bool:
    """As in "Black, White, Rose and Amber"."""
    before, after = name[0].previous, name[-1].next
    if name[0].word.is_unknown and after.gap == ", " and after.is_capital and after.word.is_unknown:
        return True
    if before.lower in ("and", "or", "и", "или"):
        before = before.previous
    elif name[0].gap != ", ":
        return False
    is_item = before.is_capital and before.lower not in NEVER_NAMES and not before.word.usual
    return is_item and (not before.starts_sentence or before.word.thing)


def is_used_as_name(token: Token) -> bool:
    """For a word that is somebody's name elsewhere in the chat."""
    word = token.word
    if token.is_brand or token.is_date or token.is_verb:
        return False
    if word.thing and token.word_before in vocabulary.BEFORE_PLACES:
        return False
    if not word.everyday or (token.is_capital and not token.starts_sentence):
        return True
    if token.is_capital:
        if word.usual:
            return token.word_after not in _AFTER_NOUNS
        return token.word_after in vocabulary.PERSON_VERBS or _is_called([token])
    has_surname = bool(token.word_after) and token.next.word.family and not token.next.word.everyday
    is_cued = token.cue[0] is not None and token.ends_phrase
    return has_surname or (word.given and is_cued) or (word.usual and _is_called([token]))


def is_own(name: list[Token], phrase: str) -> bool:
    """Whether the writer introduces themself or signs."""
    first, last = name[0], name[-1]
    if last.is_owner or first.word.oblique:
        return False
    if phrase in ("this is", "it's", "это"):
        opening = Token(first.source, first.at - len(phrase.split()))
        return opening.follows_pause
    is_last_line = (
        first.at > 0 and "\n" in first.gap and ":" not in first.gap and not last.next.exists
    )
    is_here = last.word_after in ("here", "speaking") and first.follows_pause
    return phrase in vocabulary.INTRODUCTIONS or is_last_line or is_here
