"""The page of signing in or taking up an invitation: plain HTML, since no app may load first."""

import asyncio
import math
import re
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import parse_qsl, urlencode

from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from core.domain.base import RefusedError
from core.domain.checklists import Language
from core.settings.disk import disk_full_sentence, is_disk_full
from core.settings.environment import PROJECT_FOLDER
from core.settings.identity_provider import identity_provider
from core.store import accounts, credentials, sign_ins
from core.store.wrong_passwords import begin_attempt, forgive_attempts
from core.team.accounts import no_accounts_advice
from core.translations import LANGUAGES, _, current_language, ngettext, pgettext

SIGN_IN_PATH = "/sign-in"
COMPANY_PATH = f"{SIGN_IN_PATH}/company"
COMPANY_REPLY_PATH = f"{COMPANY_PATH}/reply"
SESSION_COOKIE = "chatcheck_ticket"
LANGUAGE_COOKIE = "chatcheck_language"

_INVITATION = "invitation"
_LONGEST_FORM_BYTES = 8192
# Browsers read “//host”, “/\host” and “/<tab>/host” alike as another site.
_OWN_PATH = re.compile(r"/(?!/)[^\\\x00-\x1f\x7f]*")
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'",
}


def language_of(visit: HTTPConnection) -> Language:
    wanted = [
        visit.query_params.get("language"),
        visit.cookies.get(LANGUAGE_COOKIE),
        visit.headers.get("accept-language", "")[:2].lower(),
    ]
    return next((known for code in wanted for known in LANGUAGES if code == known), "en")


def invitation_link(site: str, token: str) -> str:
    return f"{site.rstrip('/')}{SIGN_IN_PATH}?{_INVITATION}={token}"


class SignInPage:
    def __init__(self) -> None:
        # Each check of a password takes 64 MB.
        self._checks = asyncio.Semaphore(2)

    async def answer(self, request: Request) -> Response:
        session_token = request.cookies.get(SESSION_COOKIE, "")
        is_invited = _INVITATION in request.query_params
        if request.method == "POST" or is_invited:
            try:
                response = await (self._welcome if is_invited else self._check)(request)
            except Exception as error:
                if not is_disk_full(error):
                    raise
                response = sign_in_page(request, disk_full_sentence(), status=507)
        elif await asyncio.to_thread(sign_ins.signed_in_account, session_token):
            response = RedirectResponse(destination(request), 303)
        elif await asyncio.to_thread(accounts.list_accounts):
            response = sign_in_page(request)
        else:
            response = sign_in_page(request, no_accounts_advice())
        if "language" in request.query_params:
            response.set_cookie(LANGUAGE_COOKIE, current_language(), max_age=365 * 24 * 3600)
        response.headers.update(HEADERS)
        return response

    async def _check(self, request: Request) -> Response:
        form = await _read_form(request)
        name, password = form.get("name", ""), form.get("password", "")
        who = (name, request.client.host if request.client else "")
        async with self._checks:
            wait = await asyncio.to_thread(begin_attempt, *who)
            session_token = (
                None if wait else await asyncio.to_thread(sign_ins.sign_in, name, password)
            )
        if wait:
            minutes = math.ceil(wait / 60)
            sentence = ngettext(
                "Too many attempts. Try again in {count} minute.",
                "Too many attempts. Try again in {count} minutes.",
                minutes,
            )
            refusal = sign_in_page(request, sentence.format(count=minutes), name, 429)
            refusal.headers["Retry-After"] = str(math.ceil(wait))
            return refusal
        if session_token is None:
            return sign_in_page(request, _("The name or the password is wrong."), name, 401)
        await asyncio.to_thread(forgive_attempts, *who)
        return let_in(request, session_token)

    async def _welcome(self, request: Request) -> Response:
        """Looking uses nothing up, since messengers open the links that they carry."""
        token = request.query_params[_INVITATION]
        account = await asyncio.to_thread(sign_ins.invited_account, token)
        if account and request.method != "POST":
            return sign_in_page(request, name=account.name, invitation=token)
        if account:
            password = (await _read_form(request)).get("password", "")
            try:
                async with self._checks:
                    accepted = await asyncio.to_thread(sign_ins.accept_invitation, token, password)
            except RefusedError as refusal:
                return sign_in_page(request, str(refusal), account.name, 400, token)
            if accepted:
                return let_in(request, accepted)
        used = _("This link has been used or has expired. Sign in, or ask for a new link.")
        return sign_in_page(request, used, status=410)


def let_in(request: Request, session_token: str) -> Response:
    response = RedirectResponse(destination(request), 303)
    response.set_cookie(
        SESSION_COOKIE,
        session_token,
        max_age=int(sign_ins.SIGN_IN_LASTS.total_seconds()),
        httponly=True,
        # Not strict, or a link in an alert would ask for the password every time.
        samesite="lax",
        secure=request.scope["scheme"] == "https"
        or request.headers.get("origin", "").startswith("https:"),
    )
    return response


async def _read_form(request: Request) -> dict[str, str]:
    """Empty if it is cut off, or longer than any name and password."""
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > _LONGEST_FORM_BYTES:
                return {}
    except ClientDisconnect:
        return {}
    return dict(parse_qsl(body.decode(errors="replace")))


def destination(request: Request) -> str:
    # The company's reply cannot carry it, so there it waits in a cookie.
    wanted = request.query_params.get("next") or request.scope.get("session", {}).get("next", "")
    return wanted if _OWN_PATH.fullmatch(wanted) else "/"


def sign_in_page(
    request: Request, problem: str = "", name: str = "", status: int = 200, invitation: str = ""
) -> Response:
    other = next(code for code in LANGUAGES if code != current_language())
    kept = {_INVITATION: invitation} if invitation else {"next": destination(request)}
    has_company = not invitation and identity_provider() is not None
    texts = {
        "path": SIGN_IN_PATH,
        "company_path": COMPANY_PATH,
        "company_shown": "" if has_company else "hidden",
        "company_action": _("Use your company account"),
        "otherwise": _("or a Chatcheck password"),
        "language": current_language(),
        "title": pgettext("heading", "Sign in"),
        "problem": problem,
        "name_label": pgettext("person", "Name"),
        "name": name,
        "name_focus": "" if name or has_company else "autofocus",
        "password_label": _("Password"),
        "password_focus": "autofocus" if name else "",
        "action": _("Sign in"),
        "advice": _("No account, or forgot the password? Ask your administrator."),
        "other_code": other,
        "other_language": LANGUAGES[other],
        "other_query": urlencode({**kept, "language": other}),
        "query": urlencode(kept),
        "password_kind": "current-password",
    }
    if invitation:
        texts |= {
            "title": _("Choose your password"),
            "name_focus": "readonly",
            "password_kind": "new-password",
            "advice": _("At least {count} characters").format(count=credentials.SHORTEST_PASSWORD),
        }
    template = Template(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    logo = (PROJECT_FOLDER / "pages" / "parts" / "logo.svg").read_text(encoding="utf-8")
    escaped = {key: escape(text) for key, text in texts.items()}
    return HTMLResponse(template.substitute(escaped, logo=logo), status)
