"""A loopback Hugging Face, where every file holds its own name a thousand times."""

import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler

from huggingface_hub import constants

from tests.support.loopback import LoopbackServer


class _Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests += 1
        self.body = self.path.rpartition("/")[2].encode() * 1000
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", self.path.split("/")[-2])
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


@contextmanager
def serving_hub():
    with LoopbackServer(_Hub) as server:
        server.requests, server.status, server.may_finish = 0, 200, threading.Event()
        server.may_finish.set()
        server.address = f"http://127.0.0.1:{server.server_port}"
        yield server


def use_hub(monkeypatch, address, cache):
    template = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(cache))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
