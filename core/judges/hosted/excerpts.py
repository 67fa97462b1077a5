"""Shortens a reference that is too long for the judge to the passages that bear on a dialog."""

import math
from collections.abc import Sequence
from functools import lru_cache

from core.domain.checklists import Reference
from core.judges.passages import PassageIndex, split_passages
from core.judges.tokens import count_tokens

_GAP = "\n[...]\n"


def reference_tokens(reference: Reference) -> int:
    return sum(map(count_tokens, (reference.policy, reference.context, reference.expected_answer)))


def excerpt(reference: Reference, queries: Sequence[str], room: int) -> Reference:
    """The expected answer stays whole; policy and context share the tokens that are left."""
    room -= count_tokens(reference.expected_answer)
    context_room = max(room // 2, room - count_tokens(reference.policy))
    context = _closest_passages(reference.context, queries, context_room)
    policy = _closest_passages(reference.policy, queries, room - count_tokens(context))
    return Reference(policy=policy, context=context, expected_answer=reference.expected_answer)


def _closest_passages(text: str, queries: Sequence[str], room: int) -> str:
    if count_tokens(text) <= room:
        return text
    index = _index_of(text)
    # Every message gets its best passage before any gets a second, so no topic is crowded out.
    best_rank = [math.inf] * len(index.passages)
    for query in queries:
        matches = sorted((-score, at) for at, score in enumerate(index.scores(query)) if score)
        for rank, (_score, place) in enumerate(matches):
            best_rank[place] = min(best_rank[place], rank)
    chosen = []
    for place in sorted(range(len(best_rank)), key=best_rank.__getitem__):
        room -= count_tokens(index.passages[place] + _GAP)
        if room < 0:
            break
        chosen.append(place)
    return _GAP.join(index.passages[place] for place in sorted(chosen))


@lru_cache(maxsize=4)
def _index_of(text: str) -> PassageIndex:
    return PassageIndex(split_passages(text))
