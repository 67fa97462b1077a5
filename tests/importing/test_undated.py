"""A date comes from the file or from the user, and from nowhere else."""

from datetime import datetime

import pytest

from tests.support.exports import as_csv, read


def chat_with(heading, first, second):
    rows = [["1", "customer", "Hi", first], ["1", "bot", "Hello", second]]
    return as_csv([["dialog_id", "role", "text", heading], *rows])


@pytest.mark.parametrize(
    "column",
    [
        ("time", "09:14", "09:15"),
        ("time", "16 March 09:14", "16 March 09:15"),
        ("time", "16 марта", "16 марта"),
        ("time", "16/03 09:14", "16/03 09:15"),
        ("time", "March 2026", "March 2026"),
        ("time", "Monday 09:14", "Monday 09:15"),
        ("time", "1970-01-01 00:00:00", "0001-01-01 00:00:00"),
        ("Date of birth", "1994-03-16", "1994-03-16"),
        ("Due date", "2026-03-16", "2026-03-16"),
        ("Order date", "2026-03-16", "2026-03-16"),
        ("Дата доставки", "16.03.2026", "16.03.2026"),
    ],
)
def test_part_of_a_date_or_the_date_of_something_else_dates_nothing(column):
    [dialog] = read(chat_with(*column)).dialogs
    assert [dialog.started_at, *(message.time for message in dialog.messages)] == [None] * 3


def test_the_date_in_a_mapping_reaches_the_preview_and_the_gate(tmp_path):
    mapping = tmp_path / "mapping.yaml"
    mapping.write_text("undated: 2026-03-16")
    export = chat_with("time", "", "") + "2,customer,Hi,2026-01-05 10:00\n"
    starts = [dialog.started_at for dialog in read(export, mapping).dialogs]
    assert starts == [datetime(2026, 3, 16, 12), datetime(2026, 1, 5, 10)]
