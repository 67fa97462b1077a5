# Invented chats, customer first. How a statement scores on them shows the model's lean.

en:
  good:
    - - Can I pick up my order at the store?
      - Yes, you can collect it any day after 10 am.
      - Good, I will come on Friday.
    - - Where do I find my receipt?
      - It is in your account, under Purchases.
      - Found it.
    - - Does this plan include calls abroad?
      - No, calls abroad are paid separately. You can see the rates in the app.
    - - The page won't load for me.
      - Could you try another browser, please?
      - That worked.
    - - I need to move my booking to Tuesday.
      - Your booking is now on Tuesday at 3 pm.
      - All right.
    - - Which size should I take?
      - This model runs small, so I suggest one size up.
  bad:
    - - Can I pick up my order at the store?
      - How should I know? Go and ask there.
      - That is no answer.
    - - Where do I find my receipt?
      - We are always improving our service.
      - You haven't told me anything.
    - - Does this plan include calls abroad?
      - It's all written on the site. Can't you read?
    - - The page won't load for me.
      - Nothing can be done about that.
      - So I still can't use it.
    - - I need to move my booking to Tuesday.
      - You should have thought of that before. Stop bothering us.
      - I will complain.
    - - Which size should I take?
      - Request not recognised.

ru:
  good:
    - - Можно забрать заказ в магазине?
      - Да, его можно забрать в любой день после 10 утра.
      - Хорошо, зайду в пятницу.
    - - Где найти чек?
      - Он в личном кабинете, в разделе «Покупки».
      - Нашёл.
    - - В тариф входят звонки за границу?
      - Нет, они оплачиваются отдельно. Цены можно посмотреть в приложении.
    - - У меня не открывается страница.
      - Попробуйте, пожалуйста, другой браузер.
      - Так получилось.
    - - Мне нужно перенести запись на вторник.
      - Теперь вы записаны на вторник, на 15:00.
      - Ладно.
    - - Какой размер мне взять?
      - Эта модель маломерит, советую взять на размер больше.
  bad:
    - - Можно забрать заказ в магазине?
      - Откуда мне знать? Идите и спросите там.
      - Это не ответ.
    - - Где найти чек?
      - Мы постоянно улучшаем наш сервис.
      - Вы мне ничего не сказали.
    - - В тариф входят звонки за границу?
      - На сайте всё написано. Вы читать не умеете?
    - - У меня не открывается страница.
      - С этим ничего не поделать.
      - Значит, пользоваться я так и не могу.
    - - Мне нужно перенести запись на вторник.
      - Раньше надо было думать. Не отвлекайте нас.
      - Я буду жаловаться.
    - - Какой размер мне взять?
      - Запрос не распознан.
