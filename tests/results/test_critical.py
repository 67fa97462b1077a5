import pytest

from core.analysis.figures import FAIL
from core.analysis.selection import Order, cells_in_order, in_order, with_outcome
from core.domain.verdicts import Label, Outcome
from core.results.corrections import OPEN, Status, set_status, to_do_list
from core.rights import OWNER
from core.store.labels import current_labels, save_labels
from tests.support.matrices import stored_matrix
from tests.support.stored import criterion, dialog, store_checklist, store_dialogs, store_results


@pytest.fixture
def version():
    """Dialog 1 passes, 2 fails both plain criteria, 3 fails the critical one, 4 is not judged."""
    version = store_checklist(
        criterion("polite"), criterion("solved"), criterion("leak", critical=True, good_answer="no")
    )
    answers = {"1": "yes yes no", "2": "no no not_applicable", "3": "yes yes yes"}
    stored = store_dialogs([dialog(id) for id in "1234"])
    keys = ["polite", "solved", "leak"]
    store_results(version, stored[:3], lambda d, c: answers[d.id].split()[keys.index(c.key)])
    return version


def test_a_critical_failure_comes_first_and_unjudged_dialogs_last(version):
    matrix = stored_matrix(version)
    assert in_order(matrix, Order.WORST).dialogs.numbers.tolist() == [3, 2, 1, 4]
    assert in_order(matrix, Order.WORST, "polite").dialogs.numbers.tolist() == [2, 3, 1, 4]
    assert with_outcome(matrix, Outcome.FAIL).dialogs.numbers.tolist() == [2, 3]
    assert with_outcome(matrix, Outcome.PASS, "leak").dialogs.numbers.tolist() == [1]


def test_previous_and_next_failure_follow_the_order_on_screen(version):
    matrix = in_order(stored_matrix(version), Order.WORST)
    failures = cells_in_order(matrix, matrix.outcomes == FAIL)
    assert failures.around(3, "leak") == (None, 0, (2, "polite"))
    assert failures.around(2, "solved") == ((2, "polite"), 2, None)
    assert failures.around(3, "polite") == (None, None, (3, "leak"))
    assert failures.around(99, "polite") == (None, None, (3, "leak"))


@pytest.mark.parametrize("first", Status)
def test_a_failure_can_go_from_any_status_to_any_other(version, first):
    for then in Status:
        set_status(OWNER, version, "leak", [3], first)
        set_status(OWNER, version, "leak", [3], then)
        matrix = stored_matrix(version, numbers=(3,))
        assert to_do_list(matrix).status(0, 2) is then
        assert len(to_do_list(matrix).having(*OPEN)) == (then in OPEN)
        assert matrix.score == (1 if then is Status.FALSE_ALARM else 0)


def test_a_failure_that_a_person_found_joins_the_list_and_keeps_its_note(version):
    found = Label(dialog_number=1, criterion="leak", answer="yes", origin="audit", note="A card")
    save_labels(version, [found])
    assert to_do_list(stored_matrix(version)).status(0, 2) is Status.CONFIRMED
    set_status(OWNER, version, "leak", [1], Status.CONFIRMED)
    assert current_labels(version)[1, "leak"].origin == "audit"
    set_status(OWNER, version, "leak", [1], Status.FALSE_ALARM)
    assert current_labels(version)[1, "leak"].note == "A card"
