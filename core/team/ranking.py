"""The agents in order, each against what their colleagues would score on like chats."""

import re
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from core.analysis.figures import FAIL, PASS
from core.analysis.like_with_like import colleagues_of_each
from core.analysis.matrix import Matrix
from core.analysis.rates import Change, Difference, Rate, compare_rates, rates_by
from core.domain.arrays import FieldColumn, Numbers
from core.domain.checklists import Criterion
from core.domain.fields import ComputedField, names_agents
from core.domain.filters import DialogFilter
from core.domain.phrases import comparable
from core.results.breakdown import ENOUGH_TO_RANK
from core.results.people import ByPerson, by_person
from core.store.teams import team_of_agents
from core.translations import _, formats
from core.translations.vocabulary import field_name, field_value

# What came to an agent. A rating, a status or a tag may be their own doing, and excuses nothing.
_SAYS_WHAT_CAME = re.compile(
    r"(?<![a-z])(topic|category|intent|(contact|ticket|request|issue) ?(reason|type)|channel|via)s?"
    r"(?![a-z])|^reason$"
    r"|(?<![а-я])(тем[аы]|тематика|категория|(причина|тип) обращения|канал)(?![а-я])"
)
_MOST_KINDS = 4
# A smaller allowance than this is not worth a sentence.
_NOTICEABLE = 0.02


