"""Judges kept open between live checks, so that no caller waits for a new client."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from core.domain.base import RefusedError
from core.judges.connections import default_judge, open_hosted_judge
from core.judges.hosted.faults import Endpoint
from core.judges.masking import preload_masking
from core.judges.protocol import Judge
from core.server.api.settings import api_settings
from core.store.checklists import list_checklists
from core.store.tokens import list_tokens

# By endpoint, so that a changed key or address gets a new judge. The built-in one has none.
_open: dict[Endpoint | None, Judge] = {}


@asynccontextmanager
async def warm_judges() -> AsyncIterator[None]:
    """For the life of the event loop that serves the routes."""
    await asyncio.to_thread(_preload)
    try:
        yield
    finally:
        while _open:
            await _open.popitem()[1].aclose()


def warm_twin(judge: Judge, endpoint: Endpoint | None) -> Judge:
    return _open.setdefault(endpoint, judge)


def _preload() -> None:
    """Importing a provider's SDK takes seconds, which the first caller should not have to wait."""
    if not list_tokens():
        return
    configured = api_settings().judge
    for name in {configured or entry.judge or default_judge() for entry in list_checklists()}:
        with suppress(RefusedError):
            open_hosted_judge(name).preload()
            preload_masking()
