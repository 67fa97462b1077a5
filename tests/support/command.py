"""The real command in a process of its own, with the test's environment."""

import subprocess
import sys

from core.settings.environment import PROJECT_FOLDER

COMMAND = [sys.executable, "-m", "core.cli"]


def chatcheck(*arguments, timeout=180):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=PROJECT_FOLDER,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
    )
