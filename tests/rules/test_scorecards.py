"""Judges, rules and people side by side: in the matrix, in plans and in trials."""

import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from sqlmodel import select

from core.domain.checklists import Checklist
from core.domain.fields import TIME_FIELDS, ComputedField
from core.domain.filters import DialogFilter
from core.domain.rules.counts import AtMostMessages
from core.domain.verdicts import Label, LabelOrigin
from core.judges.no_judge import NO_JUDGE
from core.results import rules
from core.results.loader import quoted_in_failures, results_in
from core.results.rules import RuleCount, UnknownFieldError, count_rule, require_fields
from core.results.scopes import checklists_with_results
from core.rights import NOBODY, OWNER, NotAllowedError
from core.runs.plans import plan_run
from core.runs.trials import estimate_trial, run_trial
from core.settings.environment import PROJECT_FOLDER
from core.store.database import close_database, reading, sqlite_path
from core.store.dialogs import find_dialogs
from core.store.erasure import erase_dialogs
from core.store.fields import field_column, merge_spellings
from core.store.labels import save_labels
from core.store.tables.checklists import RuleAnswerRow
from core.store.uploads import list_uploads, save_upload, undo_upload
from core.translations.rules import reason_of
from tests.support.matrices import stored_matrix
from tests.support.runs import request_for, run_here
from tests.support.scorecards import said, timed
from tests.support.stored import JUDGE, criterion, dialog, store_checklist, store_dialogs

SHORT = criterion("short", rule={"at_most_messages": 2})
BILLED = criterion("billed", answered_by="person")


def tagged(*tags):
    return [dialog(f"d{n}", fields={"Tags": one, "Team": "A"}) for n, one in enumerate(tags)]


def column(version, key, judge=JUDGE):
    matrix = stored_matrix(version, judge)
    return [matrix.outcome(row, matrix.column(key)) for row in range(len(matrix))]


def answer(version, number, key, given):
    label = Label(dialog_number=number, criterion=key, answer=given, origin=LabelOrigin.CORRECTION)
    save_labels(version, [label])


@pytest.fixture
def checked(monkeypatch):
    """The chats that the rule on length is asked about, by their first words."""
    seen, check = [], AtMostMessages.check

    def counting(rule, chat):
        seen.append(chat.messages[0].text)
        return check(rule, chat)

    monkeypatch.setattr(AtMostMessages, "check", counting)
    return seen


def test_a_rule_needs_no_run_and_is_the_same_under_any_judge():
    version = store_checklist(SHORT)
    assert checklists_with_results(OWNER) == []
    (first, _second) = store_dialogs([dialog("1"), dialog("2", "a", "b", "c")])
    (entry,) = checklists_with_results(OWNER)
    assert (entry.judge, entry.source_ids) == (NO_JUDGE, (first.source_id,))
    for judge in (NO_JUDGE, "builtin", JUDGE):
        assert column(version, "short", judge) == ["pass", "fail"]
    assert not plan_run(OWNER, request_for(version, judge="builtin", fresh=True)).has_work


def test_a_rule_follows_the_chats_their_fields_and_its_own_limit():
    happy = criterion("happy", rule={"field": "CSAT", "at_least": 4})
    version = store_checklist(SHORT, happy)
    store_dialogs([dialog("1", "a", "b", fields={"CSAT": "5"})])
    assert (column(version, "short"), column(version, "happy")) == (["pass"], ["pass"])
    store_dialogs([dialog("1", "a", "b", "c", fields={"CSAT": "1"})])
    assert (column(version, "short"), column(version, "happy")) == (["fail"], ["fail"])
    longer = store_checklist(criterion("short", rule={"at_most_messages": 3}))
    assert column(longer, "short") == ["pass"]
    undo_upload(list_uploads()[0].id)
    assert (column(version, "short"), column(version, "happy")) == (["pass"], ["pass"])


def test_after_a_restart_only_new_chats_are_read(checked):
    version = store_checklist(SHORT)
    store_dialogs([dialog("1"), dialog("2")])
    stored_matrix(version)
    close_database()
    store_dialogs([dialog("3")])
    assert column(version, "short") == column(version, "short") == ["pass"] * 3
    assert checked == ["Question 1", "Question 2", "Question 3"]


def test_an_erasure_leaves_nothing_of_what_rules_said_about_the_chat():
    def kept():
        with reading() as session:
            return b"".join(session.exec(select(RuleAnswerRow.packed)))

    version = store_checklist(SHORT)
    erased, _other = store_dialogs([dialog("1"), dialog("2", "a", "b", "c")])
    digest = bytes.fromhex(erased.messages_fingerprint[:16])
    stored_matrix(version)
    assert digest in kept()
    erase_dialogs([erased.number])
    assert digest not in kept()
    assert column(version, "short") == ["fail"]


