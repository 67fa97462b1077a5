"""A hosted judge's structured completion for code that is not asynchronous, such as a page."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from core.domain.base import RefusedError
from core.domain.verdicts import Fault, Usage
from core.judges.connections import open_hosted_judge
from core.judges.hosted.completion import ReplyT
from core.judges.hosted.judge import HostedJudge
from core.judges.protocol import Case, NotJudgedError
from core.translations import _


@dataclass(frozen=True)
class Writer:
    judge: HostedJudge
    # False gives up after a second attempt.
    keeps_retrying: bool = True

    def complete(
        self, instructions: str, data: str, reply_model: type[ReplyT], sources: Sequence[Case] = ()
    ) -> tuple[ReplyT, Usage]:
        """`sources` are what `data` was cut from. Raises only RefusedError, with a sentence."""

        async def ask() -> tuple[ReplyT, Usage]:
            try:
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
    return Writer(open_hosted_judge(name, mask=mask))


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
