"""Logs of requests to a model, where each row repeats or names the turns before it."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from core.domain.dialogs import Role
from core.importing import words
from core.importing.layouts.columns import Columns
from core.importing.layouts.drafts import DialogDraft, Line
from core.importing.layouts.grouping import roots_and_depths, row_id_column
from core.importing.mapping import Meaning


def first_ids(ids: Sequence[str], columns: Columns) -> Sequence[str]:
    """Where each reply names the one before it, as OpenAI's do, the first names the dialog."""
    links = [name for name in columns.table.columns if words.is_heading(name, "previous_reply")]
    if not links:
        return ids
    known = set(ids)
    previous = [one if one in known else "" for one in columns.table.columns[links[0]]]
    places = roots_and_depths(ids, previous)
    return [places[one][0] for one in ids]


def without_earlier_turns(drafts: Sequence[DialogDraft], columns: Columns) -> list[DialogDraft]:
    """With no id, a row whose history is another row's whole dialog continues that row."""
    name = row_id_column(columns)
    # In a log of requests, a bare “id” is the request's. A test set's cases stay apart.
    is_row_id = (
        name and words.is_heading(name, "bare_id") and not columns.of(Meaning.EXPECTED_ANSWER)
    )
    loose = (d for d in drafts if d.id is None or (is_row_id and len(d.rows) == 1))
    open_ends: dict[tuple[str, ...], list[DialogDraft]] = {}
    continued = set()
    for draft in sorted(loose, key=lambda d: len(d.lines)):
        texts = tuple(line.text for line in draft.lines)
        questions = [n for n, line in enumerate(draft.lines) if line.speaker.role is Role.CUSTOMER]
        if len(questions) > 1 and (waiting := open_ends.get(texts[: questions[-1]])):
            earlier = waiting.pop(0)
            draft.lines[: questions[-1]] = earlier.lines
            draft.step_ids += tuple(filter(None, [*earlier.step_ids, draft.id]))
            draft.id, draft.start = earlier.id, earlier.start
            continued.add(id(earlier))
        open_ends.setdefault(texts, []).append(draft)
    return [draft for draft in drafts if id(draft) not in continued]


def new_lines(known: Sequence[Line], history: list[Line], *, is_question: bool) -> list[Line]:
    """Aligns by the customer's words, since old replies are often shortened or left out."""
    if not known:
        return history
    prompts = list(takewhile(lambda line: line.speaker.role is Role.SYSTEM, history))
    history = history[len(prompts) :]
    said = {line.text for line in known}
    prompts = [line for line in prompts if line.text not in said]
    asked_before, asked = _questions(known), _questions(history)
    before = [known[place].text for place in asked_before]
    now = [history[place].text for place in asked]
    if is_question and len(history) == 1:
        return prompts + history
    # All of the questions are old ones only after a tool call or a second try at a reply.
    fewer = list(range(len(now) - 1, 0, -1))
    is_new_turn = is_question and asked[-1:] == [len(history) - 1]
    for shared in [*fewer, len(now)] if is_new_turn else [len(now), *fewer]:
        if shared and before[-shared:] == now[:shared]:
            rest = history[asked[shared - 1] + 1 :]
            return prompts + _unheard(rest, known[asked_before[-1] + 1 :])
    return prompts + [line for line in history if line.text not in said or line is history[-1]]


def _questions(lines: Sequence[Line]) -> list[int]:
    return [place for place, line in enumerate(lines) if line.speaker.role is Role.CUSTOMER]


def _unheard(rest: list[Line], replies: Sequence[Line]) -> list[Line]:
    """What follows the last known question, without the replies to it that are known already."""
    repeated = list(takewhile(lambda line: line.speaker.role is not Role.CUSTOMER, rest))
    heard = Counter(line.speaker.role for line in replies)
    kept = []
    for line in repeated:
        heard[line.speaker.role] -= 1
        if heard[line.speaker.role] < 0:
            kept.append(line)
    return kept + rest[len(repeated) :]
