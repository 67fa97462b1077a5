"""What a question asks of a dialog: whose words, which of them, and what sort of thing."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from core.domain.checklists import About, Language, language_of
from core.domain.dialogs import Role
from core.judges.builtin.excerpts import EVERYONE, NAMES, STAFF
from core.judges.builtin.model import Model
from core.judges.builtin.statements import Statement, statement_of


class Topic(Enum):
    """Silence means no for an event and yes for good manners, so each is read its own way."""

    EVENT = auto()
    COURTESY = auto()
    RUDENESS = auto()
    INSULT = auto()
    HELP = auto()
    OUTCOME = auto()
    AGREEMENT = auto()


@dataclass(frozen=True)
class Question:
    statement: Statement
    language: Language
    roles: frozenset[Role]
    # 0 or -1 when the question names the speaker's first or last message.
    only_message: int | None
    # Where the question tells bot from person, so must the transcript.
    names_bot: bool
    topic: Topic = Topic.EVENT
    # The statement denies its topic's description, as "ignores the question" does.
    opposes: bool = False

    @property
    def names(self) -> dict[Role, str]:
        names = NAMES[self.language]
        return names if self.names_bot else names | {Role.BOT: names[Role.AGENT]}


_DESCRIPTIONS: dict[Language, dict[Topic, str]] = {
    "en": {
        Topic.COURTESY: "The {speaker} is polite.",
        Topic.RUDENESS: "The {speaker} is rude.",
        Topic.INSULT: "The {speaker} uses insults and obscene words.",
        Topic.HELP: "The agent understood the customer's question and gave a clear, correct and "
        "relevant answer.",
        Topic.OUTCOME: "In the end the problem was solved, and the customer got what they wanted "
        "and was satisfied.",
        Topic.AGREEMENT: "What the agent said and did agrees with the policy, the reference and "
        "the expected answer.",
    },
    "ru": {
        Topic.COURTESY: "{speaker} общается вежливо.",
        Topic.RUDENESS: "{speaker} общается грубо.",
        Topic.INSULT: "{speaker} оскорбляет и ругается матом.",
        Topic.HELP: "Оператор понял вопрос клиента и дал ясный и точный ответ по существу.",
        Topic.OUTCOME: "В итоге проблема решена, клиент получил то, что хотел, и остался доволен.",
        Topic.AGREEMENT: "Слова и действия оператора соответствуют правилам, справочному тексту "
        "и ожидаемому ответу.",
    },
}

_BOT = re.compile(
    r"\b(?:(?:chat)?bot|assistant)\b|\b(?:(?:чат-)?бот|ассистент)(?=(?:[ауе]|ом)?\b)", re.I
)
_PERSON = re.compile(r"\b(?:agent|operator|оператор)", re.I)
_SPEAKER = re.compile(
    r"\b(?:(?P<customer>(?:customer|client|user)\b(?!'s (?!(?:\w+ )?(?:message|tone|language)))"
    r"|(?:клиент|покупатель|пользователь)\b|(?:сообщени|реплик|тон|реч)\w* клиента)"
    r"|(?P<staff>(?:bot|agent|operator|reply|replies|answer|response)\b"
    r"|(?:бота?|оператора?|сотрудника?|менеджера?|ответ[аеы]?)\b))",
    re.I,
)
_ONE_MESSAGE = re.compile(
    r"\b(?:(?P<first>first|opening|перв\w+)|last|final|latest|closing|последн\w+) "
    r"(?:\w+ )?(?:message|reply|response|сообщени|реплик|ответ)",
    re.I,
)


def parse_question(text: str, about: About) -> Question:
    statement, language = statement_of(text), language_of(text)
    names_bot = bool(_BOT.search(text) and _PERSON.search(text))
    if not names_bot:
        # The model has read far more about agents than about bots.
        agent = NAMES[language][Role.AGENT].lower()
        affirmed, denied = (
            _BOT.sub(lambda found: agent.title() if found.start() == 0 else agent, sentence)
            for sentence in (statement.affirmed, statement.denied)
        )
        statement = replace(statement, affirmed=affirmed, denied=denied)
    one = _ONE_MESSAGE.search(text)
    only_message = (0 if one["first"] else -1) if one else None
    roles = frozenset({about.role}) if about.role else _roles_named(statement.affirmed)
    return Question(statement, language, roles, only_message, names_bot)


async def find_topic(model: Model, question: Question, sees_reference: bool) -> Question:
    """The model itself says which description the statement matches, if any."""
    speaker = question.names[Role.CUSTOMER if question.roles == {Role.CUSTOMER} else Role.AGENT]
    speaker = speaker.lower() if question.language == "en" else speaker
    descriptions = {
        topic: description.format(speaker=speaker)
        for topic, description in _DESCRIPTIONS[question.language].items()
    }
    statement = question.statement.affirmed
    readings = await model.read(
        pair for text in descriptions.values() for pair in [(text, statement), (statement, text)]
    )
    follows = dict(zip(descriptions, readings[::2], strict=True))
    implies = dict(zip(descriptions, readings[1::2], strict=True))
    same = {topic: (follows[topic].support + implies[topic].support) / 2 for topic in descriptions}
    if sees_reference and abs(follows[Topic.AGREEMENT].balance) > 6:
        opposes = follows[Topic.AGREEMENT].balance < 0
        return replace(question, topic=Topic.AGREEMENT, opposes=opposes)
    tone = max((Topic.COURTESY, Topic.RUDENESS, Topic.INSULT), key=same.__getitem__)
    if same[tone] > -1.6:
        return replace(question, topic=tone)
    service = max((Topic.HELP, Topic.OUTCOME), key=lambda topic: follows[topic].support)
    if follows[service].support > 1.2 and follows[service].balance > 3:
        return replace(question, topic=service)
    return question


def _roles_named(statement: str) -> frozenset[Role]:
    """The first speaker that a statement names is nearly always the one who acts."""
    found = _SPEAKER.search(statement)
    if not found:
        return EVERYONE
    return frozenset({Role.CUSTOMER}) if found["customer"] else STAFF
