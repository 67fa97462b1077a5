"""Ways to say which dialogs are meant."""

from datetime import date

from pydantic import Field

from core.domain.base import Frozen
from core.domain.dialogs import Dialog
from core.domain.fields import Handling, handling


class DialogFilter(Frozen):
    """Every condition that is set must hold. A period has both its ends, and no undated dialog."""

    source_ids: tuple[int, ...] | None = None
    since: date | None = None
    until: date | None = None
    fields: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    text: str = ""
    upload_id: int | None = None
    numbers: tuple[int, ...] | None = None
    # True picks only the excluded dialogs, and None both kinds.
    excluded: bool | None = False


class ExclusionRules(Frozen):
    """Which of a source's dialogs are neither judged nor counted. Any one rule is enough."""

    unanswered: bool = False
    phrases: tuple[str, ...] = ()
    fields: dict[str, tuple[str, ...]] = Field(default_factory=dict)

    def exclude(self, dialog: Dialog) -> bool:
        return (
            (self.unanswered and handling(dialog) is Handling.UNANSWERED)
            or any(dialog.fields.get(name) in values for name, values in self.fields.items())
            or any(
                searchable(phrase) in searchable(message.text)
                for phrase in self.phrases
                for message in dialog.messages
            )
        )


def searchable(text: str) -> str:
    return text.casefold().replace("ё", "е").replace("\0", "")
