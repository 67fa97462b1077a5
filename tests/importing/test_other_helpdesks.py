"""The same short chat as other products and people lay it out. The files are invented."""

import json

import pytest

from tests.support.exports import as_csv, as_workbook, read, said

Q, A, NOTE = "Where is my order?", "It ships today, sorry for the wait.", "Checked with the depot."
T1, T2, T3 = "2026-03-16 09:14:05", "2026-03-16 09:15:00", "2026-03-16 09:16:00"
WITH_AGENT = [f"customer: {Q}", f"agent: {A}"]
WITH_BOT = [f"customer: {Q}", f"bot: {A}"]
WITH_NOTE = [f"customer: {Q}", f"system: {NOTE}", f"agent: {A}"]


def table(header, *rows):
    return as_csv([header.split(","), *rows])


ROWS = {
    "usedesk": (
        table(
            "ticket_id,from,type,message,published_at",
            [7, "client", "public", Q, T1],
            [7, "user", "private", NOTE, T2],
            [7, "user", "public", A, T3],
        ),
        WITH_NOTE,
    ),
    "usedesk in Russian": (
        table("ID тикета,От кого,Комментарий", [7, "Клиент", Q], [7, "Пользователь", A]),
        WITH_AGENT,
    ),
    "direction": (
        table(
            "Чат,Направление,Сотрудник,Текст",
            [7, "Входящее", "", Q],
            [7, "Исходящее", "Анна", A],
        ),
        WITH_AGENT,
    ),
    "direction and a bot's name": (
        table("thread,direction,sender,body", [7, "in", "Mei", Q], [7, "out", "ShopBot", A]),
        WITH_BOT,
    ),
    "flags": (
        table(
            "Case Number,Is Agent,Is Internal,Comment Body",
            [7, 0, 0, Q],
            [7, 1, 1, NOTE],
            [7, 1, 0, A],
        ),
        WITH_NOTE,
    ),
    "only a bot flag": (table("session,is_bot,msg", [7, False, Q], [7, True, A]), WITH_BOT),
    "names matched to columns": (
        table(
            "Ticket,Requester,Assignee,Author,Public,Comment",
            [7, "Mei Tanaka", "Jon Bell", "Mei Tanaka", "yes", Q],
            [7, "Mei Tanaka", "Jon Bell", "Jon Bell", "no", NOTE],
            [7, "Mei Tanaka", "Jon Bell", "jon bell", "yes", A],
        ),
        WITH_NOTE,
    ),
    "ids matched to columns": (
        table("ticket_id,requester_id,author_id,body", [7, 51, 51, Q], [7, 51, 90, A]),
        WITH_AGENT,
    ),
    "the agent named on replies only": (
        table("Диалог,Оператор,Сообщение", [7, "", Q], [7, "Анна", A]),
        WITH_AGENT,
    ),
    "a note marked under an unknown heading": (
        table(
            "chat,role,via,text",
            [7, "customer", "chat", Q],
            [7, "agent", "Team note", NOTE],
            [7, "agent", "chat", A],
        ),
        WITH_NOTE,
    ),
    "the bot named beside its replies": (
        table("Чат,Входящее,Оператор,Текст", [7, "да", "", Q], [7, "нет", "Бот", A]),
        WITH_BOT,
    ),
    "two words for the customer": (
        table("chat,role,text", [7, "user", Q], [7, "bot", A], [8, "customer", Q]),
        WITH_BOT,
    ),
    "salesforce e-mails": (
        table("ParentId,Incoming,TextBody", [7, True, Q], [7, False, A], [8, True, Q]),
        WITH_AGENT,
    ),
    "freshchat parts": (
        table(
            "conversation_id,actor_type,message_type,message_parts",
            [7, "user", "normal", json.dumps([{"text": {"content": Q}}])],
            [7, "agent", "private", json.dumps([{"text": {"content": NOTE}}])],
            [7, "agent", "normal", json.dumps([{"text": {"content": A}}])],
        ),
        WITH_NOTE,
    ),
    "rasa tracker store": (
        table(
            "id,sender_id,type_name,timestamp,data",
            [1, 7, "action", 1773652440.1, json.dumps({"event": "action", "name": "listen"})],
            [2, 7, "user", 1773652445.5, json.dumps({"event": "user", "text": Q})],
            [3, 7, "bot", 1773652446.5, json.dumps({"event": "bot", "text": A})],
        ),
        WITH_BOT,
    ),
    "a kind that belongs to the ticket": (
        table("ticket,type,role,text", [7, "service", "customer", Q], [7, "service", "agent", A]),
        WITH_AGENT,
    ),
    "unknown headings": (
        table("Gespräch,Wer,Nachricht", [7, "customer", Q], [7, "agent", A], [8, "customer", Q]),
        WITH_AGENT,
    ),
    "no headings": (
        as_csv([[7, T1, "Клиент", Q], [7, T2, "Бот", A], [8, T3, "Клиент", Q]]),
        WITH_BOT,
    ),
    "numbered rows out of order": (
        table("dialog,turn,speaker,utterance", [7, 2, "BOT", A], [7, 1, "USER", Q]),
        WITH_BOT,
    ),
    "messages on the second sheet": (
        as_workbook(
            Chats=[["Chat ID", "Agent", "Comment"], [7, "Jon", "Quick and friendly, thank you"]],
            Messages=[["Chat ID", "Sender type", "Text"], [7, "Visitor", Q], [7, "Agent", A]],
        ),
        WITH_AGENT,
    ),
}
TURNS = {
    "question and answer": (table("session_id,question,answer", [7, Q, A]), WITH_BOT),
    "message and response": (table("id,user,message,response", [7, "Mei", Q, A]), WITH_BOT),
    "in Russian": (table("Номер обращения,Вопрос клиента,Ответ оператора", [7, Q, A]), WITH_AGENT),
    "speakers as headings": (table("№,Клиент,Бот", [7, Q, A]), WITH_BOT),
    "two kinds of answer": (
        table("chat_id,user_message,bot_response,agent_response", [7, Q, "", A]),
        WITH_AGENT,
    ),
    "numbered turns": (
        table("id,Question 1,Answer 1,Question 2,Answer 2", [7, Q, A, "Thanks", "Bye"]),
        [*WITH_BOT, "customer: Thanks", "bot: Bye"],
    ),
    "a logged model call": (
        [
            {
                "session_id": 7,
                "request": {"model": "m", "messages": [{"role": "user", "content": Q}]},
                "response": {"choices": [{"message": {"role": "assistant", "content": A}}]},
            }
        ],
        WITH_BOT,
    ),
    "a sliding window of history": (
        [
            {"sessionId": 7, "input": history, "output": reply}
            for history, reply in [
                ([{"role": "user", "content": "Hi"}], "Hello there, how can I help?"),
                ([{"role": "user", "content": "Hi"}], "Hello again"),
                (
                    [
                        {"role": "user", "content": "Hi"},
                        {"role": "assistant", "content": "Hello again"},
                        {"role": "user", "content": Q},
                    ],
                    A,
                ),
            ]
        ],
        [
            *("customer: Hi", "bot: Hello there, how can I help?"),
            *("customer: Hi", "bot: Hello again"),
            *WITH_BOT,
        ],
    ),
}
TRANSCRIPTS = {
    name: (table("Chat,Agent,Log", [7, "Jon Bell", text]), expected)
    for name, (text, expected) in {
        "whatsapp on android": (
            f"16/03/2026, 09:14 - Mei: {Q}\n16/03/2026, 09:15 - {NOTE}\n"
            f"16/03/2026, 09:16 - Jon Bell: {A}",
            WITH_NOTE,
        ),
        "whatsapp on a phone number": (
            f"[3/16/26, 9:14:05\u202fAM] +44 7700 900142: {Q}\n[3/16/26, 9:15:00\u202fAM] Jon: {A}",
            WITH_AGENT,
        ),
        "zendesk chat": (
            f"(09:14:05) Visitor 5521: {Q}\n(09:14:30) *** Jon Bell joined the chat ***\n"
            f"(09:15:00) Jon Bell: {A}",
            [WITH_AGENT[0], "system: *** Jon Bell joined the chat ***", WITH_AGENT[1]],
        ),
        "time after the name": (f"Mei (09:14): {Q}\nJon Bell (09:15): {A}", WITH_AGENT),
        "name and time above the text": (f"Mei 09:14\n{Q}\n\nJon Bell 09:15\n{A}", WITH_AGENT),
        "time and name above the text": (f"[09:14] Mei\n{Q}\n[09:15] Jon Bell\n{A}", WITH_AGENT),
        "role beside the name": (f"Мария (клиент): {Q}\nАнна (оператор): {A}", WITH_AGENT),
        "roles in brackets": (f"[user] {Q}\n[assistant] {A}", WITH_BOT),
        "on one line": (f"Customer: {Q} | Bot: {A}", WITH_BOT),
        "names alone": (f"Mei: {Q}\nJon: {A}", WITH_AGENT),
        "an internal note": (f"Customer: {Q}\nInternal note: {NOTE}\nAgent: {A}", WITH_NOTE),
        "lines that only look like speakers": (
            f"Customer: {Q}\nNote: urgent\nColour: red\n10:30 suits me\nAgent: {A}",
            [f"customer: {Q}\nNote: urgent\nColour: red\n10:30 suits me", WITH_AGENT[1]],
        ),
        "a list in the bot's replies": (
            f"User: {Q}\nBot: Ways:\nExpress: 9\nUser: So?\nBot: Take\nExpress: 9",
            [WITH_BOT[0], "bot: Ways:\nExpress: 9", "customer: So?", "bot: Take\nExpress: 9"],
        ),
        "a pasted line in a stamped chat": (
            f"[09:14:05] Mei: {Q}\nAgent: said so\n10:30 Monday: fine\n[09:15:00] Jon Bell: {A}",
            [f"customer: {Q}\nAgent: said so\n10:30 Monday: fine", WITH_AGENT[1]],
        ),
    }.items()
}
RECORDS = {
    "jivo": (
        {
            "event_name": "chat_finished",
            "chat_id": 7,
            "visitor": {"name": "Mei"},
            "agents": [{"id": 3, "name": "Jon"}],
            "chat": {
                "messages": [
                    {"timestamp": 1773652445, "type": "visitor", "message": Q},
                    {"timestamp": 1773652500, "type": "agent", "agent_id": 3, "message": A},
                ]
            },
        },
        WITH_AGENT,
    ),
    "livechat": (
        {
            "chats": [
                {
                    "id": 7,
                    "users": [
                        {"id": "b7e", "type": "customer", "name": "Mei"},
                        {"id": "jon@example.com", "type": "agent", "name": "Jon"},
                    ],
                    "thread": {
                        "events": [
                            {"type": "message", "author_id": who, "visibility": seen, "text": text}
                            for who, seen, text in [
                                ("b7e", "all", Q),
                                ("jon@example.com", "agents", NOTE),
                                ("jon@example.com", "all", A),
                            ]
                        ]
                    },
                }
            ]
        },
        WITH_NOTE,
    ),
    "freshdesk": (
        [
            {
                "id": 7,
                "subject": "Order",
                "description": f"<div>{Q}</div>",
                "description_text": Q,
                "conversations": [
                    {"body_text": NOTE, "incoming": False, "private": True, "user_id": 3},
                    {"body_text": A, "incoming": False, "private": False, "user_id": 3},
                ],
            }
        ],
        WITH_NOTE,
    ),
    "intercom": (
        {
            "type": "conversation",
            "id": "7",
            "created_at": 1773652445,
            "source": {"type": "conversation", "body": f"<p>{Q}</p>", "author": {"type": "user"}},
            "conversation_parts": {
                "conversation_parts": [
                    {"part_type": kind, "body": body, "author": {"type": "admin"}, "created_at": at}
                    for kind, body, at in [
                        ("assignment", None, 1773652446),
                        ("note", f"<p>{NOTE}</p>", 1773652450),
                        ("comment", f"<p>{A}</p>", 1773652500),
                    ]
                ]
            },
        },
        WITH_NOTE,
    ),
    "help scout, newest first": (
        [
            {
                "id": 7,
                "_embedded": {
                    "threads": [
                        {"type": kind, "body": body, "createdBy": {"type": who}, "createdAt": at}
                        for kind, who, body, at in [
                            ("message", "user", A, T3),
                            ("note", "user", NOTE, T2),
                            ("customer", "customer", Q, T1),
                        ]
                    ]
                },
            }
        ],
        WITH_NOTE,
    ),
    "bitrix24": (
        {
            "result": {
                "chatId": 7,
                "message": {
                    "11": {"chatid": 7, "senderid": "40", "date": T1, "text": Q},
                    "12": {"chatid": 7, "senderid": "0", "date": T2, "text": f"[b]{NOTE}[/b]"},
                    "13": {"chatid": 7, "senderid": "5", "date": T3, "text": A},
                },
                "users": {
                    "40": {"name": "Мария", "connector": True},
                    "5": {"name": "Анна", "connector": False},
                },
            }
        },
        WITH_NOTE,
    ),
    "rasa": (
        {
            "sender_id": "7",
            "latest_message": {"text": Q},
            "events": [
                {"event": "action", "name": "action_listen"},
                {"event": "user", "text": Q},
                {"event": "slot", "name": "topic", "value": "orders"},
                {"event": "bot", "text": A},
            ],
        },
        WITH_BOT,
    ),
    "bot framework in a cell": (
        table(
            "conversationtranscriptid,content",
            [
                7,
                json.dumps(
                    {
                        "activities": [
                            {"type": "trace", "from": {"id": "b", "role": 0}},
                            {"type": "message", "from": {"id": "u", "role": 1}, "text": Q},
                            {"type": "message", "from": {"id": "b", "role": 0}, "text": A},
                        ]
                    }
                ),
            ],
        ),
        WITH_BOT,
    ),
    "sharegpt": (
        [{"id": 7, "conversations": [{"from": "human", "value": Q}, {"from": "gpt", "value": A}]}],
        WITH_BOT,
    ),
    "gemini": (
        {
            "id": 7,
            "contents": [
                {"role": "user", "parts": [{"text": Q}]},
                {"role": "model", "parts": [{"text": A}]},
            ],
        },
        WITH_BOT,
    ),
    "langchain": (
        {
            "session_id": 7,
            "history": [
                {"type": "human", "data": {"content": Q}},
                {"type": "ai", "data": {"content": A}},
            ],
        },
        WITH_BOT,
    ),
    "keyed by id": ({"7": [{"role": "user", "text": Q}, {"role": "bot", "text": A}]}, WITH_BOT),
    "a list of exchanges": ([{"id": 7, "turns": [{"user": Q, "bot": A}]}], WITH_BOT),
    "a list of lines": ([{"id": 7, "dialog": [f"User: {Q}", f"Bot: {A}"]}], WITH_BOT),
    "a record for each message": (
        {
            "messages": [
                {"conversation": {"id": 7}, "author": {"role": "customer"}, "text": Q},
                {"conversation": {"id": 7}, "author": {"role": "agent"}, "text": A},
                {"conversation": {"id": 8}, "author": {"role": "customer"}, "text": Q},
            ]
        },
        WITH_AGENT,
    ),
    "as pandas writes a list": (
        table(
            "id,messages",
            [7, repr([{"role": "user", "content": Q}, {"role": "assistant", "content": A}])],
        ),
        WITH_BOT,
    ),
    "openai tool calls": (
        {
            "id": 7,
            "messages": [
                {"role": "user", "content": Q},
                {
                    "role": "assistant",
                    "content": None,
                    "tool_calls": [{"function": {"name": "track", "arguments": '{"n": 1}'}}],
                },
                {"role": "tool", "tool_call_id": "c1", "content": '{"status": "packed"}'},
                {"role": "assistant", "content": A},
            ],
        },
        [WITH_BOT[0], 'system: track({"n": 1})', 'system: {"status": "packed"}', WITH_BOT[1]],
    ),
    "anthropic tool calls": (
        {
            "id": 7,
            "system": "Be brief.",
            "messages": [
                {"role": "user", "content": Q},
                {
                    "role": "assistant",
                    "content": [
                        {"type": "thinking", "thinking": "Look it up."},
                        {"type": "text", "text": "One moment."},
                        {"type": "tool_use", "name": "track", "input": {"n": 1}},
                    ],
                },
                {"role": "user", "content": [{"type": "tool_result", "content": "packed"}]},
                {"role": "assistant", "content": [{"type": "text", "text": A}]},
            ],
        },
        [
            *("system: Be brief.", WITH_BOT[0], "bot: One moment."),
            *('system: track({"n": 1})', "system: packed", WITH_BOT[1]),
        ],
    ),
}
CASES = ROWS | TURNS | TRANSCRIPTS | RECORDS


