"""The text of a policy, price list or FAQ, from the file that it is kept in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import PurePath
from typing import Any

from core.authoring.properties import tidy
from core.domain.base import RefusedError
from core.importing import limits
from core.importing.formats.spreadsheets import decode, is_workbook, read_sheets
from core.importing.formats.tables import Sheet
from core.translations import _

FILE_TYPES = ("txt", "md", "docx", "xlsx", "xls", "ods", "csv", "pdf")

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CURRENCY = re.compile(r"(?<!\[)\$|[€£₽¥₸]|руб\.?|р\.|\b(?:USD|EUR|RUB|GBP)\b")


@dataclass(frozen=True)
class Document:
    text: str
    # A sentence for each part of the file that gave no text.
    warnings: tuple[str, ...] = ()


def read_document(data: bytes, file_name: str) -> Document:
    limits.check_file_size(len(data))
    suffix = PurePath(file_name).suffix.lower()
    try:
        document = _read(data, suffix)
    except RefusedError:
        raise
    except Exception as error:
        # The parsers of these formats raise nearly anything on a damaged file.
        sentence = _(
            "“{name}” cannot be read; save it again without a password, or paste its text."
        )
        raise RefusedError(sentence.format(name=file_name)) from error
    if not (text := tidy(document.text)):
        sentence = _("“{name}” has no text; if it is a scan, paste the text instead.")
        raise RefusedError(sentence.format(name=file_name))
    return Document(text, document.warnings)


def _read(data: bytes, suffix: str) -> Document:
    if data.startswith(b"%PDF") or suffix == ".pdf":
        return _read_pdf(data)
    if suffix == ".docx":
        return _read_word(data)
    if is_workbook(data) or suffix in (".csv", ".xls", ".xlsx", ".ods"):
        return _read_workbook(data, suffix)
    return Document(decode(data) if data.strip() else "")


def _read_pdf(data: bytes) -> Document:
    from pypdf import PdfReader

    pages = [page.extract_text().strip() for page in PdfReader(BytesIO(data)).pages]
    blank = ", ".join(str(number) for number, page in enumerate(pages, 1) if not page)
    warning = _("These pages have no text and were left out: {pages}.").format(pages=blank)
    return Document("\n\n".join(filter(None, pages)), (warning,) if blank else ())


def _read_word(data: bytes) -> Document:
    import docx

    document = docx.Document(BytesIO(data))
    warnings = (_("Pictures in the file were left out."),) if document.inline_shapes else ()
    return Document("\n".join(_word_blocks(document.element.body)), warnings)


def _word_blocks(parent: Any) -> Iterator[str]:
    """Walks the XML, because the library's own text skips tracked insertions and form fields."""
    for element in parent:
        if element.tag == f"{_WORD}p":
            runs = element.xpath(
                ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom "
                "or ancestor::*[local-name()='Fallback'])]"
            )
            yield "".join(run.text for run in runs)
        elif element.tag == f"{_WORD}tbl":
            rows = [
                [" ".join(_word_blocks(cell)).strip() for cell in row.iterfind(f"{_WORD}tc")]
                for row in element.iterfind(f"{_WORD}tr")
            ]
            yield _table_text(rows)
        else:
            yield from _word_blocks(element)


def _read_workbook(data: bytes, suffix: str) -> Document:
    sheets = read_sheets(data)
    shown = [sheet for sheet in sheets if not sheet.hidden]
    if suffix == ".xlsx" and data.startswith(b"PK"):
        _add_units(shown, data)
    texts = [f"{s.name}\n" * (len(shown) > 1) + _table_text(s.rows) for s in shown]
    hidden = _("The hidden sheet “{name}” was left out.")
    warnings = tuple(hidden.format(name=sheet.name) for sheet in sheets if sheet.hidden)
    return Document("\n\n".join(texts), warnings)


def _add_units(sheets: list[Sheet], data: bytes) -> None:
    """A cell that shows 10% holds 0.1, and a price's currency is only in its format."""
    from openpyxl import load_workbook

    workbook = load_workbook(BytesIO(data), read_only=True, data_only=True)
    for sheet in sheets:
        for texts, cells in zip(sheet.rows, workbook[sheet.name].iter_rows(), strict=False):
            for column, cell in enumerate(cells[: len(texts)]):
                if isinstance(cell.value, int | float):
                    if "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format):
                        texts[column] = f"{cell.value * 100:g}%"
                    elif currency := _CURRENCY.search(cell.number_format):
                        amount = f"{cell.value:.2f}".removesuffix(".00")
                        texts[column] = f"{amount} {currency[0]}"


def _table_text(rows: list[list[str]]) -> str:
    """Under a clear header each value gets its column's name, so a row can be read on its own."""
    lines = []
    header: list[str] | None = None
    for row in rows:
        cells = [" ".join(cell.split()) for cell in row]
        filled = list(filter(None, cells))
        if header and len(filled) > 1:
            names = header + [""] * len(cells)
            named = (f"{n}: {v}" if n else v for n, v in zip(names, cells, strict=False) if v)
            lines.append("; ".join(named))
        elif filled:
            lines.append(" | ".join(filled))
        if not filled:
            header = None
        elif header is None and len(filled) > 1:
            header = cells if len(filled) > 2 and all(map(_is_heading, filled)) else []
    return "\n".join(lines)


def _is_heading(cell: str) -> bool:
    return len(cell) <= 40 and not any(map(str.isdigit, cell))
