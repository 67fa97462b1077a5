import asyncio

import pytest

from core.domain.checklists import Reference, Wording
from core.domain.dialogs import Message
from core.judges.builtin.judge import BuiltinJudge, core_count
from core.judges.builtin.model import shared_model
from core.judges.protocol import Case
from tests.support.requirements import require_model


@pytest.fixture
def model():
    require_model()
    return shared_model(core_count())


@pytest.fixture
def ask(model):
    """A verdict on turns that alternate from the customer's, or are given as (role, text)."""

    def verdict_on(question, *turns, policy="", context="", **wording):
        pairs = [
            turn if isinstance(turn, tuple) else (("customer", "bot")[place % 2], turn)
            for place, turn in enumerate(turns)
        ]
        messages = tuple(Message(role=role, text=text) for role, text in pairs)
        case = Case(messages, Reference(policy=policy, context=context))
        reply = asyncio.run(BuiltinJudge().answer(case, [Wording(question=question, **wording)]))
        [verdict] = reply.verdicts
        if verdict.probability is not None:
            assert (verdict.answer == "yes") == (verdict.probability >= 0.5)
        for quote in filter(None, [verdict.quote, *(claim.quote for claim in verdict.claims)]):
            assert messages[quote.message].text[quote.start : quote.end] == quote.text
        return verdict

    return verdict_on
