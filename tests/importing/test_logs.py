"""Invented logs that bots write themselves: no sessions, misleading ids, flags, trees, traces."""

import json

import pytest

from core.domain.base import RefusedError
from core.importing.corrections import CorrectableUpload
from core.importing.mapping import Mapping, Meaning
from core.importing.printing import dialog_as_json
from core.importing.upload import import_files, read_dialogs
from core.rights import OWNER
from core.store.uploads import list_uploads
from tests.support.exports import EXAMPLES, as_csv, read, said, upload

LOG_EXAMPLES = EXAMPLES.with_name("logs")
Q1, A1 = "Can I move my delivery?", "Yes, which day suits you?"
Q2, A2 = "Make it Friday, please.", "Done, it comes on Friday."
Q3, A3 = "Do you sell gift cards?", "We do, from ten pounds."
LONG = [f"customer: {Q1}", f"bot: {A1}", f"customer: {Q2}", f"bot: {A2}"]
SHORT = [f"customer: {Q3}", f"bot: {A3}"]
T1, T2, T3, NEXT_DAY = (
    f"2026-03-{at}:00" for at in ("16 09:00", "16 09:01", "16 09:04", "17 08:00")
)


def table(header, *rows):
    return as_csv([header.split(","), *rows])


def messages(content):
    return sorted(dialog[1:] for dialog in said(content))


def by_agent(dialog):
    return [line.replace("bot:", "agent:") for line in dialog]


EXCHANGES = [[T1, 71, Q1, A1], [T2, 72, Q3, A3], [T3, 71, Q2, A2]]
SPOKEN = [
    [7, "user", Q1, T1],
    [7, "bot", A1, T1],
    [7, "user", Q2, T3],
    [7, "bot", A2, T3],
    [7, "user", Q3, NEXT_DAY],
    [7, "bot", A3, NEXT_DAY],
]
NUMBERED = [[n, 41 + (n > 4), *row[1:]] for n, row in enumerate(SPOKEN, 1)]


def logged(line):
    return "".join(
        line.format(at=at, said=said) + "\n"
        for at, user, q, a in EXCHANGES
        for said in (f"User {user}: {q}", "Cache miss", f"Bot reply: {a}")
    )


