"""A server may drop part of a prompt that is too long, and show it only in its count of tokens."""

import secrets
from collections.abc import Awaitable, Callable
from dataclasses import replace

from core.domain.connections import Preset
from core.judges.hosted.completion import Completion, Request, TooLongError
from core.judges.hosted.faults import Endpoint
from core.judges.hosted.presets import maker_of
from core.judges.tokens import count_tokens, fewest_tokens

Send = Callable[[Request], Awaitable[Completion]]

_MAY_TRUNCATE = (Preset.OPENAI, Preset.OLLAMA, Preset.LM_STUDIO, Preset.OPENROUTER, Preset.OTHER)
# Some servers leave what they had cached out of their count: the instructions, at least.
_UNCOUNTED_TOKENS = 700
_PADDING = "Read all of this with care, from its first word to its last. " * 3


class Truncation:
    def __init__(self, endpoint: Endpoint) -> None:
        maker = maker_of(endpoint.connection)
        self._is_possible = maker in _MAY_TRUNCATE and endpoint.host != "api.openai.com"
        self._cut_at: set[int] = set()

    async def happened(self, request: Request, read: int, send: Send) -> bool:
        """A low count may come of a thrifty tokenizer or a cache, so one in doubt is tested."""
        if not (self._is_possible and read):
            return False
        # Ollama cuts to its context or to half of it, and that is usually a power of two.
        is_round = read > 250 and abs(read - 2 ** (read + 8).bit_length() // 2) <= 8
        is_known = read in self._cut_at
        if not (is_round or is_known or read <= request.input_tokens * 0.75):
            return False
        # The schema is not counted: a server that enforces it need not show it to the model.
        texts = [request.instructions, *(block.text for block in request.blocks)]
        share, fewest = read / sum(map(count_tokens, texts)), sum(map(fewest_tokens, texts))
        least = min(fewest * 0.75, fewest - _UNCOUNTED_TOKENS)
        is_plain = share < 0.55 and (is_known or (is_round and read > 1000))
        is_short = read < least or (is_round and share < (0.9 if read > 1000 else 0.6))
        is_in_doubt = is_known or is_short
        is_cut = is_plain or (is_in_doubt and await _stays_low(request, max(read + 8, least), send))
        if is_cut:
            self._cut_at.add(read)
        return is_cut


async def _stays_low(request: Request, low: float, send: Send) -> bool:
    """Sends it again with more words, and with a new beginning, which no cache can hold."""
    padding = f"Request {secrets.token_hex(4)}. {_PADDING}"
    size = request.input_tokens + count_tokens(padding)
    padded = replace(request, instructions=padding + request.instructions, input_tokens=size)
    try:
        return (await send(padded)).tokens.input <= low
    except TooLongError:
        # A server that refuses a long prompt does not cut one.
        return False
