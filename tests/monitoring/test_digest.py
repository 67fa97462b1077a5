"""The weekly digest: what it says, and that each recipient who wants it gets it once."""

from datetime import UTC, datetime, timedelta

import pytest

from core.domain.coaching import CoachingPlan
from core.domain.monitoring import Service
from core.monitoring import digest
from core.monitoring.alerts.sending import add_recipient, webhook_address
from core.rights import OWNER, NotAllowedError
from core.team import coaching
from core.team.my_chats import dispute_result
from core.translations import using_language
from tests.support.receiver import Receiver
from tests.support.screens import open_screen
from tests.support.stored import criterion
from tests.support.team import RUDE, Team, chat, said

pytestmark = pytest.mark.usefixtures("quick_hashes")


@pytest.fixture
def due():
    return digest.next_digest_at(datetime.now(UTC))


def busy_team(due):
    """In the week that the next digest is about, Dora turns rude."""
    chats = [
        chat(
            f"secret {agent} {weeks} {n}",
            said(agent, RUDE if (agent, weeks) == ("Dora", 1) else "Secret reply"),
            started_at=due - timedelta(weeks=weeks),
            fields={"Subject": "Secret subject" if agent == "Dora" else "Hello"},
        )
        for weeks in (2, 1, 0)
        for agent in ("Dora", "Egor")
        for n in range(20)
    ]
    return Team(chats, criterion("polite", critical=True))


def test_it_has_figures_findings_and_what_waits_but_no_word_of_a_chat(due):
    team, today = busy_team(due), coaching.today()
    dispute_result(team.dora, team.id, team.numbers["secret Dora 1 0"], "polite", "Secret")
    about = {"agent": "Dora", "checklist_id": team.id, "criterion": "polite", "agreed": "Secret"}
    days = {"held_on": today - timedelta(days=7), "look_again_on": today}
    coaching.record_session(team.boris, CoachingPlan(**about, **days))

    _title, body = digest.weekly_digest(team.boris, due)
    for words in (
        "Score: 50%. Chats scored: 40. That is clearly down on 100%",
        "really dropped, from 100%",
        "Agents clearly below their colleagues: 1",
        "Critical failures not yet handled: 20",
        f"Disputes to settle: 1\nhttp://localhost:8501/review?checklist={team.id}&view=disputes",
        "Coaching sessions to look at again: 1",
    ):
        assert words in body
    assert "secret" not in body.lower()
    assert RUDE not in body
    assert "Score" not in digest.weekly_digest(OWNER, due + timedelta(weeks=2))[1]
    with pytest.raises(NotAllowedError):
        digest.weekly_digest(team.dora, due)


def test_it_goes_once_a_week_to_those_who_want_it_and_again_after_a_failure(due, look_as):
    with Receiver() as wanting, Receiver() as other:
        with using_language("ru"):
            leads = add_recipient(OWNER, "Leads", Service.WEBHOOK, webhook_address(wanting.address))
        add_recipient(OWNER, "Pager", Service.WEBHOOK, webhook_address(other.address))
        look_as("Anna")
        screen = open_screen("settings", tab="alerts")
        switch = next(one for one in screen.toggle if one.key.startswith(f"digest_{leads.id}/"))
        switch.set_value(True).run()
        next(one for one in screen.button if one.label == "Preview the digest").click().run()
        assert screen.text[0].value == "No chats were scored that week, and nothing is waiting."

        def tries_after(**later):
            digest.send_due_digests(due + timedelta(**later))
            return len(wanting.requests)

        wanting.script.append((500, {}))
        minutes = [-1, 0, 5, 31, 32, 600]
        assert [tries_after(minutes=n) for n in minutes] == [0, 1, 1, 2, 2, 2]
        assert [tries_after(weeks=3), tries_after(weeks=3, hours=1)] == [3, 3]
        assert wanting.requests[-1].json["title"].startswith("Chatcheck: неделя")
        assert other.requests == []


def test_someone_who_works_alone_meets_neither_the_digest_nor_the_activity_list():
    add_recipient(OWNER, "Me", Service.WEBHOOK, webhook_address("http://127.0.0.1:9"))
    screen = open_screen("settings", tab="alerts")
    assert not screen.toggle
    assert "Weekly digest" not in [one.value for one in screen.header]
    assert "Activity" not in screen.button_group(key="url_tab").options
