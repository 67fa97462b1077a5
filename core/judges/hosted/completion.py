"""The one call that every hosted provider offers: text in, JSON of a given shape out."""

from dataclasses import dataclass
from typing import Any, Protocol

from core.domain.verdicts import Fault
from core.judges.protocol import NotJudgedError

# Many models refuse a request that allows a longer reply.
MOST_OUTPUT_TOKENS = 16_000


@dataclass(frozen=True)
class Block:
    text: str
    # All that comes up to its end will be sent again, so the provider should keep it.
    cached: bool = False


@dataclass(frozen=True)
class Request:
    instructions: str
    blocks: tuple[Block, ...]
    schema: dict[str, Any]
    input_tokens: int
    max_output_tokens: int

    @property
    def data(self) -> str:
        return "\n\n".join(block.text for block in self.blocks)


@dataclass(frozen=True)
class Tokens:
    """`input` includes those read from and written to the provider's cache."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_written: int = 0


@dataclass(frozen=True)
class Completion:
    """A reply that is paid for, even when `fault` or `cut_off` makes it useless."""

    text: str
    tokens: Tokens
    model_version: str
    fault: Fault | None = None
    cut_off: bool = False


class TransientError(NotJudgedError):
    """A failure that the same request may not meet again.

    It `may_be_charged` if the model may have done the work, although no usage came back.
    """

    def __init__(
        self, fault: Fault, detail: str = "", retry_after: float = 0, may_be_charged: bool = False
    ) -> None:
        super().__init__(fault, detail)
        self.retry_after = retry_after
        self.may_be_charged = may_be_charged


class UnreachableError(TransientError):
    """No connection could be made at all."""


class Provider(Protocol):
    async def send(self, request: Request) -> Completion:
        """One attempt. Raises NotJudgedError, or JudgeUnavailableError."""

    async def aclose(self) -> None: ...
