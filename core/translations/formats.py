"""Numbers and dates as the reader's language writes them."""

from datetime import date, datetime, timedelta, tzinfo

from babel import dates, lists, numbers

from core.translations import _, current_language

UNKNOWN = "–"


def _locale() -> str:
    return {"en": "en_GB", "ru": "ru_RU"}[current_language()]


def number(value: float) -> str:
    return numbers.format_decimal(value, "#,##0.##", locale=_locale())


def percent(share: float | None) -> str:
    """Never rounds to 0% or 100%: one failure in a thousand must still show."""
    if share is None:
        return UNKNOWN
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return numbers.format_decimal(min(max(share * 100, 0.1), 99.9), "0.0", _locale()) + "%"
    return f"{share * 100:.0f}%"


def money(dollars: float) -> str:
    if 0 < dollars < 0.01:
        return "< " + money(0.01)
    return "$" + numbers.format_decimal(dollars, "#,##0.00", locale=_locale())


def day(value: date | None) -> str:
    return dates.format_date(value, "d MMM y", locale=_locale()) if value else _("No date")


def short_day(value: date | None) -> str:
    return dates.format_date(value, "d MMM", locale=_locale()) if value else UNKNOWN


def month(value: date) -> str:
    return dates.format_date(value, "LLL y", locale=_locale())


def moment(value: datetime | None, zone: tzinfo) -> str:
    if value is None:
        return day(None)
    return dates.format_datetime(value.astimezone(zone), "d MMM y, HH:mm", locale=_locale())


def duration(seconds: float) -> str:
    return dates.format_timedelta(timedelta(seconds=seconds), threshold=1.5, locale=_locale())


def quoted(text: str) -> str:
    return f"«{text}»" if current_language() == "ru" else f"“{text}”"


def listing(items: list[str]) -> str:
    return lists.format_list(items, locale=_locale())
