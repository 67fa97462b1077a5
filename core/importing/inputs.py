"""Former names, until their importers use `formats/files.py`."""

from pathlib import Path

from core.domain.base import RefusedError
from core.importing.formats import files
from core.importing.formats.files import SYSTEM_FILES, InputFile

__all__ = ["SYSTEM_FILES", "InputFile", "open_file"]


def open_file(path: Path) -> InputFile:
    try:
        return files.open_file(path)
    except RefusedError as error:
        raise error.__cause__ or error from None
