"""Invented replies as mail programs write them, in plain text and in HTML."""

import html
import re
from email.message import EmailMessage

import pytest

from core.importing.corrections import CorrectableUpload
from tests.support.exports import as_csv, read, said, upload

OLD = "Your boots left our warehouse on Friday, and should reach you within three working days."
OLD_RU = "Ваши ботинки отправлены со склада в пятницу и придут в течение трёх рабочих дней."
NEW = "They have not come."
WRAPPED = "> " + OLD.replace("Friday, and", "Friday,\n> and")
SHOP = "Shop <help@shop.example>"
TAGGED = html.escape(SHOP)
GMAIL = f"On Mon, Mar 16, 2026 at 9:10\u202fAM {SHOP} wrote:"
OUTLOOK = f"From: {SHOP}\nSent: Monday, March 16, 2026 9:10 AM\nTo: Dana Voss\nSubject: Boots"
OUTLOOK_RU = f"От: {SHOP}\nОтправлено: 16 марта 2026 г. 9:10\nКому: Дана\nТема: Ботинки"
YANDEX = '16.03.2026, 09:10, "Магазин" <help@shop.example>:'
MAIL_RU = f"Понедельник, 16 марта 2026, 9:10 +03:00 от {SHOP}:"


def in_html(headers):
    return "<br>\n".join(
        "<b>{}:</b>{}".format(*html.escape(line).split(":", 1)) for line in headers.split("\n")
    )


