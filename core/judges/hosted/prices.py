"""What a model costs and how much it can read: as typed, else from the genai-prices list."""

from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING

from core.domain.connections import Connection, Preset
from core.domain.verdicts import Usage
from core.judges.hosted.completion import Tokens

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo

_LISTED = (Preset.OPENAI, Preset.ANTHROPIC, Preset.OPENROUTER, Preset.DEEPSEEK)


def priced(connection: Connection, tokens: Tokens) -> Usage:
    return Usage(
        input_tokens=tokens.input,
        cached_tokens=tokens.cache_read,
        output_tokens=tokens.output,
        cost=_cost(connection, tokens),
    )


@cache
def listed_model(preset: Preset, model: str) -> "ModelInfo | None":
    if preset not in _LISTED:
        return None
    from genai_prices.data_snapshot import get_snapshot

    try:
        return get_snapshot().find_provider_model(model, None, preset.value, None)[1]
    except LookupError:
        return None


def _cost(connection: Connection, tokens: Tokens) -> float | None:
    if connection.input_price is not None and connection.output_price is not None:
        # A typed price names no discount for cached input, so none is assumed.
        return (
            tokens.input * connection.input_price + tokens.output * connection.output_price
        ) / 1e6
    if connection.preset is Preset.OLLAMA:
        return 0.0
    model = listed_model(connection.preset, connection.model)
    if model is None:
        return None
    import genai_prices

    read = min(tokens.cache_read, tokens.input)
    usage = genai_prices.Usage(
        input_tokens=tokens.input,
        output_tokens=tokens.output,
        cache_read_tokens=read,
        cache_write_tokens=min(tokens.cache_written, tokens.input - read),
    )
    return float(model.get_prices(datetime.now(UTC)).calc_price(usage)["total_price"])
