import socket
import subprocess

import pytest

from core.server import announcement
from core.settings.environment import PROJECT_FOLDER
from core.store import accounts, sign_ins
from core.store.sources import list_sources
from tests.support.command import COMMAND, chatcheck
from tests.support.runs import wait_until
from tests.support.stored import dialog, store_dialogs


def refusal_of(done):
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1), done.stderr
    return done.stderr


def test_a_taken_port_is_refused_in_one_sentence():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        assert f"Port {port} is taken" in refusal_of(chatcheck("--port", port))


def test_the_browser_opens_only_on_a_desktop(monkeypatch, capsys):
    opened = []
    monkeypatch.setattr(announcement.webbrowser, "open", opened.append)
    announcement.announce_address("127.0.0.1", 8501, on_desktop=False)
    announcement.announce_address("::1", 8502, on_desktop=True)
    assert wait_until(lambda: opened) == ["http://[::1]:8502"]
    assert "Chatcheck is at http://127.0.0.1:8501" in capsys.readouterr().err


def test_a_forgotten_password_is_replaced_from_standard_input(quick_hashes):
    accounts.add_account("Анна", "long forgotten words")
    command = [*COMMAND, "account", "password", "анна", "--password-stdin"]
    subprocess.run(command, cwd=PROJECT_FOLDER, input="синий чайник\r\n".encode(), check=True)
    assert sign_ins.sign_in("Анна", "синий чайник")
    assert "only administrator" in refusal_of(chatcheck("account", "remove", "Анна"))


@pytest.mark.sqlite_only
def test_backup_and_restore_work_while_another_process_has_the_database_open(tmp_path):
    store_dialogs([dialog("a")], source="Monday")
    assert "Chats: 1." in chatcheck("backup", tmp_path).stdout
    [backup] = tmp_path.glob("chatcheck-*.db")
    store_dialogs([dialog("b")], source="Tuesday")
    assert "What it replaced is kept" in chatcheck("restore", backup).stdout
    assert [source.name for source in list_sources()] == ["Monday"]
