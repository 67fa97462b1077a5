"""Finds street addresses and postcodes. The city stays, since delivery terms depend on it."""

import re
from collections.abc import Iterator

from core.judges.masking.details import (
    MONEY_AFTER,
    OTHER_NUMBER_BEFORE,
    Detail,
    compact,
    text_before,
    without_overlaps,
)
from core.judges.masking.vocabulary import NEVER_NAMES

_CAPITAL = r"[A-ZÀ-ÞА-ЯЁ][\w'’-]{0,30}"
_NOT_A_COUNT = (
    r"(?![\w%]|[.:]\d|\s?[$€£₽]| (?i:руб|р\.|час|мин|дн|раз|шт|лет|год|км|град"
    r"|м\b|см\b|кв\.? ?м|янв|фев|мар|апр|ма[яй]|июн|июл|авг|сен|окт|ноя|дек"
    r"|days|hours|min|times|euro|dollar|[ap]m\b))"
)
_HOUSE = rf"\d{{1,5}}(?:[A-Za-zА-Яа-я]\d?)?(?:[/-]\d{{1,4}}){{0,2}}{_NOT_A_COUNT}"
_FLAT_WORDS = (
    "apartment|apt|apto|flat|suite|ste|unit|floor|room|building|bloco|andar|квартир[аеуы]|кв|корпус"
    "|корп|к|строение|стр|офис|оф|подъезд|под|этаж|эт|литера?"
)
_FLAT = rf"(?:\b(?i:{_FLAT_WORDS})\.? ?[#№]?|#)(?:\d{{1,5}}[A-Za-zА-Яа-я]?|[A-Z]\d{{0,3}})"
_FLATS = (
    rf"(?:,? ?(?:{_FLAT}{_NOT_A_COUNT}|\d{{1,2}}\.?[º°](?: ?(?i:esq|dto|dir|andar)\w*)?)){{0,5}}"
)
_PLAIN_TYPES = "street|st|road|rd|avenue|ave|boulevard|blvd|lane|ln|crescent|terrace|highway|hwy"
# These are everyday words too, so they count only with capitals or after "address".
_OTHER_TYPES = (
    "Drive|Dr|Way|Place|Pl|Court|Ct|Close|Square|Sq|Gardens|Grove|Parkway|Pkwy|Row|Mews|Circle"
    "|Hill|Walk|Trail|Plaza|Parade|Quay|Loop|Park|Broadway"
)
_TYPES_BEFORE = (
    "rua|avenida|avda|av|travessa|alameda|estrada|praça|largo|calle|carrer|paseo|plaza|rue|avenue"
    "|boulevard|chemin|allée|impasse|viale|piazza|corso|ulica|ul|ulitsa|prospekt"
)
_TYPE_ENDINGS = (
    "stra(?:ß|ss)e|str|weg|platz|allee|gasse|damm|straat|laan|gracht|gatan|vägen|vej|gade"
)
_RUSSIAN_TYPES = (
    r"улиц[аеуы]|ул|проспект[аеу]?|просп|пр-к?т|пр|переул(?:ок|к[аеу])|пер|бульвар[аеу]?|б-р|шоссе|ш"
    r"|набережн(?:ая|ой|ую)|наб|площад[ьи]|пл|проезд[аеу]?|алле[яеию]|тупик[аеу]?|микрорайон[аеу]?|мкр"
)
_LINKS = "d[aeoiu]s?|del|della|des|la|las|le|los"
_RUSSIAN_HOUSE = rf",? ?(?:(?i:дом[ае]?|д)\.? ?)?(?:№ ?)?{_HOUSE}"
_RUSSIAN_NAME = r"(?:\d{1,3}(?:-?[а-я]{1,3})? )?(?:[А-ЯЁ]\. ?){0,2}"
_ADJECTIVE = r"(?:ая|ой|ую|ий|ый|ом|ое|ей|яя)"
_ADDRESS_IS = r"(?i:address(?: is)?|live (?:at|on|in)|адрес[ау]?|живу на|проживаю на)\b[ :—-]{1,3}"

