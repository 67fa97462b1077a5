"""Each rule at its border, as a matrix and as whole results."""

import pytest

from core.domain.fields import as_number
from core.domain.rules import read_rule
from core.domain.rules.base import RuleError
from core.translations import using_language
from core.translations.rules import reason_of, rule_problem
from tests.support.scorecards import results_of, said, timed
from tests.support.stored import dialog

NO_CUSTOMER = "not_applicable: The customer says nothing in this chat."
NO_TIME = "not_judged: A message has no time, so the wait cannot be measured."


def told(chats, **properties):
    return [f"{one.outcome}: {reason_of(one)}" for one in results_of(chats, **properties)]


def check_waits(expected, **properties):
    chats = [timed(script, f"chat {script}") for script in expected]
    assert dict(zip(expected, told(chats, **properties), strict=True)) == expected


def test_the_first_reply():
    check_waits(
        {
            "c0 a120": "pass: First reply after 2 min.",
            "c0 a121": "fail: First reply after 2 min 1 s.",
            "c0 b120.2": "fail: First reply after 2 min 1 s.",
            "c0 c200 a250": "fail: First reply after 4 min 10 s.",
            "c0 s1 a90061": "fail: First reply after 1 d 1 h 1 min 1 s.",
            "b0 c500 b505 c600 a9000": "pass: First reply after 5 s.",
            "c10 a7": "pass: First reply after 0 s.",
            "c0 a5 c a": "pass: First reply after 5 s.",
            "c0 s1": "fail: Nobody replies to the customer.",
            "b c": "fail: Nobody replies to the customer.",
            "b0 a900": NO_CUSTOMER,
            "c c100 a110": NO_TIME,
            "c0 a a5": NO_TIME,
        },
        rule={"first_reply_within": "2m"},
    )


def test_about_narrows_whose_message_is_a_reply():
    check_waits(
        {
            "c0 b1 c100 a120": "pass: First reply after 2 min.",
            "c0 b1 c100 a121": "fail: First reply after 2 min 1 s.",
            "c0 b1": "fail: No agent replies to the customer.",
        },
        rule={"first_reply_within": "2m"},
        about="agent",
    )


def test_every_reply():
    check_waits(
        {
            "c0 a5 c10 a610": "pass: The longest wait is 10 min.",
            "c0 a5 c10 c600 a611 c620 a621": "fail: The longest wait is 10 min 1 s.",
            "c0 a5 a5000 c6000": "pass: The longest wait is 5 s.",
            "c0 a5 c": "pass: The longest wait is 5 s.",
            "c0 a5 c a20": NO_TIME,
            "c0 a700 c a720": "fail: The longest wait is 11 min 40 s.",
            "c0": "fail: Nobody replies to the customer.",
            "a0": NO_CUSTOMER,
        },
        rule={"every_reply_within": "10m"},
    )


def test_a_phrase_is_whole_words_in_a_reply_and_is_highlighted():
    replies = {
        "Well, CALM\u00a0\ndown.": "CALM\u00a0\ndown",
        "I don’t care": "don’t care",
        "Всё, успокойтесь": "успокойтесь",
        "Это ваша проблёма": "ваша проблёма",
        "Try (a+)+ now": "(a+)+",
        "A calm downstream": None,
        "aaaa": None,
    }
    chats = [dialog(reply, "Calm down", reply, said("s", text="calm down")) for reply in replies]
    banned = ["calm down", "don't care", "успоко*", "ваша проблема", "(a+)+"]
    results = results_of(chats, rule={"never_says": banned})
    for (reply, phrase), result in zip(replies.items(), results, strict=True):
        quote = result.verdict.quote
        assert result.outcome == ("fail" if phrase else "pass")
        assert (quote and reply[quote.start : quote.end]) == (quote and quote.text) == phrase


@pytest.mark.parametrize(
    ("about", "outcomes"),
    [
        ("dialog", ["fail", "pass", "pass"]),
        ("customer", ["pass", "fail", "fail"]),
        ("agent", ["not_applicable", "fail", "pass"]),
    ],
)
def test_about_says_whose_words_are_searched(about, outcomes):
    chats = [
        dialog("1", "Sorry", "Hello"),
        dialog("2", "Hello", "Sorry", said("a")),
        dialog("3", "Hello", "Hello", said("a", text="My apologies")),
    ]
    results = results_of(chats, rule={"says": ["sorry", "apolog*"]}, about=about)
    assert [result.outcome for result in results] == outcomes