LOGS = {
    "in colour": logged("\x1b[32m{at}\x1b[0m | \x1b[1mINFO \x1b[0m | bot:on_text:41 - {said}"),
    "from Docker": "Attaching to bot-1\n" + logged("bot-1  | [{at}] production.INFO: {said}"),
    "with the level first": logged("[info] [{at}] {said}"),
    "by way of Word": logged("{at} – app – INFO – {said}").replace("16 09", "16\xa009"),
    "with no times": logged("INFO:root:{said}"),
    "from a logger called bot": logged("{at} INFO bot: {said}"),
    "with lines in JSON": logged('{{"level": "info", "time": "{at}", "msg": "{said}"}}'),
    "with logins": logged("{at} INFO {said}").replace("r 71", "r mei_k").replace("r 72", "r jon"),
    "with a traceback": logged("{at} INFO {said}") + "Traceback (most recent call last):\n  File",
    "with keys and values": "".join(
        f'{at} INFO user_id={user} question="{q}" answer="{a}"\n' for at, user, q, a in EXCHANGES
    ),
    "a chat_id that is Telegram's": table(
        "chat_id,role,text,time", *([481516234, *row[1:]] for row in SPOKEN)
    ),
    "users in turn": table("time,user_id,question,answer", *EXCHANGES),
    "newest first": table("time,user_id,question,answer", *EXCHANGES[::-1]),
    "in Russian": table("Дата,ID пользователя,Текст сообщения,Ответ бота", *EXCHANGES),
    "by phone": table("created_at,phone,incoming_message,reply", *EXCHANGES),
    "by sender": table("ts,sender,text,response", *EXCHANGES),
    "by nickname": table("Время,Ник,Текст запроса,Текст ответа", *EXCHANGES),
    "headings that only hint": table("time,uid,inbound_text,generated_text", *EXCHANGES),
    "one session for everyone": table(
        "session_id,time,user_id,question,answer", *(["default", *row] for row in EXCHANGES)
    ),
    "a project as the session": [
        {"session_id": "p1", "start_time": at, "inputs": {"input": q}, "outputs": {"output": a}}
        | {"extra": {"metadata": {"thread_id": user}}}
        for at, user, q, a in EXCHANGES
    ],
    "the history beside the question": [
        {"query": Q2, "response": A2, "history": [[Q1, A1]]},
        {"query": Q3, "response": A3, "history": []},
    ],
    "under each user's name": {
        "mei": [{"time": T1, "user": Q1, "bot": A1}, {"time": T3, "user": Q2, "bot": A2}],
        "jon": [{"time": T2, "user": Q3, "bot": A3}],
    },
    "in two lists": {
        "open": [{"id": 1, "log": [["user", Q1], ["bot", A1], ["user", Q2], ["bot", A2]]}],
        "closed": [{"id": 2, "log": [["user", Q3], ["bot", A3]]}],
    },
    "questions beside answers": [
        {"id": 1, "questions": [Q1, Q2], "answers": [A1, A2]},
        {"id": 2, "questions": [Q3], "answers": [A3]},
    ],
    "the system answers": table(
        "chat,speaker,text", *([r[1], r[2].replace("bot", "SYSTEM"), r[3]] for r in NUMBERED)
    ),
    "initials": table("chat,speaker,text", *([r[1], r[2][0].upper(), r[3]] for r in NUMBERED)),
    "a log file": f"{T1},001 - app - INFO - Started\n"
    + "".join(
        f"{at},120 - app - INFO - Received message from user {user}: {q}\n"
        f"{at},130 - httpx - INFO - HTTP Request: POST /send\n"
        f"{at},140 - app - INFO - Sent response: {a}\n"
        for at, user, q, a in EXCHANGES
    ),
    "a log file of one user": "".join(f"[{at}] {who}: {text}\n" for _id, who, text, at in SPOKEN),
    "a log file with an exchange on each line": "".join(
        f"{at} | Пользователь {user}: {q} | Бот: {a}\n" for at, user, q, a in EXCHANGES
    ),
    "a log file in paragraphs": "".join(
        f"Time: {at}\nUser ID: {user}\nQuestion: {q}\nAnswer: {a}\n------\n"
        for at, user, q, a in EXCHANGES
    ),
    "as records": [
        dict(zip(["timestamp", "telegram_id", "user_message", "bot_reply"], row, strict=True))
        for row in EXCHANGES
    ],
    "with the table's own key": table(
        "id,created_at,username,prompt,completion", *([n, *row] for n, row in enumerate(EXCHANGES))
    ),
    "with a key named like a dialog's": table(
        "conversation_id,time,user_id,message,response",
        *([n, *row] for n, row in enumerate(EXCHANGES)),
    ),
    "with seconds as the response time": table(
        "time,user_id,question,answer,response_time", *([*row, 0.8] for row in EXCHANGES)
    ),
    "a user who comes again": table(
        "time,user,question,answer",
        [T1, "mei", Q1, A1],
        [T3, "mei", Q2, A2],
        [NEXT_DAY, "mei", Q3, A3],
    ),
    "namesakes": table(
        "time,user_id,question,answer,customer name", *([*row, "Anna"] for row in EXCHANGES)
    ),
    "no times": table("user,question,answer", ["mei", Q1, A1], ["mei", Q2, A2], ["jon", Q3, A3]),
    "telegram's chat is its user": table(
        "chat_id,user_id,date,question,answer",
        *([7, 7, *row] for row in ([T1, Q1, A1], [T3, Q2, A2], [NEXT_DAY, Q3, A3])),
    ),
    "a row for each message": table("user_id,role,text,time", *SPOKEN),
    "a row for each message, by name": table(
        "username,direction,text,time,bot",
        *(["mei", "in" if r[1] == "user" else "out", *r[2:], r[1] == "bot"] for r in SPOKEN),
    ),
    "chat_id in each row, beside a ticket": table("chat_id,ticket_id,role,text,time", *NUMBERED),
    "chat_id in each row, beside an order": table("chat_id,order_no,role,text,time", *NUMBERED),
    "chat_id in each row, beside a user": table("chat_id,user_id,role,text,time", *NUMBERED),
    "an id in each row, in Russian": table("ID диалога,Номер заявки,Кто,Текст,Время", *NUMBERED),
    "an id in each row, beside codes and agents": table(
        "session_id,Vorgang,role,text,time,agent_id",
        *([row[0], f"V-{row[1]}", *row[2:], "A1"] for row in NUMBERED),
    ),
    "an id in each exchange, beside an order": table(
        "chat_id,time,order_id,question,answer", *([n, *row] for n, row in enumerate(EXCHANGES))
    ),
    "an id in each exchange, beside a thread": table(
        "conversation_id,thread_id,question,answer",
        [1, "t1", Q1, A1],
        [2, "t1", Q2, A2],
        [3, "t2", Q3, A3],
    ),
}


