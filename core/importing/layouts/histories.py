"""Logs of model calls send the conversation so far with every turn. This finds what is new."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from core.domain.dialogs import Role
from core.importing.drafts import Line


def new_lines(known: Sequence[Line], history: list[Line], *, is_question: bool) -> list[Line]:
    """Aligns by the customer's words, since old replies are often shortened or left out."""
    if not known:
        return history
    prompts = list(takewhile(lambda line: line.voice.role is Role.SYSTEM, history))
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
    return [place for place, line in enumerate(lines) if line.voice.role is Role.CUSTOMER]


def _unheard(rest: list[Line], replies: Sequence[Line]) -> list[Line]:
    """What follows the last known question, without the replies to it that are known already."""
    repeated = list(takewhile(lambda line: line.voice.role is not Role.CUSTOMER, rest))
    heard = Counter(line.voice.role for line in replies)
    kept = []
    for line in repeated:
        heard[line.voice.role] -= 1
        if heard[line.voice.role] < 0:
            kept.append(line)
    return kept + rest[len(repeated) :]
