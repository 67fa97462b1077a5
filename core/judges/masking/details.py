"""A personal detail found in a text, and the signs that a number is something else."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

Kind = Literal[
    "NAME", "EMAIL", "PHONE", "CARD", "ADDRESS", "POSTCODE", "IBAN", "ACCOUNT", "PASSPORT",
    "TAX_ID", "DOCUMENT",
]  # fmt: skip


class Detail(NamedTuple):
    start: int
    end: int
    kind: Kind
    # The same for every spelling of one address or number.
    identity: str


DATE_OR_TIME = re.compile(
    r"(?<![\d+])(?<!\d[.-])(?:(?:19|20)\d\d([-./])[01]?\d\1[0-3]?\d"
    r"|[0-3]?\d([-./])[0-3]?\d\2(?:19|20)?\d\d|[0-2]?\d:[0-5]\d)(?![.-]?\d)"
)
OTHER_NUMBER_BEFORE = re.compile(
    r"(?:\b(?:order|invoice|ticket|tracking|booking|case|ref|reference|sku|serial|imei|id|pedido"
    r"|parcel|package|shipment|account|transaction|посылк\w+|отправлени\w+|плат[её]ж\w*"
    r"|заказ\w*|заявк\w+|обращени\w+|договор\w*|сч[её]т\w*|артикул\w*|трек\w*|накладн\w+|огрн)"
    r"(?:[\s_-]*(?:number|no\.?|id|is|code|номер\w*))*[\s:#№\"=-]*|[#№$€£₽]\s?)$",
    re.IGNORECASE,
)
MONEY_AFTER = re.compile(r"\s?(?:[$€£₽%]|(?:usd|eur|rub|руб\w*|dollars?|euros?)\b)", re.IGNORECASE)


def text_before(text: str, at: int) -> str:
    return text[max(0, at - 40) : at]


def compact(written: str) -> str:
    return re.sub(r"[\W_]", "", written).upper()


def blanked(text: str, details: Iterable[Detail]) -> str:
    """The text at its own length, with nothing left to find where the details were."""
    pieces, done = [], 0
    for detail in sorted(details):
        pieces += [text[done : detail.start], "|" * (detail.end - detail.start)]
        done = detail.end
    return "".join(pieces) + text[done:]


def without_overlaps(details: Iterable[Detail]) -> list[Detail]:
    """In order. Of two that overlap the earlier stays, or else the longer."""
    kept: list[Detail] = []
    for detail in sorted(details, key=lambda one: (one.start, -one.end)):
        if not kept or detail.start >= kept[-1].end:
            kept.append(detail)
    return kept
