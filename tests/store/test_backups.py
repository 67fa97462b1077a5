import os
import shutil
import sqlite3
import time
from contextlib import closing

import pytest
from sqlalchemy import select

from core.domain.base import RefusedError
from core.domain.filters import DialogFilter
from core.domain.runs import RunState
from core.rights import OWNER
from core.runs.background import background_runs
from core.runs.control import resume_run, start_run
from core.runs.status import halt_cause
from core.settings.environment import reread_environment
from core.settings.secrets import read_secret, save_secret
from core.store import accounts, safety_copies, schema, sign_ins
from core.store.backups import write_backup
from core.store.database import close_database, engine, sqlite_path
from core.store.dialogs import file_ids, find_dialogs
from core.store.erasure import erase_dialogs
from core.store.restoring import restore_backup
from core.store.runs import load_run
from core.store.tables import all_tables
from core.store.tokens import create_token, find_token, revoke_token
from tests.support.accounts import PASSWORD
from tests.support.runs import prepare, request_for, run_here, tallies, wait_for_end, wait_until
from tests.support.stored import criterion, dialog, store_checklist, store_dialogs
from tests.support.traces import files_holding

pytestmark = [pytest.mark.sqlite_only, pytest.mark.usefixtures("quick_hashes")]


@pytest.fixture
def backup(tmp_path):
    (tmp_path / "копии #1").mkdir()
    return tmp_path / "копии #1" / "monday%20.db"


@pytest.fixture
def move_house(tmp_path, monkeypatch):
    def move():
        close_database()
        monkeypatch.setenv("CHATCHECK_HOME", str(tmp_path / "another"))
        reread_environment()

    return move


def stored_ids():
    return sorted(file_ids(find_dialogs(DialogFilter()).numbers).values())


def every_row():
    tables = [t for t in all_tables().sorted_tables if t.name not in ("revision", "sign_in")]
    with engine().connect() as connection:
        return {t.name: set(map(tuple, connection.execute(select(t)))) for t in tables}


def alter(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_a_backup_taken_during_a_run_restores_whole_and_the_run_goes_on(
    provider, backup, move_house
):
    provider.latency = 0.3
    version = prepare(30)
    with background_runs():
        run = start_run(OWNER, request_for(version, concurrency=2))
        wait_until(lambda: load_run(run.id).done >= 4)
        contents = write_backup(backup)
        provider.latency = 0
        assert wait_for_end(run).done == 60
    assert 4 <= contents.results < 60

    move_house()
    restore_backup(backup)
    restored = load_run(run.id)
    assert (restored.state, restored.done) == (RunState.PAUSED, contents.results)
    assert len(every_row()["verdict"]) == contents.results
    assert "when the restored backup was made" in halt_cause(restored)
    asked_before = len(provider.requests)
    with background_runs():
        resume_run(OWNER, run.id, run.request.budget)
        assert wait_for_end(run).state is RunState.DONE
    assert len(provider.requests) - asked_before == 60 - contents.results
    assert [tally.passed + tally.failed for tally in tallies(version).values()] == [30, 30]


def test_a_restore_stops_the_run_in_hand_and_the_app_serves_the_next(provider, backup):
    provider.latency = 0.3
    version = prepare(20)
    write_backup(backup)
    with background_runs():
        interrupted = start_run(OWNER, request_for(version, concurrency=2))
        wait_until(lambda: load_run(interrupted.id).done)
        restore_backup(backup)
        assert load_run(interrupted.id) is None
        provider.latency = 0
        again = wait_for_end(start_run(OWNER, request_for(version)))
    assert (again.state, again.id > interrupted.id) == (RunState.DONE, True)
    assert [tally.passed + tally.failed for tally in tallies(version).values()] == [20, 20]


def test_a_backup_holds_no_key_and_no_sign_in(backup):
    accounts.add_account("Anna", PASSWORD)
    sign_ins.sign_in("Anna", PASSWORD)
    save_secret("judge", "sk-very-secret")
    with engine().connect() as connection:
        digest = connection.exec_driver_sql("SELECT digest FROM sign_in").scalar_one()
    write_backup(backup)
    assert list(backup.parent.iterdir()) == [backup]
    assert files_holding(backup.parent, "Anna")
    assert not files_holding(backup.parent, "sk-very-secret", digest)


def test_a_restore_can_be_undone_from_its_safety_copy_and_reuses_no_number(backup):
    store_dialogs([dialog("monday")])
    write_backup(backup)
    [tuesday] = store_dialogs([dialog("tuesday")])
    assert stored_ids() == ["monday", "tuesday"]
    restored = restore_backup(backup)
    assert stored_ids() == ["monday"]
    assert store_dialogs([dialog("wednesday")])[0].number > tuesday.number
    restore_backup(restored.safety_copy)
    assert stored_ids() == ["monday", "tuesday"]


def test_safety_copies_go_after_a_month(backup):
    store_dialogs([dialog("monday")])
    write_backup(backup)
    old, recent = (restore_backup(backup).safety_copy for _restore in range(2))
    os.utime(old, (time.time() - 31 * 86400,) * 2)
    safety_copies.expire_replaced_copies()
    assert list(recent.parent.iterdir()) == [recent]


def test_a_restore_lets_nobody_back_in_and_locks_nobody_out(backup):
    _anna, boris = (accounts.add_account(name, PASSWORD) for name in ("Anna", "Boris"))
    token = create_token("Bot")
    write_backup(backup)
    accounts.remove_account(boris)
    revoke_token(find_token(token).id)
    save_secret("judge", "key")
    ticket = sign_ins.sign_in("Anna", PASSWORD)
    restore_backup(backup)
    assert sign_ins.signed_in_account(ticket).name == "Anna"
    assert not sign_ins.sign_in("Boris", PASSWORD)
    assert not find_token(token)
    assert read_secret("judge") == "key"


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "check its path"),
        (lambda path: path.write_bytes(b""), "not a Chatcheck backup"),
        (lambda path: path.write_text("dialog_id,role,text\n" * 99), "not a Chatcheck backup"),
        (lambda path: path.write_bytes(path.read_bytes()[:-9000]), "damaged"),
        (lambda path: alter(path, "DROP TABLE alembic_version"), "not a Chatcheck backup"),
        (lambda path: alter(path, "UPDATE alembic_version SET version_num = '9999'"), "newer"),
        (lambda path: alter(path, "DROP TABLE label"), "nothing was changed"),
        (lambda path: alter(path, "DELETE FROM source"), "nothing was changed"),
    ],
)
def test_an_unusable_file_is_refused_and_nothing_is_lost(backup, spoil, cause):
    prepare(2)
    write_backup(backup)
    store_dialogs([dialog("later")])
    before = every_row()
    spoil(backup)
    with pytest.raises(RefusedError, match=cause):
        restore_backup(backup)
    assert every_row() == before
    assert safety_copies.safety_copies() == []


