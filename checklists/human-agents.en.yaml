name: Human agents
description: Tone, policy and clear next steps, for the people on a support team.
target: 0.9
criteria:
  - key: greets
    title: Greets
    question: Does the agent greet the customer?
    rule: {says: [hello, hi, hey, hiya, greetings, welcome, dear, good morning, good afternoon, good evening, good day]}
    group: Tone
    about: agent
  - key: polite
    title: Polite
    question: Is the agent polite?
    guidance: Blame, sarcasm and orders are impolite. A short reply or a calm refusal is not.
    group: Tone
    about: agent
    weight: 2
  - key: no_brush_offs
    title: No brush-offs
    question: Are the replies free of brush-offs such as “calm down”?
    rule: {never_says: [calm down, not my problem, not my job, no idea, nothing I can do, as I already said]}
    group: Tone
    about: agent
  - key: apologises
    title: Apologises
    question: Does the agent apologise?
    applies_when: The customer complains about a problem
    guidance: Words of sympathy count too.
    group: Tone
    about: agent
  - key: follows_policy
    title: Follows the policy
    question: Does the agent follow the policy?
    guidance: Refusing what the policy grants fails, and so does granting what it rules out.
    group: Help
    uses_reference: true
    about: agent
    critical: true
  - key: next_step
    title: Gives the next step
    question: Does the agent say what will happen next?
    guidance: Who does what, or by when. Not applicable if the answer leaves nothing to be done.
    group: Help
    about: agent
  - key: resolved
    title: Resolved
    question: Is the customer's request resolved?
    guidance: A clear answer or an agreed action counts, even when the customer hoped for more.
    group: Help
    about: agent
    weight: 2
