"""The guard around a small app that answers everything, with no socket."""

import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient
from starlette.websockets import WebSocket, WebSocketDisconnect

from core.server.addresses import serves_team
from core.server.guard import SESSION_TOKEN_HEADER, Guard
from core.settings.environment import reread_environment
from core.store import accounts, sign_ins
from core.store.database import close_database
from tests.support.accounts import PASSWORD

pytestmark = pytest.mark.usefixtures("quick_hashes")

TEAM, OWN = "http://chatcheck.test", "http://127.0.0.1:8501"
STREAM = "ws://chatcheck.test/_stcore/stream"
BROWSER = {"accept": "text/html"}
PATHS = ["/", "/results", "/media/a.xlsx", "/_stcore/health", "/static/a.js", "/api", "/sign-in/x"]


async def inner(scope, receive, send):
    if scope["type"] == "http":
        await PlainTextResponse("data")(scope, receive, send)
        return
    socket = WebSocket(scope, receive, send)
    await socket.accept()
    async for _text in socket.iter_text():
        await socket.send_text(socket.headers.get(SESSION_TOKEN_HEADER, "nobody"))


def visitor(listening="0.0.0.0", url=TEAM, client="127.0.0.1"):
    guard = Guard(inner, lambda: listening)
    return TestClient(guard, url, follow_redirects=False, client=(client, 50000))


@pytest.fixture
def team():
    accounts.add_account("Anna", PASSWORD)
    return visitor()


def sign_in(client, name="Anna", password=PASSWORD, to="/sign-in", **options):
    return client.post(to, data={"name": name, "password": password}, **options)


def connects(client, address=STREAM, **headers):
    try:
        with client.websocket_connect(address, headers=headers):
            return True
    except WebSocketDisconnect:
        return False


def test_only_loopback_is_served_without_sign_in_and_not_even_that_on_request(monkeypatch):
    assert not any(map(serves_team, ["127.0.0.1", "127.0.0.2", "localhost", "::1"]))
    assert all(map(serves_team, [None, "", "0.0.0.0", "::", "192.0.2.1", "127.0.0.1.test"]))
    monkeypatch.setenv("CHATCHECK_SIGN_IN", "1")
    reread_environment()
    assert serves_team("127.0.0.1")


def test_nothing_answers_a_signed_out_visitor(team):
    team.cookies["chatcheck_ticket"] = "made-up"
    for path in PATHS:
        for method in ("GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS"):
            assert team.request(method, path).status_code == 401
        assert team.get(path, headers=BROWSER).headers["location"].startswith("/sign-in")
    for path in ("/_stcore/stream", "/api/health", "/sign-in"):
        assert not connects(team, f"ws://chatcheck.test{path}")


def test_api_routes_are_left_to_their_own_tokens(team):
    assert team.post("/api/check").text == "data"


def test_signing_in_returns_to_the_deep_link_with_a_guarded_cookie(team):
    link = "/results?checklist=1&judge=openai%3Am&text=%D1%8F"
    answer = sign_in(team, to=team.get(link, headers=BROWSER).headers["location"])
    assert answer.headers["location"] == link
    cookie = answer.headers["set-cookie"].lower()
    assert all(part in cookie for part in ("httponly", "samesite=lax", "max-age=2592000"))
    assert "secure" not in cookie
    assert all(team.get(path).text == "data" for path in PATHS)
    assert "Secure" in sign_in(visitor(url="https://chatcheck.test")).headers["set-cookie"]


@pytest.mark.parametrize("place", ["https://a.test", "//a.test", "/\\a.test", "/\t/a.test", "a"])
def test_signing_in_never_leads_to_another_site(team, place):
    assert sign_in(team, params={"next": place}).headers["location"] == "/"


@pytest.mark.parametrize(
    "headers",
    [{"origin": "http://other.test"}, {"origin": "null"}, {"sec-fetch-site": "same-site"}],
)
def test_another_site_can_neither_post_nor_open_the_websocket(team, headers):
    assert sign_in(team, headers=headers).status_code == 403
    assert sign_in(team, headers={"origin": TEAM}).status_code == 303
    assert connects(team, origin=TEAM)
    assert not connects(team, **headers)


def test_a_wrong_password_and_an_unknown_name_read_alike_and_stay_text(team):
    wrong, unknown = sign_in(team, password="no"), sign_in(team, name='"><b>$logo')
    assert (wrong.status_code, unknown.status_code) == (401, 401)
    assert unknown.text.replace("&quot;&gt;&lt;b&gt;$logo", "Anna") == wrong.text
    for body in (b"\xff\x00=%ff", b"name=" + b"x" * 99_999):
        assert team.post("/sign-in", content=body).status_code == 401


def test_after_five_wrong_passwords_even_the_right_one_must_wait(team):
    tries = [sign_in(team, name, "no").status_code for name in ("anna", " ANNA") * 3]
    assert tries == [401] * 5 + [429]
    assert "Try again in 15 minutes" in sign_in(team).text


def test_wrong_passwords_outlast_a_restart_until_the_password_is_reset(team):
    for _try in range(5):
        sign_in(team, password="no")
    close_database()
    restarted = visitor()
    assert sign_in(restarted).status_code == 429
    sign_ins.set_password(accounts.account_named("Anna"), "green kettle sings")
    assert sign_in(restarted, password="green kettle sings").status_code == 303


def test_an_open_websocket_is_cut_at_its_next_message_once_signed_out(team):
    sign_in(team)
    ticket = team.cookies["chatcheck_ticket"]
    with team.websocket_connect(STREAM, headers={SESSION_TOKEN_HEADER: "forged"}) as socket:
        socket.send_text("click")
        assert socket.receive_text() == ticket
        sign_ins.sign_out(ticket)
        socket.send_text("click")
        with pytest.raises(WebSocketDisconnect):
            socket.receive_text()


def test_with_no_accounts_a_visitor_is_told_the_command_and_cannot_make_one():
    client = visitor()
    assert "chatcheck account add" in client.get("/sign-in").text
    assert sign_in(client).status_code == 401
    assert accounts.list_accounts() == []


def test_the_page_follows_the_browsers_language_until_another_is_chosen(team):
    russian = {"accept-language": "ru-RU,ru"}
    assert "Пароль" in team.get("/sign-in", headers=russian).text
    team.get("/sign-in?language=en")
    assert "Password" in team.get("/sign-in", headers=russian).text


def test_a_personal_install_refuses_a_foreign_host_on_every_route():
    own = visitor("127.0.0.1", OWN)
    for path in [*PATHS, "/api/health"]:
        for host in ("localhost:8501", "127.0.0.1", "[::1]:8501"):
            assert own.get(path, headers={"host": host}).text == "data"
        for host in ("other.test:8501", "localhost.other.test", "[", ""):
            assert own.get(path, headers={"host": host}).status_code == 403
    stream = "ws://127.0.0.1:8501/_stcore/stream"
    assert connects(own, stream, origin=OWN)
    assert not connects(own, stream, host="other.test")
    assert not connects(own, stream, origin="http://127.0.0.1:9000")


def test_a_personal_install_that_is_reached_from_afar_asks_for_sign_in():
    assert visitor("127.0.0.1", OWN, client="192.0.2.7").get("/").status_code == 401


@pytest.mark.parametrize("body", [b"name=A%00&password=%00", b"name=%ED%A0%BD", b"\xff&&==", b""])
def test_any_form_sent_to_the_sign_in_page_is_just_wrong(team, body):
    assert team.post("/sign-in", content=body).status_code == 401