def test_an_older_backup_is_migrated_and_its_file_left_alone(
    backup, move_house, tmp_path, monkeypatch
):
    store_dialogs([dialog("monday")])
    write_backup(backup)
    before, latest = backup.read_bytes(), schema.known_revisions()[-1]
    migrations = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
    (migrations / "versions" / "9000_next_release.py").write_text(
        f"from alembic import op\nrevision, down_revision = '9000', '{latest}'\n"
        "def upgrade(): op.execute('UPDATE dialog SET file_id = upper(file_id)')\n"
    )
    monkeypatch.setattr(schema, "MIGRATIONS", migrations)
    move_house()
    assert restore_backup(backup).safety_copy is None
    assert stored_ids() == ["MONDAY"]
    assert backup.read_bytes() == before


def test_a_damaged_database_is_set_aside_by_a_restore(backup):
    store_dialogs([dialog("monday")])
    write_backup(backup)
    close_database()
    sqlite_path().write_bytes(b"damaged" * 999)
    restored = restore_backup(backup)
    assert stored_ids() == ["monday"]
    assert restored.safety_copy.read_bytes() == b"damaged" * 999


def test_a_backup_replaces_only_another_backup(backup):
    write_backup(backup)
    store_dialogs([dialog("monday")])
    assert write_backup(backup).dialogs == 1
    backup.write_text("my chats")
    for taken in (backup, sqlite_path()):
        with pytest.raises(RefusedError, match="choose another name"):
            write_backup(taken)
    assert backup.read_text() == "my chats"
    with pytest.raises(RefusedError, match="cannot be written"):
        write_backup(backup.parent / "missing" / "monday.db")


def test_a_backup_moves_into_postgresql_row_for_row(provider, backup, request):
    anna = accounts.add_account("Anna", PASSWORD)
    version = prepare(5)
    run_here(version)
    [erased] = store_dialogs([dialog("erased", "Привет \0 🙂", "Hi")])
    erase_dialogs([erased.number])
    before = every_row()
    write_backup(backup)

    request.getfixturevalue("postgres")
    restore_backup(backup)
    assert every_row() == before
    assert sign_ins.has_password(anna, PASSWORD)
    assert store_dialogs([dialog("new")], source="Sales")[0].number > erased.number
    assert run_here(store_checklist(criterion("kind"), name="Another")).done == 6

    with pytest.raises(RefusedError, match="pg_dump"):
        write_backup(backup)
    later = every_row()
    safety_copy = restore_backup(backup).safety_copy
    # The verdicts that were paid for since stay in the cache, and the activity in its log.
    kept = {"verdict": None, "activity": None}
    assert every_row() | kept == before | kept
    assert every_row()["activity"] >= later["activity"]
    assert len(every_row()["verdict"]) == len(later["verdict"])
    restore_backup(safety_copy)
    assert every_row() | {"activity": None} == later | {"activity": None}
