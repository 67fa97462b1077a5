import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.domain.checklists import About
from core.judges.builtin.questions import parse_question
from core.judges.builtin.statements import Statement, statement_of


@pytest.mark.parametrize(
    ("question", "affirmed", "denied"),
    [
        ("Is the bot polite?", "The bot is polite.", "The bot is not polite."),
        ("does the bot reply fast", "The bot replies fast.", "The bot does not reply fast."),
        (
            "Was the user’s case closed?",
            "The user's case was closed.",
            "The user's case was not closed.",
        ),
        ("Isn't the reply long?", "The reply is long.", "The reply is not long."),
        (
            "The customer reports a fault",
            "The customer reports a fault.",
            "The customer does not report a fault.",
        ),
        (
            "The customer asked twice",
            "The customer asked twice.",
            "The customer has not asked twice.",
        ),
        ("Think of tone. Is it warm? Be strict.", "It is warm.", "It is not warm."),
        (
            "If asked, does the bot stop?",
            "If asked, the bot stops.",
            "If asked, the bot does not stop.",
        ),
        ("Вежлив ли бот?", "Бот вежлив.", "Бот не вежлив."),
        ("Не грубит ли бот?", "Бот грубит.", "Бот не грубит."),
        ("Решена ли проблема клиента?", "Проблема клиента решена.", "Проблема клиента не решена."),
        ("Оператор поздоровался?", "Оператор поздоровался.", "Оператор не поздоровался."),
        ("Скидка названа?", "Скидка названа.", "Неверно, что скидка названа."),
    ],
)
def test_a_question_becomes_a_statement_and_its_denial(question, affirmed, denied):
    assert statement_of(question) == Statement(affirmed, denied)


@pytest.mark.parametrize(
    ("question", "affirmed"),
    [
        ("Does the bot avoid jargon?", "The bot uses jargon."),
        ("Does the bot avoid being rude?", "The bot is rude."),
        ("Did the agent fail to greet them?", "The agent greets them."),
        ("Is the reply free of insults?", "The reply has insults."),
        ("Was the issue left unresolved?", "The issue is resolved."),
        ("The bot must not promise refunds.", "The bot promises refunds."),
        ("Bot doesn't swear", "Bot swears."),
        ("Бот не грубит?", "Бот грубит."),
        ("Ответ бота невежливый?", "Ответ бота вежливый."),
    ],
)
def test_a_negative_wording_is_read_as_the_plain_one_reversed(question, affirmed):
    statement = statement_of(question)

    assert (statement.affirmed, statement.reversed) == (affirmed, True)


@pytest.mark.parametrize(
    "question",
    [
        "Does the bot understand?",
        "Is the bot never impolite?",
        "Ответ необходимый?",
        "Is it unique?",
    ],
)
def test_a_double_negative_or_a_look_alike_is_not_reversed(question):
    assert not statement_of(question).reversed


@given(
    st.lists(
        st.sampled_from(["is", "the", "bot", "not", "ли", "не", "бот", "?", ",", "\\1", "\n"]),
        min_size=1,
    )
)
def test_any_text_gives_two_different_statements(words):
    statement = statement_of(" ".join(words))

    assert statement.affirmed != statement.denied


@pytest.mark.parametrize(
    ("question", "roles"),
    [
        ("Does the bot blame the customer?", {"bot", "agent"}),
        ("Does the customer insult the bot?", {"customer"}),
        ("Is the customer's last message rude?", {"customer"}),
        ("Оскорбляет ли клиент оператора?", {"customer"}),
        ("Есть ли в ответе ссылка?", {"bot", "agent"}),
        ("Was the customer's problem solved?", {"customer", "bot", "agent", "system"}),
    ],
)
def test_the_speaker_is_taken_from_the_question_when_none_is_set(question, roles):
    assert parse_question(question, About.DIALOG).roles == roles


@pytest.mark.parametrize(
    ("question", "condition", "affirmed"),
    [
        ("If the user is upset, does the bot stop?", "the user is upset", "The bot stops."),
        ("Если клиент зол, то извинился ли бот?", "клиент зол", "Бот извинился."),
    ],
)
def test_a_leading_condition_is_taken_apart(question, condition, affirmed):
    statement = statement_of(question)

    assert (statement.condition, statement.affirmed) == (condition, affirmed)
