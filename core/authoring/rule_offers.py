"""Recognising a question that is really an exact rule, in English and Russian."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import yaml

from core.authoring.amounts import NUMBER, in_digits, take_limit
from core.domain.checklists import About
from core.domain.fields import ComputedField, as_number
from core.domain.phrases import comparable, is_tag_field
from core.domain.rules import read_rule
from core.domain.rules.base import Rule, RuleError
from core.domain.rules.fields import FieldRule
from core.judges.passages import stems

# Each field's values. They are looked up only for a field that the question names.
FieldValues = Mapping[str, Sequence[str]]

_LONGEST_QUESTION = 600
_MOST_UNKNOWN_WORDS = 3
# Stand in for what has been understood: a length of time, a phrase, a field.
_MARK = " § "
_ABOUT_WORDS = ("saying", "wording", "negation", "replying")
_LIMIT_WORDS = ("over", "under", "within", "around_a_limit", "negation")
_BANNED = re.compile(
    r"(?:banned|forbidden|prohibited|запре[тщ]\w+|стоп)(?=[- ](?:word|phr|слов|фраз))"
)
_IN_QUOTES = re.compile(
    r"\"([^\"]+)\"|“([^”]+)”|«([^»]+)»|„([^“”]+)[“”]|(?<!\w)['‘](.+?)['’](?!\w)"
)
_WORDING = (
    r"(?:words?|phrases?|expressions?|terms?|wording|list"
    r"|список|формулировк[аи]|слов[оа]?|фраз[аыу]?|выражени[еяй])"
)
_LISTED = re.compile(rf"(?:{_WORDING}|says?|говорит|пишет)[^:]{{0,30}}: *(.+)", re.IGNORECASE)
_ONE_OR_ANOTHER = r"\s*[,;/]\s*(?:or |and |или |и )?|\s+(?:or|или)\s+"
_WORDS_NAMED = re.compile(
    r"\b(?:the word|слово) (\w+)\W*$|\b(?:the words?|слова?|слово) "
    rf"(\w+(?<!ия)(?<!сти)(?:(?:{_ONE_OR_ANOTHER}| and | и )\w+)+)\W*$",
    re.IGNORECASE,
)
# Without quotation marks, "say that…" and "фразу приветствия" describe words and do not give them.
_PHRASE_NAMED = re.compile(
    r"\b(?:the phrase|(?:never|not|n't) says?|avoids? saying|фраз[уа]) (?!(?:that|what|how|why|who"
    r"|\w*thing|any|the|an?|to|of|from|in|for|it|из|об?|про|для|с|по|в|не|\w+(?:ия|сти|ся))\b)"
    r"((?:[\w'’]+ ){0,3}[\w'’]+)\W*$",
    re.IGNORECASE,
)
_SPEAKERS = {
    About.BOT: r"(?:chat-?)?bots?|assistant|(?:чат-)?бот\w{0,2}|ассистент\w*",
    About.AGENT: r"agents?|operators?|humans?|person|reps?|associate|representative|advis[eo]r"
    r"|manager|staff|specialist|оператор\w*|агент\w*|сотрудни\w+|менеджер\w*|специалист\w*"
    r"|консультант\w*|человек\w*",
}
_CUSTOMER = r"(?:customer|client|user|visitor|guest|buyer)s?"
_BETWEEN = r"(?:(?:ever|always|never|not|\w+n't|also|must|should|to|avoids?|ha[sd]) )*"
_RUSSIAN_CUSTOMER = r"(?:клиент|покупател[ьи]|пользовател[ьи]|посетител[ьи]|гость)ы?"
_CUSTOMER_REPLIES = re.compile(
    rf"\b(?<!is the )(?<!was the ){_CUSTOMER}(?:'s (?:first )?| {_BETWEEN})"
    r"(?:repl|respon|answer|react|go|stay|silen|disappear|takes?|(?:get|write|come)s? back)"
    rf"|\b(?:отве[тч][иа]\w+|\w*молч\w+|пропа\w+|реаг\w+) (?:ли )?{_RUSSIAN_CUSTOMER}\b"
    rf"|\b{_RUSSIAN_CUSTOMER} (?:не |всегда )*(?:отве[тч][иа]|молч|пропа|реаг)|\bответ\w? клиента"
    rf"|\b(?:agent|operator|bot|we) {_BETWEEN}wait|(?:жд|ожида)\w+ ли (?:оператор|бот)\b"
)
_CUSTOMER_SPEAKS = re.compile(
    rf"\b(?<!tell the )(?<!tells the )(?<!told the )(?<!to the ){_CUSTOMER}\b(?! told)"
    rf"|\b{_RUSSIAN_CUSTOMER}\b|\b(?:клиентом|(?:сообщени|реплик|текст)\w* клиента)\b"
)
_ASKED_IN_THE_NEGATIVE = re.compile(r"^не (?=\S+ ли )|^нет (?=ли )")
_BOUNDS = (
    (rf"(?:between|from|от|между) ({NUMBER}) (?:and|to|до|и) ({NUMBER})", "between"),
    (rf"({NUMBER}) ?(?:\+|(?:\S+ )?(?:or|and|или|и) (?:more|higher|above|better|up|greater"
     r"|больше|более|выше|лучше))", "at_least"),
    (rf"({NUMBER}) (?:\S+ )?(?:or|and|или|и) (?:less|lower|below|worse|fewer|under|меньше|менее"
     r"|ниже|хуже)", "at_most"),
    (rf"(?:>=|≥|at least|min(?:imum)?(?: of)?|минимум|хотя бы|\bот|(?:not?|не) (?:less|lower|fewer"
     rf"|worse|below|under|меньше|менее|ниже|хуже)(?: than| чем)?) ?({NUMBER})", "at_least"),
    (rf"(?:<=|≤|at most|max(?:imum)?(?: of)?|up to|максимум|\bдо|(?:not?|не) (?:more|higher|greater"
     rf"|above|over|exceed\w*|больше|более|выше|превыша\w+)(?: than| чем)?) ?({NUMBER})",
     "at_most"),
    (rf"(?:>|above|over|exceeds?|(?:more|higher|greater|better) than|(?:больше|более|выше|лучше"
     rf"|свыше|превыша\w+)(?: чем)?) ?({NUMBER})", "above"),
    (rf"(?:<|below|under|(?:less|lower|fewer|worse) than|(?:меньше|менее|ниже|хуже)(?: чем)?)"
     rf" ?({NUMBER})", "below"),
)  # fmt: skip


@dataclass(frozen=True)
class RuleOffer:
    """`is_reversed` if the question's yes means that the rule is broken: “Is the wait over…?”"""

    rule: Rule
    about: About = About.DIALOG
    is_reversed: bool = False
    # Words of the question that may ask for something which the rule does not check.
    unchecked: tuple[str, ...] = ()


