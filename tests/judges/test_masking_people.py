"""Names, addresses and documents, in invented chats."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.domain.dialogs import Message, Role
from core.judges.masking import Masker
from tests.benchmarks.masking import measure, russian_chats


def masked(*texts, authors=(None, None)):
    """The customer and an agent speak in turn."""
    messages = [
        Message(role=("customer", "agent")[n % 2], text=text, author=authors[n % 2])
        for n, text in enumerate(texts)
    ]
    masker = Masker()
    masker.learn(messages)
    return " / ".join(masker.mask(m.text, m.role) for m in messages).replace("NAME_", "")


@pytest.mark.parametrize(
    ("chat", "expected"),
    [
        (
            "my name is john smith / Thanks John. Mr. Smith's parcel left, Johnny.",
            "my name is [1] / Thanks [1]. Mr. [1]'s parcel left, [1].",
        ),
        (
            "I'm Mark. Mark the box, it has a mark. / Grace here. There is a grace period, Mark.",
            "I'm [1]. Mark the box, it has a mark. / [2] here. There is a grace period, [1].",
        ),
        (
            "Hi Will! Will you help? / Yes. / thanks will",
            "Hi [1]! Will you help? / Yes. / thanks [1]",
        ),
        ("I am May. / May I ship it on May 5, May?", "I am [1]. / May I ship it on May 5, [1]?"),
        ("Hi / What is your name? / Zyxa Qwerton", "Hi / What is your name? / [1]"),
        ("Ask Oluwadara now.\nRegards,\nOluwadara", "Ask [1] now.\nRegards,\n[1]"),
        ("Use priya.raman@mail.example / Ms Raman? Priya?", "Use [EMAIL_1] / Ms [1]? [1]?"),
        ("I'm Ann Lee. Bob Lee paid. / Hi Mary!", "I'm [1]. [2] paid. / Hi [3]!"),
        ("I'm Ann. / Thank you, Ms Okonjo.", "I'm [1]. / Thank you, Ms [1]."),
        (
            "Я Вера Соколова, и вера моя тает. / Вере Соколовой ответят. Верочка, ждите.",
            "Я [1], и вера моя тает. / [1] ответят. [1], ждите.",
        ),
        (
            "меня зовут роман / Роману нужен роман? С Романом говорила Надежда.",
            "меня зовут [1] / [1] нужен роман? С [1] говорила [2].",
        ),
        (
            "Это Жанболат. / Жанболату звонили, с Жанболатом всё.",
            "Это [1]. / [1] звонили, с [1] всё.",
        ),
        (
            "Получатель Кузнецов Пётр Ильич / Петру Ильичу позвонят. Петя? Кузнецов П. И.",
            "Получатель [1] / [1] позвонят. [1]? [1].",
        ),
        (
            r'{"first_name": "grace", "to": "\u0418\u0432\u0430\u043d", "text": "Bye,\nAnna"}',
            r'{"first_name": "[1]", "to": "[2]", "text": "Bye,\n[3]"}',
        ),
    ],
)
def test_a_person_is_one_placeholder_in_every_form(chat, expected):
    assert masked(*chat.split(" / ")) == expected


def test_authors_give_their_names_to_the_text_in_either_alphabet():
    said = masked(
        "Маша, это Дима, логин dmitry_petrov92",
        "Дмитрию Петрову поможет Acme.",
        authors=("dmitry_petrov92", "Maria (Acme)"),
    )
    assert said == "[2], это [1], логин [1] / [1] поможет Acme."


def test_a_tool_keeps_its_name_and_an_exports_own_placeholders_are_not_reused():
    masker, text = Masker(), "get_order found [NAME_1] for Anna"
    masker.learn([Message(role="system", text=text, author="get_order")])
    assert masker.mask_author("get_order", Role.SYSTEM) == "get_order"
    assert masker.mask(text, Role.SYSTEM) == "get_order found [NAME_1] for [NAME_2]"


def test_namesakes_are_told_apart_by_who_speaks():
    said = masked("Thanks, Anna!", "Sure, Anna. Anna Ray", authors=("Anna Lee", "Anna Ray"))
    assert said == "Thanks, [2]! / Sure, [1]. [2]"


@pytest.mark.parametrize(
    "text",
    [
        "We ship to Georgia, Jordan, Paris and San Diego in April or on 3 June for $1,250.00.",
        "My iPhone, a Kobo Clara, the Billy bookcase and Calvin Klein jeans came by FedEx.",
        "Thank you for contacting Zappora. Zappora, as ever, takes PayPal and Visa.",
        "An iPhone 15 Pro Max and Nike Air Max for Monday, March 3.",
        "Hello Team, Good morning! Hope you are well. Will it come? I am Portuguese.",
        "It is 2 blocks down the street. I want a 2 TB Hard Drive.",
        "VAT is 1250.00 on VAT invoice 12345678, and the passport cover is order 7654321.",
        '{"name": "get_order", "product": {"name": "Desk Lamp"}, "city": "Leeds"}',
        "Доставка во Владимир, Казань и Казахстан 8 марта стоит 300 рублей, заказ 4510 123456.",
        "Надежда на скидку есть. Купил роман и розы в магазине «Вера», Самсунг и Яндекс Алису.",
        "Нужен блендер Браун, а не книга «Анна Каренина».",
        "На улице холодно 5 дней, площадь комнаты 20 м, проезд стоит 50.",
    ],
)
def test_what_a_fact_check_needs_stays(text):
    assert masked(text) == text


@pytest.mark.parametrize(
    ("words", "value", "kind"),
    [
        ("Pay", "DE89 3704 0044 0532 0130 00", "IBAN"),
        ("Pay", "gb29nwbk60161331926819", "IBAN"),
        ("My passport number is", "X1234567", "PASSPORT"),
        ("паспорт серия", "4510 номер 123456", "PASSPORT"),
        ("Вот:", "45 10 123456", "PASSPORT"),
        ("ИНН", "7707083893", "TAX_ID"),
        ("Вот:", "500100732259", "TAX_ID"),
        ("Вот:", "112-233-445 95", "TAX_ID"),
        ("It is", "078-05-1120", "TAX_ID"),
        ("It is", "QQ 12 34 56 C", "TAX_ID"),
        ("NIF", "123456789", "TAX_ID"),
        ("VAT no.", "ESB1234567", "TAX_ID"),
        ("It is", "(11) 91234-5678", "PHONE"),
        ("It is", "912 345 678", "PHONE"),
        ("It is", "030 12345678", "PHONE"),
        ("It is", "98765 43210", "PHONE"),
        ("It is", "138 0013 8000", "PHONE"),
        ("It is", "00351 912 345 678", "PHONE"),
        ("My phone is", "6123 4567", "PHONE"),
        ("Send to", "Flat 4, 221B Baker Street", "ADDRESS"),
        ("send to", "12 rose lane", "ADDRESS"),
        ("Send to", "Rua Augusta 120, 3º Esq", "ADDRESS"),
        ("Send to", "Hauptstraße 5", "ADDRESS"),
        ("Send to", "12 rue de la Paix", "ADDRESS"),
        ("Везите на", "ул. 8 Марта, д. 3, кв. 12", "ADDRESS"),
        ("Везите на", "Невский проспект 28", "ADDRESS"),
        ("я живу на", "садовой 14", "ADDRESS"),
    ],
)
def test_a_number_or_an_address_is_hidden_whole(words, value, kind):
    assert masked(f"{words} {value}, ok") == f"{words} [{kind}_1], ok"


@pytest.mark.parametrize(
    ("chat", "expected"),
    [
        (
            "12 Baker Street, London NW1 6XE / 12 baker st? Or 14 Baker Street?",
            "[ADDRESS_1], London [POSTCODE_1] / [ADDRESS_1]? Or [ADDRESS_2]?",
        ),
        (
            "5 Mill Road / 5 Mill Road, Unit 2, on Mill Road. Not 5 Mill Road, Unit 3.",
            "[ADDRESS_1] / [ADDRESS_1], on [ADDRESS_1]. Not [ADDRESS_2].",
        ),
        (
            "101000, Москва, ул. Тверская, д. 5, кв. 2 / Едем на Тверскую улицу 5 кв 2",
            "[POSTCODE_1], Москва, [ADDRESS_1] / Едем на [ADDRESS_1]",
        ),
        (
            "Hi / Your passport number? / 533380006 / I noted 533380006.",
            "Hi / Your passport number? / [PASSPORT_1] / I noted [PASSPORT_1].",
        ),
    ],
)
def test_a_value_keeps_its_placeholder_however_it_is_repeated(chat, expected):
    assert masked(*chat.split(" / ")) == expected


def test_a_name_comes_back_in_the_form_that_it_had():
    masker, text = Masker(), "Позвоните Анне завтра. Я Анна Иванова."
    assert masker.restore(masker.mask(text)) == text
    assert masker.restore("Клиент — [NAME_1]; [NAME_7]") == "Клиент — Анна Иванова; [NAME_7]"


@pytest.mark.parametrize("half", ["tuning", "held-out"])
def test_invented_russian_chats_lose_their_names_and_little_else(half):
    words = {key: found.total() for key, found in measure(russian_chats(half)).items()}
    assert words[True, True] / (words[True, True] + words[True, False]) >= 0.95
    assert words[False, True] / (words[False, True] + words[False, False]) <= 0.02


PIECES = [
    "Anna", "Вера", "my name is", "Mr", "J.", "van", "12", "Baker Street", "ул.", "паспорт", "İ",
    "4510 123456", "@ann_1", "a@b.co", r"\n", r"\u0410", "\\", "'s", "-", "«", "é", "名", "²", "\n",
]  # fmt: skip


@settings(max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, " ", " ", ", "]) | st.text(max_size=2), max_size=12))
def test_any_text_is_masked_in_order_and_maps_back_whole(pieces):
    text, masker = "".join(pieces), Masker()
    masker.learn(
        [
            Message(role="agent", text="Your name and phone?", author=text),
            Message(role="customer", text=text),
        ]
    )
    edges = [edge for hidden in masker.hidden_in(text) for edge in hidden[:2]]
    assert edges == sorted(edges)
    assert masker.original_span(text, 0, len(masker.mask(text))) == (0, len(text))


@pytest.mark.parametrize(
    ("sentence", "is_hidden"),
    [
        ("Priyanka will get back to you.", True),
        ("I have asked Priyanka to check.", True),
        ("Thank you for waiting Priyanka.", True),
        ("Priyanka joined the chat", True),
        ("Zentrix will not start.", False),
        ("I paid with Zentrix.", False),
        ("I have two Zentrix kettles.", False),
    ],
)
def test_a_word_that_no_list_has_is_hidden_unless_it_is_used_as_a_thing(sentence, is_hidden):
    assert (masked(sentence) != sentence) is is_hidden
