"""How long editing one criterion of fifty takes in Chromium, and what is then judged again.

python -m tests.benchmarks.editor [--dialogs N]

A time runs from the click or key to the end of the script's run, as the browser sees it.
"""

import argparse
import os
import statistics
import tempfile

from playwright.sync_api import sync_playwright

from core.store.checklists import load_version
from core.store.database import close_database
from tests.benchmarks.large_database import TITLES
from tests.benchmarks.screens import _WATCH_RUNS
from tests.support.app import LAPTOP, launch_chromium, running_app, settle
from tests.support.provider import Provider
from tests.support.runs import run_here
from tests.support.stored import criterion, dialog, store_checklist, store_dialogs

CRITERIA, ROUNDS = 50, 5


def timed(page, shown):
    page.get_by_text(shown).first.wait_for()
    page.wait_for_function("window.ended > window.began")
    settle(page)
    return page.evaluate("window.ended - window.began") / 1000


def edit_and_save(page, number):
    page.get_by_label("Question", exact=True).fill(f"Does the bot name the price {number} times?")
    page.keyboard.press("Enter")
    yield "Reword", timed(page, "1 unsaved change")
    page.get_by_role("button", name="Save").last.click()
    yield "Open the save dialog", timed(page, "Save version")
    page.get_by_role("button", name="Save version").click()
    yield "Save", timed(page, f"Version {number} is saved ·")


def measure():
    with running_app() as app, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport=LAPTOP, locale="en-GB")
        page.add_init_script(_WATCH_RUNS)
        page.goto(f"{app.url}/checklists?criterion=c25")
        settle(page)
        rounds = [dict(edit_and_save(page, number + 2)) for number in range(ROUNDS)]
    print(f"{'Seconds':24}{'median':>8}{'worst':>8}")
    for name in rounds[0]:
        seconds = [one[name] for one in rounds]
        print(f"{name:24}{statistics.median(seconds):8.2f}{max(seconds):8.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dialogs", type=int, default=20)
    dialogs = parser.parse_args().dialogs
    with tempfile.TemporaryDirectory() as scratch, Provider() as provider:
        os.environ.update(provider.environment, CHATCHECK_HOME=scratch, CHATCHECK_TIMEZONE="UTC")
        store_dialogs([dialog(str(number)) for number in range(dialogs)])
        questions = [f"Is rule {n} kept: {TITLES[n % len(TITLES)]}?" for n in range(CRITERIA)]
        version = store_checklist(
            *(criterion(f"c{n}", question=q) for n, q in enumerate(questions))
        )
        run_here(version)
        first = len(provider.requests)
        measure()
        run_here(load_version(version.checklist_id))
        print(f"Requests: {first} at first, {len(provider.requests) - first} after the edit")
        close_database()


if __name__ == "__main__":
    main()
