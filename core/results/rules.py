"""What is settled without a judge: rules, `only_for`, and questions that await a person.

Each is here twice, as arrays for a matrix and as whole results, and both ask the same rule.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
from numpy.typing import NDArray

from core.domain.arrays import DialogIndex, Mask
from core.domain.base import RefusedError
from core.domain.checklists import Answer, Criterion
from core.domain.dialogs import Dialog, StoredDialog
from core.domain.fields import (
    WRITERS,
    ComputedField,
    all_fields,
    field_has_value,
    names_agents,
    team_field,
)
from core.domain.filters import DialogFilter
from core.domain.phrases import comparable
from core.domain.records import Quoted, Records
from core.domain.rules.base import Evidence, Finding, RuleInput
from core.domain.verdicts import Quote, Result, Verdict
from core.domain.working_hours import WorkingClock
from core.results.dialogs import StoredRecords
from core.rights import Viewer
from core.store import answer_codes
from core.store.fields import spellings
from core.store.preferences import working_clock
from core.store.rule_answers import answer_code
from core.store.teams import team_of_agents
from core.translations import _, formats
from core.translations.rules import evidence_sentence
from core.translations.vocabulary import field_name

# A draft is counted on so many of the newest dialogs, so that the count comes at once.
MOST_COUNTED = 10_000
_LONGEST_QUOTE = 300


class UnknownFieldError(RefusedError):
    def __init__(self, criterion: Criterion, field: str, nearest: str | None) -> None:
        if field == ComputedField.TOPIC:
            sentence = _("These chats have no topics; only stored chats are sorted into them.")
        elif nearest:
            sentence = _("No chat has the field {field}; did you mean {nearest}?")
        else:
            sentence = _("No chat has the field {field}; upload chats with that column first.")
        quoted = {"field": formats.quoted(field), "nearest": formats.quoted(nearest or "")}
        super().__init__(sentence.format(**quoted))
        self.criterion, self.field, self.nearest = criterion, field, nearest


@dataclass(frozen=True)
class RuleCount:
    """Of `stored` dialogs, the newest `checked` were looked at. The other counts are of those."""

    passed: int
    failed: int
    undecided: int
    checked: int
    stored: int


def settled_results(
    criteria: Sequence[Criterion], dialogs: Iterable[Dialog]
) -> Iterator[dict[str, Result]]:
    """For each dialog (in UTC), by key, the results that are not a judge's to give."""
    criteria = [one for one in criteria if one.only_for or not one.needs_judge]
    if not criteria:
        return ({} for _dialog in dialogs)
    reads_fields = any(criterion.fields_read for criterion in criteria)
    clock, merged = working_clock(), spellings() if reads_fields else {}
    team_of = team_of_agents() if reads_fields else {}

    def results_of(dialog: Dialog) -> dict[str, Result]:
        fields = {
            name: merged.get(value, value) if names_agents(name) else value
            for name, value in (all_fields(dialog) if reads_fields else {}).items()
        } | (team_field(dialog, team_of) if team_of else {})
        found = ((one, _finding(one, dialog, fields, clock)) for one in criteria)
        return {one.key: _as_result(one, finding, dialog) for one, finding in found if finding}

    return map(results_of, dialogs)


def outside_rows(criterion: Criterion, records: Records, dialogs: DialogIndex) -> Mask:
    """The dialogs that the criterion is not for."""
    inside = np.ones(len(dialogs), dtype=bool)
    for name, values in criterion.only_for.items():
        inside &= records.field_column(name, dialogs.numbers).is_one_of(values)
    return ~inside


def settled_answers(
    criteria: Sequence[Criterion], records: Records, dialogs: DialogIndex
) -> dict[str, NDArray[np.int8]]:
    """`answer_codes` by key, for criteria that need no judge. A person's are all missing."""
    on_messages = [one for one in criteria if one.has_rule_on_messages]
    columns = records.rule_columns(on_messages, dialogs.numbers)
    found = {one.key: column.answers for one, column in zip(on_messages, columns, strict=True)}
    for criterion in criteria:
        if criterion.needs_judge:
            continue
        if criterion.rule is None:
            found[criterion.key] = np.full(len(dialogs), answer_codes.MISSING, dtype=np.int8)
        elif name := criterion.rule.field_read:
            column, clock = records.field_column(name, dialogs.numbers).ungrouped, working_clock()
            used, places = np.unique(column.codes, return_inverse=True)
            chats = (RuleInput((), {name: column.values[code]}, None, clock) for code in used)
            codes = [answer_code(criterion.rule.check(chat)) for chat in chats]
            found[criterion.key] = np.array(codes, dtype=np.int8)[places]
        if role := criterion.needed_speaker:
            found[criterion.key][~dialogs.speaks(role)] = answer_codes.NOT_APPLICABLE
    return found


