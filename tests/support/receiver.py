"""A loopback web server that keeps what it is sent."""

import json
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler

from tests.support.loopback import LoopbackServer


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    json: object


class Receiver:
    """The next requests get the (status, headers) in `script`; the rest get `answer`."""

    def __init__(self):
        self.requests = []
        self.script = deque()

    def answer(self, request):
        return 200, {}

    def __enter__(self):
        self._server = LoopbackServer(_Handler)
        self._server.receiver = self
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        self._server.__enter__()
        return self

    def __exit__(self, *error):
        self._server.__exit__(*error)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        receiver = self.server.receiver
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, json.loads(body or "null"))
        receiver.requests.append(request)
        if receiver.script:
            (status, headers), reply = receiver.script.popleft(), {}
        else:
            status, reply, headers = (*receiver.answer(request), {})[:3]
        content = json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_DELETE = do_GET

    def log_message(self, *parts):
        pass
