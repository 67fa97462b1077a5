"""Finds bank accounts and the numbers of passports, tax records and other documents."""

import re
from collections.abc import Iterator

from core.judges.masking.details import (
    DATE_OR_TIME,
    MONEY_AFTER,
    OTHER_NUMBER_BEFORE,
    Detail,
    Kind,
    compact,
    text_before,
    without_overlaps,
)

# The words that say what a number is.
CALLED = re.compile(
    r"(?<![^\W_])(?:(?P<PASSPORT>passports?|passaporte|pasaporte|\w{0,6}паспорт\w{0,3})"
    r"|(?P<TAX_ID>tax(?:payer)?[ _-]?(?:id\w*|number|no|code|reference|file)|vat|nif|nipc|nie|cif"
    r"|cpf|cnpj|ssn|social[ _]security|national[ _]insurance|ni[ _]number|nino|utr|itin|tfn|gstin"
    r"|(?-i:TIN|EIN|SIN|PAN|INN)|inn(?=\")|snils|steuer-?(?:id|nummer)|codice fiscale|pesel"
    r"|инн|снилс\w?|иин|унп|огрнип)"
    r"|(?P<DOCUMENT>driv(?:er'?’?s?|ing)[ _]licen[cs]e|(?:national|personal)[ _]id|id[ _]card"
    r"|identity[ _](?:card|number)|dni|aadhaar|водительск\w+|удостоверени\w|полис омс)"
    r"|(?P<IBAN>iban)|(?P<ACCOUNT>bank[ _]account|sort[ _]code|routing[ _]number))(?![^\W\d_])",
    re.IGNORECASE,
)
_NUMBER_AFTER = re.compile(
    r"(?P<gap>[^\d!?|]{0,45}?)(?<![^\W_])(?P<number>"
    r"\d\d ?\d\d,? (?:(?i:номер)|№|N) ?\d{6}"
    r"|(?:[A-Z]{1,6}[ -]?|[a-zА-Я]{1,3})?\d[\dA-Z]*(?:[./-]\d[\dA-Z]*| \d{2,}[A-Z]?\b)*"
    r"(?:[ -]?[A-HJ-Z]\b|[a-z]\b)?)"
)
_IBAN = re.compile(r"(?<![^\W_])[A-Z]{2}\d\d(?:[ \u00a0-]?[A-Z\d]){11,30}", re.IGNORECASE)
# Shapes that need no word before them.
_SHAPED = re.compile(
    r"(?<![\w./-])(?<!\d )(?:(?P<TAX_ID>\d{3}-\d\d-\d{4}|\d{3}-\d{3}-\d{3}[ -]\d\d"
    r"|\d{3}\.\d{3}\.\d{3}-\d\d|\d\d\.\d{3}\.\d{3}/\d{4}-\d\d|[A-Z]{2}(?: ?\d\d){3} ?[A-D]"
    r"|(?:GB|DE|PT)\d{9}|(?:FR|IT)\d{11}|NL\d{9}B\d\d|ATU\d{8})"
    r"|(?P<PASSPORT>[1-9]\d ?[0-29]\d (?:№ ?)?\d{6}|(?<=[Сс]ерия )\d\d ?\d\d,? номер \d{6})"
    r"|(?P<ACCOUNT>4(?:08|23)\d{17}))(?![\w-]|[ .]\d)"
)
_PERSONAL_INN = re.compile(r"(?<![\w-])\d{12}(?![\w-])")
_INN_WEIGHTS = (3, 7, 2, 4, 10, 3, 5, 9, 4, 6, 8)
_KINDS: tuple[Kind, ...] = ("PASSPORT", "TAX_ID", "DOCUMENT", "IBAN", "ACCOUNT")
_NOT_ITS_NUMBER = re.compile(r"[$€£₽]|\b(?:phone|call|card\b(?<!id card)|тел|звон|карт)", re.I)


def find_documents(text: str) -> list[Detail]:
    if not re.search(r"\d[\d\W]{4}|\d{2}[A-Z]", text):
        return []
    return without_overlaps([*_ibans(text), *_called(text), *_shaped(text)])


def _ibans(text: str) -> Iterator[Detail]:
    """The pattern runs on into the next words, so the check digits say where the number ends."""
    at = 0
    while match := _IBAN.search(text, at):
        ends = [match.start() + group.end() for group in re.finditer(r"[^\W_]+", match[0])]
        end = next((end for end in reversed(ends) if _is_iban(text[match.start() : end])), None)
        # A mistyped one gives away nearly as much.
        in_fours = re.match(r"[A-Z]{2}\d\d(?: [A-Z\d]{4})(?: \d{4}){2,6}(?: \d{1,3}\b)?", match[0])
        if not end and in_fours and not _is_another_number(text, match.start()):
            end = match.start() + in_fours.end()
        if end:
            yield Detail(match.start(), end, "IBAN", compact(text[match.start() : end]))
        at = end or ends[0]


def _is_iban(written: str) -> bool:
    signs = compact(written)
    if len(signs) < 15 or not signs.isascii() or sum(map(str.isdigit, signs)) < 10:
        return False
    return int("".join(str(int(sign, 36)) for sign in signs[4:] + signs[:4])) % 97 == 1


def _called(text: str) -> Iterator[Detail]:
    for word in CALLED.finditer(text):
        if not (match := _NUMBER_AFTER.match(text, word.end())):
            continue
        number, gap, kind = match["number"], match["gap"], _kind_of(word)
        is_amount = MONEY_AFTER.match(text, match.end()) or re.fullmatch(r"\d+\.\d\d", number)
        is_other = OTHER_NUMBER_BEFORE.search(re.sub(r"(?i)[#№]|\bid\b", "", gap))
        is_date = DATE_OR_TIME.match(number) and kind != "ACCOUNT"
        if is_amount or is_other or is_date or _NOT_ITS_NUMBER.search(gap):
            continue
        if sum(map(str.isdigit, number)) >= 4 and len(compact(number)) >= 6:
            yield Detail(*match.span("number"), kind, _identity(number))


def _shaped(text: str) -> Iterator[Detail]:
    for match in _SHAPED.finditer(text):
        if match["ACCOUNT"] or not _is_another_number(text, match.start()):
            yield Detail(*match.span(), _kind_of(match), _identity(match[0]))
    for match in _PERSONAL_INN.finditer(text):
        if _is_personal_inn(match[0]) and not _is_another_number(text, match.start()):
            yield Detail(*match.span(), "TAX_ID", match[0])


def _is_personal_inn(digits: str) -> bool:
    return all(
        sum(int(d) * w for d, w in zip(digits, weights, strict=False)) % 11 % 10
        == int(digits[len(weights)])
        for weights in (_INN_WEIGHTS[1:], _INN_WEIGHTS)
    )


def _is_another_number(text: str, at: int) -> bool:
    return OTHER_NUMBER_BEFORE.search(text_before(text, at)) is not None


def _kind_of(match: re.Match[str]) -> Kind:
    return next(kind for kind in _KINDS if kind == match.lastgroup)


def _identity(number: str) -> str:
    return compact(number).replace("НОМЕР", "")
