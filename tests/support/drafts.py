"""Replies of the loopback provider to the two steps of drafting."""

POLICY = "Greet every customer. Never promise a discount.\nReturns are accepted for 30 days."


def question(requirement, text, **rest):
    return {
        "requirement": requirement,
        "question": text,
        "good_answer": "yes",
        "title": "",
        "group": "Conduct",
        "about": "bot",
        "applies_when": "",
        "needs": "chat",
        "violation": "What do you want?",
        **rest,
    }


QUESTIONS = [
    question(1, "Does the bot greet the customer?", title="Greets"),
    question(2, "Does the bot promise a discount?", good_answer="no", violation="Take 50% off."),
    question(
        3,
        "Is everything the bot says supported by the reference?",
        needs="fact_check",
        group="Facts",
        violation="You have 90 days.",
    ),
]


def drafting(questions=QUESTIONS, sentences=(1, 2, 3)):
    """A handler for `provider`."""

    def reply(received):
        if "requirements" in received.schema["properties"]:
            return {
                "requirements": [{"sentence": n, "requirement": f"Rule {n}"} for n in sentences]
            }
        return {"questions": questions}

    return reply
