# What helpdesks call things. A new helpdesk is usually a few more words here.
#
# Headings and values are compared in lower case with only their letters and digits left, so
# "Session ID", "sessionId" and "SESSION_ID" are one word. "№" and "#" count as "no".

# Shorthand for the patterns below.
parts:
  id: id|ids|no|number|num|key|uuid|guid|sid|ref|reference|code|identifier|ид|номер|идентификатор|код
  dialog: dialog|dialogue|conversation|conv|convo|chat|session|thread|ticket|case|conference|interaction|engagement|incident|room|issue|call|transcript|диалог|диалога|чат|чата|сессия|сессии|обращение|обращения|тикет|тикета|заявка|заявки|беседа|беседы|разговор|разговора|переписки|запроса|инцидент|инцидента
  message: message|msg|comment|part|conversationpart|event|utterance|post|tweet|reply|item|entry|activity|turn|line|сообщение|сообщения|сообщений|реплика|реплики|комментария|события
  author: author|sender|speaker|from|actor|participant|createdby|sentby|writtenby|who|party|originator|автор|автора|отправитель|отправителя|откого|от|кто|ктопишет|ктонаписал|ктоговорит|ктоотправил|говорящий|спикер|участник|участника|собеседник
  customer: customer|client|visitor|requester|contact|enduser|guest|lead|caller|buyer|клиент|клиента|посетитель|посетителя|покупатель|покупателя|заявитель|заявителя|абонент|абонента|контакт|гость
  user: user|human|пользователь|пользователя|юзер|юзера
  agent: assignee|assignedto|assigned|assignedagent|agent|operator|owner|responder|manager|admin|teammate|employee|staff|rep|support|handledby|оператор|оператора|ответственный|ответственного|исполнитель|исполнителя|сотрудник|сотрудника|менеджер|менеджера|агент|агента|специалист|специалиста|консультант|консультанта|поддержки
  bot: bot|chatbot|assistant|ai|model|llm|gpt|бот|бота|чатбот|чатбота|ассистент|ассистента|модели|ии|робота|нейросеть|нейросети
  name: name|fullname|displayname|nick|nickname|username|firstname|login|имя|фио|логин
  address: email|mail|phone|phonenumber|handle|screenname|телефон|почта|номертелефона
  type: type|role|kind|тип|роль|вид
  text: text|body|content|текст|содержание|содержимое
  time: timestamp|datetime|dateandtime|date|time|ts|at|on|day|дата|время|датаивремя|датавремя
  sent: created|creation|create|sent|send|published|posted|inserted|received|logged|request|отправки|создания|создано|создан|отправлено
  start: start|started|begin|opened|initiated|начало|начала|открытия|старта
  question: question|query|prompt|request|input|вопрос|вопроса|запрос|запроса
  answer: answer|response|reply|output|completion|ответ|ответа

