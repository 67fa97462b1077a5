"""Finds the names in one text: where each begins, and which words belong to it."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from core.judges.masking import vocabulary
from core.judges.masking.name_signs import is_name, is_own, is_used_as_name
from core.judges.masking.tokens import Text, Token
from core.judges.masking.vocabulary import NEVER_NAMES, PARTICLES, Cue
from core.judges.masking.words import Word

_LONGEST_NAME = 5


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
        if is_name(name, cue, phrase, things):
            own = is_own(name, phrase)
            yield _mention(_with_start(name, done), own, titled=cue is Cue.TITLE)
            done = name[-1].at + 1


def find_known_names(text: Text, known: Set[str], things: Set[str]) -> Iterator[Mention]:
    """Names known from elsewhere in the chat, wherever they are not plain words."""
    done = 0
    for token in text.with_keys(known):
        if token.at >= done and is_used_as_name(token):
            name = _name_from(token, None, things, known)
            yield _mention(_with_start(name, done))
            done = name[-1].at + 1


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
    word, last, is_named = token.word, name[-1].word, cue is Cue.NAMED
    if token.lower in NEVER_NAMES or token.lower in vocabulary.BRANDS or token.is_date:
        return False
    if not token.is_capital:
        return _goes_on_without_capital(name[0], token, is_cued=cue is not None)
    if word.thing:
        return word.family and (is_named or token.is_russian or not word.given)
    if not word.everyday:
        is_complete = len(name) > 1 and last.family and not (last.given or is_named)
        return word.is_name or (things.isdisjoint(word.keys) and not is_complete)
    # An everyday word may instead open a sentence that has no full stop before it.
    if "." in token.gap:
        return word.family and token.ends_phrase
    if token.is_russian:
        return not (word.verb or (last.patronymic and len(name) > 2))
    is_last = token.ends_phrase or token.acts or token.word_after in ("and", "from")
    return is_last or ((word.family or word.usual) and not token.has_object)


def _goes_on_without_capital(first: Token, token: Token, is_cued: bool) -> bool:
    word = token.word
    if word.thing or (first.is_capital and not token.written.isupper()):
        return False
    if word.everyday:
        return word.family and token.ends_phrase and (is_cued or not first.word.everyday)
    return word.is_name or (is_cued and token.ends_phrase and not first.is_capital)


def _with_start(name: list[Token], done: int) -> list[Token]:
    """With the initials before it, or the surname that Russian may put first."""
    before = name[0].previous
    if before.at >= done and _is_surname_before(name[0]):
        return [before, *name]
    for _initial in range(2):
        if (
            before.at >= done
            and before.is_initial
            and before.lower not in "iя"
            and name[0].gap in (".", ". ")
        ):
            name, before = [before, *name], before.previous
    return name


def _is_surname_before(first: Token) -> bool:
    before, word = first.previous, first.previous.word
    if not (first.is_russian and first.word.given and first.gap == " "):
        return False
    if word.thing:
        return word.family and before.word_before not in vocabulary.BEFORE_PLACES
    if word.family and not (word.everyday or word.guessed):
        return True
    is_plain = before.lower in NEVER_NAMES or bool(first.cue[1])
    return before.is_capital and not is_plain and (word.is_unknown or not before.starts_sentence)


def _mention(name: list[Token], own: bool = False, titled: bool = False) -> Mention:
    parts = tuple(token.word for token in name if len(token.lower) > 1)
    return Mention(name[0].span[0], name[-1].span[1], parts, own, titled)