# Each pattern is slow to compile and to run, so a quick sign in the lower-case text goes first.
_STREETS = (
    (
        rf" (?:{_PLAIN_TYPES}|{_OTHER_TYPES.lower()})\b",
        rf"(?:{_FLAT},? )?(?<![\w$€£.:/-]){_HOUSE},? (?:[NSEW]\.? |St\.? )?(?P<name>"
        rf"(?:(?:{_CAPITAL}|\d+(?:st|nd|rd|th)) ){{1,3}}"
        rf"(?:(?i:{_PLAIN_TYPES})|{_OTHER_TYPES}|{_OTHER_TYPES.upper()})|Broadway"
        rf"|(?P<plain>(?:[\w'’]{{2,20}} ){{1,2}})(?i:{_PLAIN_TYPES}))\b"
        rf"(?:\.? [NS][EW]\b)?(?:\.(?=,))?{_FLATS}",
    ),
    (
        r" (?:street|road|avenue|boulevard|crescent)\b",
        rf"(?<=[\w,:] )(?:{_CAPITAL} ){{1,2}}(?:Street|Road|Avenue|Boulevard|Crescent)\b"
        rf"(?! [A-Z]\w)(?:,? {_HOUSE})?{_FLATS}",
    ),
    (
        rf"\b(?:{_TYPES_BEFORE}|via)\b",
        rf"(?:\b{_HOUSE},? (?i:rue|avenue|boulevard|chemin|allée|impasse) (?:(?:{_LINKS}) )*"
        rf"(?:[dl]['’])?\w{{3,30}}(?: {_CAPITAL}){{0,2}}"
        rf"|\b(?:(?i:{_TYPES_BEFORE})|(?<=[\w,:] )Via)\.? (?:(?:{_LINKS}|\d\d? de) )*"
        rf"(?:{_CAPITAL}(?: (?:{_LINKS}|{_CAPITAL})){{0,4}}|(?<=[aue] )(?P<plain>\w{{3,20}}))"
        rf",? (?:(?i:n)[.º°o]{{0,2}} ?)?{_HOUSE}){_FLATS}",
    ),
    (
        rf"(?:{_TYPE_ENDINGS})\.? \d",
        rf"\b(?:{_CAPITAL} (?:Stra(?:ß|ss)e|Str|Weg|Platz|Allee)|[\w-]{{3,30}}(?:{_TYPE_ENDINGS}))"
        rf"(?<!brigade)\.? {_HOUSE}{_FLATS}",
    ),
    (
        rf"\b(?:{_RUSSIAN_TYPES})\b",
        rf"\b(?:(?:\d-?[а-я]{{1,2}} )?(?:(?:Больш|Мал|Нов|Стар)\w\w )?(?:"
        rf"(?<=[\w,:] )[А-ЯЁ][\w-]{{2,30}}{_ADJECTIVE} (?:{_RUSSIAN_TYPES})\b(?!\.? ?[А-ЯЁ])"
        rf"(?:\.?{_RUSSIAN_HOUSE})?"
        rf"|[\w-]{{3,30}}{_ADJECTIVE} (?:{_RUSSIAN_TYPES})\b\.?{_RUSSIAN_HOUSE})"
        rf"|(?i:{_RUSSIAN_TYPES})(?:\. ?| ){_RUSSIAN_NAME}(?:"
        rf"(?:{_CAPITAL} ){{0,2}}{_CAPITAL}(?:{_RUSSIAN_HOUSE})?"
        rf"|(?P<plain>[а-яё-]{{3,30}}(?: [а-яё-]{{4,30}})?){_RUSSIAN_HOUSE})){_FLATS}",
    ),
    (
        r"\b(?:д|дом|кв|квартира)\.? ?\d",
        rf"\b(?:(?P<street>[\w-]{{4,30}}),? (?:(?:дом|д)\.? ?{_HOUSE}|{_HOUSE}(?=,? ?(?:кв|корп)))"
        rf"|(?:дом|д)\.? ?{_HOUSE}(?=,? ?(?:кв|корп))){_FLATS}",
    ),
    (
        r"address|live |адрес|жив",
        rf"{_ADDRESS_IS}(?:(?:г\. ?)?{_CAPITAL}, )?(?P<own>(?:"
        rf"(?P<plain>(?:[^\W\d]{{3,30}} )?[^\W\d][\w-]{{3,30}}),? {_HOUSE}"
        rf"|{_HOUSE},? (?:{_CAPITAL}(?: {_CAPITAL}){{0,2}}"
        rf"|(?:\w{{3,20}} ){{1,2}}(?i:{_OTHER_TYPES})\b)){_FLATS})",
    ),
    (r"box|а/я", r"(?i:\bP\.? ?O\.? Box|\bа/я) ?\d{1,6}"),
)
_NOT_STREETS = re.compile(
    r"\b(?:[GT]B|Hard|Flash|USB|SSD|Google|Test|Wheel|Day|Days|Minute|Minutes|Blocks)\b", re.I
)
# In a tool call or a form, the field's name says what the value is.
_FIELD = re.compile(
    r"(?:(?<!mail.)(?<!mail)(?<!ip.)address(?:_?line)?_?\d?|street\w{0,8}|\bline_?[12]|адрес|улица)"
    r"[\"']?(?:: ?|=)[\"']([^\"'|\n]{3,200})[\"']",
    re.IGNORECASE,
)
_POSTCODE = re.compile(
    r"(?<![\w-])(?:([A-Z]{1,2}\d[A-Z\d]? \d(?![GTMK]B)[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)"
    r"|(?i:zip(?:[ _]?code)?|post(?:al)?[ _]?code|cep|plz|индекс\w?)(?: is)?\W{1,5}"
    r"((?i:[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2})|\d{4,6}(?:-\d{3,4}| ?[A-Z]{2})?))(?![\w-])"
)
_POSTCODE_AFTER = (
    rf"\.?[,\s]{{1,3}}(?:(?:г\. ?)?{_CAPITAL}[,\s-]{{1,3}}){{0,4}}(\d{{4,5}}-\d{{3,4}}|\d{{5,6}}"
    r"|\d{4} ?[A-Z]{2}|\d{4}(?= [A-Z])|(?<=[A-Z]{2} )\d{4}|(?i:[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}))\b"
)
_POSTCODE_BEFORE = re.compile(rf"\b(\d{{6}}),? (?:(?:г\. ?)?{_CAPITAL},? ){{1,2}}$")
_NOT_IN_IDENTITY = (
    rf"{_PLAIN_TYPES}|{_OTHER_TYPES}|{_TYPES_BEFORE}|{_RUSSIAN_TYPES}|{_FLAT_WORDS}|дом[ае]?|д|n|no"
).lower()


