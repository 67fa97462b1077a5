"""`core` itself refuses, whatever a screen shows."""

import pytest

from core.domain.monitoring import Service
from core.monitoring import monitors
from core.monitoring.alerts import sending, wording
from core.monitoring.judging import request_for_missed, spent_today
from core.rights import NOBODY, OWNER, AccountRole, NotAllowedError, Viewer
from tests.support.monitors import monitor_for
from tests.support.stored import criterion, store_checklist

MEMBER = Viewer("Boris", AccountRole.MEMBER)


@pytest.fixture
def monitor(provider):
    return monitor_for(store_checklist(criterion("polite")))


def test_a_member_sees_monitors_and_recipients_and_changes_none(monitor, receiver):
    [recipient] = sending.list_recipients(MEMBER)
    for action, *arguments in [
        (monitors.save_monitor, "Other", monitor.checklist_id, monitor.plan, {}),
        (monitors.delete_monitor, monitor),
        (monitors.set_paused, monitor.id, True),
        (monitors.check_now, monitor.id),
        (monitors.retry_files_set_aside, monitor.id),
        (monitors.leave_missed_dialogs, monitor.id),
        (sending.add_recipient, "Mine", Service.OTHER, receiver.address),
        (sending.remove_recipient, recipient),
        (sending.send_test, recipient),
        (wording.save_app_address, "example.com"),
    ]:
        with pytest.raises(NotAllowedError):
            action(MEMBER, *arguments)
    assert monitors.list_monitors(MEMBER) == [monitor]
    assert (sending.list_recipients(OWNER), receiver.requests) == ([recipient], [])


def test_someone_who_is_not_signed_in_sees_nothing(monitor):
    for action, *arguments in [
        (monitors.list_monitors,),
        (monitors.load_monitor, monitor.id),
        (monitors.inbox_files, monitor.id),
        (monitors.file_reports, monitor.id),
        (monitors.current_alerts,),
        (monitors.ongoing_alerts, monitor.id),
        (monitors.latest_alerts,),
        (monitors.dismiss_alert, 1),
        (request_for_missed, monitor),
        (spent_today, monitor, monitor.created_at),
        (sending.list_recipients,),
        (wording.app_address,),
    ]:
        with pytest.raises(NotAllowedError):
            action(NOBODY, *arguments)
