"""Invented chats as people paste them into a text file."""

from datetime import datetime

import pytest

from core.domain.base import RefusedError
from tests.support.exports import as_csv, as_workbook, read, said

FIRST = "Client: Hello, do you deliver, and when?\nAgent: Yes.\n\nOn Fridays, mostly\nClient: Good"
SECOND = "Client: It came broken; what now?\nAgent: Ticket 4411 is open.\nPrice: 0"
BOTH = [
    [
        "customer: Hello, do you deliver, and when?",
        "agent: Yes.\n\nOn Fridays, mostly",
        "customer: Good",
    ],
    ["customer: It came broken; what now?", "agent: Ticket 4411 is open.\nPrice: 0"],
]
HEADINGS = [
    "Chat {}\n",
    "\nConversation #{}:\n\n",
    "=== Dialog {} ===\n",
    "\n## Example {}\n\n",
    "\n**Ticket 10{}** \n",
    "\n-----------\nДиалог № {} от 16.03.2026\n-----------\n",
    "\n{}.\n",
    "\n№{}\n",
    "\nОбращение {} (возврат)\nДата: 16.03.2026 09:14\nКанал: сайт\n\n",
    "\nChat ID: A-{}\nDate: 2026-03-16\n",
    "\n[Session {}]\n",
    "Разговор с клиентом {}\n",
    "=== NEW SESSION ===\n",
    "{}. About a parcel\n",
    "\nChat {}\nCustomer: Mei Lin\nAgent: Jon\nDate: 2026-03-16\n\n",
    "\n=======\n",
    "\n16 марта 2026\n\n",
    "\nDate: 2026-03-1{}\n",
    "\n",
    "\n\n",
]


def messages(content):
    return [dialog[1:] for dialog in said(content)]


@pytest.mark.parametrize("heading", HEADINGS)
def test_each_chat_is_a_dialog_whatever_stands_before_it(heading):
    text = f"{heading.format(1)}{FIRST}\n{heading.format(2)}{SECOND}\n"
    assert messages(text) == BOTH
    assert messages(f"CHATS OF MARCH\n\n{text}".replace("\n", "\r\n").encode("utf-16")) == BOTH


def test_chats_may_have_titles_of_their_own():
    text = f"Delivery\n{FIRST}\n\nA broken lamp\n{SECOND}".replace("mostly", "mostly.")
    assert [(d.fields["title"], len(d.messages)) for d in read(text).dialogs] == [
        ("Delivery", 3),
        ("A broken lamp", 2),
    ]


def test_text_pasted_into_a_column_of_a_workbook_reads_the_same():
    lines = f"Chat 1\n{FIRST}\n\nChat 2\n{SECOND}".split("\n")
    assert messages(as_workbook(Chats=[[line] for line in lines])) == BOTH


def test_what_stands_under_a_heading_describes_the_chat():
    heading = "\nОбращение {0}\nДата: 1{0}.03.2026 09:14\nКанал: сайт\n\n"
    last = read(heading.format(5) + FIRST + heading.format(6) + SECOND).dialogs[-1]
    assert (last.id, last.started_at, last.fields) == (
        "6",
        datetime(2026, 3, 16, 9, 14),
        {"Канал": "сайт"},
    )


@pytest.mark.parametrize(
    "text",
    [
        "User: One\nBot: Two\nUser: Three\nBot: Four",
        "User: One\n\nBot: Two\n\nUser: Three\n\nBot: Four\n",
        "User: One\nBot: Two\n\nUser: Three\nBot: Four",
        "User: One\n---\nBot: Two\n---\nUser: Three\n---\nBot: Four",
        "Saved on Monday\n\n**User:** One\n**Bot:** Two\n**User:** Three\n**Bot:** Four",
        "Пользователь:\nOne\n\nБот:\nTwo\n\nПользователь:\nThree\n\nБот:\nFour",
        "Вопрос: One\nОтвет: Two\nВопрос: Three\nОтвет: Four",
        "You said:\nOne\nChatGPT said:\nTwo\nYou said:\nThree\nChatGPT said:\nFour",
        "Клиент — One\nБот — Two\nКлиент — Three\nБот — Four",
        "## User\n\nOne\n\n## Assistant\n\nTwo\n\n## User\n\nThree\n\n## Assistant\n\nFour",
        "> Мария:\nOne\n\n> Бот:\nTwo\n\n> Мария:\nThree\n\n> Бот:\nFour",
        "Q: One\nA: Two\nQ: Three\nA: Four",
        "- Клиент: One\n- Бот: Two\n- Клиент: Three\n- Бот: Four",
        "1. User: One\n2. Bot: Two\n3. User: Three\n4. Bot: Four",
    ],
)
def test_one_chat_stays_one(text):
    assert messages(text) == [["customer: One", "bot: Two", "customer: Three", "bot: Four"]]


@pytest.mark.parametrize("name", ["Customer Service", "Sarah from Support", "Сотрудник банка"])
def test_a_title_in_several_words_is_an_agents(name):
    assert messages(f"Customer: One, two\n{name}: Three") == [
        ["customer: One, two", "agent: Three"]
    ]


def test_what_closes_each_chat_is_no_part_of_its_last_message():
    text = f"Chat 1\n{FIRST}\nRating: 5\nEnd of chat\nChat 2\n{SECOND}\n\nRating: 2\n"
    assert messages(text) == BOTH
    assert [dialog.fields for dialog in read(text).dialogs] == [{"Rating": "5"}, {"Rating": "2"}]


