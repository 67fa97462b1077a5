"""What an agent sees: their own chats, and nothing of a colleague's by any way in."""

import re

import pytest
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.testclient import TestClient
from streamlit.testing.v1 import AppTest

from core.domain.base import RefusedError
from core.domain.checklists import Answer
from core.domain.coaching import CoachingPlan
from core.domain.dialogs import Role
from core.results.corrections import save_answer, save_note
from core.rights import NOBODY, OWNER, AccountRole, NotAllowedError
from core.server.api.routes import api_routes
from core.server.guard import Guard
from core.server.sign_in import SESSION_COOKIE
from core.settings.environment import PROJECT_FOLDER
from core.store import accounts, sign_ins
from core.store.fields import merge_spellings
from core.team import my_chats as mine
from core.team.coaching import USUAL_WAIT, record_session, today
from core.team.disputes import list_disputes, settle
from tests.support.accounts import PASSWORD
from tests.support.command import chatcheck_here
from tests.support.screens import labelled, open_screen
from tests.support.stored import criterion, dialog
from tests.support.team import RUDE, Team, chat, chats_of, said, viewer

pytestmark = pytest.mark.usefixtures("quick_hashes")

SCREENS = sorted(path.stem for path in (PROJECT_FOLDER / "pages").glob("[a-z]*.py"))
NOT_FOR_DORA = re.compile("egor|boris|anna|secret|curt in shared", re.I)


@pytest.fixture
def team(look_as):
    shared = [
        said("Egor", f"{RUDE}. This is Egor."),
        said(None, "Secret: Egor is on a final warning", Role.SYSTEM),
        said("Dora", "Egor has gone home, so I will help."),
    ]
    team = Team(
        [
            chat("own", said("Dora", f"{RUDE}, or ask Egor")),
            chat("shared", *shared, assignee="Egor", fields={"Lead": "Secret lead"}),
            chat("secret-1", said("Egor", f"{RUDE}: secret")),
            chat("secret-2", said("Egor", "Secret"), assignee="Dora"),
            chat("secret-3", said(None, "Secret", Role.BOT)),
        ]
    )
    for id in ("shared", "secret-1"):
        number = team.numbers[id]
        save_note(team.boris, team.version, number, "polite", "Secret note")
        mine.dispute_result(team.egor, team.id, number, "polite", "Secret comment")
    first = list_disputes(OWNER, team.version)[0]
    settle(team.anna, team.version, first, Answer.NO, "Secret reply")
    plan = CoachingPlan(
        agent="Egor",
        checklist_id=team.id,
        criterion="polite",
        examples=(team.numbers["shared"],),
        agreed="Secret promise",
        held_on=today(),
        look_again_on=today() + USUAL_WAIT,
    )
    record_session(team.anna, plan)
    look_as("Dora")
    return team


def read(team, who, id):
    return next(iter(mine.read_my_chats(who, team.id, [team.numbers[id]])), None)


def sent_to_browser(screen):
    return "\n".join(str(getattr(node, "proto", "")) for node in screen._tree)


def test_no_screen_gives_an_agent_anything_of_a_colleagues(team):
    """Each script is run outright, as though the navigation had let the agent in."""
    shown = {}
    for name in SCREENS:
        source = (PROJECT_FOLDER / "pages" / f"{name}.py").read_text(encoding="utf-8")
        for view in {"", *re.findall(r'^ +\(?"(\w+)"[:,] ', source, re.M)}:
            screen = AppTest.from_function(_run_outright, args=(name,), default_timeout=60)
            secret = str(team.numbers["secret-1"])
            query = {"view": view, "tab": view, "dialog": secret, "checklist": str(team.id)}
            screen.query_params.update(query | {"person": "Egor"})
            shown[name, view] = sent_to_browser(screen.run())
            assert not screen.exception, name
    assert len(shown) > len(SCREENS) + 10
    assert [place for place, text in shown.items() if NOT_FOR_DORA.search(text)] == []


def _run_outright(name):
    import runpy
    from contextlib import suppress

    from core.rights import NotAllowedError
    from core.settings.environment import PROJECT_FOLDER
    from pages.parts.viewer import follow_viewer

    follow_viewer()
    with suppress(NotAllowedError):
        runpy.run_path(str(PROJECT_FOLDER / "pages" / f"{name}.py"))


def _offered():
    import streamlit as st

    from pages.parts.navigation import screens

    st.text(", ".join(page.title for page in screens()))


def test_an_agent_is_offered_one_screen_and_nobody_else_is_offered_it(team, look_as):
    assert AppTest.from_function(_offered).run().text[0].value == "My chats"
    look_as("Boris")
    assert "My chats" not in AppTest.from_function(_offered).run().text[0].value


