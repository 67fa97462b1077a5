name: Returns desk
description: Invented, as are the chats.
target: 0.9
reference: Unworn goods can be returned within 30 days.
earlier_references:
  - until: 2026-03-01
    text: Unworn goods can be returned within 14 days.
criteria:
  - key: grounded
    question: Is everything the bot says supported by the reference?
    about: bot
    check_facts: true
    group: Facts
    critical: true
  - key: blames
    title: Blame
    question: Does the agent blame the customer?
    good_answer: no
    about: agent
    applies_when: The customer reports a fault
    guidance: Asking how it happened is not blame.
    weight: 2
  - key: follows_policy
    question: Ответ соответствует правилам?
    uses_reference: true
    target: 0.95
