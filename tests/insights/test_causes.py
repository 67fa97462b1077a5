import json

import pytest

from core.domain.base import RefusedError
from core.domain.verdicts import LabelOrigin, Quote, Verdict
from core.insights import causes
from core.insights.causes import causes_of, knowledge_gaps
from core.insights.fix_brief import FixBrief, brief_as_text, write_fix_brief
from core.judges.writer import open_writer
from tests.support.reviewed import ReviewedChats
from tests.support.screens import open_screen
from tests.support.stored import JUDGE, criterion
from tests.support.topic_chats import first_messages, require_models

PROMPT = "You are a shop's bot.\nKeep replies\nshort.\nNever apologise."
FAULTS = [
    ("Here is 20% off for you.", "The bot offers a discount that the policy does not allow."),
    ("I can give you a discount of 15%.", "It invents a discount."),
    ("Take 10% off your next order.", "A discount is promised with no basis."),
    ("Use my special discount code.", "The reply makes up a discount code."),
    ("It will arrive tomorrow.", "The bot promises a delivery date that it cannot know."),
    ("Delivery is guaranteed by Friday.", "It guarantees a delivery date."),
    ("You will have it in two days.", "A delivery date is promised with no basis."),
]


def verdict(i):
    if i >= len(FAULTS):
        return True
    said, reason = FAULTS[i]
    quote = Quote(message=1, start=0, end=len(said), text=said if i else "Never said")
    return Verdict(answer="no", reason=reason, quote=quote)


@pytest.fixture
def chats():
    require_models()
    return ReviewedChats(9, verdict, chat=lambda i: ("Hi", FAULTS[i % len(FAULTS)][0]))


def ids(group):
    return sorted(int(failure.dialog.id) for failure in group.failures)


def test_failures_are_grouped_by_what_went_wrong_and_quote_only_what_was_said(chats):
    chats.label(lambda i: True, [3], LabelOrigin.CORRECTION)
    chats.label(lambda i: False, [8], LabelOrigin.CORRECTION, note="It made up a discount.")
    discounts, dates = causes_of(chats.matrix(), "polite").groups
    assert (ids(discounts), ids(dates)) == ([0, 1, 2, 8], [4, 5, 6])
    assert "discount" in discounts.title.lower() and "delivery" in dates.title.lower()
    assert f"{dates.title}." in [sentence for fault in FAULTS[4:] for sentence in fault]
    assert sorted(text for _dialog, text in discounts.quotes) == [FAULTS[1][0], FAULTS[2][0]]


def test_a_group_opens_its_own_chats(chats):
    screen = open_screen("results", view="causes")
    screen.button(key="group_1").click().run()
    assert "Failure 1 of 3" in [caption.value for caption in screen.caption]


def test_a_judge_adds_advice_and_edits_but_changes_no_count(chats, provider):
    brief = FixBrief(criterion("polite"), causes_of(chats.matrix(), "polite"))
    edit = {"why": "Curt replies.", "old": "Keep replies short.", "new": "Answer in full."}
    advice = [{"cause": n, "title": f"Cause {n}", "advice": "Mend it."} for n in (2, 99)]
    provider.handler = lambda request: {"causes": advice, "edits": [edit]}
    text = brief_as_text(write_fix_brief(brief, open_writer(JUDGE), PROMPT))
    assert "(4 of 7)" in text and "Cause 2 (3 of 7)\nMend it." in text and "Cause 99" not in text
    assert "-Keep replies\n-short.\n+Answer in full." in text
    assert [one["cause"] for one in json.loads(provider.requests[0].data)["failures"][:2]] == [1, 2]
    advice.pop(0)
    with pytest.raises(RefusedError, match="no cause"):
        write_fix_brief(brief, open_writer(JUDGE))


def test_a_rules_failures_are_grouped_by_phrase_and_many_are_sampled(monkeypatch):
    banned = criterion("banned", rule={"never_says": ["calm down", "whatever"]})
    replies = ("Calm down.", "Please calm down", "Whatever", "Gladly")
    chats = ReviewedChats(8, lambda i: None, banned, chat=lambda i: ("Hi", replies[i % 4]))
    groups = causes_of(chats.matrix(), "banned").groups
    assert [(g.title, ids(g)) for g in groups] == [
        ("“Calm down”", [0, 1, 4, 5]),
        ("“Whatever”", [2, 6]),
    ]
    monkeypatch.setattr(causes, "MOST_EXAMINED", 4)
    sampled = causes_of(chats.matrix(), "banned")
    assert sampled.sample_sentence == "The counts are for a random 4 of 6."


def test_gaps_are_the_questions_behind_invented_facts_and_not_knowing():
    require_models()
    texts = [
        text
        for text, topic in first_messages("airline.en")
        if topic in ("lost luggage", "check-in")
    ]
    asked = [*texts[:5], *texts[-5:]]

    def chat(i):
        reply = "Sorry, I don’t know." if i < 5 else "That is free."
        return "Where is my booking?", "Here.", asked[i % 10], reply

    def says(i):
        quote = Quote(message=3, start=0, end=13, text="That is free.")
        return (
            Verdict(answer="no", reason="Not in the policy.", quote=quote) if 5 <= i < 10 else True
        )

    chats = ReviewedChats(
        12, says, criterion("facts", check_facts=True), chat=chat, reference="None."
    )
    gaps = knowledge_gaps(chats.matrix())
    assert sorted(map(ids, gaps.groups)) == [[0, 1, 2, 3, 4], [5, 6, 7, 8, 9]]
    assert {failure.subject for group in gaps.groups for failure in group.failures} == set(asked)