@pytest.mark.parametrize("name", CASES)
def test_the_chat_reads_the_same(name):
    content, expected = CASES[name]
    assert said(content)[0] == ["7", *expected]


def test_text_messages_are_grouped_by_the_customers_number():
    content = table(
        "From,To,Body,Direction,SentDate",
        ["+100", "+551", A, "outbound-api", T3],
        ["+552", "+100", "Hello", "inbound", T2],
        ["+551", "+100", Q, "inbound", T1],
    )
    assert said(content) == [["+551", *WITH_AGENT], ["+552", "customer: Hello"]]


def test_questions_with_no_id_are_a_dialog_each():
    assert said(table("Вопрос,Ответ", [Q, A], [Q, A])) == [[None, *WITH_BOT]] * 2


def test_a_growing_history_with_no_id_is_one_dialog():
    first = [{"role": "user", "content": "Hi"}]
    second = [*first, {"role": "assistant", "content": "Hello"}, {"role": "user", "content": Q}]
    records = [{"messages": second, "response": A}, {"messages": first, "response": "Hello"}]
    assert said(records) == [[None, "customer: Hi", "bot: Hello", *WITH_BOT]]


def test_a_chat_saved_as_a_text_file_is_one_dialog():
    text = f"16.03.2026, 09:14 - Мария: {Q}\n16.03.2026, 09:15 - Служба поддержки: {A}\n"
    assert said(text) == [[None, *WITH_AGENT]]


