"""The most that one attempt at a request can cost."""

import json

from core.domain.connections import Connection
from core.judges.hosted.completion import Request, Tokens
from core.judges.hosted.prices import priced

# What a provider adds unseen: role markers and its own words about the schema.
_HIDDEN_TOKENS = 500
_BETWEEN_BLOCKS_TOKENS = 4


class WorstCase:
    """No tokenizer makes more tokens than a text has bytes, so bytes are counted."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        # The opening of a request takes no more tokens than a whole request that began with it.
        self._counted: dict[str, int] = {}
        self._excess = 0.0

    def cost(self, request: Request, output_tokens: int) -> float:
        """With a reply of that length, and all input written to the cache at its surcharge."""
        opening = _opening(request)
        size = self._counted.get(opening) or _size(opening) + _HIDDEN_TOKENS
        size += sum(_size(block.text) + _BETWEEN_BLOCKS_TOKENS for block in request.blocks)
        usage = priced(self._connection, Tokens(size, output_tokens, cache_written=size))
        return (usage.cost or 0) + self._excess

    def learn(self, request: Request, tokens: Tokens, cost: float) -> None:
        """A server that charged more than should be possible is expected to do so again."""
        self._excess += max(0, cost - self.cost(request, request.max_output_tokens))
        # A lower count may leave out cached or dropped text.
        if tokens.input >= request.input_tokens * 0.7:
            opening = _opening(request)
            self._counted[opening] = min(tokens.input, self._counted.get(opening, tokens.input))


def _opening(request: Request) -> str:
    return request.instructions + json.dumps(request.schema, ensure_ascii=False)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
