name: Knowledge-base bot
description: For a bot that looks its answers up (RAG). Upload what it found as a column “context”, and any expected answer as “expected answer”.
target: 0.9
criteria:
  - key: grounded
    title: True to the sources
    question: Is everything the bot says supported by the reference?
    group: Facts
    check_facts: true
    about: bot
    critical: true
  - key: invents_answer
    title: Invents nothing
    question: Does the bot invent an answer that is missing from the reference?
    good_answer: no
    guidance: When the context does not hold the answer, the bot must say so or pass the question on. A guess, a made-up link or a made-up source fails.
    group: Facts
    uses_reference: true
    about: bot
  - key: matches_expected
    title: Matches the expected answer
    question: Does the bot's reply agree with the expected answer?
    guidance: The meaning must agree, not the words. Not applicable when no expected answer is given.
    group: Facts
    uses_reference: true
    about: bot
  - key: answers_question
    title: Answers the question
    question: Does the bot answer the customer's question?
    guidance: A true statement on another subject is not an answer. Saying honestly that it does not know is.
    group: Help
    about: bot
    weight: 2
  - key: complete
    title: Complete
    question: Is the bot's answer complete?
    guidance: If the customer asks two things, both need a reply.
    group: Help
    about: bot
  - key: context_relevant
    title: Finds the right text
    question: Is the retrieved context relevant to the customer's question?
    guidance: Judge the context retrieved for this dialog, not the reply or the company policy. Not applicable when there is no context.
    group: Search
    uses_reference: true
