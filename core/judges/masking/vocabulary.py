"""The words around a name that give it away, and the words that are not names."""

from enum import Enum


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _phrases(text: str) -> frozenset[str]:
    return frozenset(" ".join(phrase.split()) for phrase in text.split(","))


class Cue(Enum):
    """What the words just before say. After NAMED and TITLE almost any word is a name."""

    NAMED = "named"
    TITLE = "title"
    GREETED = "greeted"
    PERSON = "person"
    # Often followed by a brand, too.
    PERHAPS = "perhaps"


_OWN_NAME = _phrases("""
    my name is, my names, my name, my full name is, my first name is, my surname is, my last name
    is, меня зовут, мое имя, моя фамилия
""")
_ONESELF = _phrases("""
    i am, i'm, im, call me, you're speaking with, you are speaking with, you're speaking to, you are
    speaking to, you're chatting with, you are chatting with, you're through to, я, на связи, с вами
""")
_SIGNING = _phrases("""
    regards, sincerely, best wishes, yours, faithfully, attentively, best, с уважением, с наилучшими
    пожеланиями
""")
_PHRASES = {
    Cue.NAMED: _OWN_NAME
    | _phrases("""
        name is, name was, surname, surname is, first name, last name, full name, middle name, given
        name, family name, firstname, lastname, fullname, the name of, under the name, customer
        name, customername, recipient name, contact name, agent name, cardholder, зовут, фамилия,
        фамилию, фамилии, отчество, фио, имя
    """),
    Cue.TITLE: _phrases("""
        mr, mrs, ms, mx, miss, dr, prof, herr, frau, sr, sra, господин, господину, господина,
        госпожа, госпоже, госпожи, г-н, г-жа, гражданин, гражданка
    """),
    Cue.GREETED: _phrases("""
        hi, hello, hey, hiya, hi there, hello there, dear, morning, afternoon, evening, good day,
        good night, thanks, thank you, sorry, you're welcome, you are welcome, welcome back, bye,
        goodbye, cheers, olá, hola, здравствуйте, здравствуй, привет, добрый день, добрый вечер,
        доброе утро, спасибо, благодарю, извините, простите, уважаемый, уважаемая, дорогой, дорогая
    """),
    Cue.PERSON: _ONESELF
    | _SIGNING
    | _phrases("""
        speaking with, speaking to, spoke to, spoke with, speak to, speak with, talk to, talked to,
        talking to, talked with, chatted with, addressed to, signed by, attn, wife, husband, son,
        daughter, mother, father, mum, mom, dad, sister, brother, friend, partner, neighbour,
        neighbor, colleague, boss, manager, supervisor, agent, operator, courier, driver,
        technician, representative, advisor, recipient, passenger, guest, author, assignee, жена,
        муж, сын, дочь, дочка, мама, папа, мать, отец, сестра, брат, друг, подруга, сосед, соседка,
        коллега, менеджер, оператор, специалист, консультант, курьер, водитель, мастер, сотрудник,
        сотрудница, клиент, клиентка, получатель, пассажир, покупатель, врач
    """),
    Cue.PERHAPS: _phrases("""
        this is, it, its, it is, name, named, called, ask for, tell, customer, client, user, это,
        передайте
    """),
}
CUES = {phrase: cue for cue, phrases in _PHRASES.items() for phrase in phrases}
# After these the name is the writer's own.
INTRODUCTIONS = _OWN_NAME | _ONESELF | _SIGNING

