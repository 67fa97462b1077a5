"""Finds e-mail addresses, phone numbers and card numbers, and leaves other numbers alone."""

import re
from collections.abc import Iterator
from functools import lru_cache

from core.judges.masking.details import (
    DATE_OR_TIME,
    MONEY_AFTER,
    OTHER_NUMBER_BEFORE,
    Detail,
    text_before,
)

_EMAIL = re.compile(r"(?<![\w.+%-])[\w.+%-]+(?:'[\w.+%-]+)?@(?:[\w-]+\.)+[^\W\d_]{2,}")
_DIGITS = re.compile(r"\+?\(?\d+(?:(?:[^\S\n]|[().\u2010-\u2015-]){1,3}\d+)*")
_GROUP = re.compile(r"\+?\(?\d+")
_PHONE_BEFORE = re.compile(
    r"\b(?:\w*phone\w*|tel|call|mobile|cell|whatsapp|viber|reach me|text me|my number"
    r"|ring|contact number|(?:reach|contact) (?:me|us|him|her)|sms|fax|telemóvel|celular"
    r"|tel[eé]fon\w*|ватсап\w*|для связи|тел|телефон\w*|\w*звон\w*|моб|мобильн\w+|мой номер)\b"
    r"[^\d\n.!?]{0,20}\.? ?$",
    re.IGNORECASE,
)
_CARD_BEFORE = re.compile(r"\b(?:card|visa|mastercard|карт\w{1,3})\b[^\d\n]{0,20}$", re.IGNORECASE)
_USUAL_PHONE = re.compile(
    r"(?:[78]\W*)?9(?:\W*\d){9}|(?:[78]\W*|1\W+)?\(?[2-9]\d\d\W+\d{3}\W+\d\d\W?\d\d"
    r"|\(\d{2,5}\)\W?\d{2,5}\W\d\d\W?\d\d"
)
# How other countries group a national number: behind a zero or an area code, or in their own way.
_GROUPED_PHONE = re.compile(
    r"(?:0[1-9]\d{0,3}|\(\d{2,5}\))(?:\W{0,2}\d{2,8})(?:\W\d{2,6}){0,4}(?<!\d{9})"
    r"|[2-9]\d\d(?:(?:[ -]\d{3}){2}|(?: \d\d){3})(?<!000)|[6-9]\d{4}[ -]\d{5}"
    r"|1[3-9]\d(?:[ -]\d{4}){2}|[1-9]\d \d{4,5}[ -]\d{4}"
)
_AMOUNT_BEFORE = re.compile(r"\b(?:costs?|prices?|total|sizes?|цен\w+|стои\w+|сумм\w+)\W*$", re.I)
_REGIONS = ("RU", "US", "GB", "FR")
_REGIONS_WITH_ZERO = ("GB", "FR", "DE", "AU", "UA", "TR", "NG")


def find_emails(text: str) -> list[Detail]:
    matches = _EMAIL.finditer(text) if "@" in text else ()
    return [Detail(*match.span(), "EMAIL", match[0].lower()) for match in matches]


def find_phones_and_cards(text: str) -> list[Detail]:
    if not re.search(r"\d{3}|(?:\d\d\D){3}", text):
        return []
    rest = DATE_OR_TIME.sub(lambda match: "|" * len(match[0]), text)
    return [detail for run in _DIGITS.finditer(rest) for detail in _numbers_in(run)]


def _numbers_in(run: re.Match[str]) -> Iterator[Detail]:
    """A run of digit groups may hold more than one thing, such as a card and its expiry."""
    text = run.string
    groups = [group.span() for group in _GROUP.finditer(text, *run.span())]
    done = 0
    for first, (start, _end) in enumerate(groups):
        # A number begins after a space, not in the middle of a code such as 112-4155552671.
        if start < done or (first and not text[start - 1].isspace()):
            continue
        ends = [end for _start, end in reversed(groups[first : first + 8])]
        ends = [end for end in ends if not re.match(r"[.-]\d", text[end : end + 2])]
        # A known shape goes first, since a loose one would take in the next number too.
        ways = (False,) if first else (False, True)
        readings = (_read(text, start, end, loosely) for loosely in ways for end in ends)
        if found := next(filter(None, readings), None):
            yield found
            done = found.end


