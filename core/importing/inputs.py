"""The files of one upload, with archives unpacked."""

import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path, PurePosixPath

from core.domain.base import RefusedError
from core.importing import limits
from core.importing.formats.workbooks import damaged
from core.translations import _, formats

SUFFIXES = ("xlsx", "xlsm", "xlsb", "xls", "ods", "csv", "tsv", "txt", "json", "jsonl", "ndjson")
SUFFIXES_WITH_ARCHIVES = (*SUFFIXES, "html", "htm", "xml", "zip")


@dataclass(frozen=True)
class InputFile:
    name: str
    data: bytes
    # An archive may hold lists of users and the like beside the chats.
    is_from_archive: bool = False


def open_file(path: Path) -> InputFile:
    try:
        limits.check_file_size(path.stat().st_size)
        return InputFile(path.name, path.read_bytes())
    except OSError as error:
        raise RefusedError(
            _("The file cannot be opened; check its path, and close it in Excel.")
        ) from error


def unpacked(file: InputFile) -> Iterator[InputFile]:
    """The file itself or, for a zip archive, the files in it, one at a time."""
    limits.check_file_size(len(file.data))
    if not file.data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        yield file
        return
    try:
        with zipfile.ZipFile(BytesIO(file.data)) as archive:
            if {"[Content_Types].xml", "mimetype", "xl/workbook.xml"} & set(archive.namelist()):
                yield file
                return
            for member in _members(archive):
                yield InputFile(_name(member), archive.read(member), is_from_archive=True)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise damaged() from error


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    members = [member for member in archive.infolist() if _is_export(member.filename)]
    limits.check_unpacked_size(sum(member.file_size for member in members))
    limits.check_file_size(max((member.file_size for member in members), default=0))
    if len(members) > limits.FILES_IN_ARCHIVE:
        raise RefusedError(
            _("The archive holds more than {limit} files; export a shorter period.").format(
                limit=formats.number(limits.FILES_IN_ARCHIVE)
            )
        )
    if any(member.flag_bits & 1 for member in members):
        raise RefusedError(
            _("The archive is protected by a password; unpack it and upload the files in it.")
        )
    if not members:
        raise RefusedError(
            _("The archive holds no Excel, CSV or JSON file; unpack it and check what is in it.")
        )
    return members


def _is_export(name: str) -> bool:
    path = PurePosixPath(name)
    is_litter = path.name.startswith((".", "~$")) or "__MACOSX" in path.parts
    return path.suffix[1:].lower() in SUFFIXES and not is_litter


def _name(member: zipfile.ZipInfo) -> str:
    # Russian Windows writes names in its DOS code page, and does not say so.
    is_unicode = member.flag_bits & 0x800
    return member.filename if is_unicode else member.filename.encode("cp437").decode("cp866")