def test_two_empty_lines_part_chats_whose_messages_are_parted_by_one():
    chat = "User: One\n\nBot: Two\n\nUser: Three\n"
    assert messages(f"{chat}\n\n{chat}") == [["customer: One", "bot: Two", "customer: Three"]] * 2


def test_short_chats_are_told_from_one_long_one_by_their_greetings():
    chat = "Клиент: Здравствуйте, вы работаете?\nОператор: Да\n\n"
    assert len(messages(chat * 3)) == 3


def test_a_name_that_answers_in_each_chat_is_the_agent():
    text = "".join(f"{name}: Где заказ, скажите?\nОльга: В пути\n\n" for name in ("Иван", "Пётр"))
    assert messages(text) == [["customer: Где заказ, скажите?", "agent: В пути"]] * 2


def test_two_bare_names_are_asked_about():
    with pytest.raises(RefusedError, match="“Anna”, “Boris” could be the customer"):
        read("Anna: Hello, is it you?\nBoris: Yes, it is, hello.\nAnna: Good.")


def test_a_messengers_export_stays_one_chat_through_its_empty_lines():
    pair = "16.03.2026, 09:1{0} - Мария: Да\n16.03.2026, 09:2{0} - Поддержка: Нет\nещё\n\n"
    assert len(messages(pair.format(1) + pair.format(2).replace("Да", "Привет"))) == 1


@pytest.mark.parametrize(("heading", "line"), [("Chat {}", "Ticket 4411"), ("{}", "4411")])
def test_a_number_in_a_message_is_no_heading(heading, line):
    chat = f"User: One\nBot: Opened\n{line}\nUser: Two\n"
    assert len(messages("".join(f"{heading.format(n)}\n{chat}" for n in (1, 2)))) == 2


def test_a_messengers_opening_notice_is_kept():
    lines = ("Chats are encrypted.", "Mei: Hello", "Support: Hi")
    text = "\n".join(f"16/03/2026, 09:14 - {line}" for line in lines)
    assert messages(text) == [["system: Chats are encrypted.", "customer: Hello", "agent: Hi"]]


def test_a_table_under_titles_with_colons_is_still_a_table():
    text = "Agent: Anna\nCustomer: all\n\nchat,role,text\n1,user,Hi\n1,bot,Hello\n"
    assert said(text) == [["1", "customer: Hi", "bot: Hello"]]


@pytest.mark.parametrize(
    "text",
    [
        "Client\n  10:00 AM\nIs it open?\n\nAgent\n  10:01 AM\nUntil six.\n",
        "10:00 AM | Visitor: Is it open?\n\n10:01 AM | Agent: Until six.\n\n---\n"
        "Exported from Acme on March 17, 2026 at 09:00 AM London time GMT (GMT+0000)\n",
    ],
    ids=["Slack", "Intercom"],
)
def test_what_a_messenger_adds_is_no_part_of_a_message(text):
    assert messages(text) == [["customer: Is it open?", "agent: Until six."]]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "names", [("Client", "Agent"), ("Клиент", "Оператор"), ("Mei Lin", "Support")]
)
@pytest.mark.parametrize(
    "form",
    [
        "{name}: {text}\n{time}",
        "{name}\n{text}\n{time}",
        "{name}\n{time}\n{text}",
        "{name}:\n{time}\n{text}",
        "{time}\n{name}: {text}",
        "{time}\n{name}\n{text}",
        "[{time}] {name}\n{text}",
    ],
)
def test_a_time_on_a_line_apart_belongs_to_its_message(form, names, gap):
    texts = ["Is it open?", "Until six.\nCome at 10:30.", "Good, thank you."]
    times = [datetime(2026, 3, 16, 10, minute) for minute in (0, 1, 5)]
    pasted = gap.join(
        form.format(name=names[place % 2], text=text, time=f"{time:%d.%m.%Y %H:%M}")
        for place, (text, time) in enumerate(zip(texts, times, strict=True))
    )

    [dialog] = read(pasted).dialogs

    assert [(m.role, m.text, m.time) for m in dialog.messages] == list(
        zip(["customer", "agent", "customer"], texts, times, strict=True)
    )
    in_cells = as_csv([["transcript"], [pasted], [pasted.replace("six", "five")]])
    assert read(in_cells).dialogs[0].messages == dialog.messages


def test_a_time_that_somebody_wrote_stays_their_text():
    answers = "Agent: From?\nClient:\n10:30\nAgent: Until?\nClient:\n11:30\nAgent: Booked."
    hours = "Client: When?\nAgent: At\n10:30\n11:30\nClient: Good.\nAgent: Bye."

    assert messages(answers)[0][1::2] == ["customer: 10:30", "customer: 11:30"]
    assert messages(hours)[0][1] == "agent: At\n10:30\n11:30"


def test_names_in_angle_brackets_are_speakers():
    text = "[10:00] <guest> Is it open?\n[10:01] <@operator> Until six: come by.\n"

    assert messages(text) == [["customer: Is it open?", "agent: Until six: come by."]]


def test_text_that_cannot_be_read_is_not_called_empty():
    with pytest.raises(RefusedError, match="No message text"):
        read("Mei asked whether it is open.\nJon told her that it is open until six.\n")
