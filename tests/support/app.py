"""The real app in a process of its own, and Chromium to use it with."""

import http.client
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager

from core.settings.environment import PROJECT_FOLDER
from tests.support.command import COMMAND

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
LAPTOP = {"width": 1366, "height": 768}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running_app(*arguments, command=COMMAND, folder=PROJECT_FOLDER, port_flag="--port"):
    """Yields the process, with its `url`, `port` and `log`. It has the caller's environment."""
    port = free_port()
    with tempfile.TemporaryFile("a+", encoding="utf-8") as log:
        process = subprocess.Popen(
            [*command, port_flag, str(port), *arguments],
            cwd=folder,
            env={**os.environ, "STREAMLIT_SERVER_HEADLESS": "true"},
            stdout=log,
            stderr=log,
        )
        process.url = f"http://127.0.0.1:{port}"
        process.port, process.log = port, log
        try:
            _wait_until_up(process)
            yield process
        finally:
            process.kill()
            process.wait()
            log.seek(0)
            print(log.read())


def launch_chromium(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


def settle(page):
    """Waits until the script has been drawn to its end."""
    page.wait_for_selector('[data-testid="stMain"] [data-testid="stElementContainer"]')
    page.wait_for_selector('[data-testid="stApp"][data-test-script-state="notRunning"]')


def _wait_until_up(process):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        try:
            with closing(http.client.HTTPConnection("127.0.0.1", process.port, timeout=5)) as app:
                # Any answer will do: a team server turns plain HTTP away.
                app.request("GET", "/api/health")
                app.getresponse()
                return
        except OSError:
            time.sleep(0.1)
    raise RuntimeError("The app did not start.")
