"""What rules say of the stored messages, worked out when first wanted and kept as packed arrays.

Each answer is kept with a digest of the messages that it is about. So nothing has to remember to
drop one, and no upload, undo or restore can leave one wrong.
"""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import timedelta

import numpy as np
from sqlalchemy import String, cast
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, col, delete, func, select

from core.domain.arrays import Numbers, positions_in
from core.domain.base import RefusedError, fingerprint
from core.domain.checklists import Criterion
from core.domain.dialogs import Dialog, Role, Upload
from core.domain.fields import agents_who_wrote
from core.domain.records import RuleColumn
from core.domain.rules.base import Finding, RuleInput
from core.domain.working_hours import WorkingClock
from core.store import answer_codes, revisions
from core.store.arrays import read_once
from core.store.checklists import list_checklists, load_version
from core.store.database import in_batches, put, reading
from core.store.preferences import working_clock
from core.store.tables import now
from core.store.tables.checklists import RuleAnswerRow
from core.store.tables.dialogs import DialogRow, DialogTextRow

# Raise it when a rule, or the matching of phrases, would answer differently.
_VERSION = 1
# Past so many rules, the answers of those not worked on for a day go: drafts and older versions.
_RULES_KEPT = 100
_LARGE_UPLOAD = 2000
_DIALOGS_IN_BLOCK = 2048
_PACKED = np.dtype("<i8")
_DIGEST_DIGITS = 16
_ANSWER_BITS = 3
_MOST_WRITERS = 59

# Several screens may open at once on the same new dialogs.
_working = threading.Lock()


