"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from core.domain.base import RefusedError
from core.importing import limits, words
from core.importing.formats.sheet import Sheet
from core.translations import _

SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;]*\n', re.IGNORECASE)
# Not str.splitlines, which also breaks at characters that people paste into chats.
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def read_delimited(text: str) -> Sheet:
    csv.field_size_limit(limits.FILE_MEGABYTES * limits.MEGABYTE)
    if declared := _DECLARED.match(text):
        separator, text = declared[1], "\n" + text[declared.end() :]
    else:
        separator = max(SEPARATORS, key=lambda candidate: _fitness(text, candidate))
    try:
        rows = _rows(text, separator)
    except _BrokenQuotesError as error:
        rows = _rows_with_other_quoting(text, separator)
        if not rows:
            raise RefusedError(
                _(
                    "Row {row} has a quotation mark that is not closed, so the file may be cut "
                    "short; export it again or correct that row."
                ).format(row=error.args[0])
            ) from None
    return Sheet("", rows, separator=separator)


class _BrokenQuotesError(Exception):
    pass


def _reader(text: str, separator: str, **dialect: Any) -> Iterator[list[str]]:
    lines = (line[0] for line in _LINE.finditer(text))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, **dialect)


def _fitness(text: str, separator: str) -> tuple[int, float, int]:
    """The known headings that this separator frees, then how evenly it cuts the first rows."""
    rows = [row for row in islice(_reader(text[:500_000], separator), 200) if row]
    wide = [row for row in rows if len(row) > 1]
    headings = max(
        (sum(map(words.is_known_heading, set(row[:60]))) for row in wide[:10]), default=0
    )
    widths = Counter(map(len, wide)).most_common(1)
    width, count = widths[0] if widths else (0, 0)
    return headings if headings > 1 else 0, count / max(len(rows), 1), width


def _rows(text: str, separator: str, **dialect: Any) -> list[list[str]]:
    rows: list[list[str]] = []
    reader = _reader(text, separator, strict=True, **dialect)
    widest = 0
    try:
        while True:
            before = len(rows)
            for row in islice(reader, 1000):
                widest = max(widest, len(row))
                rows.append([cell.strip() for cell in row])
            limits.check_table_size(len(rows), widest)
            if len(rows) == before:
                return rows
    except csv.Error:
        raise _BrokenQuotesError(len(rows) + 1) from None


def _rows_with_other_quoting(text: str, separator: str) -> list[list[str]]:
    """Database dumps escape with a backslash; typed files pad their quotes or use none."""
    edge = re.escape(separator)
    attempts: list[tuple[str, dict[str, Any]]] = [
        (re.sub(rf'"[ \xa0]+(?={edge}|\n|$)', '"', text), {})
    ]
    if '\\"' in text:
        attempts.append((text, {"escapechar": "\\"}))
    if all(line[0].count('"') % 2 == 0 for line in _LINE.finditer(text)) and '""' not in text:
        attempts.append((text, {"quoting": csv.QUOTE_NONE}))
    for attempt, dialect in attempts:
        try:
            rows = _rows(attempt, separator, **dialect)
        except _BrokenQuotesError:
            continue
        if len({len(row) for row in rows if len(row) > 1}) == 1:
            return rows
    return []