def test_no_parameter_of_my_chats_reaches_another_chat(team):
    queries = [{"dialog": number} for number in (*team.numbers.values(), 0, 999, "x")]
    queries += [{"show": "disputed"}, {"checklist": 99, "page_all": 99, "person": "Egor"}]
    shown = [sent_to_browser(open_screen("my_chats", **query)) for query in queries]
    assert [NOT_FOR_DORA.findall(text) for text in shown] == [[]] * len(queries)
    assert "curt in own" in shown[0]
    assert "has gone home" in shown[1]
    assert all("You have no such chat" in text for text in shown[2:7])


def test_no_route_or_download_answers_an_agent(team):
    from streamlit.web.server.starlette import starlette_routes

    routes = api_routes()
    api = routes[0].app.openapi()["paths"]
    own = [v for name, v in vars(starlette_routes).items() if re.match("_?ROUTE_", name)]
    assert "/api/check" in api
    assert any("media" in route for route in own)
    app = Starlette(routes=routes, middleware=[Middleware(Guard, lambda: "0.0.0.0")])
    session_token = sign_ins.sign_in("Dora", PASSWORD)
    client = TestClient(app, cookies={SESSION_COOKIE: session_token}, follow_redirects=False)
    # The app here has none of Streamlit's routes, so 404 means that the guard let a visit by.
    let_by = {
        path
        for path in [*api, *(f"/{name}" for name in (*own, *SCREENS))]
        for method in ("GET", "POST", "PUT", "DELETE")
        if client.request(
            method, re.sub("{.*?}", "1", path), headers={"authorization": f"Bearer {session_token}"}
        ).status_code
        not in (401, 403, 405)
    }
    assert let_by == {"/api/health", "/_stcore/health", "/_stcore/host-config"}
    assert client.get("/results", headers={"accept": "text/html"}).headers["location"] == "/"


def test_what_was_written_for_agents_refuses_everyone_else(team):
    for who in (team.anna, NOBODY):
        with pytest.raises(NotAllowedError):
            mine.read_my_chats(who, team.id, [1])
    assert len(team.matrix(team.dora)) == 0


def test_in_a_shared_chat_a_failure_and_its_dispute_are_shown_only_to_whose_they_are(team):
    assert read(team, team.dora, "shared").results == []
    assert read(team, team.dora, "shared").quotes == []
    his = read(team, team.egor, "shared")
    [result] = his.results
    assert (result.passed, result.reason) == (False, "Egor is curt in shared.")
    assert (result.dispute.reply, result.dispute.settled_by) == ("Secret reply", None)
    assert [(m.author, m.text) for m in his.messages[1:]] == [
        ("You", f"{RUDE}. This is Egor."),
        ("A colleague", "Egor has gone home, so I will help."),
    ]
    hers = read(team, team.dora, "own")
    [quote] = hers.quotes
    assert hers.messages[1].text == f"{RUDE}, or ask [colleague]"
    assert hers.messages[quote.message].text[quote.start : quote.end] == RUDE


def test_the_quote_of_an_overruled_pass_is_not_shown_as_evidence_of_the_failure():
    team = Team([chat("own", said("Dora", RUDE))], criterion("curt", good_answer=Answer.NO))
    save_answer(team.boris, team.version, team.numbers["own"], "curt", Answer.YES)
    [result] = read(team, team.dora, "own").results
    assert (result.passed, result.quotes) == (False, ())


def test_a_colleagues_nickname_is_hidden_in_a_chat_that_is_not_shared():
    asked = said("Oliver Stone", "Bob told me to wait. Саша обещал перезвонить.", Role.CUSTOMER)
    own = dialog("own", asked, said("Dora", f"Hi Oliver, this is Dora. {RUDE}, or ask Bob."))
    team = Team([own, *chats_of("Robert", 1), *chats_of("Александр", 1)])
    shown = read(team, team.dora, "own")
    assert [message.text for message in shown.messages] == [
        "[name] told me to wait. [name] обещал перезвонить.",
        f"Hi Oliver, this is Dora. {RUDE}, or ask [name].",
    ]


def test_own_chats_follow_linked_names_merged_spellings_and_unsigned_replies():
    team = Team(
        [
            chat("case", said("DORA", "Hello")),
            chat("linked", said("d.ivanova", "Hello")),
            chat("merged", said("Dorochka", "Hello")),
            chat("both", said("DORA", "Hello"), said("d.ivanova", RUDE)),
            chat("assigned", said(None, "Hello"), assignee="Dora"),
            chat("namesake", said("Dora Smith", "Hello")),
        ]
    )
    merge_spellings(["Dorochka"], "d.ivanova")
    accounts.set_role(accounts.account_named("Dora"), AccountRole.AGENT, ["Dora", "D.Ivanova"])
    found = mine.my_chats(viewer("Dora"), team.id)
    assert sorted(found.numbers) == sorted(team.numbers.values())[:-1]
    assert found.numbers[found.has_failure].tolist() == [team.numbers["both"]]
    assert found.score.own.value == pytest.approx(4 / 5)
    with pytest.raises(RefusedError, match="already Dora"):
        accounts.set_role(accounts.account_named("Egor"), AccountRole.AGENT, ["d.ivanova"])
    assert viewer("Egor").names == ("Egor",)


