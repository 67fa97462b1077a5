"""Numbers and lengths of time as people write them, in English and Russian."""

import re
from datetime import date, datetime, timedelta
from typing import NamedTuple

from core.domain.base import RefusedError
from core.domain.phrases import comparable
from core.domain.rules.waits import LONGEST_LIMIT
from core.store.preferences import working_hours
from core.translations import _

NUMBER = r"\d{1,9}(?:[.,]\d{1,6})?"

_NUMBER_WORDS = {
    0: "zero|нол[ья]|нул[ья]",
    1: "one|один|одн(?:а|о|у|ой|ого|их|им)",
    2: "two|дв(?:а|е|ух|умя?|ое|ойк[аиу])",
    3: "three|три|тр(?:ех|емя?|ое|ойк[аиу])",
    4: "four|четыре[хм]?|четверк[аиу]",
    5: "five|пят[ьи]|пятерк[аиу]",
    6: "six|шест[ьи]",
    7: "seven|сем[ьи]",
    8: "eight|восемь|восьми",
    9: "nine|девят[ьи]",
    10: "ten|десят[ьи]",
    11: "eleven|одиннадцат[ьи]",
    12: "twelve|a dozen|двенадцат[ьи]",
    13: "thirteen|тринадцат[ьи]",
    14: "fourteen|четырнадцат[ьи]",
    15: "fifteen|пятнадцат[ьи]",
    16: "sixteen|шестнадцат[ьи]",
    17: "seventeen|семнадцат[ьи]",
    18: "eighteen|восемнадцат[ьи]",
    19: "nineteen|девятнадцат[ьи]",
    20: "twenty|двадцат[ьи]",
    30: "thirty|тридцат[ьи]",
    40: "forty|сорока?",
    50: "fifty|пятьдесят|пятидесяти",
    60: "sixty|шестьдесят|шестидесяти",
    70: "seventy|семьдесят|семидесяти",
    80: "eighty|восемьдесят|восьмидесяти",
    90: "ninety|девяност[оа]",
    100: "(?:a |one )?hundred|ст[оа]",
}
_ONE_WORD = "|".join(reversed(_NUMBER_WORDS.values()))
_SPELT = re.compile(rf"\b({_ONE_WORD})\b(?:[ -]({_ONE_WORD})\b)?")
_UNITS = {
    1: r"s|secs?|seconds?|с|сек|секунд\w{0,4}",
    60: r"m|mins?|minutes?|м|мин|минут\w{0,4}",
    3600: r"h|hrs?|hours?|ч|час(?:а|ов|ам|ах|ов\w{2})?",
    86_400: r"d|days?|д|дн|день|дн(?:я|ей|ям)|сут(?:ки|ок)?",
}
_UNIT = "|".join(_UNITS.values())
_AT_WORK = r"(?:working|business|work|office|рабоч\w+|раб\.?)"
_IDIOMS = {
    r"an hour and a half": "90 min",
    r"(?:a|one) minute and a half": "90 s",
    r"(?:a )?half[ -](?:an )?hour|пол[у ]?часа": "30 min",
    r"half a minute|пол[у ]?минуты": "30 s",
    r"(?:a )?quarter[ -](?:of an )?hour|четверт[ьи] часа": "15 min",
    r"полтор[аы]|полутора": "1.5",
    rf"an?(?= (?:{_AT_WORK} )?(?:second|minute|hour|day)\b)": "1",
}
# Russian leaves the "one" out: "в течение часа".
_LONE_UNIT = re.compile(
    r"\b(за|в|течени[еи]|пределах|до|через|чем|на|[бм]\w+(?:ше|ее)|дольше|свыше|поз(?:же|днее)"
    r"|быстрее|превыша\w+) (?=(?:рабоч\w+ )?(?:минут[уы]|часа?|сутки|суток|день|дня)\b)"
)
_PART = re.compile(rf"({NUMBER})[ -]?({_AT_WORK} )?({_UNIT})(?![^\W\d])\.?")
_DURATION = re.compile(rf"(?<![\w.,]){_PART.pattern}(?:,? ?(?:and |и )?{_PART.pattern})*")
_ONLY_AT_WORK = re.compile(
    rf"\(?\b(?:(?:of|in|during|within|counting|в|по|только) )*(?:only )?{_AT_WORK}"
    r"[ _](?:hours|time|врем\w+|час\w+)(?: only)?(?:: ?(?:true|yes|да))?\)?"
)


class Limit(NamedTuple):
    length: timedelta
    working_hours: bool


def in_digits(text: str) -> str:
    """In lower case, with “twenty-five”, “пяти” and “half an hour” written in digits."""
    plain = comparable(text)
    for idiom, digits in _IDIOMS.items():
        plain = re.sub(rf"\b(?:{idiom})\b", digits, plain)
    plain = re.sub(r"(?<=\d)-(?:х|ух|ех|т?и|ми)\b", "", _SPELT.sub(_as_digits, plain))
    return _LONE_UNIT.sub(r"\1 1 ", plain)


def take_limit(plain: str, mark: str) -> tuple[Limit | None, str]:
    """The first length of time in a text from `in_digits`, and the text with `mark` for it."""
    if (found := _DURATION.search(plain)) is None:
        return None, plain
    parts = _PART.findall(found[0])
    seconds = sum(float(n.replace(",", ".")) * _seconds_in(unit, work) for n, work, unit in parts)
    rest, mentions = _ONLY_AT_WORK.subn("", plain[: found.start()] + mark + plain[found.end() :])
    if not 1 <= seconds <= LONGEST_LIMIT.total_seconds():
        return None, plain
    is_at_work = bool(mentions) or any(work for _number, work, _unit in parts)
    return Limit(timedelta(seconds=round(seconds)), is_at_work), rest


def typed_limit(text: str) -> Limit:
    """Such as 2m, “two minutes”, “4 рабочих часа” or, as Excel keeps a time, 00:02:00."""
    clock = re.sub(r"^(\d+):([0-5]\d):([0-5]\d)\b", r"\1h \2m \3s", text.strip())
    limit, rest = take_limit(in_digits(f"за {clock}"), "")
    if limit is None or not re.fullmatch(r"(?:[ ,.:()]|за|within|in|в течение|до)*", rest):
        sentence = _("“{value}” is not a length of time; write one such as 45 s, 2 min or 4 h.")
        raise RefusedError(sentence.format(value=" ".join(text.split())[:60]))
    return limit


def _as_digits(found: re.Match[str]) -> str:
    first, *second = (
        next(value for value, words in _NUMBER_WORDS.items() if re.fullmatch(words, word))
        for word in filter(None, found.groups())
    )
    is_compound = second and first >= 20 and second[0] < (100 if first == 100 else 10)
    return str(first + second[0]) if is_compound else " ".join(map(str, [first, *second]))


def _seconds_in(unit: str, at_work: str) -> float:
    """A working day is as long as the team's longest, and not 24 hours of work."""
    seconds = next(size for size, words in _UNITS.items() if re.fullmatch(words, unit))
    if not (at_work and seconds == 86_400):
        return seconds
    days = [0.0] * 7
    for shift in working_hours().shifts:
        opens, closes = (datetime.combine(date.min, at) for at in (shift.opens, shift.closes))
        days[shift.day] += (closes - opens).seconds or seconds
    return max(days)
