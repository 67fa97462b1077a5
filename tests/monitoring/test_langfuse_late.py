"""What comes late, from Langfuse or for it, still arrives."""

from datetime import UTC, datetime, timedelta

import pytest

from core.domain.checklists import Answer
from core.domain.filters import DialogFilter
from core.domain.verdicts import Label, LabelOrigin
from core.feeds.langfuse.feed import LangfuseFeed
from core.store.alerts import current_alerts
from core.store.dialogs import find_dialogs
from core.store.labels import save_labels, withdraw_label
from core.store.uploads import list_uploads
from tests.support.langfuse import PUBLIC_KEY, SECRET_KEY, Langfuse
from tests.support.monitors import monitor_for, one_round, open_kinds
from tests.support.stored import criterion, store_checklist


@pytest.fixture
def langfuse():
    with Langfuse() as server:
        yield server


@pytest.fixture
def version(runs, provider):
    provider.rule = lambda question, dialog: True
    return store_checklist(criterion("polite"), criterion("clear"))


@pytest.fixture
def monitor(langfuse, version):
    keys = (PUBLIC_KEY, SECRET_KEY)
    return monitor_for(version, LangfuseFeed(address=langfuse.address), keys=keys)


def ago(**span):
    return datetime.now(UTC) - timedelta(**span)


def scores(langfuse):
    return sorted((score["name"], score["value"]) for score in langfuse.scores.values())


ALL_PASSED = [("chatcheck", 1), ("chatcheck.clear", 1), ("chatcheck.polite", 1)]


def test_a_correction_reaches_langfuse_after_a_month_and_so_does_taking_it_back(
    langfuse, monitor, version
):
    langfuse.add_trace("t1", ago(minutes=1), "Hi", "Hello")
    one_round(monitor)
    [number] = find_dialogs(DialogFilter()).numbers.tolist()
    for answer, expected in [
        (Answer.NO, [("chatcheck", 0.5), ("chatcheck.clear", 1), ("chatcheck.polite", 0)]),
        (Answer.NOT_APPLICABLE, ALL_PASSED[:2]),
        (Answer.YES, ALL_PASSED),
    ]:
        origin = LabelOrigin.CORRECTION
        save_labels(
            version, [Label(dialog_number=number, criterion="polite", answer=answer, origin=origin)]
        )
        one_round(monitor, days=30)
        assert scores(langfuse) == expected
        withdraw_label(version, number, "polite")
        one_round(monitor, days=30)
        assert scores(langfuse) == ALL_PASSED
        assert not any("a person" in s.get("comment", "") for s in langfuse.scores.values())


def test_a_new_judge_leaves_the_scores_of_old_dialogs_alone(langfuse, monitor, version):
    langfuse.add_trace("t1", ago(minutes=1), "Hi", "Hello")
    one_round(monitor)
    one_round(monitor, days=8)
    monitor_for(version, monitor.plan.feed, replacing=monitor, judge="openai:gpt-6.2-sol")
    one_round(monitor, days=9)
    assert (scores(langfuse), open_kinds()) == (ALL_PASSED, [])


def test_traces_that_are_listed_hours_or_days_late_are_pulled_once(langfuse, monitor):
    one_round(monitor)
    langfuse.add_trace("hours", ago(hours=5), "Hi", "Hello")
    one_round(monitor)
    assert len(find_dialogs(DialogFilter())) == 1
    one_round(monitor, days=3)
    langfuse.add_trace("days", ago(hours=4), "Hi", "Good day")
    one_round(monitor, days=4)
    one_round(monitor, days=5)
    assert [(upload.new, upload.unchanged) for upload in list_uploads()] == [(1, 0), (1, 0)]


def test_a_long_retry_after_holds_over_rounds_and_loses_nothing(langfuse, monitor):
    langfuse.add_trace("t1", ago(minutes=1), "Hi", "Hello")
    langfuse.script.append((429, {"Retry-After": 3600}))
    before = len(langfuse.requests)
    one_round(monitor)
    one_round(monitor, minutes=59)
    assert len(langfuse.requests) == before + 1
    assert "asked for a pause until" in current_alerts()[0].problem.cause
    one_round(monitor, minutes=61)
    assert (scores(langfuse), open_kinds()) == (ALL_PASSED, [])


def test_saving_a_monitor_that_langfuse_answers_ends_its_pause(langfuse, monitor, version):
    langfuse.add_trace("t1", ago(minutes=1), "Hi", "Hello")
    langfuse.script.append((429, {"Retry-After": 365 * 24 * 3600}))
    one_round(monitor)
    assert scores(langfuse) == []
    one_round(monitor_for(version, LangfuseFeed(address=langfuse.address), replacing=monitor))
    assert (scores(langfuse), open_kinds()) == (ALL_PASSED, [])
