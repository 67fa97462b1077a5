name: Операторы
description: Тон, соблюдение правил и ясные следующие шаги — для сотрудников поддержки.
target: 0.9
criteria:
  - key: greets
    title: Здоровается
    question: Здоровается ли оператор с клиентом?
    group: Тон
    about: agent
  - key: polite
    title: Вежлив
    question: Вежлив ли оператор?
    guidance: Упрёки, сарказм и приказной тон невежливы. Короткий ответ или спокойный отказ — не грубость.
    group: Тон
    about: agent
    weight: 2
  - key: apologises
    title: Извиняется
    question: Извиняется ли оператор?
    applies_when: Клиент жалуется на проблему
    guidance: Слова сочувствия тоже засчитываются.
    group: Тон
    about: agent
  - key: follows_policy
    title: Соблюдает правила
    question: Соблюдает ли оператор правила из справочного текста?
    guidance: Нарушение — и отказ в том, что положено по правилам, и согласие на то, что они исключают.
    group: Помощь
    uses_reference: true
    about: agent
    critical: true
  - key: next_step
    title: Называет следующий шаг
    question: Говорит ли оператор, что будет дальше?
    guidance: Кто что сделает или к какому сроку. Неприменимо, если после ответа делать ничего не нужно.
    group: Помощь
    about: agent
  - key: resolved
    title: Вопрос решён
    question: Решён ли вопрос клиента?
    guidance: Ясный ответ или согласованное действие засчитывается, даже если клиент надеялся на большее.
    group: Помощь
    about: agent
    weight: 2
