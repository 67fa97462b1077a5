"""The team's screens with 200 agents and 100,000 chats × 10 criteria, alone and 30 at once.

python -m tests.benchmarks.team_week [--dialogs N] [--keep FOLDER] [--alone]

Each visitor speaks to the real app as a browser tab does, over its websocket, so that thirty
browsers do not compete with the app for the processor. A time runs from the request to the end of
the screen's script, and leaves out the browser's drawing. "CPU" is what the app's process used
meanwhile. "First" is once the app has gone quiet after its start; "later" is the median of three
more.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from itertools import product

import psutil
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from core.domain.coaching import CoachingPlan
from core.domain.reviews import AssignmentRule
from core.results.scopes import usual_matrix
from core.rights import OWNER, AccountRole
from core.server.sign_in import SESSION_COOKIE
from core.store import accounts, sign_ins
from core.store.checklists import list_checklists
from core.store.database import close_database
from core.team import assignments, calibration, coaching, my_chats, teams
from core.team.accounts import add_account
from tests.benchmarks.large_database import add_unjudged, fill_database
from tests.benchmarks.screens import peak_memory, wait_for_quiet
from tests.support.accounts import PASSWORD
from tests.support.app import running_app
from tests.support.team import viewer

_FIRST = (
    "Anna Boris Carla Dev Eva Finn Gita Hugo Iris Jonas Kira Leo Mona Nils Olga Pavel Rosa Sami"
)
_LAST = "Berg Lee Diaz Patel Novak Walsh Orlov Keller Silva Tanaka"
AGENTS = [" ".join(pair) for pair in product([*_FIRST.split(), "Tara", "Umar"], _LAST.split())]
REVIEWERS = [f"Reviewer {n}" for n in range(1, 11)]
SIGNED_IN_AGENTS = AGENTS[:20]

# A screen, its address's parameters, and words that must be on it.
FOR_REVIEWERS = {
    "Agents: ranking": ("agents", "", "lowest come first"),
    "Agents: one team": ("agents", "field.@team=Team+1", "lowest come first"),
    "Agents: one person": ("agents", "person=Anna+Berg", "Before and after"),
    "Agents: coaching": ("agents", "view=coaching", "Day of the session"),
    "Agents: teams": ("agents", "view=teams", "Team 10"),
    "Review: assigned": ("review", "view=assigned", "progress, and the rule"),
    "Review: disputes": ("review", "view=disputes", "Please look again"),
    "Review: calibration": ("review", "view=calibration", "Not applicable"),
}
FOR_ADMINISTRATORS = {
    "Overview": ("", "", "Score"),
    "Results": ("results", "", "Matrix"),
    "Results: breakdown": ("results", "view=breakdown", "Break down by"),
    "Trends": ("trends", "", "Heat map"),
    "Chats": ("dialogs", "", "Upload"),
    "Settings: activity": ("settings", "tab=activity", "Only administrators"),
    "Settings: accounts": ("settings", "tab=team", "Find an account"),
}
FOR_AGENTS = {
    "My chats": ("", "", "Before and after"),
    "My chats: one chat": ("", "dialog={own}", "All my chats"),
}


class Visitor:
    def __init__(self, app, name):
        cookie = f"{SESSION_COOKIE}={sign_ins.sign_in(name, PASSWORD)}"
        connecting = connect(
            f"ws://127.0.0.1:{app.port}/_stcore/stream",
            additional_headers={"Cookie": cookie},
            subprotocols=["streamlit"],
            max_size=None,
            ping_interval=None,
            open_timeout=120,
            proxy=None,
        )
        self._socket = app.visits.enter_context(connecting)
        self.own = AGENTS.index(name) + 1 if name in AGENTS else None
        self.errors, self.buttons = [], {}

    def open(self, screen, query, expected, pressing=None):
        """Returns the seconds that it took."""
        asked = BackMsg()
        asked.rerun_script.page_name = screen
        asked.rerun_script.query_string = query.format(own=self.own)
        if pressing:
            asked.rerun_script.widget_states.widgets.add(id=pressing, trigger_value=True)
        started, shown, self.buttons = time.perf_counter(), b"", {}
        self._socket.send(asked.SerializeToString())
        while True:
            shown += (sent := self._socket.recv(timeout=600))
            message = ForwardMsg.FromString(sent)
            element = message.delta.new_element
            self.buttons.setdefault(element.button.label, element.button.id)
            if element.HasField("exception") or element.alert.format == Alert.ERROR:
                self.errors.append(f"{screen}?{query}: {element}")
            if message.HasField("script_finished") and (
                message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                break
        if expected.encode() not in shown:
            self.errors.append(f"{screen}?{query} lacks “{expected}”")
        return time.perf_counter() - started


def fill_team(checklist_id):
    """Ten teams; an account and a session for each agent; disputes, assignments, a calibration."""
    for name in REVIEWERS:
        add_account(OWNER, name, PASSWORD)
    lead, today = viewer(REVIEWERS[0]), coaching.today()
    for place in range(10):
        teams.save_team(lead, f"Team {place + 1}", AGENTS[place::10])
    days = {"held_on": today - timedelta(days=14), "look_again_on": today}
    for name in AGENTS:
        add_account(lead, name, PASSWORD, AccountRole.AGENT)
        about = {"agent": name, "checklist_id": checklist_id, "criterion": "rule_1"}
        coaching.record_session(lead, CoachingPlan(**about, agreed="Answer first.", **days))
    for agent in map(viewer, SIGNED_IN_AGENTS):
        mine = my_chats.my_chats(agent, checklist_id)
        for chat in my_chats.read_my_chats(agent, checklist_id, mine.numbers[mine.has_failure][:5]):
            key = chat.results[0].criterion.key
            my_chats.dispute_result(agent, checklist_id, chat.number, key, "Please look again")
    assignments.save_rule(lead, checklist_id, AssignmentRule(reviewers=tuple(REVIEWERS)), seed=1)
    calibration.start_calibration(usual_matrix(lead, checklist_id), REVIEWERS, seed=1)


def alone(app):
    process, errors = psutil.Process(app.pid), []
    wait_for_quiet(process)
    print(f"{'Seconds':24}{'first':>8}{'CPU':>8}{'later':>8}{'CPU':>8}")
    for name, screens in (
        (REVIEWERS[0], FOR_ADMINISTRATORS | FOR_REVIEWERS),
        (AGENTS[0], FOR_AGENTS),
    ):
        for title, screen in screens.items():
            visitor, times = Visitor(app, name), []
            for _round in range(4):
                used = sum(process.cpu_times()[:2])
                times.append((visitor.open(*screen), sum(process.cpu_times()[:2]) - used))
            later = map(statistics.median, zip(*times[1:], strict=True))
            print(f"{title:24}" + "".join(f"{n:8.2f}" for n in (*times[0], *later)), flush=True)
            errors += visitor.errors
    return errors


def together(app):
    """All open their first screen in the same instant, then read for 5 to 25 s between clicks."""

    def work(visitor):
        chance, times = random.Random(visitors.index(visitor)), []
        if visitor.own:
            steps = [
                (FOR_AGENTS["My chats"], "Acknowledge"),
                (FOR_AGENTS["My chats: one chat"], ""),
            ]
        else:
            steps = [(FOR_REVIEWERS["Review: assigned"], "Yes")]
            steps += [(screen, "") for screen in chance.sample(list(FOR_REVIEWERS.values()), 2)]
        for screen, label in [*steps, steps[0]]:
            times.append(visitor.open(*screen))
            if button := visitor.buttons.get(label):
                time.sleep(chance.uniform(5, 25))
                times.append(visitor.open(*screen, pressing=button))
            time.sleep(chance.uniform(5, 25))
        return times

    visitors = [Visitor(app, name) for name in (*REVIEWERS, *SIGNED_IN_AGENTS)]
    process = psutil.Process(app.pid)
    used = sum(process.cpu_times()[:2])
    with ThreadPoolExecutor(len(visitors)) as pool:
        times = list(pool.map(work, visitors))
    first, later = [each[0] for each in times], [one for each in times for one in each[1:]]
    for title, some in (("in the same instant", first), ("afterwards", later)):
        middle = statistics.median(some)
        print(f"{len(some)} requests {title}: median {middle:.1f} s, longest {max(some):.1f} s")
    print(f"The app's CPU for all of them: {sum(process.cpu_times()[:2]) - used:.1f} s")
    acknowledged = sum(bool(one.acknowledged_at) for one in coaching.list_sessions(OWNER))
    print(f"Sessions acknowledged: {acknowledged} of {len(SIGNED_IN_AGENTS)}")
    return [error for visitor in visitors for error in visitor.errors]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dialogs", type=int, default=100_000)
    parser.add_argument("--keep", help="a data folder to fill once and use again")
    parser.add_argument("--alone", action="store_true", help="leave out the thirty at once")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(
            CHATCHECK_HOME=options.keep or scratch, CHATCHECK_TIMEZONE="UTC", CHATCHECK_SIGN_IN="1"
        )
        if not list_checklists():
            a_year_ago = datetime.now(UTC) - timedelta(weeks=52)
            fill_database(options.dialogs, team=AGENTS, first_day=a_year_ago)
            add_unjudged()
        if not accounts.list_accounts():
            fill_team(list_checklists()[0].id)
        close_database()
        with running_app() as app, ExitStack() as app.visits:
            errors = alone(app) + ([] if options.alone else together(app))
            print(f"The app's peak memory: {peak_memory(app)}. Load: {psutil.getloadavg()[0]:.1f}")
        print(f"Errors: {len(errors)}", *dict.fromkeys(errors), sep="\n")


if __name__ == "__main__":
    main()