def find_addresses(text: str) -> list[Detail]:
    if not re.search(r"\d| Street| Road| Avenue|[Уу]л|росп|бульвар|шоссе|[:=] ?[\"']", text):
        return []
    streets = without_overlaps(_streets(text))
    return without_overlaps([*streets, *_postcodes(text, streets)])


def _streets(text: str) -> Iterator[Detail]:
    starts, lower = set(), text.lower()
    for sign, pattern in _STREETS:
        for match in re.finditer(pattern, text) if re.search(sign, lower) else ():
            groups = match.groupdict()
            start, end = match.span("own" if groups.get("own") else 0)
            if groups.get("plain") and match[0].lower().startswith(("площад", "проезд")):
                continue
            words = (groups.get("plain") or "").lower().split()
            if (street := groups.get("street")) and street.lower() in NEVER_NAMES:
                start = match.end("street") + 1
            if NEVER_NAMES.isdisjoint(words) and not _NOT_STREETS.search(match[0]):
                starts.add(start)
                yield Detail(start, end, "ADDRESS", _identity(text[start:end]))
    for match in _FIELD.finditer(text):
        if starts.isdisjoint(range(*match.span(1))) and not re.fullmatch(r"[\d.:]+", match[1]):
            yield Detail(*match.span(1), "ADDRESS", _identity(match[1]))


def _postcodes(text: str, streets: list[Detail]) -> Iterator[Detail]:
    matches: list[re.Match[str] | None] = [*_POSTCODE.finditer(text)]
    for street in streets:
        matches.append(re.compile(_POSTCODE_AFTER).match(text, street.end))
        matches.append(_POSTCODE_BEFORE.search(text, max(0, street.start - 60), street.start))
    for match in filter(None, matches):
        start, end = match.span(match.lastindex or 0)
        is_other = OTHER_NUMBER_BEFORE.search(text_before(text, start))
        if not (is_other or MONEY_AFTER.match(text, end)):
            yield Detail(start, end, "POSTCODE", compact(text[start:end]))


def _identity(written: str) -> str:
    """The street's words without their endings, the house and the flat, with a bar between."""
    flats = " ".join(re.findall(_FLAT, written))
    plain = re.sub(rf"{_FLAT}|(?:{_TYPE_ENDINGS})\b", " ", written).lower().replace("ё", "е")
    words = [
        word
        for word in re.findall(r"\b[^\W\d]+", plain)
        if not re.fullmatch(_NOT_IN_IDENTITY, word)
    ]
    stems = [re.sub(rf"(?:{_ADJECTIVE}|[аеуыи])$", "", word) for word in words]
    house, flat = (re.findall(r"\d+[^\W\d]?", part) for part in (plain, flats.lower()))
    return "|".join(map(" ".join, (stems, house, flat))).rstrip("|")
