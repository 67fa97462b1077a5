"""How long each screen takes in Chromium at 100,000 dialogs × 10 criteria, and the app's memory.

python -m tests.benchmarks.screens [--dialogs N] [--keep FOLDER]

A time runs from the click to the end of the script's run, as the browser sees it. The first round
comes once the app has gone quiet after its start; the second is what a day's use looks like. Some
chats have no results, so screens work out the price of judging them.
"""

import argparse
import os
import re
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from core.authoring.proposal import proposal_for_source
from core.results.dialogs import list_sources
from core.rights import OWNER
from core.store.checklists import list_checklists
from core.store.database import close_database
from tests.benchmarks.large_database import add_unjudged, fill_database
from tests.support.app import LAPTOP, launch_chromium, running_app, settle
from tests.support.runs import PRICED_JUDGE

_WATCH_RUNS = """
addEventListener("pointerdown", () => { window.began = performance.now(); }, true);
addEventListener("keydown", () => { window.began = performance.now(); }, true);
new MutationObserver((changes) => {
    const state = changes[0].target.dataset.testScriptState;
    if (state === "notRunning") window.ended = performance.now();
}).observe(document, {subtree: true, attributeFilter: ["data-test-script-state"]});
"""


def journey(page, search):
    """Yields after each action, with its name."""

    def go(name):
        page.get_by_test_id("stTopNavLink").filter(has_text=name).last.click()

    def press(name, role="button"):
        page.get_by_role(role, name=name).first.click()

    def choose(label, option):
        page.get_by_role("combobox", name=label).click()
        page.get_by_role("option", name=option).first.click()

    for name in ("Overview", "Chats", "Checklists", "Review", "Results"):
        yield name, go(name)
    yield "Matrix: next page", press(re.compile("next page", re.IGNORECASE))
    yield "Matrix: one criterion's failures", press("Problem solved")
    yield "Dialog view", press("First failure")
    yield "Dialog view: next failure", press("Next failure")
    yield "Dialog view: close", press("Close")
    page.get_by_placeholder("Search text or id").fill(search)
    yield "Filter: text", page.keyboard.press("Enter")
    page.get_by_placeholder("Search text or id").fill("")
    yield "Filter: cleared", page.keyboard.press("Enter")
    yield "Criteria", press("Criteria", "radio")
    yield "Critical failures", press("Critical", "radio")
    yield "Breakdown", press("Breakdown", "radio")
    yield "Breakdown: agents", choose("Break down by", "Assignee")
    yield "Breakdown: channels", choose("Break down by", "Channel")
    yield "Filter: a field", press("email")
    yield "Trends", go("Trends")
    yield "Trends: days", press("Days", "radio")
    yield "Compare: bot versions", press("Compare", "radio")
    yield "Compare: periods", choose("Compare by", "Periods")
    yield "Settings", go("Settings")


def timed(page, search):
    seconds = {}
    for name, _nothing in journey(page, search):
        page.wait_for_function("window.ended > window.began")
        settle(page)
        seconds[name] = page.evaluate("window.ended - window.began") / 1000
        assert not page.get_by_text("Something went wrong").count(), name
    return seconds


def peak_memory(process):
    status = Path(f"/proc/{process.pid}/status")
    if not status.exists():
        return "not measured on this system"
    return f"{int(re.search(r'VmHWM:(.*)kB', status.read_text())[1]) / 1024:.0f} MB"


def wait_for_quiet(process):
    """At its start the app reads the results and makes the day's backup."""
    used = 0
    while (now := sum(process.cpu_times()[:2])) - used > 0.2:
        used = now
        time.sleep(2)
    print(f"The app's CPU until it went quiet: {used:.1f} s")


def measure():
    with running_app() as app, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport=LAPTOP, locale="en-GB")
        page.add_init_script(_WATCH_RUNS)
        page.goto(f"{app.url}/settings")
        settle(page)
        wait_for_quiet(psutil.Process(app.pid))
        first, second = timed(page, "charged twice"), timed(page, "too small")
        memory = peak_memory(app)
    print(f"{'Seconds':36}{'first':>8}{'second':>8}")
    for name in first:
        print(f"{name:36}{first[name]:8.2f}{second[name]:8.2f}")
    print(f"The app's peak memory: {memory}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dialogs", type=int, default=100_000)
    parser.add_argument("--keep", help="a data folder to fill once and use again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(CHATCHECK_HOME=options.keep or scratch, CHATCHECK_TIMEZONE="UTC")
        if not list_checklists():
            started = time.perf_counter()
            fill_database(options.dialogs)
            add_unjudged()
            print(f"Filled the database in {time.perf_counter() - started:.0f} s")
        started = time.perf_counter()
        proposal_for_source(OWNER, list_sources(OWNER)[0].id, PRICED_JUDGE)
        print(f"A first checklist is proposed and priced in {time.perf_counter() - started:.2f} s")
        close_database()
        measure()


if __name__ == "__main__":
    main()
