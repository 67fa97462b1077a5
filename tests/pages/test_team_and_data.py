from datetime import UTC, datetime

import pytest

from core.domain.connections import Connection, Preset
from core.domain.filters import DialogFilter
from core.settings.environment import reread_environment
from core.store import sign_ins
from core.store.connections import put_connection
from core.store.dialogs import find_dialogs
from core.store.retention import retention_days
from core.store.tokens import create_token
from tests.support.accounts import PASSWORD
from tests.support.screens import open_screen
from tests.support.stored import criterion, dialog, store_checklist, store_dialogs

pytestmark = pytest.mark.usefixtures("quick_hashes")


def button(screen, label):
    return next(one for one in screen.button if one.label == label)


def actions(screen):
    return {one.label for one in screen.button if not one.disabled} - {"Sign out"}


@pytest.mark.parametrize("tab", ["judges", "monitoring", "alerts", "api", "data"])
def test_a_member_can_change_no_setting_that_an_administrator_can(look_as, tab):
    store_checklist(criterion("polite"))
    put_connection(Connection(name="Ours", preset=Preset.OPENAI, model="test-model"))
    create_token("Bot")
    look_as("Anna")
    assert actions(open_screen("settings", tab=tab))
    look_as("Boris")
    assert actions(open_screen("settings", tab=tab)) == set()


def test_on_a_team_server_a_tab_of_unknown_owner_is_no_administrator(monkeypatch):
    monkeypatch.setenv("CHATCHECK_SIGN_IN", "1")
    reread_environment()
    assert actions(open_screen("settings", tab="team")) == set()


def test_the_first_account_is_made_on_the_personal_install():
    screen = open_screen("settings", tab="team")
    screen.text_input[0].set_value("Anna")
    button(screen, "Add account").click().run()
    assert sign_ins.signed_in_account(
        sign_ins.sign_in("Anna", screen.code[0].value)
    ).is_administrator


def test_a_member_can_change_only_their_own_password_and_must_know_it(look_as):
    look_as("Boris")
    screen = open_screen("settings", tab="team")
    assert actions(screen) == {"Change password"}
    for current, changed in (("a wrong guess", False), (PASSWORD, True)):
        for box, text in zip(screen.text_input, [current, *["new good words"] * 2], strict=True):
            box.set_value(text)
        button(screen, "Change password").click().run()
        assert bool(sign_ins.sign_in("Boris", "new good words")) == changed


def test_erasing_and_retention_ask_first():
    store_dialogs([dialog("old", started_at=datetime(2020, 1, 1, tzinfo=UTC)), dialog("new")])
    screen = open_screen("settings", tab="data")
    screen.text_area(key="erase_ids").set_value("old, typo")
    button(screen, "Find and erase").click().run()
    assert any("Not found: typo." in text.value for text in screen.text)
    assert "Erase for good" in actions(screen)

    screen.radio[-1].set_value("By period").run()
    screen.text_input(key="erase_until").input("01/01/2019")
    button(screen, "Find and erase").click().run()
    assert "No chat began" in screen.warning[0].value

    button(screen, "Turn on").click().run()
    assert "Erase for good" in actions(screen)
    assert (len(find_dialogs(DialogFilter())), retention_days()) == (2, None)
