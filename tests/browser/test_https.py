"""A colleague's first visit to a server that made its own certificate."""

import os
import shutil
import subprocess

import pytest
from playwright.sync_api import Error, expect

from core.store import accounts
from tests.support.accounts import PASSWORD
from tests.support.app import CHROMIUM, running_app, settle
from tests.support.requirements import require


def browser_that_trusts(browser, certificate, folder):
    """On Linux, Chromium keeps what its user trusts in a database in their home folder."""
    (store := folder / ".pki" / "nssdb").mkdir(parents=True)
    for arguments in (
        ["-N", "--empty-password"],
        ["-A", "-nChatcheck", "-tC,,", "-i", certificate],
    ):
        subprocess.run(["certutil", "-d", f"sql:{store}", *arguments], check=True)
    return browser.browser_type.launch(
        executable_path=CHROMIUM, args=["--disable-gpu"], env={**os.environ, "HOME": str(folder)}
    )


def test_an_old_bookmark_leads_to_https_with_no_warning_once_the_file_is_trusted(
    browser, page, home, tmp_path, quick_hashes
):
    require(shutil.which("certutil"), "certutil (libnss3-tools) is not installed.")
    accounts.add_account("Anna", PASSWORD)
    certificate = home / "https" / "chatcheck.crt"
    with running_app("--host", "0.0.0.0") as app:
        with pytest.raises(Error, match="ERR_CERT_AUTHORITY_INVALID"):
            page.goto(app.url)
        with browser_that_trusts(browser, certificate, tmp_path / "colleague") as trusting:
            page = trusting.new_page(locale="en-GB")
            assert page.goto(f"https://localhost:{app.port}/api/health").ok
            page.goto(f"{app.url}/settings?tab=team")
            page.get_by_label("Name").fill("Anna")
            page.get_by_label("Password").fill(PASSWORD)
            page.get_by_role("button", name="Sign in").click()
            settle(page)
            assert page.url == f"https://127.0.0.1:{app.port}/settings?tab=team"
            with page.expect_download() as download:
                page.get_by_role("button", name="Download the certificate").click()
            assert download.value.path().read_bytes() == certificate.read_bytes()
            page.get_by_text("Check that the file is genuine").click()
            app.log.seek(0)
            [printed] = [line.strip() for line in app.log if "SHA-256" in line]
            expect(page.get_by_text(printed)).to_be_visible()
