"""The dialogs that a viewer may see, with their fields."""

from collections.abc import Iterable, Iterator

import numpy as np

from core.domain.arrays import DialogIndex, FieldColumn, Numbers
from core.domain.dialogs import StoredDialog
from core.domain.filters import DialogFilter
from core.rights import Viewer, for_members
from core.store import dialogs, fields, sources, uploads

list_sources = for_members(sources.list_sources)
list_uploads = for_members(uploads.list_uploads)
spellings = for_members(fields.spellings)
default_sources = sources.default_sources


def find_dialogs(viewer: Viewer, wanted: DialogFilter) -> DialogIndex:
    """The dialogs that fit, by ascending number."""
    found = dialogs.find_dialogs(wanted)
    return (
        found if viewer.is_member else found[np.isin(found.numbers, visible(viewer, found.numbers))]
    )


def visible(viewer: Viewer, numbers: Iterable[int]) -> Numbers:
    """The one rule of who sees which dialog. It is applied after the caches that all share."""
    allowed = numbers if viewer.is_member else ()
    return allowed if isinstance(allowed, np.ndarray) else np.fromiter(allowed, np.int64)


def load_dialogs(viewer: Viewer, numbers: Iterable[int]) -> Iterator[StoredDialog]:
    """In the order given. One that is deleted or not theirs to see is passed over."""
    return dialogs.load_dialogs(visible(viewer, numbers))


def load_dialog(viewer: Viewer, number: int) -> StoredDialog | None:
    return next(load_dialogs(viewer, [number]), None)


def dialog_titles(viewer: Viewer, numbers: Iterable[int]) -> dict[int, str]:
    return dialogs.dialog_titles(visible(viewer, numbers))


def field_names(viewer: Viewer, numbers: Numbers) -> list[str]:
    return fields.field_names(visible(viewer, numbers))


def field_column(viewer: Viewer, name: str, numbers: Numbers) -> FieldColumn:
    """A column lists every value that the field has anywhere, so it is for members alone."""
    viewer.require_member()
    return fields.field_column(name, numbers)


def agent_names(viewer: Viewer, numbers: Numbers) -> list[str]:
    return fields.agent_names(visible(viewer, numbers))
