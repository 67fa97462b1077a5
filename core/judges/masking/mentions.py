"""Finds the names in one text, by the dictionaries and by the words around them."""

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

from core.judges.masking import vocabulary
from core.judges.masking.tokens import Text, Token
from core.judges.masking.vocabulary import NEVER_NAMES, PARTICLES, Cue
from core.judges.masking.words import Word

_LONGEST_NAME = 5
# "Надежда на", "Вера в" and "Слава богу" open a sentence as plain words.
_AFTER_NOUNS = ("на", "в", "богу")
_SAYABLE = re.compile(r"(?!.*(.)\1\1).*[aeiouyà-ýаеиоуыэюя]")
# "I'm Brazilian" and a mistyped "i'm dissapointed" introduce nobody.
_PEOPLE_ENDING = re.compile("(?:an|ish|ese|ch|i|ic)$")
_ADJECTIVE_ENDING = re.compile("(?:ed|ing?|y|ful+|ous|ble|nt)$")


class Mention(NamedTuple):
    start: int
    end: int
    parts: tuple[Word, ...]
    # The writer's own name.
    own: bool = False
    # After "Mr" or the like.
    titled: bool = False


def things_in(text: Text) -> Iterator[str]:
    """The keys of the words that a text uses for a shop, a product or a place."""
    for token in text.capitalised():
        if token.is_capital and (
            token.follows_thing_word
            or token.precedes_thing_word
            or (not token.word.given and token.word_before in vocabulary.BEFORE_SERVICES)
        ):
            yield from token.word.keys


def find_names(text: Text, things: Set[str]) -> Iterator[Mention]:
    """One of `things` is a name only where the words around it say so."""
    done = 0
    for token in text.possible_names():
        if token.at < done:
            continue
        cue, phrase = token.cue
        if token.is_brand or token.is_date:
            continue
        name = _name_from(token, cue, things)
        if _is_name(name, cue, phrase, things):
            own = _is_own(name, phrase)
            yield _mention(_with_start(name, done), own, titled=cue is Cue.TITLE)
            done = name[-1].at + 1


def find_known_names(text: Text, known: Set[str], things: Set[str]) -> Iterator[Mention]:
    """Names known from elsewhere in the chat, wherever they are not plain words."""
    done = 0
    for token in text.with_keys(known):
        if token.at >= done and _is_used_as_name(token):
            name = _name_from(token, None, things, known)
            yield _mention(_with_start(name, done))
            done = name[-1].at + 1


def _is_name(name: list[Token], cue: Cue | None, phrase: str, things: Set[str]) -> bool:
    first, last, word = name[0], name[-1], name[0].word
    if cue in (Cue.NAMED, Cue.TITLE):
        is_listed = word.usual or (word.is_name and last.ends_phrase)
        return first.is_capital or is_listed or not word.everyday
    if first.follows_thing_word or last.precedes_thing_word or first.is_verb:
        return False
    if not first.is_capital:
        return _is_name_without_capital(name, cue, phrase)
    is_thing = not things.isdisjoint(word.keys)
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
        return word.usual or (word.given and (last.acts or (first.gap == " " and not word.oblique)))
    # "Victoria, your order…" and "…for you, Victoria.", but not "Victoria, Canada".
    opens = first.starts_sentence and last.next.gap == ", " and not last.next.word.thing
    closes = first.gap == ", " and not first.previous.word.proper and last.ends_phrase
    return word.usual and (opens or closes or last.acts)


def _is_name_without_capital(name: list[Token], cue: Cue | None, phrase: str) -> bool:
    first, word, ends = name[0], name[0].word, name[-1].ends_phrase
    is_introduced = phrase in vocabulary.INTRODUCTIONS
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
    if first.thing:
        return first.given and (first.usual or name[0].is_russian) and has_name
    if first.given and not first.everyday:
        return True
    if first.given:
        has_surname = any(word.family and (first.usual or not word.everyday) for word in rest)
        if has_surname or (first.usual and (has_name or name[-1].ends_phrase)):
            return True
    if name[0].is_russian:
        if sum(token.is_initial for token in name) > 1:
            return True
        has_first_name = any(word.patronymic or word.usual for word in rest)
        if first.family and not first.guessed and (has_name or name[1].is_initial):
            return True
        return not first.everyday and (has_first_name or name[1].is_initial)
    if first.everyday:
        return False
    if rest[-1].family and (not rest[-1].everyday or name[0].follows_pause):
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
        return (fits or is_nickname) and name[-1].ends_phrase
    if cue is Cue.PERHAPS:
        return word.is_unknown and name[-1].ends_phrase
    return word.is_unknown or cue is Cue.GREETED or not _PEOPLE_ENDING.search(first.lower)


