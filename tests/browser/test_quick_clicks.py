"""Clicks that are made before the page has heard all that the app has said."""

from datetime import date

from playwright.sync_api import expect

from core.authoring.unsaved import resume, unsaved_slots
from core.domain.checklists import EarlierReference
from core.domain.filters import DialogFilter
from core.results.corrections import save_note
from core.results.dialogs import find_dialogs
from core.rights import OWNER
from core.store.labels import current_answers, current_notes
from core.trust.audit import open_audit
from tests.support.app import settle
from tests.support.reviewed import ReviewedChats
from tests.support.slow_link import SlowLink
from tests.support.stored import criterion, dialog, store_checklist, store_dialogs, store_results


def button(place, name):
    return place.get_by_role("button", name=name)


def test_a_click_before_a_redraw_has_ended_blanks_no_field_of_a_checklist(app, page):
    store_checklist(criterion("polite", guidance="A refusal can be polite."))
    store_dialogs([dialog("chat", "Hi", "Hello")])
    link = SlowLink(page)
    page.goto(f"{app.url}/checklists?criterion=polite")
    page.get_by_text("More settings").click()
    expect(page.get_by_label("Guidance")).to_be_visible()
    settle(page)

    link.hold()
    page.get_by_role("tab", name="Try").click()
    link.let_through(link.wait_for_redraws(1)[0])
    page.get_by_role("button", name="Try on 1 chat").click()
    link.wait_for_redraws(2)
    link.let_through(1)
    # The page now forgets the fields that the app still believes it to hold.
    page.wait_for_timeout(500)
    link.release()

    expect(page.get_by_role("radiogroup", name="Criteria")).to_be_visible()
    expect(page.get_by_label("Question", exact=True)).to_have_value("Is it polite?")
    expect(page.get_by_label("Guidance")).to_have_value("A refusal can be polite.")
    page.get_by_role("tab", name="History").click()
    expect(page.get_by_label("Guidance")).to_be_hidden()
    assert not unsaved_slots(OWNER)


def open_critical_failures(app, page, *ids):
    version = store_checklist(criterion("private", critical=True))
    store_results(version, store_dialogs([dialog(id, id, "4242") for id in ids]), lambda *_: "no")
    page.goto(f"{app.url}/results?view=critical")
    page.get_by_role("button", name="First failure").click()
    expect(page.get_by_placeholder("A note on this result")).to_be_visible()
    settle(page)
    return version, page.get_by_role("dialog")


def test_closing_a_chat_before_its_redraw_takes_back_no_answer(app, page):
    link = SlowLink(page)
    version, drawer = open_critical_failures(app, page, "leak")

    link.click_quickly(drawer.get_by_role("radio", name="Confirmed"), button(drawer, "Close"))
    assert list(current_answers(version).values()) == ["no"]


def test_an_answer_given_just_after_a_status_counts(app, page):
    link = SlowLink(page)
    version, drawer = open_critical_failures(app, page, "leak")

    link.click_quickly(*(drawer.get_by_role("radio", name=name) for name in ("Confirmed", "Yes")))
    assert list(current_answers(version).values()) == ["yes"]


def test_an_answer_does_not_follow_quick_steps_to_another_chat(app, page):
    link = SlowLink(page)
    version, drawer = open_critical_failures(app, page, "first", "second", "third")
    drawer.get_by_role("radio", name="Yes").click()
    expect(drawer.get_by_role("radio", name="False alarm")).to_be_checked()
    settle(page)
    given = current_answers(version)

    link.click_quickly(*[button(drawer, "Next failure")] * 2)
    assert current_answers(version) == given


def test_two_quick_steps_back_in_an_audit_take_back_two_answers(app, page):
    ReviewedChats(2, lambda i: True, *map(criterion, "abc"))
    link = SlowLink(page)
    page.goto(f"{app.url}/review")
    page.get_by_role("button", name="Start the audit").click()
    for row, following in enumerate(["2. Is it b?", "3. Is it c?"]):
        page.get_by_role("radio", name="Yes").nth(row).click()
        expect(page.get_by_text(following)).to_have_count(2)
        settle(page)

    link.click_quickly(*[button(page, "Undo")] * 2)
    link.release()
    expect(page.get_by_text("1. Is it a?")).to_have_count(2)
    expect(page.get_by_role("radio", name="Yes", checked=True)).to_have_count(0)


def test_double_clicks_in_an_audit_erase_no_note_and_skip_one_chat(app, page):
    desk = ReviewedChats(4, lambda i: True, *map(criterion, "ab"))
    for stored in desk.dialogs:
        save_note(OWNER, desk.version, stored.number, "a", "Called back")
    link = SlowLink(page)
    page.goto(f"{app.url}/review")
    button(page, "Start the audit").click()
    page.get_by_role("radio", name="No", exact=True).first.click()
    expect(page.get_by_text("2. Is it b?")).to_have_count(2)
    page.get_by_role("radio", name="Yes").last.click()
    expect(page.get_by_label("Note")).to_be_visible()
    settle(page)

    link.click_quickly(*[button(page, "Next chat")] * 2)
    assert list(current_notes(desk.version).values()) == ["Called back"] * 4

    link.release()
    expect(page.get_by_text("Chat 2 of 4")).to_be_visible()
    link.click_quickly(*[button(page, "Skip this chat")] * 2)
    done = [draw for draw in open_audit(desk.matrix()).draws if draw.done_at]
    assert [draw.answered for draw in done] == [True, False]


def test_a_double_click_excludes_one_chat(app, page):
    store_dialogs([dialog(id, id, "Hello") for id in "abc"])
    link = SlowLink(page)
    page.goto(f"{app.url}/dialogs")
    expect(button(page, "Exclude")).to_be_visible()
    settle(page)

    link.click_quickly(*[button(page, "Exclude")] * 2)
    assert len(find_dialogs(OWNER, DialogFilter()).numbers) == 2


def test_a_quick_click_after_removing_a_reference_changes_no_other(app, page):
    first, second = (
        EarlierReference(until=date(2025, month, 1), text=f"Rules {month}") for month in (1, 6)
    )
    version = store_checklist(criterion("a"), reference="Now", earlier_references=(first, second))
    link = SlowLink(page)
    page.goto(f"{app.url}/checklists?tab=reference")
    expect(page.get_by_text("For chats before")).to_have_count(2)
    settle(page)
    page.get_by_text("For chats before").last.click()
    expect(button(page, "Remove this text")).to_be_visible()

    history = page.get_by_role("tab", name="History")
    link.click_quickly(button(page, "Remove this text").last, history)
    assert resume(OWNER, str(version.checklist_id)).checklist.earlier_references == (second,)


def test_a_quick_click_after_undo_does_not_bring_the_edit_back(app, page):
    store_checklist(criterion("a"), reference="Now")
    link = SlowLink(page)
    page.goto(f"{app.url}/checklists?tab=reference")
    page.get_by_label("The policy, price").fill("Edited")
    page.keyboard.press("Control+Enter")
    expect(button(page, "Undo")).to_be_visible()
    settle(page)

    link.click_quickly(button(page, "Undo"), page.get_by_role("tab", name="History"))
    assert not unsaved_slots(OWNER)
