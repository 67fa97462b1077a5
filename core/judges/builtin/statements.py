"""Turning a question into a statement and its denial, since the model cannot read questions.

This is shallow grammar. A question that it cannot take apart still gives a usable pair.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from core.domain.checklists import language_of
from core.judges.passages import split_sentences


@dataclass(frozen=True)
class Statement:
    affirmed: str
    denied: str
    # The model is poor at double negatives, so "avoids jargon" is read as "uses jargon", reversed.
    reversed: bool = False
    # From "If the customer is upset, does the bot apologise?"
    condition: str = ""


def statement_of(question: str) -> Statement:
    sentences = split_sentences(" ".join(question.split()), longest=1000) or [question]
    asked = next((s for s in sentences if s.endswith("?")), sentences[0]).rstrip("?.!… ")
    conditional = _CONDITIONAL.fullmatch(asked)
    condition, asked = conditional.groups() if conditional else ("", asked)
    affirmed, denied, is_reversed = (_russian if language_of(asked) == "ru" else _english)(asked)
    return Statement(_sentence(affirmed), _sentence(denied), is_reversed, condition)


_CONDITIONAL = re.compile(r"(?:if|when|если|когда) ([^,]+ [^,]+), (?:then |то )?([^,]+)", re.I)
_AUXILIARY = r"is|are|was|were|does|do|did|has|have|had|can|could|will|would|should|must"
_NOUN = (
    r"(?:(?:chat)?bot|assistant|agent|operator|customer|client|user|support|team|staff|human|"
    r"repl(?:y|ie)|answer|response|message|tone|language|wording|chat|conversation|dialog(?:ue)?|"
    r"problem|issue|question|request|case)s?"
)
_OWNER = rf"(?:\w+'s |(?:first|last|final|main|latest|original|whole|\w+(?= {_NOUN}'s)) )*"
_DETERMINER = r"(?:(?:all )?(?:the|an?|our|this|its|their|every|each|any|all) )"
_SUBJECT = (
    rf"(?:there|it|they|we|he|she|(?:any|every|some)(?:one|body|thing)(?: the \w+ \w+s)?"
    rf"|{_DETERMINER}?{_OWNER}(?:(?:support|human|virtual|ai|customer service) )?"
    rf"(?:{_NOUN}|\w+(?: (?:number|code|date|time|name|address))?)"
    rf"(?: (?:of|from|in|or|and) {_DETERMINER}{_OWNER}\w+)?)"
)
_ENGLISH_QUESTION = re.compile(
    rf"(?P<lead>.+?, )??(?P<verb>{_AUXILIARY})(?:n't)? (?P<subject>{_SUBJECT}) (?P<rest>.+)", re.I
)
_ENGLISH_STATEMENT = re.compile(
    rf"(?P<lead>)(?P<subject>{_SUBJECT}) (?:(?P<verb>{_AUXILIARY}) )?(?P<rest>.+)", re.I
)
# Ways to say the opposite, with what is left once the negation is taken out.
_ENGLISH_NEGATIONS = (
    (r"^(?:not|never|no longer) ", ""),
    (r"^(?:fail|forget|neglect)s? to ", ""),
    (r"^(?:always )?(?:avoids?|refrains? from|keeps? from) (?=(?:\w+ly )?\w+ing\b)", "be "),
    (r"^(?:always )?(?:avoids?|refrains? from|(?:stay|keep|steer)s? clear of) ", "use "),
    (r"^(?:(?:stay|remain|keep)s? )?free (?:of|from) ", "have "),
    (r"^(\w+ )?no ", r"\1"),
    (r"^(?:left |(?:remain|stay|go)e?s? )un(?=\w+ed\b)", "be "),
    (r"^un(?!der|i)(?=\w{2,}(?:ed|ful|ly|al|ear|ant|ble|py|ind)\b)", ""),
    (r"^(?:im(?=polite|patient|proper)|dis(?=respectful|courteous|satisfied|honest))", ""),
    (r"^in(?=correct|accurate|complete|appropriate|consistent|attentive)", ""),
)


def _english(question: str) -> tuple[str, str, bool]:
    text = question.replace("’", "'")
    text = re.sub(r"^(?:is it true that|check (?:that|if|whether)) ", "", text, flags=re.I)
    parts = _ENGLISH_QUESTION.fullmatch(text) or _ENGLISH_STATEMENT.fullmatch(
        text.replace("n't ", " not ")
    )
    if not parts:
        return text, f"not {_lower_first(text)}", False
    subject = (parts["lead"] or "") + parts["subject"]
    verb, rest, is_reversed = (parts["verb"] or "").lower(), parts["rest"], False
    for pattern, replacement in _ENGLISH_NEGATIONS:
        rest, found = re.subn(pattern, replacement, rest, flags=re.I)
        is_reversed ^= bool(found)
    rest = re.sub(r"^(?:ever|always|at any point) ", "", rest)
    if linked := re.match(r"be (?:being )?|(?:stay|remain)s? ", rest):
        verb, rest = "is", rest[linked.end() :]
    elif is_reversed and rest.startswith(("have ", "use ")):
        verb = "does"
    if not verb and re.match(r"\w+[^e]ed\b", rest):
        return f"{subject} {rest}", f"{subject} has not {rest}", is_reversed
    if verb in ("", "does", "did", "should", "must"):
        affirmed = _inflect(rest, _third_person) if verb or is_reversed else rest
        return (
            f"{subject} {affirmed}",
            f"{subject} does not {_inflect(rest, _plain)}",
            is_reversed,
        )
    affirmed = rest if verb == "do" else f"{verb} {rest.removeprefix('any ')}"
    return f"{subject} {affirmed}", f"{subject} {verb} not {rest}", is_reversed


def _inflect(predicate: str, form: Callable[[str], str]) -> str:
    """Changes the first word that is not an adverb."""
    pattern = r"^((?:\w{2,}[^p\W]ly |also |first )?)(\w+)"
    return re.sub(pattern, lambda found: found[1] + form(found[2]), predicate)


def _plain(verb: str) -> str:
    if verb == "has":
        return "have"
    return re.sub(r"(?:(?<=ss|sh|ch)|(?<=[xo]))es$|(?<![su])s$", "", re.sub("ies$", "y", verb))


def _third_person(verb: str) -> str:
    verb = _plain(verb)
    if verb == "have":
        return "has"
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search(r"(?:s|sh|ch|x|o)$", verb) else "s")


_PERSON = r"(?:(?:чат-)?бот|ассистент|помощник|оператор|сотрудник|менеджер|агент|клиент)"
_RUSSIAN_SUBJECT = (
    rf"(?:(?:последн|перв)\w+ )?(?:{_PERSON}|покупатель|пользователь|поддержка"
    r"|(?:ответы?|сообщени[ея]|реплик[аи]|тон|речь|проблема|вопрос|запрос|обращение|диалог|чат)"
    rf"(?: (?:{_PERSON}а|покупателя|пользователя|поддержки|ответа|сообщения))*)"
)
_RUSSIAN_QUESTION = re.compile(
    rf"(?P<lead>.+?, )??(?:не )?(?P<verb>(?:\S+ )??\S+) ли (?:(?P<subject>{_RUSSIAN_SUBJECT})\b)?"
    r"(?P<rest>.*)",
    re.I,
)
_RUSSIAN_STATEMENT = re.compile(rf"(?P<subject>(?:.+?, )??{_RUSSIAN_SUBJECT}) (?P<rest>.+)", re.I)
_RUSSIAN_NEGATIONS = (
    (r"^(?:(?:никогда|ни разу|нигде) )?не (?:должен )?", ""),
    (r"^(?:избе[гж]а\w+|(?:воздерж|удерж)\w+ от|(?:обход|обош)\w+ без) ", "допускает "),
    (r"^(?:свобод\w+ от|без) ", "содержит "),
    (r"^(?:нет|отсутству\w+) ", "есть "),
    (
        r"^((?:был|оста)\w* )?не(?!обход|медл|замедл|скольк|однокр|посредств|цензур|норматив)"
        r"(?=\w{3,}(?:ив|ен|ён|[вн](?:а|о|ы|ый|ая|ое|ые|ым|ой|ыми))\b)",
        r"\1",
    ),
)


def _russian(question: str) -> tuple[str, str, bool]:
    text = re.sub(r"^(?:верно|правда) ли,? что ", "", question, flags=re.I)
    if parts := _RUSSIAN_QUESTION.fullmatch(text):
        # "Нет ли ошибок?" and "Не грубит ли бот?" ask whether there are, and whether it does.
        verb = re.sub(r"^нет$", "есть", _lower_first(parts["verb"]))
        subject = (parts["lead"] or "") + (parts["subject"] or "")
        rest = f"{verb} {parts['rest'].strip()}"
    elif parts := _RUSSIAN_STATEMENT.fullmatch(text):
        subject, rest = parts["subject"], parts["rest"]
    else:
        plain, found = re.subn(r"\bне |\b(нет)\b", lambda m: "есть" if m[1] else "", text, count=1)
        return plain, f"неверно, что {_lower_first(plain)}", bool(found)
    is_reversed = False
    for pattern, replacement in _RUSSIAN_NEGATIONS:
        rest, found = re.subn(pattern, replacement, rest, flags=re.I)
        is_reversed ^= bool(found)
    denied = re.sub(r"^не есть ", "нет ", f"не {rest}")
    return f"{subject} {rest}", f"{subject} {denied}", is_reversed


def _lower_first(text: str) -> str:
    return text[:1].lower() + text[1:]


def _sentence(words: str) -> str:
    text = " ".join(words.split())
    return f"{text[:1].upper()}{text[1:]}."