def test_the_teams_average_needs_five_colleagues_on_that_very_figure():
    others = [one for name in ("Egor", "Fay", "Gus", "Hal") for one in chats_of(name, 2, rude=2)]
    narrow = criterion("quick", only_for={"@assignee": ("Dora", "Egor")})
    team = Team([*chats_of("Dora", 2), *others], criterion("polite"), narrow)
    assert mine.my_chats(team.dora, team.id).score.team is None
    team.add(chats_of("Ida", 2))
    found = mine.my_chats(team.dora, team.id)
    assert (found.score.own.value, found.score.team) == (1, pytest.approx(4 / 12))
    by_key = {one.key: figure.team for one, figure in found.criteria}
    assert by_key == {"polite": pytest.approx(4 / 12), "quick": None}


def test_an_administrator_can_keep_unconfirmed_results_from_agents():
    team = Team(chats_of("Dora", 3, rude=2))
    mine.show_agents_confirmed_only(team.anna, True)
    save_answer(team.boris, team.version, team.numbers["D1"], "polite", Answer.NO)
    found = mine.my_chats(team.dora, team.id)
    assert (found.score.own.count, found.numbers[found.has_failure].tolist()) == (1, [2])
    hidden = read(team, team.dora, "D0")
    assert (hidden.results, hidden.quotes, hidden.score) == ([], [], None)
    with pytest.raises(RefusedError, match="no longer be disputed"):
        mine.dispute_result(team.dora, team.id, team.numbers["D0"], "polite", "Unfair")


def test_an_invitation_sets_a_password_once_and_looking_does_not_use_it(monkeypatch, capsys):
    def run(*arguments):
        return chatcheck_here(monkeypatch, capsys, "account", *arguments)

    assert "add your own first" in run("invite", "Dora").err
    accounts.add_account("Anna", PASSWORD)
    address = ("--address", "https://qa.test/")
    replaced, link = (run("invite", "Dora", "--as", "d.i", *address).out.strip() for _n in "12")
    assert link.startswith("https://qa.test/sign-in?invitation=")
    assert run("list").out == "Anna\tadministrator\nDora\tagent\n"
    client = TestClient(Guard(Starlette(), lambda: "0.0.0.0"), follow_redirects=False)
    assert client.get(replaced).status_code == 410
    assert "Choose your password" in client.get(link).text
    assert "10 to 200 characters" in client.post(link, data={"password": "short"}).text
    session_token = client.post(link, data={"password": PASSWORD}).cookies[SESSION_COOKIE]
    assert sign_ins.signed_in_account(session_token).names == ("d.i",)
    assert client.post(link, data={"password": "someone else's words"}).status_code == 410
    assert sign_ins.sign_in("Dora", PASSWORD)

    late = run("invite", "Dora", *address).out.strip()
    later = sign_ins.now() + sign_ins.INVITATION_LASTS
    monkeypatch.setattr(sign_ins, "now", lambda: later)
    assert client.get(late).status_code == 410


def test_a_member_made_an_agent_is_signed_out_and_their_own_answers_stop_counting(
    monkeypatch, capsys
):
    team = Team([*chats_of("Boris", 1, rude=1), *chats_of("Egor", 1, rude=1)])
    session_token = sign_ins.sign_in("Boris", PASSWORD)
    for number in team.numbers.values():
        save_answer(team.boris, team.version, number, "polite", Answer.YES)
    assert team.matrix().score == 1
    done = chatcheck_here(monkeypatch, capsys, "account", "role", "boris", "agent")
    assert "sees the chats of “Boris”" in done.err
    assert sign_ins.signed_in_account(session_token) is None
    assert team.matrix().labelled.ravel().tolist() == [False, True]


def test_an_administrator_invites_an_agent_in_settings(look_as):
    look_as("Anna")
    screen = open_screen("settings", tab="team")
    assert "Agents see" not in [radio.label for radio in screen.radio]
    screen.text_input[0].set_value("Dora")
    screen.selectbox[0].set_value(AccountRole.AGENT)
    next(one for one in screen.button if one.label == "Add account").click().run()
    assert sign_ins.invited_account(screen.code[0].value.partition("=")[2]).names == ("Dora",)
    labelled(screen.radio, "Agents see").set_value(True).run()
    assert mine.agents_see_confirmed_only(OWNER)
