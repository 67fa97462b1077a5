"""Whose message the judge quoted, which decides whom a failure belongs to."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from sqlmodel import col, or_, select

from core.domain.checklists import ChecklistVersion, Criterion
from core.domain.dialogs import Role
from core.store import answer_codes, revisions
from core.store.arrays import Numbers, fetch_grouped
from core.store.cutoffs import cutoffs_of
from core.store.database import reading
from core.store.dialog_rows import SPEAKER_BITS
from core.store.tables.dialogs import DialogRow
from core.store.tables.results import BasisRow, JudgeRow, ResultRow, VerdictRow


@dataclass(frozen=True)
class Quoted:
    """Dialog `numbers[i]` (ascending) has a quote from `authors[codes[i]]`; None is the bot."""

    numbers: Numbers
    codes: Numbers
    authors: list[str | None]


def quoted_in_failures(version: ChecklistVersion, judge: str, criterion: Criterion) -> Quoted:
    """Quotes of the bot or a named agent. It covers every failure, and may hold some passes."""
    with reading() as session:
        stamps = tuple(revisions.stamp(session, s) for s in (revisions.DIALOGS, revisions.RESULTS))
    failing = answer_codes.CODES[criterion.passing_verdict.opposite]
    criterion_id = version.criterion_ids[criterion.key]
    return _quoted(judge, criterion_id, criterion.fingerprint, failing, stamps)


@lru_cache(maxsize=64)
def _quoted(
    judge: str, criterion_id: int, wording: str, failing: int, stamps: tuple[str, ...]
) -> Quoted:
    other_wordings = select(BasisRow.id).where(BasisRow.wording_fingerprint != wording)
    # Where no agent wrote, a quote changes nothing.
    with_agents = select(DialogRow.id).where(
        DialogRow.id == ResultRow.dialog_id,
        col(DialogRow.speakers).bitwise_and(SPEAKER_BITS[Role.AGENT]) > 0,
    )
    query = (
        select(VerdictRow.quoted_role, VerdictRow.quoted_author)
        .join_from(ResultRow, VerdictRow, col(VerdictRow.id) == ResultRow.verdict_id)
        .where(ResultRow.criterion_id == criterion_id)
    )
    with reading() as session:
        judge_id = session.exec(select(JudgeRow.id).where(JudgeRow.name == judge)).first()
        # Opening only the verdicts that can be failures is ten times faster than opening all.
        if not any(fitted == criterion_id for fitted, _wording in cutoffs_of(session, judge)):
            query = query.where(
                or_(ResultRow.answer == failing, col(ResultRow.basis_id).in_(other_wordings))
            )
        query = query.where(ResultRow.judge_id == judge_id, with_agents.exists())
        numbers, places, speakers = fetch_grouped(session, query, ResultRow.dialog_id)
    named = [role == Role.BOT or bool(role == Role.AGENT and author) for role, author in speakers]
    kept = np.array(named, dtype=bool)[places]
    authors = [author if role == Role.AGENT else None for role, author in speakers]
    return Quoted(numbers[kept], places[kept], authors)
