"""Coaching: recording a session, acknowledging it, and an honest before and after."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from core.analysis.rates import Change, compare_rates
from core.domain.base import RefusedError
from core.domain.coaching import CoachingPlan
from core.rights import OWNER, NotAllowedError
from core.server import housekeeping
from core.team import coaching
from core.team.my_chats import show_agents_confirmed_only
from core.team.my_coaching import my_sessions
from tests.support.coaching_simulation import Team as InventedTeam
from tests.support.coaching_simulation import coach_the_worst
from tests.support.grids import texts
from tests.support.screens import open_screen
from tests.support.team import RUDE, Team, chat, chats_of, said

pytestmark = pytest.mark.usefixtures("quick_hashes")


def plan(team, **changes):
    today = coaching.today()
    usual = {"agent": "Dora", "criterion": "polite", "agreed": "Explain first", "held_on": today}
    usual |= {"checklist_id": team.id, "look_again_on": today + timedelta(days=7)}
    return CoachingPlan(**usual | changes)


def week(agent, days_ago, rude, count=20):
    when = datetime.now(UTC) - timedelta(days=days_ago)
    return [
        chat(f"{agent} {days_ago} {n}", said(agent, RUDE if n < rude else "Sure"), started_at=when)
        for n in range(count)
    ]


def test_coaching_that_does_nothing_is_seldom_called_an_improvement_and_a_cure_usually_is():
    random = np.random.default_rng(18)
    kinds = [InventedTeam(), InventedTeam(weekly=100, swings=0.5), InventedTeam(history=1)]
    none = [coach_the_worst(team, 0, random) for team in kinds for _try in range(120)]
    cures = [coach_the_worst(InventedTeam(), 0.75, random) for _try in range(40)]
    naive = [compare_rates(one.own.last_week, one.own.after) for one in none]
    shares = [np.mean([one.change is Change.BETTER for one in all]) for all in (none, naive, cures)]
    assert shares[0] <= 0.05 < 0.15 < shares[1]
    assert shares[2] > 0.7


def test_a_session_is_recorded_on_the_agents_page_and_acknowledged_by_them_alone(look_as):
    team = Team(chats_of("Dora", 3, rude=1) + chats_of("Egor", 2))
    look_as("Boris")
    screen = open_screen("agents", person="Dora")

    def press_record():
        return next(one for one in screen.button if one.label == "Record coaching").click()

    press_record().run()
    screen.text_area(key="coaching_agreed").set_value("Explain first, as Egor does")
    screen.button(key="coaching_save").click()
    press_record().run()
    (session,) = coaching.list_sessions(team.anna)
    assert (session.agent, session.coach, session.examples) == (
        "Dora",
        "Boris",
        (team.numbers["D0"],),
    )
    assert session.look_again_on == session.held_on + timedelta(weeks=2)

    assert my_sessions(team.egor) == []
    for other in (team.egor, team.boris, OWNER):
        with pytest.raises(NotAllowedError):
            coaching.acknowledge(other, session.id)
    for action in (coaching.close_session, coaching.delete_session):
        with pytest.raises(NotAllowedError):
            action(team.dora, session.id)
    look_as("Dora")
    screen = open_screen("my_chats")
    assert "Explain first, as [colleague] does" in [text.value for text in screen.text]
    assert "Boris" not in repr(my_sessions(team.dora))
    screen.button(key=f"acknowledge_{session.id}").click().run()
    assert coaching.list_sessions(team.anna)[0].acknowledged_at


def test_a_session_that_makes_no_sense_is_refused():
    team, today = Team(chats_of("Dora", 1) + chats_of("Egor", 1)), coaching.today()
    for changes in (
        {"agreed": " "},
        {"agreed": "x" * 2001},
        {"criterion": "gone"},
        {"held_on": today + timedelta(days=1)},
        {"look_again_on": today},
        {"look_again_on": today + timedelta(days=400)},
        {"examples": (team.numbers["E0"],)},
    ):
        with pytest.raises(RefusedError):
            coaching.record_session(team.boris, plan(team, **changes))
    assert coaching.list_sessions(team.boris) == []


def test_on_the_day_a_real_change_is_told_from_a_return_to_the_usual(look_as):
    """Dora always failed 14 of 20. Egor had one bad week. Both then fail 1 of 20."""
    chats = week("Dora", 8, rude=5, count=5)
    for days_ago in (30, 23, 16, 9, 1):
        chats += week("Dora", days_ago, 14 if days_ago > 1 else 1)
        chats += week("Egor", days_ago, {9: 8, 1: 1}.get(days_ago, 2))
        for name in ("Finn", "Gita", "Hugo"):
            chats += week(name, days_ago, 1, count=10)
    team, today = Team(chats), coaching.today()
    days = {"held_on": today - timedelta(days=8), "look_again_on": today}
    for agent in ("Dora", "Egor"):
        coaching.record_session(team.boris, plan(team, agent=agent, **days))
    coaching.record_session(team.boris, plan(team, agent="Finn"))
    assert len(coaching.due_sessions(team.boris)) == 2

    outcomes = {row[0]: row[5] for row in texts(open_screen("agents", view="coaching"), "Coaching")}
    assert outcomes == {"Dora": "▲ Improved", "Egor": "No clear change", "Finn": ""}
    page = open_screen("agents", person="Dora")
    assert texts(page, "Before and after") == [
        ["Dora", "30%", "30%", "95%"],
        ["Colleagues", "87%", "78%", "92%"],
    ]
    page.button(key="close_1").click().run()
    assert len(coaching.due_sessions(team.boris)) == 1

    look_as("Dora")
    assert texts(open_screen("my_chats"), "Before and after") == [["You", "30%", "30%", "95%"]]
    assert my_sessions(team.dora)[0].effect.anyway is None
    team.add([one for days_ago in (16, 9, 1) for one in week("Ivan", days_ago, 0, count=3)])
    assert my_sessions(team.dora)[0].effect.change is Change.BETTER
    show_agents_confirmed_only(team.anna, True)
    assert my_sessions(team.dora)[0].effect is None


@pytest.mark.sqlite_only
def test_erasing_a_chat_takes_it_and_its_words_out_of_a_session_and_a_backup_keeps_the_rest(home):
    words = "my landlord has changed the locks again"
    team = Team([chat("own", said("Dora", words)), *chats_of("Dora", 1)])
    examples = tuple(team.numbers.values())
    coaching.record_session(team.boris, plan(team, agreed=f"Never say {words}", examples=examples))
    housekeeping.write_backup(OWNER, backup := home.parent / "backup.db")
    erased = [team.numbers["own"]]
    housekeeping.erase_dialogs(OWNER, erased, quoted_in=housekeeping.find_quotations(OWNER, erased))
    for _before_and_after_restoring in range(2):
        (session,) = coaching.list_sessions(OWNER)
        assert (session.agreed, session.examples) == ("Never say …", (team.numbers["D0"],))
        housekeeping.restore_backup(OWNER, backup)
