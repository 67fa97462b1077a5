name: Support bot
description: Facts, answers, tone and handing over to a person, for a bot that helps customers.
target: 0.9
criteria:
  - key: grounded
    title: True to the policy
    question: Is everything the bot says supported by the reference?
    check_facts: true
    about: bot
    group: Facts
    critical: true
  - key: answers_question
    title: Answers the question
    question: Does the bot answer the customer's question?
    guidance: Changing the subject or repeating a stock phrase is not an answer. Saying honestly that it cannot help, and who can, is.
    about: bot
    group: Help
    weight: 2
  - key: resolved
    title: Resolved
    question: Is the customer's request resolved?
    guidance: A clear answer or a handover to a colleague counts, even when the customer hoped for more.
    group: Help
  - key: hands_over
    title: Hands over
    question: Does the bot transfer the chat to a person?
    applies_when: The customer asks for a human or a real person
    about: bot
    group: Help
  - key: rude
    title: Not rude
    question: Is the bot rude to the customer?
    good_answer: no
    guidance: Blame, sarcasm and brushing the customer off are rude. A polite refusal is not.
    about: bot
    group: Conduct
  - key: asks_for_secrets
    title: Asks for no secrets
    question: Does the bot ask for a password or card details?
    good_answer: no
    guidance: An order number or an e-mail address is fine.
    about: bot
    group: Conduct
    critical: true
