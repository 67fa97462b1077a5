"""Taking files from an inbox folder. Nothing in the folder is ever moved, changed or deleted."""

import logging
from datetime import datetime, timedelta
from pathlib import Path

from core.domain.base import RefusedError
from core.domain.monitoring import FileState, InboxFile, Monitor
from core.importing.files import import_files
from core.settings.environment import data_folder
from core.store.monitors import forget_files, inbox_files, note_file
from core.translations import _

# A file that has changed more recently may be half written.
SETTLED_AFTER = timedelta(seconds=30)
_DRAFT_ENDINGS = (".part", ".partial", ".filepart", ".tmp", ".temp", ".crdownload", ".download")
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")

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
    present = _look_into(Path(monitor.plan.folder))
    forget_files(monitor.id, known.keys() - {path.name for _changed, _size, path in present})
    for changed, size, path in present:
        signature = f"{size}:{changed}"
        file = known.get(path.name)
        if file is None or file.signature != signature:
            file = InboxFile(
                name=path.name, signature=signature, state=FileState.WAITING, seen_at=now
            )
            note_file(monitor.id, file)
        # A shared drive's clock may be ahead, so having seen no change for as long counts too.
        still_for = now.timestamp() - min(changed, file.seen_at.timestamp())
        if file.state is FileState.WAITING and still_for >= SETTLED_AFTER.total_seconds():
            note_file(monitor.id, _imported(file, path, source_name))


def retry_set_aside(monitor_id: int) -> None:
    files = inbox_files(monitor_id)
    forget_files(monitor_id, [file.name for file in files if file.state is FileState.SET_ASIDE])


def _look_into(folder: Path) -> list[tuple[float, int, Path]]:
    """Each file's time of change, size and path; oldest first."""
    try:
        paths = [path for path in folder.iterdir() if _may_hold_dialogs(path.name)]
        facts = {path: path.stat() for path in paths if path.is_file()}
    except OSError:
        raise _unreadable(folder) from None
    return sorted((fact.st_mtime, fact.st_size, path) for path, fact in facts.items())


def _may_hold_dialogs(name: str) -> bool:
    name = name.lower()
    return not (name.startswith((".", "~")) or name.endswith(_DRAFT_ENDINGS + _SYSTEM_FILES))


def _imported(file: InboxFile, path: Path, source_name: str) -> InboxFile:
    try:
        import_files([path], source_name)
    except RefusedError as refusal:
        cause = str(refusal)
    except Exception:
        # One file that trips the importer up must not hold back every later one.
        _log.exception("A file of the inbox could not be imported")
        cause = f"{path.name}: " + _("Something went wrong; the details are in the app's log.")
    else:
        return file.model_copy(update={"state": FileState.TAKEN})
    return file.model_copy(update={"state": FileState.SET_ASIDE, "cause": cause})


def _unreadable(folder: Path) -> RefusedError:
    return RefusedError(
        _("The folder {folder} cannot be read; check that it exists on this computer.").format(
            folder=folder
        )
    )
