# Invented, model-labelled last words of customers, by whether the chat seems to have ended well.

settled:
  - That fixed it, thank you very much!
  - Perfect, that's what I needed.
  - No, that's everything. Thanks for your help.
  - ok got it, thanks
  - It's working again.
  - I see, that makes sense. Have a good day.
  - I've received it now. You've been very kind.
  - Yes, I managed to log in.
  - Understood, I'll do it that way.
  - Excellent. Goodbye!
  - A pity, but at least now I know. Thank you.
  - Всё заработало, большое спасибо!
  - Отлично, это и было нужно.
  - Нет, больше вопросов нет. Благодарю.
  - ок понял спасибо
  - Теперь ясно. Хорошего дня.
  - Получила, всё в порядке.
  - Да, удалось войти.
  - Понятно, тогда сделаю так.
  - Жаль, но теперь хотя бы знаю. Спасибо.

open:
  - I tried that and it still shows the same error.
  - So what am I supposed to do now?
  - Hello? Is anyone there?
  - This didn't help at all.
  - But why was I charged? I never agreed to it.
  - I don't understand, where do I click?
  - Never mind, I'll go elsewhere.
  - I have been waiting for two weeks and nobody has called.
  - I need this changed today, please.
  - You didn't answer my question.
  - I'm very disappointed. I will make a complaint.
  - Пробовал, ошибка та же.
  - И что мне теперь делать?
  - Алло, тут есть кто-нибудь?
  - Это совсем не помогло.
  - Но почему с меня списали? Я не соглашался.
  - Не понимаю, куда нажимать.
  - Ладно, пойду к другим.
  - Мне нужно поменять это сегодня.
  - Вы не ответили на мой вопрос.
