"""An upload that is being looked at and corrected, and has not been stored yet."""

from collections.abc import Sequence
from datetime import date
from functools import cache
from itertools import islice

from core.domain.base import RefusedError
from core.domain.dialogs import Dialog, Skipped, SourceKind, Upload
from core.importing.dialogs.joining import UploadedDialogs
from core.importing.formats.files import Export, InputFile, parse, unpacked
from core.importing.formats.spreadsheets import empty_file
from core.importing.layouts.choosing import ExportReading, read_export
from core.importing.mapping import Mapping
from core.importing.upload import (
    Progress,
    collector_paused,
    recall_mapping,
    refusals_prefixed_with,
    skipped_in,
    store_dialogs,
)
from core.store.uploads import forget_mapping, save_mapping


class PendingUpload:
    def __init__(self, files: Sequence[InputFile]) -> None:
        self.exports: list[Export] = []
        self.readings: list[ExportReading] = []
        self._optional: set[int] = set()
        self._passed_over: list[Skipped] = []
        self._corrections: dict[int, Mapping] = {}
        self._starting_afresh: set[str] = set()
        self._dialogs: UploadedDialogs | None = None
        recall = cache(recall_mapping)
        with collector_paused():
            for file in files:
                with refusals_prefixed_with(file.name):
                    for member in unpacked(file):
                        if isinstance(member, Skipped):
                            self._passed_over.append(member)
                            continue
                        with refusals_prefixed_with(
                            member.name if member.is_from_archive else None
                        ):
                            self.exports.append(parse(member))
                            self.readings.append(read_export(self.exports[-1], Mapping(), recall))
                        if member.is_from_archive:
                            self._optional.add(len(self.exports) - 1)
        if not self.exports:
            raise empty_file()

    def included(self) -> list[int]:
        """The places of the files to import: all but an archive's files that hold no messages."""
        places = range(len(self.readings))
        return [p for p in places if p not in self._optional or self.readings[p].main.fits] or [0]

    def first_obstacle(self) -> int | None:
        return next((place for place in self.included() if self.readings[place].obstacle), None)

    def dialogs(self) -> UploadedDialogs:
        if self._dialogs is None:
            with collector_paused():
                self._dialogs = UploadedDialogs([self.readings[p] for p in self.included()])
        return self._dialogs

    def first_dialogs(self, place: int, count: int) -> list[Dialog]:
        """Those of one file, each with its pieces from the other files."""
        return list(islice(self.dialogs().seen_from(self.included().index(place)), count))

    def dialog_count(self) -> int:
        return len(self.dialogs())

    def undated_count(self) -> int:
        return self.dialogs().undated_count()

    def skipped(self) -> list[Skipped]:
        included = set(self.included())
        skipped = list(self._passed_over)
        for place, reading in enumerate(self.readings):
            whole = Skipped(file=reading.name, row=None, cause=str(reading.obstacle))
            skipped += skipped_in(reading) if place in included else [whole]
        return skipped

    def is_corrected(self, place: int) -> bool:
        return place in self._corrections or self.readings[place].is_remembered

    def correct(self, place: int, change: Mapping) -> None:
        """Applies to every file with the same columns."""
        # Meanings given for one sheet, header or layout would be wrong for another.
        is_new_start = change.sheet or change.header_row is not None or change.layout
        for other in self._alike(place):
            earlier = self._corrections.get(other, Mapping())
            if is_new_start:
                earlier = earlier.model_copy(update={"columns": {}, "layout": None})
                if change.sheet:
                    earlier = Mapping()
            if change.sheet and change.sheet not in self.exports[other].sheet_names():
                continue
            self._reread(other, earlier.corrected(change))

    def start_afresh(self, place: int) -> None:
        """Back to the plain guess. What was remembered is forgotten when the upload is stored."""
        self._starting_afresh.add(self.readings[place].signature)
        for other in self._alike(place):
            self._reread(other, Mapping())
            del self._corrections[other]

    def store(
        self,
        source_name: str,
        *,
        kind: SourceKind = SourceKind.LIVE,
        undated: date | None = None,
        author: str | None = None,
        on_progress: Progress | None = None,
    ) -> Upload:
        if (place := self.first_obstacle()) is not None:
            raise RefusedError(f"{self.readings[place].name}: {self.readings[place].obstacle}")
        upload = store_dialogs(
            self.dialogs(),
            source_name,
            skipped=self.skipped(),
            undated=undated,
            on_progress=on_progress,
            kind=kind,
            author=author,
        )
        for signature in self._starting_afresh:
            forget_mapping(signature)
        corrected = {self.readings[p].signature: self.readings[p] for p in self._corrections}
        for signature, reading in corrected.items():
            save_mapping(signature, reading.mapping.for_next_time().model_dump_json())
        return upload

    def _alike(self, place: int) -> list[int]:
        signature = self.readings[place].signature
        return [p for p, reading in enumerate(self.readings) if reading.signature == signature]

    def _reread(self, place: int, corrections: Mapping) -> None:
        def recall(signature: str) -> Mapping | None:
            return None if signature in self._starting_afresh else recall_mapping(signature)

        with collector_paused():
            self.readings[place] = read_export(self.exports[place], corrections, recall)
        self._corrections[place] = corrections
        self._dialogs = None
