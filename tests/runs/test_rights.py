"""Who may start, steer and see runs."""

import pytest

from core.domain.runs import RunState
from core.rights import NOBODY, OWNER, AccountRole, NotAllowedError, Viewer
from core.runs import control
from tests.support.runs import prepare, request_for

MEMBER = Viewer("Boris", AccountRole.MEMBER)


def test_a_member_starts_a_run_under_their_own_name_and_steers_it():
    run = control.start_run(MEMBER, request_for(prepare(), author="Anna"))
    control.pause_run(MEMBER, run.id)
    run = control.load_run(MEMBER, run.id)
    assert (run.request.author, run.state) == ("Boris", RunState.PAUSED)


def test_someone_who_is_not_signed_in_can_do_nothing_with_runs():
    run = control.start_run(OWNER, request_for(prepare()))
    for action, *given in [
        (control.start_run, run.request),
        (control.pause_run, run.id),
        (control.resume_run, run.id, None),
        (control.cancel_run, run.id),
        (control.retry_errors, run.id),
        (control.load_run, run.id),
        (control.usual_requests, 1),
        (control.list_runs,),
        (control.unfinished_runs,),
    ]:
        with pytest.raises(NotAllowedError):
            action(NOBODY, *given)
    assert control.list_runs(OWNER) == [run]
