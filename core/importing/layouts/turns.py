"""A row for each question with its answer. The question may be the whole history so far."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import cache, partial

from core.domain.dialogs import Role
from core.importing import words
from core.importing.formats.json_messages import messages_in, parse_cell, text_of, unfold, value_at
from core.importing.formats.tables import TextTable
from core.importing.layouts.columns import Columns
from core.importing.layouts.drafts import DialogDraft, Line, Rows, filled_down, grouped
from core.importing.layouts.grouping import (
    as_visits,
    distinct,
    drop_common_id,
    pick_returning_customer,
    regroup_exchanges,
    regroup_single_messages,
    visits_of,
)
from core.importing.layouts.histories import first_ids, new_lines, without_earlier_turns
from core.importing.layouts.message_rows import is_message_rows, speaking_column, texts_of
from core.importing.layouts.speakers import Speaker, named_speaker
from core.importing.layouts.unseen import Retries, inner_steps
from core.importing.mapping import Mapping, Meaning
from core.importing.words import role_of_word
from core.translations import N_, _

TITLE = N_("A row for each question and answer")
MEANINGS = (
    Meaning.DIALOG_ID,
    Meaning.QUESTION,
    Meaning.ANSWER,
    Meaning.TIME,
    Meaning.ANSWER_TIME,
    Meaning.ROLE,
    Meaning.POSITION,
)


_SIDES = {Meaning.QUESTION: "question", Meaning.ANSWER: "answer"}
_DURATION = re.compile(r"\d{1,4}([.,]\d+)?\s?(m?s|sec|мс|с|сек)?\.?")


class _Side:
    """One column of questions or of answers."""

    def __init__(self, rows: Rows, name: str) -> None:
        self._columns = columns = rows.columns
        self.name = name
        self.is_question = columns.meanings[name] is Meaning.QUESTION
        self.cells = rows.table.columns[name]
        self.holds_json = any(parse_cell(cell) for cell in rows.table.sample(name)[:50])
        self._side = _SIDES[columns.meanings[name]]
        self._texts = self.cells if self.holds_json else texts_of(rows, self.cells)
        self._answerers = columns.cells(Meaning.ROLE)
        self._agents = columns.cells(Meaning.ASSIGNEE)
        self._listed_speaker = cache(partial(named_speaker, columns=columns))
        self.unread_rows: list[int] = []
        self._speakers: dict[tuple[str, str], Speaker] = {}

    def lines(self, row: int, so_far: Sequence[Line], time: datetime | None) -> list[Line]:
        value = parse_cell(self.cells[row]) if self.holds_json else None
        if isinstance(value, dict) and isinstance(choices := value.get("choices"), list):
            value = next((c.get("message", c) for c in choices if isinstance(c, dict)), value)
        listed = messages_in(value) or (
            [value] if isinstance(value, dict) and "role" in value else []
        )
        messages = [part for message in listed for part in unfold(message)]
        if not messages or not all(map(self._role_word, messages)):
            said = self._texts[row] if value is None else text_of(value, self._side).strip()
            # A platform's response repeats the question, which is all the text if it had no reply.
            if value and not self.is_question and so_far and said == so_far[-1].text:
                said = ""
            if not said and value:
                self.unread_rows.append(row)
            return [Line(row, self._own_speaker(row), said, time)] if said else []
        lines = [
            Line(row, self._listed_speaker(self._role_word(message)), text)
            for message in messages
            if (text := text_of(message).strip())
        ]
        # Agent frameworks answer with the whole conversation again.
        if self.is_question or any(line.speaker.role is Role.CUSTOMER for line in lines):
            lines = new_lines(so_far, lines, is_question=self.is_question)
        if lines:
            lines[-1].time = time
        return lines

    def _role_word(self, message: dict[str, object]) -> str:
        values = value_at(message, words.keys("speaker"))
        return next((v for v in values if isinstance(v, str) and role_of_word(v)), "")

    def _own_speaker(self, row: int) -> Speaker:
        answerer = self._answerers[row] if self._answerers and not self.is_question else ""
        agent = self._agents[row] if self._agents and not self.is_question else ""
        key = (answerer, agent)
        return self._speakers.get(key) or self._speakers.setdefault(key, self._new_speaker(*key))

    def _new_speaker(self, answerer: str, agent: str) -> Speaker:
        if self.is_question:
            return Speaker(self.name, Role.CUSTOMER)
        if answerer:
            return named_speaker(answerer, self._columns, user_is_staff=True)
        if words.mentions(self.name, "bot") or words.role_in_name(agent) is Role.BOT:
            return Speaker(self.name, Role.BOT)
        if agent:
            return Speaker(agent, Role.AGENT, agent)
        return Speaker(self.name, Role.AGENT if words.mentions(self.name, "agent") else Role.BOT)


def guess(table: TextTable, mapping: Mapping) -> tuple[Columns, bool]:
    columns = Columns(table, mapping)
    if not mapping.layout and (
        columns.of(Meaning.TEXT, Meaning.TRANSCRIPT) or is_message_rows(columns)
    ):
        return columns, False
    for meaning, side in _SIDES.items():
        _pick_side(columns, meaning, side)
    if not (columns.candidates("text") and speaking_column(columns)):
        _pick_hinted_sides(columns)
    if not columns.pick_dialog_id():
        columns.pick(Meaning.DIALOG_ID, "bare_id")
    asked, answered = columns.cells(Meaning.QUESTION), columns.cells(Meaning.ANSWER)
    sides = list(zip(map(bool, asked or ()), map(bool, answered or ()), strict=False))
    if sides.count((True, True)) * 4 < len(sides):
        regroup_single_messages(columns, sides)
    elif sides:
        regroup_exchanges(columns)
    if sides:
        drop_common_id(columns)
    # "Response time" is more often how many seconds the bot took.
    times = [
        n for n in columns.candidates("answer_time") if not columns.share(n, _DURATION.fullmatch)
    ]
    columns.pick_time(Meaning.ANSWER_TIME, times)
    if not columns.pick_time(Meaning.TIME, columns.candidates("time")):
        columns.pick_time(Meaning.TIME, columns.candidates("started_at"))
    columns.pick_time(Meaning.STARTED_AT, columns.candidates("started_at"))
    if not columns.of(Meaning.TIME, Meaning.STARTED_AT):
        columns.assume_time(Meaning.TIME)
    columns.pick(Meaning.POSITION, check=columns.is_number)
    if sides:
        pick_returning_customer(columns)
        _pick_history(columns)
    columns.pick(Meaning.MESSAGE_ID)
    columns.pick(Meaning.MESSAGE_ID, "bare_id")
    columns.pick(Meaning.ROLE, "answerer")
    columns.pick(Meaning.PROMPT, check=columns.is_prose)
    columns.pick_dialog_details()
    return columns, all(columns.of(meaning) for meaning in _SIDES)


def read(rows: Rows) -> list[DialogDraft]:
    columns = rows.columns
    names = sorted(
        columns.of(*_SIDES),
        key=lambda name: (
            not words.is_heading(name, "history"),
            _number(name),
            columns.meanings[name] is Meaning.ANSWER,
            words.mentions(name, "agent"),
        ),
    )
    sides = [_Side(rows, name) for name in names]
    steps = inner_steps(rows)
    questions = columns.cells(Meaning.QUESTION) or ()
    groups = _groups(rows, is_log=bool(steps) or any(side.holds_json for side in sides))
    in_order = [group for _id, group in groups]
    asked, answered = rows.timed(in_order), rows.timed(in_order, Meaning.ANSWER_TIME)
    if sides and sides[0].holds_json and not any(asked):
        for group in in_order:
            group.sort(key=lambda row: len(messages_in(parse_cell(sides[0].cells[row]))))
    rows.put_in_order(in_order, asked)
    drafts, retries = [], Retries(rows, asked)
    for dialog_id, whole in groups:
        lines: list[Line] = []
        outer = [row for row in whole if row not in steps]
        group = retries.kept_exchanges(outer, questions)
        for row in group:
            count = len(lines)
            for side in sides:
                # An answer in a row of its own has that row's time.
                is_alone = not answered[row] and not questions[row]
                time = asked[row] if side.is_question or is_alone else answered[row]
                lines += side.lines(row, lines, time)
            if len(lines) == count:
                rows.skip(row, _("No message text"))
        start = rows.start_of(group) or next(filter(None, (asked[row] for row in group)), None)
        drafts.append(DialogDraft(dialog_id, group, lines, start))
        for row in sorted(set(outer).difference(group)):
            rows.skip(row, _("On a branch that was abandoned"))
            drafts[-1].left_out += tuple(side.cells[row] for side in sides)
    _note_steps(steps, drafts, rows, asked)
    for side in sides:
        for row in side.unread_rows:
            rows.skip(row, _("No text found in the column “{column}”").format(column=side.name))
    if sides and sides[0].holds_json:
        drafts = without_earlier_turns(drafts, columns)
    if columns.row_id:
        ids = rows.ids(Meaning.MESSAGE_ID) or ()
        for draft in drafts:
            draft.id = next((ids[row] for row in draft.rows), None) or None
    return as_visits(drafts, columns)


def _note_steps(
    steps: dict[int, int | None],
    drafts: list[DialogDraft],
    rows: Rows,
    times: Sequence[datetime | None],
) -> None:
    holder: dict[int | None, DialogDraft] = {r: d for d in drafts if steps for r in d.rows}
    ids = rows.columns.cells(Meaning.MESSAGE_ID) or rows.columns.cells(Meaning.DIALOG_ID)
    for row, top in steps.items():
        rows.skip(row, _("An inner step of a trace"))
        if draft := holder.get(top):
            draft.left_out += tuple(filter(None, [times[row]]))
            own = (ids[one] for one in (row, top) if ids and one is not None)
            draft.step_ids += tuple(filter(None, own))


def _pick_side(columns: Columns, meaning: Meaning, side: str) -> None:
    if columns.of(meaning):
        return
    names = [name for name in columns.candidates(side) if columns.is_words(name)]
    if not names:
        loose = columns.candidates(f"loose_{side}")
        if meaning is Meaning.QUESTION:
            loose += [n for n in columns.candidates("transcript") if _is_json(columns, n)]
        names = [name for name in loose if columns.is_prose(name)]
        # People write “hi” and press buttons, so beside a bot's answers a few words will do.
        if not names and meaning is Meaning.QUESTION and _has_only_answers(columns):
            names = [name for name in columns.candidates("text", loose) if columns.is_words(name)]
    names.sort(key=lambda name: not columns.is_prose(name))
    for name in names:
        # "Question 2" beside "Question 1", or "Agent's reply" beside "Bot's reply".
        is_sibling = _number(name) > 0 or (
            meaning is Meaning.ANSWER and any(words.mentions(name, who) for who in ("bot", "agent"))
        )
        if name == names[0] or is_sibling:
            columns.meanings[name] = meaning


def _has_only_answers(columns: Columns) -> bool:
    answers = [name for name in columns.candidates("answer") if columns.is_words(name)]
    return bool(answers) and not speaking_column(columns)


def _pick_hinted_sides(columns: Columns) -> None:
    """Both sides or neither, since one column of sentences may be anything."""
    others = ("expected_answer", "context", "prompt", "transcript", "subject", "hinted_remark")
    free = [n for n in columns.free() if columns.is_prose(n) and not words.is_heading(n, *others)]
    found: dict[str, Meaning] = {}
    for meaning in (Meaning.ANSWER, Meaning.QUESTION):
        if not columns.of(meaning):
            hinted = columns.candidates(f"hinted_{meaning}", [n for n in free if n not in found])
            if not hinted:
                return
            found[hinted[0]] = meaning
    for name, meaning in found.items():
        columns.assume(meaning, name)


def _pick_history(columns: Columns) -> None:
    """With nothing to group the rows by, only it holds what was said before the question."""
    ids = columns.cells(Meaning.DIALOG_ID) or ()
    if not columns.returning_customer and distinct(ids) == len(ids):
        for name in columns.candidates("history"):
            if columns.share(name, lambda cell: messages_in(parse_cell(cell))):
                columns.meanings[name] = Meaning.QUESTION


def _is_json(columns: Columns, name: str) -> bool:
    return columns.share(name, lambda cell: cell[0] in "[{" and cell[-1] in "]}") > 0.5


def _number(name: str) -> int:
    found = re.search(r"\d{1,4}$", name)
    return int(found[0]) if found else 0


def _groups(rows: Rows, is_log: bool) -> list[tuple[str | None, list[int]]]:
    if name := rows.columns.returning_customer:
        times = rows.timed([list(range(len(rows.table)))])
        visits = visits_of(rows.table.columns[name], times)
        if len(visits) < len(rows.table):
            rows.warnings.append(
                _(
                    "No column holds a chat id, so rows with the same “{column}” that follow "
                    "each other closely are one chat."
                ).format(column=name)
            )
        return [(None, visit) for visit in visits]
    ids = first_ids(rows.ids() or [""] * len(rows.table), rows.columns)
    # A log leaves the id out when a turn had no session; a person, when the dialog goes on.
    if not is_log and rows.table.header_row is not None:
        ids = filled_down(ids)
    groups = grouped(dialog_id or row for row, dialog_id in enumerate(ids))
    return [(key if isinstance(key, str) else None, group) for key, group in groups.items()]
