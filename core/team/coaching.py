"""One agent's results against the team's, fit to hand to them: no colleague is named."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from core.analysis.figures import FAIL, Tally
from core.analysis.matrix import Matrix
from core.analysis.periods import Period, split_by_period, start_day, usual_step
from core.analysis.rates import Rate, rates_by
from core.domain.checklists import Criterion
from core.domain.dialogs import Dialog, Role
from core.domain.fields import ComputedField
from core.domain.verdicts import Quote, Verdict
from core.results.people import by_person
from core.store.arrays import Mask
from core.store.dialogs import load_dialogs
from core.store.fields import spellings
from core.store.preferences import time_zone
from core.store.results import load_results
from core.team.colleagues import name_remover, without_other_people
from core.translations.vocabulary import claim_status_name

_WEAKEST = 3
_EXAMPLES_EACH = 3


@dataclass(frozen=True)
class Example:
    dialog_number: int
    dialog_title: str
    day: date | None
    criterion: Criterion
    reason: str
    quote: str


@dataclass(frozen=True)
class CoachingSheet:
    """Each pair of figures is the person's own, then the whole team's."""

    person: str
    score: Rate
    team_score: Rate
    trend: list[tuple[Period, Rate, Rate]]
    # The criteria that counted for them, the weakest first.
    criteria: list[tuple[Criterion, Tally, Tally]]
    # The latest failures of their weakest criteria.
    examples: list[Example]


def coaching_sheet(
    matrix: Matrix, person: str, field: str = ComputedField.ASSIGNEE
) -> CoachingSheet:
    shares = by_person(matrix, field)
    team, people = shares.matrix, shares.people
    theirs = people.is_one_of([person])
    own = team[theirs]
    counted = [c for c in matrix.criteria if own.tallies[c.key].counted]
    counted.sort(key=lambda criterion: own.tallies[criterion.key].pass_rate or 0)
    return CoachingSheet(
        person=person,
        score=Rate.of_scores(own.scores),
        team_score=Rate.of_scores(team.scores),
        trend=_trend(team, theirs),
        criteria=[(c, own.tallies[c.key], team.tallies[c.key]) for c in counted],
        examples=_examples(own, counted[:_WEAKEST], person, people.values),
    )


def _trend(team: Matrix, theirs: Mask) -> list[tuple[Period, Rate, Rate]]:
    dated = team.dialogs.dated
    if not dated.any():
        return []
    times, scores, theirs = team.dialogs.started_at[dated], team.scores[dated], theirs[dated]
    periods, places = split_by_period(times, usual_step(times), time_zone())
    own_rates = rates_by(places[theirs], scores[theirs], len(periods))
    return list(zip(periods, own_rates, rates_by(places, scores, len(periods)), strict=True))


def _examples(own: Matrix, weakest: list[Criterion], person: str, team: list[str]) -> list[Example]:
    newest_first = np.argsort(-own.dialogs.started_at, kind="stable")
    merged, zone = spellings(), time_zone()
    own_names = {person, *(spelling for spelling, name in merged.items() if name == person)}
    hidden = name_remover({*team, *merged} - own_names, own_names)
    examples = []
    for criterion in weakest:
        column = own.column(criterion.key)
        rows = newest_first[own.outcomes[newest_first, column] == FAIL][:_EXAMPLES_EACH]
        for row in rows.tolist():
            number = int(own.dialogs.numbers[row])
            for dialog in load_dialogs([number]):
                result = next(load_results(own.version, own.judge, [number]))[criterion.key]
                verdict = result.verdict if own.by_judge[row, column] == FAIL else None
                note = result.label.note if result.label else ""
                texts = [hidden(text) for text in _own_part(dialog, verdict, note, own_names)]
                reason, quote = without_other_people(texts, dialog, own_names)
                day = start_day(own.dialogs, row, zone)
                examples.append(Example(number, dialog.title, day, criterion, reason, quote))
    return examples


def _own_part(
    dialog: Dialog, verdict: Verdict | None, note: str, own_names: set[str]
) -> tuple[str, str]:
    """The reason and the quote. A fact check's may be about a colleague's claim as well."""
    if verdict is None:
        return note, ""

    def is_own(quote: Quote) -> bool:
        message = dialog.messages[quote.message]
        return message.role is Role.AGENT and (not message.author or message.author in own_names)

    failing = [(claim, claim.quote) for claim in verdict.claims if claim.status.fails]
    own = [(claim, quote) for claim, quote in failing if quote and is_own(quote)]
    if 0 < len(own) < len(failing):
        lines = (f"{claim_status_name(claim.status)}: {claim.text}" for claim, _quote in own)
        return "\n".join(lines), own[0][1].text
    return note or verdict.reason, verdict.quote.text if verdict.quote else ""
