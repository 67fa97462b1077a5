"""Random dialogs, written in each layout, read back unchanged."""

import json
import random
from datetime import UTC, datetime, timedelta

import pytest

from core.domain.dialogs import Dialog, Message, Role
from tests.support.exports import as_csv, as_workbook, read

WORDS = [
    *[
        "order",
        "refund",
        "заказ",
        "возврат",
        "naïve",
        "🙂",
        "000451",
        "1e5",
        "N/A",
        "None",
        "TRUE",
        "+44",
        "-5%",
        "a,b",
        "c;d",
        "e|f",
    ],
    *['"quoted"', "it's", "a < b", "R&D", "tab\there", "back\\slash", "{x}", "10:30", "why?"],
    "two\nlines",
    "\nAddress: here",
]
NAMES = {
    Role.CUSTOMER: ["Mei Tanaka", "Ирина Сомова", "O'Neil"],
    Role.BOT: ["Pip"],
    Role.AGENT: ["Jon Adeyemi", "Максим Ершов"],
    Role.SYSTEM: ["Router"],
}
SPELLINGS = ["%Y-%m-%d %H:%M:%S", "%d.%m.%Y %H:%M:%S", "%b %d, %Y %I:%M:%S %p", "%Y/%m/%d %H:%M:%S"]


def random_dialogs(chance, in_pairs=False):
    dialogs = []
    for number in range(chance.randint(2, 6)):
        moment = datetime(2026, 1, 1) + timedelta(seconds=chance.randrange(300 * 86_400))
        authors = {role: chance.choice(names) for role, names in NAMES.items()}
        roles = [Role.CUSTOMER, Role.BOT] * chance.randint(1, 3)
        if not in_pairs:
            roles += chance.choices(list(Role), k=chance.randint(0, 5))
        messages = []
        for role in roles:
            moment += timedelta(seconds=chance.randint(1, 4000))
            text = "Well " + " ".join(chance.choices(WORDS, k=chance.randint(1, 8)))
            author = None if in_pairs else authors[role]
            messages.append(Message(role=role, text=text, author=author, time=moment))
        dialogs.append(Dialog(id=f"00{number}", started_at=messages[0].time, messages=messages))
    return dialogs


def saved(chance, header, rows):
    chance.shuffle(rows)
    order = chance.sample(range(len(header)), len(header))
    table = [[row[place] for place in order] for row in [header, *rows]]
    return chance.choice(
        [
            lambda: as_csv(table, chance.choice(",;\t")).encode(chance.choice(["utf-8", "utf-16"])),
            lambda: as_workbook(Chats=table),
            lambda: [dict(zip(header, row, strict=True)) for row in rows],
        ]
    )()


def a_row_for_each_message(chance):
    dialogs, spelling = random_dialogs(chance), chance.choice(SPELLINGS)
    rows = [
        [dialog.id, m.role.value, m.text, m.author, m.time.strftime(spelling)]
        for dialog in dialogs
        for m in dialog.messages
    ]
    return dialogs, saved(chance, ["dialog_id", "role", "text", "author", "time"], rows)


def a_row_for_each_turn(chance):
    dialogs, spelling = random_dialogs(chance, in_pairs=True), chance.choice(SPELLINGS)
    rows = [
        [dialog.id, q.text, a.text, q.time.strftime(spelling), a.time.strftime(spelling)]
        for dialog in dialogs
        for q, a in zip(dialog.messages[::2], dialog.messages[1::2], strict=True)
    ]
    return dialogs, saved(chance, ["Сессия", "Вопрос", "Ответ", "Время", "Время ответа"], rows)


def a_transcript_in_a_cell(chance):
    dialogs = random_dialogs(chance)
    rows = [
        [
            dialog.id,
            dialog.started_at.isoformat(),
            "\n".join(
                f"[{m.time:%H:%M:%S}] {m.author} ({m.role}): {m.text}" for m in dialog.messages
            ),
        ]
        for dialog in dialogs
    ]
    return dialogs, saved(chance, ["Chat", "Started", "Transcript"], rows)


def a_list_in_a_cell(chance):
    dialogs = random_dialogs(chance)

    def as_object(m):
        return {"sender": {"type": m.role, "name": m.author}, "body": m.text, "at": str(m.time)}

    rows = [[dialog.id, json.dumps(list(map(as_object, dialog.messages)))] for dialog in dialogs]
    return dialogs, saved(chance, ["id", "events"], rows)


def reply_chains(chance):
    dialogs = [dialog.in_utc(UTC) for dialog in random_dialogs(chance)]
    rows = [
        [
            f"{d.id}-{n}",
            f"{d.id}-{n - 1}" if n else "",
            m.role.value,
            m.author,
            m.text,
            m.time.timestamp(),
        ]
        for d in dialogs
        for n, m in enumerate(d.messages)
    ]
    header = ["post_id", "in_reply_to", "role", "author", "text", "timestamp"]
    return [d.model_copy(update={"id": None}) for d in dialogs], saved(chance, header, rows)


@pytest.mark.parametrize(
    "write",
    [
        a_row_for_each_message,
        a_row_for_each_turn,
        a_transcript_in_a_cell,
        a_list_in_a_cell,
        reply_chains,
    ],
)
def test_random_dialogs_come_back_unchanged(write):
    for seed in range(25):
        dialogs, content = write(random.Random(seed))
        found = sorted(read(content).dialogs, key=lambda dialog: dialog.started_at)
        assert found == sorted(dialogs, key=lambda dialog: dialog.started_at), seed
