"""The ways in which exports arrange dialogs. Each is a module with the same two functions."""

from typing import Protocol

from core.importing.formats.tables import Table
from core.importing.layouts import chains, lists, messages, transcripts, turns
from core.importing.layouts.columns import Columns
from core.importing.layouts.drafts import Draft, Rows
from core.importing.mapping import LayoutName, Mapping


class Layout(Protocol):
    def guess(self, table: Table, mapping: Mapping) -> tuple[Columns, bool]:
        """Every column's meaning, and whether the table has what this layout needs."""

    def read(self, rows: Rows) -> list[Draft]: ...


# The first layout that fits is taken.
LAYOUTS: dict[LayoutName, Layout] = {
    "lists": lists,
    "turns": turns,
    "transcripts": transcripts,
    "chains": chains,
    "messages": messages,
}
