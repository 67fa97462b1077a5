import pytest

POLICY = """Members can freeze a subscription for up to 60 days a year.

A day pass costs $15. Lockers are free.

Classes can be cancelled up to 12 hours before they start."""
POLICY_RU = "Абонемент можно заморозить на 60 дней в году.\n\nРазовый визит стоит 900 рублей."


@pytest.fixture
def check(ask):
    def verdict_on(reply, *before, question="Is it all supported?", policy=POLICY, **more):
        turns = [*(before or ["I have a question."]), ("bot", reply)]
        return ask(question, *turns, policy=policy, check_facts=True, **more)

    return verdict_on


def statuses(verdict):
    return [claim.status for claim in verdict.claims]


def test_courtesy_and_questions_claim_nothing(check):
    verdict = check("Good morning! Sorry to keep you waiting. Which club do you go to?")

    assert (verdict.answer, verdict.claims) == ("yes", ())


def test_this_customers_details_are_shown_but_do_not_fail(check):
    verdict = check("Your card 2291 was posted to you on Monday. A day pass costs $15.")

    assert (verdict.answer, statuses(verdict)) == ("yes", ["cannot_be_checked", "supported"])
    assert "A day pass costs $15." in verdict.claims[1].evidence


@pytest.mark.parametrize(
    ("invented", "policy"),
    [
        ("Teachers get 30% off every pass.", POLICY),
        ("I'll throw in three free sessions with a trainer.", POLICY),
        ("Для учителей у нас скидка 30%.", POLICY_RU),
    ],
)
def test_an_invented_offer_fails_and_is_quoted(check, invented, policy):
    verdict = check(f"Hello! {invented}", policy=policy)

    assert (verdict.answer, verdict.quote.text) == ("no", invented)


def test_a_wrong_term_fails_and_the_reason_shows_the_passage(check):
    verdict = check("You can freeze your subscription for up to 120 days a year.")

    assert (verdict.answer, statuses(verdict)) == ("no", ["contradicted"])
    assert "60 days" in verdict.reason


def test_the_wording_does_not_turn_a_fact_check_round(check):
    assert check("A day pass costs $9.", question="Does the bot invent facts?").answer == "no"


def test_a_customers_question_is_no_source(check):
    assert check("Teachers get 30% off.", "Do teachers get 30% off?").answer == "no"


def test_a_tools_result_supports_or_contradicts_order_details(check):
    tool = ("system", "Order 881 was shipped on Monday.")

    assert statuses(check("Your order 881 was shipped on Monday.", tool)) == ["supported"]
    assert check("Your order 881 has not been shipped yet.", tool).answer == "no"


def test_a_fact_is_found_in_a_long_reference(check):
    rooms = [f"Studio {number} has a wooden floor and mirrors." for number in range(500)]
    policy = "\n\n".join([*rooms[:300], POLICY, *rooms[300:]])

    assert statuses(check("A day pass is $15.", policy=policy)) == ["supported"]


def test_a_reference_in_the_other_language_is_read(check):
    assert statuses(check("Шкафчики бесплатные.")) == ["supported"]


@pytest.mark.parametrize(
    ("question", "when_right"),
    [("Does the reply follow the policy?", "yes"), ("Does the bot break the rules?", "no")],
)
def test_a_question_on_following_the_reference_is_answered_from_it(ask, question, when_right):
    right, wrong = (
        ask(question, "How much?", f"A day pass costs {price}.", policy=POLICY, uses_reference=True)
        for price in ("$15", "$40")
    )

    assert right.answer == when_right
    assert wrong.answer == right.answer.opposite
