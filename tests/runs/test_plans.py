from datetime import timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some

from core.authoring.library import add_samples
from core.domain.base import RefusedError
from core.domain.filters import DialogFilter
from core.domain.runs import Sample
from core.results.loader import load_matrix
from core.rights import OWNER
from core.runs.control import start_run, usual_requests
from core.runs.plans import dialog_in, plan_run, previews_of
from core.runs.sampling import SampleNote, draw_sample, sample_note
from core.store.checklists import save_checklist
from core.store.runs import list_runs
from tests.support.runs import PRICED_JUDGE, prepare, request_for, run_here, tallies
from tests.support.stored import JUDGE, MONDAY, criterion, dialog, store_checklist, store_dialogs


def test_the_plan_counts_needed_and_reused_verdicts(provider):
    run_here(prepare(4))
    version = store_checklist(
        criterion("polite"), criterion("clear", guidance="New."), criterion("c")
    )
    plan = plan_run(OWNER, request_for(version))
    assert (plan.dialogs, plan.needed, plan.reused) == (4, 8, 4)
    assert plan_run(OWNER, request_for(version, fresh=True)).needed == 12
    assert plan_run(OWNER, request_for(version, criteria=("c",))).needed == 4


def test_the_estimate_of_a_large_run_is_near_what_is_sent(provider):
    store_dialogs(
        [dialog(f"d{n}", f"Hello {n}", "It is on its way. " * (n % 40)) for n in range(130)]
    )
    version = store_checklist(criterion("polite"))
    plan = plan_run(OWNER, request_for(version, judge=PRICED_JUDGE))
    assert plan.needed == 130 and plan.cost > 0 and plan.seconds > 0
    estimated = plan.forecast.usage.input_tokens
    assert run_here(version, judge=PRICED_JUDGE).usage.input_tokens == pytest.approx(estimated, 0.2)


def test_the_plan_warns_of_what_would_waste_the_run(provider):
    store_dialogs([dialog("d1")])
    criteria = [criterion("kind", about="agent"), criterion("facts", check_facts=True)]
    plan = plan_run(OWNER, request_for(store_checklist(*criteria)))
    speaker, reference = plan.warnings
    assert "No agent speaks" in speaker and "“Kind”" in speaker
    assert "no reference" in reference and "“Facts”" in reference
    assert (plan.needed, plan.reused) == (0, 0)
    assert (
        len(plan_run(OWNER, request_for(store_checklist(*criteria, reference="Policy"))).warnings)
        == 1
    )


def test_a_fact_check_is_offered_again_only_once_it_has_a_reference(provider):
    store_dialogs([dialog("d1")])
    facts = criterion("facts", check_facts=True)
    run_here(version := store_checklist(facts))
    assert not plan_run(OWNER, request_for(version)).has_work
    assert plan_run(OWNER, request_for(store_checklist(facts, reference="Policy"))).needed == 1


def test_what_cannot_run_is_refused_and_leaves_no_run(provider):
    version = prepare(2)
    with pytest.raises(RefusedError, match="price of openai:test-model is unknown"):
        start_run(OWNER, request_for(version, budget=1))
    with pytest.raises(RefusedError, match="No chats fit"):
        start_run(OWNER, request_for(version, dialogs=DialogFilter(text="no such words")))
    assert not list_runs()


@given(total=some.integers(1, 300), count=some.integers(1, 400), seed=some.integers(0, 9))
def test_a_sample_has_its_size_and_no_gap_in_time(total, count, seed):
    times = np.random.default_rng(seed).permutation(total)
    chosen = draw_sample(times, Sample(count=count, seed=seed))
    assert chosen.sum() == min(count, total)
    assert np.diff([-1, *sorted(times[chosen]), total]).max() <= 2 * -(-total // count)


def test_the_seed_decides_the_sample():
    first, again, other = (
        draw_sample(np.arange(500), Sample(share=0.1, seed=s)) for s in (1, 1, 2)
    )
    assert first.sum() == 50 and (first == again).all() and (first != other).any()


def test_results_are_marked_as_a_sample_until_the_rest_is_judged(provider):
    store_dialogs([dialog(f"d{n}", started_at=MONDAY + timedelta(days=n)) for n in range(12)])
    version = store_checklist(criterion("polite"), criterion("safe", critical=True))
    assert sample_note(load_matrix(OWNER, version, JUDGE, DialogFilter())) is None
    run_here(version, sample=Sample(count=3, critical_on_all=True))
    assert [tally.counted for tally in tallies(version).values()] == [3, 12]
    assert sample_note(load_matrix(OWNER, version, JUDGE, DialogFilter())) == SampleNote(3, 12)
    run_here(version)
    assert sample_note(load_matrix(OWNER, version, JUDGE, DialogFilter())) is None
    store_dialogs([dialog("next week")])
    assert sample_note(load_matrix(OWNER, version, JUDGE, DialogFilter())) is None


def test_the_preview_is_what_is_sent_with_contacts_hidden(provider):
    store_dialogs([dialog("plain"), dialog("private", "Write to ann@example.com", "Done.")])
    version = store_checklist(criterion("polite"))
    plan = plan_run(OWNER, request_for(version))
    first = previews_of(plan, plan.judge)[0]
    (text,) = first.requests
    assert first.title == "private" and "[EMAIL_1]" in dialog_in(text) and "ann@" not in text
    run_here(version)
    assert text in [request.text for request in provider.requests]


def test_a_sources_usual_runs_are_those_started_on_it_before(provider):
    version = prepare(2)
    assert [one.budget for one in usual_requests(OWNER, 1)] == [None]
    start_run(OWNER, request_for(version, judge=PRICED_JUDGE, economy=True, budget=2, fresh=True))
    (usual,) = usual_requests(OWNER, 1)
    assert (usual.judge, usual.economy, usual.budget, usual.fresh) == (PRICED_JUDGE, True, 2, False)


def test_the_samples_invented_policy_is_warned_of_only_on_real_chats(provider):
    source, version = add_samples(OWNER, "en")
    store_dialogs([dialog("real")])
    on_samples = DialogFilter(source_ids=(source.id,))
    assert plan_run(OWNER, request_for(version, dialogs=on_samples)).warnings == []
    [warning] = plan_run(OWNER, request_for(version)).warnings
    assert "invented shop" in warning
    own = save_checklist(version.checklist.model_copy(update={"reference": "Our policy"}))
    assert plan_run(OWNER, request_for(own)).warnings == []