# Regular expressions for each meaning, best first.
headings:
  dialog_id:
    - "(dialog|dialogue|conversation|conv|session|диалога|сессии){id}|{id}(диалога|сессии)"
    - "{dialog}{id}|{id}{dialog}|conversationname|{dialog}display{id}"
    - "{dialog}|sessionname"
    - "[a-z]+(conversation|session|chat|ticket|transcript)id|(complaint|[ei]nquiry){id}|{id}(жалобы|претензии)"
  any_id: [".+{id}|{id}.+"]
  pasted_heading: ["{dialog}|example|sample|test|scenario|переписка|пример|кейс|тест|сценарий|звонок"]
  hinted_footer: ["(customer)?(rating|score|satisfaction)|csat|nps|status|outcome|result|resolution|tags|topic|category|duration|оценка(клиента)?|статус|итог|результат|теги|тема|категория|длительность"]
  bare_id: ["id|ид|uuid|sid", "{id}|noпп|пп"]
  text:
    - "{message}?(plain{text}|{text}plain|bodytext|textbody|cleantext|fulltext|textcontent)"
    - "{message}{text}|{text}{message}|text|текст|(e?mail|letter){text}|{text}письма"
    - "{text}|message|msg|utterance|сообщение|реплика|фраза|messageparts|{text}{text}"
    - "{message}?(html{text}|{text}html)|html|chatmessage|chattext|transcripttext|phrase|said"
    - "comment|комментарий|parts|value|tweet|line|transcript|сообщения|textsrc|payload"
  role:
    - "{message}?({author}{type}|role|роль)|{type}{author}{message}?|side|сторона"
    - "({user}|person|member|source){type}|{type}{user}"
    - "{message}?direction|направление{message}?|floor|inout"
    - "{message}{type}|{type}{message}|{type}|event|typename|{message}?visibility|видимость{message}?|subtype"
  author:
    - "{message}?{author}{name}|{name}{author}{message}?"
    - "{message}?{author}{message}?"
    - "{message}?{author}{address}|{address}{author}"
  loose_author: ["{name}|{user}{name}?|{name}{user}|person|profilename"]
  author_id: ["{message}?{author}({user})?{id}|{id}{author}"]
  loose_author_id: ["({user}|person|member){id}|{id}{user}"]
  recipient: ["(to|recipient|receiver|кому|получатель)({id}|{name}|{address})?"]
  time:
    - "{message}{sent}?{time}{1,2}|{message}{sent}|{time}{sent}?{message}"
    - "{sent}?{time}{1,2}|{sent}|{time}{sent}|when|когда|({question}|{user}){time}|{time}{question}|askedat"
    - "(date|time)?(unixtime|unix|epoch)(time|stamp|timestamp)?|{sent}?{time}(ms|unix|epoch|iso|local)"
  started_at:
    - "{dialog}?{start}{time}{0,2}|{time}{start}{dialog}?|{start}{dialog}"
    - "{dialog}{sent}?{time}{1,2}|{dialog}{sent}|{time}{sent}?{dialog}"
  answer_time: ["({answer}|answered|responded|replied){time}|{time}{answer}"]
  question:
    - '({customer}|{user})?{question}({text}|{message})?\d*|{text}?{question}({customer}|{user})\d*|{text}{question}'
    - '({customer}|{user})({message}|{text}|says|said)\d*|({message}|{text}|фраза)({customer}|{user})\d*'
    - "inputs|instruction|q|querytext|inputmessages|utterance|inputvalue"
  loose_question: ['{text}|message|msg|сообщение|обращение|{message}{text}|{text}{message}|incoming{message}?', '({customer}|{user})\d*']
  answer:
    - '({bot}|{agent})?{answer}({text}|{message})?\d*|{text}?{answer}({bot}|{agent})\d*|{text}{answer}'
    - '({bot}|{agent})({message}|{text}|says|said)\d*|({message}|{text}|фраза)({bot}|{agent})\d*'
    - "outputs|a|outputvalue|fulfillmenttext|(actual|generated|final){answer}|outputmessages"
  loose_answer: ['({bot}|{agent})\d*']
  # Where nothing says who speaks, a column of sentences needs only to hint at its side.
  hinted_question: [".*({question}|inbound|incoming|received|asked|входящ|спро[сш]).*", "({customer}|{user}).+|.+({customer}|{user})|({message}|{text})in", ".*(message|сообщение)"]
  hinted_answer: [".*({answer}|outbound|outgoing|generated|исходящ).*", "({bot}|{agent}).+|.+({bot}|{agent})|({message}|{text})(out|sent)|sent({message}|{text})"]
  # What a list of chats says about each, and nobody said in it.
  hinted_remark: [".*(feedback|comment|note|review|summary|description|reason|survey|отзыв|коммент|заметк|примечан|описани|причин|итог|резюме).*"]
  # What several exchanges may be about.
  hinted_matter: ["(order|problem|booking|claim|request){id}|{id}(заказа|проблемы|брони)"]
  history: ["({dialog}|{message}|previous)?history|история({dialog}|{message})?"]
  answerer: ["(answered|replied|responded)by|responder{type}|ктоответил|ктоотвечал|ответил|авторответа"]
  transcript:
    - "(full)?{dialog}?(transcript|log|history){text}?|переписка|стенограмма|транскрипт|расшифровка|(история|лог|текст){dialog}|история"
    - "{dialog}{text}?|{dialog}?messages|сообщения|{text}"
  opening: ["descriptiontext", "description|описание"]
  prompt: ["system|systemprompt|systemmessage|systeminstruction|системныйпромпт"]
  from_customer: ["(is)?(inbound|incoming)|(is|from|isfrom|sentby|by|iscreatedby|senderis|authoris|это|от)({customer}|{user}){message}?|входящее|входящий|отклиента"]
  from_staff: ["(is)?(outbound|outgoing|out|fromme|echo|me|mine)|is{answer}|(is|from|isfrom|sentby|by|senderis|authoris|это){agent}{message}?|исходящее|исходящий|от{agent}"]
  from_bot: ["{author}?(is|from|isfrom|sentby|by)?{bot}{message}?|(is)?(automated|automatic)|отбота|этобот|ответбота|автоответ"]
  # Under these a yes or no says who speaks, where nothing else does.
  loose_from_customer: ["({customer}|{user})({message}|flag|turn|side|sent|wrote)?|({message}(от)?|написала?|пишет)({customer}|{user})|is{question}"]
  loose_from_staff: ["{agent}({message}|flag|turn|side|sent|wrote)?|({message}(от)?|написала?|пишет){agent}|{answer}{agent}?"]
  loose_from_bot: ["(is)?{bot}({answer}|flag|turn|side|sent|generated)|(is{author}|generatedby|{message}(от)?|написал|пишет){bot}"]
  private: ["{message}?(is)?(private|internal|note|hidden|whisper|system|service)(note|{message})?|(приватн|внутренн|скрыт|служебн|системн)[а-я]{2}(сообщение|комментарий|заметка)?|заметка", ".*(private|internal|whisper|заметк|скрыт|внутренн|приватн).*"]
  public: ["{message}?(is)?(public|published)(comment|reply)?|visibleto{customer}|публичн[а-я]{2}(комментарий|ответ)?|видн?[ое]н?клиенту", "(?!.*(not|non|invis|не)).*(public|visible|публичн).*"]
  position: ["{message}?(position|index|idx|sequence|seq|sequenceno|sequencenumber|ordinal|step)|turn|(turn|message|msg|line)(no|number|num|order)|порядок|шаг|(no|номер){message}|порядковыйномер"]
  message_id: ["{message}{id}|{id}{message}|statusid"]
  reply_to: ["(in)?(replyto|responseto|repliedto)({message}|status)?{id}?|parent{message}?{id}?|{id}?(в)?ответна{message}?{id}?|{id}родител[а-я]+"]
  parent: ["parent{message}?{id}?|{id}родител[а-я]+|родител[а-я]+"]
  previous_reply: ["previousresponse{id}"]
  current_message: ["(current|active)(node|leaf|message|leafmessage)?{id}|(current|active)(node|leaf)"]
  # False on a reply that was regenerated, or a question that was edited.
  kept_message: ["(is)?(active|current|selected|chosen|latest)({message}|version|branch)?|(активн|актуальн)(о|ое|ый|ая)"]
  # In Telegram it names the user.
  messenger_id: ["(tg|telegram)?chat{id}|{id}чата"]
  log_time: ["time|timestamp|ts|asctime|datetime"]
  trace_id: ["trace{id}"]
  parent_step: ["parent(observation|span|run){id}"]
  step_kind: ["(run|span|observation)?(type|kind)"]
  tags: [".*(tags?|labels?|intents?)|topics|categories|.*(т[еэ]ги?|метк[аи]|ярлыки?)({dialog})?|темы|категории"]
  customer: ["{customer}{name}?|{name}{customer}", "{customer}({id}|{address})|({id}|{address}){customer}"]
  loose_customer: ["{user}({name}|{id}|{address})?|({name}|{id}){user}|{address}|waid|(telegram|tg|vk|whatsapp)({user})?({id}|{name})"]
  # In a bot's log with times, and no column that is called the user's.
  hinted_user: ["{name}|ник|никнейм|uid|ip(address)?|{user}hash|(account|device|member|student|subscriber|patient)({id}|{name})?"]
  assignee: ['{dialog}?{agent}\d?{name}?|{name}{agent}']
  agent_id: ["{agent}({id}|{address})|({id}|{address}){agent}"]
  bot_name: ["{bot}({name}|{id})?|({name}|{id}){bot}"]
  context: ["(retrieved|retrieval|rag)?(context|contexts|documents|chunks|passages)|knowledge|контекст|справка|справочныйтекст|базазнаний"]
  expected_answer: ["(expected|reference|ideal|correct|gold|golden){answer}|groundtruth|expected|(ожидаемый|эталонный|правильный)ответ|эталон"]
  link: ["{dialog}?(link|url|permalink)|linkto{dialog}|ссылка(на(диалог|чат|тикет|обращение|заявку))?"]
  subject: ["subject|тема"]

