"""A chat that is split between the files or sheets of one upload is one chat."""

import io
import json
import zipfile
from datetime import datetime, timedelta
from itertools import permutations

import pytest

from core.domain.filters import DialogFilter
from core.importing.corrections import CorrectableUpload
from core.importing.formats.spreadsheets import read_sheets
from core.importing.upload import import_files
from core.rights import OWNER
from core.store.dialogs import find_dialogs, load_dialogs
from tests.support.exports import EXAMPLES, as_csv, as_workbook, read, said, upload

HEADER = ["dialog_id", "role", "text", "created_at"]
MONDAY = datetime(2026, 3, 16, 9)


def log(ids=("1", "2", "3"), start=MONDAY, step=timedelta(minutes=1), topic="parcel"):
    """Four messages a chat, one chat after another. With no start, the times are empty."""
    said = [(id, turn) for id in ids for turn in range(4)]
    return [
        [id, ("customer", "bot")[turn % 2], f"{topic} {id}.{turn}", start and str(start + step * n)]
        for n, (id, turn) in enumerate(said)
    ]


def as_zip(**files):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for name, content in files.items():
            archive.writestr(name if "." in name else f"{name}.csv", content)
    return saved.getvalue()


def zipped(*parts, header=HEADER):
    return as_zip(**{f"part{n}": as_csv([header, *part]) for n, part in enumerate(parts)})


def by_id(content):
    return sorted(read(content).dialogs, key=lambda dialog: dialog.id)


@pytest.mark.parametrize("start", [MONDAY, None])
@pytest.mark.parametrize("repeated", [0, 1, 3])
def test_a_file_cut_at_any_row_reads_as_the_whole_in_either_order(start, repeated):
    rows = log(start=start)
    whole = by_id(as_csv([HEADER, *rows]))
    for cut in range(repeated + 1, len(rows)):
        head, tail = rows[:cut], rows[cut - repeated :]
        if start is None and not repeated and cut == 2:
            continue  # With no times, this is just what two files numbered from 1 look like.
        assert by_id(zipped(head, tail)) == by_id(zipped(tail, head)) == whole, cut


@pytest.mark.parametrize("start", [MONDAY, None])
@pytest.mark.parametrize("repeated", [0, 1])
def test_a_chat_over_three_files_is_stored_once_in_any_order(start, repeated):
    rows = log(start=start)
    parts = [rows[:5], rows[5 - repeated : 7], rows[7 - repeated :]]
    files = [
        upload(as_csv([HEADER, *part]), f"{name}.csv")
        for name, part in zip("zyx", parts, strict=True)
    ]
    counts = [import_files(OWNER, order, "Chats") for order in permutations(files)]
    assert [(one.new, one.updated, one.unchanged) for one in counts] == [(3, 0, 0)] + [
        (0, 0, 3)
    ] * 5
    stored = load_dialogs(find_dialogs(DialogFilter()).numbers)
    texts = sorted([message.text for message in dialog.messages] for dialog in stored)
    assert texts == [[row[2] for row in rows[n : n + 4]] for n in (0, 4, 8)]


def test_sheets_with_their_columns_in_another_order_are_joined_on_the_screen():
    rows = log()
    book = as_workbook(Late=[row[::-1] for row in [HEADER, *rows[6:]]], Early=[HEADER, *rows[:6]])
    pending = CorrectableUpload([upload(book)])
    assert (len(pending.dialogs), len(pending.first_dialogs(0, 1)[0].messages)) == (3, 4)
    assert pending.store(OWNER, "Chats").new == 3


def test_chats_that_run_side_by_side_or_rest_for_days_are_joined():
    side_by_side = sorted(log(), key=lambda row: row[2][-1])
    for n, row in enumerate(side_by_side):
        row[3] = str(MONDAY + timedelta(minutes=n))
    assert by_id(zipped(side_by_side[6:], side_by_side[:6])) == by_id(zipped(side_by_side))
    slow = log(("T-57", "T-58", "T-59"), step=timedelta(days=3))
    assert by_id(zipped(slow[6:], slow[:6])) == by_id(zipped(slow))
    assert by_id(zipped(log()[::2], log()[1::2])) == by_id(zipped(log()))