PERSON_VERBS = _words("""
    said says told promised asked wrote replied answered called phoned emailed mentioned suggested
    helped explained speaking here
""")
# What people do and products do not, as in "… will call" and "… has already replied".
PERSON_ACTIONS = PERSON_VERBS | _words("""
    call calling phone ring reply replying answer write email contact get look looking check
    checking checked help helping assist assisting handle handling ask tell confirm confirmed
    pick collect sign signed join joined left wants wanted knows away
""")
# "Paid with …", "shipped by …" and "switched to …" go on with a firm or a product.
TRADE_VERBS = _words("""
    pay paid paying payment buy bought purchase purchased order ordered ship shipped shipping
    deliver delivered delivery made sold switch switched upgrade upgraded subscribe subscribed
    subscription install installed download downloaded open opened update updated connect
    connected compatible works work welcome log logged travel fly flight moved
""")
DETERMINERS = _words("a an the my your our their his her each every any another new")
# What follows a verb, so that "Mark the box" and "Will you" hold no name.
OBJECTS = DETERMINERS - {"new"} | _words("""
    you're we're it's i you we they he she it me us them him this that these those all as there to
    up
""")
# Words before a shop, a product or a place, and after one.
BEFORE_THINGS = DETERMINERS | _words("""
    pro air plus mini ultra
    contacting choosing using via in near brand model san são sao santa santo los las saint st
    магазин компания банк тариф модель бренд сервис приложение салон отель кафе клиника ооо тц жк
    город г село поселок станция метро диван кресло кровать шкаф коллекция колонка книга фильм сайт
""")
# Before a word that no list knows, these suggest a firm or a service.
BEFORE_SERVICES = _words("for on at use in в на из через")
BEFORE_PLACES = _words("in from at в во из до под")
BEFORE_MONTHS = _words("in of on since until by from last next early late в до с")
NAMED_THINGS = _words("""
    product company file plan item tool function brand store shop business
""")
AFTER_SUBJECTS = _words("is was has will from and")
COMPANY_WORDS = _words("""
    support team care help helpdesk service services desk bot chatbot assistant store shop inc ltd
    llc gmbh bank app account plan card pay air airlines airport pro plus premium mini ultra edition
    series hotel cafe restaurant island palace station university college hospital sales billing
    official поддержка поддержки служба команда бот ассистент помощник магазин банк отдел ооо
""")
ROLE_WORDS = _words("""
    customer client user visitor guest agent operator admin administrator system manager human ai
    tool anonymous unknown me sir madam клиент пользователь посетитель гость агент оператор менеджер
    система администратор покупатель специалист консультант сотрудник
""")
MONTHS = _words("""
    january february march april may june july august september october november december март май
    август
""")
NEVER_NAMES = (
    OBJECTS
    | COMPANY_WORDS
    | ROLE_WORDS
    | (MONTHS - {"april", "may", "june", "august"})
    | _words("""
    monday tuesday wednesday thursday friday saturday sunday today tomorrow yesterday and or but so
    if of on in at by for from with about down off out is am are was were be been has have had do
    does did can could would should shall not no yes ok okay hi hello hey dear thanks thank please
    sorry good great fine sure well right correct welcome morning afternoon evening night day again
    just still also very too now then here what when where who why how which everyone everybody guys
    folks friend friends regards best kind bye cheers name surname email order number mr mrs ms miss
    dr null none true false wrong let i'm i'll i've i'd it's we're we'll we've you're you'll you've
    don't can't won't didn't isn't cannot because although though unless while since until after
    before into onto anyone anybody anything someone somebody something nobody nothing everything
    both some many much more most other such than whose whom yeah yep yup nope hmm oh ah aha oops
    ugh myself yourself himself herself itself ourselves themselves mine theirs ours hers towards
    during against between through throughout whether whichever whatever whoever whereas feb apr jul
    aug sep sept oct nov dec euro euros usd eur gbp san são sao los las olá oi ops thx tks pls
    plz lol btw asap etc uh nah yikes among its per via upon without cpf nif iban и а но или не да
    нет я мы вы ты он она они меня мне вас вам нас нам его ее их мой моя ваш ваша это как что где
    когда кто тут там уже еще же бы в во на по за из от до у к с со о об для при без через про
    тот том этой этом вот ну ага спасибо пожалуйста привет добрый здравствуйте хорошо ладно очень
    тоже был была было есть заказ номер адрес доставки
""")
)
PARTICLES = _words("""
    van von der den de da das do dos del della di du la le bin ibn al el оглы кызы
""")
# Brands that are also names, or that a list of names would take for one.
BRANDS = _words("""
    alexa siri cortana zara mercedes tesla dell ford nike adidas puma chanel dior gucci prada armani
    sony canon nikon bosch siemens philips dyson miele ikea visa klarna venmo zelle uber disney lego
    kia audi toyota honda mazda suzuki yamaha skoda lada nivea avon sephora asos aldi lidl
    levi tesco
    argos hermes xiaomi huawei oppo lenovo asus acer roku sonos kindle galaxy amazon apple google
    android netflix spotify paypal stripe revolut monzo shopify airbnb whatsapp telegram instagram
    facebook youtube skype zoom samsung microsoft windows chrome safari firefox gmail outlook
    mastercard fedex ebay etsy walmart amex lavazza nespresso delonghi nestle яндекс озон
    вайлдберриз боксберри делонги тинькофф самсунг айфон айпад макбук эппл икея икеа хуавей леново
    асус адидас рибок сдэк вкусвилл литрес кинопоиск ютуб вотсап ватсап телеграм вайбер алиэкспресс
    теле йота ростелеком касперский мерседес зара сири бош дайсон филипс сименс ламода авито сбер
    альфа мегафон билайн сяоми хонор найк шанель диор тесла форд
""")