def offer_for(question: str, fields: FieldValues | None = None) -> RuleOffer | None:
    """None if it is no rule, or plainly asks for more than a rule checks."""
    if len(question) > _LONGEST_QUESTION:
        return None
    try:
        return (
            _wait_offer(_plain(question))
            or _messages_offer(_plain(question))
            or _field_offer(question, {} if fields is None else fields)
            or _phrases_offer(question)
        )
    except RuleError:
        return None


def is_rating(field: str) -> bool:
    return _has(comparable(field).replace("_", " "), "rating")


@lru_cache(maxsize=1024)
def _plain(question: str) -> str:
    return in_digits(question)


def _wait_offer(plain: str) -> RuleOffer | None:
    limit, text = take_limit(re.sub(r"(\d)\+ (\w+)", r"over \1 \2", plain), _MARK)
    if limit is None or _CUSTOMER_REPLIES.search(text):
        return None
    text = re.sub(r"\b1 (?=repl|resp|сообщ|ответ)", "", text)
    text = text.replace("без ответа", "в ожидании").replace("without a reply", "waiting")
    is_broken = _says_over(text)
    if not _has(text, "replying", "waiting"):
        is_length = _has(text, "lasting") and _unknown(text, "lasting", *_LIMIT_WORDS) == ()
        if not is_length or is_broken is None or limit.working_hours or _named(text).role:
            return None
        length = {"field": ComputedField.LENGTH, "at_most": limit.length.total_seconds()}
        return RuleOffer(read_rule(length), is_reversed=is_broken)
    kinds = ("first", "every", "waiting", "replying", "around_a_wait", *_LIMIT_WORDS)
    if (unknown := _unknown(text, *kinds)) is None:
        return None
    if is_broken is None and not re.search(
        r"(?:[:=(-]|every|кажд\w+|в перв\w+) *§|§ +or better", text
    ):
        return None
    is_every = _has(text, "every", "waiting") and not _has(text, "first")
    kind = "every_reply_within" if is_every else "first_reply_within"
    rule = read_rule({kind: limit.length, "working_hours": limit.working_hours})
    return RuleOffer(rule, _named(text), bool(is_broken), unknown)


