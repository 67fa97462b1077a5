import unicodedata
from datetime import timedelta

import pytest

from core.domain.base import RefusedError
from core.rights import AccountRole
from core.store import accounts, sign_ins
from core.store.database import close_database
from tests.support.accounts import PASSWORD
from tests.support.traces import files_holding

pytestmark = pytest.mark.usefixtures("quick_hashes")


def test_only_the_first_account_is_an_administrator_unasked():
    made = [accounts.add_account(name, PASSWORD) for name in ("Anna", "Boris")]
    assert [account.is_administrator for account in made] == [True, False]


def test_a_name_is_the_same_however_it_is_typed():
    accounts.add_account("Алёна  Зайцева", "синий чайник летит")
    decomposed = unicodedata.normalize("NFD", "синий чайник летит ")
    ticket = sign_ins.sign_in(" АЛЕНА зайцева", decomposed)
    assert sign_ins.signed_in_account(ticket).name == "Алёна Зайцева"
    with pytest.raises(RefusedError, match="already an account"):
        accounts.add_account("алена зайцева", PASSWORD)


@pytest.mark.parametrize(
    ("name", "password"), [("Anna", "wrong password"), ("Nobody", PASSWORD), ("An\0", ""), ("", "")]
)
def test_a_wrong_name_or_password_gets_no_ticket(name, password):
    accounts.add_account("Anna", PASSWORD)
    assert sign_ins.sign_in(name, password) is None


@pytest.mark.parametrize("password", ["short", "1234567890", "aaaaaaaaaaaa", "Anna Karenina"])
def test_a_weak_password_is_refused(password):
    with pytest.raises(RefusedError, match="password"):
        accounts.add_account("anna karenina", password)
    assert accounts.list_accounts() == []


@pytest.mark.sqlite_only
def test_neither_password_nor_ticket_is_stored(home):
    accounts.add_account("Anna", PASSWORD)
    ticket = sign_ins.sign_in("Anna", PASSWORD)
    assert files_holding(home, "$argon2id$")
    assert not files_holding(home, PASSWORD, ticket)


def test_a_sign_in_outlasts_a_restart_but_not_its_term(monkeypatch):
    accounts.add_account("Anna", PASSWORD)
    ticket = sign_ins.sign_in("Anna", PASSWORD)
    close_database()
    assert sign_ins.signed_in_account(ticket).name == "Anna"
    later = sign_ins.now() + timedelta(days=31)
    monkeypatch.setattr(sign_ins, "now", lambda: later)
    assert sign_ins.signed_in_account(ticket) is None


@pytest.mark.parametrize(
    "change",
    [
        accounts.remove_account,
        lambda account: accounts.set_role(account, AccountRole.MEMBER),
        lambda account: sign_ins.set_password(account, "another good password"),
    ],
)
def test_removing_demoting_or_a_new_password_signs_only_that_account_out(change):
    accounts.add_account("Anna", PASSWORD)
    boris = accounts.add_account("Boris", PASSWORD, AccountRole.ADMINISTRATOR)
    tickets = [sign_ins.sign_in(name, PASSWORD) for name in ("Anna", "Boris")]
    change(boris)
    assert [bool(sign_ins.signed_in_account(ticket)) for ticket in tickets] == [True, False]


def test_changing_ones_own_password_spares_this_browser():
    anna = accounts.add_account("Anna", PASSWORD)
    here, elsewhere = (sign_ins.sign_in("Anna", PASSWORD) for _browser in range(2))
    sign_ins.set_password(anna, "another good password", sparing=here)
    assert sign_ins.signed_in_account(here)
    assert not sign_ins.signed_in_account(elsewhere)
    assert not sign_ins.sign_in("Anna", PASSWORD)


def test_the_last_administrator_can_be_neither_removed_nor_demoted():
    anna, boris = (accounts.add_account(name, PASSWORD) for name in ("Anna", "Boris"))
    with pytest.raises(RefusedError, match="only administrator"):
        accounts.remove_account(anna)
    with pytest.raises(RefusedError, match="only administrator"):
        accounts.set_role(anna, AccountRole.AGENT)
    accounts.set_role(boris, AccountRole.ADMINISTRATOR)
    accounts.remove_account(anna)
    assert [account.name for account in accounts.list_accounts()] == ["Boris"]
