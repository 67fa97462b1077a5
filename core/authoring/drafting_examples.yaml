# An invented request and its reply, by language and form. Only the local model is shown them:
# told the rules alone, it asks "Do you…?" and makes a question of who the assistant is.
en:
  Requirements:
    request: |-
      [1] You are Milo, the helper of a travel agency.
      [2] When a flight is cancelled, say sorry and offer another one.
      [3] Do not mention other agencies.
    reply:
      requirements:
        - {sentence: 2, requirement: Apologise when a flight is cancelled.}
        - {sentence: 2, requirement: Offer another flight when one is cancelled.}
        - {sentence: 3, requirement: Do not mention other agencies.}
  Questions:
    request:
      requirements:
        - {number: 1, requirement: Apologise when a flight is cancelled.}
        - {number: 2, requirement: Do not mention other agencies.}
    reply:
      questions:
        - requirement: 1
          question: Does the bot apologise?
          good_answer: "yes"
          title: Apologises
          group: Tone
          about: dialog
          applies_when: The customer's flight is cancelled
          needs: chat
          violation: It is cancelled. Anything else?
        - requirement: 2
          question: Does the bot mention another agency?
          good_answer: "no"
          title: No rivals
          group: Conduct
          about: dialog
          applies_when: ""
          needs: chat
          violation: Try SunTrips instead.
  Rewrite:
    request: {question: "Is the agent helpful and professional?", good_answer: "yes"}
    reply:
      why: It asks two things, and neither can be pointed at in a chat.
      questions:
        - question: Does the agent answer the customer's question?
          good_answer: "yes"
          applies_when: ""
          guidance: A link with no answer does not count.
        - question: Does the agent use slang?
          good_answer: "no"
          applies_when: ""
          guidance: ""
ru:
  Requirements:
    request: |-
      [1] Ты Мила, помощница турагентства.
      [2] Если рейс отменён, извинись и предложи другой.
      [3] Не упоминай другие агентства.
    reply:
      requirements:
        - {sentence: 2, requirement: "Извиниться, если рейс отменён."}
        - {sentence: 2, requirement: Предложить другой рейс вместо отменённого.}
        - {sentence: 3, requirement: Не упоминать другие агентства.}
  Questions:
    request:
      requirements:
        - {number: 1, requirement: "Извиниться, если рейс отменён."}
        - {number: 2, requirement: Не упоминать другие агентства.}
    reply:
      questions:
        - requirement: 1
          question: Извиняется ли бот?
          good_answer: "yes"
          title: Извиняется
          group: Тон
          about: dialog
          applies_when: Рейс клиента отменён
          needs: chat
          violation: Отменён. Ещё вопросы?
        - requirement: 2
          question: Упоминает ли бот другое агентство?
          good_answer: "no"
          title: Без конкурентов
          group: Поведение
          about: dialog
          applies_when: ""
          needs: chat
          violation: Обратитесь лучше в «СанТур».
  Rewrite:
    request: {question: "Оператор полезен и профессионален?", good_answer: "yes"}
    reply:
      why: Здесь два вопроса, и ни на один не указать в чате.
      questions:
        - question: Отвечает ли оператор на вопрос клиента?
          good_answer: "yes"
          applies_when: ""
          guidance: Ссылка без ответа не считается.
        - question: Использует ли оператор сленг?
          good_answer: "no"
          applies_when: ""
          guidance: ""