def test_a_name_that_answers_many_strangers_is_taken_for_an_agent_with_a_warning():
    rows = [row for n in "ABC" for row in ([n, f"Guest{n}x", Q], [n, "Jon", A])]
    content = table("chat,author,text", *rows).replace("Guest", "Mei")
    assert said(content) == [[name, *WITH_AGENT] for name in "ABC"]
    assert "“Jon”" in read(content).warnings[0]


def test_a_reply_whose_first_message_is_missing_stays_with_its_siblings():
    content = table(
        "id,parent_id,inbound,text",
        [3, 2, False, A],
        [2, 1, True, Q],
        [5, 6, True, "Loop"],
        [6, 5, False, "Loop"],
    )
    assert said(content)[0] == [None, *WITH_AGENT]
    assert len(said(content)) == 2


def test_context_expected_answer_assignee_and_link_are_recognised():
    header = "id,question,answer,contexts,ground_truth,assignee,url,channel"
    row = [7, Q, A, json.dumps(["One.", "Two."]), "Today.", "Jon", "https://example.com/7", "web"]
    (dialog,) = read(table(header, row)).dialogs
    assert (dialog.context, dialog.expected_answer) == ("One.\n\nTwo.", "Today.")
    assert (dialog.assignee, dialog.link) == ("Jon", "https://example.com/7")
    assert dialog.fields == {"channel": "web"}