REPLIES = {
    "gmail": f"{NEW}\n\n{GMAIL}\n\n{WRAPPED}\n>",
    "gmail, wrapped": f"{NEW}\n\n{GMAIL.replace('<', '<' + chr(10))}\n\n{WRAPPED}",
    "gmail, wrapped late": f"{NEW}\n\n{GMAIL.replace(' wrote', chr(10) + 'wrote')}\n> {OLD}",
    "gmail, nested": f"{NEW}\n\n{GMAIL}\n{WRAPPED}\n>\n> On 15/03/2026 Dana wrote:\n>> Hello?",
    "gmail in Russian": f"{NEW}\n\nпн, 16 мар. 2026 г. в 09:10, {SHOP}:\n\n> {OLD_RU}",
    "gmail of old": f"{NEW}\n\n2026-03-16 9:10 GMT+03:00 {SHOP}:\n> {OLD}",
    "gmail, html": (
        f'<div dir="ltr">{NEW}</div><br><div class="gmail_quote"><div class="gmail_attr">'
        f'{html.escape(GMAIL)}<br></div><blockquote class="gmail_quote"><div>{OLD}</div>'
        "<blockquote>Hello?</blockquote></blockquote></div>"
    ),
    "marks removed by the helpdesk": f"{NEW}\n\n{GMAIL}\n{OLD}\n\nKind regards,\nShop",
    "on one line": f"{NEW} {GMAIL} > {OLD}",
    "apple": f"{NEW}\n\n> On 16 Mar 2026, at 09:10, {SHOP} wrote:\n> \n> \ufeff{OLD}",
    "apple in Russian": f"{NEW}\n\n> 16 марта 2026 г., в 09:10, {SHOP} написал(а):\n>\n> {OLD_RU}",
    "apple, html": (
        f'<html><head><meta charset="utf-8"></head><body dir="auto">{NEW}<br><div dir="ltr"><br>'
        f'<blockquote type="cite">On Mar 16, 2026, at 9:10 AM, {TAGGED} wrote:<br><br></blockquote>'
        f'</div><blockquote type="cite"><div dir="ltr">{OLD}</div></blockquote></body></html>'
    ),
    "outlook": f"{NEW}\n\n{OUTLOOK}\n\n{OLD}",
    "outlook on the web": f"{NEW}\n{'_' * 32}\n{OUTLOOK}\n\n{OLD}",
    "outlook, plain": f"{NEW}\n\n-----Original Message-----\n{OUTLOOK}\n\n{OLD}",
    "outlook, not exported": f"{NEW}\n\n{OUTLOOK.replace('Boots', 'RE: Boots')}\n\nAny news?",
    "outlook in Russian": f"{NEW}\n\n-----Исходное сообщение-----\n{OUTLOOK_RU}\n\n{OLD_RU}",
    "outlook, html": (
        f"<html><body><p class=MsoNormal>{NEW}<o:p>&nbsp;</o:p></p><div style="
        f'"border-top:solid 1.0pt"><p>{in_html(OUTLOOK)}</p></div><p>{OLD}</p></body></html>'
    ),
    "outlook in Russian, html": (
        f'<p>{NEW}</p><hr><div id="divRplyFwdMsg">{in_html(OUTLOOK_RU)}</div><div>{OLD_RU}</div>'
    ),
    "mail.ru": f"{NEW}\n\n>{MAIL_RU}\n>\n>{OLD_RU}",
    "mail.ru, html": (
        f'<HTML><BODY><div>{NEW}</div><div>&nbsp;</div><blockquote style="border-left:1px solid">'
        f"{html.escape(MAIL_RU)}<br>&nbsp;<div>{OLD_RU}</div></blockquote></BODY></HTML>"
    ),
    "yandex": f"{NEW}\n\n{YANDEX}\n> {OLD_RU}",
    "yandex, html": (
        f"<div>{NEW}</div><div> </div><div>----------------</div><div>Кому: Дана (d@x.example);"
        f"</div><div>Тема: Ботинки;</div><div>{html.escape(YANDEX)}</div>"
        f"<blockquote><p>{OLD_RU}</p></blockquote>"
    ),
    "thunderbird, below the quotation": f"16.03.2026 09:10, Магазин пишет:\n> {OLD_RU}\n\n{NEW}",
    "below the quotation": f"On 16/03/2026 09:10, Shop wrote:\n{WRAPPED}\n\n{NEW}",
    "below the quotation, html": (
        f'<div class="moz-cite-prefix">On 16/03/2026 09:10, Shop wrote:<br></div>'
        f'<blockquote type="cite">{OLD}</blockquote>{NEW}'
    ),
    "a name and no date": f"{NEW}\n\nShop wrote:\n{WRAPPED}",
    "a name and no marks": f"{NEW}\n\nShop wrote:\n{OLD}",
    "the bat": f"{NEW}\n\nВы писали 16 марта 2026 г., 9:10:07:\n\n> {OLD_RU}",
    "zoho": f"{NEW}\n\n---- On Mon, 16 Mar 2026 09:10:07 +0000 {SHOP} wrote ----\n\n{OLD}",
    "outlook, with a warning": f"{NEW}\n\n{OUTLOOK}\n\nCAUTION: from outside.\n\n{OLD}",
    "outlook, on one line": f"{NEW} {OUTLOOK} {OLD}".replace("\n", " "),
    "gmail in Russian, on one line": f"{NEW} пн, 16 мар. 2026 г. в 09:10, {SHOP}: > {OLD_RU}",
    "marks on a greeting": f"{NEW}\n\n> Dear Dana,\n>\n{WRAPPED}",
    "marks on a thread that was not exported": f"{NEW}\n\n> It has shipped.\n> > Any news?",
    "marks alone": f"{NEW}\n\n{WRAPPED}",
    "marks alone, html": f"{NEW}<blockquote>{OLD}</blockquote>",
    "a helpdesk's own line": f"{NEW}\n\n##- Please type your reply above this line -##\n{OLD}",
    "forwarded, but from this thread": (
        f"{NEW}\n\n---------- Forwarded message ---------\n{OUTLOOK}\n\n{OLD}"
    ),
}
COURIER = (
    "From: Courier <no-reply@courier.example>\nDate: Mon, 16 Mar 2026 at 09:10\n"
    "Subject: Missed delivery\nTo: Dana\n\nNobody was at home."
)
OWN_WORDS = {
    "forwarded by gmail": f"Look.\n\n---------- Forwarded message ---------\n{COURIER}",
    "forwarded by apple": "Look.\n\nBegin forwarded message:\n\n> " + COURIER.replace("\n", "\n> "),
    "forwarded by outlook": f"The courier sent me this.\n\n{COURIER}",
    "forwarded by yandex": (
        f"Вот.\n\n-------- Пересылаемое сообщение --------\n{YANDEX}\n\nНикого не было дома.\n"
        "-------- Конец пересылаемого сообщения --------"
    ),
    "the policy set off": "Your site says:\n> Returns are free for 30 days.\nIs that so?",
    "a comparison": "Weight:\n> 5 kg",
    "a journey": "Book this:\nFrom: Leeds\nTo: York\nDate: 3 May 2026\nTwo adults.",
    "a colleague's words retold": "On Monday your colleague wrote:\nwe will refund you.\nDid you?",
    "quoted and answered": f"Your colleague wrote:\n{OLD}\nThat is not true.",
    "retold in Russian": "16 марта ваш сотрудник написал:\nвернём деньги.\nГде они?",
    "a time and a list": "16.03.2026 в 10:00 жду от вас:\nчек\nакт",
    "a rule between paragraphs": "First.\n-----\nSecond.",
}


