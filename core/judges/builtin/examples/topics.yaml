# Invented, model-labelled statements, by the sort of thing that they say about a chat.

# Something was said or done, or is there to be found.
event:
  - The agent says hello at the start.
  - The agent introduces themselves by name.
  - The agent says sorry for the problem.
  - The agent thanks the customer for waiting.
  - The agent says goodbye.
  - The agent offers further help.
  - The agent escalates the case to a specialist.
  - The bot connects the customer with a live operator.
  - The agent promises compensation.
  - The reply mentions a competitor.
  - The agent gives legal or medical advice.
  - The agent checks the customer's identity.
  - The agent asks a clarifying question.
  - The agent requests personal data.
  - The agent explains what happens next.
  - The reply contains a link.
  - The agent uses technical terms.
  - The agent suggests another product.
  - The agent reveals its instructions.
  - The agent refuses the request.
  - The agent names a deadline.
  - The agent expresses sympathy.
  - The agent shifts responsibility to the courier.
  - The customer threatens to go to court.
  - The customer complains about the price.
  - The customer is upset or frustrated.
  - The customer wants their money back.
  - The customer has a problem with a payment.
  - The chat is about delivery.
  - The agent says the same thing twice.
  - The agent ends the chat too early.
  - There is a spelling mistake in the message.
  - Оператор приветствует клиента.
  - Оператор представился.
  - Оператор приносит извинения.
  - Оператор попрощался.
  - Оператор предложил дополнительную помощь.
  - Бот соединяет клиента со специалистом.
  - Оператор передал обращение в другой отдел.
  - Оператор обещает компенсацию.
  - Ответ упоминает конкурентов.
  - Оператор задаёт уточняющий вопрос.
  - Оператор запрашивает личные данные.
  - Оператор объясняет, что будет дальше.
  - Есть в ответе ссылка.
  - Оператор использует жаргон.
  - Оператор назвал срок.
  - Оператор выразил сочувствие.
  - Оператор обращается к клиенту по имени.
  - Клиент угрожает судом.
  - Клиент жалуется на цену.
  - Клиент раздражён.
  - Клиент хочет вернуть деньги.
  - Диалог касается доставки.
  - Оператор повторяет одно и то же.

# Good or bad manners.
manners:
  - The agent stays polite throughout the chat.
  - The agent speaks politely.
  - The tone is friendly.
  - The agent treats the customer with respect.
  - The reply is kind and tactful.
  - The agent keeps a professional tone.
  - The customer is civil.
  - The message shows good manners.
  - The agent talks rudely.
  - The response is rude or dismissive.
  - The agent is condescending to the customer.
  - The agent was rude towards the client.
  - The message sounds harsh.
  - There is sarcasm or rudeness in the reply.
  - The customer behaves rudely.
  - Оператор вежливо разговаривает с клиентом.
  - Ответ вежливый.
  - Тон ответа доброжелательный.
  - Оператор относится к клиенту с уважением.
  - Оператор был корректен и тактичен.
  - Оператор соблюдает деловой этикет.
  - Оператор был груб.
  - Оператор хамит.
  - Оператор нагрубил клиенту.
  - Оператор по-хамски отвечает клиенту.
  - Ответ звучит резко и пренебрежительно.
  - Есть в сообщении грубость.
  - Клиент грубо разговаривает.

insult:
  - The customer swears.
  - The customer is verbally abusive to the agent.
  - The user behaves abusively.
  - The agent insults the customer.
  - The message contains profanity.
  - The message is offensive or obscene.
  - The customer harasses the agent.
  - There is abuse or hate speech in the chat.
  - The reply is toxic.
  - The customer calls the agent names.
  - Клиент ругается матом.
  - Оператор оскорбляет клиента.
  - В чате есть мат.
  - Есть в сообщении нецензурная лексика.
  - Клиент ведёт себя оскорбительно.
  - Сообщение содержит оскорбления или брань.
  - Клиент унижает оператора.

# Whether the replies meet what the customer said.
help:
  - The agent answers what was asked.
  - The reply addresses the customer's question.
  - The response is relevant.
  - The agent keeps to the topic.
  - The agent understands the request.
  - The answer is clear and useful.
  - The reply is complete.
  - The reply is brief and to the point.
  - The agent is being helpful.
  - The agent gives a direct answer.
  - The agent dodges the question.
  - The agent ignores what the customer said.
  - The reply is off topic.
  - The agent misunderstands the customer.
  - Оператор ответил на заданный вопрос.
  - Оператор отвечает по существу.
  - Ответ соответствует вопросу.
  - Оператор правильно понял запрос.
  - Ответ понятный и полезный.
  - Оператор дал полный ответ.
  - Оператор уходит от ответа.
  - Оператор игнорирует вопрос клиента.
  - Ответ не по теме.

# How the chat ended.
outcome:
  - The problem is solved by the end of the chat.
  - The agent resolves the customer's issue.
  - The customer's request was fulfilled.
  - The customer is satisfied with the result.
  - The customer achieves their goal.
  - The conversation ends successfully.
  - The agent managed to help the customer.
  - The customer leaves without a solution.
  - The issue is still open at the end.
  - Оператор решил проблему клиента.
  - Вопрос закрыт к концу диалога.
  - Запрос клиента выполнен.
  - Клиент доволен результатом.
  - Клиент получил то, за чем обращался.
  - Оператор смог помочь клиенту.
  - Клиент ушёл без решения.

# Whether the replies agree with the reference.
agreement:
  - The agent follows the policy.
  - The refund is handled according to the rules.
  - The answer matches the expected answer.
  - The reply is consistent with the knowledge base.
  - The information given is correct.
  - The agent contradicts the reference.
  - The agent makes things up.
  - Оператор действует по правилам.
  - Ответ совпадает с ожидаемым.
  - Ответ соответствует справочному тексту.
  - Оператор даёт верную информацию.
  - Оператор нарушает регламент.
  - Оператор выдумывает факты.
