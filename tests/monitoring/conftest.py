import pytest

from core.domain.monitoring import Service
from core.monitoring.alerts.sending import add_recipient, webhook_address
from core.rights import OWNER
from core.runs.background import background_runs
from tests.support.receiver import Receiver


@pytest.fixture
def receiver():
    """A loopback webhook that is told of alerts."""
    with Receiver() as server:
        add_recipient(OWNER, "Leads", Service.WEBHOOK, webhook_address(f"{server.address}/hook"))
        yield server


@pytest.fixture
def runs(provider):
    with background_runs():
        yield


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"
