"""One agent's results against the team's, fit to hand to them: no colleague is named."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date

import numpy as np

from core.analysis.figures import FAIL, Tally
from core.analysis.matrix import Matrix
from core.analysis.people import by_person
from core.analysis.periods import Period, day_of, split_by_period, usual_step
from core.analysis.rates import Rate, rates_by
from core.domain.checklists import Criterion
from core.domain.dialogs import Role
from core.domain.fields import ComputedField
from core.store.dialogs import load_dialogs
from core.store.fields import spellings
from core.store.preferences import time_zone
from core.store.results import load_results
from core.translations import _

_WEAKEST = 3
_EXAMPLES_EACH = 3


@dataclass(frozen=True)
class Example:
    dialog_number: int
    dialog_title: str
    day: date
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
    team, people, _unattributed = by_person(matrix, field)
    theirs = people.is_one_of([person])
    own = team[theirs]
    times = team.dialogs.started_at
    periods, places = split_by_period(times, usual_step(times), time_zone())
    own_rates = rates_by(places[theirs], own.scores, len(periods))
    team_rates = rates_by(places, team.scores, len(periods))
    counted = [c for c in matrix.criteria if own.tallies[c.key].counted]
    counted.sort(key=lambda criterion: own.tallies[criterion.key].pass_rate or 0)
    return CoachingSheet(
        person=person,
        score=Rate.of_scores(own.scores),
        team_score=Rate.of_scores(team.scores),
        trend=list(zip(periods, own_rates, team_rates, strict=True)),
        criteria=[(c, own.tallies[c.key], team.tallies[c.key]) for c in counted],
        examples=_examples(own, counted[:_WEAKEST], person, people.values),
    )


def name_remover(colleagues: Iterable[str], own_names: Iterable[str]) -> Callable[[str], str]:
    """Replaces colleagues' names: whole, by first or last name, and in any Russian case."""
    own = {word.casefold() for name in own_names for word in _words(name)}
    # An id such as "17" would take prices and dates with it.
    names = sorted({n for n in colleagues if _words(n) and n.casefold() not in own}, key=len)
    words = {word for name in names for word in _words(name) if word.casefold() not in own}
    # Letter case counts, so that Will and Mark leave "will" and "mark" alone.
    parts = {form for w in words for form in (w[0].upper() + w[1:], w.capitalize(), w.upper())}
    if not names:
        return lambda text: text
    one = "|".join([*map(re.escape, reversed(names)), *map(_inflected, sorted(parts))])
    pattern = re.compile(rf"(?<!\w)(?:{one})(?: (?:{one}))*(?!\w)")
    return lambda text: pattern.sub(_("[colleague]"), text)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]{2,}", name.partition("@")[0])


def _inflected(word: str) -> str:
    if not re.fullmatch("[А-ЯЁ][а-яё]{2,}", word):
        return word
    stem = re.sub("(?:ий|ая|[аяйь])$", "", word)
    return f"{stem}(?:[аеиуыюяйь]|[аиоеы]й|[оеиы]м|[оеу]ю|ая|и[еиюя]|ием|ого|ому)?"


def _examples(own: Matrix, weakest: list[Criterion], person: str, team: list[str]) -> list[Example]:
    newest_first = np.argsort(-own.dialogs.started_at, kind="stable")
    merged, zone = spellings(), time_zone()
    own_names = {person, *(spelling for spelling, name in merged.items() if name == person)}
    examples = []
    for criterion in weakest:
        column = own.column(criterion.key)
        rows = newest_first[own.outcomes[newest_first, column] == FAIL][:_EXAMPLES_EACH]
        for row in rows.tolist():
            number = int(own.dialogs.numbers[row])
            for dialog in load_dialogs([number]):
                result = next(load_results(own.version, own.judge, [number]))[criterion.key]
                authors = {m.author or "" for m in dialog.messages if m.role is Role.AGENT}
                hidden = name_remover({*team, *merged, *authors} - own_names, own_names)
                verdict = result.verdict if own.by_judge[row, column] == FAIL else None
                reason = (result.label and result.label.note) or (verdict.reason if verdict else "")
                quote = verdict.quote.text if verdict and verdict.quote else ""
                day = day_of(own.dialogs.started_at[row], zone)
                examples.append(
                    Example(number, dialog.title, day, criterion, hidden(reason), hidden(quote))
                )
    return examples
