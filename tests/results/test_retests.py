import numpy as np
import pytest

from core.analysis.rates import Change
from core.results.breakdown import break_down
from core.results.comparison import compare
from core.results.retests import Picked
from tests.benchmarks.retests import Retests
from tests.support.grids import texts
from tests.support.matrices import stored_matrix
from tests.support.screens import open_screen
from tests.support.stored import criterion, dialog, store_checklist, store_dialogs, store_results


def judged(version, source, failing, ids, *, asked="Q{}".format, reply=None, kind="live", **rest):
    chats = [dialog(str(i), asked(i), reply(i) if reply else source, **rest) for i in ids]
    stored = store_dialogs(chats, source, kind=kind)
    store_results(version, stored, lambda d, _c: "no" if int(d.id) in failing else "yes")
    return stored_matrix(version, numbers=tuple(one.number for one in stored))


def changes(comparison):
    return {row.difference.change for row in comparison.rows}


@pytest.fixture
def version():
    return store_checklist(criterion("solved"))


def test_an_unchanged_bot_is_not_called_better_and_a_better_one_is_by_a_fair_retest():
    retests, random = Retests(), np.random.default_rng(1)

    def called_better(route, gain):
        return sum(retests.called_better(route, gain, random) for _ in range(25))

    for route in (
        "failures",
        "one criterion's failures",
        "failures on both sides",
        "mostly failures",
    ):
        assert (route, called_better(route, 0)) == (route, 0)
    assert called_better("everything", 0) <= 1
    assert called_better("everything", 0.75) >= 23
    assert called_better("a random half", 0.75) >= 20


def test_a_fair_retest_under_a_long_checklist_is_better_though_nearly_every_chat_failed():
    retests, random = Retests(criteria=20), np.random.default_rng(1)
    assert sum(retests.called_better("everything", 0.5, random) for _ in range(10)) >= 9


def test_the_screen_says_what_a_retest_of_failures_shows_and_what_to_do(version):
    judged(version, "Live", range(15), range(40))
    retest = judged(version, "v2", [0], range(15), kind="test")
    screen = open_screen("trends", view="compare", source=retest.dialogs.source_ids[0])
    said = screen.info[0].value.replace("\\", "")
    assert "cannot show" in said and "pass now: 14" in said and "retest all the questions" in said
    assert not screen.success and "etter" not in str(texts(screen, "Compare"))
    assert len(texts(screen, "Passed this time: 14")) == 14


def test_swapping_the_sides_or_retesting_passes_is_not_called_worse(version):
    live = judged(version, "Live", range(20), range(60))
    assert changes(compare(judged(version, "A", [], range(20)), live)) == {Change.UNCLEAR}
    passes = judged(version, "B", range(20, 35), range(20, 60))
    assert changes(compare(live, passes)) == {Change.UNCLEAR}


@pytest.mark.parametrize("new_id", [0, 1000])
def test_a_retest_is_found_where_many_customers_asked_the_same(version, new_id):
    def asked(i):
        return f"Q{i % 4}"

    live = judged(version, "Live", range(40, 60), range(60), asked=asked)
    retest = judged(version, "v2", [], range(40 + new_id, 60 + new_id), asked=asked)
    comparison = compare(live, retest)
    assert (comparison.picked, len(comparison.fixed)) == (Picked.FAILURES, 20)


@pytest.mark.parametrize(("ids", "kind"), [(range(20), "live"), (range(100, 120), "test")])
def test_a_retest_with_retyped_questions_is_not_called_better(version, ids, kind):
    failures = judged(version, "Failures", range(20), range(20))
    retest = judged(version, "v2", [], ids, asked="Retyped {}".format, kind=kind)
    assert changes(compare(failures, retest)) == {Change.UNCLEAR}


def test_a_week_in_which_every_live_chat_failed_can_still_be_bettered(version):
    bad = judged(version, "Live", range(20), range(20))
    assert changes(compare(bad, judged(version, "Live", [], range(20, 40)))) == {Change.BETTER}


def test_a_retest_is_paired_with_a_source_of_any_size(version):
    live = judged(version, "Live", range(20), range(5001))
    comparison = compare(live, judged(version, "v2", range(10), range(20)))
    assert (comparison.pairs, changes(comparison)) == (20, {Change.UNCLEAR})


def test_answers_that_did_not_change_still_count_in_a_whole_retest(version):
    old = judged(version, "Bot", range(15), range(40), reply=lambda i: "Old")
    new = judged(version, "Bot", [], range(40), reply=lambda i: "New" if i < 15 else "Old")
    comparison = compare(old, new)
    assert (comparison.pairs, changes(comparison)) == (40, {Change.BETTER})


def test_a_side_inside_the_other_is_compared_with_the_rest_of_it(version):
    whole = judged(version, "Live", [0, 7], range(10))
    difference = compare(whole, whole[6:]).rows[0].difference
    assert (difference.before.count, difference.after.count) == (6, 4)


def test_a_breakdown_by_version_does_not_call_a_retest_of_failures_better(version):
    judged(version, "v1", range(20), range(20), fields={"Version": "1"})
    judged(version, "v2", range(5), range(20), fields={"Version": "2"})
    slices = break_down(stored_matrix(version), "Version").slices
    assert [one.against_the_rest for one in slices] == [Change.UNCLEAR] * 2
