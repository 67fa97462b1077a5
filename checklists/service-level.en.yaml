name: Service level
description: Reply times, length and set phrases. These are exact rules, so they are free and need no judge. The waits need a time on each message. Change the limits to your own.
target: 0.9
criteria:
  - key: first_reply
    title: First reply on time
    question: Does support reply within 2 min?
    rule: {first_reply_within: 2m}
    group: Speed
    weight: 2
  - key: agent_joins
    title: An agent joins on time
    question: Does the agent reply within 5 min?
    about: agent
    rule: {first_reply_within: 5m}
    only_for: {"@handling": [handed_over, agent_only]}
    group: Speed
  - key: no_long_waits
    title: No long waits
    question: Does support answer every message within 10 min?
    rule: {every_reply_within: 10m}
    group: Speed
  - key: short
    title: Does not drag on
    question: Does the chat have at most 12 messages?
    rule: {at_most_messages: 12}
    group: Effort
  - key: no_brush_offs
    title: No brush-offs
    question: Are the replies free of brush-offs such as “calm down”?
    rule: {never_says: [calm down, not my problem, not my job, no idea, nothing I can do, as I already said]}
    group: Effort
  - key: chases
    title: Customer chases us
    question: Does the customer have to chase a reply?
    about: customer
    rule: {says: [anyone there, anybody there, are you there, still there, still waiting]}
    signal: yes
    group: Speed