@pytest.mark.parametrize(
    "later", [None, timedelta(), timedelta(seconds=30), timedelta(hours=3), timedelta(days=1)]
)
@pytest.mark.parametrize("ids", [("1",), ("1", "2", "3"), ("chat-001", "chat-002"), "abc"])
def test_unrelated_files_that_number_their_chats_alike_stay_apart(ids, later):
    start = None if later is None else MONDAY
    other = log(ids, start and start + later, topic="refund")
    dialogs = read(zipped(log(ids, start), other)).dialogs
    assert [len(dialog.messages) for dialog in dialogs] == [4] * 2 * len(ids)


def test_one_pair_that_adjoins_by_chance_among_unrelated_files_stays_apart():
    other = log(start=MONDAY + timedelta(minutes=5), step=timedelta(hours=1), topic="refund")
    assert len(said(zipped(log(), other))) == 6


def test_an_id_that_is_used_again_months_later_is_another_chat():
    again = log(("880417", "880500"), MONDAY + timedelta(days=90), topic="refund")
    assert len(said(zipped(log(("880300", "880417")), again))) == 4


@pytest.mark.parametrize("start", [MONDAY, None])
def test_two_versions_answers_to_the_same_questions_stay_apart(start):
    ids = ("880417", "880500")
    second = log(ids, start and start + timedelta(minutes=10))
    for row in second[1::2]:
        row[2] = "A better answer"
    assert len(said(zipped(log(ids, start), second))) == 4


def test_numbered_messages_join_pieces_that_have_no_times():
    rows = [[*row[:3], int(row[2][-1]) + 1] for row in log(start=None)]
    late, early = [row for row in rows if row[3] > 2], [row for row in rows if row[3] <= 2]
    header = [*HEADER[:3], "turn"]
    assert said(zipped(late, early, header=header)) == said(zipped(rows, header=header))


def test_a_word_said_again_after_the_cut_is_kept():
    rows = log(("7", "8"), start=None)
    rows.append(["8", "customer", rows[-2][2], None])
    assert said(zipped(rows[:-1], rows[-1:])) == said(zipped(rows))


def test_the_details_of_all_pieces_are_kept_and_a_prompt_is_not_repeated():
    def record(minute, text, **details):
        time = str(MONDAY + timedelta(minutes=minute))
        turn = {"session_id": "s-77", "time": time, "question": f"{text}?", "answer": f"{text}."}
        return json.dumps([turn | {"system_prompt": "You are a helpful shop bot."} | details])

    files = {
        "b.json": record(5, "And boots", context="Boots cost 50.", rating="5"),
        "a.json": record(0, "Any shoes", context="Shoes cost 40.", channel="web"),
    }
    [dialog] = read(as_zip(**files)).dialogs
    assert [message.role for message in dialog.messages] == ["system", *["customer", "bot"] * 2]
    assert dialog.context == "Shoes cost 40.\n\nBoots cost 50."
    assert (dialog.started_at, dialog.fields) == (MONDAY, {"channel": "web", "rating": "5"})


def test_sheets_and_members_that_are_not_read_are_listed():
    book = as_workbook(
        Chats=[HEADER, *log()],
        Mail=[["question", "answer"], ["Where is it now?", "It is on its way to you."]],
        Prices=[["item", "price"], ["Boots", 50]],
        Notes=[["Exported on Monday"]],
    )
    files = {"chats.xlsx": book, "april.zip": zipped(log()), "__MACOSX/._chats.xlsx": "x"}
    skipped = [skip.file for skip in read(as_zip(**files)).skipped]
    assert skipped == ["chats.xlsx: Mail", "chats.xlsx: Prices", "april.zip"]


@pytest.mark.parametrize("name", ["twitter-reply-chains.csv", "dialogflow-turns-json-cells.csv"])
def test_chains_of_replies_and_shuffled_turns_are_followed_from_file_to_file(name):
    header, *rows = read_sheets((EXAMPLES / name).read_bytes())[0].rows
    whole = sorted(said(zipped(rows, header=header)))
    for cut in range(1, len(rows)):
        assert sorted(said(zipped(rows[cut:], rows[:cut], header=header))) == whole, cut
