"""What judging would cost, worked out from the very requests that would be sent."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from core.domain.base import RefusedError
from core.domain.checklists import Checklist, Reference, Wording
from core.domain.dialogs import Message, Role
from core.domain.verdicts import Usage
from core.judges.protocol import Case, Judge
from core.runs.questions import Job, calls_for, sort_questions
from core.store.preferences import time_zone
from core.translations import _


@dataclass(frozen=True)
class Forecast:
    """`needed` counts the verdicts to ask for. `usage.cost` is None if the price is unknown."""

    needed: int
    usage: Usage
    seconds: float


def forecast(
    judge: Judge,
    checklist: Checklist,
    jobs: Sequence[Job],
    *,
    economy: bool = False,
    fresh: bool = False,
    factor: float = 1,
) -> Forecast:
    """For `factor` times as many jobs like these."""
    _answered, open_questions = sort_questions(
        jobs, checklist, judge, time_zone(), math.inf if fresh else 0
    )
    seen: set[str] = set()
    usage, seconds, longest = Usage(), 0.0, 0.0
    for questions in open_questions:
        new = {question.key: question for question in questions if question.key not in seen}
        seen.update(new)
        for call in calls_for(list(new.values()), economy):
            estimate = judge.estimate(call.case, call.wordings)
            usage += estimate.usage
            seconds += estimate.seconds
            longest = max(longest, estimate.seconds)
    scaled = Usage(
        input_tokens=round(usage.input_tokens * factor),
        cached_tokens=round(usage.cached_tokens * factor),
        output_tokens=round(usage.output_tokens * factor),
        cost=None if usage.cost is None else usage.cost * factor,
    )
    seconds = max(seconds / judge.capacity * factor, longest)
    return Forecast(round(len(seen) * factor), scaled, seconds)


def require_price(judge: Judge) -> None:
    """A budget means nothing without a price."""
    case = Case((Message(role=Role.CUSTOMER, text="Hello"),), Reference())
    if judge.estimate(case, [Wording(question="Is it a greeting?")]).usage.cost is None:
        raise RefusedError(
            _(
                "The price of {judge} is unknown, so a budget cannot be kept; type its price into "
                "its connection in Settings, or run without a budget."
            ).format(judge=judge.name)
        )
