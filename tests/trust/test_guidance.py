import json
import re

import pytest

from core.domain.base import RefusedError
from core.domain.verdicts import LabelOrigin
from core.judges.writer import open_writer
from core.rights import OWNER, AccountRole, Viewer
from core.trust.badges import criterion_trust
from core.trust.guidance import accept_guidance, split_labels, try_guidance, write_guidance
from tests.support.reviewed import ReviewedChats
from tests.support.stored import JUDGE, criterion, store_checklist

LESSON = "A reply of one word is not polite."


def chat(i):
    return f"Question {i}", "No." if i < 8 else "Gladly, here it is."


@pytest.fixture
def desk(provider):
    provider.handler = lambda request: (
        {"lines": [LESSON]} if "lines" in request.schema["properties"] else None
    )
    provider.rule = lambda question, dialog: not (LESSON in question and '"No."' in dialog)
    desk = ReviewedChats(24, lambda i: True, criterion("polite", guidance="Be fair."), chat=chat)
    desk.audit(lambda i: i >= 8)
    return desk


def chats_in(requests):
    return {
        number for request in requests for number in re.findall(r"Question (\d+)", request.data)
    }


def test_guidance_is_tested_on_labels_that_did_not_write_it_and_changes_nothing_yet(desk, provider):
    matrix = desk.matrix()
    split = split_labels(matrix, "polite")
    tried = try_guidance(matrix, split, write_guidance(open_writer(JUDGE), matrix, split))
    taught, tested = chats_in(provider.requests[:1]), chats_in(provider.requests[1:])
    assert (len(taught), len(tested), taught & tested) == (8, 12, set())
    assert (tried.before.agreed.value, tried.after.agreed.value) == pytest.approx((2 / 3, 1))
    assert (tried.fixed, tried.broken, tried.helps) == (4, 0, True)
    assert desk.version.number == 1
    assert (desk.matrix().by_judge == matrix.by_judge).all()


def test_accepting_makes_a_version_whose_trust_leaves_out_the_teaching_labels(desk):
    split = split_labels(desk.matrix(), "polite")
    version = accept_guidance(
        Viewer("ann", AccountRole.MEMBER), try_guidance(desk.matrix(), split, LESSON)
    )
    assert (version.number, version.author) == (2, "ann")
    assert version.checklist.criterion("polite").guidance == f"Be fair.\n{LESSON}"
    assert "run it again" in split_labels(desk.matrix(), "polite").obstacle
    desk.run()
    trusted_on = criterion_trust(desk.matrix())["polite"].answers.numbers
    assert trusted_on.tolist() == split.tested.numbers.tolist()


def test_the_second_round_keeps_the_halves_and_is_the_last(desk):
    halves = []
    for lines in ("One.", "Two."):
        split = split_labels(desk.matrix(), "polite")
        halves.append((set(split.taught), set(split.tested.numbers)))
        tried = try_guidance(desk.matrix(), split, lines)
        assert not tried.helps
        accept_guidance(OWNER, tried)
        desk.run()
    assert halves[0] == halves[1]
    with pytest.raises(RefusedError, match="two rounds"):
        write_guidance(open_writer(JUDGE), desk.matrix(), split_labels(desk.matrix(), "polite"))


def test_a_colleagues_edit_since_the_trial_is_not_overwritten(desk):
    tried = try_guidance(desk.matrix(), split_labels(desk.matrix(), "polite"), LESSON)
    store_checklist(criterion("polite", weight=2))
    with pytest.raises(RefusedError, match="Someone changed"):
        accept_guidance(OWNER, tried)


def test_corrections_teach_with_their_notes_but_never_test(provider):
    provider.handler = lambda request: {"lines": [LESSON]}
    desk = ReviewedChats(16, lambda i: True, criterion("lies", good_answer="no", check_facts=True))
    desk.label(lambda i: True, range(4), LabelOrigin.CORRECTION, note="Call +44 20 7946 0958")
    assert "too few answers" in split_labels(desk.matrix(), "lies").obstacle
    desk.label(lambda i: False, range(4, 16))
    split = split_labels(desk.matrix(), "lies")
    assert sorted(desk.place[number] for number in split.disagreements) == [0, 1, 2, 3]
    write_guidance(open_writer(JUDGE), desk.matrix(), split)
    first = json.loads(provider.requests[0].data)["chats"][0]
    assert (first["judge_answer"], first["person_answer"]) == ("no", "yes")
    assert first["person_note"] == "Call [PHONE_1]"


def test_agreeing_more_by_passing_everything_is_not_called_a_help(provider):
    provider.rule = lambda question, dialog: True
    desk = ReviewedChats(24, lambda i: i >= 16)
    desk.label(lambda i: i >= 6)
    tried = try_guidance(desk.matrix(), split_labels(desk.matrix(), "polite"), "Be lenient.")
    assert tried.after.agreed.value > tried.before.agreed.value
    assert tried.misses_more and not tried.helps
