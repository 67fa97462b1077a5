"""Combines one person's unsaved edits with what another has saved meanwhile."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from core.authoring.changes import DETAILS
from core.authoring.properties import CRITERION_PROPERTIES
from core.domain.checklists import Checklist, Criterion


@dataclass(frozen=True)
class Clash:
    """Both changed one thing differently. With no property, one removed what the other edited."""

    criterion: Criterion | None
    property: str
    mine: object
    theirs: object


def merge(
    base: Checklist, mine: Checklist, theirs: Checklist, take_theirs: Collection[Clash] = ()
) -> tuple[Checklist, list[Clash]]:
    """A clash goes my way unless it is in `take_theirs`."""
    clashes: list[Clash] = []

    def settle(criterion: Criterion | None, name: str, was: Any, own: Any, other: Any) -> Any:
        if own in (was, other):
            return other
        if other == was:
            return own
        clashes.append(clash := Clash(criterion, name, own, other))
        return other if clash in take_theirs else own

    def settle_all(criterion: Criterion | None, names: tuple[str, ...], *three: object) -> Any:
        return {
            name: settle(criterion, name, *(getattr(one, name) for one in three)) for name in names
        }

    details = settle_all(None, DETAILS, base, mine, theirs)
    was, own, other = ({c.key: c for c in one.criteria} for one in (base, mine, theirs))
    reordered = [key for key in own if key in was] != [key for key in was if key in own]
    criteria = []
    for key in _order(list(own), list(other)) if reordered else _order(list(other), list(own)):
        if key in own and key in other:
            # If both added it, what either left at its default counts as untouched.
            sides = (was.get(key) or Criterion(key=key, question="?"), own[key], other[key])
            criteria.append(Criterion(**settle_all(own[key], CRITERION_PROPERTIES, *sides)))
        elif kept := settle((own | other)[key], "", was.get(key), own.get(key), other.get(key)):
            criteria.append(kept)
    return Checklist(**details, criteria=tuple(criteria)), clashes


def _order(leading: list[str], following: list[str]) -> list[str]:
    """A key that only `following` has goes before the one that it stands before there."""
    keys = list(leading)
    place = len(keys)
    for key in reversed(following):
        if key not in keys:
            keys.insert(place, key)
        place = keys.index(key)
    return keys
