"""Who may come in: accounts with their roles, their names in chats and their e-mail addresses."""

import json
import re
from collections.abc import Sequence

from sqlmodel import Session, col, delete, select

from core.domain.base import RefusedError, fingerprint
from core.rights import Account, AccountRole
from core.settings.identity_provider import identity_provider
from core.store.credentials import folded_email, folded_name, hash_password
from core.store.database import exclude_writers, reading, writing
from core.store.tables.accounts import AccountRow, InvitationRow, SignInRow
from core.translations import _

LONGEST_NAME = 80
_EMAIL = re.compile(r"[^@\s<>,;]{1,64}@[^@\s<>,;]{1,255}")


def list_accounts() -> list[Account]:
    with reading() as session:
        return [as_account(row) for row in session.exec(select(AccountRow).order_by("id"))]


def account_named(name: str) -> Account:
    with reading() as session:
        if row := row_named(session, name):
            return as_account(row)
    raise RefusedError(
        _("There is no account named “{name}”; “chatcheck account list” shows them.").format(
            name=name
        )
    )


def add_account(
    name: str,
    password: str,
    role: AccountRole = AccountRole.MEMBER,
    names: Sequence[str] = (),
    email: str = "",
) -> Account:
    """The first account is always an administrator. `names` are the person's in chats."""
    name = " ".join(name.split())
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise RefusedError(
            _("Give the account a name of up to {count} characters.").format(count=LONGEST_NAME)
        )
    password_hash = hash_password(password, name)
    with writing() as session:
        exclude_writers(session, AccountRow)
        if namesake := row_named(session, name):
            raise RefusedError(
                _("There is already an account named “{name}”; choose another name.").format(
                    name=namesake.name
                )
            )
        is_first = not _administrators(session)
        if is_first and role is AccountRole.AGENT:
            raise RefusedError(_("The first account is an administrator's; add your own first."))
        row = AccountRow(
            name=name,
            folded_name=folded_name(name),
            password_hash=password_hash,
            is_administrator=is_first or role is AccountRole.ADMINISTRATOR,
            is_agent=role is AccountRole.AGENT,
        )
        session.add(row)
        session.flush()
        _link(session, row, names)
        _give_email(session, row, email)
        return as_account(row)


def set_role(account: Account, role: AccountRole, names: Sequence[str] | None = None) -> None:
    """Without `names`, the person keeps those that they have in chats."""
    with writing() as session:
        if role is not AccountRole.ADMINISTRATOR:
            _require_another_administrator(session, account)
        if row := session.get(AccountRow, account.id):
            before = as_account(row)
            row.is_administrator = role is AccountRole.ADMINISTRATOR
            row.is_agent = role is AccountRole.AGENT
            _link(session, row, before.names if names is None else names)
            # An open tab may still hold an administrator's form, or chats that are not theirs.
            is_demoted = list(AccountRole).index(role) > list(AccountRole).index(before.role)
            if is_demoted or (row.is_agent and set(before.names) - set(json.loads(row.names))):
                sign_out_everywhere(session, account.id)
            if role is not before.role:
                # Whoever holds the link was invited to the former role.
                session.exec(delete(InvitationRow).filter_by(account_id=row.id))


def set_email(account: Account, email: str) -> None:
    """An empty one takes it away. Whoever came with the former one is forgotten, and signed out."""
    with writing() as session:
        exclude_writers(session, AccountRow)
        if row := session.get(AccountRow, account.id):
            _give_email(session, row, email)
            if row.subject or not uses_password(as_account(row)):
                sign_out_everywhere(session, row.id)
            row.provider = row.subject = None


def uses_password(account: Account) -> bool:
    """A password would outlive a closed company account. An administrator's is for an outage."""
    return account.is_administrator or not (account.email and identity_provider())


def remove_account(account: Account) -> None:
    """Its name stays on the edits and labels that it made."""
    with writing() as session:
        _require_another_administrator(session, account)
        session.exec(delete(AccountRow).filter_by(id=account.id))


def row_named(session: Session, name: str) -> AccountRow | None:
    return session.exec(select(AccountRow).filter_by(folded_name=folded_name(name))).first()


def as_account(row: AccountRow) -> Account:
    role = AccountRole.ADMINISTRATOR if row.is_administrator else AccountRole.MEMBER
    return Account(
        id=row.id,
        name=row.name,
        role=AccountRole.AGENT if row.is_agent else role,
        names=json.loads(row.names),
        signed_in_at=row.signed_in_at,
        email=row.email,
    )


def sign_out_everywhere(session: Session, account_id: int, sparing: str = "") -> None:
    others = col(SignInRow.digest) != fingerprint(sparing)
    session.exec(delete(SignInRow).filter_by(account_id=account_id).where(others))


def _administrators(session: Session) -> list[int]:
    return list(session.exec(select(AccountRow.id).where(AccountRow.is_administrator)))


def _require_another_administrator(session: Session, account: Account) -> None:
    exclude_writers(session, AccountRow)
    if _administrators(session) == [account.id]:
        raise RefusedError(
            _("{name} is the only administrator; make someone else one first.").format(
                name=account.name
            )
        )


def _link(session: Session, row: AccountRow, names: Sequence[str]) -> None:
    """An agent who is given no name appears in chats under the account's."""
    tidy = (" ".join(name.replace("\0", "").split()) for name in names)
    own = {folded_name(name): name for name in tidy if name}
    if row.is_agent and not own:
        own = {row.folded_name: row.name}
    exclude_writers(session, AccountRow)
    for other in session.exec(select(AccountRow).where(AccountRow.id != row.id)).all():
        for name in json.loads(other.names):
            if folded_name(name) in own:
                sentence = _("In chats, “{name}” is already {account}; unlink it there first.")
                raise RefusedError(sentence.format(name=name, account=other.name))
    row.names = json.dumps(list(own.values()))


def _give_email(session: Session, row: AccountRow, typed: str) -> None:
    email = folded_email(typed)
    if email and not (email.isprintable() and _EMAIL.fullmatch(email)):
        raise RefusedError(_("Write the e-mail address like anna@example.com."))
    other = session.exec(select(AccountRow).filter_by(email=email)).first()
    if other and other.id != row.id:
        sentence = _("{email} is already the address of {name}.")
        raise RefusedError(sentence.format(email=email, name=other.name))
    row.email = email or None
