"""Judged dialogs whose ids are 0, 1, 2…, and people's answers to them."""

from core.domain.checklists import Answer
from core.domain.filters import DialogFilter
from core.domain.verdicts import Label, LabelOrigin
from core.results.loader import load_matrix
from core.rights import OWNER
from core.store.audits import close_audit
from core.store.checklists import load_version
from core.store.labels import save_labels
from core.trust.audit import open_audit, record_answers, start_audit
from tests.support.stored import (
    JUDGE,
    criterion,
    dialog,
    store_checklist,
    store_dialogs,
    store_results,
)


class ReviewedChats:
    """`says(i)` is the judge on dialog i, for every criterion: a bool, an answer or a Verdict."""

    def __init__(self, count, says, *criteria, judge=JUDGE, chat=lambda i: (), **checklist):
        self.judge, self.says = judge, says
        self.dialogs = store_dialogs([dialog(str(i), *chat(i)) for i in range(count)])
        self.place = {stored.number: i for i, stored in enumerate(self.dialogs)}
        self.id = store_checklist(*(criteria or [criterion("polite")]), **checklist).checklist_id
        self.run()

    @property
    def version(self):
        return load_version(self.id)

    def run(self, dialogs=None):
        def answer_for(stored, one):
            return _answer(self.says(int(stored.id)))

        store_results(self.version, dialogs or self.dialogs, answer_for, self.judge)

    def matrix(self, **wanted):
        return load_matrix(OWNER, self.version, self.judge, DialogFilter(**wanted))

    def audit(self, truth, size=25, *, stop_after=None, seed=0):
        start_audit(self.matrix(), size, seed)
        audit, version = open_audit(self.matrix()), self.version
        for draw in audit.draws[:stop_after]:
            answer = _answer(truth(self.place[draw.dialog_number]))
            answers = {one.key: answer for one in version.checklist.criteria}
            record_answers(OWNER, version, audit.id, draw.dialog_number, answers)
        close_audit(audit.id)
        return audit

    def label(self, truth, places=None, origin=LabelOrigin.FILE, note=""):
        labels = [
            Label(
                dialog_number=self.dialogs[i].number,
                criterion=one.key,
                answer=_answer(truth(i)),
                origin=origin,
                note=note,
            )
            for one in self.version.checklist.criteria
            for i in places or range(len(self.dialogs))
        ]
        save_labels(self.version, labels)


def _answer(said):
    return (Answer.YES if said else Answer.NO) if isinstance(said, bool) else said
