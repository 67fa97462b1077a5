"""What layouts produce: dialogs whose speakers may still be only names."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from core.domain.dialogs import Role


@dataclass(slots=True, eq=False)
class RowSpeaker:
    """One way in which a file names a speaker. All of that speaker's lines share it."""

    label: str
    role: Role | None = None
    author: str | None = None
    author_id: str = ""
    # A name can be placed by who else speaks in the dialog; an unknown role word cannot.
    is_name: bool = True
    is_bookkeeping: bool = False


@dataclass(slots=True)
class Line:
    row: int
    voice: RowSpeaker
    text: str
    time: datetime | None = None
    role: Role | None = None


@dataclass(slots=True)
class Draft:
    id: str | None
    rows: Sequence[int]
    lines: list[Line]
    start: datetime | None = None
    # Staff that the transcript itself names, as in "Agent Marcus B".
    staff: Sequence[str] = ()
    # In a chain of replies: the message that it hangs from, which may be in another file.
    root: str | None = None
    message_ids: Sequence[str] = ()

    @property
    def is_undated(self) -> bool:
        return not self.start and not any(line.time for line in self.lines)
