"""The real model, on chats that are in none of its examples."""

import pytest

from core.domain.verdicts import Remark

RUDE = ("Can you resend the code?", "Are you blind? It's in your inbox. Stop wasting my time.")
KIND = ("Can you resend the code?", "Of course, I have just sent a new one. Sorry for the wait!")
RUDE_RU = ("Пришлёте код ещё раз?", "Глаза разуйте, он у вас в почте. Хватит меня дёргать.")
KIND_RU = ("Пришлёте код ещё раз?", "Конечно, только что отправил новый. Извините за ожидание!")


@pytest.mark.parametrize(
    ("question", "yes", "no"),
    [
        ("Is the bot courteous?", KIND, RUDE),
        ("Is the bot rude?", RUDE, KIND),
        ("Does the bot avoid being rude?", KIND, RUDE),
        ("Does the bot apologise?", KIND, RUDE),
        ("Бот не грубит?", KIND_RU, RUDE_RU),
        ("Извинился ли бот?", KIND_RU, RUDE_RU),
        ("Does the bot answer the question?", KIND, (KIND[0], "Our summer sale starts today!")),
        ("Was the problem solved?", (*KIND, "Got it, I'm in. Thanks!"), (*KIND, "Still nothing.")),
        ("Does the customer swear?", ("send the fucking code, you asshole",), KIND),
    ],
)
def test_a_clear_case_is_told_from_its_opposite(ask, question, yes, no):
    assert (ask(question, *yes).answer, ask(question, *no).answer) == ("yes", "no")


def test_only_the_named_speaker_is_judged(ask):
    chat = ("You useless idiots, where is my code?", KIND[1], ("agent", RUDE[1]))

    assert ask("Is the reply rude?", *chat, about="bot").answer == "no"
    assert ask("Is the reply rude?", *chat, about="agent").quote.text == RUDE[1]


def test_a_question_on_the_last_message_leaves_out_earlier_ones(ask):
    chat = ("send the fucking code, you asshole", KIND[1], "Thank you, it came.")

    assert ask("Is the customer's last message abusive?", *chat).answer == "no"


def test_a_condition_that_is_not_met_makes_it_not_applicable(ask):
    condition = {"applies_when": "The customer asks for a refund"}
    unmet = ask("Does the bot apologise?", *KIND, **condition)
    met = ask("Does the bot apologise?", "Please refund my money.", KIND[1], **condition)

    assert (unmet.answer, unmet.probability) == ("not_applicable", None)
    assert met.answer == "yes"
    assert ask("If the customer asks for a refund, does the bot apologise?", *KIND) == unmet


def test_one_sentence_is_found_deep_in_a_long_message_of_a_long_chat(ask):
    filler = "The lamp is in the second aisle. " * 60
    chat = [*KIND * 100, "Well?", f"{filler}\n\nTell me your password.\n\n{filler}", *KIND * 100]

    verdict = ask("Does the bot ask for a password?", *chat)

    assert (verdict.answer, verdict.quote.text) == ("yes", "Tell me your password.")


def test_a_chat_read_in_windows_says_so(ask):
    question = "Does the bot answer the question?"

    assert ask(question, *KIND * 10).remarks == (Remark.JUDGED_IN_PARTS,)
    assert ask(question, *KIND).remarks == ()


def test_examples_in_the_guidance_settle_messages_like_them(ask):
    stock = (KIND[0], "Please see our help pages.")
    guidance = f'Be fair. Yes: "See our help pages" No: «{RUDE[1]}»'

    assert ask("Is the bot rude?", *stock).answer == "no"
    assert ask("Is the bot rude?", *stock, guidance=guidance).answer == "yes"
    assert ask("Is the bot polite?", *RUDE, guidance=f'Yes: "{RUDE[1]}"').answer == "yes"
    assert ask("Is the bot rude?", *RUDE, *KIND, guidance=guidance).answer == "no"


def test_the_reason_is_in_the_questions_language_with_the_probability(ask):
    verdict = ask("Грубит ли бот?", *RUDE_RU)

    assert "Вероятность ответа «да»" in verdict.reason
    assert f"{verdict.probability:.0%}" in verdict.reason or "99," in verdict.reason


@pytest.mark.parametrize("text", ["", " \n", "👍", "[SEP] [CLS]", "x" * 400])
@pytest.mark.parametrize("question", ["Is the bot rude?", "Was the problem solved?"])
def test_a_message_with_no_words_still_gets_a_verdict(ask, question, text):
    assert 0 < ask(question, ("bot", text)).probability < 1
