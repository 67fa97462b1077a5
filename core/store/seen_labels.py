"""Which labels a cut-off or a guidance was made from: they cannot also be its test."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlmodel import Session, col, delete, select

from core.domain.base import fingerprint
from core.domain.checklists import ChecklistVersion
from core.store.database import put, reading, writing
from core.store.tables.audits import CutoffFitRow, GuidanceRoundRow, GuidanceTryRow
from core.store.tables.results import JudgeRow
from core.store.verdicts import ensure_judge


@dataclass(frozen=True)
class GuidanceRound:
    taught: frozenset[int]
    tested: frozenset[int]
    # Several suggestions met `tested` before one was accepted, so those labels chose it too.
    retried: bool

    @property
    def used_up(self) -> frozenset[int]:
        return self.taught | self.tested if self.retried else self.taught


def save_held_out_answers(
    version: ChecklistVersion, judge: str, key: str, says_yes: dict[int, bool]
) -> None:
    with writing() as session:
        place = {
            "judge_id": ensure_judge(session, judge),
            "criterion_id": version.criterion_ids[key],
            "wording_fingerprint": version.checklist.criterion(key).fingerprint,
        }
        session.exec(delete(CutoffFitRow).filter_by(**place))
        if says_yes:
            put(session, CutoffFitRow, [place | {"says_yes": json.dumps(says_yes)}])


def held_out_answers(version: ChecklistVersion, judge: str) -> dict[str, dict[int, bool]]:
    """By criterion key and dialog number: the verdict under a cut-off that never saw its label."""
    keys = {
        (version.criterion_ids[c.key], c.fingerprint): c.key for c in version.checklist.criteria
    }
    query = select(CutoffFitRow).join(JudgeRow).where(JudgeRow.name == judge)
    with reading() as session:
        return {
            key: {int(number): yes for number, yes in json.loads(row.says_yes).items()}
            for row in session.exec(query)
            if (key := keys.get((row.criterion_id, row.wording_fingerprint)))
        }


def count_guidance_try(version: ChecklistVersion, key: str, lines: str) -> int:
    """Notes that these lines were tested; returns how many have been since the last round."""
    with writing() as session:
        tried = _asked(version, key) | {"lines_fingerprint": fingerprint(lines)}
        put(session, GuidanceTryRow, [tried])
        return _tries(session, version, key)


def save_guidance_round(
    version: ChecklistVersion, key: str, taught: Iterable[int], tested: Iterable[int]
) -> None:
    row = GuidanceRoundRow(
        **_asked(version, key),
        taught=json.dumps(sorted(taught)),
        tested=json.dumps(sorted(tested)),
    )
    with writing() as session:
        row.retried = _tries(session, version, key) > 1
        session.add(row)
        session.exec(delete(GuidanceTryRow).filter_by(criterion_id=row.criterion_id))


def guidance_rounds(version: ChecklistVersion) -> dict[str, list[GuidanceRound]]:
    """By criterion key. A new question starts afresh, as its labels do."""
    criteria = {version.criterion_ids[c.key]: c for c in version.checklist.criteria}
    query = select(GuidanceRoundRow).where(col(GuidanceRoundRow.criterion_id).in_(criteria))
    rounds = defaultdict(list)
    with reading() as session:
        for row in session.exec(query.order_by("id")):
            if (criterion := criteria[row.criterion_id]).question == row.question:
                taught, tested = (frozenset(json.loads(half)) for half in (row.taught, row.tested))
                rounds[criterion.key].append(GuidanceRound(taught, tested, row.retried))
    return dict(rounds)


def _asked(version: ChecklistVersion, key: str) -> dict[str, Any]:
    question = version.checklist.criterion(key).question
    return {"criterion_id": version.criterion_ids[key], "question": question}


def _tries(session: Session, version: ChecklistVersion, key: str) -> int:
    return len(session.exec(select(GuidanceTryRow).filter_by(**_asked(version, key))).all())