@pytest.mark.parametrize("name", LOGS)
def test_a_log_reads_as_its_chats(name):
    assert messages(LOGS[name]) == [LONG, SHORT]


def test_the_other_lines_of_a_log_are_listed():
    assert [skip.row for skip in read(LOGS["in colour"]).skipped] == [2, 5, 8]


def test_a_chat_that_goes_on_next_day_under_its_own_id_is_one():
    assert messages(table("chat_id,role,text,time", *SPOKEN)) == [LONG + SHORT]


APART = {
    "a test set": table(
        "user,time,question,answer,expected_answer",
        ["qa", T1, Q1, A1, "Yes"],
        ["qa", T2, Q3, A3, "Yes"],
    ),
    "one tester's sessions": table(
        "session_id,user,time,question,answer", [1, "qa", T1, Q1, A1], [2, "qa", T2, Q3, A3]
    ),
    "guests": table(
        "user,time,question,answer", ["anonymous", T1, Q1, A1], ["anonymous", T2, Q3, A3]
    ),
    "one order on two days": table(
        "chat_id,time,order_id,question,answer", [1, T1, 5, Q1, A1], [2, NEXT_DAY, 5, Q3, A3]
    ),
    "a topic beside the id": table(
        "chat_id,issue,question,answer", [1, "delivery", Q1, A1], [2, "delivery", Q3, A3]
    ),
}


@pytest.mark.parametrize("name", APART)
def test_exchanges_that_are_whole_dialogs_stay_apart(name):
    assert messages(APART[name]) == [LONG[:2], SHORT]


def test_a_person_may_answer_hours_later():
    rows = [
        [7, "customer", Q1, T1],
        [7, "agent", A1, NEXT_DAY],
        [7, "customer", Q2, "2026-03-17 11:00"],
    ]
    assert messages(table("customer_id,role,text,time", *rows)) == [by_agent(LONG[:3])]


def test_a_users_chats_in_two_files_stay_apart():
    files = [upload(table("user_id,role,text,time", *part)) for part in (SPOKEN[:4], SPOKEN[4:])]
    assert len(CorrectableUpload(files).dialogs) == 2


def test_the_user_can_overrule_the_grouping():
    pending = CorrectableUpload([upload(LOGS["with the table's own key"])])
    assert [dialog.id for dialog in pending.dialogs] == ["0", "1"]
    pending.correct(0, Mapping(columns={"id": Meaning.DIALOG_ID}))
    assert [dialog.id for dialog in pending.dialogs] == ["0", "1", "2"]


SIDES = [(True, Q1), (False, A1), (True, Q2), (False, A2)]


def listed(message):
    return [{"id": 7, "log": [message(is_customer, text) for is_customer, text in SIDES]}]


def flagged(heading, customer, other):
    return table(
        f"chat,{heading},text", *([7, customer if c else other, text] for c, text in SIDES)
    )


