"""`chatcheck account`: who may sign in to a team server."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from core.domain.accounts import Account
from core.store import accounts
from core.translations import _

commands = typer.Typer(help="Add, list and remove the accounts of a team server.")

Name = Annotated[str, typer.Argument(help="The name to sign in with.")]
FromStdin = Annotated[
    bool, typer.Option("--password-stdin", help="Read the password instead of making one up.")
]


class AccountRole(StrEnum):
    ADMINISTRATOR = "administrator"
    MEMBER = "member"


@commands.command()
def add(
    name: Name,
    administrator: Annotated[
        bool, typer.Option("--administrator", "--admin", help="The first account always is one.")
    ] = False,
    from_stdin: FromStdin = False,
) -> None:
    """Add an account and print its password."""
    password = _password(from_stdin)
    account = accounts.add_account(name, password, is_administrator=administrator)
    print(_role_sentence(account), file=sys.stderr)
    _hand_over(password, from_stdin)


@commands.command("list")
def show() -> None:
    """Print each account's name and role."""
    for account in accounts.list_accounts():
        role = AccountRole.ADMINISTRATOR if account.is_administrator else AccountRole.MEMBER
        print(account.name, role, sep="\t")


@commands.command("password")
def change_password(name: Name, from_stdin: FromStdin = False) -> None:
    """Give an account a new password, which signs it out everywhere."""
    account, password = accounts.account_named(name), _password(from_stdin)
    accounts.set_password(account, password)
    print(_("{name} has a new password.").format(name=account.name), file=sys.stderr)
    _hand_over(password, from_stdin)


@commands.command("role")
def change_role(
    name: Name, role: Annotated[AccountRole, typer.Argument(case_sensitive=False)]
) -> None:
    """Make an account an administrator or a member."""
    accounts.set_administrator(accounts.account_named(name), role is AccountRole.ADMINISTRATOR)
    print(_role_sentence(accounts.account_named(name)), file=sys.stderr)


@commands.command()
def remove(name: Name) -> None:
    """Remove an account, which signs it out at once."""
    account = accounts.account_named(name)
    accounts.remove_account(account)
    print(_("{name} can no longer sign in.").format(name=account.name), file=sys.stderr)


def _password(from_stdin: bool) -> str:
    if from_stdin:
        return sys.stdin.buffer.readline().decode("utf-8-sig", errors="replace")
    return accounts.new_password()


def _hand_over(password: str, from_stdin: bool) -> None:
    if not from_stdin:
        print(_("The password is shown only this once:"), file=sys.stderr, flush=True)
        print(password)


def _role_sentence(account: Account) -> str:
    if account.is_administrator:
        return _("{name} is now an administrator.").format(name=account.name)
    return _("{name} is now a member.").format(name=account.name)