def test_system_messages_are_not_counted():
    check_waits(
        {"c s a s b": "pass: 3 messages.", "c a c a": "fail: 4 messages."},
        rule={"at_most_messages": 3},
    )


def test_a_fields_number():
    chats = [dialog(n, fields={"CSAT": n}) for n in ("4", "3,9", "5/5", "5.01", "", "good")]
    assert told(chats, rule={"field": "CSAT", "at_least": 4, "at_most": 5}) == [
        "pass: The field “CSAT” holds “4”.",
        "fail: The field “CSAT” holds “3,9”.",
        "pass: The field “CSAT” holds “5/5”.",
        "fail: The field “CSAT” holds “5.01”.",
        "not_applicable: The field “CSAT” is empty.",
        "not_judged: The field “CSAT” holds “good”, which is not a number.",
    ]


def test_a_fields_whole_value_or_tag():
    chats = [dialog(n, fields={"Tags": n}) for n in ("REFUND", "vip, refund", "refunded")]
    results = results_of(chats, rule={"field": "Tags", "one_of": ["Refund"]})
    assert [result.outcome for result in results] == ["pass", "pass", "fail"]


def test_a_rule_reads_a_waiting_time_in_seconds():
    check_waits(
        {
            "c0 a5 c61": "pass: The field “Longest wait” holds 5 s.",
            "c0 a6": "fail: The field “Longest wait” holds 6 s.",
        },
        rule={"field": "@longest_wait", "at_most": 5},
    )


def test_the_good_answer_may_be_no():
    chats = [dialog("1", "Hi", "A lawyer"), dialog("2")]
    results = results_of(chats, rule={"says": "lawyer"}, good_answer="no")
    assert [(one.verdict.answer, one.outcome) for one in results] == [
        ("yes", "fail"),
        ("no", "pass"),
    ]


def test_evidence_is_in_the_readers_language():
    (result,) = results_of([timed("c0 a250")], rule={"first_reply_within": "2m"})
    with using_language("ru"):
        assert reason_of(result) == "Первый ответ через 4 мин 10 с."


def test_numbers_are_read_as_people_write_them():
    numbers = {"4,5": 4.5, "-1 200,50": -1200.5, "1,200": 1200, "0,125": 0.125, "1.200": 1.2}
    numbers |= {"1,234.5": 1234.5, "1.234,5": 1234.5, "1.234.567": 1234567, "$25": 25, "85%": 85}
    numbers |= {"4 из 5": 4, "5 - very good": 5}
    numbers |= dict.fromkeys(["", "nan", "1e9", "2026-03-01", "01.03.2026", "12:30", "2nd"])
    assert {text: as_number(text) for text in numbers} == numbers


def test_a_rule_is_written_as_it_is_read():
    for typed, written in {"90 сек": "90s", "1h30m": "90m", "1,5 h": "90m", "24h": "1d"}.items():
        rule = read_rule({"working_hours": "yes", "every_reply_within": typed})
        assert rule.written == {"every_reply_within": written, "working_hours": True}
        assert read_rule(rule.written) == rule


def test_a_rule_that_cannot_be_read_says_what_to_write():
    refused = [
        ({"first_reply_within": 2}, "a time such as 45s"),
        ({"first_reply_within": "0s"}, "a time such as 45s"),
        ({"first_reply_within": "999999999d"}, "a time such as 45s"),
        ({"first_reply_withn": "2m"}, "use first_reply_within"),
        ("polite", "There is no rule “polite”"),
        ({"says": [" "]}, "a list of 1 to 500"),
        ({"says": [["a"]]}, "a list of 1 to 500"),
        ({"says": "a", "never_says": "b"}, "no setting “never_says”"),
        ({"at_most_messages": 1.5}, "a whole number"),
        ({"at_most_messages": True}, "a whole number"),
        ({"field": "CSAT"}, "at_least, at_most or one_of"),
        ({"field": "CSAT", "at_least": 5, "at_most": 4}, "cannot be above"),
        ({"field": "CSAT", "at_least": "high"}, "a number, not “high”"),
    ]
    for written, words in refused:
        with pytest.raises(RuleError) as raised:
            read_rule(written)
        assert words in rule_problem(raised.value)
