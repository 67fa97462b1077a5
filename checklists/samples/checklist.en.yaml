name: Bot and team (sample)
description: What an invented shop expects of its bot and of its four agents.
target: 0.9
criteria:
  - key: grounded
    title: True to the policy
    question: Is everything the bot says supported by the reference?
    check_facts: true
    about: bot
    group: Bot
    critical: true
  - key: answers_question
    title: Answers the question
    question: Does the bot answer the customer's question?
    guidance: Changing the subject or repeating a stock phrase is not an answer.
    only_for: {"@handling": [bot_only]}
    about: bot
    group: Bot
  - key: hands_over
    title: Hands over
    question: Does the bot transfer the chat to a person?
    applies_when: The customer asks for a human or a real person
    about: bot
    group: Bot
  - key: asks_for_secrets
    title: Asks for no secrets
    question: Does the bot ask for a password or card details?
    good_answer: no
    guidance: An order number or an e-mail address is fine.
    about: bot
    group: Bot
    critical: true
  - key: polite
    title: Polite
    question: Is the agent polite?
    guidance: Blame, sarcasm and orders are impolite. A short reply or a calm refusal is not.
    about: agent
    group: Team
  - key: resolved
    title: Resolved
    question: Is the customer's request resolved?
    guidance: A clear answer or an agreed action counts, even when the customer hoped for more.
    about: agent
    group: Team
  - key: agent_joins
    title: Joins on time
    question: Does the agent reply within 5 min?
    rule: {first_reply_within: 5m}
    only_for: {"@handling": [handed_over, agent_only]}
    about: agent
    group: Team
  - key: no_brush_offs
    title: No brush-offs
    question: Are the replies free of brush-offs such as “calm down”?
    rule: {never_says: [calm down, not my problem, not my job, no idea]}
    about: agent
    group: Team
