"""A reference that changes over time: prices from today on, or a correction of a mistake."""

from datetime import date

from core.authoring.properties import tidy
from core.domain.base import RefusedError
from core.domain.checklists import Checklist, EarlierReference, Reference, Wording
from core.domain.dialogs import Message, Role
from core.judges.connections import open_hosted_judge
from core.judges.hosted.prompt import PASSAGES_NOTE
from core.judges.protocol import Case
from core.judges.tokens import count_tokens
from core.translations import _, formats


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
