"""A judge's model as a writer, for code that is not asynchronous, and the chats shown to it."""

import asyncio
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from core.domain.base import RefusedError
from core.domain.checklists import Reference
from core.domain.dialogs import Dialog
from core.domain.local_judges import is_local
from core.domain.verdicts import Fault, Quote, Usage
from core.judges.connections import is_hosted, open_hosted_judge
from core.judges.hosted.completion import ReplyT
from core.judges.hosted.judge import HostedJudge
from core.judges.masking import Masker
from core.judges.protocol import Case, NotJudgedError
from core.judges.tokens import count_tokens
from core.translations import _

if TYPE_CHECKING:
    from core.judges.local.writing import LocalWriter

Example = TypeVar("Example")
_MOST_TOKENS = 24_000
_LONGEST_DETAIL = 200


@dataclass(frozen=True)
class Writer:
    judge: "HostedJudge | LocalWriter"
    # False gives up after a second attempt.
    keeps_retrying: bool = True

    def complete(
        self,
        instructions: str,
        data: str,
        reply_model: type[ReplyT],
        sources: Sequence[Case] = (),
        example: Sequence[str] = (),
    ) -> tuple[ReplyT, Usage]:
        """`sources` are what `data` was cut from. Raises only RefusedError, with a sentence.

        `example` is other such data and its reply, which a small model needs to see.
        """

        async def ask() -> tuple[ReplyT, Usage]:
            try:
                if not isinstance(self.judge, HostedJudge):
                    return await self.judge.complete(instructions, [*example, data], reply_model)
                return await self.judge.complete(
                    instructions,
                    data,
                    reply_model,
                    keeps_retrying=self.keeps_retrying,
                    sources=sources,
                )
            finally:
                await self.judge.aclose()

        try:
            return asyncio.run(ask())
        except NotJudgedError as error:
            raise RefusedError(_sentence_for(error)) from None


def open_writer(name: str, *, mask: bool = True) -> Writer:
    """Refuses the built-in judge, which cannot write."""
    if is_local(name) and not is_hosted(name):
        from core.judges.local.writing import LocalWriter

        return Writer(LocalWriter(name))
    return Writer(open_hosted_judge(name, mask=mask))


def room_for_examples(writer: Writer) -> int:
    """In tokens. The rest is for the instructions and the reply."""
    return min(writer.judge.context_tokens // 2, _MOST_TOKENS)


def fitting(examples: Iterable[Example], room: int) -> list[Example]:
    """As many from the start as fit, and never none."""
    kept: list[Example] = []
    for example in examples:
        room -= count_tokens(json.dumps(example, ensure_ascii=False))
        if room < 0 and kept:
            break
        kept.append(example)
    return kept


def chat_lines(
    dialog: Dialog, quote: Quote | None, most: int = 16, longest: int = 700
) -> list[str]:
    """Of a long chat, the messages that lead up to the quote, or else to the end."""
    end = max(quote.message + 2, most) if quote else len(dialog.messages)
    end = min(end, len(dialog.messages))
    return [
        f"{m.role}: {clipped(m.text, longest)}" for m in dialog.messages[max(end - most, 0) : end]
    ]


def whole_chat(dialog: Dialog) -> Case:
    """For masking: a name in an example may be known only from an author or another message."""
    reference = Reference(context=dialog.context, expected_answer=dialog.expected_answer)
    return Case(dialog.messages, reference)


def clipped(text: str, longest: int) -> str:
    """Never through a word or a detail: half a name or a card number would not be masked."""
    if len(text) <= longest:
        return text
    spans = [hidden[:2] for hidden in Masker().hidden_in(text[: longest + _LONGEST_DETAIL])]
    spans += [word.span() for word in re.finditer(r"\w{1,40}", text[: longest + 1])]
    return text[: next((start for start, end in spans if start < longest < end), longest)] + "…"


def _sentence_for(error: NotJudgedError) -> str:
    sentences = {
        Fault.REFUSED: _("The model declined to answer; change the text or try another model."),
        Fault.TOO_LONG: _("The text is too long for this model; shorten it or try another model."),
        Fault.UNREADABLE_REPLY: _(
            "The model's reply could not be read; check the address or try a stronger model."
        ),
        Fault.RATE_LIMITED: _("The provider is limiting requests; try again in a minute."),
        Fault.NO_ANSWER: _("The provider did not answer; try again in a minute."),
    }
    return sentences.get(error.fault) or _(
        "The provider reported an error ({detail}); try again later or with another model."
    ).format(detail=error.detail)