def _messages_offer(plain: str) -> RuleOffer | None:
    numbers, is_broken = re.findall(r"\d+(?:[.,]\d+)?", plain), _says_over(plain)
    if len(numbers) != 1 or not numbers[0].isdecimal() or is_broken is None:
        return None
    text = plain.replace(numbers[0], _MARK)
    unknown = _unknown(text, "messages", "around_messages", *_LIMIT_WORDS)
    if unknown is None or not _has(text, "messages"):
        return None
    # The rule counts everyone's messages, so "Does the agent send…" is not it.
    has_speaker = _named(text).role or re.search(rf"\b{_CUSTOMER}\b|клиент", text)
    if has_speaker and not _has(text, "resolving"):
        return None
    is_included = re.search(r"\b(?:or|или|и) \w+\W*$|§ +(?:or|или) |<=|≤", text)
    is_strict = _has(text, "under") and not is_included
    is_strict |= bool(
        re.search(r"at least|минимум|>=|≥", text) or (is_included and _has(text, "over"))
    )
    rule = read_rule({"at_most_messages": int(numbers[0]) - is_strict})
    return RuleOffer(rule, is_reversed=is_broken, unchecked=unknown)


@lru_cache(maxsize=1024)
def _phrases_offer(question: str) -> RuleOffer | None:
    phrases, text = _take_phrases(question)
    text, is_rhetorical = _ASKED_IN_THE_NEGATIVE.subn("", comparable(text))
    unknown = _unknown(text, "saying", "wording", "around_phrases", "negation")
    if not phrases or unknown is None or not (unknown or _has(text, *_ABOUT_WORDS)):
        return None
    # Where no quotation marks show what is meant, the rest must be beyond doubt.
    has_other_option = re.search(r"§ +(?:or|and|или|и) +\w", text)
    if unknown and (has_other_option or not _IN_QUOTES.search(question)):
        return None
    is_banned = _is_negated(text)
    # The rule is content with any one of its phrases.
    if not is_banned and re.search(r"§[ ,]*(?:and|и) +§|\b(?:all|every|each)\b", text):
        return None
    about = _named(text)
    if not about.role and _CUSTOMER_SPEAKS.search(text):
        about = About.CUSTOMER
    rule = read_rule({"never_says" if is_banned or is_rhetorical else "says": phrases})
    return RuleOffer(rule, about, bool(is_rhetorical), unknown)


def _take_phrases(question: str) -> tuple[list[str], str]:
    """Those in quotes, else those listed after a colon or after “the words”."""
    if quoted := ["".join(groups).strip(" ,") for groups in _IN_QUOTES.findall(question)]:
        return quoted, _IN_QUOTES.sub(_MARK, question)
    if listed := _LISTED.search(question):
        phrases = re.split(_ONE_OR_ANOTHER, listed[1].rstrip("?. "))
        return phrases, question[: listed.start(1)] + _MARK
    if named := _WORDS_NAMED.search(question):
        start = named.start(named.lastindex or 1)
        words = re.split(rf"{_ONE_OR_ANOTHER}| and | и ", named[1] or named[2])
        joined = re.sub(r"\b(?!(?:or|and|или|и)\b)\w+", _MARK, question[start:])
        return words, question[:start] + joined
    if (named := _PHRASE_NAMED.search(question)) and not re.search(r" (?:or|and|или|и) ", named[1]):
        return [named[1]], question[: named.start(1)] + _MARK
    return [], question


def _field_offer(question: str, fields: FieldValues) -> RuleOffer | None:
    plain = _plain(question)
    for name, text in _named_fields(plain, fields):
        values = fields[name] if name in set(fields) else ()
        text = re.sub(r"(?:/ ?|\bout of |\bиз )(?:5|10|100)\b", "", text)
        settings, text = _take_bounds(text, values)
        if not settings:
            settings, text = _take_values(text, values, is_tag_field(name))
        unknown = _unknown(text, "around_a_field", "rating")
        is_plain = not (_named(text).role or _has(text, "negation"))
        if settings and unknown is not None and is_plain:
            return RuleOffer(read_rule({FieldRule.kind: name, **settings}), unchecked=unknown)
    return None


