import re

import pytest

from core.authoring.checkup import check_up
from core.authoring.drafting import LONGEST_TEXT, draft_criteria, suggest_rewrite
from core.domain.base import RefusedError
from core.judges.writer import open_writer
from tests.support.drafts import POLICY, QUESTIONS, drafting, question
from tests.support.stored import JUDGE, criterion


def draft(text=POLICY):
    return draft_criteria(open_writer(JUDGE), text)


def rewrite(provider, original, *questions):
    parts = [
        {"question": q, "good_answer": "yes", "applies_when": "", "guidance": ""} for q in questions
    ]
    provider.handler = lambda received: {"why": "It asks two things.", "questions": parts}
    return suggest_rewrite(open_writer(JUDGE), original, check_up([original])[original.key])


def test_requirements_become_questions_beside_the_sentences_they_came_from(provider):
    provider.handler = drafting()
    greets, promises, facts = draft().drafts
    assert [request.data.count("Rule 2") for request in provider.requests] == [0, 1]
    assert (greets.source, greets.criterion.title) == ("Greet every customer.", "Greets")
    assert (promises.source, promises.criterion.good_answer) == ("Never promise a discount.", "no")
    assert promises.criterion.guidance == "Example of a violation: Take 50% off."
    assert (facts.criterion.group, facts.criterion.check_facts) == ("Facts", True)


def test_invented_sources_and_repeats_are_dropped_and_uncovered_rules_are_named(provider):
    written = [QUESTIONS[0], QUESTIONS[0], question(2, " "), question(3, "Is it invented?")]
    provider.handler = drafting(written, sentences=(1, 2, 99))
    result = draft()
    assert [one.criterion.question for one in result.drafts] == [QUESTIONS[0]["question"]]
    assert result.uncovered == ["Never promise a discount."]


def test_every_sentence_of_a_long_text_reaches_the_model(provider):
    provider.handler = drafting(sentences=[400])
    result = draft(" ".join(f"Always mention the offer number {n}." for n in range(1, 401)))
    sent = [int(n) for r in provider.requests for n in re.findall(r"^\[(\d+)]", r.data, re.M)]
    assert sent == list(range(1, 401)) and len(provider.requests) > 2
    assert result.drafts[0].source == "Always mention the offer number 400."


@pytest.mark.parametrize(
    ("handler", "text", "cause"),
    [
        (drafting(sentences=[]), POLICY, "no rules"),
        (drafting([question(1, "?")]), POLICY, "no usable question"),
        (drafting(), " ", "Paste"),
        (drafting(), "x" * (LONGEST_TEXT + 1), "one section at a time"),
    ],
    ids=["no rules", "no questions", "no text", "too long"],
)
def test_an_unusable_draft_is_refused(provider, handler, text, cause):
    provider.handler = handler
    with pytest.raises(RefusedError, match=cause):
        draft(text)


def test_a_split_keeps_all_that_is_not_wording(provider):
    original = criterion("a", question="Is it polite and accurate?", weight=3, about="bot")
    parts = rewrite(provider, original, "Is it polite?", "Is it accurate?").parts
    assert [(part.question, part.weight, part.about) for part in parts] == [
        ("Is it polite?", 3, "bot"),
        ("Is it accurate?", 3, "bot"),
    ]
    assert "which half" in provider.requests[0].data


@pytest.mark.parametrize("questions", [[], ["Is it polite?", ""], ["Is it a?"]])
def test_an_empty_broken_or_unchanged_rewrite_is_refused(provider, questions):
    with pytest.raises(RefusedError):
        rewrite(provider, criterion("a"), *questions)
