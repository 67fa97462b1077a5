from playwright.sync_api import expect

from tests.support.app import settle
from tests.support.exports import said

# Here "Agent" is the shop's bot, which nothing in the file can show.
THIS_WEEK = "Chat,Sender,Text,Policy\n1,Visitor,Can I return boots?,30 days\n1,Agent,Yes.,\n"
NEXT_WEEK = "Chat,Sender,Text,Policy\n2,Visitor,Are you open?,9 to 5\n2,Agent,Until five.,\n"


def choose_file(page, text):
    file = {"name": "chats.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_text("Check how the file is read").click()
    expect(page.get_by_role("button", name="Import 1 chat")).to_be_enabled()
    settle(page)


def choose(page, key, option):
    box = page.locator(f"[class*='st-key-upload_{key}-']").get_by_role("combobox")
    # Scrolling closes an open list, so the box is brought into view first.
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()


def bubble(page, text):
    return page.get_by_test_id("stHtml").get_by_text(text, exact=True).locator("..")


def test_a_corrected_guess_is_remembered_on_screen_and_for_the_command_line(app, page):
    page.goto(f"{app.url}/dialogs")
    choose_file(page, THIS_WEEK)
    expect(bubble(page, "Yes.")).to_contain_text("Agent")

    choose(page, "speaker_Agent", "Bot")
    expect(bubble(page, "Yes.")).to_contain_text("Bot")
    settle(page)
    choose(page, "column_Policy", "Context for fact checks")
    expect(page.get_by_test_id("stExpander").filter(has_text="Context").last).to_be_visible()
    page.get_by_role("button", name="Import 1 chat").click()
    expect(page.get_by_test_id("stMetric").filter(has_text="New chats")).to_contain_text("1")
    settle(page)

    choose_file(page, NEXT_WEEK)
    expect(page.get_by_text("Your earlier corrections")).to_be_visible()
    expect(bubble(page, "Until five.")).to_contain_text("Bot")
    assert said(NEXT_WEEK) == [["2", "customer: Are you open?", "bot: Until five."]]