TWO_WORD_BRANDS = _phrases("""
    calvin klein, hugo boss, tommy hilfiger, louis vuitton, ralph lauren, michael kors, marc jacobs,
    tom ford, john lewis, dr pepper, dr martens, jack daniels, ray ban, rose gold, morgan stanley,
    aston martin, harley davidson, леруа мерлен
""")

# A full first name, then its short forms and its spellings in the other language.
_SAME_NAMES = """
александр саша саня шура alexander alex sasha; александра саша шура alexandra sasha;
алексей леша алеша леха alexey alex; анастасия настя ася; анатолий толя толик;
андрей андрюша andrew andy; анна аня анюта нюра ann annie; антон антоша;
антонина тоня; тимофей тима; артем тема; борис боря;
вадим вадик; валентин валя; валентина валя; валерий валера; валерия лера; варвара варя;
василий вася; вероника ника; виктор витя victor; виктория вика victoria vicky; виталий виталик;
владимир вова володя; владислав влад; вячеслав слава; галина галя; геннадий гена; георгий гоша жора;
григорий гриша; даниил даня данил; дарья даша daria; дмитрий дима митя; евгений женя eugene;
евгения женя; екатерина катя катерина; елена лена helen; елизавета лиза; иван ваня; илья илюша;
ирина ира; константин костя; ксения ксюша; лариса лара; леонид леня; любовь люба; людмила люда мила;
максим макс; маргарита рита; мария маша маруся; михаил миша; надежда надя; наталья наташа наталия;
николай коля; ольга оля; павел паша; петр петя; роман рома; светлана света; семен сема;
сергей сережа серега; софья соня софия sophia; станислав стас; степан степа; тамара тома;
татьяна таня; федор федя; юлия юля; юрий юра; яков яша; abigail abby; anthony tony; benjamin ben;
catherine cathy kate katie; katherine kathy kate katie; charles charlie chuck; christopher chris;
christine chris; daniel dan danny; david dave; deborah debbie deb; edward ed eddie ted;
elizabeth liz lizzie beth; francis frank; frederick fred; gregory greg; james jim jimmy;
jennifer jen jenny; jessica jess; john johnny; jonathan jon; joseph joe joey; joshua josh;
kenneth ken; margaret maggie meg; matthew matt; michael mike; nicholas nick; patricia pat patty;
patrick pat; peter pete; rebecca becky; richard rich rick dick; robert rob bob bobby; ronald ron;
samuel sam; samantha sam; stephen steve; steven steve; susan sue susie; thomas tom tommy;
timothy tim; william will bill billy
"""
# First names that are everyday words, beyond the commonest, which Faker lists.
WORD_NAMES = _words("""
    hope faith joy charity patience prudence destiny harmony melody lily daisy ivy iris violet poppy
    hazel olive willow heather holly jasmine rosemary ginger pearl ruby jade opal amber sandy sunny
    rusty robin jay wren drew grant miles cliff dean earl guy ray rod wade warren heath glen dale
    clay reed chip buck bud norm carol sally
    роза лилия злата милана снежана майя лада рада ада ева аврора мила гуля марат карина руслан
    марго ляля
""")
# Common first names that Faker's lists lack.
OTHER_NAMES = _words("""
    abhishek ajay amit anil anjali ankit arjun arun ashok deepa deepak divya gaurav kavita lakshmi
    manish manoj neha nikhil pooja pradeep rahul raj rajesh rakesh ramesh ravi rohit sandeep sanjay
    shreya sunil sunita suresh vijay vikram vivek ahmad bilal hamza hassan imran khalid mahmoud
    mariam nour omar rania samir tariq yasmin chen hui jing jun mei ming xin yan ying jiho minji
    chidi chinedu chioma emeka kofi kwame ngozi sipho thabo tunde
""")
FULL_NAMES: dict[str, list[str]] = {}
for _full, *_others in map(str.split, _SAME_NAMES.split(";")):
    for _name in (_full, *_others):
        FULL_NAMES.setdefault(_name, []).append(_full)
