"""Sending results back to Langfuse: a boolean score for each criterion, and the dialog's score."""

import numpy as np

from core.analysis.figures import FAIL, NOT_JUDGED, PASS
from core.analysis.matrix import Matrix
from core.domain.base import RefusedError, fingerprint
from core.domain.dialogs import StoredDialog
from core.domain.monitoring import Monitor
from core.domain.verdicts import Result
from core.monitoring.langfuse.client import Langfuse, Record
from core.store.database import in_batches
from core.store.dialogs import load_dialogs
from core.store.monitors import note_scores, sent_scores
from core.store.results import load_results
from core.translations import _

OVERALL = "chatcheck"
_SCORES_A_REQUEST = 100


def push_scores(langfuse: Langfuse, monitor: Monitor, matrix: Matrix) -> None:
    """Sends what is new or has changed, as after a person's correction."""
    numbers = matrix.dialogs.numbers.tolist()
    sent = sent_scores(monitor.id, numbers)
    changed = {
        number: values
        for row, number in enumerate(numbers)
        if (values := _values(matrix, row)) != sent.get(number, {})
    }
    rejected = 0
    for batch in in_batches(list(changed), max(1, _SCORES_A_REQUEST // (len(matrix.criteria) + 1))):
        results = dict(zip(batch, load_results(matrix.version, matrix.judge, batch), strict=True))
        scores = []
        for dialog in load_dialogs(batch):
            if (dialog.link or "").startswith(f"{monitor.plan.langfuse_address}/project/"):
                values = changed[dialog.number]
                scores += [
                    _score(matrix, dialog, name, value, results[dialog.number])
                    for name, value in values.items()
                ]
                for name in sent.get(dialog.number, {}).keys() - values.keys():
                    langfuse.delete_score(_score_id(matrix, dialog, name))
        rejected += langfuse.create_scores(scores) if scores else 0
        note_scores(monitor.id, {number: changed[number] for number in batch})
    if rejected:
        raise RefusedError(
            _("Langfuse rejected some scores ({count}); check the project's settings.").format(
                count=rejected
            )
        )


def _values(matrix: Matrix, row: int) -> dict[str, float]:
    """Results that do not apply, or are not judged, have no score."""
    values = {
        f"{OVERALL}.{criterion.key}": float(outcome == PASS)
        for criterion, outcome in zip(matrix.criteria, matrix.outcomes[row].tolist(), strict=True)
        if outcome in (PASS, FAIL)
    }
    is_whole = not (NOT_JUDGED in matrix.outcomes[row] or np.isnan(matrix.scores[row]))
    return values | {OVERALL: float(matrix.scores[row])} if is_whole else values


def _score(
    matrix: Matrix, dialog: StoredDialog, name: str, value: float, results: dict[str, Result]
) -> Record:
    is_session = str(dialog.link).split("/")[-2] == "sessions"
    score = {
        # Langfuse replaces a score that comes again with the same id and timestamp.
        "id": _score_id(matrix, dialog, name),
        "timestamp": dialog.started_at.isoformat(),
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