def test_a_sheet_of_dialogs_names_the_speakers_and_fields_of_the_sheet_of_messages():
    book = as_workbook(
        Chats=[["ID", "Customer", "Agent", "Channel"], [7, "Mei", "Jon", "web"]],
        Messages=[["Chat ID", "Author", "Text"], [7, "Mei", Q], [7, "Jon", A]],
    )
    assert said(book) == [["7", *WITH_AGENT]]
    assert read(book).dialogs[0].fields["Channel"] == "web"


def test_a_message_pasted_twice_is_read_once():
    rows = [[1, 7, "user", Q], [2, 7, "bot", A]]
    assert said(table("message_id,chat,role,text", *rows, rows[1])) == [["7", *WITH_BOT]]


def test_a_response_that_only_echoes_the_question_is_no_reply():
    row = [
        7,
        json.dumps({"queryInput": {"text": {"text": Q}}}),
        json.dumps({"queryResult": {"text": Q}}),
    ]
    assert said(table("session,request,response", row)) == [["7", WITH_BOT[0]]]


def test_a_role_typed_in_full_width_letters_is_still_that_role():
    rows = [["dialog_id", "role", "text"], [1, "ｕｓｅｒ", "Hi"], [1, "bot", "Hello"]]
    assert said(as_csv(rows)) == [["1", "customer: Hi", "bot: Hello"]]


def test_an_id_typed_once_in_full_width_digits_is_the_same_id():
    rows = [["dialog_id", "role", "text"], ["１７", "user", "Hi"], [17, "bot", "Hello"]]
    assert said(as_csv(rows)) == [["17", "customer: Hi", "bot: Hello"]]


@pytest.mark.parametrize(
    ("day", "role", "sizes"),
    [
        ("2026-06-20", "customer", [2, 2]),
        ("2026-02-20", "customer", [4]),
        ("2026-06-20", "agent", [4]),
    ],
    ids=["reused", "reopened", "followed up"],
)
def test_an_id_that_a_customer_has_again_months_later_is_another_chat(day, role, sizes):
    rows = [
        ["ticket_id", "time", "role", "text"],
        [4711, "2026-01-15 10:00", "customer", "Where is my parcel?"],
        [4711, "2026-01-15 10:05", "agent", "It comes today."],
        [4711, f"{day} 09:00", role, "Is the shop open on Sunday?"],
        [4711, f"{day} 09:02", "agent", "Until six."],
    ]
    assert [len(chat) - 1 for chat in said(as_csv(rows))] == sizes
