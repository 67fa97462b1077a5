"""People's answers beside the judge's: what agreement, fits and bias checks start from."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from core.analysis.figures import NOT_JUDGED, OUTCOMES, Outcomes
from core.analysis.matrix import Matrix, load_matrix
from core.analysis.true_rate import Weights
from core.domain.audits import Audit
from core.domain.checklists import Answer, ChecklistVersion, Criterion
from core.domain.dialogs import SourceKind
from core.domain.filters import DialogFilter
from core.domain.verdicts import LabelOrigin, outcome_of
from core.store.arrays import Mask, Numbers, positions_in
from core.store.audits import audit_strata, list_audits
from core.store.labels import current_answers
from core.store.seen_labels import guidance_rounds, held_out_answers
from core.store.sources import list_sources


@dataclass(frozen=True)
class Answers:
    """One criterion's labelled dialogs. A weight is how many dialogs the answer stands for."""

    numbers: Numbers
    by_people: Outcomes
    by_judge: Outcomes
    weights: Weights
    # Every dialog that these answers could have been drawn from; none, unless an audit drew them.
    drawn_from: list[Numbers] = field(default_factory=list)

    @classmethod
    def joined(cls, parts: Sequence["Answers"]) -> "Answers":
        return cls(
            np.concatenate([np.zeros(0, np.int64), *(part.numbers for part in parts)]),
            np.concatenate([np.zeros(0, np.int8), *(part.by_people for part in parts)]),
            np.concatenate([np.zeros(0, np.int8), *(part.by_judge for part in parts)]),
            np.concatenate([np.zeros(0), *(part.weights for part in parts)]),
        )

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Mask) -> "Answers":
        names = ("numbers", "by_people", "by_judge", "weights")
        return replace(self, **{name: getattr(self, name)[rows] for name in names})

    @property
    def judged(self) -> "Answers":
        return self[self.by_judge != NOT_JUDGED]


@dataclass(frozen=True)
class Evidence:
    """Corrections are in neither: people pick them where the judge is wrong."""

    audit: Answers
    file: Answers

    @property
    def together(self) -> Answers:
        """An audit's answers keep their proportions, and on average weigh as much as a file's."""
        audit, file = self.audit, self.file[~np.isin(self.file.numbers, self.audit.numbers)]
        weights = audit.weights / (audit.weights.mean() if len(audit) else 1)
        return Answers.joined([replace(audit, weights=weights), file])


def gather_evidence(
    version: ChecklistVersion, judge: str, source_ids: Collection[int] | None = None
) -> dict[str, Evidence]:
    """By criterion key, from the live sources and those given (None: from all).

    A label that wrote the criterion's guidance is left out, and one that a cut-off was fitted on
    meets the verdict of a fit without it. A verdict on an older wording counts as not judged.
    """
    audit, file = (_answers_by_key(version, o) for o in (LabelOrigin.AUDIT, LabelOrigin.FILE))
    numbers = {n for given in (audit, file) for answers in given.values() for n in answers}
    if not numbers:
        nothing = Answers.joined([])
        return {c.key: Evidence(nothing, nothing) for c in version.checklist.criteria}
    if source_ids is not None:
        source_ids = (*source_ids, *(s.id for s in list_sources() if s.kind is SourceKind.LIVE))
    matrix = load_matrix(
        version, judge, DialogFilter(numbers=tuple(numbers), source_ids=source_ids)
    )
    audits, strata = list_audits(version.checklist_id), audit_strata(version.checklist_id)
    rounds, held_out = guidance_rounds(version), held_out_answers(version, judge)
    evidence = {}
    for criterion in matrix.criteria:
        key = criterion.key
        taught = {number for one in rounds.get(key, ()) for number in one.taught}
        from_audit, from_file = (
            _paired(matrix, criterion, given[key], taught, held_out.get(key, {}))
            for given in (audit, file)
        )
        evidence[key] = Evidence(_weighted(from_audit, audits, strata, taught), from_file)
    return evidence


def outcome_code(answer: Answer, passing: Answer) -> int:
    return OUTCOMES.index(outcome_of(answer, passing))


def current_verdicts(matrix: Matrix, column: int) -> Outcomes:
    return np.where(matrix.outdated[:, column], NOT_JUDGED, matrix.by_judge[:, column])


def _answers_by_key(version: ChecklistVersion, origin: LabelOrigin) -> dict[str, dict[int, Answer]]:
    answers: dict[str, dict[int, Answer]] = defaultdict(dict)
    for (number, key), answer in current_answers(version, origin).items():
        answers[key][number] = answer
    return answers


def _paired(
    matrix: Matrix,
    criterion: Criterion,
    given: dict[int, Answer],
    taught: set[int],
    held_out: dict[int, bool],
) -> Answers:
    wanted = np.array(sorted(given.keys() - taught), dtype=np.int64)
    rows, present = positions_in(matrix.dialogs.numbers, wanted)
    numbers = wanted[present].tolist()
    codes = {answer: outcome_code(answer, criterion.good_answer) for answer in Answer}
    by_people = [codes[given[number]] for number in numbers]
    by_judge = current_verdicts(matrix, matrix.column(criterion.key))[rows]
    for place, number in enumerate(numbers):
        if number in held_out and by_judge[place] != NOT_JUDGED:
            answer = Answer.YES if held_out[number] else Answer.NO
            by_judge[place] = outcome_code(answer, criterion.passing_verdict)
    return Answers(wanted[present], np.array(by_people, np.int8), by_judge, np.ones(len(numbers)))


def _weighted(
    answers: Answers,
    audits: Sequence[Audit],
    strata: dict[int, dict[bool, Numbers]],
    taught: set[int],
) -> Answers:
    """By the chance of being drawn and answered in at least one of the audits."""
    never_drawn = np.ones(len(answers))
    drawn_from = []
    labelled = set(answers.numbers.tolist())
    for audit in audits:
        if not any(draw.answered and draw.dialog_number in labelled for draw in audit.draws):
            continue
        for has_failure, stratum in strata[audit.id].items():
            draws = [draw for draw in audit.draws if draw.has_failure == has_failure]
            # Chats are asked in random order, so an unfinished audit is a smaller random sample.
            if usable := sum(d.answered and d.dialog_number not in taught for d in draws):
                _rows, inside = positions_in(stratum, answers.numbers)
                never_drawn[inside] *= 1 - draws[0].chance * usable / len(draws)
            drawn_from.append(stratum)
    drawn = answers[never_drawn < 1]
    return replace(drawn, weights=1 / (1 - never_drawn[never_drawn < 1]), drawn_from=drawn_from)
