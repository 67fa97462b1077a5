import pytest

from core.runs.background import background_runs


@pytest.fixture
def background(provider):
    with background_runs():
        yield