WITH_BOT = {
    "pairs": listed(lambda c, text: ["user" if c else "assistant", text]),
    "pairs with more": listed(lambda c, text: ["user", text] if c else ["bot", text, {"score": 1}]),
    "pairs alone": [["user" if c else "bot", text] for c, text in SIDES],
    "pairs, the text first": listed(lambda c, text: [text, "клиент" if c else "бот"]),
    "with a time": listed(lambda c, text: [T1, "user" if c else "bot", text]),
    "a name beside a role": listed(lambda c, text: ["Mei" if c else "Bot", text]),
    "pairs in a cell": table("id,log", [7, repr([("human" if c else "ai", t) for c, t in SIDES])]),
    "question and answer": [{"id": 7, "history": [[Q1, A1], [Q2, A2]]}],
    "the speaker as the key": listed(lambda c, text: {"user" if c else "bot": text}),
    "isUser": listed(lambda c, text: {"isUser": c, "text": text}),
    "isCreatedByUser": listed(lambda c, text: {"isCreatedByUser": c, "text": text}),
    "user": listed(lambda c, text: {"user": c, "message": text}),
    "fromBot": listed(lambda c, text: {"fromBot": not c, "text": text}),
    "a bot's flag on its rows only": listed(
        lambda c, t: {"text": t} | ({} if c else {"bot": True})
    ),
    "speakers beside texts": [{"speakers": ["user", "bot"] * 2, "texts": [Q1, A1, Q2, A2]}],
    "ai_generated": flagged("ai_generated", 0, 1),
    "is_bot": flagged("is_bot", 0, 1),
    "Это бот": flagged("Это бот", "нет", "да"),
    "От пользователя": flagged("От пользователя", "ИСТИНА", "ЛОЖЬ"),
}
WITH_AGENT = {
    "customer": listed(lambda c, text: {"customer": c, "text": text}),
    "agent": flagged("agent", "false", "true"),
    "Клиент": flagged("Клиент?", "да", "нет"),
    "От менеджера": flagged("От менеджера", "-", "+"),
    "is_reply": flagged("is_reply", "f", "t"),
    "Это оператор": flagged("Это оператор", "", "1"),
    "names in pairs": [
        {"id": n, "log": [[name if c else "Jon", text] for c, text in SIDES]}
        for n, name in enumerate(["Mei", "Ivan"])
    ],
}


@pytest.mark.parametrize("name", WITH_BOT | WITH_AGENT)
def test_a_place_or_a_flag_says_who_speaks(name):
    expected = LONG if name in WITH_BOT else by_agent(LONG)
    assert messages((WITH_BOT | WITH_AGENT)[name])[0] == expected


def test_a_flag_with_no_name_is_asked_about():
    with pytest.raises(RefusedError, match="“True”, “False” could be"):
        read(listed(lambda is_customer, text: [is_customer, text]))


def test_a_customer_who_asks_for_the_operator_is_no_speaker():
    history = [[Q1, A1], ["оператор", A2], [Q3, A3]]
    assert messages([{"id": 7, "history": history}])[0][2:4] == ["customer: оператор", f"bot: {A2}"]


# The second question was edited, and the answer to it regenerated.
NODES = [
    ("a", None, "user", Q1),
    ("b", "a", "assistant", A1),
    ("c", "b", "user", "Thursday"),
    ("d", "c", "assistant", "Thursday it is."),
    ("e", "b", "user", Q2),
    ("f", "e", "assistant", "Sorry?"),
    ("g", "e", "assistant", A2),
]
RETRIED = [*NODES, ("h", "e", "assistant", "A try that was not kept")]


def mapping(nodes):
    def message(role, text, **more):
        return {
            "author": {"role": role},
            "content": {"content_type": "text", "parts": [text]},
        } | more

    tree = {key: {"parent": up or "root", "message": message(*said)} for key, up, *said in nodes}
    hidden = {"metadata": {"is_visually_hidden_from_conversation": True}}
    return tree | {
        "root": {"parent": "top", "message": message("user", "I like brevity", **hidden)},
        "top": {"parent": None, "message": None, "children": ["root"]},
    }


def nested(parent=None):
    return [
        {"role": role, "text": text, "replies": nested(key)}
        for key, up, role, text in NODES
        if up == parent
    ]


