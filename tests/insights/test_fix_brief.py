import json

import pytest

from core.domain.base import RefusedError
from core.domain.verdicts import LabelOrigin, Quote, Verdict
from core.insights.fix_brief import Edit, apply_edits, brief_as_text, write_fix_brief
from core.judges.writer import clipped, open_writer
from tests.support.reviewed import ReviewedChats
from tests.support.stored import JUDGE

PROMPT = "You are a shop's bot.\nKeep replies\nshort.\nNever apologise."


def failing(i):
    text = f"Reply {i}" if i else "Never said"
    return Verdict(answer="no", reason="Curt.", quote=Quote(message=1, start=0, end=7, text=text))


def diagnosis(*numbers, edits=()):
    causes = [
        {"title": f"Cause {i}", "advice": "Mend it.", "failures": own}
        for i, own in enumerate(numbers)
    ]
    return {"causes": causes, "edits": list(edits)}


def test_code_counts_each_failure_once_and_quotes_only_what_was_said(provider):
    desk = ReviewedChats(10, lambda i: failing(i) if i < 7 else True)
    desk.label(lambda i: True, [6], LabelOrigin.CORRECTION)
    edit = {"why": "Curt replies.", "old": "Keep replies short.", "new": "Answer in full."}
    provider.handler = lambda request: diagnosis([1, 1, 99], [1, 2, 3, 4], [0], edits=[edit])
    brief = write_fix_brief(desk.matrix(), "polite", open_writer(JUDGE), PROMPT)
    counts = [(cause.title, len(cause.failures)) for cause in brief.causes]
    assert counts == [("Cause 1", 3), ("Cause 0", 1), ("Other causes", 2)]
    quotes = [(d.id, text) for cause in brief.causes for d, text in cause.quotes]
    assert sorted(quotes) == [(str(i), f"Reply {i}") for i in range(1, 6)]
    text = brief_as_text(brief)
    assert "Failures: 6 of 10." in text and "Cause 1 (3 of 6)" in text
    assert "-Keep replies\n-short.\n+Answer in full." in text


def test_many_failures_are_sampled_and_the_brief_says_so(provider):
    desk = ReviewedChats(130, failing)
    provider.handler = lambda request: diagnosis(list(range(1, 200)))
    brief = write_fix_brief(desk.matrix(), "polite", open_writer(JUDGE))
    assert len(json.loads(provider.requests[0].data)["failures"]) == brief.examined == 100
    assert brief.summary == "Failures: 130 of 130. The counts below are for a random 100."


def test_a_reply_that_names_no_failure_is_refused_and_no_model_still_gives_quotes(provider):
    desk = ReviewedChats(3, failing)
    provider.handler = lambda request: diagnosis([50])
    with pytest.raises(RefusedError, match="no cause"):
        write_fix_brief(desk.matrix(), "polite", open_writer(JUDGE))
    (everything,) = write_fix_brief(desk.matrix(), "polite", None).causes
    assert len(everything.quotes) == 2


def test_an_edit_applies_only_where_it_names_one_place():
    pairs = [("Never apologise.", ""), ("e", "x"), ("Not there", "x"), ("", r"Say \1 sorry.")]
    change = apply_edits(PROMPT, [Edit(why=old, old=old, new=new) for old, new in pairs])
    assert change.after == "You are a shop's bot.\nKeep replies\nshort.\n\nSay \\1 sorry."
    assert change.dropped == 2


def test_a_long_message_is_never_cut_through_a_card_number():
    assert clipped("My card is 4111 1111 1111 1111, thanks", 25) == "My card is …"
