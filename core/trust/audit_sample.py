"""Which chats an audit draws, and the chance that each had."""

import numpy as np

from core.domain.audits import Draw
from core.store.arrays import Numbers

# Failures may be rare, yet the audit must see some. A larger share would leave too few of the
# other chats, where the missed failures hide, and widen the range of the true rate.
_LEAST_SHARE = 0.25


def draw_sample(strata: dict[bool, Numbers], size: int, chance: np.random.Generator) -> list[Draw]:
    """At random within each stratum, then shuffled: the order tells nothing of the verdicts."""
    failing, others = len(strata[True]), len(strata[False])
    size = min(size, failing + others)
    share = np.clip(failing / max(failing + others, 1), _LEAST_SHARE, 1 - _LEAST_SHARE)
    with_failure = int(np.clip(round(size * share), size - others, failing))
    draws = [
        Draw(dialog_number=number, has_failure=stratum, chance=count / len(strata[stratum]))
        for stratum, count in ((True, with_failure), (False, size - with_failure))
        for number in chance.choice(strata[stratum], count, replace=False).tolist()
    ]
    return [draws[place] for place in chance.permutation(size)]
