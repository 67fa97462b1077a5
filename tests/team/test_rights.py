"""`core` itself refuses a member, or a token, whatever only an administrator may do."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from core.domain.base import RefusedError
from core.domain.connections import Connection, Preset
from core.domain.filters import DialogFilter
from core.judges import saving
from core.results.dialogs import find_dialogs
from core.rights import NOBODY, OWNER, AccountRole, NotAllowedError, Viewer
from core.server import housekeeping, settings
from core.server.backup_download import backup_link
from core.store.database import sqlite_path
from core.store.sign_ins import sign_in
from core.team import accounts
from core.team.my_chats import show_agents_confirmed_only
from tests.support.accounts import PASSWORD
from tests.support.stored import dialog, store_dialogs

pytestmark = pytest.mark.usefixtures("quick_hashes")

NEW_PASSWORD = "green teapot swims"


def signed_in(name):
    return Viewer.signed_in_as(accounts.signed_in_account(sign_in(name, PASSWORD)))


def everything_stored(home):
    with closing(sqlite3.connect(sqlite_path())) as database:
        rows = list(database.iterdump())
    files = sorted(path for path in home.parent.rglob("*") if path.suffix == ".db")
    return rows, files, (home / "secrets.json").read_text()


@pytest.mark.sqlite_only
def test_what_an_administrator_can_do_is_refused_to_others_and_changes_nothing(home, provider):
    anna, boris = (accounts.add_account(OWNER, name, PASSWORD) for name in ("Anna", "Boris"))
    administrator, member = signed_in("Anna"), signed_in("Boris")
    accounts.create_token(administrator, "Bot")
    [token] = accounts.list_tokens(administrator)
    connection = Connection(
        name="Ours", preset=Preset.OTHER, model="test-model", address=f"{provider.address}/v1"
    )
    saving.save_connection(administrator, connection, "sk-first")
    old = datetime(2020, 1, 1, tzinfo=UTC)
    store_dialogs([dialog(name, f"I am {name}", started_at=old) for name in ("a", "b", "c", "d")])
    a, b, *kept = find_dialogs(member, DialogFilter()).numbers.tolist()
    housekeeping.erase_dialogs(administrator, [a])
    housekeeping.erase_dialogs(administrator, [b])
    erasure = housekeeping.list_erasures(administrator)[0]
    housekeeping.write_backup(administrator, backup := home.parent / "backup.db")
    housekeeping.restore_backup(administrator, backup)
    [safety_copy] = housekeeping.safety_copies(administrator)

    actions = [
        (accounts.add_account, "Carla", PASSWORD),
        (accounts.set_role, boris, AccountRole.ADMINISTRATOR),
        (accounts.invite, boris),
        (show_agents_confirmed_only, True),
        (accounts.set_password, anna, NEW_PASSWORD),
        (accounts.set_password, boris, NEW_PASSWORD),
        (accounts.set_email, anna, "boris@example.com"),
        (accounts.remove_account, boris),
        (accounts.create_token, "Mine"),
        (accounts.list_tokens,),
        (accounts.revoke_token, token.id),
        (saving.try_connection, connection, "sk-second"),
        (saving.save_connection, connection.model_copy(update={"name": "Mine"}), "sk-second"),
        (saving.delete_connection, "Ours"),
        (settings.save_api_settings, settings.ApiSettings(when_unjudged="allow")),
        (settings.save_time_zone, "Asia/Tokyo"),
        (housekeeping.write_backup, home.parent / "mine.db"),
        (backup_link,),
        (housekeeping.set_daily_backups, False),
        (housekeeping.safety_copies,),
        (housekeeping.delete_safety_copy, safety_copy),
        (housekeeping.restore_backup, backup),
        (housekeeping.restore_backup, backup.read_bytes(), "backup.db"),
        (housekeeping.list_erasures,),
        (housekeeping.let_erasure_in, erasure.id),
        (housekeeping.let_ids_in, "a"),
        (housekeeping.erase_dialogs, kept[:1]),
        (housekeeping.set_retention, 30),
    ]
    before = everything_stored(home)
    for viewer in (
        member,
        Viewer("Dora", AccountRole.AGENT),
        accounts.viewer_of_token(token),
        NOBODY,
    ):
        for action, *arguments in actions:
            with pytest.raises(NotAllowedError, match="Only an administrator"):
                action(viewer, *arguments)
    assert everything_stored(home) == before
    assert provider.requests == []

    for action, *arguments in actions:
        action(administrator, *arguments)
    assert everything_stored(home) != before


def test_a_member_changes_their_own_password_alone_and_must_know_it():
    for name in ("Anna", "Boris"):
        accounts.add_account(OWNER, name, PASSWORD)
    member = signed_in("Boris")
    with pytest.raises(NotAllowedError):
        accounts.change_own_password(Viewer("Boris", None), PASSWORD, NEW_PASSWORD)
    with pytest.raises(RefusedError, match="current password is wrong"):
        accounts.change_own_password(member, "a wrong guess", NEW_PASSWORD)
    assert sign_in("Boris", PASSWORD)

    accounts.change_own_password(member, PASSWORD, NEW_PASSWORD)
    assert sign_in("Boris", NEW_PASSWORD)
    assert sign_in("Anna", PASSWORD)
    assert not sign_in("Boris", PASSWORD)
