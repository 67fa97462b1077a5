"""What the customer never saw: abandoned branches, inner steps of a trace, a model's reasoning."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import groupby, takewhile

from core.domain.dialogs import Role
from core.importing import words
from core.importing.layouts.columns import Columns
from core.importing.layouts.drafts import DialogDraft, Rows, grouped
from core.importing.layouts.speakers import Speaker
from core.importing.mapping import Meaning
from core.translations import _, formats

_LATEST_RETRY_SECONDS = 30 * 60
_REASONING = re.compile(r"<(think|thinking|thought|reasoning)>.*?</\1>\s*(?=\S)", re.DOTALL)


class Branches:
    """An edited question or a regenerated answer starts a new branch of a chat with a bot."""

    def __init__(self, rows: Rows, speakers: Sequence[Speaker]) -> None:
        columns = rows.columns
        self._speakers = speakers
        # "In reply to" points at an earlier message of a chat in which all of them were seen.
        is_tree = any(columns.rank(name, "parent") == 0 for name in columns.of(Meaning.REPLY_TO))
        self._parents = rows.ids(Meaning.REPLY_TO) if is_tree else None
        self._ids = rows.ids(Meaning.MESSAGE_ID) if is_tree else None
        self._current = _column(columns, "current_message") if is_tree else None

    def seen(self, group: list[int]) -> list[int]:
        """The rows from the root to the current message, or else to the latest."""
        ids, parents = self._ids, self._parents
        if not ids or not parents or not all(ids[row] for row in group):
            return group
        parent_of = {ids[row]: parents[row] for row in group}
        leaf = self._current[group[0]] if self._current else ""
        if leaf not in parent_of:
            # An edited first question has the same missing parent as the one that it replaced.
            tops = [parent for parent in parent_of.values() if parent not in parent_of]
            is_one_tree = len(tops) == 1 or (len(set(tops)) == 1 and len(tops[0]) > 8)
            roles = {self._speakers[row].role for row in group}
            if not is_one_tree or not roles <= {Role.CUSTOMER, Role.BOT, Role.SYSTEM}:
                return group
            answered = set(parent_of.values())
            leaf = next((ids[row] for row in reversed(group) if ids[row] not in answered), "")
        path: dict[str, int] = {}
        while leaf in parent_of and leaf not in path:
            path[leaf], leaf = -len(path), parent_of[leaf]
        seen = (row for row in group if ids[row] in path)
        return sorted(seen, key=lambda row: path[ids[row]]) or group


class Retries:
    """Rows that a flag marks as no longer in force, where another row has taken their place.

    The same flag may say that a session is closed or a user has left, and then replaces nothing.
    """

    def __init__(self, rows: Rows, times: Sequence[datetime | None]) -> None:
        columns = rows.columns
        flags = [
            [not words.is_nothing(cell) and words.flag(cell) is False for cell in cells]
            for name, cells in columns.table.columns.items()
            if words.is_heading(name.rpartition(".")[2], "kept_message") and columns.is_flag(name)
        ]
        # A message's own columns come after its chat's.
        self._is_off = flags[-1] if flags else None
        self._times = times

    def kept_messages(self, group: list[int], speakers: Sequence[Speaker]) -> list[int]:
        if not self._is_off or any(speakers[row].role in (Role.AGENT, None) for row in group):
            return group
        spoken = (row for row in group if speakers[row].role is not Role.SYSTEM)
        runs = [list(run) for _is_off, run in groupby(spoken, self._is_off.__getitem__)]
        replaced = set()
        for before, run, after in zip([None, *runs], runs, [*runs[1:], None], strict=False):
            roles = [speakers[row].role for row in run]
            if not self._is_off[run[0]]:
                continue
            # Further tries at a reply that is kept, and what the next message has replaced.
            tries = len(list(takewhile(lambda role: role is Role.BOT, roles)))
            if before and speakers[before[-1]].role is Role.BOT:
                replaced.update(run[:tries])
            if after and speakers[after[0]].role in roles and self._is_soon(run[-1], after[0]):
                replaced.update(run[roles.index(speakers[after[0]].role) :])
        return [row for row in group if row not in replaced]

    def kept_exchanges(self, group: list[int], questions: Sequence[str]) -> list[int]:
        if not (is_off := self._is_off):
            return group
        answered = {questions[row] for row in group if not is_off[row]} - {""}
        return [row for row in group if not (is_off[row] and questions[row] in answered)]

    def _is_soon(self, row: int, later: int) -> bool:
        one, other = self._times[row], self._times[later]
        return not (one and other) or other.timestamp() - one.timestamp() <= _LATEST_RETRY_SECONDS


def inner_steps(rows: Rows) -> dict[int, int | None]:
    """Each inner step of a trace, with the one row that says what was asked and answered."""
    columns = rows.columns
    traces, kinds = _column(columns, "trace_id"), _column(columns, "step_kind")
    parents = _column(columns, "parent_step") or (traces and _column(columns, "parent"))
    if kinds and not any(map(_step_kind, set(kinds))):
        kinds = None
    if not parents and not (traces and kinds):
        return {}
    blank = [""] * len(rows.table)
    parents, kinds = parents or blank, kinds or blank
    is_inner = [not words.is_nothing(parent) for parent in parents]
    if not traces:
        return {row: None for row, inner in enumerate(is_inner) if inner}
    asked, answered = columns.cells(Meaning.QUESTION), columns.cells(Meaning.ANSWER)
    times = [m.timestamp() if isinstance(m, datetime) else 0 for m in rows.moments(Meaning.TIME)]

    def outermost(steps: list[int]) -> int:
        steps = sorted(steps, key=times.__getitem__)
        spoken = [row for row in steps if _step_kind(kinds[row]) != "tool"]
        whole = [row for row in spoken if (asked or blank)[row] and (answered or blank)[row]]
        roots = [row for row in whole if not is_inner[row]]
        calls = [row for row in whole if _step_kind(kinds[row]) == "model"]
        # With no one root that holds both, the last call to a model gave the answer.
        return next(iter(roots if len(roots) == 1 else calls[-1:] or whole or spoken or steps))

    by_trace = grouped(trace or row for row, trace in enumerate(traces)).values()
    return {
        row: top for steps in by_trace for top in [outermost(steps)] for row in steps if row != top
    }


def _step_kind(cell: str) -> str | None:
    return words.step_kind(cell.rpartition(".")[2])


def _column(columns: Columns, kind: str) -> Sequence[str] | None:
    """Whatever its meaning is, and however deep in a record it stood."""
    fitting = (
        cells
        for name, cells in columns.table.columns.items()
        if words.is_heading(name.rpartition(".")[2], kind) and any(cells)
    )
    return next(fitting, None)


def leave_out_reasoning(drafts: Sequence[DialogDraft], rows: Rows) -> None:
    """A model's raw output has it in most replies. In a few it has leaked, and is to be judged."""
    tagged = (line for draft in drafts for line in draft.lines if line.text[:1] == "<")
    if not (found := [(line, head) for line in tagged if (head := _REASONING.match(line.text))]):
        return
    with_reasoning = Counter(line.speaker for line, _head in found)
    in_all = Counter(line.speaker for draft in drafts for line in draft.lines)
    changed = 0
    for line, head in found:
        speaker = line.speaker
        if speaker.role is not Role.CUSTOMER and with_reasoning[speaker] * 2 > in_all[speaker]:
            line.text = line.text[head.end() :]
            changed += 1
    if changed:
        rows.warnings.append(
            _(
                "A model's reasoning in tags such as <think> was left out; such replies: {count}."
            ).format(count=formats.number(changed))
        )
