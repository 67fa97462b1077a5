"""What is asked of the language model: the odds of its first word, or a text of a given form."""

import asyncio
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import httpx2
from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt, wait_fixed

from core.domain.base import fingerprint
from core.domain.verdicts import Fault
from core.judges.builtin.download import models_folder
from core.judges.local.computer import record_pace
from core.judges.local.models import LocalModel
from core.judges.local.process import shared_process
from core.judges.protocol import JudgeUnavailableError, NotJudgedError
from core.translations import _

Tokens = list[int]

_PLACE = "@@text@@"
# Some templates tell the model today's date, which would change its answers from day to day.
_DATE = re.compile(r"\b(?:\d\d? [A-Z][a-z]+|[A-Z][a-z]+ \d\d?,) 20\d\d\b")
_FIXED_DATE = "01 July 2025"
_WORDS_WEIGHED = 20


class Engine:
    """Turns are the instructions, then what the user and the model say in turn.

    The engine keeps what it last read, so a request pays only from where it differs from that.
    `preamble` is the turns that every request starts with, whose reading is kept on disk too.
    It belongs to one event loop from its first request until `aclose`.
    """

    def __init__(self, model: LocalModel, preamble: Sequence[str] = ()) -> None:
        self._model, self._preamble = model, preamble
        self._process = shared_process(model)
        self._client: httpx2.AsyncClient | None = None
        self._frames: dict[int, list[Tokens]] = {}
        self._context_tokens = 0

    async def first_words(self, turns: Sequence[str], opening: str = "") -> dict[str, float]:
        """The chance of each likely word, in lower case, after the reply's `opening`."""
        reply = await self._complete(turns, opening, n_predict=1, n_probs=_WORDS_WEIGHED)
        chances: dict[str, float] = defaultdict(float)
        for first in reply.get("completion_probabilities", [])[:1]:
            for word in first["top_logprobs"]:
                chances[word["token"].strip().casefold()] += math.exp(word["logprob"])
        return dict(chances)

    async def write(
        self, turns: Sequence[str], most_tokens: int, opening: str = "", **form: Any
    ) -> tuple[str, bool]:
        """The text, and whether it came to its end. `form` is a `grammar` or a `json_schema`."""
        reply = await self._complete(turns, opening, n_predict=most_tokens, **form)
        return reply["content"], reply["stop_type"] != "limit"

    async def tokens(self, text: str) -> Tokens:
        """As plain text: nothing in it can end a turn or start another."""
        whole = text.encode(errors="replace").decode()
        return list((await self.post("/tokenize", content=whole, parse_special=False))["tokens"])

    async def context_tokens(self) -> int:
        """Less than was asked for, if the model was not trained on so much."""
        if not self._context_tokens:
            properties = await self._request("GET", "/props")
            self._context_tokens = properties["default_generation_settings"]["n_ctx"]
        return self._context_tokens

    async def prompt(self, turns: Sequence[str], opening: str = "") -> Tokens:
        frames = await self._frames_around(len(turns))
        texts = [await self.tokens(text) for text in (*turns, opening)]
        return [
            token for pair in zip(frames, texts, strict=True) for part in pair for token in part
        ]

    async def post(self, route: str, **body: Any) -> Any:
        return await self._request("POST", route, body)

    async def aclose(self) -> None:
        if client := self._client:
            self._client = None
            await client.aclose()

    async def _complete(self, turns: Sequence[str], opening: str, **options: Any) -> Any:
        prompt = await self.prompt(turns, opening)
        if len(prompt) >= await self.context_tokens():
            raise NotJudgedError(Fault.TOO_LONG)
        if self._preamble and not self._process.has_preamble:
            self._process.has_preamble = True
            await self._recall_preamble()
        reply = await self.post("/completion", prompt=prompt, temperature=0, **options)
        await asyncio.to_thread(record_pace, self._model, reply["timings"])
        return reply

    async def _recall_preamble(self) -> None:
        """It takes as long to read as two chats, and every start of the engine would pay that."""
        tokens, weights = await self.prompt([*self._preamble, ""]), self._model.file.stat()
        name = fingerprint(str(tokens), str(weights.st_size), str(weights.st_mtime_ns))
        file = f"{name[:16]}.preamble"
        try:
            await self.post("/slots/0?action=restore", filename=file)
        except NotJudgedError:
            await self.post("/completion", prompt=tokens, n_predict=1, id_slot=0)
            # The folder may be read-only.
            with suppress(NotJudgedError, OSError):
                models_folder().mkdir(parents=True, exist_ok=True)
                await self.post("/slots/0?action=save", filename=file)

    async def _frames_around(self, count: int) -> list[Tokens]:
        """What the model's own template puts before, between and after so many turns."""
        if count not in self._frames:
            roles = ["system", *(("user", "assistant")[turn % 2] for turn in range(count - 1))]
            filled = await self.post(
                "/apply-template",
                messages=[{"role": role, "content": _PLACE} for role in roles],
                chat_template_kwargs={"enable_thinking": False},
            )
            pieces = _DATE.sub(_FIXED_DATE, filled["prompt"]).split(_PLACE)
            if len(pieces) != count + 1:
                raise self._unfit()
            self._frames[count] = [
                (await self.post("/tokenize", content=piece, add_special=not place))["tokens"]
                for place, piece in enumerate(pieces)
            ]
        return self._frames[count]

    def _unfit(self) -> JudgeUnavailableError:
        return JudgeUnavailableError(
            _("{name} is not a model that follows instructions; choose another one.").format(
                name=self._model.title
            )
        )

    async def _request(self, method: str, route: str, body: object = None) -> Any:
        # It is plain HTTP within this computer: no proxy, and no certificates to load.
        client = self._client = self._client or httpx2.AsyncClient(
            timeout=None, trust_env=False, verify=False
        )
        try:
            # An engine that has died is started once more.
            async for attempt in AsyncRetrying(
                retry=retry_if_exception_type(httpx2.TransportError),
                stop=stop_after_attempt(2),
                wait=wait_fixed(0.5),
                reraise=True,
            ):
                with attempt:
                    async with self._process.running():
                        response = await client.request(
                            method,
                            self._process.address + route,
                            json=body,
                            headers={"Authorization": f"Bearer {self._process.key}"},
                        )
        except httpx2.TransportError as error:
            raise JudgeUnavailableError(
                _(
                    "The local judge stopped, most likely for lack of memory; close other programs "
                    "and try again."
                )
            ) from error
        if response.is_error:
            raise NotJudgedError(Fault.UNREADABLE_REPLY, f"HTTP {response.status_code}")
        return response.json()