def quoted_by_rule(criterion: Criterion, records: Records, dialogs: DialogIndex) -> Quoted:
    """Who wrote the late replies or the phrases, in these dialogs."""
    nobody = np.zeros(0, dtype=np.int64)
    if not criterion.has_rule_on_messages:
        return Quoted(nobody, nobody, [])
    (column,) = records.rule_columns([criterion], dialogs.numbers)
    writers = records.field_column(WRITERS, dialogs.numbers)
    teams = [[None, *json.loads(value or '[""]')] for value in writers.values]
    starts = np.cumsum([0, *map(len, teams)])[writers.codes]
    bits = np.arange(int(column.quoted.max(initial=0)).bit_length())
    rows, places = np.nonzero(column.quoted[:, None] >> bits & 1)
    everyone = [name for team in teams for name in team]
    return Quoted(dialogs.numbers[rows], starts[rows] + places, everyone)


def count_rule(viewer: Viewer, criterion: Criterion, wanted: DialogFilter) -> RuleCount:
    """What a criterion with a rule, saved or not, makes of the stored dialogs."""
    viewer.require_member()
    records = StoredRecords(viewer)
    stored = records.find_dialogs(wanted)
    dialogs = stored[np.sort(np.argsort(stored.started_at, kind="stable")[-MOST_COUNTED:])]
    answers = settled_answers([criterion], records, dialogs)[criterion.key]
    counts = np.bincount(answers[~outside_rows(criterion, records, dialogs)], minlength=4).tolist()
    good, bad = criterion.good_answer, criterion.good_answer.opposite
    passed, failed = (counts[answer_codes.CODES[answer]] for answer in (good, bad))
    return RuleCount(passed, failed, counts[answer_codes.ERROR], len(dialogs), len(stored))


def require_fields(criteria: Sequence[Criterion], names: Iterable[str]) -> None:
    """Raises UnknownFieldError for a rule or an `only_for` that names a field not among these."""
    # Any dialog could have the other computed fields, but topics have to be found first.
    known = {*names, *(name for name in ComputedField if name is not ComputedField.TOPIC)}
    alike = {
        comparable(spelt): name for name in sorted(known) for spelt in (field_name(name), name)
    }
    for criterion in criteria:
        for field in criterion.fields_read:
            if field not in known:
                typed, own = comparable(field), [one for one in alike if alike[one][0] != "@"]
                nearest = get_close_matches(typed, alike, 1) or get_close_matches(typed, own, 1, 0)
                raise UnknownFieldError(criterion, field, alike[nearest[0]] if nearest else None)


def _finding(
    criterion: Criterion, dialog: Dialog, fields: Mapping[str, str], clock: WorkingClock
) -> Finding | None:
    if not isinstance(dialog, StoredDialog) and ComputedField.TOPIC in criterion.fields_read:
        return Finding(None, Evidence.NO_TOPIC)
    for name, values in criterion.only_for.items():
        if not field_has_value(name, fields.get(name, ""), values):
            return Finding(None, Evidence.OUTSIDE, {"criterion": criterion})
    if criterion.needs_judge:
        return None
    role = criterion.needed_speaker
    if role and all(message.role is not role for message in dialog.messages):
        return Finding(None, Evidence.NO_SPEAKER, {"role": role})
    if criterion.rule is None:
        return Finding(None, Evidence.AWAITING_REVIEW)
    return criterion.rule.check(RuleInput(dialog.messages, fields, criterion.about.role, clock))


def _as_result(criterion: Criterion, finding: Finding, dialog: Dialog) -> Result:
    if finding.is_undecided:
        return Result(criterion, finding=finding)
    quotes = []
    for place, start, end in finding.spans:
        text = dialog.messages[place].text[start:end][:_LONGEST_QUOTE]
        quotes.append(Quote(message=place, start=start, end=start + len(text), text=text))
    verdict = Verdict(
        answer={True: Answer.YES, False: Answer.NO, None: Answer.NOT_APPLICABLE}[finding.holds],
        reason=evidence_sentence(finding),
        quote=quotes[0] if quotes else None,
        other_quotes=tuple(quotes[1:]),
    )
    return Result(criterion, verdict, finding=finding)
