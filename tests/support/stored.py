"""Putting dialogs, checklists and known verdicts into the real store."""

from datetime import UTC, datetime

from core.domain.checklists import Answer, Checklist, Criterion
from core.domain.dialogs import Dialog, Message, Role
from core.domain.filters import DialogFilter
from core.domain.verdicts import Fault, Result, Verdict, verdict_key
from core.store.checklists import remember_use, save_checklist
from core.store.dialogs import find_dialogs, load_dialogs
from core.store.preferences import time_zone
from core.store.uploads import save_upload
from core.store.verdicts import Entry, record

JUDGE = "openai:test-model"
MONDAY = datetime(2026, 3, 2, 9, tzinfo=UTC)
PROMPT_VERSION = "test"


def dialog(id, *texts, started_at=MONDAY, **rest):
    """The texts alternate between customer and bot; pass a Message for anything else."""
    messages = [
        text
        if isinstance(text, Message)
        else Message(role=[Role.CUSTOMER, Role.BOT][i % 2], text=text)
        for i, text in enumerate(texts or (f"Question {id}", f"Reply {id}"))
    ]
    return Dialog(id=id, started_at=started_at, messages=messages, **rest)


def criterion(key, **rest):
    return Criterion(**{"key": key, "question": f"Is it {key}?", **rest})


def store_dialogs(dialogs, source="Support bot", **options):
    """Returns the upload's dialogs as stored, new ones in the order given."""
    upload = save_upload(source, [("chats.csv", dialogs)], **options)
    return list(
        load_dialogs(find_dialogs(DialogFilter(upload_id=upload.id, excluded=None)).numbers)
    )


def store_checklist(*criteria, name="Support", **rest):
    return save_checklist(Checklist(name=name, criteria=criteria, **rest))


def result_of(criterion, answer, **details):
    return Result(
        criterion, **{"fault" if isinstance(answer, Fault) else "verdict": answer}, **details
    )


def store_results(version, dialogs, answer_for, judge=JUDGE, prompt_version=PROMPT_VERSION):
    """`answer_for(dialog, criterion)` gives an answer, a Verdict, a Fault, or None for unasked."""
    entries, zone = [], time_zone()
    for stored in dialogs:
        reference = version.checklist.reference_for(stored, zone)
        for one in version.checklist.criteria:
            answer = answer_for(stored, one)
            if answer is None:
                continue
            if not isinstance(answer, Verdict | Fault):
                answer = Verdict(answer=Answer(answer), reason=f"The answer is {answer}.")
            entries.append(
                Entry(
                    key=verdict_key(
                        stored.messages_fingerprint, one, reference, judge, prompt_version
                    ),
                    result=result_of(one, answer, dialog_number=stored.number),
                    policy=reference.policy,
                    messages=stored.messages,
                    messages_fingerprint=stored.messages_fingerprint,
                    criterion_id=version.criterion_ids[one.key],
                )
            )
    record(judge, prompt_version, entries)
    remember_use(version.checklist_id, judge, {stored.source_id for stored in dialogs})