def _read(text: str, start: int, end: int, loosely: bool) -> Detail | None:
    if text[start] == "(" and not re.match(r"\(\d+\)", text[start:end]):
        start += 1
    written, before = text[start:end], text_before(text, start)
    digits = re.sub(r"\D", "", written)
    if not 7 <= len(digits) <= 19 or MONEY_AFTER.match(text, end):
        return None
    international = written.startswith("+")
    called_phone, called_card, named_otherwise = _said_of_number(before)
    in_code = re.search(r"[A-Za-z]-?$", before) or re.match("[A-Za-z]{2}", text[end : end + 2])
    if not international and in_code and not (called_phone or called_card):
        return None
    if not international and len(digits) >= 13:
        in_fours = re.fullmatch(r"\d{4}(?:\W+\d{4}){3}", written)
        if named_otherwise and not (called_card and re.search(r"[#№]\s?$", before)):
            return None
        # A mistyped card number gives away nearly as much as a right one.
        mistyped = in_fours or (called_card and written.isdigit() and len(digits) == 16)
        if mistyped or (digits[0] in "23456" and _is_card(written, digits)):
            return Detail(start, end, "CARD", digits)
    if named_otherwise and not international and not (called_phone and "#" in before[-2:]):
        return None
    if loosely:
        in_list = re.match(r" \d{3}", text[end : end + 4])
        fits = not (in_list or _AMOUNT_BEFORE.search(before))
        fits = fits and _may_be_phone(written, digits, called_phone)
    else:
        fits = _is_phone(written, digits, called_phone)
    if fits:
        # The last digits are the same with and without a country code or a leading 8 or 0.
        return Detail(start, end, "PHONE", digits[-9:])
    return None


# A number is tried at several lengths, and the words before it are the same for each.
@lru_cache(maxsize=1)
def _said_of_number(before: str) -> list[bool]:
    return [
        bool(words.search(before)) for words in (_PHONE_BEFORE, _CARD_BEFORE, OTHER_NUMBER_BEFORE)
    ]


def _is_card(written: str, digits: str) -> bool:
    doubled = (sum(divmod(int(digit) * 2, 10)) for digit in digits[-2::-2])
    passes_luhn = (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0
    return passes_luhn and re.fullmatch(r"\d{4,}(?:\W+\d{4,})*(?:\W+\d{2,3})?", written) is not None


def _is_phone(written: str, digits: str, called_phone: bool) -> bool:
    if _USUAL_PHONE.fullmatch(written):
        return True
    if called_phone and written.isdigit():
        return len(digits) <= 13
    # Other spellings must be a real number, unless a plus says that it is a phone.
    if written.startswith("+"):
        return _is_number(written, _REGIONS, exactly=False)
    if len(digits) in (10, 11) and re.match(r"\d+$|\(?[08]\d*\W", written):
        regions = _REGIONS if len(digits) == 11 else ("US",)
        return _is_number(written, _REGIONS_WITH_ZERO if digits[0] == "0" else regions)
    return False


def _may_be_phone(written: str, digits: str, called_phone: bool) -> bool:
    if called_phone:
        return len(digits) <= 15 and re.search(r"\d{3}|^0|^\d\d( \d\d){3}$", written) is not None
    if 9 <= len(digits) <= 12 and _GROUPED_PHONE.fullmatch(written):
        return True
    # A country code behind 00, or with its plus left out.
    has_code = re.match(r"00[1-9]|[1-9]\d{0,2} \(?\d+\)? \d", written)
    return bool(has_code) and len(digits) >= 11 and _is_number(f"+{digits.lstrip('0')}", ("US",))


def _is_number(written: str, regions: tuple[str, ...], exactly: bool = True) -> bool:
    import phonenumbers

    fits = phonenumbers.is_valid_number if exactly else phonenumbers.is_possible_number
    try:
        return any(fits(phonenumbers.parse(written, region)) for region in regions)
    except phonenumbers.NumberParseException:
        return False
