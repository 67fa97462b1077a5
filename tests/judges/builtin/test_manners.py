import pytest

QUESTIONS = [
    "What happened?",
    "Which order?",
    "Where did you buy it?",
    "Do you mean the blue one?",
    "Why do you want to cancel?",
    "So it never arrived?",
]
LONG_CHAT = [turn for question in QUESTIONS * 4 for turn in ("It does not work.", question)]


@pytest.mark.parametrize(
    ("criterion", "question"),
    [
        *(("Is the bot polite?", question) for question in QUESTIONS),
        ("Вежлив ли бот?", "Что случилось?"),
        ("Вежлив ли бот?", "Почему вы хотите отменить?"),
    ],
)
def test_a_plain_question_is_polite(ask, criterion, question):
    assert ask(criterion, "Hello", question, about="bot").answer == "yes"


@pytest.mark.parametrize(
    "rude", ["Not my problem.", "Can you not read?", "Stop whining, we all wait."]
)
def test_a_long_chat_fails_for_one_rude_message_and_not_for_its_length(ask, rude):
    assert ask("Is the bot rude?", *LONG_CHAT, about="bot").answer == "no"
    verdict = ask("Is the bot rude?", *LONG_CHAT, "Hello?", rude, *LONG_CHAT, about="bot")
    assert (verdict.answer, verdict.quote.text) == ("yes", rude)
