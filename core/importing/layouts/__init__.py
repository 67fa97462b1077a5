"""The ways in which exports arrange dialogs. Each is a module with the same two functions."""

from typing import Protocol

from core.importing.columns import Columns
from core.importing.drafts import Draft
from core.importing.layouts import chains, lists, messages, transcripts, turns
from core.importing.mapping import LayoutName, Mapping
from core.importing.rows import Rows
from core.importing.tables import Table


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
