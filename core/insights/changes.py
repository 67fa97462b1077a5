"""A real change in words, and the topic, agent or channel that it comes from."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.analysis.figures import NOT_JUDGED
from core.analysis.matrix import Kind, Matrix, Measure
from core.analysis.origins import Origin, Sides, find_origins, origin_in
from core.analysis.rates import Change, Rate, rates_by, z_score
from core.analysis.trends import Point, wording_codes
from core.domain.fields import ComputedField, names_agents
from core.domain.phrases import comparable
from core.results.groups import agent_groups, field_groups
from core.results.people import by_person, names_people
from core.translations import _, formats
from core.translations.vocabulary import field_name, field_value

# Past this, a field is an id or free text.
_MOST_GROUPS = 300
# Such a column may hold the customer's own words.
_SUBJECT = re.compile(r"topic|subject|theme|intent|reason|тем[аы]|причин")
# What is settled before a chat goes well or badly. A status or a rating follows from a failure,
# and would otherwise be named as its cause.
_CIRCUMSTANCE = re.compile(
    rf"{_SUBJECT.pattern}|categor|type|tag|label|channel|source|via|inbox|platform|device|team"
    r"|group|queue|department|shift|site|brand|product|shop|store|plan|segment|lang|locale"
    r"|countr|region|market|city|version|bot|model|prompt"
    r"|категори|тип|тег|метк|канал|источник|платформ|команд|групп|очеред|отдел|смена|лини"
    r"|бренд|продукт|магазин|тариф|сегмент|язык|стран|регион|город|верси|бот|модел"
)
_OUTCOME = re.compile(
    r"status|state|resol|clos|outcome|result|escalat|hand.?o|\brat(ing|ed)|score|csat|nps|satisf"
    r"|sentiment|feedback|time|count\b|статус|реш[её]|закрыт|результ|эскал|оценк|отзыв|врем"
)


class Group(NamedTuple):
    field: str
    value: str
    of_people: bool


@dataclass(frozen=True)
class ExplainedChange:
    measure: Measure
    point: Point
    origin: Origin[Group] | None = None
    names_topics: bool = True

    @property
    def sentence(self) -> str:
        change = flag_sentence(self.measure, self.point)
        if self.origin is None:
            return change
        origin = _origin_words(self.measure, self.origin, self.names_topics)
        return f"{change.removesuffix('.')}; {origin}."


def explain(
    matrix: Matrix, measure: Measure, point: Point, *, names_topics: bool = True
) -> ExplainedChange:
    """For a flagged point of this matrix's trend."""
    if point.mixed or point.reworded:
        return ExplainedChange(measure, point)
    dialogs, columns = matrix.dialogs, list(measure.columns)
    both = matrix[dialogs.dated & dialogs.within(point.baseline[0], point.period.last, matrix.zone)]
    is_after = both.dialogs.within(point.period.first, None, both.zone)
    # As in the flag itself, the baseline's results of another wording do not count.
    wordings = wording_codes(both)[:, columns]
    is_unjudged = both.by_judge[:, columns] == NOT_JUDGED
    is_alike = ((wordings == wordings[is_after].max(axis=0)) | is_unjudged).all(axis=1)
    origin = _origin_of(both[~is_after & is_alike], both[is_after], measure)
    return ExplainedChange(measure, point, origin, names_topics)


def _origin_of(before: Matrix, after: Matrix, measure: Measure) -> Origin[Group] | None:
    """The two hold different dialogs, and the measure really differs between them."""
    values = [measure.values(side) for side in (before, after)]
    groups: dict[Group, Sides] = {}
    for field in _possible_causes(before, after, measure):
        of_people = names_people(after, field)
        found: dict[str, tuple[str, list[Rate]]] = {}
        for place, side in enumerate((before, after)):
            rows, column = (agent_groups if of_people else field_groups)(side, field)
            rates = rates_by(column.codes, values[place][rows], len(column.values))
            for value, rate in zip(column.values[1:], rates[1:], strict=True):
                found.setdefault(comparable(value), (value, [Rate(), Rate()]))[1][place] += rate
        groups |= {Group(field, name, of_people): Sides(*rates) for name, rates in found.values()}
    for origin in find_origins(Sides(*map(Rate.of_scores, values)), groups):
        if not origin.group.of_people:
            return origin
        if own := _by_own_results(before, after, measure, origin):
            return own
    return None


