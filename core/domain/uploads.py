"""What became of an upload."""

from datetime import datetime

from core.domain.base import Frozen
from core.domain.dialogs import Source


class Skipped(Frozen):
    """A row that was left out. `row` counts as the file does, from 1."""

    file: str
    row: int | None
    cause: str


class Upload(Frozen):
    """`kept_out` counts the dialogs that were not stored, because they had been erased."""

    id: int
    source: Source
    file_names: tuple[str, ...]
    new: int
    updated: int
    unchanged: int
    kept_out: int
    skipped: tuple[Skipped, ...]
    author: str | None
    created_at: datetime