# Values that say who speaks. "staff" is a bot or a person; "user" is settled by the other values.
speakers:
  customer: customer client visitor contact enduser lead guest requester caller buyer shopper consumer
    subscriber patient member клиент посетитель покупатель заказчик гость абонент контакт заявитель
    клиентка подписчик пациент passenger student tenant resident пассажир ученик студент жилец
  user: user human usr prompter usertobot пользователь юзер человек
  bot: bot chatbot agentbot assistant ai aiagent aiassistant gpt chatgpt model llm virtualagent
    virtualassistant automatedagent robot autoreply autoresponder copilot fin answerbot
    captainassistant aimessage apimessage bottouser бот чатбот робот ассистент помощник автоответчик автоответ ии
    нейросеть виртуальныйпомощник виртуальныйассистент модель
  agent: agent operator admin administrator support staff manager employee teammate team rep
    representative advisor adviser consultant specialist moderator supervisor humanagent liveagent
    supportagent supportteam customersupport customerservice csr helpdesk seller technician dispatcher receptionist
    оператор агент менеджер сотрудник специалист консультант поддержка техподдержка службаподдержки
    администратор модератор супервизор продавец саппорт диспетчер
  system: system sys note notes internal internalnote privatenote private whisper internalcomment
    privatecomment hidden event activity service systemmessage systemevent lineitem tool function
    developer toolcall toolresult functioncall functioncalloutput toolmessage observation trigger
    automation workflow notification agents система системное системный системноесообщение
    служебное служебноесообщение заметка внутренняязаметка внутреннийкомментарий скрытоесообщение
    скрытыйкомментарий приватныйкомментарий приватноесообщение внутреннеесообщение внутренний
    внутреннее скрытое скрытый приватный приватное примечание событие уведомление триггер
  incoming: in inbound incoming received входящее входящий входящие входящая вх входящеесообщение
    отклиента question вопрос request query запрос messagereceived fromuser
  staff: out outbound outgoing sent outboundapi outboundreply исходящее исходящий исходящие исходящая
    исх исходящеесообщение клиенту answer ответ response messagesent touser
  # Kinds of rows that are no loss when they have no text.
  bookkeeping: close closed open opened assignment assign snoozed action slot sessionstarted restart
    userfeaturization activeloop typing trace form filledform conversationupdate chatmemberjoin
    chatmemberleave закрытие назначение действие

