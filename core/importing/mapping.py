"""How a file is to be read. Whatever a mapping leaves out is guessed."""

from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import ConfigDict, Field, ValidationError

from core.domain.base import Frozen, RefusedError
from core.domain.dialogs import Role
from core.translations import _


class Meaning(StrEnum):
    """What a column holds."""

    DIALOG_ID = "dialog_id"
    TEXT = "text"
    ROLE = "role"
    AUTHOR = "author"
    AUTHOR_ID = "author_id"
    RECIPIENT = "recipient"
    TIME = "time"
    STARTED_AT = "started_at"
    QUESTION = "question"
    ANSWER = "answer"
    ANSWER_TIME = "answer_time"
    TRANSCRIPT = "transcript"
    MESSAGES = "messages"
    OPENING = "opening"
    PROMPT = "prompt"
    FROM_CUSTOMER = "from_customer"
    FROM_STAFF = "from_staff"
    FROM_BOT = "from_bot"
    PRIVATE = "private"
    PUBLIC = "public"
    POSITION = "position"
    MESSAGE_ID = "message_id"
    REPLY_TO = "reply_to"
    CUSTOMER = "customer"
    ASSIGNEE = "assignee"
    AGENT_ID = "agent_id"
    BOT_NAME = "bot_name"
    CONTEXT = "context"
    EXPECTED_ANSWER = "expected_answer"
    LINK = "link"
    FIELD = "field"
    IGNORE = "ignore"


# "skip" leaves a speaker's messages out; "text" says that "Address:" in a transcript is nobody.
SpeakerChoice = Role | Literal["skip", "text"]
NO_HEADER = 0


class Mapping(Frozen):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    sheet: str | None = None
    header_row: int | None = Field(default=None, ge=NO_HEADER)
    layout: str | None = None
    columns: dict[str, Meaning] = Field(default_factory=dict)
    speakers: dict[str, SpeakerChoice] = Field(default_factory=dict)
    other_speakers: Role | None = None
    day_first: bool | None = None
    undated: date | None = None
    # The dialogs are right as they read, although they do not look like conversations.
    one_sided: bool | None = None

    def corrected(self, corrections: "Mapping") -> Self:
        changes: dict[str, Any] = {name: value for name, value in corrections if value is not None}
        changes["columns"] = self.columns | corrections.columns
        changes["speakers"] = self.speakers | corrections.speakers
        return self.model_copy(update=changes)

    def for_next_time(self) -> Self:
        """Without what holds for one file only: next week's new agent is not "anyone else"."""
        return self.model_copy(update={"other_speakers": None, "undated": None})

    def as_yaml(self) -> str:
        given = self.model_dump(mode="json", exclude_defaults=True)
        return yaml.safe_dump(given, allow_unicode=True, sort_keys=False)


def read_mapping_file(path: Path) -> Mapping:
    try:
        # Every value stays text, so a speaker called "No" or "007" keeps that name.
        return Mapping.model_validate(yaml.load(path.read_bytes(), yaml.BaseLoader) or {})
    except OSError as error:
        raise RefusedError(
            _("The mapping file {name} cannot be opened; check its path.").format(name=path)
        ) from error
    except (yaml.YAMLError, RecursionError) as error:
        raise RefusedError(
            _("The mapping file {name} is not valid YAML or JSON; see docs/exports.md.").format(
                name=path.name
            )
        ) from error
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"][:2]))
        raise RefusedError(
            _(
                "The mapping file {name} has an unknown key or value at “{place}”; "
                "docs/exports.md lists what it may hold."
            ).format(name=path.name, place=place)
        ) from error
