"""The `chatcheck` command. Only the module of the command that is asked for gets imported."""

import gc
import os
import sys
import traceback
from contextlib import nullcontext, suppress
from importlib import import_module
from io import TextIOWrapper
from typing import NoReturn

import typer

from core.cli import exit_codes
from core.cli.terminal import say
from core.domain.base import RefusedError
from core.settings.disk import clear_leftovers, disk_full_sentence, full_disk_unlogged, is_disk_full
from core.settings.environment import command_language
from core.translations import using_language

# Each is a function, or a Typer of subcommands, in a module of this package.
_COMMANDS = {
    "preview": "uploads.preview",
    "import": "uploads.import_files",
    "fields": "fields.fields",
    "pull": "pull.pull",
    "export": "export.export",
    "judge": "judge.judge",
    "gate": "gate.gate",
    "report": "report.report",
    "topics": "topics.topics",
    "ratings": "ratings.ratings",
    "models": "models.models",
    "backup": "backup.backup",
    "restore": "backup.restore",
    "token": "token.commands",
    "account": "account.commands",
    "worker": "worker.worker",
    "doctor": "doctor.doctor",
    "open": "desktop.open_app",
    "quit": "desktop.quit_app",
    "shortcuts": "desktop.shortcuts",
    "uninstall": "desktop.uninstall",
}


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Redirected output on Windows would otherwise fail on the first Russian letter.
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Imports make many objects and no garbage; collecting meanwhile only costs time.
    gc.disable()
    commands = build_commands(sys.argv[1:])
    gc.freeze()
    gc.enable()
    try:
        with using_language(command_language()):
            _run(commands)
    except RefusedError as refusal:
        _end(str(refusal))
    finally:
        # Python would look for garbage once more as it ends.
        gc.freeze()


def _run(commands: typer.Typer) -> None:
    try:
        clear_leftovers()
        try:
            with nullcontext() if _keeps_running(sys.argv[1:]) else full_disk_unlogged():
                commands(prog_name="chatcheck")
        finally:
            # Output may be going to a file, and Python would flush it too late to say why.
            sys.stdout.flush()
    except RefusedError:
        raise
    except Exception as error:
        if is_disk_full(error):
            _end(disk_full_sentence())
        # Python's own exit code is 1, which a gate's caller would read as a broken rule.
        traceback.print_exc()
        sys.exit(exit_codes.REFUSED)


def _end(sentences: str) -> NoReturn:
    # Half-written sheets would each complain of the full disk as they are collected.
    sys.unraisablehook = lambda unraisable: None
    with suppress(OSError):
        for line in sentences.splitlines():
            say(line)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            # Or Python would try again as it ends, and change the exit code to 120.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(exit_codes.REFUSED)


def build_commands(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.callback(invoke_without_command=True)(import_module("core.cli.serve").serve)
    for name in _needed(arguments):
        module, attribute = _COMMANDS[name].split(".")
        command = getattr(import_module(f"core.cli.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _keeps_running(arguments: list[str]) -> bool:
    """The app and a worker outlive a full disk, so they log it."""
    return _needed(arguments) in ([], ["worker"])


def _needed(arguments: list[str]) -> list[str]:
    if arguments and arguments[0] in _COMMANDS:
        return arguments[:1]
    only_serves = not arguments or (arguments[0].startswith("-") and "--help" not in arguments)
    return [] if only_serves else list(_COMMANDS)
