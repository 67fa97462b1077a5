import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.judges.passages import PassageIndex, sentence_spans, split_passages, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Hello, Mr. Lee.", "It costs $4.50, e.g. in May!", "I don't.", "Why?"],
        ["Order no. 5 is here.", "No.", "See shop.example/a.html for more."],
        ["Это 300 руб. за штуку, т. е. недорого.", "Всего 600 руб.", "Адрес: ул. Мира, д. 5."],
        ["He said “Stop.”", "Then he left…", "Right."],
    ],
)
def test_abbreviations_and_numbers_do_not_end_a_sentence(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_each_line_of_a_list_is_a_sentence():
    assert split_sentences("1. Pack it\r\n2. Post it\n\n") == ["1. Pack it", "2. Post it"]


@given(st.text("aя1 .!\n\r\t\u00a0\u2028", max_size=80), st.integers(1, 20))
def test_sentences_lose_no_word_and_keep_to_the_limit(text, longest):
    spans = sentence_spans(text, longest)

    assert "".join("".join(text[a:b].split()) for a, b in spans) == "".join(text.split())
    assert all(0 < end - start <= longest for start, end in spans)


def test_passages_hold_whole_sentences_of_one_paragraph():
    text = "One here. Two here. Three here.\n\nFour."

    assert split_passages(text, 20) == ["One here. Two here.", "Three here.", "Four."]


@pytest.mark.parametrize(
    ("text", "place"),
    [("Can I return this item?", 1), ("сколько стоят доставки", 2), ("о возврате товара", 3)],
)
def test_the_closest_passage_comes_first_whatever_the_endings(text, place):
    index = PassageIndex(
        [
            "Delivery is free.",
            "Items are returned by post.",
            "Доставка стоит 300 рублей.",
            "Возврат товаров бесплатный.",
        ]
    )

    assert index.ranked(text)[0] == place


def test_with_no_shared_word_the_order_stays():
    assert PassageIndex(["a", "...", "c"]).ranked("z") == [0, 1, 2]
    assert PassageIndex([]).ranked("z") == []
