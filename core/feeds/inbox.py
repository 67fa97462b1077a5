"""Taking files from an inbox folder. Nothing in the folder is ever moved, changed or deleted."""

import logging
import os
from collections import Counter
from datetime import datetime, timedelta
from hashlib import sha256
from pathlib import Path

from core.domain.base import RefusedError
from core.domain.monitoring import AlertKind, FileState, Finding, InboxFile, LeftOut, Monitor
from core.importing.files import import_files, refusals_prefixed_with
from core.importing.inputs import SYSTEM_FILES, InputFile, open_file
from core.settings.environment import data_folder
from core.store.monitors import forget_files, inbox_files, left_out_of_files, note_file
from core.store.uploads import undo_upload
from core.translations import _

# A file that has changed more recently may be half written.
SETTLED_AFTER = timedelta(seconds=30)
_DRAFT_ENDINGS = (".part", ".partial", ".filepart", ".tmp", ".temp", ".crdownload", ".download")
_SYSTEM_FOLDERS = ("lost+found", "system volume information", "__macosx")
_REPORTED_FOR = timedelta(days=7)

_log = logging.getLogger(__name__)


def checked_folder(typed: str) -> str:
    """Makes the folder if only its last part is missing."""
    # Windows puts quotes round a path that is copied with "Copy as path".
    folder = Path(typed.strip().strip('"')).expanduser()
    if not folder.is_absolute():
        raise RefusedError(_("Give the folder's full path, from the drive or root onwards."))
    if folder.resolve() == data_folder().resolve():
        raise RefusedError(_("This folder holds Chatcheck's own data; choose another one."))
    try:
        folder.mkdir(exist_ok=True)
    except OSError:
        raise _unreadable(folder) from None
    return str(folder)


def take_files(monitor: Monitor, source_name: str, now: datetime) -> None:
    """Imports each file that has settled. One that changes later is read again."""
    known = {file.name: file for file in inbox_files(monitor.id)}
    folder = Path(monitor.plan.folder)
    present = _look_into(folder)
    # Moving a file away must not hide what was left out of it.
    to_report = {left.file.name for left in _lately_left_out(monitor, now)}
    forget_files(monitor.id, known.keys() - to_report - {name for _at, name, _sign in present})
    for changed, name, signature in present:
        file = known.get(name)
        if file is None or file.signature != signature:
            news = {"name": name, "signature": signature, "state": FileState.WAITING}
            file = InboxFile.model_validate(dict(file or {}) | news | {"cause": "", "seen_at": now})
            note_file(monitor.id, file)
        # A shared drive's clock may be ahead, so having seen no change for as long counts too.
        still_for = now.timestamp() - min(changed, file.seen_at.timestamp())
        if file.state is FileState.WAITING and still_for >= SETTLED_AFTER.total_seconds():
            note_file(monitor.id, _imported(file, folder / name, source_name))


def trouble_with_files(monitor: Monitor, now: datetime) -> list[Finding]:
    """A file set aside is an incident until a later one is read; an unread part, for a week."""
    done = [file for file in inbox_files(monitor.id) if file.state is not FileState.WAITING]
    latest = [f for f in done if f.seen_at == done[0].seen_at and f.state is FileState.SET_ASIDE]
    unread = Counter(
        AlertKind.UNREAD_ROWS if skip.row else AlertKind.UNREAD_SHEETS
        for left in _lately_left_out(monitor, now)
        for skip in left.skipped
    )
    return [
        *(Finding(kind=AlertKind.UNREADABLE_FILE, cause=file.cause) for file in latest[:1]),
        *(Finding(kind=kind, count=count) for kind, count in unread.items()),
    ]


def retry_set_aside(monitor_id: int) -> None:
    files = inbox_files(monitor_id)
    forget_files(monitor_id, [file.name for file in files if file.state is FileState.SET_ASIDE])


def _lately_left_out(monitor: Monitor, now: datetime) -> list[LeftOut]:
    found = left_out_of_files(monitor.id)
    return [left for left in found if now - left.file.seen_at < _REPORTED_FOR]


def _look_into(folder: Path) -> list[tuple[float, str, str]]:
    """Each file's time of change, path within the folder and signature; oldest first."""

    def refuse(error: OSError) -> None:
        raise _unreadable(Path(error.filename)) from None

    own_data = data_folder().resolve()
    found = []
    for place, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [
            name
            for name in folders
            if _may_hold_dialogs(name) and Path(place, name).resolve() != own_data
        ]
        for path in (Path(place, name) for name in filter(_may_hold_dialogs, names)):
            if path.is_file() and (signature := _signature(path)):
                changed = float(signature.partition(":")[2])
                found.append((changed, path.relative_to(folder).as_posix(), signature))
    return sorted(found)


def _signature(path: Path) -> str | None:
    """None for a file that has just been moved away."""
    try:
        facts = path.stat()
    except OSError:
        return None
    return f"{facts.st_size}:{facts.st_mtime}"


def _may_hold_dialogs(name: str) -> bool:
    name = name.lower()
    is_hidden = name.startswith((".", "~", "$recycle")) or name in _SYSTEM_FOLDERS
    return not (is_hidden or name.endswith(_DRAFT_ENDINGS + SYSTEM_FILES))


def _imported(file: InboxFile, path: Path, source_name: str) -> InboxFile:
    try:
        with refusals_prefixed_with(file.name):
            data = open_file(path).data
        if _signature(path) != file.signature:
            return file
        upload = import_files([InputFile(file.name, data)], source_name)
    except RefusedError as refusal:
        cause = str(refusal)
    except Exception:
        # One file that trips the importer up must not hold back every later one.
        _log.exception("A file of the inbox could not be imported")
        cause = f"{file.name}: " + _("Something went wrong; the details are in the app's log.")
    else:
        if upload.new and file.upload_id and file.open_end and _goes_on(data, file.open_end):
            # This upload holds all that the earlier one did, but for the message that was cut.
            undo_upload(file.upload_id)
        taken = {"state": FileState.TAKEN, "upload_id": upload.id, "open_end": _open_end(data)}
        return file.model_copy(update=taken)
    return file.model_copy(update={"state": FileState.SET_ASIDE, "cause": cause})


def _open_end(data: bytes) -> str | None:
    return None if data.endswith(b"\n") else f"{len(data)}:{sha256(data).hexdigest()}"


def _goes_on(data: bytes, open_end: str) -> bool:
    """Whether the line in which the file once ended has become longer."""
    size = int(open_end.partition(":")[0])
    return data[size : size + 1] not in b"\r\n" and _open_end(data[:size]) == open_end


def _unreadable(folder: Path) -> RefusedError:
    return RefusedError(
        _("The folder {folder} cannot be read; check that it exists on this computer.").format(
            folder=folder
        )
    )