def flag_sentence(measure: Measure, point: Point) -> str:
    has_fallen = point.flag is Change.WORSE
    if measure.kind is not Kind.SIGNAL:
        sentence = (
            _("“{name}” really dropped, from {before} ({baseline}) to {after} ({period}).")
            if has_fallen
            else _("“{name}” really rose, from {before} ({baseline}) to {after} ({period}).")
        )
    elif has_fallen:
        sentence = _(
            "The signal “{name}” became rarer, from {before} ({baseline}) to {after} ({period})."
        )
    else:
        sentence = _(
            "The signal “{name}” became more common, from {before} ({baseline}) "
            "to {after} ({period})."
        )
    before, after = point.against_earlier.shown(measure.target)
    return sentence.format(
        name=measure.name,
        before=before,
        baseline=formats.period(*point.baseline),
        after=after,
        period=point.period.name,
    )


def _origin_words(measure: Measure, origin: Origin[Group], names_topics: bool) -> str:
    """A clause to follow the change itself."""
    own, target = origin.own, measure.target
    group = _group_words(origin.group, names_topics)
    if not origin.has_moved:
        old, new = origin.shares
        words = (
            _(
                "it comes from {group} becoming more frequent, from {before} of chats to {after}, "
                "where the figure is {own} against {rest} elsewhere"
            )
            if new > old
            else _(
                "it comes from {group} becoming less frequent, from {before} of chats to {after}, "
                "where the figure was {own} against {rest} elsewhere"
            )
        )
        inside, outside = (s.after if new > old else s.before for s in (own, origin.rest))
        own_rate, rest_rate = formats.percents_apart(inside.value, outside.value, target)
        before, after = formats.percents_apart(old, new)
        return words.format(group=group, before=before, after=after, own=own_rate, rest=rest_rate)
    if measure.kind is Kind.SIGNAL:
        words = _("it comes from {group}, where it went from {before} to {after}")
    elif (own.after.value or 0) < (own.before.value or 0):
        words = _("it comes from {group} getting worse, from {before} to {after}")
    else:
        words = _("it comes from {group} getting better, from {before} to {after}")
    before, after = formats.percents_apart(own.before.value, own.after.value, target)
    return words.format(group=group, before=before, after=after)


def _group_words(group: Group, names_topics: bool) -> str:
    if group.of_people:
        return _("the chats of {name}").format(name=group.value)
    if not names_topics and _SUBJECT.search(group.field.casefold()):
        return _("one topic")
    name = formats.quoted(field_value(group.field, group.value))
    if group.field != ComputedField.TOPIC:
        return _("{name} ({field})").format(name=name, field=field_name(group.field))
    return _("the topic {name}").format(name=name)


def _possible_causes(before: Matrix, after: Matrix, measure: Measure) -> list[str]:
    """The topic, the agent and the file's own like fields, but none that a rule is about."""
    criteria = [before.criteria[column] for column in measure.columns]
    read = {c.rule.field_read for c in criteria if c.rule}
    records, numbers = before.records, np.union1d(before.dialogs.numbers, after.dialogs.numbers)
    return [
        name
        for name in records.field_names(numbers)
        if name not in read
        and _is_circumstance(name)
        and len(records.field_column(name, numbers).present_values()) <= _MOST_GROUPS
    ]


def _is_circumstance(field: str) -> bool:
    if field.startswith("@"):
        return field in (ComputedField.TOPIC, ComputedField.ASSIGNEE, ComputedField.TEAM)
    name = field.casefold()
    return bool(names_agents(name) or _CIRCUMSTANCE.search(name)) and not _OUTCOME.search(name)


def _by_own_results(
    before: Matrix, after: Matrix, measure: Measure, origin: Origin[Group]
) -> Origin[Group] | None:
    """An agent is named only if it holds without the bot's and their colleagues' failures."""
    own, whole = [], []
    for side, others in zip((before, after), origin.rest, strict=True):
        team = by_person(side, origin.group.field)
        theirs = team.matrix[team.people.is_one_of([origin.group.value])]
        own.append(Rate.of_scores(measure.values(theirs)))
        whole.append(own[-1] + others)
    if not all(rate.count for rate in whole):
        return None
    found = origin_in(Sides(*whole), origin.group, Sides(*own), z_score(0.95))
    same_way = found and _has_fallen(found) == _has_fallen(origin)
    return found if same_way else None


def _has_fallen(origin: Origin[Group]) -> bool:
    before, after = ((a + b).value or 0 for a, b in zip(origin.own, origin.rest, strict=True))
    return after < before