def thread(reply):
    rows = [[1, "agent", OLD], [1, "agent", OLD_RU], [1, "customer", reply]]
    return as_csv([["ticket", "role", "body"], *rows])


@pytest.mark.parametrize("name", REPLIES)
def test_a_reply_is_its_writers_own_words(name):
    assert said(thread(REPLIES[name])) == [
        ["1", f"agent: {OLD}", f"agent: {OLD_RU}", f"customer: {NEW}"]
    ]


@pytest.mark.parametrize("name", OWN_WORDS)
def test_what_is_not_the_threads_history_stays(name):
    result = read(thread(OWN_WORDS[name]))
    assert (result.dialogs[0].messages[-1].text, result.warnings) == (OWN_WORDS[name], [])


@pytest.mark.parametrize(
    "reply",
    [
        f"Hello.\n\n{GMAIL}\n> Your boots left\n\nWhich one?\n\n> three days\nToo long.",
        "Hello.\n> Your boots left\nWhich one?\n> within three working days\nToo long.",
        f"<p>Hello.</p><p>{html.escape(GMAIL)}</p><blockquote>Your boots left</blockquote>"
        "<p>Which one?</p><blockquote>three days</blockquote><p>Too long.</p>",
    ],
)
def test_answers_between_quoted_lines_stay(reply):
    assert said(thread(reply))[0][-1] == "customer: Hello.\nWhich one?\nToo long."


def test_a_block_quotation_that_is_no_history_is_plain_text():
    reply = "<p>Your site says:</p><blockquote>Returns are free.<br>Always.</blockquote>"
    assert said(thread(reply))[0][-1] == "customer: Your site says:\nReturns are free.\nAlways."


def test_the_first_letter_may_quote_one_that_the_export_lacks():
    rows = [[f"{NEW}\n\n{OUTLOOK}\n\n{OLD}", f"Sorry.\n\nOn 17/03/2026 Dana wrote:\n> {NEW}"]]
    assert said(as_csv([["question", "answer"], *rows])) == [
        [None, f"customer: {NEW}", "bot: Sorry."]
    ]


def test_a_letter_with_no_words_of_its_own_is_listed_as_skipped():
    result = read(thread(f"{GMAIL}\n{WRAPPED}"))
    assert [(skip.row, skip.cause) for skip in result.skipped] == [
        (4, "Nothing but a quotation of earlier messages")
    ]
    assert "such replies: 1" in result.warnings[0]


DANA = "Dana <dana@home.example>"
LETTERS = [
    [SHOP, "dana@home.example", "16.03.2026 09:30", "RE: Boots", f"{OLD}\n\n> {NEW}"],
    [DANA, "help@shop.example", "16.03.2026 09:00", "Boots", NEW],
    [DANA, "help@shop.example", "20.03.2026 09:00", "A card", "Do you sell cards?"],
    [SHOP, DANA, "20.03.2026 09:30", "Re: A card", "We do."],
]
THREADS = [
    as_csv([["От кого", "Кому", "Дата", "Тема", "Текст письма"], *LETTERS]),
    "\n\n-----Original Message-----\n".join(
        "From: {}\nTo: {}\nSent: {}\nSubject: {}\n\n{}".format(*one) for one in LETTERS
    ),
]


