"""Looking for text in the raw bytes of files."""

import subprocess
import sys

_SEARCH = """
import pathlib, sys
wanted = [text.encode().lower() for text in sys.argv[2:]]
for path in pathlib.Path(sys.argv[1]).rglob("*"):
    if path.is_file() and any(text in path.read_bytes().lower() for text in wanted):
        print(path.name)
"""


def files_holding(folder, *texts):
    """In another process: closing the database's file in this one would drop SQLite's locks."""
    command = [sys.executable, "-S", "-c", _SEARCH, str(folder), *texts]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
