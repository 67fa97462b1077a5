"""One chat as an agent may read it: without colleagues' names, notes or results."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime

from core.analysis.figures import FAIL, PASS
from core.analysis.matrix import Matrix
from core.domain.checklists import Criterion
from core.domain.dialogs import Message, Role, StoredDialog
from core.domain.fields import assignee
from core.domain.reviews import Dispute
from core.domain.verdicts import LabelOrigin, Quote, Result, Verdict
from core.store.own_chats import OwnNames
from core.team.colleagues import without_other_people
from core.translations import _


@dataclass(frozen=True)
class MyResult:
    criterion: Criterion
    # None once a dispute has made it not applicable.
    passed: bool | None
    reason: str
    note: str
    is_confirmed: bool
    dispute: Dispute | None
    can_dispute: bool
    # Of a failure, in the messages as the agent sees them.
    quotes: tuple[Quote, ...]


@dataclass(frozen=True)
class MyChat:
    number: int
    title: str
    started_at: datetime | None
    score: float | None
    messages: list[Message]
    # Failures first.
    results: list[MyResult]

    @property
    def quotes(self) -> list[Quote]:
        return [quote for result in self.results for quote in result.quotes]


class ChatForAgent:
    def __init__(self, dialog: StoredDialog, own: OwnNames, hide: Callable[[str], str]) -> None:
        self._dialog, self._hide = dialog, hide
        replies = [message for message in dialog.messages if message.role is Role.AGENT]
        self._signed = {m.author for m in replies if m.author and m.author in own}
        # As in the figures: whoever signs some messages did not write the unsigned ones.
        stands_in = not self._signed and assignee(dialog) in own
        self._names = self._signed or {assignee(dialog) or ""}
        self._theirs = {
            place
            for place, m in enumerate(dialog.messages)
            if (m.role is Role.AGENT and (m.author in own if m.author else stands_in))
            or (m.role is Role.SYSTEM and m.author in own)
        }
        self._is_shared = any(
            message.role is Role.AGENT and place not in self._theirs
            for place, message in enumerate(dialog.messages)
        )

    def whole(self, own: Matrix, results: dict[str, Result], raised: list[Dispute]) -> MyChat:
        dialog = self._dialog
        latest = {one.criterion: one for one in raised if one.dialog_number == dialog.number}
        # Internal notes are stored as system messages, often without their author.
        places = [
            place
            for place, message in enumerate(dialog.messages)
            if message.role is not Role.SYSTEM or place in self._theirs
        ]
        texts = self._cleaned([dialog.messages[place].text for place in places])
        messages = [self._message(place, text) for place, text in zip(places, texts, strict=True)]
        shown = [
            self._result(results[criterion.key], outcome, latest.get(criterion.key), places, texts)
            for criterion, outcome in zip(own.criteria, own.outcomes[0].tolist(), strict=True)
            if outcome in (PASS, FAIL) or criterion.key in latest
        ]
        return MyChat(
            number=dialog.number,
            title=self._hide(dialog.title),
            started_at=dialog.started_at,
            score=own.score,
            messages=messages,
            results=sorted(shown, key=lambda one: (one.passed is not False, one.dispute is None)),
        )

    def _quotes(self, verdict: Verdict, places: list[int], texts: list[str]) -> Iterator[Quote]:
        for quote in verdict.quotes:
            if quote.message in places and (quote.message in self._theirs or not self._is_shared):
                place, [text] = places.index(quote.message), self._cleaned([quote.text])
                if (start := texts[place].find(text)) >= 0:
                    yield Quote(message=place, start=start, end=start + len(text), text=text)

    def _message(self, place: int, text: str) -> Message:
        message = self._dialog.messages[place]
        author = message.author and self._hide(message.author)
        if message.role is Role.AGENT:
            author = _("You") if place in self._theirs else _("A colleague")
        return Message(role=message.role, text=text, author=author, time=message.time)

    def _result(
        self,
        result: Result,
        outcome: int,
        dispute: Dispute | None,
        places: list[int],
        texts: list[str],
    ) -> MyResult:
        verdict, label = result.verdict, result.label
        quoted = {quote.message for quote in verdict.quotes} if verdict else set()
        hidden = {n for n, m in enumerate(self._dialog.messages) if m.role is Role.SYSTEM}
        # In a shared chat, what was written about a result may be about anyone's part in it.
        is_about_them = not self._is_shared or (bool(quoted) and quoted <= self._theirs)
        is_about_them &= outcome in (PASS, FAIL) and not quoted & (hidden - self._theirs)
        # What the judge said of a pass is no evidence of a failure that a person found.
        evidence = verdict if outcome == FAIL and result.by_judge is result.outcome else None
        is_settled = label is not None and label.origin is LabelOrigin.DISPUTE
        reason, note, reply = self._cleaned(
            [
                evidence.reason if evidence and is_about_them else "",
                result.note if label and is_about_them and not is_settled else "",
                dispute.reply if dispute else "",
            ]
        )
        nameless = {"answered_by": None, "settled_by": None, "reply": reply}
        return MyResult(
            criterion=result.criterion,
            passed={PASS: True, FAIL: False}.get(outcome),
            reason=reason,
            note=note,
            is_confirmed=label is not None,
            dispute=dispute and dispute.model_copy(update=nameless),
            can_dispute=outcome == FAIL and not is_settled and not (dispute and dispute.is_open),
            quotes=tuple(self._quotes(evidence, places, texts)) if evidence else (),
        )

    def _cleaned(self, texts: list[str]) -> list[str]:
        texts = [self._hide(text) for text in texts]
        return without_other_people(texts, self._dialog, self._names) if any(texts) else texts
