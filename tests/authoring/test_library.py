import pytest

from core.authoring.checkup import check_up
from core.authoring.library import FOLDER, STARTERS, add_samples, closest_starter, starter
from core.domain.filters import DialogFilter
from core.domain.rules.phrases import NeverSays, Says
from core.domain.verdicts import Outcome
from core.insights.ratings import rating_fields
from core.judges.no_judge import NO_JUDGE
from core.results.loader import load_matrix
from core.results.people import by_person
from core.results.trends import trend_of
from core.rights import OWNER
from core.runs.trials import run_trial
from core.translations import LANGUAGES
from tests.support.stored import JUDGE

WORDS = {"question", "guidance", "applies_when", "title", "group"}
EVERY = [(slug, language) for slug in STARTERS for language in LANGUAGES]


def without_words(criterion):
    is_phrases = isinstance(criterion.rule, Says | NeverSays)
    kind = criterion.rule and criterion.rule.kind
    return kind, criterion.model_dump(exclude=WORDS | ({"rule"} if is_phrases else set()))


def test_every_file_in_the_folder_is_offered():
    assert {path.name for path in FOLDER.glob("*.yaml")} == {
        f"{s}.{code}.yaml" for s, code in EVERY
    }


@pytest.mark.parametrize(("slug", "language"), EVERY)
def test_a_starter_is_short_and_passes_its_own_checkup(slug, language):
    found = starter(slug, language)
    criteria = found.checklist.criteria
    assert criteria and sum(criterion.needs_judge for criterion in criteria) <= 6
    assert {criterion.language for criterion in criteria} == {language}
    assert not any(check_up(criteria).values())
    assert closest_starter(found.checklist, language) == found


@pytest.mark.parametrize("slug", STARTERS)
def test_the_two_languages_differ_only_in_their_words(slug):
    english, russian = (
        [without_words(criterion) for criterion in starter(slug, code).checklist.criteria]
        for code in LANGUAGES
    )
    assert english == russian


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_service_level_rule_finds_its_own_sample_with_no_judge(language):
    found = starter("service-level", language)
    results = run_trial(NO_JUDGE, found.checklist, found.sample_dialogs).results

    def answered(key, answer):
        return [n for n, by_key in enumerate(results, 1) if by_key[key].verdict.answer == answer]

    assert {one.key: answered(one.key, "no") for one in found.checklist.criteria[:-1]} == {
        "first_reply": [3, 6],
        "agent_joins": [3],
        "no_long_waits": [5, 6],
        "short": [7],
        "no_brush_offs": [4],
    }
    assert answered("chases", "yes") == [3, 5]


@pytest.mark.parametrize(("slug", "language"), [one for one in EVERY if one[0] != "service-level"])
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


@pytest.mark.parametrize(("language", "rating"), [("en", "Rating"), ("ru", "Оценка")])
def test_the_samples_have_weeks_agents_ratings_and_work_for_the_rules(language, rating):
    source, version = add_samples(OWNER, language)
    assert not any(check_up(version.checklist.criteria).values())
    matrix = load_matrix(OWNER, version, JUDGE, DialogFilter(source_ids=(source.id,)))
    assert trend_of(matrix).dialogs == [16, 16, 16, 16, 24]
    assert len(by_person(matrix).people.present_values()) == 4
    assert rating_fields(matrix) == [rating]
    failed = {key: tally.failed for key, tally in matrix.tallies.items() if tally.counted}
    assert failed == {"agent_joins": 10, "no_brush_offs": 6}