TREES = {
    "chatgpt": [{"title": "Day", "mapping": mapping(RETRIED[::-1]), "current_node": "g"}],
    "chatgpt, one chat": {"title": "Day", "mapping": mapping(RETRIED), "current_node": "g"},
    "chatgpt with no current node": [{"id": 7, "mapping": mapping(NODES)}],
    "chatgpt in a cell": table("id,current_node,mapping", [7, "g", json.dumps(mapping(RETRIED))]),
    "open webui": [
        {
            "id": 7,
            "chat": {
                "history": {
                    "currentId": "g",
                    "messages": {
                        key: {"id": key, "parentId": up, "role": role, "content": text}
                        for key, up, role, text in RETRIED
                    },
                }
            },
        }
    ],
    "claude": [
        {
            "uuid": "7",
            "current_leaf_message_uuid": "g",
            "chat_messages": [
                {
                    "uuid": key,
                    "parent_message_uuid": up or "0000-0000",
                    "sender": role,
                    "text": text,
                }
                for key, up, role, text in RETRIED
            ],
        }
    ],
    "nested replies": [{"message_tree_id": 7, "prompt": nested()[0]}],
    "rows": table("chat_id,message_id,parent_id,role,text", *([7, *node] for node in NODES)),
    "rows with no chat id": table("id,parent_id,role,text", *NODES),
    "a flag": [
        {
            "is_active": False,
            "messages": [
                {"role": role, "text": text, "is_active": key in "abeg"}
                for key, _up, role, text in RETRIED
            ],
        }
    ],
    "a flag on exchanges": table(
        "chat,question,answer,active", [7, Q1, A1, "t"], [7, Q2, "Sorry?", "f"], [7, Q2, A2, "t"]
    ),
}


@pytest.mark.parametrize("name", TREES)
def test_only_the_branch_that_was_kept_is_read(name):
    assert messages(TREES[name]) == [LONG]
    assert {skip.cause for skip in read(TREES[name]).skipped} == {"On a branch that was abandoned"}


@pytest.mark.parametrize(("heading", "role"), [("reply_to", "assistant"), ("parent_id", "agent")])
def test_replies_to_one_message_in_a_chat_were_all_seen(heading, role):
    rows = ([7, key, up, who.replace("assistant", role), text] for key, up, who, text in NODES)
    assert len(messages(table(f"chat_id,message_id,{heading},role,text", *rows))[0]) == len(NODES)


@pytest.mark.parametrize("flags", ["0000", "0101", "1100", "1110"])
def test_a_flag_on_a_closed_session_or_a_user_who_left_drops_nothing(flags):
    rows = ([*row[:3], flag] for row, flag in zip(SPOKEN, flags, strict=False))
    assert messages(table("chat_id,role,text,is_active", *rows)) == [LONG]


def steps(trace, at, question, answer, root=True):
    asked = [{"role": "user", "content": question}]
    inner = [
        ("GENERATION", [{"role": "user", "content": f"Classify: {question}"}], "delivery"),
        ("GENERATION", asked, {"role": "assistant", "content": answer}),
        ("TOOL", {"query": "orders"}, "One order was found"),
    ]
    top = ("SPAN", question, answer) if root else ("SPAN", None, None)
    return [
        {
            "id": f"{trace}-{n}",
            "traceId": trace,
            "sessionId": "s1",
            "parentObservationId": f"{trace}-0" if n else None,
            "type": kind,
            "startTime": at[:-1] + str(n),
            "input": given,
            "output": got,
        }
        for n, (kind, given, got) in enumerate([top, *inner])
    ]


def both_traces(shape, **options):
    return [shape(steps("t1", T1, Q1, A1, **options)), shape(steps("t2", T3, Q2, A2, **options))]


def as_trace(rows):
    return {key: rows[0][key] for key in ("sessionId", "input", "output")} | {
        "id": rows[0]["traceId"],
        "timestamp": rows[0]["startTime"],
    }


def renamed(names, **options):
    rows = [row for trace in both_traces(list, **options) for row in trace][::-1]
    cells = ([json.dumps(v) if isinstance(v, dict | list) else v for v in r.values()] for r in rows)
    return table(names, *cells)


LANGFUSE = "id,traceId,sessionId,parentObservationId,type,startTime,input,output"
TRACES = {
    "downloaded": both_traces(lambda rows: {"trace": as_trace(rows), "observations": rows}),
    "from the API": {"data": both_traces(lambda rows: as_trace(rows) | {"observations": rows})},
    "with an empty root": both_traces(
        lambda rows: {"trace": as_trace(rows), "observations": rows}, root=False
    ),
    "observations": renamed(LANGFUSE),
    "observations with an empty root": renamed(LANGFUSE, root=False),
    "langsmith": renamed("id,trace_id,thread_id,parent_run_id,run_type,start_time,inputs,outputs"),
    "phoenix": renamed(
        "context.span_id,context.trace_id,attributes.session.id,parent_id,span_kind,start_time,"
        "attributes.input.value,attributes.output.value"
    ),
}


