"""Finds e-mail addresses, phone numbers and card numbers, and leaves other numbers alone."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

Kind = Literal["EMAIL", "PHONE", "CARD"]


class Contact(NamedTuple):
    start: int
    end: int
    kind: Kind
    # The same for every spelling of one address or number.
    identity: str


_EMAIL = re.compile(r"(?<![\w.+%-])[\w.+%-]+(?:'[\w.+%-]+)?@(?:[\w-]+\.)+[^\W\d_]{2,}")
_DATE_OR_TIME = re.compile(
    r"(?<![\d+])(?<!\d[.-])(?:(?:19|20)\d\d([-./])[01]?\d\1[0-3]?\d"
    r"|[0-3]?\d([-./])[0-3]?\d\2(?:19|20)?\d\d|[0-2]?\d:[0-5]\d)(?![.-]?\d)"
)
_DIGITS = re.compile(r"\+?\(?\d+(?:(?:[^\S\n]|[().\u2010-\u2015-]){1,3}\d+)*")
_GROUP = re.compile(r"\+?\(?\d+")
_OTHER_NUMBER_BEFORE = re.compile(
    r"(?:\b(?:order|invoice|ticket|tracking|booking|case|ref|reference|sku|serial|imei|id|pedido"
    r"|parcel|package|shipment|account|transaction|посылк\w+|отправлени\w+|плат[её]ж\w*"
    r"|заказ\w*|заявк\w+|обращени\w+|договор\w*|сч[её]т\w*|артикул\w*|трек\w*|накладн\w+|инн|огрн)"
    r"(?:[\s_-]*(?:number|no\.?|id|is|code|номер\w*))*[\s:#№\"=-]*|[#№$€£₽]\s?)$",
    re.IGNORECASE,
)
_MONEY_AFTER = re.compile(r"\s?(?:[$€£₽%]|(?:usd|eur|rub|руб\w*|dollars?|euros?)\b)", re.IGNORECASE)
_PHONE_BEFORE = re.compile(
    r"\b(?:\w*phone|tel|telefone|call|mobile|cell|whatsapp|viber|reach me|text me|my number"
    r"|тел|телефон\w*|\w*звон\w*|моб|мобильн\w+|мой номер)\b[^\d\n.!?]{0,20}\.? ?$",
    re.IGNORECASE,
)
_CARD_BEFORE = re.compile(r"\b(?:card|visa|mastercard|карт\w{1,3})\b[^\d\n]{0,20}$", re.IGNORECASE)
_USUAL_PHONE = re.compile(
    r"(?:[78]\W*)?9(?:\W*\d){9}|(?:[78]\W*|1\W+)?\(?[2-9]\d\d\W+\d{3}\W+\d\d\W?\d\d"
    r"|\(\d{2,5}\)\W?\d{2,5}\W\d\d\W?\d\d"
)
_REGIONS = ("RU", "US", "GB", "FR")


def find_contacts(text: str) -> tuple[Contact, ...]:
    return _find(text) if re.search(r"@|\d{3}|(?:\d\d\D){4}", text) else ()


# Each of a dialog's questions masks the same messages, and every dialog the same policy.
@lru_cache(maxsize=1024)
def _find(text: str) -> tuple[Contact, ...]:
    emails = [Contact(*m.span(), "EMAIL", m[0].lower()) for m in _EMAIL.finditer(text)]
    rest = _DATE_OR_TIME.sub(_blank, _EMAIL.sub(_blank, text) if emails else text)
    numbers = [contact for run in _DIGITS.finditer(rest) for contact in _numbers_in(run)]
    return tuple(sorted(emails + numbers))


def _blank(match: re.Match[str]) -> str:
    return "|" * len(match[0])


def _numbers_in(run: re.Match[str]) -> Iterator[Contact]:
    """A run of digit groups may hold more than one thing, such as a card and its expiry."""
    text = run.string
    groups = [group.span() for group in _GROUP.finditer(text, *run.span())]
    done = 0
    for first, (start, _end) in enumerate(groups):
        # A number begins after a space, not in the middle of a code such as 112-4155552671.
        if start < done or (first and not text[start - 1].isspace()):
            continue
        for _start, end in reversed(groups[first : first + 8]):
            if not re.match(r"[.-]\d", text[end : end + 2]) and (found := _read(text, start, end)):
                yield found
                done = end
                break


def _read(text: str, start: int, end: int) -> Contact | None:
    if text[start] == "(" and not re.match(r"\(\d+\)", text[start:end]):
        start += 1
    written, before = text[start:end], text[max(0, start - 40) : start]
    digits = re.sub(r"\D", "", written)
    if not 7 <= len(digits) <= 19 or _MONEY_AFTER.match(text, end):
        return None
    international = written.startswith("+")
    called_phone, called_card = _PHONE_BEFORE.search(before), _CARD_BEFORE.search(before)
    in_code = re.search(r"[A-Za-z]-?$", before) or re.match("[A-Za-z]{2}", text[end : end + 2])
    named_otherwise = _OTHER_NUMBER_BEFORE.search(before)
    if not international and in_code and not (called_phone or called_card):
        return None
    if not international and len(digits) >= 13:
        in_fours = re.fullmatch(r"\d{4}(?:\W+\d{4}){3}", written)
        if named_otherwise and not (called_card and re.search(r"[#№]\s?$", before)):
            return None
        # A mistyped card number gives away nearly as much as a right one.
        mistyped = in_fours or (called_card and written.isdigit() and len(digits) == 16)
        if mistyped or (digits[0] in "23456" and _is_card(written, digits)):
            return Contact(start, end, "CARD", digits)
    if named_otherwise and not international and not (called_phone and "#" in before[-2:]):
        return None
    if _is_phone(written, digits, bool(called_phone)):
        # The last digits are the same with and without a country code or a leading 8 or 0.
        return Contact(start, end, "PHONE", digits[-9:])
    return None


def _is_card(written: str, digits: str) -> bool:
    doubled = (sum(divmod(int(digit) * 2, 10)) for digit in digits[-2::-2])
    passes_luhn = (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0
    return passes_luhn and re.fullmatch(r"\d{4,}(?:\W+\d{4,})*(?:\W+\d{2,3})?", written) is not None


def _is_phone(written: str, digits: str, called_phone: bool) -> bool:
    if _USUAL_PHONE.fullmatch(written):
        return True
    if called_phone and written.isdigit():
        return len(digits) <= 13
    # Other spellings must be a real number, unless a plus or the words before say it is a phone.
    sure = written.startswith("+") or (called_phone and len(digits) <= 11)
    if not sure and not (len(digits) in (10, 11) and re.match(r"\d+$|\(?[08]\d*\W", written)):
        return False
    import phonenumbers

    fits = phonenumbers.is_possible_number if sure else phonenumbers.is_valid_number
    regions = _REGIONS if sure or len(digits) == 11 or digits[0] == "0" else ("US",)
    try:
        return any(fits(phonenumbers.parse(written, region)) for region in regions)
    except phonenumbers.NumberParseException:
        return False
