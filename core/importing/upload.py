"""Reading and importing files without asking: what a screen would ask is a refusal."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime, time
from functools import cache
from pathlib import Path
from typing import Any

from core.domain.base import RefusedError
from core.domain.dialogs import Dialog, Skipped, SourceKind, Upload
from core.importing.dialogs.joining import UploadedDialogs
from core.importing.formats.files import Export, InputFile, open_file, parse, unpacked
from core.importing.formats.json_records import table_of_json
from core.importing.layouts.choosing import ExportReading, read_export
from core.importing.mapping import Mapping, read_mapping_file
from core.store.uploads import find_mapping, save_upload

# Called with the dialogs prepared so far and the number in all.
Progress = Callable[[int, int], None]
DEFAULT_SOURCE = "Chats"
_PROGRESS_EVERY = 200


@dataclass
class ReadDialogs:
    dialogs: list[Dialog] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


def read_dialogs(file: Path | InputFile, mapping_file: Path | None = None) -> ReadDialogs:
    """How a file reads, with the mapping remembered for its columns. Stores nothing."""
    corrections = read_mapping_file(mapping_file) if mapping_file else Mapping()
    result = ReadDialogs()
    with collector_paused():
        readings = list(_readings([file], corrections, result.warnings.append, result.skipped))
        dialogs = UploadedDialogs(readings)
        result.dialogs = [d for number in range(len(readings)) for d in dialogs.of_file(number)]
    if corrections.undated:
        noon = {"started_at": datetime.combine(corrections.undated, time(12))}
        result.dialogs = [d if d.started_at else d.model_copy(update=noon) for d in result.dialogs]
    return result


def read_records(records: Iterable[dict[str, Any]]) -> ReadDialogs:
    """JSON records, such as the traces of a logging service, read as a file of them would be."""
    table = table_of_json([list(records)])
    if not len(table):
        return ReadDialogs()
    reading = read_export(Export("", records=table), Mapping(), lambda _signature: None)
    if obstacle := reading.obstacle:
        raise obstacle
    return ReadDialogs(list(reading.main.dialogs()), reading.warnings, skipped_in(reading))


def import_files(
    files: Sequence[Path | InputFile],
    source_name: str,
    *,
    mapping_file: Path | None = None,
    on_progress: Progress | None = None,
    on_warning: Callable[[str], None] = lambda _warning: None,
    kind: SourceKind = SourceKind.LIVE,
    author: str | None = None,
) -> Upload:
    """Stores the dialogs of all the files in one commit, or nothing if one of them is refused."""
    corrections = read_mapping_file(mapping_file) if mapping_file else Mapping()
    skipped: list[Skipped] = []
    with collector_paused():
        readings = list(_readings(files, corrections, on_warning, skipped))
        return store_dialogs(
            UploadedDialogs(readings),
            source_name,
            skipped=skipped,
            undated=corrections.undated,
            on_progress=on_progress,
            kind=kind,
            author=author,
        )


def store_dialogs(
    dialogs: UploadedDialogs,
    source_name: str,
    *,
    skipped: list[Skipped],
    undated: date | None,
    on_progress: Progress | None,
    kind: SourceKind,
    author: str | None,
) -> Upload:
    done, found = 0, len(dialogs)

    def counted(file: int) -> Iterator[Dialog]:
        nonlocal done
        for dialog in dialogs.of_file(file):
            yield dialog
            done += 1
            if on_progress and (done % _PROGRESS_EVERY == 0 or done == found):
                on_progress(done, found)

    named = ((name, counted(file)) for file, name in enumerate(dialogs.file_names))
    with collector_paused():
        return save_upload(
            source_name, named, skipped=skipped, undated=undated, kind=kind, author=author
        )


def skipped_in(reading: ExportReading) -> list[Skipped]:
    several = len(reading.readings) > 1
    sheets = [
        Skipped(file=f"{reading.name}: {sheet}", row=None, cause=cause)
        for sheet, cause in reading.unread_sheets.items()
    ]
    return sheets + [
        Skipped(file=f"{reading.name}: {sheet}" if several else reading.name, row=row, cause=cause)
        for sheet, one in reading.readings.items()
        for row, cause in one.skipped
    ]


def recall_mapping(signature: str) -> Mapping | None:
    saved = find_mapping(signature)
    return Mapping.model_validate_json(saved) if saved else None


@contextmanager
def collector_paused() -> Iterator[None]:
    """Millions of new cells hold no cycles, yet the collector would walk them again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@contextmanager
def refusals_prefixed_with(file_name: str | None) -> Iterator[None]:
    """Puts the file's name before the cause of a refusal."""
    try:
        yield
    except RefusedError as error:
        if file_name is None:
            raise
        raise RefusedError(f"{file_name}: {error}") from error


def _readings(
    files: Sequence[Path | InputFile],
    corrections: Mapping,
    warn: Callable[[str], None],
    skipped: list[Skipped],
) -> Iterator[ExportReading]:
    recall = cache(recall_mapping)
    for file in files:
        with refusals_prefixed_with(file.name):
            members = unpacked(open_file(file) if isinstance(file, Path) else file)
            passed_over: list[Skipped] = []
            is_read = False
            for member in members:
                reading = (
                    member
                    if isinstance(member, Skipped)
                    else _read_member(member, corrections, recall)
                )
                if isinstance(reading, Skipped):
                    passed_over.append(reading)
                    continue
                is_read = True
                is_one_of_many = reading.name != file.name or len(files) > 1
                for warning in reading.warnings:
                    warn(f"{reading.name}: {warning}" if is_one_of_many else warning)
                skipped += skipped_in(reading)
                yield reading
            if not is_read:
                raise RefusedError(f"{passed_over[0].file}: {passed_over[0].cause}")
            skipped += passed_over


def _read_member(
    member: InputFile, corrections: Mapping, recall: Callable[[str], Mapping | None]
) -> ExportReading | Skipped:
    """In an archive, a file that holds no messages is skipped; any other fault refuses it all."""
    with refusals_prefixed_with(member.name if member.is_from_archive else None):
        reading = read_export(parse(member), corrections, recall)
        if member.is_from_archive and not reading.main.fits:
            return Skipped(file=member.name, row=None, cause=str(reading.obstacle))
        if obstacle := reading.obstacle:
            raise obstacle
        return reading
