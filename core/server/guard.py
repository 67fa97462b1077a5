"""The one gate in front of every page, route, download and websocket."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core.rights import Account, AccountRole
from core.server.addresses import serves_team
from core.server.sign_in import (
    COMPANY_PATH,
    COMPANY_REPLY_PATH,
    SESSION_COOKIE,
    SIGN_IN_PATH,
    SignInPage,
    language_of,
)
from core.settings.identity_provider import identity_provider
from core.settings.network import is_loopback
from core.store.sign_ins import signed_in_account
from core.translations import _, using_language

# How the guard tells the screens who is looking. Whatever a browser sends under it is dropped.
SESSION_TOKEN_HEADER = "x-chatcheck-ticket"

_POLICY_VIOLATION = 1008
# Their one screen needs no more. Streamlit would hand any download to whoever has its address.
_FOR_AGENTS = re.compile(
    r"/(static/.*|favicon\.png|manifest\.json|_stcore/(health|host-config|stream))?"
)


class Guard:
    """ASGI middleware. `address` tells where the app listens, once its settings are read."""

    def __init__(self, app: ASGIApp, address: Callable[[], str | None]) -> None:
        self._app = app
        self._serves_team = serves_team(address())
        self._sign_in_page = SignInPage()
        self._company_sign_in: ASGIApp | None = None
        if provider := identity_provider():
            # Imported here, since a personal install need not spend memory on it.
            from core.server.company_sign_in import company_sign_in

            self._company_sign_in = company_sign_in(provider)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        del MutableHeaders(scope=scope)[SESSION_TOKEN_HEADER]
        visit = HTTPConnection(scope)
        needs_sign_in = self._serves_team or _is_remote(scope)
        with using_language(language_of(visit)):
            answer = await self._answer_before_app(visit, receive, needs_sign_in)
        if answer is None:
            if needs_sign_in and scope["type"] == "websocket":
                session_token = visit.cookies[SESSION_COOKIE]
                MutableHeaders(scope=scope)[SESSION_TOKEN_HEADER] = session_token
                receive = _while_signed_in(session_token, receive, send)
            await self._app(scope, receive, _with_safety_headers(scope, send))
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
        else:
            await answer(scope, receive, _with_safety_headers(scope, send))

    async def _answer_before_app(
        self, visit: HTTPConnection, receive: Receive, needs_sign_in: bool
    ) -> ASGIApp | None:
        """None lets the visit through to the app."""
        path, method = visit.scope["path"], visit.scope.get("method")
        # A web page can point its own name at 127.0.0.1, and then read whatever answers there.
        if not needs_sign_in and not is_loopback(_host_name(visit)):
            return PlainTextResponse(
                _("Open Chatcheck at localhost, or set CHATCHECK_SIGN_IN=1 to use another name."),
                403,
            )
        if method and path.startswith("/api/"):
            return None
        if method not in ("GET", "HEAD") and _is_cross_site(visit):
            return PlainTextResponse(_("Another site sent this request, so it was refused."), 403)
        if not needs_sign_in:
            return RedirectResponse("/", 303) if path == SIGN_IN_PATH else None
        if method and path == SIGN_IN_PATH:
            return await self._sign_in_page.answer(Request(visit.scope, receive))
        if self._company_sign_in and method == "GET" and path in (COMPANY_PATH, COMPANY_REPLY_PATH):
            return self._company_sign_in
        if (account := await _signed_in(visit.cookies.get(SESSION_COOKIE))) is None:
            return _ask_to_sign_in(visit)
        if account.role is not AccountRole.AGENT or _FOR_AGENTS.fullmatch(path):
            return None
        if _wants_page(visit):
            return RedirectResponse("/", 303)
        return PlainTextResponse(_("An agent's account shows only the agent's own chats."), 403)


def _is_remote(scope: Scope) -> bool:
    """True under a server that listens more widely than we were told, or behind a proxy."""
    return not all(end and is_loopback(end[0]) for end in (scope["server"], scope["client"]))


def _host_name(visit: HTTPConnection) -> str | None:
    try:
        return urlsplit(f"//{visit.headers.get('host', '')}").hostname
    except ValueError:
        return None


def _is_cross_site(visit: HTTPConnection) -> bool:
    """Browsers name the origin of every post and websocket; other programs hold no cookie."""
    if site := visit.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = visit.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != visit.headers.get("host")


async def _signed_in(session_token: str | None) -> Account | None:
    return await asyncio.to_thread(signed_in_account, session_token) if session_token else None


def _wants_page(visit: HTTPConnection) -> bool:
    return visit.scope.get("method") == "GET" and "text/html" in visit.headers.get("accept", "")


def _ask_to_sign_in(visit: HTTPConnection) -> Response:
    scope, uncached = visit.scope, {"Cache-Control": "no-store"}
    if not _wants_page(visit):
        return PlainTextResponse(_("Sign in first."), 401, uncached)
    wanted = b"?".join(filter(None, [scope["path"].encode(), scope["query_string"]]))
    query = "" if wanted == b"/" else "?" + urlencode({"next": wanted})
    return RedirectResponse(SIGN_IN_PATH + query, 303, uncached)


def _while_signed_in(session_token: str, receive: Receive, send: Send) -> Receive:
    """Every click of an open tab is checked, so it can do nothing once its sign-in has ended."""

    async def checked() -> Message:
        message = await receive()
        if message["type"] != "websocket.receive" or await _signed_in(session_token):
            return message
        with suppress(OSError, RuntimeError):
            await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
        return {"type": "websocket.disconnect", "code": _POLICY_VIOLATION}

    return checked


def _with_safety_headers(scope: Scope, send: Send) -> Send:
    """Keeps pages out of other sites' frames, and cookies set over HTTPS off plain HTTP."""

    async def with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).setdefault("X-Frame-Options", "SAMEORIGIN")
            if scope["scheme"] == "https":
                message["headers"] = [_secure_if_cookie(*header) for header in message["headers"]]
        await send(message)

    return with_headers


def _secure_if_cookie(name: bytes, value: bytes) -> tuple[bytes, bytes]:
    is_open = name.lower() == b"set-cookie" and b"; secure" not in value.lower()
    return name, value + b"; Secure" if is_open else value
