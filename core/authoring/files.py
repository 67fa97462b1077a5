"""Checklist files, whether YAML or a spreadsheet."""

from pathlib import Path, PurePath

from core.authoring.sheet_file import from_sheets
from core.authoring.yaml_file import from_yaml
from core.domain.base import RefusedError
from core.domain.checklists import Checklist
from core.importing.formats.spreadsheets import decode, is_workbook, read_sheets
from core.translations import _


def read_checklist(path: Path | str) -> Checklist:
    try:
        data = Path(path).read_bytes()
    except OSError:
        sentence = _("The checklist file “{path}” cannot be opened; check its name and folder.")
        raise RefusedError(sentence.format(path=path)) from None
    return parse_checklist(data, Path(path).name)


def parse_checklist(data: bytes, file_name: str) -> Checklist:
    """A spreadsheet that gives no name for the checklist lends it the file's."""
    file = PurePath(file_name)
    if is_workbook(data) or file.suffix.lower() in (".csv", ".tsv", ".xls", ".xlsx", ".ods"):
        return from_sheets(read_sheets(data), file.stem[:200])
    try:
        text = decode(data)
    except RefusedError:
        raise RefusedError(_("This is not a checklist file; choose a YAML or Excel one.")) from None
    return from_yaml(text)
