"""The few calls of Langfuse's public API that monitoring needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from time import sleep
from typing import Any, Self

import httpx2

from core.domain.base import RefusedError, fingerprint
from core.judges.retry_after import seconds_asked
from core.settings.secrets import read_secret, save_secret
from core.translations import _

CLOUD = "https://cloud.langfuse.com"
FIRST_WAIT_SECONDS = 1.0
_ATTEMPTS = 5
# Most rate limits are counted by the minute. A longer wait is left to a later round.
_LONGEST_WAIT_SECONDS = 65
# A response may be 5 MB at most, and each observation holds a whole chat.
_PAGE = 100

Record = dict[str, Any]


@dataclass(frozen=True)
class Keys:
    public: str
    secret: str = field(repr=False)


def saved_keys(monitor_id: int, address: str) -> Keys | None:
    pair = read_secret(_secret_name(monitor_id, address))
    return Keys(*pair.split(":", 1)) if pair else None


def save_keys(monitor_id: int, address: str, keys: Keys | None) -> None:
    save_secret(_secret_name(monitor_id, address), f"{keys.public}:{keys.secret}" if keys else None)


def _secret_name(monitor_id: int, address: str) -> str:
    """The address is part of it, so keys cannot be read for any address but their own."""
    return f"langfuse-keys:{fingerprint(monitor_id, address)}"


class WaitAskedError(RefusedError):
    """No request may be sent for this many seconds."""

    def __init__(self, seconds: float) -> None:
        super().__init__(_("Langfuse keeps asking to slow down; try again later."))
        self.seconds = seconds


class Langfuse:
    """Every failure is a RefusedError. `patient=False` is for when a person is waiting."""

    def __init__(self, address: str, keys: Keys, *, keeps_retrying: bool = True) -> None:
        self._address = address
        self._attempts = _ATTEMPTS if keeps_retrying else 1
        self._http = httpx2.Client(
            base_url=f"{address}/api/public",
            auth=(keys.public, keys.secret),
            timeout=60 if keeps_retrying else 15,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._http.close()

    def root_observations(self, **conditions: str | int) -> Iterator[list[Record]]:
        """A page at a time. A trace's input and output are those of its root observation."""
        query = {
            "fields": "core,basic,io,metadata,trace_context",
            "expandMetadata": "context",
            "isRootObservation": "true",
            "limit": _PAGE,
            **conditions,
        }
        while True:
            response = self._send("GET", "/v2/observations", params=query)
            try:
                page = response.json()
                observations, cursor = list(page["data"]), page["meta"].get("cursor")
            except (ValueError, KeyError, TypeError, AttributeError):
                raise self._not_langfuse() from None
            yield observations
            # A page may be empty and still have a cursor; only a missing cursor is the end.
            if not cursor:
                return
            query["cursor"] = cursor

    def create_scores(self, scores: Sequence[Record]) -> int:
        """Returns how many were rejected, which the API says not to send again."""
        response = self._send("POST", "/scores", json=scores)
        return int(response.json().get("rejected", 0)) if response.status_code == 207 else 0

    def delete_score(self, score_id: str) -> None:
        self._send("DELETE", f"/scores/{score_id}")

    def _send(self, method: str, path: str, **options: Any) -> httpx2.Response:
        response, asked = None, 0.0
        for attempt in range(self._attempts):
            if attempt:
                sleep(asked or FIRST_WAIT_SECONDS * 2 ** (attempt - 1))
            try:
                response = self._http.request(method, path, **options)
            except httpx2.RequestError:
                response, asked = None, 0.0
                continue
            if response.is_success or (method == "DELETE" and response.status_code == 404):
                return response
            if response.status_code != 429 and not response.is_server_error:
                break
            asked = seconds_asked(response.headers)
            if asked and (asked > _LONGEST_WAIT_SECONDS or attempt == self._attempts - 1):
                raise WaitAskedError(asked)
        raise self._refusal(response)

    def _refusal(self, response: httpx2.Response | None) -> RefusedError:
        if response is None:
            sentence = _("Langfuse does not answer at {address}; check the address and network.")
        elif response.status_code in (401, 403):
            sentence = _(
                "Langfuse at {address} refused the keys; check them and the project's region."
            )
        elif response.status_code == 429:
            sentence = _("Langfuse keeps asking to slow down; try again later.")
        elif response.is_redirect or response.status_code in (404, 405):
            return self._not_langfuse()
        else:
            sentence = _("Langfuse reported error {status}; try again later.")
        status = response.status_code if response else None
        return RefusedError(sentence.format(address=self._address, status=status))

    def _not_langfuse(self) -> RefusedError:
        return RefusedError(
            _("{address} is not Langfuse Cloud or Langfuse 4 or newer; check the address.").format(
                address=self._address
            )
        )
