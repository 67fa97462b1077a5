import shlex

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from core.server.api.live_check import warm_judges
from core.server.api.routes import api_routes
from core.server.settings import api_settings
from core.store.alerts import list_recipients
from core.store.checklists import remember_use
from core.store.monitors import list_monitors
from core.store.tokens import find_token
from tests.support.monitors import monitor_for, one_round, open_kinds
from tests.support.receiver import Receiver
from tests.support.screens import labelled, open_screen
from tests.support.stored import JUDGE, criterion, store_checklist


def press(screen, label):
    labelled(screen.button, label).click().run()
    assert not screen.exception


@pytest.fixture
def version(provider):
    return store_checklist(criterion("polite"))


def test_a_monitor_is_set_up_and_a_refusal_loses_nothing_typed(version, tmp_path):
    screen = open_screen("settings", tab="monitoring")
    labelled(screen.text_input, "Folder").set_value("exports")
    labelled(screen.text_input, "Share").set_value("20")
    press(screen, "Start monitoring")
    assert "full path" in screen.error[0].value
    labelled(screen.text_input, "Folder").set_value(str(tmp_path / "exports"))
    press(screen, "Start monitoring")
    [monitor] = list_monitors()
    assert (monitor.plan.share, monitor.plan.feed.folder) == (0.2, str(tmp_path / "exports"))
    assert (tmp_path / "exports").is_dir()
    press(screen, "Pause")
    assert list_monitors()[0].paused


def test_a_recipient_is_added_and_sent_a_test():
    screen = open_screen("settings", tab="alerts")
    screen.session_state["recipient_service"] = "webhook"
    screen.run()
    with Receiver() as receiver:
        labelled(screen.text_input, "Webhook address").set_value(receiver.address)
        press(screen, "Add the recipient")
        press(screen, "Send a test")
    assert [recipient.service for recipient in list_recipients()] == ["webhook"]
    assert receiver.requests[0].json["title"] == "Chatcheck: a test alert"
    assert labelled(screen.text_input, "Webhook address").value == ""


def test_a_token_is_shown_once_and_the_live_check_is_configured():
    screen = open_screen("settings", tab="api")
    press(screen, "Create a token")
    token = screen.code[0].value
    assert find_token(token)
    press(screen, "I have copied it")
    assert all(token not in code.value for code in screen.code)
    labelled(screen.text_input, "Block below").set_value("65")
    press(screen, "Save")
    assert api_settings().threshold == 0.65


def test_an_alert_shows_on_overview_until_it_is_dismissed(version):
    one_round(monitor_for(version, silence_days=1), days=2)
    screen = open_screen("overview")
    assert any("No new chats have arrived for 2 days" in text.value for text in screen.markdown)
    press(screen, "Dismiss")
    assert open_kinds() == []


@pytest.mark.parametrize("tab", ["monitoring", "alerts", "api"])
def test_a_member_can_change_nothing(version, tab, look_as):
    monitor_for(version)
    look_as("Boris")
    screen = open_screen("settings", tab=tab)
    assert all(button.disabled or button.label == "Sign out" for button in screen.button)
    assert "Only an administrator" in screen.info[0].value


def test_the_example_request_works_as_copied(provider):
    remember_use(
        store_checklist(criterion("polite"), name="Anna's “desk” $1").checklist_id, JUDGE, []
    )
    screen = open_screen("settings", tab="api")
    press(screen, "Create a token")
    _curl, url, *options = shlex.split(screen.code[1].value.replace("\\\n", ""))
    *headers, body = options[1::2]
    with TestClient(Starlette(routes=api_routes(), lifespan=lambda app: warm_judges())) as api:
        reply = api.post(url, headers=[header.split(": ") for header in headers], content=body)
    assert (reply.status_code, reply.json()["verdicts"][0]["criterion"]) == (200, "polite")