@pytest.mark.parametrize("name", TRACES)
def test_the_inner_steps_of_a_trace_are_not_turns(name):
    assert said(TRACES[name]) == [["s1", *LONG]]


def test_an_opentelemetry_export_is_read_by_its_outermost_spans():
    def span(step):
        told = {"session.id": "s1", "input.value": step["input"], "output.value": step["output"]}
        return {
            "traceId": step["traceId"],
            "parentSpanId": step["parentObservationId"],
            "attributes": [{"key": k, "value": {"stringValue": str(v)}} for k, v in told.items()],
        }

    spans = list(map(span, steps("t1", T1, Q1, A1) + steps("t2", T3, Q2, A2)))
    assert said({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}) == [["s1", *LONG]]


def test_a_traces_own_keys_say_what_was_asked_and_answered():
    root = {"input": {"lang": "ru", "вопрос": Q1}, "output": {"final_answer": A1}}
    inner = {"parent_id": "a", "type": "llm", "input": "Route it", "output": "faq"}
    assert messages({"trace_id": "t", "spans": [root, inner]}) == [LONG[:2]]


def test_a_log_of_button_presses_is_still_questions_and_answers():
    rows = [T1, 71, "/start", "Hello"], [T2, 71, "Prices", "Ten"]
    assert messages(table("time,user_id,message_text,bot_response", *rows)) == [
        ["customer: /start", "bot: Hello", "customer: Prices", "bot: Ten"]
    ]


def test_remarks_on_chats_are_no_chats():
    with pytest.raises(RefusedError, match="No message text"):
        read(table("chat_id,customer_feedback,agent_notes", [1, Q1, A1], [2, Q3, A3]))


def test_notices_of_the_system_are_no_replies():
    rows = ([r[1], *(["user", r[3]] if r[2] == "user" else ["system", "Queued"])] for r in NUMBERED)
    with pytest.raises(RefusedError, match="has a reply"):
        read(table("chat,speaker,text", *rows))


def test_telegrams_rich_messages_are_read():
    def plain(text):
        return {"type": "plain", "text": text}

    bold = {"type": "concat", "text": [plain("It comes "), {"type": "bold", "text": plain("soon")}]}
    blocks = [
        {"type": "thinking", "text": plain("Look it up")},
        {"type": "paragraph", "text": bold},
        {"type": "list", "items": [{"content": "text", "text": plain("Keep the receipt")}]},
        {"type": "table", "rows": [{"cells": [{"text": plain("Fee")}, {"text": plain("0")}]}]},
        {"type": "table", "cells": [[{"text": "Tax"}, {"text": "1"}], [{"text": "Tip"}]]},
    ]
    sent = {"type": "message", "date": T1, "date_unixtime": "1773651600"}
    chat = [
        sent | {"id": 1, "from": "Mei", "from_id": "user7", "text": Q1},
        sent | {"id": 2, "from": "ShopBot", "from_id": "user9", "rich_message": {"blocks": blocks}},
    ]
    assert messages({"name": "Mei", "type": "personal_chat", "id": 7, "messages": chat}) == [
        [LONG[0], "bot: It comes soon\nKeep the receipt\nFee | 0\nTax | 1\nTip"]
    ]


DOUBTED = {
    "Chats of one message: 6 of 6": table(
        "chat_id,role,text", *([r[0], *r[2:4]] for r in NUMBERED)
    ),
    "No chat has a reply": table("chat_id,role,text", *([r[1], "user", r[3]] for r in NUMBERED)),
    "No chat has a customer": table("chat_id,role,text", *([r[1], "bot", r[3]] for r in NUMBERED)),
}