def test_a_large_upload_is_answered_before_any_screen_opens(checked):
    version = store_checklist(SHORT)
    save_upload("Support bot", [("chats.csv", (dialog(str(n)) for n in range(2100)))])
    assert len(checked) == 2100
    assert stored_matrix(version).tallies["short"].passed == len(checked) == 2100


@pytest.mark.sqlite_only
def test_rules_are_answered_while_another_process_writes():
    version = store_checklist(SHORT)
    store_dialogs([dialog("1")])
    with closing(sqlite3.connect(sqlite_path())) as other:
        other.execute("BEGIN IMMEDIATE")
        assert column(version, "short") == ["pass"]


def test_only_for_costs_no_request_and_changing_it_buys_nothing_again(provider):
    provider.rule = lambda question, chat: "yes"
    store_dialogs(tagged("Refund", "vip, complaint", "sales", ""))
    only_for = {"Tags": ["refund", "complaint"], "Team": ["a"]}
    version = store_checklist(criterion("polite", only_for=only_for), SHORT, BILLED)
    plan = plan_run(OWNER, request_for(version))
    assert (plan.needed, plan.reused, plan.warnings) == (2, 0, [])
    run_here(version)
    assert column(version, "polite") == ["pass", "pass", "not_applicable", "not_applicable"]

    narrow = store_checklist(criterion("polite", only_for={"Tags": ["refund"]}, signal=True))
    answer(narrow, 2, "polite", "no")
    assert column(narrow, "polite") == ["pass", *["not_applicable"] * 3]
    (outside,) = results_in(stored_matrix(narrow), [2])
    assert outside["polite"].outcome == "not_applicable"
    assert outside["polite"].verdict.reason == "Only for chats with Tags = “refund”."
    assert not plan_run(OWNER, request_for(narrow)).has_work

    run_here(store_checklist(criterion("polite")))
    assert len(provider.requests) == 4


def test_a_plan_warns_when_a_criterion_is_for_none_of_the_chats():
    store_dialogs(tagged("refund"))
    version = store_checklist(criterion("polite", only_for={"Tags": ["refunds"]}))
    assert plan_run(OWNER, request_for(version)).warnings == [
        "“Polite” applies to none of these chats. Only for chats with Tags = “refunds”."
    ]


def test_a_judges_verdicts_wait_while_a_rule_or_a_person_has_the_question(provider):
    provider.rule = lambda question, chat: "yes"
    store_dialogs([dialog("1", "a", "b", "c")])
    run_here(store_checklist(criterion("short")))
    assert column(store_checklist(SHORT), "short") == ["fail"]
    by_person = store_checklist(criterion("short", answered_by="person"))
    assert column(by_person, "short") == ["not_judged"]
    again = store_checklist(criterion("short"))
    assert column(again, "short") == ["pass"]
    assert not plan_run(OWNER, request_for(again)).has_work


def test_a_persons_question_awaits_review_and_is_neither_an_error_nor_missing():
    store_dialogs([timed("c a", "1"), timed("c a", "2"), timed("c b", "3")])
    version = store_checklist(criterion("billed", answered_by="person", about="agent"))
    answer(version, 1, "billed", "no")
    matrix = stored_matrix(version)
    assert column(version, "billed") == ["fail", "not_judged", "not_applicable"]
    assert matrix.awaiting.ravel().tolist() == [False, True, False]
    assert not (matrix.errors.any() or matrix.missing.any() or matrix.incomplete.any())
    results = [found["billed"] for found in results_in(matrix, [1, 2, 3])]
    assert [result.is_awaiting_review for result in results] == [False, True, False]
    assert reason_of(results[0]) == "Answered by a person."


def test_a_late_reply_or_a_phrase_points_at_whoever_wrote_it():
    chat = [said("c", 0), said("b", 99), said("c", 100), said("a", 101, "Calm down", "Zoe")]
    chat += [said("c", 200), said("a", 900, author="Ann"), said("a", 901, "calm down", "Bob")]
    store_dialogs([dialog("1", *chat)])
    slow = criterion("slow", rule={"every_reply_within": "1m"})
    rude = criterion("rude", rule={"never_says": "calm down"})
    matrix = stored_matrix(store_checklist(slow, rude))
    for one, authors in ((slow, [None, "Ann"]), (rude, ["Bob", "Zoe"])):
        quoted = quoted_in_failures(matrix, one)
        assert [quoted.authors[code] for code in quoted.codes] == authors


