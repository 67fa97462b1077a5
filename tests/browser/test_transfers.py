"""Downloads and uploads that meet a redraw."""

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from core.authoring.files import read_checklist
from tests.support.app import running_app, settle
from tests.support.processes import MAIN
from tests.support.slow_link import SlowLink
from tests.support.stored import criterion, store_checklist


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
