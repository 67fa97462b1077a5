"""Ways to change a checklist. Each returns a new one; nothing here is stored."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any

from core.authoring.keys_and_titles import (
    automatic_title,
    has_automatic_title,
    new_criterion,
    unused,
)
from core.authoring.library import is_starter_title
from core.authoring.pasting import questions_in
from core.authoring.phrasing import subject_of
from core.authoring.properties import MOST_CRITERIA, tidy, too_many_criteria
from core.authoring.rule_edits import consistent, question_after
from core.authoring.rule_texts import checked_rule, rule_question
from core.domain.base import RefusedError
from core.domain.checklists import About, Checklist, Criterion, EarlierReference, Reference, Wording
from core.domain.dialogs import Message, Role
from core.domain.rules.base import MOST_PHRASES, Rule
from core.judges.connections import open_hosted_judge
from core.judges.hosted.prompt import PASSAGES_NOTE
from core.judges.protocol import Case
from core.judges.tokens import count_tokens
from core.translations import _, formats


def add_questions(checklist: Checklist, text: str, two_speakers: bool = False) -> Checklist:
    """Where both a bot and agents speak, a question that names one is about that one alone."""
    added = (
        new_criterion(
            pasted.question,
            group=pasted.group,
            about=subject_of(pasted.question) if two_speakers else About.DIALOG,
        )
        for pasted in questions_in(text)
    )
    return add_criteria(checklist, added)


def add_criteria(checklist: Checklist, added: Iterable[Criterion]) -> Checklist:
    """Those that the checklist already has are passed over."""
    criteria = list(checklist.criteria)
    present = set(map(_meaning, criteria))
    for criterion in added:
        if _meaning(criterion) not in present:
            present.add(_meaning(criterion))
            criteria.append(_fitted(criterion, criteria))
            checklist = _with_criteria(checklist, criteria)
    return checklist


def is_among(criterion: Criterion, criteria: Iterable[Criterion]) -> bool:
    return _meaning(criterion) in map(_meaning, criteria)


def change_criterion(checklist: Checklist, key: str, /, **changes: Any) -> Checklist:
    """Rewording keeps the key. A title that was made from the question follows it."""
    old = checklist.criterion(key)
    others = [other for other in checklist.criteria if other is not old]
    changes = {name: tidy(v) if type(v) is str else v for name, v in changes.items()}
    if changes.get("question") == "":
        raise RefusedError(_("A criterion needs a question; to get rid of it, press Remove."))
    if changes.get("key") in ["", *(other.key for other in others)]:
        raise RefusedError(_("Each criterion needs a key of its own; choose another."))
    new = consistent(Criterion(**{**dict(old), **changes}))
    if "question" not in changes:
        new = new.model_copy(update={"question": question_after(old, new)})
    if changes.get("title") == "" or ("title" not in changes and _title_follows(old, new)):
        new = _retitled(new, others)
    return _with_criteria(checklist, [new if one is old else one for one in checklist.criteria])


def add_rule(checklist: Checklist, rule: Rule) -> Checklist:
    """Its key is its kind, which stays true whatever goes into its blanks."""
    added = Criterion(key=rule.kind, question=rule_question(rule, About.DIALOG), rule=rule)
    criteria = checklist.criteria
    return _with_criteria(checklist, [*criteria, _fitted(_retitled(added, criteria), criteria)])


def change_rule(checklist: Checklist, key: str, settings: Mapping[str, Any]) -> Checklist:
    """The rule's other settings stay."""
    rule = checklist.criterion(key).rule
    changed = checked_rule({**rule.written, **settings}) if rule else None
    return change_criterion(checklist, key, rule=changed)


def change_only_for(checklist: Checklist, key: str, field: str, values: Iterable[str]) -> Checklist:
    """With no values, the field no longer narrows the criterion."""
    only_for = {**checklist.criterion(key).only_for, field: [*filter(None, map(tidy, values))]}
    kept = {name: wanted[:MOST_PHRASES] for name, wanted in only_for.items() if wanted}
    return change_criterion(checklist, key, only_for=kept)


def remove_criterion(checklist: Checklist, key: str) -> Checklist:
    return _with_criteria(checklist, [one for one in checklist.criteria if one.key != key])


def move_criterion(checklist: Checklist, key: str, position: int) -> Checklist:
    """`position` counts from 0."""
    criteria = [one for one in checklist.criteria if one.key != key]
    criteria.insert(max(position, 0), checklist.criterion(key))
    return _with_criteria(checklist, criteria)


def duplicate_criterion(checklist: Checklist, key: str) -> Checklist:
    original = checklist.criterion(key)
    criteria = list(checklist.criteria)
    criteria.insert(criteria.index(original) + 1, _fitted(original, criteria))
    return _with_criteria(checklist, criteria)


def replace_criterion(checklist: Checklist, key: str, parts: Sequence[Criterion]) -> Checklist:
    """One part is a rewording and keeps the key. A split makes new criteria, with new trends."""
    if len(parts) == 1:
        return change_criterion(checklist, key, **parts[0].model_dump(exclude={"key", "title"}))
    criteria = list(checklist.criteria)
    original = checklist.criterion(key)
    for part in parts:
        criteria.insert(criteria.index(original), _fitted(part, criteria))
    return _with_criteria(checklist, [one for one in criteria if one is not original])


