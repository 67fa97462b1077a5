"""The real app in a process of its own, and Chromium to use it with."""

import http.client
import shutil
import socket
import time
from contextlib import closing, contextmanager

from tests.support.processes import printed, started

# The first has the same engine with no window around it, and takes much less processor time.
_BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
CHROMIUM = next(filter(None, map(shutil.which, _BROWSERS)), None)
LAPTOP = {"width": 1366, "height": 768}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running_app(*arguments, port_flag="--port", **how):
    """Yields the process, with its `url`, `port` and `log`. It has the caller's environment."""
    port = free_port()
    line = *arguments, port_flag, port
    with started(*line, **how, together=True, STREAMLIT_SERVER_HEADLESS="true") as process:
        process.url = f"http://127.0.0.1:{port}"
        process.port, process.log = port, process.out
        try:
            _wait_until_up(process)
            yield process
        finally:
            print(printed(process.log))


def launch_chromium(playwright, *more):
    # With hinting, the headless shell spaces letters unevenly in pictures.
    options = ["--disable-gpu", "--font-render-hinting=none", *more]
    return playwright.chromium.launch(executable_path=CHROMIUM, args=options)


def new_context(browser, viewport=LAPTOP, **more):
    """One person's browser."""
    options = {"locale": "en-GB", "reduced_motion": "reduce", **more}
    context = browser.new_context(viewport=viewport, **options)
    context.set_default_timeout(45_000)
    return context


def settle(page):
    """Waits until the script has been drawn to its end."""
    page.wait_for_selector('[data-testid="stMain"] [data-testid="stElementContainer"]')
    page.wait_for_selector('[data-testid="stApp"][data-test-script-state="notRunning"]')


def _wait_until_up(process):
    deadline = time.monotonic() + 120
    while process.exitcode is None and time.monotonic() < deadline:
        try:
            with closing(http.client.HTTPConnection("127.0.0.1", process.port, timeout=5)) as app:
                # Any answer will do: a team server turns plain HTTP away.
                app.request("GET", "/api/health")
                app.getresponse()
                return
        except OSError:
            time.sleep(0.1)
    raise RuntimeError("The app did not start.")