def test_a_trial_asks_the_judge_only_what_is_a_judges(provider):
    provider.rule = lambda question, chat: "yes"
    checklist = Checklist(
        name="Try", criteria=[criterion("polite", only_for={"Tags": ["refund"]}), SHORT, BILLED]
    )
    chats = tagged("refund", "sales")
    assert estimate_trial(JUDGE, checklist, chats).needed == 1
    outcomes = [[r.outcome for r in x.values()] for x in run_trial(JUDGE, checklist, chats).results]
    assert outcomes == [["pass", "pass", "not_judged"], ["not_applicable", "pass", "not_judged"]]
    assert len(provider.requests) == 1


def test_a_draft_is_counted_on_the_newest_stored_chats(monkeypatch):
    store_dialogs(timed(one, one) for one in ("c0 a999", "c0 a1", "c0 a61", "c a", "a0"))
    draft = criterion("quick", rule={"first_reply_within": "1m"})
    assert count_rule(OWNER, draft, DialogFilter()) == RuleCount(1, 2, 1, 5, 5)
    monkeypatch.setattr(rules, "MOST_COUNTED", 4)
    assert count_rule(OWNER, draft, DialogFilter()) == RuleCount(1, 1, 1, 4, 5)
    with pytest.raises(NotAllowedError):
        count_rule(NOBODY, draft, DialogFilter())


def test_a_field_that_no_chat_has_is_refused_with_the_nearest():
    mistyped = [criterion("happy", rule={"field": "tag", "one_of": "vip"})]
    with pytest.raises(UnknownFieldError, match="field “tag”; did you mean “Tags”"):
        require_fields(mistyped, ["Team", "Tags"])
    with pytest.raises(UnknownFieldError, match="did you mean “@handling”"):
        require_fields([criterion("a", only_for={"Handled by": ["bot_only"]})], [])


def test_a_topic_is_never_taken_as_absent_where_it_cannot_be_known():
    one = criterion("short", rule=SHORT.rule, only_for={ComputedField.TOPIC: ["Refunds"]})
    with pytest.raises(UnknownFieldError, match="no topics"):
        require_fields([one], ["Tags"])
    (results,) = run_trial(NO_JUDGE, Checklist(name="Try", criteria=[one]), [dialog("1")]).results
    assert results["short"].outcome == "not_judged"


def test_waits_and_ratings_are_numbers_to_filter_by():
    scripts = {"c0 a30 c40 a400 s900": "5", "c0 b61": "2,5", "c a": "n/a", "c0 a0": "4"}
    store_dialogs(timed(script, script, fields={"CSAT": n}) for script, n in scripts.items())
    numbers = find_dialogs(DialogFilter()).numbers
    for name, expected in {
        ComputedField.FIRST_REPLY: [30, 61, np.nan, np.nan],
        ComputedField.LONGEST_WAIT: [360, 61, np.nan, np.nan],
        ComputedField.LENGTH: [400, 61, np.nan, np.nan],
        "CSAT": [5, 2.5, np.nan, 4],
    }.items():
        assert field_column(name, numbers).is_number
        np.testing.assert_array_equal(field_column(name, numbers).numbers, expected)
    assert not field_column(ComputedField.HANDLING, numbers).is_number

    def found(**conditions):
        return find_dialogs(DialogFilter(**conditions)).numbers.tolist()

    assert found(ranges={"CSAT": (None, 4)}) == [2, 4]
    assert found(ranges={ComputedField.FIRST_REPLY: (30, 60), "CSAT": (4, None)}) == [1]
    assert found(fields={ComputedField.FIRST_REPLY: ["5m"]}) == [2]


@pytest.mark.sqlite_only
def test_release_1s_chats_get_their_waits_and_rules(home):
    home.mkdir()
    shutil.copy(PROJECT_FOLDER / "tests/releases/v1/chatcheck.db", home)
    matrix = stored_matrix(store_checklist(criterion("quick", rule={"first_reply_within": "1m"})))
    assert (matrix.tallies["quick"].passed, matrix.tallies["quick"].failed) == (2, 1)
    for name in TIME_FIELDS:
        assert field_column(name, matrix.dialogs.numbers).numbers.tolist() == [60, 60, 300]


def test_merging_an_agents_spellings_renames_no_customer():
    fields = dict.fromkeys(["Operator", "Customer", "Customer's manager", "City"], "A. Lee")
    (stored,) = store_dialogs([dialog("1", assignee="A. Lee", fields=fields)])
    merge_spellings(["A. Lee"], "Ann Lee")
    numbers = np.array([stored.number])
    renamed = [
        name
        for name in (ComputedField.ASSIGNEE, *fields)
        if field_column(name, numbers).present_values() == ["Ann Lee"]
    ]
    assert renamed == [ComputedField.ASSIGNEE, "Operator"]
