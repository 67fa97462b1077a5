"""The ways into an account: its password, an invitation, and the sign-ins that they begin."""

import secrets
from datetime import timedelta

from sqlmodel import Session, col, delete, select

from core.domain.base import RefusedError, fingerprint
from core.rights import Account
from core.store.accounts import as_account, row_named, sign_out_everywhere, uses_password
from core.store.credentials import hash_password, matches
from core.store.database import exclude_writers, reading, writing
from core.store.tables import now
from core.store.tables.accounts import AccountRow, InvitationRow, SignInRow, WrongPasswordRow
from core.translations import _

SIGN_IN_LASTS = timedelta(days=30)
INVITATION_LASTS = timedelta(days=7)


def set_password(account: Account, password: str, *, sparing: str = "") -> None:
    """Unlocks the account, and ends its sign-ins but for that of the session token `sparing`."""
    _require_password(account)
    password_hash = hash_password(password, account.name)
    with writing() as session:
        if row := session.get(AccountRow, account.id):
            _change_password(session, row, password_hash, sparing)


def has_password(account: Account, password: str) -> bool:
    return _verified(account.name, password) is not None


def invite(account: Account) -> str:
    """The token for a link that sets the password once. An earlier link stops working."""
    _require_password(account)
    token, ends = secrets.token_urlsafe(32), now() + INVITATION_LASTS
    with writing() as session:
        if session.get(AccountRow, account.id):
            session.merge(
                InvitationRow(account_id=account.id, digest=fingerprint(token), expires_at=ends)
            )
    return token


def invited_account(token: str) -> Account | None:
    with reading() as session:
        row = _invited(session, token)
        return as_account(row) if row else None


def accept_invitation(token: str, password: str) -> str | None:
    """The session token for the browser's cookie, or None if the link is used up or too old."""
    if (account := invited_account(token)) is None:
        return None
    password_hash = hash_password(password, account.name)
    with writing() as session:
        exclude_writers(session, AccountRow)
        if (row := _invited(session, token)) is None:
            return None
        _change_password(session, row, password_hash)
        return begin_sign_in(session, row)


def sign_in(name: str, password: str) -> str | None:
    """The session token for the browser's cookie, or None for a wrong name or password."""
    verified = _verified(name, password)
    if verified is None or not uses_password(as_account(verified)):
        return None
    with writing() as session:
        row = session.get(AccountRow, verified.id, with_for_update=True)
        if row is None or row.password_hash != verified.password_hash:
            return None
        return begin_sign_in(session, row)


def begin_sign_in(session: Session, row: AccountRow, lasts: timedelta | None = None) -> str:
    session_token, row.signed_in_at = secrets.token_urlsafe(32), now()
    session.exec(delete(SignInRow).where(col(SignInRow.expires_at) < now()))
    ends = now() + (lasts or SIGN_IN_LASTS)
    session.add(SignInRow(digest=fingerprint(session_token), account_id=row.id, expires_at=ends))
    return session_token


def signed_in_account(session_token: str) -> Account | None:
    valid = (SignInRow.digest == fingerprint(session_token), SignInRow.expires_at > now())
    with reading() as session:
        row = session.exec(select(AccountRow).join(SignInRow).where(*valid)).first()
        return as_account(row) if row else None


def sign_out(session_token: str) -> None:
    with writing() as session:
        session.exec(delete(SignInRow).filter_by(digest=fingerprint(session_token)))


def _verified(name: str, password: str) -> AccountRow | None:
    with reading() as session:
        row = row_named(session, name)
    return row if matches(password, row.password_hash if row else None) else None


def _require_password(account: Account) -> None:
    if not uses_password(account):
        sentence = _("{name} signs in with the company's account, and has no password here.")
        raise RefusedError(sentence.format(name=account.name))


def _invited(session: Session, token: str) -> AccountRow | None:
    valid = (InvitationRow.digest == fingerprint(token), InvitationRow.expires_at > now())
    row = session.exec(select(AccountRow).join(InvitationRow).where(*valid)).first()
    return row if row and uses_password(as_account(row)) else None


def _change_password(
    session: Session, row: AccountRow, password_hash: str, sparing: str = ""
) -> None:
    row.password_hash = password_hash
    sign_out_everywhere(session, row.id, sparing)
    for table in (WrongPasswordRow, InvitationRow):
        session.exec(delete(table).filter_by(account_id=row.id))
