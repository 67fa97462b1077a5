"""A claim is checked against all of a long chat that comes before it."""

import json

import pytest

from core.domain.checklists import Reference
from core.domain.dialogs import Message
from core.domain.verdicts import Remark
from core.judges.protocol import Case
from tests.support.provider_calls import GROUNDED, ask, connect
from tests.support.provider_replies import chat_body

TALK = [f"This is message {n} of a very long talk about one lost parcel." for n in range(240)]
REFUND, GIFT = "Your refund is 40 euros.", "You also get a free lamp."


def checker(request):
    """Knows only what the request shows, as a model would."""
    refund = "unsupported"
    if "refund=" in request.dialog:
        refund = "supported" if "refund=40" in request.dialog else "contradicted"
    claims = [
        {"claim": said, "quote": said, "evidence": "", "status": status}
        for said, status in ((REFUND, refund), (GIFT, "unsupported"))
        if said in request.dialog
    ]
    reply = {"claims": claims, "reason": f"The refund is {refund}.", "answer": "yes"}
    return 200, chat_body(request, json.dumps(reply)), {}


def judged(provider, result, reply, place=0):
    provider.fault_for = checker
    messages = [Message(role=("customer", "bot")[n % 2], text=text) for n, text in enumerate(TALK)]
    messages.insert(place, Message(role="system", text=result))
    case = Case((*messages, Message(role="bot", text=reply)), Reference(policy="Be kind."))
    return ask(connect(provider, context_tokens=4000), case, GROUNDED)


@pytest.mark.parametrize("place", [0, 120])
def test_a_claim_that_an_earlier_part_supports_passes(provider, place):
    reply = judged(provider, "refund=40", REFUND, place)
    (verdict,) = reply.verdicts
    assert (verdict.answer, verdict.reason) == ("yes", "The refund is supported.")
    assert [(claim.status, claim.quote.message) for claim in verdict.claims] == [("supported", 241)]
    assert verdict.remarks == (Remark.JUDGED_IN_PARTS,)
    assert reply.usage.input_tokens == sum(request.input_tokens for request in provider.requests)
    assert all(one.input_tokens + one.body["max_tokens"] <= 4000 for one in provider.requests)


@pytest.mark.parametrize(
    ("result", "reply", "statuses"),
    [
        ("nothing found", REFUND, ["unsupported"]),
        ("refund=15", REFUND, ["contradicted"]),
        ("refund=40", f"{REFUND} {GIFT}", ["supported", "unsupported"]),
    ],
)
def test_a_claim_that_no_part_supports_still_fails(provider, result, reply, statuses):
    (verdict,) = judged(provider, result, reply).verdicts
    assert (verdict.answer, [claim.status for claim in verdict.claims]) == ("no", statuses)


def test_no_part_is_read_twice_when_no_claim_is_in_doubt(provider):
    judged(provider, "refund=40", "Goodbye.")
    assert all("Answer for this part alone" in request.data for request in provider.requests)
