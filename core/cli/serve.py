"""`chatcheck` with no command opens the app."""

import sys
from typing import Annotated

import typer

from core.settings.environment import PROJECT_FOLDER


def serve(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: 8501.")] = None,
    host: Annotated[str, typer.Option(help="Any but this machine's needs sign-in.")] = "127.0.0.1",
) -> None:
    """Check support chats against yes/no criteria. With no command, opens the app."""
    if context.invoked_subcommand:
        return
    from streamlit.web import cli

    from core.store.database import engine

    engine()
    sys.argv = ["streamlit", "run", str(PROJECT_FOLDER / "app.py"), f"--server.address={host}"]
    sys.argv += [f"--server.port={port}"] if port else []
    cli.main()
