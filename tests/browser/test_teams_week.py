"""A manager, a reviewer and two agents go through a whole week."""

import re

import pytest
from playwright.sync_api import expect

from core.domain.dialogs import Role
from core.server.sign_in import SESSION_COOKIE
from core.store import accounts, sign_ins
from core.trust.answers import evidence_for
from tests.support.accounts import PASSWORD
from tests.support.app import LAPTOP, new_context, running_app
from tests.support.team import RUDE, Team, chat, chats_of, said

PHONE = {"width": 390, "height": 800}


@pytest.fixture
def team(quick_hashes):
    # So long that the rude reply is out of sight until the chat is scrolled.
    waiting = [said(None, f"Hello? {n}", Role.CUSTOMER) for n in range(12)]
    hers = [chat(f"D{n}", *waiting, said("Dora", RUDE)) for n in range(2)]
    return Team([*hers, *chats_of("Egor", 1)])


@pytest.fixture
def tab_of(team, browser, monkeypatch):
    """Opens a screen in that person's own browser."""
    monkeypatch.setenv("CHATCHECK_SIGN_IN", "1")
    pages = {}

    def tab_of(name, path="/"):
        if name not in pages:
            size = PHONE if name == "Dora" else LAPTOP
            context = new_context(browser, viewport=size, base_url=app.url)
            if session_token := "invitation" not in path and sign_ins.sign_in(name, PASSWORD):
                context.add_cookies(
                    [{"name": SESSION_COOKIE, "value": session_token, "url": app.url}]
                )
            pages[name] = context.new_page()
        pages[name].goto(path)
        return pages[name]

    with running_app() as app:
        yield tab_of
        for page in pages.values():
            page.context.close()


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def see(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def test_assign_review_dispute_settle_coach_acknowledge(team, tab_of):
    manager = tab_of("Anna", "/review?view=assigned")
    press(manager, "Start assigning")
    see(manager, "Chat 1 of")
    # The manager hands her share to the reviewer.
    manager.get_by_text("Everyone's progress, and the rule").click()
    # As slowly as a hand does it: the button must stay under the pointer.
    manager.get_by_role("button", name=re.compile("Remove Anna|Anna, close")).click(delay=120)
    press(manager, "Save")
    see(manager, "0 of 3")

    reviewer = tab_of("Boris")
    reviewer.get_by_role("link", name="3 chats to review, due by").click()
    for number in (1, 2, 3):
        see(reviewer, f"Chat {number} of 3 · due by")
        shown = reviewer.locator('[class*="st-key-chat_"]')
        expect(shown).not_to_contain_text("curt")
        reply = shown.get_by_text(RUDE).or_(shown.get_by_text("On its way")).inner_text()
        press(reviewer, re.compile(r"^No\b" if reply == RUDE else "^Yes"))
        see(reviewer, "The judge agrees on 1 of 1")
        press(reviewer, "Next chat" if number < 3 else "Done")
    see(reviewer, "Your reviews are done.")
    assert len(evidence_for(team.matrix())["polite"].audit) == 3

    token = sign_ins.invite(accounts.account_named("Dora"))
    dora = tab_of("Dora", f"/sign-in?invitation={token}")
    dora.get_by_label("Password").fill("her very own words")
    press(dora, "Sign in")
    see(dora, "With a failure · 2")
    press(dora, "Open")
    see(dora, f"“{RUDE}”")
    dora.get_by_text("Dispute this result").click()
    dora.get_by_label("Why is it wrong?").fill("They asked for the manual.")
    press(dora, "Send to a reviewer")
    see(dora, "Disputed, awaiting a reviewer")
    assert dora.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    hers = dora.url

    egor = tab_of("Egor", "/results?dialog=1")
    see(egor, "All · 1")
    expect(egor.get_by_role("link", name="Results")).to_have_count(0)
    see(tab_of("Egor", hers), "You have no such chat.")
    assert "Dora" not in egor.content()

    see(tab_of("Boris", "/review?view=disputes&dispute=1"), "Your own answer is disputed")
    tab_of("Anna").get_by_role("link", name="1 dispute to settle").click()
    see(manager, "They asked for the manual.")
    expect(manager.locator("mark")).to_be_in_viewport()
    manager.get_by_label("Your reply to the agent").fill("So they did.")
    press(manager, "Overturn: it passes")
    see(manager, "No dispute is waiting for you.")
    assert team.matrix().tallies["polite"].failed == 1

    with tab_of("Anna", "/settings?tab=data").expect_download() as backup:
        press(manager, "Download a backup")
    assert egor.request.get(backup.value.url).status == 403

    press(tab_of("Anna", "/agents?person=Dora"), "Record coaching")
    manager.get_by_label("What you agreed").fill("Offer to help before linking the manual.")
    manager.get_by_label("What you agreed").blur()
    manager.get_by_role("dialog").get_by_role("button", name="Save").click()
    see(manager, "not yet acknowledged")

    see(tab_of("Dora", hers), "So they did.")
    press(dora, "All my chats")
    see(dora, "Offer to help before linking the manual.")
    press(dora, "Acknowledge")
    expect(dora.get_by_role("button", name="Acknowledge", exact=True)).to_have_count(0)
    see(tab_of("Anna", "/agents?person=Dora"), "Offer to help")
    expect(manager.get_by_text("not yet acknowledged")).to_have_count(0)
    see(tab_of("Egor"), "All · 1")
    assert "Offer to help" not in egor.content()
