"""What every spreadsheet format is read into."""

from dataclasses import dataclass


@dataclass
class Sheet:
    """Cells as trimmed text. Empty rows are kept, so `rows[0]` is row 1. Lengths may differ."""

    name: str
    rows: list[list[str]]
    hidden: bool = False
    # In a CSV a row wider than the header means that a separator was left unquoted.
    separator: str | None = None
