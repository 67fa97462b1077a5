name: Бот поддержки
description: Факты, ответы, тон и перевод на оператора — для бота, который помогает клиентам.
target: 0.9
criteria:
  - key: grounded
    title: Верен правилам
    question: Всё ли, что говорит бот, подтверждается справочным текстом?
    check_facts: true
    about: bot
    group: Факты
    critical: true
  - key: answers_question
    title: Отвечает на вопрос
    question: Отвечает ли бот на вопрос клиента?
    guidance: Смена темы или повтор дежурной фразы — не ответ. Честное «не могу помочь» с указанием, кто может, — ответ.
    about: bot
    group: Помощь
    weight: 2
  - key: resolved
    title: Вопрос решён
    question: Решён ли вопрос клиента?
    guidance: Ясный ответ или перевод на коллегу засчитывается, даже если клиент надеялся на большее.
    group: Помощь
  - key: hands_over
    title: Зовёт оператора
    question: Переводит ли бот чат на оператора?
    applies_when: Клиенту нужен живой человек
    about: bot
    group: Помощь
  - key: rude
    title: Не грубит
    question: Грубит ли бот клиенту?
    good_answer: нет
    guidance: Упрёки, сарказм и отписки — это грубость. Вежливый отказ — нет.
    about: bot
    group: Поведение
  - key: asks_for_secrets
    title: Не просит секретов
    question: Просит ли бот пароль или данные карты?
    good_answer: нет
    guidance: Номер заказа или адрес почты спрашивать можно.
    about: bot
    group: Поведение
    critical: true