class Standing(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    # Clearly apart from the others, but no longer once like is compared with like.
    HARDER_CHATS = "harder_chats"
    EASIER_CHATS = "easier_chats"
    UNCLEAR = "unclear"
    TOO_FEW = "too_few"

    @property
    def words(self) -> str:
        return {
            Standing.BETTER: Change.BETTER.signed(Change.BETTER.words),
            Standing.WORSE: Change.WORSE.signed(Change.WORSE.words),
            Standing.HARDER_CHATS: _("Gets harder chats"),
            Standing.EASIER_CHATS: _("Gets easier chats"),
            Standing.UNCLEAR: Change.UNCLEAR.words,
            Standing.TOO_FEW: _("Too few to rank"),
        }[self]


@dataclass(frozen=True)
class Ranked:
    """In `difference`, before is the colleagues on like chats, and after is the agent."""

    name: str
    score: Rate
    colleagues: Rate
    difference: Difference
    standing: Standing
    hardest: tuple[str, str] | None
    critical_failures: int
    # The criterion on which they fail most often beyond what the team does.
    weakest: Criterion | None

    @property
    def advice(self) -> str:
        if self.weakest is None:
            return ""
        name = formats.quoted(self.weakest.short_name)
        return _("Start with {criterion}.").format(criterion=name)

    @property
    def allowance(self) -> str:
        """A sentence on their mix of chats, where it matters."""
        usual, alike = self.colleagues.value, self.difference.before.value
        if usual is None or alike is None or self.standing is Standing.TOO_FEW:
            return ""
        explains = self.standing in (Standing.HARDER_CHATS, Standing.EASIER_CHATS)
        if abs(alike - usual) < _NOTICEABLE and not explains:
            return ""
        sentence = (
            _(
                "Their chats are harder than most: colleagues would score {alike} on them, "
                "not {usual}."
            )
            if alike < usual
            else _(
                "Their chats are easier than most: colleagues would score {alike} on them, "
                "not {usual}."
            )
        )
        shown = formats.percents_apart(alike, usual)
        sentence = sentence.format(alike=shown[0], usual=shown[1])
        if self.hardest:
            field, value = self.hardest
            named = {"field": field_name(field), "value": field_value(field, value)}
            sentence += " " + _("The main cause is “{value}” ({field}).").format(**named)
        return sentence


@dataclass(frozen=True)
class Ranking:
    """The lowest against their colleagues come first, and those with too few chats last."""

    agents: list[Ranked]
    allows_for: list[str]
    unattributed: int


def team_in_view(
    matrix: Matrix, wanted: DialogFilter, field: str = ComputedField.ASSIGNEE
) -> ByPerson:
    """A team's chats hold guests from other teams, who are left out."""
    shares = by_person(matrix, field)
    if not (teams := wanted.fields.get(ComputedField.TEAM)):
        return shares
    team_of = team_of_agents()
    people = shares.people
    rows = people.is_one_of(name for name in people.values if team_of.get(name, "") in teams)
    return ByPerson(shares.matrix[rows], people[rows], shares.unattributed, shares.doubtful[rows])


def whom_to_coach(matrix: Matrix, wanted: DialogFilter, most: int = 3) -> list[Ranked]:
    """Those who are below their colleagues by more than chance, the lowest first."""
    agents = rank_agents(team_in_view(matrix, wanted)).agents
    return [one for one in agents if one.standing is Standing.WORSE][:most]


def rank_agents(shares: ByPerson) -> Ranking:
    team, people = shares.matrix, shares.people
    size, kinds = len(people.values), _kinds_of_chat(team)
    scores = rates_by(people.codes, team.scores, size)
    tested = sum(score.count >= ENOUGH_TO_RANK for score in scores)
    colleagues = colleagues_of_each(people, team.scores, kinds)
    at_worst = None
    if shares.unattributed:
        worst = shares.at_worst.scores
        at_worst = rates_by(people.codes, worst, size), colleagues_of_each(people, worst, kinds)
    critical = np.bincount(people.codes, team.critical_failures.sum(axis=1), size)
    weakest = _weakest(team, people.codes, size)
    agents = []
    for code in np.unique(people.codes).tolist():
        score, others = scores[code], colleagues[code]
        difference = compare_rates(others.on_like_chats, score, tested)
        plainly = compare_rates(others.on_their_own, score, tested).change
        if at_worst:
            rest, own = at_worst[1][code].on_like_chats, at_worst[0][code]
            # What holds only while shared failures count for nobody is not said at all.
            if (other_way := compare_rates(rest, own, tested)).change is not difference.change:
                plainly = Change.UNCLEAR
            difference = difference.allowing_for(other_way)
        agents.append(
            Ranked(
                name=people.values[code],
                score=score,
                colleagues=others.on_their_own,
                difference=difference,
                standing=_standing(difference, plainly, others.on_their_own),
                hardest=others.hardest,
                critical_failures=int(critical[code]),
                weakest=weakest[code],
            )
        )
    agents.sort(
        key=lambda one: (
            (1, -one.score.count)
            if one.standing is Standing.TOO_FEW
            else (0, one.difference.size or 0)
        )
    )
    return Ranking(agents, [kind.name for kind in kinds], shares.unattributed)


def _standing(like_with_like: Difference, plainly: Change, colleagues: Rate) -> Standing:
    if like_with_like.after.count < ENOUGH_TO_RANK:
        return Standing.TOO_FEW
    if like_with_like.change is not Change.UNCLEAR:
        return Standing(like_with_like.change)
    own, alike, usual = (
        one.value or 0 for one in (like_with_like.after, like_with_like.before, colleagues)
    )
    # The mix is named only where it accounts for most of the gap.
    if plainly is Change.UNCLEAR or abs(own - alike) > abs(own - usual) / 2:
        return Standing.UNCLEAR
    return Standing.HARDER_CHATS if plainly is Change.WORSE else Standing.EASIER_CHATS


def _kinds_of_chat(team: Matrix) -> list[FieldColumn]:
    numbers = team.dialogs.numbers
    names = [
        name
        for name in team.records.field_names(numbers)
        if _SAYS_WHAT_CAME.search(comparable(name).replace("_", " ")) and not names_agents(name)
    ]
    # The topics that Chatcheck found come first, in case there are too many.
    names.sort(key=lambda name: name != ComputedField.TOPIC)
    columns = (team.records.field_column(name, numbers) for name in names)
    return [one for one in columns if np.ptp(one.codes)][:_MOST_KINDS]


def _weakest(team: Matrix, people: Numbers, size: int) -> list[Criterion | None]:
    excess = np.zeros((size, len(team.criteria) + 1))
    for column, outcomes in enumerate(team.outcomes.T, 1):
        failed, passed = (np.bincount(people[outcomes == o], minlength=size) for o in (FAIL, PASS))
        usual = failed.sum() / max(failed.sum() + passed.sum(), 1)
        excess[:, column] = failed - usual * (failed + passed)
    # Less than one failure more than usual is nobody's weakness.
    excess[:, 0] = 1 - 1e-9
    return [(None, *team.criteria)[column] for column in excess.argmax(axis=1).tolist()]
