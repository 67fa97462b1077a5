import pytest

from core.authoring.checkup import check_up
from core.authoring.library import FOLDER, STARTERS, closest_starter, starter
from core.domain.verdicts import Outcome
from core.runs.trials import run_trial
from core.translations import LANGUAGES
from tests.support.stored import JUDGE

WORDS = {"question", "guidance", "applies_when", "title", "group"}
EVERY = [(slug, language) for slug in STARTERS for language in LANGUAGES]


def test_every_file_in_the_folder_is_offered():
    assert {path.name for path in FOLDER.glob("*.yaml")} == {
        f"{s}.{code}.yaml" for s, code in EVERY
    }


@pytest.mark.parametrize(("slug", "language"), EVERY)
def test_a_starter_is_short_and_passes_its_own_checkup(slug, language):
    found = starter(slug, language)
    criteria = found.checklist.criteria
    assert 0 < len(criteria) <= 6
    assert {criterion.language for criterion in criteria} == {language}
    assert not any(check_up(criteria).values())
    assert closest_starter(found.checklist, language) == found


@pytest.mark.parametrize("slug", STARTERS)
def test_the_two_languages_differ_only_in_their_words(slug):
    english, russian = (
        [
            criterion.model_dump(exclude=WORDS)
            for criterion in starter(slug, code).checklist.criteria
        ]
        for code in LANGUAGES
    )
    assert english == russian


@pytest.mark.parametrize(("slug", "language"), EVERY)
def test_every_criterion_can_be_judged_on_its_samples(provider, slug, language):
    found = starter(slug, language)
    trial = run_trial(JUDGE, found.for_samples(found.checklist), found.sample_dialogs[:3])
    outcomes = {result.outcome for results in trial.results for result in results.values()}
    assert outcomes <= {Outcome.PASS, Outcome.FAIL} and outcomes


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_judge_is_shown_context_expected_answer_and_tool_calls(provider, language):
    for slug in ("knowledge-base", "tool-agent"):
        found = starter(slug, language)
        run_trial(JUDGE, found.for_samples(found.checklist), found.sample_dialogs[1:2])
    sent = "\n".join(request.data for request in provider.requests)
    looked_up = starter("knowledge-base", language).sample_dialogs[1]
    assert f'dialog">\n{looked_up.context}\n' in sent
    assert f'answer">\n{looked_up.expected_answer}\n' in sent
    assert "cancel_order(order=5233)" in sent