def _is_name_by_itself(name: list[Token]) -> bool:
    first, last, word = name[0], name[-1], name[0].word
    if word.is_name and first.is_russian:
        if not (first.starts_sentence and (word.everyday or word.guessed)):
            return True
        if word.usual:
            return last.word_after not in _AFTER_NOUNS and "«" not in last.next.gap
        return (
            (word.given or word.guessed)
            and _is_called(name)
            and not (word.everyday and last.next.gap != ", ")
        )
    if not word.everyday:
        opens = first.at == 0 and last.next.written == "I"
        is_told = opens or last.is_owner or last.word_after in vocabulary.PERSON_VERBS
        is_possible = word.family or (word.is_unknown and bool(_SAYABLE.match(first.lower)))
        return (
            (word.given and not _is_in_list(name))
            or word.usual
            or (is_possible and (is_told or _is_called(name)))
        )
    if _is_in_list(name):
        return False
    if not word.usual:
        return word.given and first.gap == ", " and _is_called(name)
    in_title = first.gap == " " and first.previous.is_capital and not first.previous.starts_sentence
    is_subject = (
        last.next.written == "I"
        or last.acts
        or last.is_owner
        or last.word_after in vocabulary.AFTER_SUBJECTS
    )
    is_at_start = first.starts_sentence or in_title
    return not is_at_start or is_subject or _is_called(name) or last.next.word.thing


def _is_called(name: list[Token]) -> bool:
    """Set off by punctuation, as when somebody is spoken to or signs."""
    first, last = name[0], name[-1]
    is_label = last.next.gap.startswith((":", '":'))
    return first.follows_pause and last.ends_phrase and not is_label and not _is_in_list(name)


def _is_in_list(name: list[Token]) -> bool:
    """As in "Black, White, Rose and Amber"."""
    before = name[0].previous
    if before.lower in ("and", "or", "и", "или"):
        before = before.previous
    elif name[0].gap != ", ":
        return False
    is_item = before.is_capital and before.lower not in NEVER_NAMES and not before.word.usual
    return is_item and (not before.starts_sentence or before.word.thing)


def _is_used_as_name(token: Token) -> bool:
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


def _is_own(name: list[Token], phrase: str) -> bool:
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


def _name_from(
    first: Token, cue: Cue | None, things: Set[str], known: Set[str] = frozenset()
) -> list[Token]:
    """The first word, with the surname, patronymic and initials that follow it."""
    name, token = [first], first.next
    while token.exists and token.at - first.at < _LONGEST_NAME:
        follows_initial = len(token.previous.lower) == 1
        if token.gap not in ((" ", ". ", ".") if follows_initial else (" ", "\u00a0")):
            break
        if token.lower not in PARTICLES or token.is_capital:
            is_known = not known.isdisjoint(token.word.keys) and not token.is_verb
            is_known &= not token.word.everyday or token.is_capital == first.is_capital
            # After a surname and two initials, a full stop ends the sentence too.
            may_go_on = not (follows_initial and len(name) > 2)
            if not (
                token.is_initial or is_known or (may_go_on and _goes_on(name, token, cue, things))
            ):
                break
            name.append(token)
        token = token.next
    return name


def _goes_on(name: list[Token], token: Token, cue: Cue | None, things: Set[str]) -> bool:
    first, word, is_named = name[0], token.word, cue is Cue.NAMED
    if token.lower in NEVER_NAMES or token.lower in vocabulary.BRANDS or token.is_date:
        return False
    if not token.is_capital:
        if first.is_capital and not token.written.isupper():
            return False
        if word.everyday:
            return (
                word.family and token.ends_phrase and (cue is not None or not first.word.everyday)
            )
        return not word.thing and (
            word.is_name or (cue is not None and token.ends_phrase and not first.is_capital)
        )
    if word.thing:
        return word.family and (is_named or token.is_russian or not word.given)
    if word.everyday and word.usual and token.has_object:
        return False
    if not word.everyday or word.usual:
        is_complete = (
            len(name) > 1 and name[-1].word.family and not (name[-1].word.given or is_named)
        )
        return word.is_name or (things.isdisjoint(word.keys) and not is_complete)
    if token.is_russian and token.gap == " ":
        return not (word.verb or name[-1].word.patronymic and len(name) > 2)
    if "." in token.gap:
        return word.family and token.ends_phrase
    is_last = token.ends_phrase or token.acts or token.word_after in ("and", "from", "и")
    return is_last or (word.family and not token.has_object)


def _with_start(name: list[Token], done: int) -> list[Token]:
    """With the initials, or the Russian surname, before it."""
    first, before = name[0], name[0].previous
    if first.is_russian and first.word.usual and first.gap == " " and before.at >= done:
        if before.word.family and not (
            before.word.everyday or before.word.thing or before.word.guessed
        ):
            return [before, *name]
        is_plain = before.lower in NEVER_NAMES or before.word.thing or first.cue[0]
        if (
            before.is_capital
            and not is_plain
            and (before.word.is_unknown or not before.starts_sentence)
        ):
            return [before, *name]
    while (
        before.at >= done
        and before.is_initial
        and len(name) < _LONGEST_NAME
        and name[0].gap in (".", ". ")
    ):
        name, before = [before, *name], before.previous
    return name


def _mention(name: list[Token], own: bool = False, titled: bool = False) -> Mention:
    parts = tuple(token.word for token in name if len(token.lower) > 1)
    return Mention(name[0].span[0], name[-1].span[1], parts, own, titled)