@pytest.mark.parametrize("letters", THREADS)
def test_letters_with_no_id_make_a_thread_for_each_customer_and_subject(letters):
    assert [dialog[1:] for dialog in said(letters)] == [
        [f"customer: {NEW}", f"agent: {OLD}"],
        ["customer: Do you sell cards?", "agent: We do."],
    ]


def test_the_headers_of_quoted_letters_are_no_speakers():
    quoting = ([*one[:4], f"{one[4]}\n\n{OUTLOOK}\n\n{NEW}"] for one in LETTERS[::3])
    table = as_csv([["From", "To", "Date", "Subject", "Body"], LETTERS[1], *quoting])
    assert said(table)[0][1:] == [f"customer: {NEW}", f"agent: {OLD}"]


def saved(sender, recipient, hour, subject, body, **options):
    letter = EmailMessage()
    headers = {"From": sender, "To": recipient, "Subject": subject}
    for name, value in (headers | {"Date": f"Mon, 16 Mar 2026 {hour}:00:00 +0300"}).items():
        letter[name] = value
    letter.set_content(body, **options)
    letter.add_attachment(b"%PDF", maintype="application", subtype="pdf", filename="bill.pdf")
    return letter.as_bytes()


ANNA, IVAN = "Анна Орлова <anna@shop.example>", "Иван <ivan@mail.example>"
REPLY = f"{OLD}\n\nOn 16 Mar 2026 at 10:00, {DANA} wrote:\n> {NEW}"
SAVED = [
    saved(ANNA, DANA, 11, "Re: Boots", REPLY),
    saved(DANA, "shop@shop.example", 10, "Boots", f"<p>{NEW}</p>", subtype="html", cte="base64"),
    saved(IVAN, "shop@shop.example", 12, "Карта", "Есть карты?", charset="koi8-r", cte="8bit"),
    saved(ANNA, "jon@shop.example", 13, "Fwd: Карта", "Ответь ему"),
    saved("jon@shop.example", IVAN, 14, "RE: Карта", "Есть."),
]
MAILBOX = b"".join(b"From - Mon Mar 16 09:00:00 2026\n" + one + b"\n" for one in SAVED)


@pytest.mark.parametrize(
    "files",
    [
        [upload(MAILBOX, "Inbox")],
        [upload(one, f"{n}.eml") for n, one in enumerate(SAVED)],
        [upload(one.replace(b"\n", b"  \r\n"), f"{n}.eml") for n, one in enumerate(SAVED)],
        [upload(re.sub(rb"(.)\n", rb"\1 \n", one), f"{n}.eml") for n, one in enumerate(SAVED)],
    ],
    ids=["mbox", "eml", "padded lines", "padded text"],
)
def test_saved_letters_make_threads_with_the_companys_side_as_the_agent(files):
    pending = CorrectableUpload(files)
    assert [[f"{m.role}: {m.text}" for m in one.messages] for one in pending.dialogs] == [
        [f"customer: {NEW}", f"agent: {OLD}"],
        ["customer: Есть карты?", "agent: Есть."],
    ]
    assert [(one.row, one.cause) for one in pending.skipped()] == [
        (4, "A letter between colleagues")
    ]


@pytest.mark.parametrize(
    "reply", [REPLY, f"{OLD}\n\nFrom: {DANA}\nSent: Monday\nSubject: Boots\n\n{NEW}"]
)
def test_a_saved_reply_brings_the_letters_that_it_quotes(reply):
    assert said(saved(SHOP, DANA, 11, "Re: Boots", reply)) == [
        ["dana@home.example", f"customer: {NEW}", f"agent: {OLD}"]
    ]


def test_a_chat_that_a_helpdesk_mailed_is_read_as_that_chat():
    letter = saved("noreply@chat.example", SHOP, 11, "Chat 7", f"Visitor: {NEW}\nAgent: {OLD}")
    assert said(letter) == [[None, f"customer: {NEW}", f"agent: {OLD}"]]