# Beginnings of words that make any role or kind an internal note, as in "Agent note".
notes: note internal private whisper заметк скрыт внутренн приватн

# Words in a name that give its owner away, as in "Support Bot" or "Оператор Анна".
in_names:
  bot: bot chatbot assistant autoresponder gpt chatgpt бот чатбот робот ассистент помощник автоответчик
  customer: customer visitor client guest клиент посетитель гость
  agent: agent operator support manager helpdesk rep representative advisor adviser consultant
    оператор агент менеджер поддержка поддержки техподдержка специалист консультант сотрудник
    администратор продавец диспетчер
  # Only after "customer" or "client", and as a mailbox.
  service: service services care success help

# A file's only two speakers: the customer, and then who answers.
initials:
  agent: c/a c/s к/о к/м к/а к/с п/о
  bot: u/b u/a c/b q/a в/о п/б к/б 👤/🤖

# Kinds of step in a trace.
steps:
  model: generation llm chatmodel
  tool: tool retriever embedding reranker guardrail evaluator event parser prompt
  wrapper: chain span agent

# Users of a bot's log who are not one person.
nobody: 0 anonymous anon guest unknown default defaultuser user test аноним гость неизвестно

# Those who answer the user where nobody else does.
systems: system sys система

# An entry of a log with one of these is about a message, and is not one.
failures: error failed failure exception time timeout status id length tokens started ошибка время

sides: question answer вопрос ответ

greetings: hi hello hey good greetings здравствуйте здравствуй привет добрый доброе приветствую

flags:
  "yes": "true t yes y 1 x да д истина"
  "no": "false f no n 0 нет н ложь null none nan"

