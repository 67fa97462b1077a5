"""The screen and the commands read an upload alike, and `core` checks who changes a source."""

import io
import zipfile
from datetime import UTC, datetime

import pytest

from core.domain.dialogs import SourceKind
from core.domain.erasures import ErasureWay
from core.domain.filters import DialogFilter, ExclusionRules
from core.importing import sources
from core.importing.corrections import CorrectableUpload
from core.importing.upload import import_files, read_dialogs
from core.results.dialogs import find_dialogs, list_sources, list_uploads, load_dialogs
from core.rights import NOBODY, OWNER, AccountRole, NotAllowedError, Viewer
from core.store.erasure import erase_dialogs
from tests.support.exports import as_workbook, read, upload

MEMBER = Viewer("Mei", AccountRole.MEMBER)
CHAT = "chat,role,text\n1,customer,Where is my parcel today?\n1,agent,It left this morning.\n"


def stored():
    return list(load_dialogs(OWNER, find_dialogs(OWNER, DialogFilter()).numbers))


def test_the_screen_and_the_command_read_an_archive_alike():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("users.csv", "id,name\n1,Jon\n")
        archive.writestr("a.csv", CHAT + "1,agent,\n")
        archive.writestr("b.csv", CHAT.replace("1,", "2,").replace("parcel", "refund"))
        archive.writestr("logo.png", "x")
    file = upload(data.getvalue(), "week.zip")
    command, screen = read_dialogs(file), CorrectableUpload([file])
    assert [dialog.id for dialog in command.dialogs] == ["1", "2"]
    assert [(skip.file, skip.row) for skip in command.skipped] == [
        ("a.csv", 4),
        ("users.csv", None),
        ("logo.png", None),
    ]
    assert (list(screen.dialogs), screen.skipped()) == (command.dialogs, command.skipped)


def test_a_message_at_midnight_keeps_its_time():
    moments = [datetime(2026, 3, 16, 23, 59), datetime(2026, 3, 17)]
    rows = [[1, role, "Hello", at] for role, at in zip(["customer", "bot"], moments, strict=True)]
    (dialog,) = read(as_workbook(Chats=[["chat", "role", "text", "time"], *rows])).dialogs
    assert [message.time for message in dialog.messages] == moments


def test_times_and_a_description_are_stored_as_they_were_previewed():
    comments = [{"role": "agent", "text": "On its way.", "created_at": "2026-03-16T09:20:00+03:00"}]
    ticket = {"id": 7, "subject": "Parcel", "description": "Where is it?", "comments": comments}
    file = upload([ticket | {"created_at": "2026-03-16T09:14:00+03:00"}])
    import_files(OWNER, [file], "Support")
    (dialog,) = stored()
    assert [message.time.isoformat() for message in dialog.messages] == [
        "2026-03-16T06:14:00+00:00",
        "2026-03-16T06:20:00+00:00",
    ]
    assert dialog.messages == read_dialogs(file).dialogs[0].in_utc(UTC).messages


def test_a_chat_that_is_erased_while_its_file_is_read_stays_out():
    import_files(OWNER, [upload(CHAT)], "Support")

    def erase(_done, _total):
        erase_dialogs([dialog.number for dialog in stored()], ErasureWay.ID)

    again = import_files(OWNER, [upload(CHAT)], "Support", on_progress=erase)
    assert (again.kept_out, stored()) == (1, [])


def test_a_member_uploads_and_undoes_but_cannot_delete_a_source():
    done = import_files(MEMBER, [upload(CHAT)], "Support")
    assert done.author == "Mei"
    with pytest.raises(NotAllowedError):
        sources.delete_source(MEMBER, done.source.id)
    assert len(stored()) == 1
    sources.undo_upload(MEMBER, done.id)
    assert stored() == []


def test_somebody_who_is_not_signed_in_changes_nothing():
    done = import_files(OWNER, [upload(CHAT)], "Support")
    source, before = done.source, stored()
    for attempt in (
        lambda: import_files(NOBODY, [upload(CHAT)], "Other"),
        lambda: CorrectableUpload([upload(CHAT)]).store(NOBODY, "Other"),
        lambda: sources.undo_upload(NOBODY, done.id),
        lambda: sources.set_excluded(NOBODY, [before[0].number], True),
        lambda: sources.save_exclusion_rules(NOBODY, source.id, ExclusionRules(phrases=("is",))),
        lambda: sources.merge_spellings(NOBODY, ["Jon", "John"], "Jon"),
        lambda: sources.split_spellings(NOBODY, "Jon"),
        lambda: sources.update_source(NOBODY, source.id, name="Mine", kind=SourceKind.TEST),
        lambda: sources.delete_source(NOBODY, source.id),
    ):
        with pytest.raises(NotAllowedError):
            attempt()
    assert (stored(), list_sources(OWNER), len(list_uploads(OWNER))) == (before, [source], 1)
