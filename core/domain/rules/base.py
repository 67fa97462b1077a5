"""What every rule is given, and what it finds."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from typing import Annotated, Any, ClassVar, NamedTuple

from pydantic import BeforeValidator

from core.domain.base import Frozen
from core.domain.dialogs import Message, Role
from core.domain.fields import as_number
from core.domain.working_hours import WorkingClock

MOST_PHRASES = 500


class Evidence(StrEnum):
    """What a `Finding` rests on. `core.translations.rules` says it in the reader's language."""

    FIRST_REPLY = auto()
    LONGEST_WAIT = auto()
    NO_REPLY = auto()
    NO_REPLY_YET = auto()
    NO_TIME = auto()
    PHRASE = auto()
    NO_PHRASE = auto()
    COUNT = auto()
    VALUE = auto()
    EMPTY_FIELD = auto()
    NOT_A_NUMBER = auto()
    NO_SPEAKER = auto()
    OUTSIDE = auto()
    NO_TOPIC = auto()
    AWAITING_REVIEW = auto()


_UNDECIDED = {
    Evidence.NO_REPLY_YET,
    Evidence.NO_TIME,
    Evidence.NOT_A_NUMBER,
    Evidence.NO_TOPIC,
    Evidence.AWAITING_REVIEW,
}


class Finding(NamedTuple):
    """`holds` is None where the question does not apply, or cannot be decided."""

    holds: bool | None
    evidence: Evidence
    values: Mapping[str, Any] = {}
    # What to highlight: each a message's place, and a start and an end in its text.
    spans: Sequence[tuple[int, int, int]] = ()

    @property
    def is_undecided(self) -> bool:
        return self.evidence in _UNDECIDED


class RuleInput(NamedTuple):
    """One dialog, in UTC, as a rule gets it. `speaker` is whom the criterion is about."""

    messages: Sequence[Message]
    fields: Mapping[str, str]
    speaker: Role | None
    clock: WorkingClock


class RuleError(ValueError):
    """A rule cannot be read. `setting` is the name at fault, or empty if no kind is named."""

    def __init__(self, setting: str, given: object, kind: "type[Rule] | None" = None) -> None:
        super().__init__(f"the rule's {setting or 'kind'} cannot be read")
        self.setting, self.given, self.kind = setting, given, kind


def read_texts(written: object) -> tuple[str, ...]:
    """One text or a list of them. Blanks and repeats are dropped, and one must remain."""
    listed = written if isinstance(written, list | tuple) else [written]
    if not all(isinstance(one, str | int | float) for one in listed):
        raise ValueError("not a list of texts")
    tidied = (" ".join(str(one).replace("\0", "").split()) for one in listed)
    if not 0 < len(texts := tuple(dict.fromkeys(filter(None, tidied)))) <= MOST_PHRASES:
        raise ValueError("too few or too many")
    return texts


def read_number(written: object) -> object:
    """A text that is no number stays a text, to be refused."""
    number = as_number(str(written))
    return number if number is not None else written if type(written) is float else str(written)


Texts = Annotated[tuple[str, ...], BeforeValidator(read_texts)]


class RuleWords(NamedTuple):
    """Marked with `N_`. `core/authoring/rule_kinds.py` fills them in."""

    # Before its value, in a file.
    label: str
    # In the editor's list of rules.
    title: str
    # The editor's sentence. Each blank is drawn by the method of its name in `_Blanks`.
    blanks: str
    # What the blanks hold at first, as it would be typed.
    example: str
    # The question whose answer is yes when the rule holds.
    asks: str
    # What else people write for its label.
    other_names: tuple[str, ...] = ()


class Rule(Frozen):
    """Its settings are named as in a checklist file, and `kind` is the one that tells the kind."""

    kind: ClassVar[str]
    words: ClassVar[RuleWords]
    # Whether it is not applicable where the criterion's speaker says nothing.
    needs_speaker: ClassVar[bool] = True

    @abstractmethod
    def check(self, chat: RuleInput) -> Finding: ...

    @property
    def field_read(self) -> str | None:
        """A rule reads either this one field or, if None, the messages."""
        return None

    @property
    def reads_clock(self) -> bool:
        return False

    @property
    def written(self) -> dict[str, Any]:
        """As in a checklist file; `read_rule` reads it back."""
        settings = self.model_dump(mode="json", exclude_defaults=True)
        return {self.kind: settings.pop(self.kind), **settings}
