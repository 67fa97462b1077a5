"""Clicks that are made before the page has heard all that the app has said."""

import time

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from core.authoring.files import read_checklist
from core.authoring.unsaved import unsaved_slots
from core.rights import OWNER
from core.store.labels import current_answers
from tests.support.app import running_app, settle
from tests.support.processes import MAIN
from tests.support.reviewed import ReviewedChats
from tests.support.stored import criterion, dialog, store_checklist, store_dialogs, store_results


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


@pytest.fixture
def app_that_redraws_before_it_answers(page):
    """A redraw begins while the answer to a download or an upload is still waiting to be sent."""

    def connect(socket):
        server, redraws, requests = socket.connect_to_server(), [], []

        def to_app(message):
            kind = BackMsg.FromString(message).WhichOneof("type")
            if kind == "rerun_script":
                redraws.append(message)
            elif kind in ("backend_operation_request", "file_urls_request"):
                requests.append(message)
                message = redraws[-1]
            server.send(message)

        def to_page(message):
            socket.send(message)
            # The app pauses after sending, so a held request and a redraw both arrive in the pause.
            if requests and ForwardMsg.FromString(message).HasField("script_finished"):
                server.send(requests.pop())
                page.wait_for_timeout(100)
                server.send(redraws[-1])

        socket.on_message(to_app)
        server.on_message(to_page)

    page.route_web_socket("**/_stcore/stream", connect)
    pauses = "from streamlit.runtime import runtime; runtime.MESSAGE_FLUSH_INTERVAL_SECS = 0.5"
    with running_app(script=f"{pauses}; {MAIN}") as process:
        yield process


def test_a_redraw_loses_no_file_that_is_ready_or_about_to_be_uploaded(
    app_that_redraws_before_it_answers, page, tmp_path
):
    app, version = app_that_redraws_before_it_answers, store_checklist(criterion("polite"))
    page.goto(f"{app.url}/checklists")
    settle(page)
    page.get_by_role("button", name="More").first.click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export as text").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    assert read_checklist(file) == version.checklist

    # By the menu, since a repeat of a page's first request would rebuild the whole screen.
    page.get_by_role("link", name="Chats").click()
    expect(page.get_by_role("button", name="Download a template")).to_be_visible()
    settle(page)
    chats = b"Chat,Sender,Text\n1,Visitor,Are you open?\n1,Bot,Until five.\n"
    export = {"name": "chats.csv", "mimeType": "text/csv", "buffer": chats}
    page.locator("input[type=file]").set_input_files(export)
    expect(page.get_by_text("Check how the file is read")).to_be_visible()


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

    link.hold()
    drawer.get_by_role("radio", name="Confirmed").click()
    link.wait_for_redraws(1)
    drawer.get_by_role("button", name="Close").click()
    link.wait_for_redraws(2)
    assert list(current_answers(version).values()) == ["no"]


def test_an_answer_does_not_follow_quick_steps_to_another_chat(app, page):
    link = SlowLink(page)
    version, drawer = open_critical_failures(app, page, "first", "second", "third")
    drawer.get_by_role("radio", name="Yes").click()
    expect(drawer.get_by_role("radio", name="False alarm")).to_be_checked()
    settle(page)
    given = current_answers(version)

    link.hold()
    for redraws in (1, 2):
        drawer.get_by_role("button", name="Next failure").click()
        link.wait_for_redraws(redraws)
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

    link.hold()
    for redraws in (1, 2):
        page.get_by_role("button", name="Undo").click()
        link.wait_for_redraws(redraws)
    link.release()
    expect(page.get_by_text("1. Is it a?")).to_have_count(2)
    expect(page.get_by_role("radio", name="Yes", checked=True)).to_have_count(0)
