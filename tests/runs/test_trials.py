import asyncio
from contextlib import aclosing

from core.domain.checklists import Checklist
from core.domain.verdicts import Fault, Outcome
from core.judges.connections import open_judge
from core.runs.trials import estimate_trial, run_trial, trial
from core.store.dialogs import load_dialogs
from tests.support.runs import PRICED_JUDGE, prepare, run_here, stored_verdicts, tallies
from tests.support.stored import JUDGE, criterion, dialog

CHECKLIST = Checklist(
    name="Draft", criteria=[criterion("polite"), criterion("rude", good_answer="no")]
)


def test_a_trial_gives_each_verdict_or_fault_with_what_it_used(provider):
    provider.rule = lambda question, chat: "yes"
    provider.fault_for = lambda request: "refusal" if "second" in request.dialog else None
    progress = []
    done = run_trial(
        JUDGE,
        CHECKLIST,
        [dialog("first"), dialog("second")],
        on_progress=lambda *counts: progress.append(counts),
    )
    first, second = done.results
    assert (first["polite"].outcome, first["rude"].outcome) == (Outcome.PASS, Outcome.FAIL)
    assert (second["rude"].outcome, second["rude"].fault) == (Outcome.NOT_JUDGED, Fault.REFUSED)
    assert done.usage.input_tokens == sum(request.input_tokens for request in provider.requests)
    assert progress[-1] == (4, 4)


def test_a_trial_fills_the_cache_but_no_result(provider):
    version = prepare(3)
    run_trial(JUDGE, version.checklist, load_dialogs([1, 2, 3]))
    assert tallies(version)["polite"].not_judged == 3
    assert estimate_trial(JUDGE, version.checklist, [dialog("d0"), dialog("new")]).needed == 2
    assert run_trial(JUDGE, version.checklist, [dialog("d0")]).results[0]["clear"].reused
    assert (run_here(version).reused, len(provider.requests)) == (6, 6)


def test_at_its_deadline_a_trial_gives_the_answers_so_far(provider):
    provider.fault_for = lambda request: "hang" if "Is it rude?" in request.questions else None

    async def check():
        async with aclosing(open_judge(JUDGE)) as judge:
            judge.preload()
            return await trial(judge, CHECKLIST, [dialog("d")], timeout=1, remember=False)

    (results,) = asyncio.run(check()).results
    assert results["polite"].verdict and results["rude"].outcome is Outcome.NOT_JUDGED
    assert not stored_verdicts()


def test_a_trial_keeps_to_its_budget(provider):
    done = run_trial(PRICED_JUDGE, CHECKLIST, [dialog(str(n)) for n in range(20)], budget=0.0005)
    assert done.out_of_budget and 0 < done.usage.cost <= 0.0005
