"""Whom the company's sign-in lets in. The main journey is in tests/browser."""

import time
from datetime import timedelta

import httpx2
import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient

from core.domain.base import RefusedError
from core.rights import AccountRole
from core.server.company_sign_in import GOOGLE, verified_address
from core.server.guard import Guard
from core.server.sign_in import SESSION_COOKIE
from core.settings.environment import reread_environment
from core.settings.identity_provider import identity_provider
from core.store import accounts, sign_ins
from core.store.tables import now
from tests.support.accounts import PASSWORD
from tests.support.command import chatcheck_here
from tests.support.identity_provider import IdentityProvider, new_key

EMAIL = "kirill@example.com"


@pytest.fixture
def company(monkeypatch, quick_hashes):
    with IdentityProvider() as company:
        for name, value in company.environment.items():
            monkeypatch.setenv(name, value)
        reread_environment()
        accounts.add_account("Anna", PASSWORD, email="anna@example.com")
        accounts.add_account("Kirill", PASSWORD, email=EMAIL)
        company.be("1", EMAIL)
        yield company


def new_browser(app=None):
    app = app or Guard(PlainTextResponse("inside"), lambda: "0.0.0.0")
    return TestClient(app, "https://qa.example.com", follow_redirects=False)


def reply_for(browser, query=""):
    asking = browser.get(f"/sign-in/company{query}").headers["location"]
    return httpx2.get(asking, trust_env=False).headers["location"]


def who(answer):
    account = sign_ins.signed_in_account(answer.cookies.get(SESSION_COOKIE, ""))
    return account.name if account else answer.status_code


def come():
    return (browser := new_browser()).get(reply_for(browser))


def test_the_address_finds_the_account_once_and_then_only_the_subject_does(company):
    company.be("1", "\N{KELVIN SIGN}irill@example.com")
    assert who(come()) == 403
    company.be("1", "Kirill@Example.com")
    assert who(first := come()) == "Kirill"
    company.be("1", "anna@example.com")
    assert who(come()) == "Kirill"
    company.be("2", EMAIL)
    assert "another company account" in come().text

    accounts.set_email(accounts.account_named("Kirill"), EMAIL)
    assert (who(first), who(come())) == (303, "Kirill")
    accounts.remove_account(accounts.account_named("Kirill"))
    assert who(come()) == 403


def test_a_token_that_is_not_for_this_sign_in_is_refused(company):
    for wrong in (
        {"iss": "https://other.example.com"},
        {"aud": "another-app"},
        {"exp": int(time.time()) - 600},
        {"nonce": "of an earlier sign-in"},
        {"nonce": None},
        {"sub": None},
    ):
        company.be("1", EMAIL, **wrong)
        assert who(come()) == 401, wrong
    company.be("1", EMAIL)
    company.signer = new_key()
    assert who(come()) == 401


def test_a_reply_works_once_and_only_in_the_browser_that_asked(company):
    other = new_browser((browser := new_browser()).app)
    reply, others = reply_for(browser, "?next=//example.org"), reply_for(other)
    assert reply.startswith("https://qa.example.com/sign-in/company/reply?")
    assert who(other.get(reply)) == 401
    assert who(other.get(f"{reply.partition('&')[0]}&{others.partition('&')[2]}")) == 401
    answer = browser.get(reply)
    assert (who(answer), answer.headers["location"]) == ("Kirill", "/")
    assert who(browser.get(reply)) == 401


def test_cookies_stay_on_https_behind_a_proxy_that_does_not_name_the_scheme(company):
    guard = new_browser().app

    async def behind_proxy(scope, receive, send):
        await guard(scope | {"scheme": "http"}, receive, send)

    browser = new_browser(behind_proxy)
    assert who(browser.get(reply_for(browser))) == "Kirill"
    assert [cookie.secure for cookie in browser.cookies.jar] == [True, True]


def test_closing_the_company_account_leaves_no_other_way_in(company, monkeypatch):
    token = sign_ins.invite(dora := accounts.add_account("Dora", PASSWORD, AccountRole.AGENT))
    earlier = sign_ins.sign_in("Dora", PASSWORD)
    assert sign_ins.signed_in_account(earlier)
    accounts.set_email(dora, "dora@example.com")
    ways = sign_ins.sign_in("Dora", PASSWORD), sign_ins.accept_invitation(token, PASSWORD)
    assert (*ways, sign_ins.signed_in_account(earlier)) == (None, None, None)
    assert sign_ins.sign_in("Anna", PASSWORD)

    assert who(answer := come()) == "Kirill"
    monkeypatch.setattr(sign_ins, "now", lambda: now() + timedelta(hours=13))
    assert who(answer) == 303


def test_accounts_get_their_addresses_by_command(company, monkeypatch, capsys):
    def account(*arguments):
        return chatcheck_here(monkeypatch, capsys, "account", *arguments)

    added = account("add", "Dora", "--email", "dora@example.com")
    assert (added.code, added.out) == (0, "")
    assert "no password here" in account("password", "Dora").err
    assert "already the address of Kirill" in account("email", "Dora", EMAIL.upper()).err
    assert "like anna@example.com" in account("add", "Egor", "--email", "egor").err
    assert account("email", "Dora", "").code == account("password", "Dora").code == 0
    assert [one.name for one in accounts.list_accounts()] == ["Anna", "Kirill", "Dora"]


def test_only_an_address_that_the_provider_vouches_for_counts():
    entra = "https://login.microsoftonline.com/tenant/v2.0"
    for issuer, claims, counts in (
        (entra, {"preferred_username": EMAIL}, False),
        (entra, {"xms_edov": False}, False),
        (entra, {"xms_edov": True}, True),
        (entra, {"email_verified": "false"}, False),
        (GOOGLE, {"email_verified": True}, False),
        (GOOGLE, {"email_verified": True, "hd": "example.com"}, True),
        (GOOGLE, {"email_verified": True, "email": "kirill@gmail.com"}, True),
    ):
        assert bool(verified_address(issuer, {"email": EMAIL} | claims)) == counts, claims


@pytest.mark.parametrize(
    ("name", "value"), [("CLIENT_SECRET", ""), ("ISSUER", "http://id.example.com")]
)
def test_a_wrong_variable_is_named(company, monkeypatch, name, value):
    monkeypatch.setenv(f"CHATCHECK_OIDC_{name}", value)
    reread_environment()
    with pytest.raises(RefusedError, match=name):
        identity_provider()
