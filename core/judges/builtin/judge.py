"""The built-in judge. Importing or creating it loads nothing heavy."""

import asyncio
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from core.domain.checklists import Wording
from core.domain.declining import why_declined
from core.domain.verdicts import Usage, Verdict
from core.judges.builtin.download import REPOSITORY, REVISION
from core.judges.protocol import Case, Estimate, NotJudgedError, Reply
from core.translations import using_language

if TYPE_CHECKING:
    from core.judges.builtin.model import Model

# What one laptop core gets through, for the estimate.
_SECONDS_PER_QUESTION = 0.15
_CHARACTERS_PER_SECOND = 1200
# Each core needs working memory of its own.
_MOST_CORES = 16


def core_count() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


class BuiltinJudge:
    name = "builtin"
    # Raise it with any change to the method, its examples or the model.
    prompt_version = "2"

    def __init__(self) -> None:
        self._cores = min(core_count(), _MOST_CORES)
        self._model: Model | None = None
        self._loading = asyncio.Lock()

    @property
    def capacity(self) -> int:
        """Enough calls at once for inputs of one length to meet in a batch."""
        return 8 * self._cores

    def warms_cache(self, case: Case) -> bool:
        return False

    def estimate(self, case: Case, wordings: Sequence[Wording]) -> Estimate:
        """It is free. The seconds are those of one call among `capacity` others."""
        characters = sum(len(message.text) for message in case.messages)
        alone = len(wordings) * (_SECONDS_PER_QUESTION + characters / _CHARACTERS_PER_SECOND)
        return Estimate(Usage(), alone * self.capacity / self._cores)

    async def answer(self, case: Case, wordings: Sequence[Wording]) -> Reply:
        for wording in wordings:
            if fault := why_declined(self.name, wording):
                raise NotJudgedError(fault)
        async with self._loading:
            model = self._model = self._model or await asyncio.to_thread(self._load)
        verdicts = await asyncio.gather(*(self._answer(model, case, w) for w in wordings))
        return Reply(tuple(verdicts), Usage())

    async def aclose(self) -> None:
        """The model stays loaded for the process's next run."""

    def _load(self) -> "Model":
        from core.judges.builtin.model import shared_model

        return shared_model(self._cores)

    async def _answer(self, model: "Model", case: Case, wording: Wording) -> Verdict:
        from core.judges.builtin.verdicts import reach_verdict

        with using_language(wording.language):
            verdict = await reach_verdict(model, case, wording)
        return verdict.model_copy(update={"model_version": f"{REPOSITORY}@{REVISION[:7]}"})
