"""Rules on how many of something a chat may have."""

from abc import abstractmethod
from typing import Annotated, ClassVar

from pydantic import BeforeValidator, Field

from core.domain.dialogs import Role
from core.domain.rules.base import Evidence, Finding, Rule, RuleInput, RuleWords, read_number
from core.domain.sentences import N_, Plural

Limit = Annotated[int, Field(ge=1, le=10**6), BeforeValidator(read_number)]


class CountRule(Rule):
    at_most: ClassVar[Plural]
    found: ClassVar[Plural]
    # A pattern for the word that people type after the number.
    unit: ClassVar[str]

    @abstractmethod
    def count(self, chat: RuleInput) -> int: ...

    @property
    def limit(self) -> int:
        return getattr(self, self.kind)  # type: ignore[no-any-return]

    def check(self, chat: RuleInput) -> Finding:
        count = self.count(chat)
        return Finding(count <= self.limit, Evidence.COUNT, {"count": count, "words": self.found})


class AtMostMessages(CountRule):
    kind = "at_most_messages"
    words = RuleWords(
        label=N_("Messages at most"),
        title=N_("At most … messages"),
        blanks=N_("The number of messages is at most {count}"),
        example="12",
        asks=N_("Does the chat have {limit}?"),
    )
    at_most = Plural("At most {count} message", "At most {count} messages")
    found = Plural("{count} message.", "{count} messages.")
    unit = r"mes\w*|сообщ\w*"

    at_most_messages: Limit

    def count(self, chat: RuleInput) -> int:
        return sum(message.role is not Role.SYSTEM for message in chat.messages)
