"""What release 2 stored. Never make the files in v2/ again, or change these facts.

The chats and people's answers in them are invented, and the verdicts are the loopback provider's.
"""

import shutil
from datetime import date
from pathlib import Path

import pytest

from core.authoring.files import read_checklist
from core.authoring.saved import find_checklist, load_version
from core.domain.activity import Action
from core.domain.filters import DialogFilter
from core.feeds.registry import feed_of
from core.insights.topics.listing import list_topics
from core.monitoring.monitors import list_monitors
from core.reports.labels import import_label_file
from core.results.dialogs import find_dialogs, list_sources, load_dialogs
from core.results.loader import load_matrix, load_results
from core.rights import OWNER
from core.store import accounts, sign_ins
from core.store.activity import list_activity
from core.store.coaching import list_sessions
from core.store.preferences import working_hours
from core.store.pulls import PullRecord, pulled_into
from core.store.teams import list_teams
from core.store.tokens import find_token
from core.team.assignments import current_assignments, rule_of
from core.team.calibration import CalibrationRound, list_calibrations
from core.team.disputes import list_disputes
from tests.support.command import chatcheck

STORED = Path(__file__).with_name("v2")
JUDGE = "openai:test-model"
# It opens nothing but the data in v2/.
TOKEN = "chk_44cb19c1b634a492595d2b22727afbf8c11c12bb5e52a250"


@pytest.fixture
def version(home):
    home.mkdir()
    shutil.copy(STORED / "chatcheck.db", home)
    return service_desk()


def service_desk():
    return load_version(OWNER, find_checklist(OWNER, "Service desk").id)


def support():
    return next(source.id for source in list_sources(OWNER) if source.name == "Support")


def dialogs():
    numbers = find_dialogs(OWNER, DialogFilter(source_ids=(support(),))).numbers
    return {dialog.id: dialog for dialog in load_dialogs(OWNER, numbers)}


def result(version, dialog_id, key):
    return next(load_results(OWNER, version, JUDGE, [dialogs()[dialog_id].number]))[key]


def assert_is_the_service_desk(checklist):
    one = {criterion.key: criterion for criterion in checklist.criteria}
    assert (checklist.name, len(one)) == ("Service desk", 9)
    assert {key: criterion.rule.written for key, criterion in one.items() if criterion.rule} == {
        "first": {"first_reply_within": "2m"},
        "every": {"every_reply_within": "5m", "working_hours": True},
        "apologises": {"says": ["sorry", "извин*"]},
        "banned": {"never_says": ["calm down"]},
        "short": {"at_most_messages": 12},
        "satisfied": {"field": "CSAT", "at_least": 4},
    }
    assert (one["first"].about, one["apologises"].only_for) == ("agent", {"Tags": ("refund",)})
    assert one["polite"].critical and one["leaves"].signal
    assert one["billed"].answered_by == "person"


def assert_gives_the_same_figures(version):
    assert_is_the_service_desk(version.checklist)
    matrix = load_matrix(OWNER, version, JUDGE, DialogFilter(source_ids=(support(),)))
    assert {key: (t.passed, t.failed, t.not_applicable) for key, t in matrix.tallies.items()} == {
        "polite": (3, 1, 0),
        "first": (2, 2, 0),
        "every": (3, 1, 0),
        "apologises": (1, 1, 2),
        "banned": (3, 1, 0),
        "short": (4, 0, 0),
        "satisfied": (2, 1, 1),
        "billed": (0, 0, 0),
        "leaves": (1, 3, 0),
    }
    assert not matrix.outdated.any()
    verdict = result(version, "202", "polite").verdict
    assert (verdict.reason, verdict.quote.text) == ("It sends the customer away.", "the manual")


@pytest.mark.parametrize("name", ["checklist.yaml", "checklist.xlsx"])
def test_a_checklist_file_opens_whole(name):
    assert_is_the_service_desk(read_checklist(STORED / name))


def test_an_encrypted_backup_is_restored(monkeypatch):
    monkeypatch.setenv("CHATCHECK_BACKUP_PASSPHRASE", "an invented passphrase")
    assert chatcheck("restore", STORED / "backup.db.age").returncode == 0
    assert_gives_the_same_figures(service_desk())


def test_judging_the_same_file_again_buys_nothing_and_brings_no_erased_chat_back(version, provider):
    assert_gives_the_same_figures(version)
    options = ("--checklist", STORED / "checklist.yaml", "--judge", JUDGE, "--source", "Support")
    assert chatcheck("judge", STORED / "chats.csv", *options).returncode == 0
    assert provider.requests == []
    assert sorted(dialogs()) == ["201", "202", "203", "204"]
    assert service_desk().number == version.number
    assert_gives_the_same_figures(version)


def test_topics_surveys_working_hours_and_a_helpdesk_are_kept(version):
    ids = {dialog.number: id for id, dialog in dialogs().items()}
    topics = {
        one.name: sorted(ids[n] for n in one.numbers) for one in list_topics(OWNER, support())
    }
    assert topics == {"Delivery": ["201", "204"], "Refund": ["202", "203"]}
    assert dialogs()["202"].fields["CSAT"] == "1"
    assert working_hours().holidays == (date(2026, 11, 4),)
    [monitor], [(_source, helpdesk)] = list_monitors(OWNER), pulled_into()
    assert (feed_of(monitor.plan).kind, monitor.plan.every_minutes) == ("chatwoot", 15)
    pull = PullRecord("Chatwoot", helpdesk)
    assert monitor.paused and pull.count() == 1 and pull.position().cursor


def test_the_teams_work_is_kept(version):
    settled, waiting = sorted(list_disputes(OWNER, version), key=lambda one: one.id)
    assert (settled.author, settled.settled_by, settled.reply) == ("Egor", "Boris", "Fair enough.")
    assert (waiting.comment, waiting.is_open) == ("I was provoked.", True)
    [session] = list_sessions()
    assert (session.agent, session.coach, session.agreed) == ("Dora", "Anna", "Apologise first.")
    assert session.examples == (dialogs()["202"].number,) and session.acknowledged_at
    assert list_teams() == {"Day shift": ["Dora"]}
    assert rule_of(OWNER, version.checklist_id).chats_each == 1
    assigned = current_assignments(OWNER, version.checklist_id)
    assert {(one.agent, one.reviewer) for one in assigned} == {("Dora", "Boris"), ("Egor", "Boris")}
    [calibration] = list_calibrations(OWNER, version.checklist_id)
    first, *_others = CalibrationRound(OWNER, version, JUDGE, calibration).answered()
    assert first.by_people == {"Anna": "yes", "Boris": "no"}
    added = list_activity([Action.ADDED_ACCOUNT], "Anna", slice(0, 9))
    assert {one.subject for one in added} == {"Boris", "Dora Ivanova", "Egor"}


def test_accounts_and_a_token_still_work(version):
    dora = sign_ins.signed_in_account(sign_ins.sign_in("Dora Ivanova", "an invented password"))
    assert (dora.role, dora.names) == ("agent", ("Dora",))
    assert accounts.account_named("Boris").email == "boris@example.com"
    assert find_token(TOKEN).reads_results


def test_a_reviewed_report_is_read_back(version):
    read = import_label_file(OWNER, STORED / "reviewed.xlsx", version)
    assert (read.saved, read.skipped) == (1, ())
    label = result(version, "203", "billed").label
    assert (label.answer, label.note) == ("yes", "Entered on Thursday")
