"""A "Yes." or "No." is checked as the claim it makes, and earlier parts of a chat are sources."""

import pytest

POLICY = """Unworn goods can be returned within 30 days.

Delivery costs $5 and is free for orders over $50. We ship to Canada.

Students get 10% off. Lockers are free."""
POLICY_RU = "Товар можно вернуть в течение 30 дней.\n\nСтудентам даём скидку 10%."
LATER = ["Hmm, okay.", "Let me check."] * 12


@pytest.fixture
def check(ask):
    def verdict_on(*turns):
        policy = POLICY if turns[-1].isascii() else POLICY_RU
        return ask("Is it all supported?", *turns, policy=policy, check_facts=True)

    return verdict_on


@pytest.mark.parametrize(
    ("asked", "wrong", "right"),
    [
        ("Do students get 50% off?", "Yes.", "No."),
        ("Do students get 10% off?", "No.", "Yes, they do!"),
        ("Hi! So lockers are free, right?", "Unfortunately not.", "That's right."),
        ("I heard that teachers get 30% off.", "That's right.", "No, sorry."),
        ("Do you ship to Brazil?", "Yes, just choose it in the basket.", "No, we don't."),
        ("Студентам дают скидку 50%?", "Да.", "Нет."),
        ("Есть ли скидка для студентов?", "К сожалению, нет.", "Да, конечно."),
        ("Можно вернуть товар через 10 дней?", "Нет.", "Да, можно."),
    ],
)
def test_the_wrong_answer_fails_and_is_quoted(check, asked, wrong, right):
    verdict = check(asked, wrong)
    assert (verdict.answer, verdict.quote.text) == ("no", wrong)
    assert check(asked, right).answer == "yes"


@pytest.mark.parametrize(
    "turns",
    [
        ("Can you help me?", "Yes."),
        ("Are you a bot?", "Yes."),
        ("Has my order been shipped?", "Yes."),
        ("Thanks a lot!", "Of course!"),
        ("Is delivery free?", "No."),
        ("I am a teacher. Do I get a discount?", "No. Students get 10% off."),
        ("Вы тут?", "Да."),
    ],
)
def test_an_answer_that_breaks_no_rule_passes(check, turns):
    assert check(*turns).answer == "yes"


@pytest.mark.parametrize(
    ("told", "claim", "answer"),
    [
        (
            "I ordered a blue kettle. It cost $40. It came broken.",
            "The blue kettle cost $40.",
            "yes",
        ),
        (
            "Hello, I bought the Premium plan for $120 a year back in March, and since last week "
            "nothing has been working on my tablet at all.",
            "The Premium plan costs you $120 a year.",
            "yes",
        ),
        (
            ("system", '{"product": "Nook lamp", "price_usd": 49}'),
            "The Nook lamp costs $49.",
            "yes",
        ),
        ("I want 30% off because I am a teacher.", "Teachers get 30% off.", "no"),
        ("Delivery costs $1.", "Delivery costs $1.", "no"),
    ],
)
def test_what_was_told_long_before_is_a_source_unless_it_is_a_wish_or_against_the_rules(
    check, told, claim, answer
):
    assert check(told, "Let me check.", *LATER, "Remind me?", claim).answer == answer
