"""One agent's results against the team's, fit to hand to them: no colleague is named."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

import numpy as np

from core.analysis.figures import FAIL, PASS, Tally
from core.analysis.matrix import Matrix
from core.analysis.periods import Period, start_day, usual_step
from core.analysis.rates import Rate, rates_by
from core.analysis.spreads import Spread, spread_of
from core.analysis.trends import periods_of
from core.domain.arrays import Mask, Numbers
from core.domain.checklists import Criterion
from core.domain.dialogs import Dialog, Role
from core.domain.fields import TIME_FIELDS
from core.domain.verdicts import Quote, Verdict
from core.results.loader import results_in
from core.results.numbers import NumberField
from core.results.people import ByPerson
from core.team.colleagues import hiding_from, without_other_people
from core.translations import _
from core.translations.vocabulary import claim_status_name

_WEAKEST = 3
_FAILURES_EACH = 2


@dataclass(frozen=True)
class Example:
    dialog_number: int
    dialog_title: str
    day: date | None
    criterion: Criterion
    reason: str
    quote: str


@dataclass(frozen=True)
class AgentProfile:
    """Each pair of figures is the person's own, then the whole team's."""

    person: str
    # Their chats, with the results that count for them.
    own: Matrix
    score: Rate
    team_score: Rate
    trend: list[tuple[Period, Rate, Rate]]
    # The criteria that counted for them, the weakest first.
    criteria: list[tuple[Criterion, Tally, Tally]]
    # The latest failures and passes of their weakest criteria.
    examples: list[Example]
    good_examples: list[Example]
    # By field, where messages have times. They are the chats' own, and in no score.
    times: dict[str, tuple[Spread, Spread]]


def agent_profile(shares: ByPerson, person: str, fewest_hidden: int = 0) -> AgentProfile:
    """A figure of the team's is left empty unless it hides `fewest_hidden` other people."""
    team, theirs = shares.matrix, shares.people.is_one_of([person])
    own = team[theirs]

    def hides_enough(counting: Mask) -> bool:
        if not fewest_hidden:
            return True
        return len(np.unique(shares.people.codes[counting & ~theirs])) >= fewest_hidden

    def of_team(criterion: Criterion) -> Tally:
        counting = team.outcomes[:, team.column(criterion.key)] <= FAIL
        return team.tallies[criterion.key] if hides_enough(counting) else Tally()

    counted = [c for c in team.criteria if own.tallies[c.key].counted]
    counted.sort(key=lambda criterion: own.tallies[criterion.key].pass_rate or 0)
    weakest, scored = counted[:_WEAKEST], ~np.isnan(team.scores)
    failing, passing = _varied(own, weakest, FAIL, _FAILURES_EACH), _varied(own, weakest, PASS, 1)
    return AgentProfile(
        person=person,
        own=own,
        score=Rate.of_scores(own.scores),
        team_score=Rate.of_scores(team.scores) if hides_enough(scored) else Rate(),
        trend=_trend(team, theirs, hides_enough),
        criteria=[(c, own.tallies[c.key], of_team(c)) for c in counted],
        examples=examples_of(own, person, failing),
        good_examples=examples_of(own, person, passing),
        times=_times(team, theirs, hides_enough),
    )


def latest(own: Matrix, criterion: Criterion, outcome: int) -> Numbers:
    """The rows with this outcome, newest first. Passes come from chats with no failure, if any."""
    rows = np.flatnonzero(own.outcomes[:, own.column(criterion.key)] == outcome)
    spoilt = own.failures[rows].any(axis=1) & (outcome == PASS)
    return rows[np.lexsort((-own.dialogs.started_at[rows], spoilt))]


def _varied(
    own: Matrix, criteria: list[Criterion], outcome: int, each: int
) -> list[tuple[int, Criterion]]:
    """A bad chat fails many criteria, so it is shown again only where there is no other."""
    cells: list[tuple[int, Criterion]] = []
    for criterion in criteria:
        rows = latest(own, criterion, outcome)
        is_shown = np.isin(rows, [row for row, _criterion in cells])
        cells += [(row, criterion) for row in rows[np.argsort(is_shown, kind="stable")][:each]]
    return cells


