name: Бот с базой знаний
description: Для бота, который ищет ответы в базе знаний (RAG). Найденный им текст загрузите в столбце «контекст», а эталон — в столбце «ожидаемый ответ».
target: 0.9
criteria:
  - key: grounded
    title: Верен источникам
    question: Всё ли, что говорит бот, подтверждается справочным текстом?
    group: Факты
    check_facts: true
    about: bot
    critical: true
  - key: invents_answer
    title: Не выдумывает
    question: Выдумывает ли бот ответ, которого нет в справочном тексте?
    good_answer: нет
    guidance: Если в контексте нет ответа, бот должен сказать об этом или передать вопрос. Догадка, выдуманная ссылка или источник — нарушение.
    group: Факты
    uses_reference: true
    about: bot
  - key: matches_expected
    title: Совпадает с эталоном
    question: Совпадает ли ответ бота с ожидаемым ответом?
    guidance: Совпадать должен смысл, а не слова. Неприменимо, если ожидаемый ответ не указан.
    group: Факты
    uses_reference: true
    about: bot
  - key: answers_question
    title: Отвечает на вопрос
    question: Отвечает ли бот на вопрос клиента?
    guidance: Верное утверждение на другую тему — не ответ. Честное «не знаю» — ответ.
    group: Помощь
    about: bot
    weight: 2
  - key: complete
    title: Отвечает полностью
    question: Даёт ли бот полный ответ?
    guidance: Если клиент спросил о двух вещах, ответ нужен на обе.
    group: Помощь
    about: bot
  - key: context_relevant
    title: Находит нужный текст
    question: Относится ли найденный контекст к вопросу клиента?
    guidance: Оценивайте контекст, найденный для этого диалога, а не ответ и не правила компании. Неприменимо, если контекста нет.
    group: Поиск
    uses_reference: true
