"""A trial's verdicts in a throw-away store, where labels, cut-offs and the report work as usual."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from core.domain.arrays import Mask
from core.domain.checklists import Checklist, ChecklistVersion
from core.domain.dialogs import Dialog, SourceKind
from core.domain.filters import DialogFilter
from core.domain.runs import Sample
from core.domain.verdicts import verdict_key
from core.judges.protocol import Judge
from core.results.loader import load_matrix
from core.rights import OWNER
from core.runs.findings import Findings
from core.runs.sampling import draw_sample
from core.runs.trials import Trial
from core.store.checklists import find_checklist, load_version, save_checklist
from core.store.database import scratch_database
from core.store.dialogs import find_dialogs, load_dialogs
from core.store.preferences import TIME_ZONE, save_preference, time_zone
from core.store.results import current_cutoffs, save_cutoff
from core.store.uploads import save_upload
from core.store.verdicts import Entry, record


def wanted_cells(dialogs: Sequence[Dialog], checklist: Checklist, sample: Sample | None) -> Mask:
    """Dialogs × criteria: those to ask about."""
    wanted = np.ones((len(dialogs), len(checklist.criteria)), dtype=bool)
    if sample:
        zone = time_zone()
        starts = [(start := d.in_utc(zone).started_at) and start.timestamp() for d in dialogs]
        drawn = draw_sample(np.array([start or 0 for start in starts], dtype=np.int64), sample)
        on_all = np.array([sample.critical_on_all and c.critical for c in checklist.criteria])
        wanted &= drawn[:, None] | on_all
    return wanted


@contextmanager
def staged(
    file_name: str, dialogs: Sequence[Dialog], checklist: Checklist, judge: Judge, trial: Trial
) -> Iterator[ChecklistVersion]:
    zone, cutoffs = time_zone(), _fitted_cutoffs(checklist, judge.name)
    with scratch_database():
        save_preference(TIME_ZONE, zone.key)
        save_upload(file_name, [(file_name, dialogs)], kind=SourceKind.TEST)
        version = save_checklist(checklist)
        record(judge.name, judge.prompt_version, list(_entries(version, judge, trial)))
        for key, cutoff in cutoffs.items():
            save_cutoff(version, judge.name, key, cutoff)
        yield version


def staged_findings(version: ChecklistVersion, judge: str, wanted: Mask) -> Findings:
    matrix = load_matrix(OWNER, version, judge, DialogFilter())
    return Findings(matrix, wanted, np.zeros_like(wanted), matrix.outcomes)


def _fitted_cutoffs(checklist: Checklist, judge: str) -> dict[str, float]:
    """Those of the saved checklist with this name, for the criteria that are worded alike."""
    entry = find_checklist(checklist.name)
    if entry is None:
        return {}
    saved = load_version(entry.id)
    wordings = {criterion.key: criterion.fingerprint for criterion in checklist.criteria}
    return {
        key: cutoff
        for key, cutoff in current_cutoffs(saved, judge).items()
        if saved.checklist.criterion(key).fingerprint == wordings.get(key)
    }


def _entries(version: ChecklistVersion, judge: Judge, trial: Trial) -> Iterator[Entry]:
    zone = time_zone()
    stored = load_dialogs(find_dialogs(DialogFilter()).numbers)
    for dialog, results in zip(stored, trial.results, strict=True):
        reference = version.checklist.reference_for(dialog, zone)
        for key, result in results.items():
            question = (dialog.messages_fingerprint, result.criterion, reference)
            if result.verdict or result.fault:
                yield Entry(
                    verdict_key(*question, judge.name, judge.prompt_version),
                    replace(result, dialog_number=dialog.number, cached_id=None),
                    reference.policy,
                    dialog.messages,
                    dialog.messages_fingerprint,
                    version.criterion_ids[key],
                )
