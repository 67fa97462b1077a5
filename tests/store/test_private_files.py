import os

import pytest

from core.runs.background import background_runs
from core.settings.environment import data_folder, reread_environment
from core.settings.secrets import save_secret
from core.store.backups import write_backup
from core.store.restoring import restore_backup
from tests.support.stored import dialog, store_dialogs

pytestmark = [
    pytest.mark.sqlite_only,
    pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes."),
]


@pytest.fixture(autouse=True)
def careless_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def open_to_others(folder):
    return {path.name for path in (folder, *folder.rglob("*")) if path.stat().st_mode & 0o077}


def add_files(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    reread_environment()


def test_a_folder_that_was_left_open_is_closed_with_all_that_it_holds(home):
    add_files(home, "chatcheck.db", "queue-3.40.1.db-wal", "replaced/a.db", "inbox/chats.csv")
    assert open_to_others(data_folder()) == set()


def test_in_a_shared_folder_only_chatchecks_own_files_are_closed(home, tmp_path):
    add_files(home, "holidays/list.txt")
    store_dialogs([dialog("a")])
    save_secret("key", "value")
    write_backup(backup := tmp_path / "monday.db")
    restore_backup(backup)
    with background_runs():
        assert open_to_others(home) == {"home", "holidays", "list.txt"}


def test_a_link_in_the_folder_does_not_close_what_it_leads_to(home, tmp_path):
    add_files(tmp_path, "exports/chats.csv")
    home.mkdir()
    (home / "inbox").symlink_to(tmp_path / "exports")
    assert data_folder().stat().st_mode & 0o077 == 0
    assert open_to_others(tmp_path / "exports") == {"exports", "chats.csv"}


def test_a_backup_is_private_even_over_one_that_was_not(tmp_path):
    add_files(tmp_path, "backups/old.db")
    for name in ("old.db", "new.db"):
        write_backup(tmp_path / "backups" / name)
    assert open_to_others(tmp_path / "backups") == {"backups"}
