"""Accounts and programs' tokens: administrators manage them, and everyone their own password."""

from collections.abc import Sequence

from core.domain.activity import Action
from core.domain.base import RefusedError
from core.domain.monitoring import ApiToken
from core.rights import Account, AccountRole, Viewer, for_administrators, for_members
from core.store import accounts, credentials, sign_ins, tokens
from core.store.activity import record_activity
from core.translations import _

SHORTEST_PASSWORD = credentials.SHORTEST_PASSWORD
new_password = credentials.new_password
uses_password = accounts.uses_password

# These find out who is asking, so the secret that they are given is the only check.
signed_in_account = sign_ins.signed_in_account
sign_out = sign_ins.sign_out

list_accounts = for_members(accounts.list_accounts)
account_named = for_members(accounts.account_named)
list_tokens = for_administrators(tokens.list_tokens)

_MADE = {
    AccountRole.ADMINISTRATOR: Action.MADE_ADMINISTRATOR,
    AccountRole.MEMBER: Action.MADE_MEMBER,
    AccountRole.AGENT: Action.MADE_AGENT,
}


def add_account(
    viewer: Viewer,
    name: str,
    password: str,
    role: AccountRole = AccountRole.MEMBER,
    names: Sequence[str] = (),
    email: str = "",
) -> Account:
    viewer.require_administrator()
    account = accounts.add_account(name, password, role, names, email)
    record_activity(viewer.name, Action.ADDED_ACCOUNT, account.name)
    if account.role is not AccountRole.MEMBER:
        record_activity(viewer.name, _MADE[account.role], account.name)
    return account


def set_password(viewer: Viewer, account: Account, password: str) -> None:
    viewer.require_administrator()
    sign_ins.set_password(account, password)
    record_activity(viewer.name, Action.RESET_PASSWORD, account.name)


def set_role(
    viewer: Viewer, account: Account, role: AccountRole, names: Sequence[str] | None = None
) -> None:
    viewer.require_administrator()
    accounts.set_role(account, role, names)
    if role is not account.role:
        record_activity(viewer.name, _MADE[role], account.name)
    if names is not None and set(names) != set(account.names):
        record_activity(viewer.name, Action.LINKED_NAMES, account.name)


def set_email(viewer: Viewer, account: Account, email: str) -> None:
    viewer.require_administrator()
    accounts.set_email(account, email)
    record_activity(viewer.name, Action.CHANGED_EMAIL, account.name)


def invite(viewer: Viewer, account: Account) -> str:
    viewer.require_administrator()
    token = sign_ins.invite(account)
    record_activity(viewer.name, Action.INVITED, account.name)
    return token


def remove_account(viewer: Viewer, account: Account) -> None:
    viewer.require_administrator()
    accounts.remove_account(account)
    record_activity(viewer.name, Action.REMOVED_ACCOUNT, account.name)


def reviewers(viewer: Viewer) -> list[Viewer]:
    """Everyone with an account who may review."""
    return [one for one in map(Viewer.signed_in_as, list_accounts(viewer)) if one.is_member]


def change_own_password(viewer: Viewer, current: str, new: str, session_token: str = "") -> None:
    """Signs the viewer out of every browser but the one that holds `session_token`."""
    if not viewer.is_agent:
        viewer.require_member()
    account = accounts.account_named(viewer.name or "")
    if not sign_ins.has_password(account, current):
        raise RefusedError(_("The current password is wrong; type it again."))
    sign_ins.set_password(account, new, sparing=session_token)


def create_token(viewer: Viewer, name: str, *, reads_results: bool = False) -> str:
    viewer.require_administrator()
    token = tokens.create_token(name, viewer.name, reads_results=reads_results)
    record_activity(viewer.name, Action.CREATED_TOKEN, name.strip())
    return token


def revoke_token(viewer: Viewer, token_id: int) -> None:
    for token in list_tokens(viewer):
        if token.id == token_id:
            tokens.revoke_token(token_id)
            record_activity(viewer.name, Action.REVOKED_TOKEN, token.name)


def viewer_of_token(token: ApiToken) -> Viewer:
    """A program has a member's rights, whoever made its token."""
    return Viewer(token.name, AccountRole.MEMBER)


def invitation_advice(account: Account) -> str:
    sentence = _("Send this link to {name} alone. It works once, within a week.")
    return sentence.format(name=account.name)


def company_advice(account: Account) -> str:
    sentence = _("{name} can now sign in with the company account {email}.")
    return sentence.format(name=account.name, email=account.email)


def no_accounts_advice() -> str:
    return _("Nobody can sign in yet. On the server, run: chatcheck account add NAME")
