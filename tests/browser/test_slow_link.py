"""Clicks that are made before the page has heard all that the app has said."""

import time

from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from core.authoring.files import read_checklist
from core.authoring.unsaved import unsaved_slots
from core.rights import OWNER
from tests.support.app import settle
from tests.support.stored import criterion, dialog, store_checklist, store_dialogs


class SlowLink:
    """It can hold back what the app says to the page."""

    def __init__(self, page):
        self._page, self._held = page, None
        page.route_web_socket("**/_stcore/stream", self._connect)

    def _connect(self, socket):
        self._socket = socket
        socket.connect_to_server().on_message(self._pass_on)

    def _pass_on(self, message):
        (self._socket.send if self._held is None else self._held.append)(message)

    def hold(self):
        self._held = []

    def wait_for_redraws(self, count):
        """Where each of them ends, among the held messages."""
        deadline = time.monotonic() + 45
        while time.monotonic() < deadline:
            messages = map(ForwardMsg.FromString, self._held)
            ends = [place for place, one in enumerate(messages) if one.HasField("script_finished")]
            if len(ends) >= count:
                return ends
            self._page.wait_for_timeout(20)
        raise TimeoutError(f"The app did not end {count} redraws.")

    def let_through(self, count):
        for _ in range(count):
            self._socket.send(self._held.pop(0))

    def release(self):
        while self._held:
            self.let_through(1)
        self._held = None


def test_a_download_that_is_pressed_while_the_screen_is_redrawn_arrives(app, page, tmp_path):
    version = store_checklist(criterion("polite"))
    link, colleague = SlowLink(page), page.context.new_page()

    def redraw_for_a_colleague():
        """Streamlit tidies away everybody's files after any redraw."""
        colleague.goto(f"{app.url}/settings")
        settle(colleague)

    page.goto(f"{app.url}/checklists")
    settle(page)

    link.hold()
    page.get_by_role("button", name="More").first.click()
    link.wait_for_redraws(1)
    with page.expect_download() as download:
        page.get_by_role("button", name="Export to Excel").click()
        link.wait_for_redraws(2)
        redraw_for_a_colleague()
        redraw_for_a_colleague()
        link.release()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    assert read_checklist(file) == version.checklist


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
