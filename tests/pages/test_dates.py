from datetime import UTC, date, datetime

import pytest

from core.store.checklists import chart_notes, pin_note
from core.translations import formats, using_language
from tests.support.grids import texts
from tests.support.matrices import weekly_dialogs
from tests.support.screens import open_screen
from tests.support.stored import criterion, store_checklist, store_dialogs, store_results

DAY = date(2026, 3, 5)


@pytest.fixture
def version():
    version = store_checklist(criterion("polite"))
    store_results(version, store_dialogs(weekly_dialogs(1, 2, 3)), lambda *cell: "yes")
    return version


def test_a_day_is_read_as_people_type_it():
    good = ["05/03/2026", "5.3.26", " 05.03.2026 г.", "2026-03-05", "05032026", "5 March 2026"]
    assert {formats.read_day(typed) for typed in [*good, "5 марта 2026 года"]} == {DAY}
    bad = ["31.02.2026", "03/25/2026", "05.03", "05.03.202", "soon", "1.1." + "9" * 5000, "².1.26"]
    assert {formats.read_day(typed) for typed in bad} == {None}


def test_russian_dates_are_numbers():
    with using_language("ru"):
        assert formats.moment(datetime(2026, 3, 5, 9, 7, tzinfo=UTC), UTC) == "05.03.2026, 09:07"
        assert formats.period(DAY, date(2026, 3, 8)) == "05–08.03.2026"
        assert formats.period(DAY, date(2026, 4, 1)) == "05.03 – 01.04.2026"
        assert formats.period(date(2025, 3, 1), DAY) == "01.03.2025 – 05.03.2026"


@pytest.mark.parametrize(
    ("query", "label", "rows"),
    [({"to": "2026-03-09"}, "Until 9 Mar 2026", 3), ({"from": "2026-03-09"}, "From 9 Mar 2026", 5)],
)
def test_a_period_with_one_end_is_named_on_its_button(version, query, label, rows):
    screen = open_screen("results", **query)
    assert label in [popover.proto.popover.label for popover in screen.get("popover")]
    assert len(texts(screen, "Matrix")) == rows


def test_a_date_in_error_pins_no_note(version):
    screen = open_screen("trends")
    next(box for box in screen.text_input if box.label == "What changed").input("bot v2")
    for typed, pinned in [("31.02.2026", []), ("", []), ("5.3.26", [DAY])]:
        screen.text_input(key="note_day").input(typed)
        next(button for button in screen.button if button.label == "Pin to the chart").click().run()
        assert [note.day for note in chart_notes(version.checklist_id)] == pinned
        assert any("Type a real date" in line.value for line in screen.markdown) == (not pinned)


def test_a_click_that_ends_the_typing_does_not_bring_the_old_day_back(version):
    screen = open_screen("trends")
    next(box for box in screen.text_input if box.label == "What changed").input("bot v2")
    pin = next(button for button in screen.button if button.label == "Pin to the chart")
    calendar = next(box for box in screen.date_input if "note_day" in box.key)
    calendar.set_value(calendar.value)
    screen.text_input(key="note_day").input("5.3.26").run()
    # The browser has not drawn that yet, so its click still carries the old calendar.
    pin.click().run()
    assert [note.day for note in chart_notes(version.checklist_id)] == [DAY]


def test_a_note_after_the_last_week_is_drawn(version):
    pin_note(version.checklist_id, date(2026, 4, 2), "bot v3")
    spec = open_screen("trends", step="week").get("echarts_chart")[0].proto.spec
    assert "bot v3" in spec
    assert "30 Mar" in spec