def replace_content(checklist: Checklist, imported: Checklist) -> Checklist:
    """The file wins, with its empty cells too. Only the name stays, and what the file cannot say.

    A question that the checklist already has keeps its key, and so its results.
    """
    known = {_meaning(one): one for one in checklist.criteria}
    own = {one.key: one for one in checklist.criteria}
    taken = {one.key for one in imported.criteria}
    criteria: list[Criterion] = []
    for criterion in imported.criteria:
        same = known.pop(_meaning(criterion), None)
        if same and same.key not in taken and criterion.key not in own:
            criterion = criterion.model_copy(update={"key": same.key})
        old = own.get(criterion.key)
        is_untouched = old and (criterion.title == old.title or has_automatic_title(criterion))
        if old and is_untouched and _title_follows(old, criterion):
            criterion = _retitled(criterion, [*criteria, *imported.criteria[len(criteria) + 1 :]])
        criteria.append(criterion)
    given = {name: getattr(imported, name) for name in imported.model_fields_set}
    return Checklist(**{**dict(checklist), **given, "name": checklist.name, "criteria": criteria})


def change_details(checklist: Checklist, **changes: Any) -> Checklist:
    changes = {name: tidy(v) if isinstance(v, str) else v for name, v in changes.items()}
    if changes.get("name") == "":
        raise RefusedError(_("Give the checklist a name, such as “Support bot”."))
    return Checklist(**{**dict(checklist), **changes})


def needs_date(saved: Checklist, edited: Checklist) -> bool:
    """A first reference holds for every dialog, and an imported one may come already dated."""
    added = set(edited.earlier_references) - set(saved.earlier_references)
    return (
        edited.reference != saved.reference
        and bool(saved.reference or saved.earlier_references)
        and saved.reference not in {earlier.text for earlier in added}
    )


def last_change(checklist: Checklist) -> date | None:
    """The day from which the latest reference holds."""
    return max((earlier.until for earlier in checklist.earlier_references), default=None)


def new_from(day: date, saved: Checklist, edited: Checklist) -> Checklist:
    """Dialogs that started before `day` keep the saved reference, and so their verdicts."""
    latest = last_change(edited)
    if latest and day < latest:
        sentence = _("The reference last changed on {day}; choose that day or a later one.")
        raise RefusedError(sentence.format(day=formats.day(latest)))
    if day == latest:
        return edited
    earlier = (*edited.earlier_references, EarlierReference(until=day, text=saved.reference))
    return edited.model_copy(update={"earlier_references": earlier})


def is_read_whole(reference: str, hosted_judge: str) -> bool:
    """Whether it fits beside a short dialog. If not, the judge retrieves the relevant passages."""
    judge = open_hosted_judge(hosted_judge, mask=False)
    if count_tokens(reference) > judge.context_tokens:
        return False
    case = Case((Message(role=Role.BOT, text="Hello. " * 150),), Reference(policy=reference))
    wording = Wording(question="Is it true?", check_facts=True)
    requests = judge.preview(case, [wording])
    return bool(requests) and PASSAGES_NOTE not in requests[0]


def change_earlier(checklist: Checklist, place: int, *, until: date, text: str) -> Checklist:
    earlier = list(checklist.earlier_references)
    if any(other.until == until for at, other in enumerate(earlier) if at != place):
        raise RefusedError(_("Another reference ends on that day; choose a different one."))
    earlier[place] = EarlierReference(until=until, text=tidy(text))
    return checklist.model_copy(update={"earlier_references": tuple(earlier)})


def remove_earlier(checklist: Checklist, place: int) -> Checklist:
    kept = tuple(one for at, one in enumerate(checklist.earlier_references) if at != place)
    return checklist.model_copy(update={"earlier_references": kept})


def _title_follows(old: Criterion, new: Criterion) -> bool:
    """One that nobody typed must not go on naming what no longer passes."""
    was, now = automatic_title(old), automatic_title(new)
    if has_automatic_title(old):
        return now != was
    is_flipped = new.question == old.question and new.good_answer is not old.good_answer
    # A starter's or a model's title is shorter than the automatic one, and has a sense too.
    return is_flipped and (was.startswith(f"{old.title} ") or is_starter_title(old))


def _retitled(criterion: Criterion, others: Iterable[Criterion]) -> Criterion:
    title = automatic_title(criterion)
    return criterion.model_copy(update={"title": unused(title, {one.short_name for one in others})})


def _fitted(criterion: Criterion, among: Sequence[Criterion]) -> Criterion:
    key = unused(criterion.key, {other.key for other in among}, "_")
    name = unused(criterion.short_name, {other.short_name for other in among})
    title = criterion.title if (key, name) == (criterion.key, criterion.short_name) else name
    return criterion.model_copy(update={"key": key, "title": title})


def _meaning(criterion: Criterion) -> tuple[object, ...]:
    words = " ".join(criterion.question.casefold().split()).rstrip("?. ")
    return (
        words,
        criterion.about,
        criterion.applies_when.casefold(),
        *sorted(criterion.only_for.items()),
    )


def _with_criteria(checklist: Checklist, criteria: Sequence[Criterion]) -> Checklist:
    """A longer checklist that is stored already can still be edited, though not added to."""
    if len(criteria) > max(MOST_CRITERIA, len(checklist.criteria)):
        raise RefusedError(too_many_criteria())
    return checklist.model_copy(update={"criteria": tuple(criteria)})
