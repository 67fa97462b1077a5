"""Keeping spam, unanswered and test chats out of runs and figures."""

from collections.abc import Sequence

from sqlalchemy import update
from sqlmodel import col

from core.domain.filters import DialogFilter, ExclusionRules
from core.store import revisions
from core.store.database import in_batches, reading, writing
from core.store.dialog_index import find_dialogs
from core.store.dialogs import load_dialogs
from core.store.tables.dialogs import DialogRow, SourceRow


def exclusion_rules(source_id: int) -> ExclusionRules:
    with reading() as session:
        stored = session.get_one(SourceRow, source_id).exclusion_rules
    return ExclusionRules.model_validate_json(stored)


def save_exclusion_rules(source_id: int, rules: ExclusionRules) -> None:
    """The rules apply to the stored dialogs and to every later upload."""
    stored = find_dialogs(DialogFilter(source_ids=(source_id,), excluded=None)).numbers
    excluded = [dialog.number for dialog in load_dialogs(stored) if rules.exclude(dialog)]
    of_source = update(DialogRow).where(col(DialogRow.source_id) == source_id)
    with writing() as session:
        session.get_one(SourceRow, source_id).exclusion_rules = rules.model_dump_json()
        session.exec(of_source.values(excluded_by_rule=False))
        for batch in in_batches(excluded):
            matching = update(DialogRow).where(col(DialogRow.id).in_(batch))
            session.exec(matching.values(excluded_by_rule=True))
        revisions.touch(session, revisions.DIALOGS)


def set_excluded(numbers: Sequence[int], excluded: bool) -> None:
    """A person's choice, which holds whatever the rules say."""
    with writing() as session:
        for batch in in_batches(numbers):
            chosen = update(DialogRow).where(col(DialogRow.id).in_(batch))
            session.exec(chosen.values(excluded_by_person=excluded))
        revisions.touch(session, revisions.DIALOGS)
