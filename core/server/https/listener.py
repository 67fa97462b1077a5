"""One port for HTTPS, for a declared proxy's plain HTTP, and for turning away any other.

It works on connections, because by the time that a request reaches the app, uvicorn has put the
forwarded address in place of the proxy's, and has dropped plain HTTP sent to an HTTPS port.
"""

import asyncio
import copy
import socket
import sys
from asyncio.sslproto import SSLProtocol
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, cast

import uvicorn
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import Receive, Scope, Send

from core.domain.base import RefusedError
from core.monitoring.alerts.wording import note_https_port
from core.server.https.encryption import Encryption, choose_encryption, note_in_use
from core.server.sign_in import SESSION_COOKIE, language_of
from core.settings.environment import command_language
from core.store.sign_ins import sign_out, signed_in_account
from core.translations import _, using_language

_TLS_HANDSHAKE = b"\x16"
_SILENCE_SECONDS = 60
_EXIT_REFUSED = 2

_usual_startup = uvicorn.Server.startup


def encrypt_when_served() -> None:
    """`streamlit run` sets up its server before it imports the app, and offers no hook into it."""
    uvicorn.Server.startup = _start_encrypted  # type: ignore[method-assign,assignment]


async def _start_encrypted(
    server: uvicorn.Server, sockets: list[socket.socket] | None = None
) -> None:
    config = server.config
    try:
        with using_language(command_language()):
            encryption = choose_encryption(config.host, config.ssl_certfile, config.ssl_keyfile)
    except RefusedError as refusal:
        print(refusal, file=sys.stderr)
        sys.exit(_EXIT_REFUSED)
    if encryption:
        note_in_use(encryption)
        note_https_port(config.port if encryption.certificate else None)
        refusing = copy.copy(config)
        refusing.loaded_app = partial(_refuse_plain_http, encryption)
        http: Callable[..., asyncio.Protocol] = config.http_protocol_class

        def accept(**arguments: Any) -> asyncio.Protocol:
            refuse = partial(http, **arguments | {"config": refusing})
            serve = partial(http, **arguments)
            return _NewConnection(encryption, serve, refuse, server.server_state.connections)

        config.ssl, config.http_protocol_class = None, cast(Any, accept)
    await _usual_startup(server, sockets)


class _NewConnection(asyncio.Protocol):
    """Waits for the first byte, and then hands the connection over."""

    def __init__(
        self,
        encryption: Encryption,
        serve: Callable[[], asyncio.Protocol],
        refuse: Callable[[], asyncio.Protocol],
        open_connections: set[Any],
    ) -> None:
        self._encryption, self._serve, self._refuse = encryption, serve, refuse
        self._open_connections = open_connections

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport
        self._timeout = asyncio.get_running_loop().call_later(_SILENCE_SECONDS, transport.close)
        self._open_connections.add(self)

    def shutdown(self) -> None:
        """Uvicorn calls it on Ctrl+C, and a browser keeps spare connections that say nothing."""
        self._transport.close()

    def connection_lost(self, error: Exception | None) -> None:
        self._stop_waiting()

    def data_received(self, data: bytes) -> None:
        self._stop_waiting()
        transport, certificate = self._transport, self._encryption.certificate
        if not data.startswith(_TLS_HANDSHAKE):
            peer = transport.get_extra_info("peername") or [""]
            plain = self._serve() if self._encryption.is_proxy(peer[0]) else self._refuse()
            self._hand_over(plain)
            plain.data_received(data)
        elif certificate:
            context = certificate.context(transport.get_extra_info("sockname")[0])
            loop = asyncio.get_running_loop()
            # What loop.start_tls() does, except that it could not be given the bytes already read.
            secure = SSLProtocol(loop, self._serve(), context, cast(Any, None), server_side=True)
            self._hand_over(secure)
            secure.get_buffer(len(data))[: len(data)] = data
            secure.buffer_updated(len(data))
        else:
            transport.close()

    def _stop_waiting(self) -> None:
        self._timeout.cancel()
        self._open_connections.discard(self)

    def _hand_over(self, protocol: asyncio.BaseProtocol) -> None:
        self._transport.set_protocol(protocol)
        protocol.connection_made(self._transport)


async def _refuse_plain_http(
    encryption: Encryption, scope: Scope, receive: Receive, send: Send
) -> None:
    visit = HTTPConnection(scope)
    # A cookie that was set over plain HTTP has just been sent unencrypted, so its sign-in ends.
    session_token = visit.cookies.get(SESSION_COOKIE, "")
    if await asyncio.to_thread(signed_in_account, session_token):
        await asyncio.to_thread(sign_out, session_token)
    if scope["type"] == "websocket":
        await send({"type": "websocket.close"})
        return
    with using_language(language_of(visit)):
        answer = _advice_to_use_https(encryption, visit)
    answer.headers["Cache-Control"] = "no-store"
    await answer(scope, receive, send)


def _advice_to_use_https(encryption: Encryption, visit: HTTPConnection) -> Response:
    scope, status = visit.scope, 403
    # A redirect would send an undeclared proxy round in circles.
    if "x-forwarded-for" in visit.headers:
        sentence = _("This proxy is not declared; put its address in FORWARDED_ALLOW_IPS.")
    elif encryption.certificate is None:
        sentence = _("Open Chatcheck at its https:// address; your administrator knows it.")
    else:
        sentence, status = _("Chatcheck is encrypted; change http:// to https://."), 400
        # A program that followed a redirect would go on sending its token and chats unencrypted.
        if scope["method"] in ("GET", "HEAD") and "authorization" not in visit.headers:
            with suppress(ValueError):
                return RedirectResponse(visit.url.replace(scheme="https"), 307)
    if scope["path"].startswith("/api/"):
        return JSONResponse({"error": sentence}, status)
    return PlainTextResponse(sentence, status)
