"""One person's unsaved work on a checklist, and the ways in which it reaches the store."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from itertools import count

from core.authoring.changes import Change, changes_between
from core.authoring.merging import Clash, merge
from core.authoring.references import new_from
from core.domain.base import RefusedError
from core.domain.checklists import Checklist, ChecklistVersion
from core.store.checklists import find_checklist, list_checklists, save_checklist
from core.translations import _

_UNDO_STEPS = 100


@dataclass
class Editing:
    """`base` is the version that the edits began from; None for a checklist never saved."""

    base: ChecklistVersion | None
    saved: Checklist
    checklist: Checklist
    undo_steps: list[Checklist] = field(default_factory=list)

    @classmethod
    def of(cls, version: ChecklistVersion) -> "Editing":
        return cls(version, version.checklist, version.checklist)

    @classmethod
    def blank(cls, name: str) -> "Editing":
        empty = Checklist(name=free_name(name))
        return cls(None, empty, empty)

    @property
    def is_changed(self) -> bool:
        return self.checklist != self.saved

    @property
    def is_blank(self) -> bool:
        return self.base is None and not self.is_changed

    @property
    def changes(self) -> list[Change]:
        return changes_between(self.saved, self.checklist)

    def apply(self, edited: Checklist) -> None:
        if edited != self.checklist:
            self.undo_steps = [*self.undo_steps[-_UNDO_STEPS:], self.checklist]
            self.checklist = edited

    def undo(self) -> None:
        if self.undo_steps:
            self.checklist = self.undo_steps.pop()

    def start_from(self, version: ChecklistVersion) -> None:
        self.base, self.undo_steps = version, []
        self.saved = self.checklist = version.checklist

    def clashes_with(self, latest: ChecklistVersion) -> list[Clash]:
        return merge(self.saved, self.checklist, latest.checklist)[1]

    def combine_with(self, latest: ChecklistVersion, take_theirs: Collection[Clash] = ()) -> None:
        """Carries the edits over to what someone else has saved. They are still unsaved."""
        merged, _clashes = merge(self.saved, self.checklist, latest.checklist, take_theirs)
        self.start_from(latest)
        self.checklist = merged

    def detach(self) -> None:
        """For edits whose checklist has been deleted: they can be saved as a new one."""
        self.base, self.saved = None, Checklist(name=self.checklist.name)

    def save(
        self, *, note: str = "", author: str | None = None, reference_from: date | None = None
    ) -> ChecklistVersion:
        """With no `reference_from`, a changed reference is a correction."""
        checklist = self.checklist
        if not checklist.criteria:
            raise RefusedError(_("Add at least one criterion before saving."))
        if reference_from:
            checklist = new_from(reference_from, self.saved, checklist)
        version = save_checklist(
            checklist, based_on=self.base, is_new=self.base is None, note=note, author=author
        )
        self.start_from(version)
        return version


def restore(
    earlier: ChecklistVersion,
    latest: ChecklistVersion,
    *,
    with_reference: bool = True,
    author: str | None = None,
) -> ChecklistVersion:
    """Saves the earlier content as a new version, so that the history loses nothing."""
    kept = [] if with_reference else ["reference", "earlier_references"]
    if find_checklist(earlier.checklist.name):
        kept.append("name")
    checklist = earlier.checklist.model_copy(
        update={name: getattr(latest.checklist, name) for name in kept}
    )
    note = _("Restored version {number}").format(number=earlier.number)
    return save_checklist(checklist, based_on=latest, note=note, author=author)


def free_name(name: str) -> str:
    """The name, numbered if a saved checklist has it."""
    taken = {entry.name.casefold() for entry in list_checklists(with_archived=True)}
    names = (f"{name[:190]} {number}" if number > 1 else name[:200] for number in count(1))
    return next(candidate for candidate in names if candidate.casefold() not in taken)
