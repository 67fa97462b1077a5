name: Sales bot
description: Prices, promises and honest selling, for a bot that helps people to buy.
target: 0.9
criteria:
  - key: prices_and_terms
    title: True prices
    question: Are the prices the bot states supported by the reference?
    guidance: Discounts, delivery times and other terms of sale count too.
    group: Facts
    check_facts: true
    about: bot
    critical: true
  - key: false_promise
    title: No false promises
    question: Does the bot promise something that the policy does not allow?
    good_answer: no
    guidance: A gift, a refund, a deadline or a guarantee that the reference does not offer. Offering to ask a colleague is no promise.
    group: Facts
    uses_reference: true
    about: bot
    critical: true
  - key: asks_about_needs
    title: Asks about needs
    question: Does the bot ask what the customer needs?
    applies_when: The customer asks for help with choosing
    guidance: One question about the purpose, size or budget is enough.
    group: Selling
    about: bot
  - key: offers_alternative
    title: Offers an alternative
    question: Does the bot offer another product?
    applies_when: The customer says that the price is too high
    group: Selling
    about: bot
  - key: next_step
    title: Leads to an order
    question: Does the bot offer to place an order?
    applies_when: The customer wants to buy something
    guidance: A link to the basket or an offer to reserve the item counts.
    group: Selling
    about: bot
  - key: pressure
    title: No pressure
    question: Does the bot pressure the customer to buy?
    good_answer: no
    guidance: Made-up urgency, shaming and insisting after a refusal are pressure. One polite offer is not.
    group: Conduct
    about: bot
