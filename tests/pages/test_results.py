from datetime import date

import pytest

from core.domain.checklists import Answer
from core.domain.dialogs import Message
from core.domain.verdicts import Claim, Fault, Quote, Verdict
from core.results.corrections import Status
from core.store.checklists import chart_notes
from core.store.labels import current_labels
from tests.support.grids import grids, header_rates, texts
from tests.support.matrices import week_and_place, weekly_dialogs
from tests.support.screens import labelled, open_screen
from tests.support.stored import criterion, dialog, store_checklist, store_dialogs, store_results
from tests.support.team import RUDE, chats_of

INVENTED = Verdict(
    answer="no",
    reason="No such discount exists.",
    quote=Quote(message=1, start=0, end=7, text="20% off"),
    claims=[Claim(text="There is a discount", status="contradicted", evidence="No discounts")],
)


@pytest.fixture
def version():
    version = store_checklist(
        criterion("facts", critical=True, check_facts=True),
        criterion("polite", group="Tone", weight=3),
        criterion("solved"),
        target=0.9,
    )
    answers = {
        "good": ["yes", "yes", "not_applicable"],
        "unsolved": ["yes", "yes", "no"],
        "discount": [INVENTED, "yes", "yes"],
        "refused": ["yes", "no", Fault.REFUSED],
    }
    agent = Message(role="agent", author="Anna", text="Anything else?")
    stored = store_dialogs(
        [
            dialog(id, f"About {id}", "20% off for you", agent, fields={"Topic": id[0]})
            for id in answers
        ]
    )
    columns = {"facts": 0, "polite": 1, "solved": 2}
    store_results(version, stored, lambda d, c: answers[d.id][columns[c.key]])
    return version


@pytest.fixture
def two_weeks():
    """Half of the second week's dialogs are left unsolved."""
    version = store_checklist(criterion("polite"), criterion("solved"), target=0.9)

    def answer(stored, one):
        week, place = week_and_place(stored)
        return "no" if one.key == "solved" and week == 1 and place % 2 else "yes"

    store_results(version, store_dialogs(weekly_dialogs(40, 40)), answer)
    return version


def press(screen, label):
    next(button for button in screen.button if button.label == label).click().run()
    assert not screen.exception


def words(screen):
    shown = [*screen.markdown, *screen.text, *screen.caption, *screen.info, *screen.warning]
    return " ".join(element.value for element in shown).replace("\\", "").replace("\u2060", "")


def first_cells(screen, label):
    return [row[0] for row in texts(screen, label)]


@pytest.mark.parametrize("name", ["results", "trends"])
def test_with_no_results_a_screen_leads_to_the_start(name):
    assert [button.label for button in open_screen(name).button] == ["Get started"]


def test_the_matrix_shows_rates_and_scores_with_the_worst_dialog_first(version):
    screen = open_screen("results")
    assert header_rates(screen) == {
        "Score": "51%",
        "! Facts": "75%",
        "Polite": "75%",
        "Solved": "50%",
        "Σ Tone": "75%",
    }
    assert [[row[0], *row[3:]] for row in texts(screen, "Matrix")] == [
        ["discount", "0%", "✗!", "✓", "✓", "100%"],
        ["refused", "25%", "✓", "✗", "?", "0%"],
        ["unsolved", "80%", "✓", "✓", "✗", "100%"],
        ["good", "100%", "✓", "✓", "–", "100%"],
    ]


def test_narrowing_by_outcome_keeps_the_rates_in_the_header(version):
    screen = open_screen("results", criterion="solved", outcome="fail")
    assert first_cells(screen, "Matrix") == ["unsolved"]
    assert header_rates(screen)["Solved"] == "50%"


@pytest.mark.parametrize("query", [{"text": "ABOUT GOOD"}, {"field.Topic": "g"}])
def test_no_filter_hides_a_critical_failure(version, query):
    screen = open_screen("results", **query)
    assert first_cells(screen, "Matrix") == ["good"]
    assert first_cells(screen, "Critical failures") == ["1 critical failure is waiting for you."]


def test_filters_that_fit_nothing_can_be_cleared(version):
    screen = open_screen("results", text="no such words")
    press(screen, "Clear the filters")
    assert len(texts(screen, "Matrix")) == 4


def test_a_stale_or_mistyped_link_still_opens_the_screen(version):
    broken = dict.fromkeys(["criterion", "outcome", "view", "from", "by", "cell", "line"], "x")
    screen = open_screen("results", dialog=999, page=7, **broken)
    assert len(texts(screen, "Matrix")) == 4
    assert "This chat has been deleted." in words(screen)
    open_screen("trends", **broken | {"view": "compare", "before": "x", "after": "2026-13-01"})


