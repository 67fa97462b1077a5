"""The installed `chatcheck` command: makes `core` and `pages` importable, then hands over."""

import sys
from pathlib import Path


def main() -> None:
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from core.cli.main import main as run_command

    run_command()
