"""What a question asks of a dialog: whose words, which of them, and what sort of thing."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from core.domain.checklists import About, Language, language_of
from core.domain.dialogs import Role
from core.judges.builtin.excerpts import EVERYONE, NAMES, STAFF
from core.judges.builtin.model import Model
from core.judges.builtin.probes import topics_of
from core.judges.builtin.statements import Statement, statement_of
from core.judges.passages import stems


class Topic(StrEnum):
    """Silence means no for an event and yes for good manners, so each is read its own way."""

    EVENT = auto()
    MANNERS = auto()
    INSULT = auto()
    HELP = auto()
    OUTCOME = auto()
    AGREEMENT = auto()


@dataclass(frozen=True)
class ParsedQuestion:
    statement: Statement
    language: Language
    roles: frozenset[Role]
    # 0 or -1 when the question names the speaker's first or last message.
    only_message: int | None
    # Where the question tells bot from person, so must the transcript.
    names_bot: bool
    topic: Topic = Topic.EVENT
    # The statement is about its topic's bad end, as "ignores the question" does.
    opposes: bool = False

    @property
    def names(self) -> dict[Role, str]:
        names = NAMES[self.language]
        return names if self.names_bot else names | {Role.BOT: names[Role.AGENT]}

    def echoed_in(self, text: str) -> float:
        """The share of the statement's words, its subject aside, that a text has too."""
        if language_of(text) != self.language:
            return _ECHO_ACROSS_LANGUAGES
        predicate = self.statement.affirmed.removeprefix("The ").partition(" ")[2]
        wanted = _roots(predicate) - _roots(self.names[Role.CUSTOMER])
        return len(wanted & _roots(text)) / max(len(wanted), 1)


# Below this, a statement is like none of the examples and is read as an event.
_LEAST_LIKENESS = 0.35
# Words cannot be compared across languages, so every text gets a middling share.
_ECHO_ACROSS_LANGUAGES = 0.2
# Each topic's two ends, to tell which way a statement points. An insult has only one.
_ENDS: dict[Language, dict[Topic, tuple[str, str]]] = {
    "en": {
        Topic.MANNERS: ("{speaker} is polite.", "{speaker} is rude."),
        Topic.HELP: (
            "The agent understood the question and gave a clear, helpful and relevant answer.",
            "The agent misunderstood the question and gave a confusing, useless, off-topic reply.",
        ),
        Topic.OUTCOME: (
            "The problem was solved, and the customer got what they wanted and was satisfied.",
            "The problem was not solved, and the customer got nothing and left unhappy.",
        ),
        Topic.AGREEMENT: (
            "The agent's answer is correct and agrees with the policy and the reference.",
            "The agent's answer is wrong, made up and against the policy and the reference.",
        ),
    },
    "ru": {
        Topic.MANNERS: ("{speaker} общается вежливо.", "{speaker} общается грубо."),
        Topic.HELP: (
            "Оператор понял вопрос и дал ясный и полезный ответ по существу.",
            "Оператор не понял вопрос и дал путаный, бесполезный ответ не по теме.",
        ),
        Topic.OUTCOME: (
            "Проблема решена, клиент получил то, что хотел, и остался доволен.",
            "Проблема не решена, клиент ничего не получил и ушёл недовольным.",
        ),
        Topic.AGREEMENT: (
            "Ответ оператора верен и соответствует правилам и справочному тексту.",
            "Ответ оператора неверен, выдуман и нарушает правила и справочный текст.",
        ),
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


def parse_question(text: str, about: About) -> ParsedQuestion:
    statement, language = statement_of(text), language_of(text)
    names_bot = bool(_BOT.search(statement.affirmed) and _PERSON.search(statement.affirmed))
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
    return ParsedQuestion(statement, language, roles, only_message, names_bot)


async def find_topic(
    model: Model, question: ParsedQuestion, sees_reference: bool
) -> ParsedQuestion:
    statement = question.statement.affirmed
    scores = await topics_of(model, statement)
    topic = Topic(max(scores, key=scores.__getitem__))
    if scores[topic] < _LEAST_LIKENESS:
        return question
    ends = _ENDS[question.language].get(topic)
    if not ends:
        return replace(question, topic=topic)
    speaker = question.names[Role.CUSTOMER if question.roles == {Role.CUSTOMER} else Role.AGENT]
    speaker = f"The {speaker.lower()}" if question.language == "en" else speaker
    good, bad = await model.read((end.format(speaker=speaker), statement) for end in ends)
    if topic is Topic.AGREEMENT and not sees_reference:
        topic = Topic.HELP
    return replace(question, topic=topic, opposes=bad.balance > good.balance)


def _roles_named(statement: str) -> frozenset[Role]:
    """The first speaker that a statement names is nearly always the one who acts."""
    found = _SPEAKER.search(statement)
    if not found:
        return EVERYONE
    return frozenset({Role.CUSTOMER}) if found["customer"] else STAFF


def _roots(text: str) -> set[str]:
    """Shorter than stems, so that "apologise" meets "apologies", and "переводит" "перевожу"."""
    return {stem[:4] for stem in stems(text) if len(stem) > 3}
