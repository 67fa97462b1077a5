from datetime import UTC, datetime, timedelta

import pytest

from core.domain.runs import Run, RunState


@pytest.mark.parametrize(
    ("done", "seconds", "left"), [(0, 60, None), (2, 6, None), (2, 40, 1960), (20, 10, 40)]
)
def test_the_time_left_is_not_told_from_the_first_slow_results(done, seconds, left):
    began = datetime(2026, 3, 2, tzinfo=UTC)
    run = Run.model_construct(
        state=RunState.RUNNING, resumed_at=began, total=100, done=done, done_before_resuming=0
    )
    assert run.seconds_left(began + timedelta(seconds=seconds)) == left
