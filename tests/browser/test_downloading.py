from playwright.sync_api import expect

from core.authoring.files import read_checklist
from tests.support.app import settle
from tests.support.stored import criterion, store_checklist


class SlowLink:
    """It can hold back what the app says to the page."""

    def __init__(self, page):
        self.page, self.held = page, None
        page.route_web_socket("**/_stcore/stream", self._connect)

    def _connect(self, socket):
        self.socket = socket
        socket.connect_to_server().on_message(self._pass_on)

    def _pass_on(self, message):
        (self.socket.send if self.held is None else self.held.append)(message)

    def hold(self):
        self.held = []

    def wait_for(self, words):
        while not any(words in message for message in self.held):
            self.page.wait_for_timeout(20)

    def release(self):
        held, self.held = self.held, None
        for message in held:
            self.socket.send(message)


def test_a_download_that_is_pressed_while_the_screen_is_redrawn_arrives(app, page, tmp_path):
    version = store_checklist(criterion("polite"))
    link, colleague = SlowLink(page), page.context.new_page()

    def redraw_for_a_colleague():
        """Streamlit tidies away everybody's files after any redraw."""
        colleague.goto(f"{app.url}/settings")
        settle(colleague)

    page.goto(f"{app.url}/checklists")
    more = page.get_by_role("button", name="More").first
    expect(more).to_be_visible()
    settle(page)

    link.hold()
    more.click()
    link.wait_for(b"Export to Excel")
    redraw_for_a_colleague()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export to Excel").click()
        redraw_for_a_colleague()
        redraw_for_a_colleague()
        link.release()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    assert read_checklist(file) == version.checklist