def _named_fields(plain: str, fields: FieldValues) -> list[tuple[str, str]]:
    """Each field that the question may mean, and the question without its name."""
    own = sorted((name for name in fields if not name.startswith("@")), key=len, reverse=True)
    found = [(name, rest) for name in own if (rest := _without(plain, name)) != plain]
    found += [(name, plain) for name in own if is_tag_field(name) and "tagged" in plain]
    if _has(plain, "rating"):
        found += [(name, plain) for name in own if is_rating(name)]
    # Before any dialogs are stored, only a name that is the same everywhere can be known.
    if not own and (usual := re.search(r"\b(?:csat|nps)\b", plain)):
        found.append((usual[0].upper(), plain.replace(usual[0], _MARK)))
    return found


def _take_bounds(text: str, values: Sequence[str]) -> tuple[dict[str, object], str]:
    for pattern, meaning in _BOUNDS:
        if found := re.search(pattern, text):
            first, *second = (float(number.replace(",", ".")) for number in found.groups())
            numbers = [first, *filter(None, map(as_number, values))]
            step = 1 if all(number.is_integer() for number in numbers) else 0.01
            bounds: dict[str, dict[str, object]] = {
                "between": {"at_least": first, "at_most": second[0] if second else None},
                "above": {"at_least": round(first + step, 6)},
                "below": {"at_most": round(first - step, 6)},
            }
            return bounds.get(meaning, {meaning: first}), text.replace(found[0], _MARK)
    return {}, text


def _take_values(text: str, values: Sequence[str], is_list: bool) -> tuple[dict[str, object], str]:
    named = set()
    for value in sorted(values, key=len, reverse=True):
        if (rest := _without(text, value)) != text:
            named.add(value)
            text = rest
    # "Both tags" is more than the rule can check.
    if not named or (is_list and len(named) > 1 and re.search(r"§\W*(?:and|и)\W*§", text)):
        return {}, text
    return {"one_of": [value for value in values if value in named]}, text


def _without(text: str, name: str) -> str:
    """The text with a mark in place of the name, in whatever grammatical form it stands there."""
    words, wanted = list(re.finditer(r"[^\W\d_]+|\d+", text)), stems(name)
    said = stems(" ".join(word[0] for word in words))
    for start in range(len(words) - len(wanted) + 1 if wanted else 0):
        if said[start : start + len(wanted)] == wanted:
            return (
                text[: words[start].start()] + _MARK + text[words[start + len(wanted) - 1].end() :]
            )
    return text


def _says_over(text: str) -> bool | None:
    """Whether a yes means that the limit is exceeded. None if the text sets no limit."""
    if not _has(text, "over", "under", "within"):
        return None
    text, is_rhetorical = _ASKED_IN_THE_NEGATIVE.subn("", text)
    # "Не превышено ли…?" is answered either way by different people, so it is always reworded.
    return bool(is_rhetorical) or _has(text, "over") != _is_negated(text)


def _is_negated(text: str) -> bool:
    """“No banned words” bans them once, although both of its first words forbid."""
    text, is_banned = _BANNED.subn("", text)
    count = len(_words("negation").findall(text))
    return count % 2 == 1 or bool(is_banned and not count and not _has(text, "saying"))


def _named(text: str) -> About:
    named = [about for about, words in _SPEAKERS.items() if re.search(rf"\b(?:{words})\b", text)]
    return named[0] if len(named) == 1 else About.DIALOG


def _has(text: str, *kinds: str) -> bool:
    return any(_words(kind).search(text) for kind in kinds)


def _unknown(text: str, *kinds: str) -> tuple[str, ...] | None:
    """The words that are not of these kinds. None if they show that the question is no rule."""
    known = {
        place
        for kind in (*kinds, "any_kind")
        for found in _words(kind).finditer(text)
        for place in range(*found.span())
    }
    unknown = {at.start(): at[0] for at in re.finditer(r"\w+", text) if at.start() not in known}
    asks_more = any(at.start() in unknown for at in _words("more_than_a_rule").finditer(text))
    # A second number is a second limit.
    if asks_more or len(unknown) > _MOST_UNKNOWN_WORDS or any(map(str.isdecimal, unknown.values())):
        return None
    return tuple(unknown.values())


@cache
def _words(kind: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(_word_lists()[kind])})(?:(?<=\W)|(?!\w|'t))")


@cache
def _word_lists() -> dict[str, list[str]]:
    text = Path(__file__).with_name("rule_words.yaml").read_text(encoding="utf-8")
    lists: dict[str, list[str]] = yaml.safe_load(text)
    return lists
