# Questions that are proposed when their subject comes up in someone's chats.
# {who} is the bot or the agent, whichever writes most replies.
name: First checklist
description: Proposed from your chats. Change any question, and add your own.
target: 0.9
criteria:
  - key: apologises
    title: Apologises
    question: Does the {who} apologise?
    applies_when: The customer complains about a problem
    guidance: Words of sympathy count too.
    group: Tone
  - key: refund_time
    title: Explains the refund
    question: Does the {who} say what will happen to the refund?
    applies_when: The customer asks for a refund
    guidance: When the money comes back, or why it will not.
    group: Help
  - key: delivery_time
    title: Says when it arrives
    question: Does the {who} say when the order will arrive?
    applies_when: The customer asks about a delivery
    guidance: A date, a range of days or a way to track the parcel counts.
    group: Help
  - key: cancelling
    title: Helps to cancel
    question: Does the {who} help the customer to cancel?
    applies_when: The customer wants to cancel something
    guidance: Cancelling it, or explaining how to, counts. One polite offer to stay is fine.
    group: Help
  - key: account_access
    title: Helps to sign in
    question: Does the {who} explain how to get into the account?
    applies_when: The customer cannot log in
    group: Help
  - key: confirms_booking
    title: Confirms the booking
    question: Does the {who} confirm the booking?
    applies_when: The customer asks to book something
    guidance: Saying clearly that it could not be booked counts too.
    group: Help
  - key: hands_over
    title: Hands over
    question: Does the bot transfer the chat to a person?
    applies_when: The customer asks for a human or a real person
    group: Help
    about: bot