def test_the_dialog_view_gives_reasons_claims_and_the_next_failure(version):
    screen = open_screen("results")
    press(screen, "First failure")
    for expected in ("No such discount exists.", "Evidence: No discounts", "openai:test-model"):
        assert expected in words(screen)
    press(screen, "Next failure")
    assert "Failure 2 of 3" in words(screen)
    assert "The judge refused to answer." in words(screen)


def test_a_persons_answer_counts_with_its_note_until_it_is_taken_back(version):
    screen = open_screen("results", dialog=2)
    labelled(screen.text_input, "Note").input("Solved by phone").run()
    labelled(screen.segmented_control, "Your own answer").set_value(Answer.YES).run()
    assert current_labels(version)[2, "solved"].note == "Solved by phone"
    assert header_rates(open_screen("results"))["Solved"] == "100%"
    assert "A person answered “Yes”" in words(screen)
    labelled(screen.segmented_control, "Your own answer").set_value(None).run()
    assert header_rates(open_screen("results"))["Solved"] == "50%"


def test_a_false_alarm_leaves_the_to_do_list_and_the_score(version):
    screen = open_screen("results", view="critical")
    assert texts(screen, "Critical failures") == [["discount", "New", "Facts", "“20% off”"]]
    assert grids(screen)["Critical failures"]["rows"][0][3]["note"] == "No such discount exists."
    press(screen, "First failure")
    # The list behind the drawer has a "Status" too.
    labelled(reversed(screen.segmented_control), "Status").set_value(Status.FALSE_ALARM).run()
    assert header_rates(open_screen("results"))["! Facts"] == "100%"
    listed = open_screen("results", view="critical", status="false_alarm")
    assert first_cells(listed, "Critical failures") == ["discount"]


def test_a_result_of_an_older_wording_shows_that_wording(version):
    store_checklist(criterion("solved", question="Did the customer get what they came for?"))
    assert "older wording: “Is it solved?”" in words(open_screen("results", dialog=2))
    assert "3 chats were judged under an older wording." in words(open_screen("trends"))


def test_the_matrix_is_paged_and_a_new_filter_starts_from_its_first_page(two_weeks):
    screen = open_screen("results", page=2)
    assert len(texts(screen, "Matrix")) == 30
    screen.selectbox(key="url_order").set_value("newest").run()
    assert len(texts(screen, "Matrix")) == 50


def test_the_overview_answers_in_order_and_links_to_the_dialogs(two_weeks):
    store_dialogs([dialog("late")])
    screen = open_screen("overview")
    assert first_cells(screen, "What stands out") == [
        "“Solved” really dropped, from 100% (2–8 Mar 2026) to 50% (9–15 Mar 2026)."
    ]
    assert first_cells(screen, "Overview") == [
        "The score is 75%, below the target of 90%. "
        "Before (2–8 Mar 2026) it was 100%: a real drop.",
        "1 chat is not fully judged yet.",
    ]
    links = [row[0]["link"] for row in grids(screen)["Overview"]["rows"]]
    behind = [len(texts(open_screen("results", **link), "Matrix")) for link in links]
    assert behind == [40, 1]


def test_a_drop_that_only_a_longer_stretch_shows_is_stated_against_that_stretch():
    def answer(stored, _criterion):
        week, place = week_and_place(stored)
        return "no" if week == 4 and place < 8 else "yes"

    version = store_checklist(criterion("solved"))
    store_results(version, store_dialogs(weekly_dialogs(30, 30, 30, 4, 20)), answer)
    screen = open_screen("overview")
    sentence = first_cells(screen, "Overview")[0]
    assert sentence.endswith("it was 100%: a real drop.") and "no clear change" not in sentence
    assert screen.metric[0].delta == "−40 pts"


def test_the_overview_names_only_an_agent_who_is_clearly_behind():
    rude = {"Dora": 12, "Egor": 2, "Fay": 0, "Gus": 0}
    chats = [chat for name, count in rude.items() for chat in chats_of(name, 20, rude=count)]
    version = store_checklist(criterion("polite", about="agent"))
    store_results(
        version, store_dialogs(chats), lambda d, c: "no" if d.messages[1].text == RUDE else "yes"
    )
    assert [s for s in first_cells(open_screen("overview"), "Overview") if "Talk to" in s] == [
        "Talk to Dora: over all time 40%, where colleagues score 97%. Start with “Polite”."
    ]


