"""The real Hugging Face client against a loopback hub."""

import asyncio
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants
from streamlit.testing.v1 import AppTest

from core.domain.checklists import Reference, Wording
from core.judges.builtin import download
from core.judges.builtin.judge import BuiltinJudge
from core.judges.protocol import Case, JudgeUnavailableError
from core.settings.environment import reread_environment

NAMES = ("config.json", "tokenizer.json", "model.safetensors")


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests += 1
        self.body = self.path.rpartition("/")[2].encode() * 1000
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", download.REVISION)
        self.send_header("ETag", hashlib.sha256(self.body).hexdigest())
        self.send_header("Content-Length", str(len(self.body)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        if self.path.endswith("safetensors"):
            self.server.may_finish.wait(30)
        self.wfile.write(self.body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.requests, server.status, server.may_finish = 0, 200, threading.Event()
    server.may_finish.set()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    template = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CHATCHECK_MODEL_FOLDER", str(tmp_path))
    reread_environment()
    return tmp_path


def judge_something():
    case = Case((), Reference())
    return asyncio.run(BuiltinJudge().answer(case, [Wording(question="Is it polite?")]))


def test_the_model_is_downloaded_once_with_progress(hub):
    steps = []

    def follow(done, total):
        steps.append(done / total)
        if done:
            hub.may_finish.set()

    hub.may_finish.clear()
    assert not download.is_downloaded()
    files = download.download(follow)
    requests = hub.requests

    assert files.weights.read_bytes() == b"model.safetensors" * 1000
    assert steps == sorted(steps)
    assert steps[-1] == 1
    assert any(0 < step < 1 for step in steps)
    assert download.is_downloaded()
    assert (download.download(), hub.requests) == (files, requests)


def test_a_blocked_download_is_one_sentence_and_can_be_tried_again(hub):
    hub.status = 403
    with pytest.raises(JudgeUnavailableError, match="check the internet connection"):
        judge_something()

    hub.status = 200
    assert download.download().config.exists()


def test_a_model_folder_is_used_without_the_network(hub, folder):
    for name in NAMES:
        (folder / name).touch()

    assert download.download().weights == folder / "model.safetensors"
    assert hub.requests == 0


def test_a_folder_that_lacks_a_file_names_it(hub, folder):
    (folder / "config.json").touch()

    with pytest.raises(JudgeUnavailableError, match=r"has no tokenizer\.json"):
        download.download()
    assert hub.requests == 0


def test_damaged_files_are_one_sentence(folder):
    for name in NAMES:
        (folder / name).write_text("{}")

    with pytest.raises(JudgeUnavailableError, match="damaged"):
        judge_something()


def test_the_screen_goes_on_once_the_model_is_there(hub):
    screen = AppTest.from_string(
        "import streamlit as st\n"
        "from pages.parts.judges import ensure_model\n"
        "ensure_model()\n"
        "st.text('Ready')",
        default_timeout=60,
    ).run()

    assert [text.value for text in screen.text] == ["Ready"]
    assert download.is_downloaded()
