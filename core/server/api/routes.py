"""The routes under /api. They bypass the app's sign-in, so each checks its own token."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from core.domain.base import RefusedError
from core.domain.monitoring import ApiToken
from core.server.api.bodies import CheckRequest, DialogsRequest, DialogsResponse
from core.server.api.live_check import UnknownChecklistError, decide
from core.server.api.openapi import description
from core.server.settings import ApiSettings, api_settings
from core.store.accounts import find_token, note_use
from core.store.uploads import save_upload
from core.translations import _, using_language

Parsed = TypeVar("Parsed", bound=BaseModel)
Handler = Callable[[Request, ApiToken, ApiSettings], Awaitable[Response]]
CHECK_MEGABYTES = 1
DIALOGS_MEGABYTES = 10
_NOTE_USE_EVERY_SECONDS = 60
_log = logging.getLogger(__name__)


class _Guard:
    def __init__(self) -> None:
        self._allowances = Allowances()
        self._noted_at: dict[int, float] = {}

    def guarded(self, handle: Handler) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            request.state.arrived = time.monotonic()
            wants_russian = request.headers.get("accept-language", "").lower().startswith("ru")
            with using_language("ru" if wants_russian else "en"):
                try:
                    return await handle(request, *await self._admit(request))
                except HTTPException as error:
                    return JSONResponse({"error": error.detail}, error.status_code, error.headers)
                except RefusedError as refusal:
                    status = 404 if isinstance(refusal, UnknownChecklistError) else 400
                    return JSONResponse({"error": str(refusal)}, status)
                except ClientDisconnect:
                    return Response(status_code=400)

        return endpoint

    async def _admit(self, request: Request) -> tuple[ApiToken, ApiSettings]:
        scheme, _space, offered = request.headers.get("authorization", "").partition(" ")
        token, settings = await asyncio.to_thread(
            lambda: (find_token(offered.strip()), api_settings())
        )
        if token is None or scheme.lower() != "bearer":
            raise HTTPException(
                401,
                _("Send a token from Settings in the header “Authorization: Bearer TOKEN”."),
                {"WWW-Authenticate": "Bearer"},
            )
        if wait := self._allowances.spend(token.id, settings.requests_a_minute):
            raise HTTPException(
                429,
                _("This token is over its limit of {count} requests a minute; slow down.").format(
                    count=settings.requests_a_minute
                ),
                {"Retry-After": str(math.ceil(wait))},
            )
        if time.monotonic() - self._noted_at.get(token.id, -math.inf) > _NOTE_USE_EVERY_SECONDS:
            self._noted_at[token.id] = time.monotonic()
            # Not awaited: a large import may hold the database's one writer past any deadline.
            asyncio.get_running_loop().run_in_executor(None, note_use, token.id)
        return token, settings


class Allowances:
    """A token bucket for each caller, which holds a minute's worth and refills evenly."""

    def __init__(self) -> None:
        self._buckets: dict[int, tuple[float, float]] = {}

    def spend(self, token_id: int, a_minute: int) -> float:
        """Zero if the request may go ahead, or else the seconds until one may."""
        now = time.monotonic()
        left, counted_at = self._buckets.get(token_id, (a_minute, now))
        left = min(a_minute, left + (now - counted_at) * a_minute / 60)
        self._buckets[token_id] = (left - 1 if left >= 1 else left, now)
        return 0 if left >= 1 else (1 - left) * 60 / a_minute


def api_routes() -> list[Route]:
    guard = _Guard()
    return [
        Route("/api/health", _health),
        Route("/api/check", guard.guarded(_check), methods=["POST"]),
        Route("/api/dialogs", guard.guarded(_store_dialogs), methods=["POST"]),
        Route("/api/openapi.json", guard.guarded(_describe)),
        # Any other address would otherwise get the app's own page, with status 200.
        Route(
            "/api/{rest:path}", guard.guarded(_unknown), methods=["GET", "POST", "PUT", "DELETE"]
        ),
    ]


async def _health(request: Request) -> Response:
    try:
        await asyncio.to_thread(api_settings)
    except Exception:
        _log.exception("The database does not answer")
        return JSONResponse({"status": "unavailable"}, 503)
    return JSONResponse({"status": "ok"})


async def _check(request: Request, token: ApiToken, settings: ApiSettings) -> Response:
    asked = await _read(request, CheckRequest, CHECK_MEGABYTES)
    answer = await decide(asked.checklist, asked.dialog(), settings, request.state.arrived)
    return JSONResponse(answer.model_dump(mode="json"))


async def _store_dialogs(request: Request, token: ApiToken, settings: ApiSettings) -> Response:
    sent = await _read(request, DialogsRequest, DIALOGS_MEGABYTES)
    dialogs = (body.dialog() for body in sent.dialogs)
    # On threads apart from the live check's, which uploads waiting to write would otherwise fill.
    # A dialog that is sent live with no time has just taken place.
    upload = await run_in_threadpool(
        save_upload, sent.source, [("API", dialogs)], undated=datetime.now(UTC), author=token.name
    )
    stored = DialogsResponse(
        source=upload.source.name,
        new=upload.new,
        updated=upload.updated,
        unchanged=upload.unchanged,
        kept_out=upload.kept_out,
    )
    return JSONResponse(stored.model_dump(exclude_defaults=True))


async def _describe(request: Request, token: ApiToken, settings: ApiSettings) -> Response:
    return JSONResponse(description())


async def _unknown(request: Request, token: ApiToken, settings: ApiSettings) -> Response:
    raise HTTPException(
        405 if request.url.path in description()["paths"] else 404,
        _("There is no such route; GET /api/openapi.json lists them."),
    )


async def _read(request: Request, model: type[Parsed], megabytes: int) -> Parsed:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > megabytes * 2**20:
            raise HTTPException(
                413, _("The request is over {size} MB; send less at a time.").format(size=megabytes)
            )
    try:
        return await asyncio.to_thread(model.model_validate_json, body)
    except ValidationError as error:
        first = error.errors()[0]
        raise RefusedError(
            _("The request cannot be read at “{place}”: {cause}; see /api/openapi.json.").format(
                place=".".join(map(str, first["loc"])) or "body",
                cause=first["msg"].removeprefix("Value error, "),
            )
        ) from None
