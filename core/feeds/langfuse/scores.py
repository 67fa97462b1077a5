"""Sending results back to Langfuse: a boolean score for each criterion, and the dialog's score."""

from collections.abc import Set
from itertools import compress
from typing import NamedTuple

import numpy as np

from core.analysis.figures import FAIL, NOT_JUDGED, PASS
from core.analysis.matrix import Matrix
from core.domain.base import RefusedError, fingerprint
from core.domain.dialogs import StoredDialog
from core.domain.monitoring import Monitor, SentScores
from core.domain.verdicts import Result
from core.feeds.langfuse.client import Langfuse, Record
from core.results.loader import results_in
from core.store.database import in_batches
from core.store.dialogs import load_dialogs
from core.store.monitors import note_scores, sent_scores
from core.translations import _

OVERALL = "chatcheck"
_SCORES_A_REQUEST = 100


class ScoreChange(NamedTuple):
    sent: SentScores
    wanted: SentScores


def changed_scores(monitor: Monitor, matrix: Matrix, recent: Set[int]) -> dict[int, ScoreChange]:
    """By dialog number: what is new or has changed, however long after the dialog came."""
    numbers = matrix.dialogs.numbers.tolist()
    known, nothing = sent_scores(monitor.id, numbers), SentScores()
    changes = {}
    for row, number in enumerate(numbers):
        sent = known.get(number, nothing)
        wanted = _wanted_scores(matrix, row, sent, is_recent=number in recent)
        if (wanted.values, wanted.by_people) != (sent.values, sent.by_people):
            changes[number] = ScoreChange(sent, wanted)
    return changes


def push_scores(
    langfuse: Langfuse, monitor: Monitor, matrix: Matrix, changes: dict[int, ScoreChange]
) -> None:
    rejected = 0
    for batch in in_batches(list(changes), max(1, _SCORES_A_REQUEST // (len(matrix.criteria) + 1))):
        results = dict(zip(batch, results_in(matrix, batch), strict=True))
        scores, noted = [], {}
        for dialog in load_dialogs(batch):
            sent, wanted = changes[dialog.number]
            # Only the same id and timestamp replace a score, and a late trace can move a start.
            stamp = sent.stamped_at or dialog.started_or_arrived_at
            noted[dialog.number] = wanted.model_copy(update={"stamped_at": stamp})
            if (dialog.link or "").startswith(f"{langfuse.address}/project/"):
                scores += [
                    _score(matrix, dialog, name, value, results[dialog.number])
                    | {"timestamp": stamp.isoformat()}
                    for name, value in wanted.values.items()
                    if _has_result(name, results[dialog.number])
                ]
                for name in sent.values.keys() - wanted.values.keys():
                    langfuse.delete_score(_score_id(matrix, dialog, name))
        rejected += langfuse.create_scores(scores) if scores else 0
        note_scores(monitor.id, noted)
    if rejected:
        raise RefusedError(
            _("Langfuse rejected some scores ({count}); check the project's settings.").format(
                count=rejected
            )
        )


def _wanted_scores(matrix: Matrix, row: int, sent: SentScores, is_recent: bool) -> SentScores:
    """Results that do not apply, or are not judged, have no score."""
    names = [f"{OVERALL}.{criterion.key}" for criterion in matrix.criteria]
    outcomes = dict(zip(names, matrix.outcomes[row].tolist(), strict=True))
    values = {name: float(got == PASS) for name, got in outcomes.items() if got in (PASS, FAIL)}
    by_people = tuple(name for name in compress(names, matrix.labelled[row]) if name in values)
    is_fully_judged = NOT_JUDGED not in outcomes.values()
    if not is_recent:
        # An old dialog is not judged again, so it keeps the scores of an earlier judge or wording.
        values |= {
            name: value
            for name, value in sent.values.items()
            if outcomes.get(name, NOT_JUDGED) == NOT_JUDGED
            and name not in (OVERALL, *sent.by_people)
        }
        if not is_fully_judged and sent.values == values | {OVERALL: sent.values.get(OVERALL)}:
            values = sent.values
    if is_fully_judged and not np.isnan(matrix.scores[row]):
        values[OVERALL] = float(matrix.scores[row])
    return SentScores(values=values, by_people=by_people)


def _has_result(name: str, results: dict[str, Result]) -> bool:
    """A score left from an earlier judge is not sent again, or it would lose its comment."""
    result = results.get(name.partition(".")[2])
    return name == OVERALL or bool(result and (result.label or result.verdict))


def _score(
    matrix: Matrix, dialog: StoredDialog, name: str, value: float, results: dict[str, Result]
) -> Record:
    is_session = str(dialog.link).split("/")[-2] == "sessions"
    score = {
        "id": _score_id(matrix, dialog, name),
        "sessionId" if is_session else "traceId": dialog.id,
        "name": name,
        "value": value,
        "dataType": "NUMERIC" if name == OVERALL else "BOOLEAN",
        "environment": dialog.fields.get("environment", "default"),
        "metadata": {"checklist": matrix.version.checklist.name, "judge": matrix.judge},
    }
    result = results[name.partition(".")[2]] if name != OVERALL else None
    if result and result.label:
        return score | {"comment": _("Answered by a person.")}
    return score | {"comment": result.verdict.reason} if result and result.verdict else score


def _score_id(matrix: Matrix, dialog: StoredDialog, name: str) -> str:
    return fingerprint(dialog.link, matrix.version.checklist_id, name)
