"""The browser keeps a choice by its label, which another language must not turn into an edit."""

from playwright.sync_api import expect

from core.rights import OWNER, AccountRole
from core.team.accounts import add_account, new_password
from core.team.my_chats import agents_see_confirmed_only
from tests.support.app import settle


def switch(page, code, language, heading):
    page.get_by_test_id("stPopoverButton").filter(has_text=code).click()
    page.get_by_text(language).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(heading)
    settle(page)
    page.keyboard.press("Escape")
    expect(page.get_by_text(language)).to_be_hidden()


def test_a_chosen_file_is_still_imported(app, page):
    chats = b"Chat,Sender,Text\n1,Visitor,Are you open?\n1,Agent,Until five.\n"
    page.goto(f"{app.url}/dialogs")
    file = {"name": "chats.csv", "mimeType": "text/csv", "buffer": chats}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("Check how the file is read")).to_be_visible()
    settle(page)

    switch(page, "EN", "Русский", "Чаты")
    page.locator("summary", has_text="Проверить, как прочитан файл").click()
    page.locator(".st-key-upload_import button").click()
    expect(page.get_by_test_id("stMetric").first).to_contain_text("1")


def test_agents_see_what_they_saw_before(app, page):
    add_account(OWNER, "Anna", new_password(), AccountRole.ADMINISTRATOR)
    add_account(OWNER, "Dora", new_password(), AccountRole.AGENT)
    page.goto(f"{app.url}/settings?tab=team")
    expect(page.get_by_text("All their results")).to_be_visible()
    settle(page)

    switch(page, "EN", "Русский", "Настройки")
    switch(page, "RU", "English", "Settings")
    expect(page.get_by_role("radio", name="All their results")).to_be_checked()
    assert not agents_see_confirmed_only(OWNER)
