from datetime import UTC, date, datetime

import numpy as np

from core.analysis.figures import Tally
from core.domain.checklists import EarlierReference
from core.domain.filters import DialogFilter
from core.domain.verdicts import Fault, Label, Verdict
from core.results.loader import load_matrix, load_results
from core.rights import OWNER
from core.store.labels import save_labels
from core.store.results import save_cutoff
from tests.support.stored import (
    JUDGE,
    PROMPT_VERSION,
    criterion,
    dialog,
    store_checklist,
    store_dialogs,
    store_results,
)


def matrix_of(version, judge=JUDGE):
    return load_matrix(OWNER, version, judge, DialogFilter())


def label(stored, key, answer):
    return Label(dialog_number=stored.number, criterion=key, answer=answer, origin="correction")


def test_scores_follow_weights_and_critical_failures_and_errors_count_as_nothing():
    version = store_checklist(
        criterion("safe", critical=True),
        criterion("helpful", weight=2),
        criterion("rude", good_answer="no"),
    )
    answers = {
        "1": ["yes", "no", "no"],
        "2": ["no", "yes", "no"],
        "3": ["not_applicable", "yes", Fault.REFUSED],
        "4": [None, None, None],
    }
    dialogs = store_dialogs([dialog(id) for id in answers])
    store_results(version, dialogs, lambda d, c: answers[d.id][version.checklist.criteria.index(c)])
    matrix = matrix_of(version)
    np.testing.assert_array_equal(matrix.scores, [0.5, 0, 1, np.nan])
    assert matrix.score == 0.5
    assert matrix.tallies == {
        "safe": Tally(1, 1, 1, 1),
        "helpful": Tally(2, 1, 0, 1),
        "rude": Tally(2, 0, 0, 2),
    }
    assert matrix.incomplete.tolist() == [False, False, True, True]
    assert matrix.errors.sum() == 1


def test_an_error_never_replaces_a_verdict():
    version, dialogs = store_checklist(criterion("polite")), store_dialogs([dialog("1")])
    store_results(version, dialogs, lambda *_: "no")
    store_results(version, dialogs, lambda *_: Fault.NO_ANSWER)
    assert matrix_of(version).tallies["polite"] == Tally(failed=1)


def test_a_bad_claim_fails_a_fact_check_whichever_way_it_is_worded():
    version = store_checklist(
        criterion("grounded", check_facts=True),
        criterion("invents", check_facts=True, good_answer="no"),
    )
    store_results(version, store_dialogs([dialog("1")]), lambda *_: "no")
    assert list(matrix_of(version).tallies.values()) == [Tally(failed=1)] * 2


def test_a_result_from_an_older_wording_stays_marked_and_keeps_its_meaning():
    rude = store_checklist(criterion("tone", question="Is it rude?", good_answer="no"))
    store_results(rude, store_dialogs([dialog("1")]), lambda *_: "no")
    matrix = matrix_of(store_checklist(criterion("tone", question="Is it polite?")))
    assert matrix.tallies["tone"] == Tally(passed=1)
    assert matrix.outdated.all()


def test_weight_and_good_answer_need_no_new_verdicts_but_a_new_prompt_does():
    store_results(store_checklist(criterion("tone")), store_dialogs([dialog("1")]), lambda *_: "no")
    matrix = matrix_of(
        store_checklist(criterion("tone", good_answer="no", weight=3, critical=True))
    )
    assert matrix.tallies["tone"] == Tally(passed=1)
    assert not matrix.needs_judging(PROMPT_VERSION).any()
    assert matrix.needs_judging("a later prompt").all()


def test_a_reference_that_is_new_from_a_date_leaves_older_dialogs_alone():
    criteria = criterion("facts", check_facts=True), criterion("polite")
    days = [datetime(2026, 3, day, tzinfo=UTC) for day in (9, 10)]
    dialogs = store_dialogs([dialog(str(day), started_at=day) for day in days])
    store_results(store_checklist(*criteria, reference="$5"), dialogs, lambda *_: "yes")
    earlier = [EarlierReference(until=date(2026, 3, 10), text="$5")]
    dated = store_checklist(*criteria, reference="$7", earlier_references=earlier)
    assert matrix_of(dated).outdated.tolist() == [[False, False], [True, False]]
    corrected = store_checklist(*criteria, reference="$7")
    assert matrix_of(corrected).outdated.tolist() == [[True, False], [True, False]]


def test_a_label_counts_across_judges_and_guidance_until_the_question_or_chat_changes():
    version, dialogs = store_checklist(criterion("polite")), store_dialogs([dialog("1", "a")])
    store_results(version, dialogs, lambda *_: "yes")
    save_labels(version, [label(dialogs[0], "polite", "no")])
    assert matrix_of(version).tallies["polite"] == Tally(failed=1)
    assert matrix_of(version, "builtin").tallies["polite"] == Tally(failed=1)
    assert matrix_of(store_checklist(criterion("polite", guidance="Be strict."))).labelled.all()
    assert not matrix_of(store_checklist(criterion("polite", question="Kind?"))).labelled.any()
    store_dialogs([dialog("1", "a", "b")])
    assert not matrix_of(version).labelled.any()


def test_a_fitted_cutoff_changes_the_matrix_and_the_shown_verdict_alike():
    version, dialogs = store_checklist(criterion("polite")), store_dialogs([dialog("1")])
    store_results(version, dialogs, lambda *_: Verdict(answer="yes", reason="", probability=0.6))
    save_cutoff(version, JUDGE, "polite", 0.7)
    assert matrix_of(version).tallies["polite"] == Tally(failed=1)
    assert (
        next(load_results(OWNER, version, JUDGE, [dialogs[0].number]))["polite"].verdict.answer
        == "no"
    )
