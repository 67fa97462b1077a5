"""Numbers and dates as the reader's language writes them."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta, tzinfo
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, lru_cache
from itertools import count

from babel import Locale, dates, lists, numbers

from core.domain.targets import SHARE_DECIMALS, meets_target
from core.translations import _, current_language

UNKNOWN = "–"
# A year outside these is a slip of the hand.
FIRST_DAY, LAST_DAY = date(1970, 1, 1), date(2099, 12, 31)

_LOCALES = {"en": "en_GB", "ru": "ru_RU"}
_parse_locale = cache(Locale.parse)
# A heat map says the same few things a thousand times.
_format_decimal = lru_cache(2048)(numbers.format_decimal)
_format_date = lru_cache(2048)(dates.format_date)
_decimal_symbol = cache(numbers.get_decimal_symbol)


def _locale() -> Locale:
    return _parse_locale(_LOCALES[current_language()])


def number(value: float) -> str:
    return _format_decimal(value, "#,##0.##", _LOCALES[current_language()])


def percent(share: float | None, target: float | None = None) -> str:
    """Whole, unless rounding would hide a rare failure or put it on the wrong side of a target."""
    if share is None:
        return UNKNOWN
    return _as_percent(shown_points(share, target))


def exact_percent(share: float | None) -> str:
    """For a target, which reads as it was typed."""
    return percent(share, share)


@lru_cache(2048)
def shown_points(share: float, target: float | None = None, decimals: int = 0) -> Decimal:
    """The number that `percent` shows, with at least so many decimals."""
    exact = Decimal(f"{share:.{SHARE_DECIMALS}f}") * 100
    shown = exact.quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)
    if shown != exact and shown in (0, 100):
        if not decimals:
            return shown_points(share, target, 1)
        step = Decimal(10) ** -decimals
        shown = shown + step if shown == 0 else shown - step
    misleads = meets_target(float(shown / 100), target) != meets_target(share, target)
    if shown != exact and (misleads or share == target):
        return shown_points(share, target, decimals + 1)
    return shown


def decimals_needed(target: float | None, shares: Sequence[float]) -> int:
    """For a spreadsheet, which rounds a whole column alike: one, or more if any figure needs it."""
    return next(
        decimals
        for decimals in count(1)
        if all(shown_points(s, target, decimals).as_tuple().exponent == -decimals for s in shares)
    )


def points_apart(one: float, other: float, target: float | None = None) -> tuple[Decimal, Decimal]:
    """Two figures side by side. They get a decimal if it is all that tells them apart."""
    whole = shown_points(one, target), shown_points(other, target)
    finer = shown_points(one, target, 1), shown_points(other, target, 1)
    return finer if whole[0] == whole[1] and finer[0] != finer[1] else whole


def percents_apart(
    one: float | None, other: float | None, target: float | None = None
) -> tuple[str, str]:
    if one is None or other is None:
        return percent(one, target), percent(other, target)
    first, second = points_apart(one, other, target)
    return _as_percent(first), _as_percent(second)


def signed(points: Decimal) -> str:
    return ("+" if points > 0 else "−" if points < 0 else "") + _decimal(abs(points).normalize())


def money(dollars: float) -> str:
    if 0 < dollars < 0.01:
        return "< " + money(0.01)
    return "$" + numbers.format_decimal(dollars, "#,##0.00", locale=_locale())


def day(value: date | None) -> str:
    return _date(value, "d MMM y", "dd.MM.y") if value else _("No date")


def short_day(value: date | None) -> str:
    return _date(value, "d MMM", "dd.MM") if value else UNKNOWN


def month(value: date) -> str:
    return _date(value, "LLL y", "LLL y")


def moment(value: datetime | None, zone: tzinfo) -> str:
    if value is None:
        return day(None)
    local = value.astimezone(zone)
    return f"{day(local.date())}, {local:%H:%M}"


def period(first: date | None, last: date | None) -> str:
    """Either end may be open."""
    if first is None:
        return _("Until {day}").format(day=day(last)) if last else _("All time")
    if last is None:
        return _("From {day}").format(day=day(first))
    if first == last:
        return day(last)
    if first.replace(day=1) == last.replace(day=1):
        return _date(first, "d", "dd") + "–" + day(last)
    return f"{short_day(first) if first.year == last.year else day(first)} – {day(last)}"


def typed_day(value: date | None) -> str:
    """As it stands in a box for a date."""
    return _date(value, "dd/MM/y", "dd.MM.y") if value else ""


def read_day(typed: str) -> date | None:
    """The day comes first, unless a four-digit year does. None for what is no real date."""
    parts = re.findall(r"\d+|[^\W\d_]+", re.sub(r"(?<=\d)\s*(г|года?)\.?\s*$", "", typed).lower())
    if len(parts) == 1 and len(digits := parts[0]) == 8:
        parts = [digits[:2], digits[2:4], digits[4:]]
    if len(parts) != 3:
        return None
    day_of_month, month_name, year = parts[::-1] if len(parts[0]) == 4 else parts
    try:
        number_of_month = int(_month_numbers().get(month_name[:3], month_name))
        found = date(int(year) + 2000 * (len(year) == 2), number_of_month, int(day_of_month))
    except (ValueError, OverflowError):
        return None
    return found if FIRST_DAY <= found <= LAST_DAY else None


def duration(seconds: float) -> str:
    return dates.format_timedelta(timedelta(seconds=seconds), threshold=1.5, locale=_locale())


def quoted(text: str) -> str:
    return f"«{text}»" if current_language() == "ru" else f"“{text}”"


def listing(items: list[str]) -> str:
    return lists.format_list(items, locale=_locale())


def _decimal(value: Decimal) -> str:
    return f"{value:f}".replace(".", _decimal_symbol(_LOCALES[current_language()]))


def _as_percent(points: Decimal) -> str:
    return _decimal(points) + "%"


def _date(value: date, english: str, russian: str) -> str:
    pattern = russian if current_language() == "ru" else english
    return _format_date(value, pattern, _LOCALES[current_language()])


@cache
def _month_numbers() -> dict[str, int]:
    """By the first three letters, in either language."""
    names = (dates.get_month_names("wide", locale=locale) for locale in ("en_GB", "ru_RU"))
    return {name[:3].lower(): n for months in names for n, name in months.items()}
