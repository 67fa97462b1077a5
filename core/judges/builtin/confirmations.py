"""What a "Yes." or a "No." claims: the customer's question that it answers, as a statement."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile

from core.domain.checklists import language_of
from core.domain.dialogs import Role
from core.judges.builtin.excerpts import Excerpt


@dataclass(frozen=True)
class Confirmation:
    question: str
    statement: str
    is_denied: bool
    # False when the sentence goes on, as in "Yes, just show your card."
    is_bare: bool


_YES = (
    r"yes|yeah|yep|yup|sure|of course|absolutely|certainly|definitely|indeed|exactly|correct"
    r"|(?:that's|that is|you're|you are) (?:\w+ly )?(?:right|correct|true)|right(?=\W*$)"
    r"|да|ага|конечно|разумеется|безусловно|именно(?: так)?|так и есть|так точно|вы правы"
    r"|(?:вс[её] |совершенно |абсолютно )?(?:верно|правильно)|вс[её] так|это так"
)
_NO = r"no|nope|(?:of course |certainly )?not(?=\W*$)|нет|неверно|это не так|нельзя"
_AUXILIARY = r"is|are|am|was|were|do|does|did|has|have|can|could|will|would|should|may|must"
_SOFTENER = r"(?:hi|hello|oh|well|sorry|unfortunately|i'm afraid|здравствуйте|к сожалению|увы)"
_ANSWER = re.compile(rf"(?:{_SOFTENER}\W+)*(?:(?P<no>{_NO})|{_YES})(?=\s*(?:[^\w\s]|$))", re.I)
# What may follow and still add nothing: "Yes, you can", "Да, конечно, есть".
_ECHO = re.compile(
    rf"(?:\W|\b(?:{_YES}|{_NO}|{_SOFTENER}|{_AUXILIARY}|i|we|you|they|it|that|there|not|cannot"
    r"|\w+n't|можно|можете|есть|будет)\b)*",
    re.I,
)
_LEAD = re.compile(
    r"(?:(?:hi|hello|hey|so|and|but|ok|okay|then|also|please|tell me|just to confirm"
    r"|is it (?:true|right)(?: that)?|i (?:heard|read|was told|think|understand)(?: that)?"
    r"|привет|здравствуйте|добрый день|а|и|но|так|то есть|значит|скажите|подскажите|пожалуйста"
    r"|(?:правда|верно)(?: ли)?,? что"
    r"|(?:я )?(?:правильно (?:ли )?(?:я )?понимаю|слышала?)(?:, что)?"
    r")\b\W*)*",
    re.I,
)
_TAG = re.compile(
    r"(?:, (?:right|correct|yes|\w+n't \w+|верно|правильно|да|так|не так ли))?[\s?!.]*$", re.I
)
_OPEN_QUESTION = re.compile(
    r"(?:what|how|why|when|where|which|who|что|как\w*|почему|зачем|когда|где|куда|сколько|кто)\b",
    re.I,
)
_ABOUT_THE_SPEAKER = re.compile(
    r"\b(?:are you an? |(?:did|have) you (?!got)|(?:вы|ты|это) (?:бот|робот|человек|жив))", re.I
)
_VOUCHES = re.compile(r"right|correct|true|верно|правильно|так|правы", re.I)
_AFTER = re.compile(r"\b(?:after|через|спустя) (\d+) (\w+)", re.I)
_WITHIN = re.compile(r"\b(?:within|up to|в течение) (\d+) (\w+)", re.I)
_MAY = re.compile(r"\b(?:can|may|можно|могу)\b", re.I)
_NEGATION = re.compile(r"\b(?:no|not|never|не|нет|нельзя)\b|n't\b", re.I)
_INVERTED = re.compile(rf"(?:^|.*, (?:so |and )?)({_AUXILIARY})(?:n't)? (.+)", re.I)
# The subject is a pronoun, or runs up to what looks like the start of the predicate.
_SUBJECT = re.compile(
    r"(?:i|you|we|they|it|he|she|there)(?= )"
    r"|.+?(?= (?:[$€£\d]|(?:\w+ed|\w+ble|free|valid|still|really|also|only|be|get|an?|in|on)\b))"
    r"|.+(?= \S+$)",
    re.I,
)
_OTHER_SIDE = {
    **{"i": "you", "me": "you", "my": "your", "am": "are", "you": "we", "your": "our"},
    **{"я": "вы", "мне": "вам", "меня": "вас", "мой": "ваш", "моя": "ваша", "вас": "нас"},
}


def confirmation_in(sentence: Excerpt, dialog: Sequence[Excerpt]) -> Confirmation | None:
    """`dialog` is cut into sentences, and `sentence` is one of them."""
    text = sentence.text.replace("’", "'")
    answer = _ANSWER.match(text)
    if not answer or sentence.role is Role.CUSTOMER or text.endswith("?"):
        return None
    question = _last_asked(dialog[: dialog.index(sentence)])
    asked = _TAG.sub("", _LEAD.sub("", question.replace("’", "'"), count=1), count=1)
    if len(asked.split()) < 2 or _OPEN_QUESTION.match(asked) or _ABOUT_THE_SPEAKER.search(asked):
        return None
    # After a remark, "Yes" or "Of course" shows only that it was heard, unless it named a figure.
    is_remark = question.endswith((".", "!")) and not re.search(r"\d", asked)
    if is_remark and not _VOUCHES.search(answer[0]):
        return None
    statement = _russian(asked) if language_of(asked) == "ru" else _english(asked)
    # "So there is no fee?" "No." could mean either.
    if answer["no"] and _NEGATION.search(statement):
        return None
    statement = re.sub(r"\w+", lambda word: _OTHER_SIDE.get(word[0].lower(), word[0]), statement)
    is_bare = bool(_ECHO.fullmatch(text, answer.end()))
    statement = f"{statement[:1].upper()}{statement[1:]}."
    return Confirmation(question, statement, bool(answer["no"]), is_bare)


def in_terms_of(statement: str, passage: str) -> str:
    """The model cannot tell that what is allowed within 30 days is allowed after 10."""
    after, limit = _AFTER.search(statement), _WITHIN.search(passage)
    if not (after and limit and _MAY.search(statement)):
        return statement
    is_inside = after[2][:2] == limit[2][:2] and int(after[1]) < int(limit[1])
    return statement.replace(after[0], limit[0]) if is_inside else statement


def _last_asked(before: Sequence[Excerpt]) -> str:
    """The last question of the customer's latest turn, or failing that its last sentence."""
    from_customer = dropwhile(lambda excerpt: excerpt.role is not Role.CUSTOMER, reversed(before))
    turn = [e.text for e in takewhile(lambda e: e.role is Role.CUSTOMER, from_customer)]
    return next((text for text in turn if text.endswith("?")), turn[0] if turn else "")


def _english(question: str) -> str:
    inverted = _INVERTED.fullmatch(question)
    if not inverted:
        return question
    verb, rest = inverted[1].lower(), re.sub(r"\bany ", "", inverted[2])
    subject = _SUBJECT.match(rest)
    if verb in ("do", "does", "did") or not subject:
        return rest
    return f"{subject[0]} {verb}{rest[subject.end() :]}"


def _russian(question: str) -> str:
    plain = re.sub(r"^нет ли\b", "есть", question, flags=re.I)
    return re.sub(r"^не (?=\w+ ли\b)| ли\b", "", plain, flags=re.I)
