"""`chatcheck account`: who may sign in to a team server."""

import sys
from typing import Annotated

import typer

from core.rights import OWNER, Account, AccountRole, Viewer
from core.team import accounts
from core.translations import _

commands = typer.Typer(help="Add, list and remove the accounts of a team server.")

Name = Annotated[str, typer.Argument(help="The name to sign in with.")]
FromStdin = Annotated[
    bool, typer.Option("--password-stdin", help="Read the password instead of making one up.")
]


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
    account = accounts.add_account(OWNER, name, password, is_administrator=administrator)
    print(_role_sentence(account), file=sys.stderr)
    _hand_over(password, from_stdin)


@commands.command("list")
def show() -> None:
    """Print each account's name and role."""
    for account in accounts.list_accounts(OWNER):
        print(account.name, Viewer.signed_in_as(account).role, sep="\t")


@commands.command("password")
def change_password(name: Name, from_stdin: FromStdin = False) -> None:
    """Give an account a new password, which signs it out everywhere."""
    account, password = accounts.account_named(OWNER, name), _password(from_stdin)
    accounts.set_password(OWNER, account, password)
    print(_("{name} has a new password.").format(name=account.name), file=sys.stderr)
    _hand_over(password, from_stdin)


@commands.command("role")
def change_role(
    name: Name, role: Annotated[AccountRole, typer.Argument(case_sensitive=False)]
) -> None:
    """Make an account an administrator or a member."""
    account = accounts.account_named(OWNER, name)
    accounts.set_administrator(OWNER, account, role is AccountRole.ADMINISTRATOR)
    print(_role_sentence(accounts.account_named(OWNER, name)), file=sys.stderr)


@commands.command()
def remove(name: Name) -> None:
    """Remove an account, which signs it out at once."""
    account = accounts.account_named(OWNER, name)
    accounts.remove_account(OWNER, account)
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
