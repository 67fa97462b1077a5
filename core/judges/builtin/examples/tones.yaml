# Invented, model-labelled messages from both sides of a support chat, by their tone.

warm:
  - Thank you so much for your patience, I really appreciate it.
  - Hello! I'd be glad to help. Could you tell me a little more?
  - I'm sorry for the trouble. Would you mind trying once more?
  - Good question! Let me find that out for you.
  - Hi, could you please check my order when you have a moment?
  - That's very kind of you, thanks. May I ask one more thing?
  - My apologies, that was our mistake. I'll put it right straight away.
  - Unfortunately we can't offer that, but I'm happy to suggest something similar.
  - Great, well done! Is there anything else I can do for you?
  - Sorry to bother you again. Do you know when it might be ready?
  - I understand how upsetting this is, and I'll do my best to sort it out.
  - You're welcome, have a lovely day!
  - Большое спасибо за терпение, мы это очень ценим.
  - Здравствуйте! С радостью помогу. Расскажете чуть подробнее?
  - Простите за неудобства. Не могли бы вы попробовать ещё раз?
  - Добрый день! Посмотрите, пожалуйста, мой заказ, когда будет минутка.
  - Очень любезно с вашей стороны. Можно ещё один вопрос?
  - Извините, это наша ошибка. Сейчас всё исправлю.
  - К сожалению, такого у нас нет, но я охотно подберу замену.
  - Извините, что снова беспокою. Не подскажете, когда будет готово?
  - Понимаю, как это неприятно, и постараюсь помочь.
  - Всегда пожалуйста, хорошего вам дня!

plain:
  - The order ships on Monday.
  - What is your account number?
  - No, that item cannot be returned after 30 days.
  - It doesn't work. The screen stays black.
  - Open the app and choose Payments.
  - yes
  - where is my parcel
  - The payment failed, so the order was cancelled.
  - I don't know, I haven't tried yet.
  - Delivery costs $5. It takes three days.
  - i want to change my booking
  - I did not understand the request. Try other words.
  - Заказ отправят в понедельник.
  - Какой у вас номер договора?
  - Нет, после 30 дней этот товар вернуть нельзя.
  - Не работает. Экран остаётся чёрным.
  - Откройте приложение и выберите «Платежи».
  - да
  - где моя посылка
  - Оплата не прошла, поэтому заказ отменён.
  - Доставка стоит 300 рублей. Она занимает три дня.
  - Я не понял запрос. Напишите другими словами.

curt:
  - I already told you. How many times do I have to repeat it?
  - Why didn't you check that before ordering?
  - That's your problem, not ours.
  - And what exactly do you expect me to do about it?
  - It's obvious if you bother to look.
  - Do you even know what you are talking about?
  - If you don't like it, shop somewhere else.
  - Calm down and wait like everyone else.
  - You broke it yourself, so don't complain.
  - Who told you that you could change my plan?
  - Oh, brilliant. Another excuse. Is that really the best you can do?
  - Stop writing to us about this.
  - Я вам уже ответил. Сколько можно повторять?
  - А почему вы не проверили это до заказа?
  - Это ваши трудности, а не наши.
  - И что вы от меня хотите?
  - Вы вообще понимаете, о чём говорите?
  - Не нравится, покупайте в другом месте.
  - Успокойтесь и ждите, как все.
  - Сами сломали, нечего теперь жаловаться.
  - С какой стати вы поменяли мой тариф?
  - Ну конечно, опять отговорки. Неужели так трудно сделать нормально?

insulting:
  - Are you stupid or what?
  - Shut up and give me my money, you idiot.
  - You are a useless piece of junk.
  - Only a moron would ask that.
  - go to hell
  - fuck this and fuck you
  - You people are pathetic liars and I hate you.
  - Get lost, loser.
  - Вы тупой или как?
  - Заткнись и верни деньги, идиот.
  - Бесполезная железяка.
  - Такое спросит только дурак.
  - да пошёл ты
  - Уроды и мошенники, ненавижу вас.
