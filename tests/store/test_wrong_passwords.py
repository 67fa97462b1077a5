import pytest
from sqlmodel import select

from core.store import accounts, wrong_passwords
from core.store.backups import write_backup
from core.store.database import reading
from core.store.restoring import restore_backup
from core.store.tables import now
from core.store.tables.accounts import WrongPasswordRow
from core.store.wrong_passwords import begin_attempt, forgive_attempts
from tests.support.accounts import PASSWORD


@pytest.fixture(autouse=True)
def clock(quick_hashes, monkeypatch):
    accounts.add_account("Anna", PASSWORD)
    moment = [now()]
    monkeypatch.setattr(wrong_passwords, "now", lambda: moment[0])
    return moment


def stored():
    with reading() as session:
        return [row.model_dump() for row in session.exec(select(WrongPasswordRow))]


def test_the_limits_cover_many_names_and_many_addresses_and_run_out(clock):
    assert [begin_attempt(f"name {n}", "here") for n in range(31)] == [0] * 30 + [900]
    assert [begin_attempt("anna", f"place {n}") for n in range(101)] == [0] * 100 + [900]
    clock[0] += wrong_passwords.WINDOW
    for _colleague in range(101):
        assert begin_attempt("anna", "here") == 0
        forgive_attempts("anna", "here")
    assert stored() == []


def test_an_unknown_name_is_limited_like_a_known_one_and_not_kept_as_text():
    for name in ("Anna", PASSWORD):
        assert [begin_attempt(name, "192.0.2.7") for _try in range(6)] == [0] * 5 + [900]
    assert not any(word in str(stored()).lower() for word in ("anna", "kettle", "192.0.2.7"))


def test_a_flood_of_names_neither_fills_the_database_nor_unlocks_an_account(monkeypatch):
    monkeypatch.setattr(wrong_passwords, "MOST_KEPT_FOR_UNKNOWN_NAMES", 10)
    for _try in range(5):
        begin_attempt("Anna", "here")
    for n in range(40):
        begin_attempt(f"name {n}", f"place {n}")
    assert len(stored()) == 15
    assert begin_attempt("Anna", "here") == 900


@pytest.mark.sqlite_only
def test_a_restore_does_not_unlock_an_account(tmp_path):
    write_backup(backup := tmp_path / "monday.db")
    for _try in range(5):
        begin_attempt("Anna", "here")
    restore_backup(backup)
    assert begin_attempt("Anna", "here") == 900
