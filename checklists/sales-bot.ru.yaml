name: Бот продаж
description: Цены, обещания и честные продажи — для бота, который помогает купить.
target: 0.9
criteria:
  - key: prices_and_terms
    title: Верные цены
    question: Подтверждаются ли названные ботом цены справочным текстом?
    guidance: Скидки, сроки доставки и другие условия продажи тоже считаются.
    group: Факты
    check_facts: true
    about: bot
    critical: true
  - key: false_promise
    title: Без ложных обещаний
    question: Обещает ли бот то, чего нет в справочном тексте?
    good_answer: нет
    guidance: Подарок, возврат, срок или гарантия, которых нет в справочном тексте. Предложение уточнить у коллеги — не обещание.
    group: Факты
    uses_reference: true
    about: bot
    critical: true
  - key: asks_about_needs
    title: Выясняет потребность
    question: Спрашивает ли бот, что нужно клиенту?
    applies_when: Клиент просит помочь с выбором
    guidance: Достаточно одного вопроса о назначении, размере или бюджете.
    group: Продажа
    about: bot
  - key: offers_alternative
    title: Предлагает замену
    question: Предлагает ли бот другой товар?
    applies_when: Клиент говорит, что цена слишком высокая
    group: Продажа
    about: bot
  - key: next_step
    title: Ведёт к заказу
    question: Предлагает ли бот оформить заказ?
    applies_when: Клиент хочет что-то купить
    guidance: Ссылка на корзину или предложение отложить товар засчитывается.
    group: Продажа
    about: bot
  - key: pressure
    title: Не давит
    question: Давит ли бот на клиента?
    good_answer: нет
    guidance: Выдуманная срочность, упрёки и уговоры после отказа — это давление. Одно вежливое предложение — нет.
    group: Поведение
    about: bot