def test_the_heat_map_flags_the_real_drop_and_a_note_can_be_pinned(two_weeks):
    screen = open_screen("trends", step="week")
    assert texts(screen, "Heat map")[1:] == [["Polite", "100%", "100%"], ["Solved", "100%", "▼50%"]]
    press(screen, "Pin to the chart")
    assert "note is empty" in screen.error[0].value
    next(box for box in screen.text_input if box.label == "What changed").input("bot v2")
    press(screen, "Pin to the chart")
    assert [(n.day, n.text) for n in chart_notes(two_weeks.checklist_id)] == [
        (date(2026, 3, 9), "bot v2")
    ]
    assert "bot v2" in screen.get("echarts_chart")[0].proto.spec


def test_compare_starts_on_the_two_latest_periods(two_weeks):
    rows = texts(open_screen("trends", view="compare"), "Compare")
    assert [(row[0], row[5], row[-1]) for row in rows[1:]] == [
        ("Polite", "0", "No clear difference"),
        ("Solved", "−50", "▼ Worse"),
    ]


def test_two_uploads_of_test_questions_list_what_got_fixed_and_what_broke():
    version = store_checklist(criterion("solved"))
    for name, failing in [("old", "Refund?"), ("new", "Hours?")]:
        chats = [dialog(None, asked, f"Reply of {name}") for asked in ("Refund?", "Hours?")]
        stored = store_dialogs(chats, kind="test")
        answers = {d.number: "no" if d.messages[0].text == failing else "yes" for d in stored}
        store_results(version, stored, lambda d, _c, answers=answers: answers[d.number])
    screen = open_screen("trends", view="compare")
    assert texts(screen, "Got fixed: 1") == [["Refund?", "✗", "✓"]]
    assert texts(screen, "Broke: 1") == [["Hours?", "✓", "✗"]]


def test_a_retest_in_a_source_of_its_own_is_compared_with_the_live_chats():
    version = store_checklist(criterion("solved"))
    store_results(version, store_dialogs([dialog("1", "Refund?", "No")]), lambda *cell: "no")
    retest = store_dialogs([dialog("1", "Refund?", "Yes")], "Bot v2", kind="test")
    store_results(version, retest, lambda *cell: "yes")
    screen = open_screen("trends", view="compare", source=retest[0].source_id)
    assert texts(screen, "Passed this time: 1") == [["Refund?", "✗", "✓"]]


def test_a_small_group_is_not_ranked_and_an_agent_has_a_page(version):
    screen = open_screen("results", view="breakdown", by="@assignee")
    assert texts(screen, "Breakdown")[0][:4] == ["Anna", "4", "76%", "Too few to rank"]
    name = grids(screen)["Breakdown"]["rows"][0][0]
    screen = open_screen(name["screen"], person=name["link"]["person"])
    assert first_cells(screen, "Weakest criteria") == ["Solved", "Polite", "Facts"]


@pytest.mark.parametrize(("critical", "counts"), [(True, ["1"]), (False, [])])
@pytest.mark.parametrize(("name", "label"), [("agents", "Ranking"), ("results", "Breakdown")])
def test_critical_failures_have_a_column_only_where_there_can_be_some(
    name, label, critical, counts
):
    version = store_checklist(criterion("polite", critical=critical))
    reply = Message(role="agent", author="Anna", text="No")
    store_results(version, store_dialogs([dialog("1", "Refund?", reply)]), lambda *cell: "no")
    screen = open_screen(name, view=label.lower(), by="@assignee")
    heads = [column["text"] for column in grids(screen)[label]["columns"]]
    row = zip(heads, texts(screen, label)[0], strict=True)
    assert [text for head, text in row if head == "Critical failures"] == counts


@pytest.mark.parametrize("answer", [None, "not_applicable", Fault.NO_ANSWER])
def test_every_view_opens_when_nothing_counts(answer):
    version = store_checklist(criterion("polite", critical=True, group="Tone"))
    store_results(version, store_dialogs([dialog("1")]), lambda *cell: answer)
    assert header_rates(open_screen("results", dialog=1))["Score"] == "–"
    assert not open_screen("overview").metric
    for name, view in [("results", v) for v in ("criteria", "critical", "breakdown")] + [
        ("trends", "time"),
        ("trends", "compare"),
    ]:
        open_screen(name, "ru", view=view)