@pytest.mark.parametrize("cause", DOUBTED)
def test_what_cannot_be_conversations_is_stored_only_on_the_users_word(cause):
    file = upload(DOUBTED[cause])
    with pytest.raises(RefusedError, match=cause):
        import_files(OWNER, [file], "Support")
    pending = CorrectableUpload([file])
    assert pending.first_obstacle() == 0
    with pytest.raises(RefusedError, match=cause):
        pending.store(OWNER, "Support")
    assert list_uploads() == []
    pending.correct(0, Mapping(one_sided=True))
    assert pending.store(OWNER, "Support").new == len(read(DOUBTED[cause]).dialogs)


@pytest.mark.parametrize("path", sorted(LOG_EXAMPLES.glob("*.expected.json")), ids=lambda p: p.name)
def test_an_example_reads_as_a_person_reads_it(path):
    expected = json.loads(path.read_bytes())["dialogs"]
    found = read_dialogs(path.with_name(path.name.removesuffix(".expected.json"))).dialogs
    for wanted, dialog in zip(expected, map(dialog_as_json, found), strict=True):
        assert [{key: m[key] for key in ("role", "text")} for m in dialog["messages"]] == wanted[
            "messages"
        ]
        assert all(wanted[key] in (None, dialog[key]) for key in ("id", "started_at"))


def test_replies_alone_in_our_own_columns_are_taken_as_stated():
    assert len(said(table("dialog_id,role,text", *([n, "bot", A1] for n in range(5))))) == 5


def request(id, time, *history, answer, **more):
    asked = [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(history)]
    return {"id": id, "time": time, "input": asked, "output": answer, **more}


TURNS_APART = {
    "growing history": [
        request("req-1", T1, Q1, answer=A1),
        request("req-2", T2, Q3, answer=A3),
        request("req-3", T3, Q1, A1, Q2, answer=A2),
    ],
    "linked replies": [
        request("resp_3", T3, Q2, answer=A2, previous_response_id="resp_1"),
        request("resp_2", T2, Q3, answer=A3, previous_response_id=None),
        request("resp_1", T1, Q1, answer=A1, previous_response_id=None),
    ],
    "sessions at once": (
        f"[{T1}] [session a1] USER: {Q1}\n[{T1}] [session b2] USER: {Q3}\n"
        f"[{T2}] [session a1] BOT: {A1}\n[{T2}] [session b2] BOT: {A3}\n"
        f"[{T3}] [session a1] USER: {Q2}\n[{T3}] [session a1] BOT: {A2}\n"
    ),
    "an id used again": as_csv(
        [
            ["session_id", "time", "question", "answer"],
            *(["s1", *row] for row in [(T1, Q1, A1), (T2, Q2, A2), ("2026-07-01 09:00", Q3, A3)]),
        ]
    ),
}


@pytest.mark.parametrize("name", TURNS_APART)
def test_each_turn_goes_to_its_own_chat(name):
    assert sorted(messages(TURNS_APART[name])) == [LONG, SHORT]


@pytest.mark.parametrize(
    "form", ["{way} {user}", "INFO [{way}] chat {user}", "INFO {way} user={user}"]
)
def test_in_and_out_are_the_user_and_the_bot(form):
    turns = [(71, Q1), (71, A1), (82, Q3), (82, A3), (71, Q2), (71, A2)]
    log = "".join(
        f"{T1[:-1]}{n} {form.format(way=('IN', 'OUT')[n % 2], user=user)}: {text}\n"
        for n, (user, text) in enumerate(turns)
    )
    if "INFO" in form:
        log += f"{T2} INFO Logged in as: shop\n{T2} INFO Out of memory: retrying\n"

    assert [chat[1:] for chat in said(log)] == [LONG, SHORT]


def test_reasoning_is_left_out_of_raw_output_but_stays_where_it_leaked():
    def log(*answers):
        return as_csv(
            [["session_id", "question", "answer"], *zip("aab", (Q1, Q2, Q3), answers, strict=True)]
        )

    thought = "<think>\nI could offer 20% off.\n</think>\n\n"
    raw, leaked = log(thought + A1, A2, thought + A3), log(A1, A2, thought + A3)

    assert said(raw) == [["a", *LONG], ["b", *SHORT]]
    assert "<think> was left out; such replies: 2" in read(raw).warnings[0]
    assert said(leaked)[1][2] == f"bot: {thought}{A3}"