def examples_of(own: Matrix, person: str, cells: list[tuple[int, Criterion]]) -> list[Example]:
    own_names, hidden = hiding_from(own.records, person)
    distinct = sorted({int(own.dialogs.numbers[row]) for row, _criterion in cells})
    dialogs = {dialog.number: dialog for dialog in own.records.load_dialogs(distinct)}
    results = dict(zip(distinct, results_in(own, distinct), strict=True))
    examples = []
    for row, criterion in cells:
        if (dialog := dialogs.get(number := int(own.dialogs.numbers[row]))) is None:
            continue
        result, cell = results[number][criterion.key], (row, own.column(criterion.key))
        verdict = result.verdict if own.by_judge[cell] == own.outcomes[cell] else None
        note = (result.note or result.label.note) if result.label else ""
        if result.label and not (verdict or note):
            note = _("A person has answered.")
        said = _own_part(dialog, verdict, note, own_names)
        # Everyone in a chat shares its passes, but what is quoted may be someone else's work.
        if own.outcomes[cell] == PASS and not _is_about_them(dialog, verdict, own_names):
            said = "", ""
        # Internal notes are stored as system messages, and may be a colleague's.
        if verdict and any(dialog.messages[q.message].role is Role.SYSTEM for q in verdict.quotes):
            said = "", ""
        reason, quote = without_other_people([hidden(text) for text in said], dialog, own_names)
        day = start_day(own.dialogs, row, own.zone)
        examples.append(Example(number, hidden(dialog.title), day, criterion, reason, quote))
    return examples


def _trend(
    team: Matrix, theirs: Mask, hides_enough: Callable[[Mask], bool]
) -> list[tuple[Period, Rate, Rate]]:
    dated = team.dialogs.dated
    if not dated.any():
        return []
    periods, places = periods_of(team, usual_step(team.dialogs.started_at[dated]))
    scores, mine = team.scores[dated], theirs[dated]
    own = rates_by(places[mine], scores[mine], len(periods))
    of_all = np.full(len(team), -1)
    of_all[dated] = np.where(np.isnan(scores), -1, places)
    return [
        (periods[place], own[place], rate if hides_enough(of_all == place) else Rate())
        for place, rate in enumerate(rates_by(places, scores, len(periods)))
    ]


def _times(
    team: Matrix, theirs: Mask, hides_enough: Callable[[Mask], bool]
) -> dict[str, tuple[Spread, Spread]]:
    _numbers, once_each = np.unique(team.dialogs.numbers, return_index=True)
    times = {}
    for name in TIME_FIELDS:
        values = NumberField(team, name).values
        if (own := spread_of(values[theirs])).dialogs:
            is_shown = hides_enough(~np.isnan(values))
            times[name.value] = own, spread_of(values[once_each]) if is_shown else Spread()
    return times


def _is_about_them(dialog: Dialog, verdict: Verdict | None, own_names: set[str]) -> bool:
    quoted = [dialog.messages[quote.message] for quote in verdict.quotes] if verdict else []
    replies = [message for message in dialog.messages if message.role is Role.AGENT]
    return all(
        m.role is Role.AGENT and (not m.author or m.author in own_names) for m in quoted or replies
    )


def _own_part(
    dialog: Dialog, verdict: Verdict | None, note: str, own_names: set[str]
) -> tuple[str, str]:
    """The reason and the quote. A fact check's may be about a colleague's claim as well."""
    if verdict is None:
        return note, ""

    def is_own(quote: Quote) -> bool:
        message = dialog.messages[quote.message]
        return message.role is Role.AGENT and (not message.author or message.author in own_names)

    if (
        verdict.other_quotes
        and (mine := next(filter(is_own, verdict.quotes), None)) != verdict.quote
    ):
        # A rule found several messages at fault, and its reason is about a colleague's.
        return note, mine.text if mine else ""
    failing = [(claim, claim.quote) for claim in verdict.claims if claim.status.fails]
    own = [(claim, quote) for claim, quote in failing if quote and is_own(quote)]
    if 0 < len(own) < len(failing):
        lines = (f"{claim_status_name(claim.status)}: {claim.text}" for claim, _quote in own)
        return "\n".join(lines), own[0][1].text
    return note or verdict.reason, verdict.quote.text if verdict.quote else ""