def rule_columns(criteria: Sequence[Criterion], numbers: Numbers) -> list[RuleColumn]:
    """For criteria whose rules read messages. The dialogs not yet answered are read once."""
    if not criteria:
        return []
    clock = working_clock()
    keys = [_key_of(criterion, clock) for criterion in criteria]
    stored, digests = _digests(revisions.stamp(revisions.DIALOGS))
    positions, present = positions_in(stored, numbers)
    cells = np.array([_read(key, stored, digests) for key in keys])
    if (cells[:, positions] == answer_codes.MISSING).any():
        with _working:
            cells = np.array([_read(key, stored, digests) for key in keys])
            missing = cells[:, positions] == answer_codes.MISSING
            due, rows = np.flatnonzero(missing.any(axis=1)).tolist(), positions[missing.any(axis=0)]
            digests = digests.copy()
            for found_rows, found_digests, dialogs in _dialogs_at(rows, stored):
                answered = _cells_of([criteria[place] for place in due], dialogs, clock)
                cells[np.ix_(np.array(due), found_rows)] = answered
                # One that has changed since the digests were read is answered again next time.
                digests[found_rows[found_digests != digests[found_rows]]] = 0
            tables = {keys[at]: np.column_stack([stored, digests, cells[at]]) for at in due}
            _write(tables, np.unique(stored[rows] // _DIALOGS_IN_BLOCK).tolist())
    found = np.full((len(criteria), len(numbers)), answer_codes.MISSING, dtype=np.int64)
    found[:, present] = cells[:, positions]
    return list(map(_as_column, found))


def unstored_rule_columns(
    criteria: Sequence[Criterion], dialogs: Iterable[Dialog]
) -> list[RuleColumn]:
    if not criteria:
        return []
    return list(map(_as_column, _cells_of(criteria, dialogs, working_clock())))


def answer_after_upload(upload: Upload) -> None:
    """Answers the saved rules on a large upload at once, or the next screen would be slow."""
    if upload.new + upload.updated >= _LARGE_UPLOAD:
        saved = (load_version(entry.id).checklist.criteria for entry in list_checklists())
        criteria = {c.fingerprint: c for listed in saved for c in listed if c.has_rule_on_messages}
        if criteria:
            stored, _known = _digests(revisions.stamp(revisions.DIALOGS))
            rule_columns(list(criteria.values()), stored)


def forget_rule_answers(session: Session, numbers: Iterable[int]) -> None:
    """For an erasure. The other dialogs of the same blocks are answered again when wanted."""
    for blocks in in_batches(sorted({int(number) // _DIALOGS_IN_BLOCK for number in numbers})):
        session.exec(delete(RuleAnswerRow).where(col(RuleAnswerRow.block).in_(blocks)))


def answer_code(finding: Finding) -> int:
    if finding.holds is None:
        return answer_codes.ERROR if finding.is_undecided else answer_codes.NOT_APPLICABLE
    return answer_codes.YES if finding.holds else answer_codes.NO


def _cells_of(
    criteria: Sequence[Criterion], dialogs: Iterable[Dialog], clock: WorkingClock
) -> Numbers:
    """Criteria × dialogs. A cell is one number: whom the rule quotes, and then its answer."""
    checks = [(one.rule.check, one.about.role) for one in criteria if one.rule]
    cells = []
    for dialog in dialogs:
        messages, writers = dialog.messages, agents_who_wrote(dialog)[:_MOST_WRITERS]
        for check, speaker in checks:
            finding, quoted = check(RuleInput(messages, {}, speaker, clock)), 0
            for place, _start, _end in finding.spans:
                role, author = messages[place].role, messages[place].author or ""
                if role is Role.BOT:
                    quoted |= 1
                elif role is Role.AGENT and author in writers:
                    quoted |= 2 << writers.index(author)
            cells.append(quoted << _ANSWER_BITS | answer_code(finding))
    return np.array(cells, dtype=np.int64).reshape(-1, len(checks)).T


def _as_column(cells: Numbers) -> RuleColumn:
    return RuleColumn((cells & 2**_ANSWER_BITS - 1).astype(np.int8), cells >> _ANSWER_BITS)


def _dialogs_at(
    rows: Numbers, stored: Numbers
) -> Iterator[tuple[Numbers, Numbers, Iterable[Dialog]]]:
    """In batches, with their rows and digests. One that is deleted meanwhile is passed over."""
    query = select(DialogRow.id, DialogRow.messages_fingerprint, DialogTextRow.body)
    for batch in in_batches(stored[rows].tolist()):
        with reading() as session:
            wanted = query.join(DialogTextRow).where(col(DialogRow.id).in_(batch))
            found = session.connection().execute(wanted).all()
        if found:
            numbers, fingerprints, bodies = zip(*found, strict=True)
            digests = _as_digests("".join(one[:_DIGEST_DIGITS] for one in fingerprints))
            yield np.searchsorted(stored, numbers), digests, map(Dialog.model_validate_json, bodies)


@read_once(kept=1)
def _digests(stamp: str) -> tuple[Numbers, Numbers]:
    """Every stored dialog's number, ascending, and the digest of its messages."""
    query = select(
        func.aggregate_strings(cast(DialogRow.id, String), " "),
        func.aggregate_strings(func.substr(DialogRow.messages_fingerprint, 1, _DIGEST_DIGITS), ""),
    )
    with reading() as session:
        listed, digits = session.exec(query).one()
    numbers = np.fromstring(listed or "", dtype=np.int64, sep=" ")
    order = np.argsort(numbers)
    return numbers[order], _as_digests(digits or "")[order]


def _as_digests(digits: str) -> Numbers:
    return np.frombuffer(bytes.fromhex(digits), dtype=_PACKED)


def _key_of(criterion: Criterion, clock: WorkingClock) -> str:
    hours = criterion.rule and criterion.rule.reads_clock and clock.fingerprint
    return fingerprint(_VERSION, criterion.fingerprint, hours)


def _read(key: str, stored: Numbers, digests: Numbers) -> Numbers:
    """A cell for each stored dialog: the one that is kept, if it is about the same messages."""
    query = select(RuleAnswerRow.packed).where(RuleAnswerRow.rule == key).order_by("block")
    with reading() as session:
        packed = b"".join(session.exec(query))
    numbers, known_digests, known = np.frombuffer(packed, _PACKED).reshape(-1, 3).T
    positions, present = positions_in(numbers, stored)
    same = known_digests[positions] == digests[present]
    cells = np.full(len(stored), answer_codes.MISSING, dtype=np.int64)
    cells[np.flatnonzero(present)[same]] = known[positions[same]]
    return cells


def _write(tables: dict[str, Numbers], blocks: list[int]) -> None:
    """`tables` has, by rule, a row for each stored dialog: its number, digest and cell."""
    rows = []
    for key, table in tables.items():
        table = table[table[:, 2] != answer_codes.MISSING]
        of_row = table[:, 0] // _DIALOGS_IN_BLOCK
        starts, ends = np.searchsorted(of_row, blocks), np.searchsorted(of_row, blocks, "right")
        for block, start, end in zip(blocks, starts, ends, strict=True):
            packed = table[start:end].astype(_PACKED).tobytes()
            rows.append({"rule": key, "block": block, "saved_at": now(), "packed": packed})
    rule, latest = col(RuleAnswerRow.rule), func.max(RuleAnswerRow.saved_at)
    # A transaction that has read fails at once if it must wait to write, so no screen hangs behind
    # an import. The answers are right all the same then, as they are on a full disk.
    with suppress(DBAPIError, RefusedError), reading() as session:
        kept = session.exec(select(rule).group_by(rule).order_by(latest.desc()).limit(_RULES_KEPT))
        unused = select(rule).where(rule.not_in(kept.all())).group_by(rule)
        unused = unused.having(latest < now() - timedelta(days=1))
        put(session, RuleAnswerRow, rows)
        session.exec(delete(RuleAnswerRow).where(rule.in_(unused)))
        session.commit()
