"""A loopback server that speaks OpenAI's Chat Completions and Anthropic's Messages.

It is no judge: it answers from a rule that the test gives. As a process of its own,
`python -m tests.support.provider --latency 0.5` prints its address, then serves until stopped;
`GET /requests` lists what it has received and `DELETE /requests` forgets it.
"""

import argparse
import asyncio
import json
import random
import threading
import time
from collections import deque
from contextlib import suppress

import pytest

from tests.support.provider_replies import (
    RETRIED_FAULTS,
    Received,
    Said,
    answer_to,
    default_rule,
    response_to,
)

__all__ = ["KEY", "RETRIED_FAULTS", "Provider", "Received", "Said", "asks_to_wait", "provider"]

KEY = "sk-loopback-0123456789"


class Provider:
    """Set any attribute at any time.

    rule(question, dialog): "yes", "no", "not_applicable", a bool or a Said. For a fact check,
        "no" gives one unsupported claim.
    handler(received): the reply (a dict or a model) to any other schema, or None for filler.
    fault_for(received): the fault for this request, or None. See also `script` and `fail_randomly`.
    latency: seconds, or a function of the request.
    tokens_for(received): the (input, output) tokens to charge for a reply, or None for the usual.
    gate(): replies are held back while it is false.
    allowance: requests served at once; any more get a 429.
    """

    def __init__(self, latency=0.0):
        self.rule = default_rule
        self.handler = lambda received: None
        self.fault_for = lambda received: None
        self.tokens_for = lambda received: None
        self.gate = lambda: True
        self.latency = latency
        self.allowance = None
        self.requests = []
        self.most_in_flight = 0
        self._script = deque()
        self._in_flight = 0
        self._cache = set()
        self.keeps_bodies = True

    def script(self, *faults):
        """The next requests meet these in turn: None, a fault's name or (status, body, headers)."""
        self._script.extend(faults)

    def fail_randomly(self, share, seed=0, faults=RETRIED_FAULTS):
        """Each question has its own dice, so the order in which they arrive changes nothing."""
        dice = {}

        def fault_for(request):
            chance = dice.setdefault(request.digest, random.Random(f"{seed} {request.digest}"))
            return chance.choice(faults) if chance.random() < share else None

        self.fault_for = fault_for

    @property
    def answered(self):
        """The requests that got a good reply, and so were paid for."""
        return [request for request in self.requests if request.ended and not request.fault]

    @property
    def environment(self):
        return environment_for(self.address)

    def __enter__(self):
        ready = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=[self._serve(ready)], daemon=True)
        self._thread.start()
        ready.wait()
        return self

    def __exit__(self, *error):
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._stop.set)
            self._thread.join()

    async def _serve(self, ready):
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._talk, "127.0.0.1", 0, backlog=1024)
        self.address = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        ready.set()
        await self._stop.wait()
        server.close()

    async def _talk(self, reader, writer):
        ended = (asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError)
        try:
            with suppress(*ended):
                while response := await self._respond(reader):
                    writer.write(_encoded(*response))
        finally:
            writer.close()

    async def _respond(self, reader):
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        method, path, _ = first.split()
        headers = {k.lower(): v.strip() for k, _, v in (line.partition(":") for line in lines)}
        body = await reader.readexactly(int(headers.get("content-length", 0)))
        if path == "/requests":
            listed = [request.summary() for request in self.requests]
            if method == "DELETE":
                self.requests, self._cache = [], set()
            return 200, listed, {}
        if path.removeprefix("/openai") not in ("/v1/chat/completions", "/v1/messages"):
            return 404, "404 page not found", {}
        return await self._complete(Received(path, headers, json.loads(body), time.time()))

    async def _complete(self, request):
        self.requests.append(request)
        request.fault = self._script.popleft() if self._script else self.fault_for(request)
        if self.allowance is not None and self._in_flight >= self.allowance:
            request.fault = "rate_limit"
        request.charged = self.tokens_for(request)
        is_served = request.fault is None or request.fault == "hang"
        prefixes = request.use_cache(self._cache) if is_served else set()
        # Made before the wait, so that the server's own work is not added to the latency.
        response = response_to(request, answer_to(request, self.rule, self.handler))
        if is_served:
            self._in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self._in_flight)
            latency = self.latency(request) if callable(self.latency) else self.latency
            await asyncio.sleep(3600 if request.fault else request.began + latency - time.time())
            while not self.gate():
                await asyncio.sleep(0.01)
            self._in_flight -= 1
            self._cache |= prefixes
        request.ended = time.time()
        if not self.keeps_bodies:
            request.forget_body()
        return response


def asks_to_wait(retry_after, status=429):
    return status, {"error": {"message": "Not now"}}, {"retry-after": retry_after}


def environment_for(address):
    return {
        "OPENAI_API_KEY": KEY,
        "OPENAI_BASE_URL": f"{address}/v1",
        "ANTHROPIC_API_KEY": KEY,
        "ANTHROPIC_BASE_URL": address,
    }


def _encoded(status, body, headers):
    kind = "text/html" if isinstance(body, str) else "application/json"
    content = (body if isinstance(body, str) else json.dumps(body)).encode()
    headers = {"content-type": kind, "content-length": len(content), **headers}
    lines = [f"HTTP/1.1 {status} Status", *(f"{name}: {value}" for name, value in headers.items())]
    return "\r\n".join([*lines, "", ""]).encode() + content


@pytest.fixture
def provider(monkeypatch):
    """`openai:MODEL` and `anthropic:MODEL` lead to it, and in this process retries barely wait."""
    monkeypatch.setattr("core.judges.hosted.client.FIRST_WAIT_SECONDS", 0.002)
    # The system may give this server the port of an earlier test's.
    monkeypatch.setattr("core.judges.hosted.dialects.learnt", {})
    with Provider() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--latency", type=float, default=0.0)
    parser.add_argument("--failing", type=float, default=0.0, help="share of requests that fail")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--allowance", type=int, help="requests served at once")
    options = parser.parse_args()
    with Provider(options.latency) as server, suppress(KeyboardInterrupt):
        server.allowance = options.allowance
        server.fail_randomly(options.failing, options.seed)
        server.keeps_bodies = False
        print(server.address, flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()
