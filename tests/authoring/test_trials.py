from core.authoring import edits
from core.authoring.editing import Editing
from core.authoring.trials import dialogs_to_try, try_criteria
from core.domain.dialogs import Message
from core.domain.filters import DialogFilter
from core.results.loader import load_matrix
from core.rights import OWNER
from tests.support.provider import Said
from tests.support.runs import run_here
from tests.support.stored import JUDGE, criterion, dialog, store_checklist, store_dialogs


def strict_about_the_first(question, dialog):
    if "strictly" in question and "Reply 0" in dialog:
        return Said("no", reason="Too loose.")
    return Said("yes", reason="Fine.")


def prepared(provider, criteria=2, dialogs=3):
    provider.rule = strict_about_the_first
    version = store_checklist(*(criterion(f"c{n}") for n in range(criteria)))
    reworded = edits.change_criterion(version.checklist, "c1", question="Is it strictly so?")
    return version, reworded, store_dialogs([dialog(str(n)) for n in range(dialogs)])


def flips(trial, key):
    return [
        (f.dialog.id, f.before.verdict.reason, f.after.verdict.reason) for f in trial.flips(key)
    ]


def test_an_edit_shows_its_flips_with_both_reasons_and_writes_no_result(provider):
    version, reworded, dialogs = prepared(provider)
    first = try_criteria(OWNER, JUDGE, version.checklist, dialogs, saved=version)
    assert first.is_out_of_date(reworded)
    second = try_criteria(OWNER, JUDGE, reworded, dialogs, previous=first, saved=version)
    again = try_criteria(OWNER, JUDGE, reworded, dialogs, previous=second, saved=version)
    assert flips(second, "c1") == flips(again, "c1") == [("0", "Fine.", "Too loose.")]
    assert flips(second, "c0") == []
    assert len(provider.requests) == 6 + 3
    assert load_matrix(OWNER, version, JUDGE, DialogFilter()).tallies["c0"].not_judged == 3


def test_a_first_trial_is_compared_with_what_a_run_found(provider):
    version, reworded, dialogs = prepared(provider)
    run_here(version)
    trial = try_criteria(OWNER, JUDGE, reworded, dialogs, saved=version)
    assert flips(trial, "c1") == [("0", "Fine.", "Too loose.")]


def test_an_error_is_no_flip(provider):
    version, reworded, dialogs = prepared(provider)
    first = try_criteria(OWNER, JUDGE, version.checklist, dialogs)
    provider.fault_for = lambda request: "refusal"
    second = try_criteria(OWNER, JUDGE, reworded, dialogs, previous=first)
    assert (second.flips("c1"), second.tally("c1").not_judged) == ([], 3)


def test_editing_one_criterion_of_fifty_judges_only_that_one_again(provider):
    version, reworded, _dialogs = prepared(provider, criteria=50, dialogs=2)
    run_here(version)
    editing = Editing.of(version)
    editing.apply(edits.change_criterion(reworded, "c7", weight=3, good_answer="no", group="Tone"))
    run_here(editing.save(OWNER))
    assert [request.questions for request in provider.requests[100:]] == [
        ["Is it strictly so?"]
    ] * 2


def test_twenty_dialogs_are_picked_among_those_in_which_the_judged_speaker_appears():
    by_agent = Message(role="agent", text="Hello")
    stored = store_dialogs(
        [dialog(str(n), "Hi", by_agent if n % 2 else "Hello") for n in range(60)]
    )
    checklist = store_checklist(criterion("a", about="agent")).checklist
    picked = dialogs_to_try(OWNER, [stored[0].source_id], checklist)
    assert len(picked) == 20
    assert set(picked) <= {one.number for one in stored[1::2]}
    assert picked == dialogs_to_try(OWNER, [stored[0].source_id], checklist)
    assert picked != dialogs_to_try(OWNER, [stored[0].source_id], checklist, seed=1)
