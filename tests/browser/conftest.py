import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.app import CHROMIUM, launch_chromium, new_context, running_app
from tests.support.requirements import require

expect.set_options(timeout=45_000)


# Not per session: Playwright's event loop would stop later tests from running their own.
@pytest.fixture(scope="package")
def browser():
    require(CHROMIUM, "Chromium is not installed.")
    with sync_playwright() as playwright:
        # A test ends before optimising the page's scripts has paid for itself.
        flags = "--no-opt --no-maglev --min-semi-space-size=64"
        yield launch_chromium(playwright, f"--js-flags={flags}")


@pytest.fixture
def page(browser):
    context = new_context(browser)
    yield context.new_page()
    context.close()


@pytest.fixture
def app(browser, provider):
    """The app on the test's data folder, with the loopback provider as its hosted judges."""
    with running_app() as process:
        yield process
