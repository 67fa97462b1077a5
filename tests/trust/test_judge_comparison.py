import pytest

from core.store.results import judges_with_results
from core.trust.judge_comparison import compare_judges, estimate_comparison, labelled_dialogs
from tests.support.matrices import stored_matrix
from tests.support.reviewed import ReviewedChats
from tests.support.stored import JUDGE

CHEAP, OTHER = "openai:gpt-6-luna", "openai:unpriced"


@pytest.fixture
def labelled(provider):
    desk = ReviewedChats(20, lambda i: True)
    desk.label(lambda i: i >= 2, range(10))
    provider.rule = lambda question, dialog: "Reply 0" not in dialog
    return labelled_dialogs(stored_matrix(desk.version))


def test_judges_meet_only_the_labelled_dialogs_and_write_no_results(labelled, provider):
    provider.latency = 0.02
    provider.fault_for = lambda r: (
        "refusal" if r.body["model"] == "unpriced" and "Reply 1" in r.dialog else None
    )
    cheap, other = compare_judges(labelled, [CHEAP, OTHER])
    assert len(provider.requests) == 20
    assert (cheap.overall.agreed.value, cheap.overall.missed.value) == (0.9, 0.5)
    assert cheap.cost > 0 and cheap.seconds >= 0.02 / 10
    assert (other.overall.agreed.value, other.not_judged) == (1, 1)
    assert judges_with_results(labelled.matrix.version.checklist_id) == [JUDGE]


def test_comparing_again_pays_only_for_the_few_verdicts_that_time_the_judge(labelled, provider):
    assert estimate_comparison(labelled, CHEAP).needed == 10
    compare_judges(labelled, [CHEAP])
    assert estimate_comparison(labelled, CHEAP).needed == 3
    (again,) = compare_judges(labelled, [CHEAP])
    assert len(provider.requests) == 13
    assert again.cost > 0 and again.seconds > 0


def test_a_wrong_key_for_one_judge_loses_none_of_the_others(labelled, provider):
    provider.fault_for = lambda request: (
        "wrong_key" if request.body["model"] == "unpriced" else None
    )
    refused, cheap = compare_judges(labelled, [OTHER, CHEAP])
    assert "key" in refused.refusal
    assert cheap.overall.agreed.count == 10