# What databases write for an empty cell. In a message these are text like any other.
nothing: ["null", "\\n", "none", "nan", "n/a", "#n/a", "#н/д", "nat", "-", "—", "–"]

# Objects that only hold other values: `data.text` is read as `text`.
containers: data attributes metadata meta message kwargs payload properties ticket chat conversation
  session thread info

totals: total totals grandtotal sum count итого всего итог общийитог

# A column of dates whose heading has one of these words does not say when the chat took place.
other_dates: birth birthday birthdate dob born due deadline expiry expires expiration renewal
  delivery order purchase payment signup registered registration export exported
  рождения срок дедлайн доставки заказа покупки оплаты регистрации выгрузки

# Words before a colon that begin a line of a message and are nobody's name.
not_speakers: address phone tel email mail note notes important ps warning tip error order subject
  date time name number total price step example link url status reason code comment question answer
  from to cc re update details amount model tracking http https private event activity id
  channel rating topic tags category csat source канал оценка категория теги источник
  delivery size colour color product item option plan password login website hours cost summary
  адрес телефон тел почта важно примечание внимание ошибка заказ тема дата время имя номер итого
  цена шаг пример ссылка статус причина код комментарий вопрос ответ сумма фио город индекс модель
  доставка размер цвет товар вариант тариф пароль логин сайт стоимость срок инн событие

# Lines of a transcript that nobody said. A group named `staff` catches an agent's name.
banners:
  - "Agent (?P<staff>[^\\W\\d][\\w. '-]{1,40})"
  - "Chat Transferred From .+ To (?P<staff>.+)"
  - "Chat (Started|Ended|Origin):.*"
  - "(\\*{3}|-{3}|={3}) ?\\w.*(\\*{3}|-{3}|={3})"

# Keys of JSON objects, best first.
keys:
  text: text plainbody bodytext content body message msg value parts messageparts utterance
    htmlbody html data kwargs payload
  question: messages queryinput originalutterance question query querytext input inputs prompt usermessage userinput
    request args kwargs transcript
  answer: choices candidates responsemessages fulfillmenttext fulfillmentmessages queryresult answer
    output outputs outputtext response completion reply result generations messages
  speaker: role from author sender speaker authorid senderid fromid userid user sendertype authortype
    actortype createdby incoming inbound direction floor type event name who роль автор отправитель
  wrappers: dialogs dialogues chats tickets sessions traces records rows items results result data list
    examples
  owner: personalinformation account
  people: users agents participants members operators admins contacts authors

# Helpdesks whose words mislead, known by headings that no other export has together.
products:
  - name: Chatwoot
    has: [messagetype, private]
    values:
      messagetype: {"0": incoming, "1": staff, "2": system, "3": bot, template: bot}
      sendertype: {user: agent}
  - name: Copilot Studio
    has: [chattranscript, sessionoutcome]
    speakers: {agent: bot}
    cuts_replies_at: 512
  - name: Bot Framework
    has: [fromrole, fromid, type]
    values:
      fromrole: {"0": bot, "1": customer}
  - name: Rasa
    has: [senderid, event]
    columns: {senderid: dialog_id}
  - name: Rasa tracker store
    has: [senderid, typename]
    columns: {senderid: dialog_id}
  - name: Telegram
    has: [fromid, dateunixtime]
    columns: {name: customer, personalinformationuserid: agent_id, replytomessageid: ignore, actor: ignore, actorid: ignore}
  - name: Help Scout
    has: [createdbytype]
    values:
      createdbytype: {user: agent}
  - name: tawk.to
    has: [sendert, msg]
    columns: {sendert: role, sendern: author}
    values:
      sendert: {v: customer, a: agent, s: system}
  - name: Bitrix24
    has: [senderid, chatid, senderconnector]
    columns: {senderconnector: from_customer}
    values:
      senderid: {"0": system}
  - name: LibreChat
    has: [iscreatedbyuser, parentmessageid]
    columns: {sender: ignore}
  - name: Outlook
    has: [fromname, fromtype, totype]
    columns: {fromname: author, fromtype: ignore, totype: ignore, toname: recipient}
  - name: Outlook in Russian
    has: [отимя, оттип, комутип]
    columns: {отимя: author, оттип: ignore, комутип: ignore, комуимя: recipient}
  - name: Slack
    has: [ts, threadts]
    columns: {threadts: reply_to, ts: time}
