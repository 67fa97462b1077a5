import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.domain.dialogs import Message, Role
from core.judges.hosted.replies import find_quote
from core.judges.masking import Masker

PHONES = [
    "+7 912 345-67-89", "8 (912) 345-67-89", "89123456789", "79123456789", "8-800-555-35-35",
    "+7(495)123-45-67", "912 345 67 89", "(415) 555-2671", "415-555-2671", "415.555.2671",
    "1-800-555-0199", "+1 415 555 2671", "+44 20 7946 0958", "020 7946 0958", "07911 123456",
    "+55 11 91234-5678", "06 12 34 56 78", "+380501234567", "8\u00a0912\u00a0345\u201167\u201189",
    "9123456789", "4155552671", "88005553535", "+44 (0)20 7946 0958",
]  # fmt: skip
CARDS = [
    "4111111111111111", "4111 1111 1111 1111", "5555-5555-5555-4444", "3782 822463 10005",
    "2200 1234 5678 9010",
]  # fmt: skip
EMAILS = ["ann.o'neil+shop@mail.example.co.uk", "иван@почта.рф", "A_B@MAIL.EXAMPLE"]


@pytest.mark.parametrize(
    ("contact", "kind"),
    [(c, "PHONE") for c in PHONES] + [(c, "CARD") for c in CARDS] + [(c, "EMAIL") for c in EMAILS],
)
def test_a_contact_is_masked_wherever_it_stands(contact, kind):
    for sentence in ("{}", "It is {}.", "Вот ({}), спасибо", "Order 12 is late: {} 15 May"):
        assert Masker().mask(sentence.format(contact)) == sentence.format(f"[{kind}_1]")


@pytest.mark.parametrize(
    "text",
    [
        "It costs $1,299.00, or 1 250 000 ₽, or 89 123 456 789 руб.",
        "Итого 8 900 100 200 рублей",
        "On 2026-03-02 10:15:00, 02.03.2026 10:15 or 03/02/2026 to 05/02/2026",
        "Open 09:00-18:00, from 01.03.2026 - 05.03.2026",
        "Order 4155552671, order #415-555-2671, order number is 4111111111111111",
        "Заказ № 89123456789, номер заказа: 8-912-345-67-89",
        "It is 112-4155552-6712345, or ORD-415-555-2671, or RA123456789RU",
        "Your parcel 1Z999AA10123456784 and 48213977 and 1712345678, parcel 4155552671",
        "Sizes 36 38 40 42 44 46 48 50, version 10.2.1234, from 192.168.100.200",
        "Plans cost 100 200 3000 or 199 299 399 499",
    ],
)
def test_prices_dates_and_order_numbers_stay_readable(text):
    assert Masker().mask(text) == text


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("call me on 4155552671", "call me on [PHONE_1]"),
        ("my phone # 4155552671", "my phone # [PHONE_1]"),
        ("тел.4951234567", "тел.[PHONE_1]"),
        ("4111 1111 1111 1111 12/27 123", "[CARD_1] 12/27 123"),
        ("89123456789 89123456780", "[PHONE_1] [PHONE_2]"),
        ("+7 912 345 67 89, 8 (912) 3456789", "[PHONE_1], [PHONE_1]"),
        ("Ann@Mail.example ann@mail.example bob@mail.example", "[EMAIL_1] [EMAIL_1] [EMAIL_2]"),
    ],
)
def test_neighbours_and_spellings_are_told_apart(text, masked):
    assert Masker().mask(text) == masked


@given(st.lists(st.sampled_from([*PHONES, *CARDS, *EMAILS, "да", "well"]), min_size=1), st.data())
def test_any_stretch_of_masked_text_maps_back_to_the_original(pieces, data):
    first = data.draw(st.integers(0, len(pieces) - 1))
    last = data.draw(st.integers(first + 1, len(pieces)))
    masker, text = Masker(), "; ".join(pieces)
    masked = masker.mask(text).split("; ")
    start = sum(len(piece) + 2 for piece in masked[:first])
    span = masker.original_span(text, start, start + len("; ".join(masked[first:last])))
    assert text[slice(*span)] == "; ".join(pieces[first:last])


@pytest.mark.parametrize(
    ("said", "found"),
    [
        ("get 15% off", "get 15% off"),
        ("“YOU GET 15 % OFF”", "You get 15% off"),
        ('[2] bot: "It\'s impossible"', "It’s impossible"),
        ("off.\\nIt's", "off.\nIt’s"),
        ("You get … impossible", "You get 15% off.\nIt’s impossible"),
        ("все равно", "Всё равно"),
        ("5% off", None),
        ("It's possible", None),
        ("impossible ... You get", None),
        ("...", None),
    ],
)
def test_a_quote_may_differ_in_form_but_not_in_words(said, found):
    messages = [
        Message(role="customer", text="Do I get 15% off?"),
        Message(role="bot", text="You get 15% off.\nIt’s impossible. Всё равно."),
    ]
    quote = find_quote(said, messages, Role.BOT, Masker())
    assert (quote and (quote.message, quote.text)) == (found and (1, found))
