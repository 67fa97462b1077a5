"""How often Compare calls a simulated bot better, by the way its retest was picked.

python -m tests.benchmarks.retests [REPEATS]
"""

import os
import sys
import tempfile
from dataclasses import replace

import numpy as np

from core.analysis.rates import Change
from core.domain.verdicts import JudgedUnder
from core.results.comparison import compare
from tests.support.matrices import stored_matrix
from tests.support.stored import criterion, dialog, store_checklist, store_dialogs

QUESTIONS = 200
ROUTES = (
    "failures",
    "one criterion's failures",
    "failures on both sides",
    "mostly failures",
    "a random half",
    "everything",
)


class Retests:
    """Each question has its own chance of failing, 15% on average; each answer is a new draw."""

    def __init__(self, criteria=3):
        version = store_checklist(*(criterion(f"rule_{i}") for i in range(criteria)))
        self.sides = []
        for name in ("Old", "New"):
            chats = [dialog(str(i), f"Question {i}", name) for i in range(QUESTIONS)]
            source = store_dialogs(chats, name)[0].source_id
            self.sides.append(stored_matrix(version, source_ids=(source,)))

    def called_better(self, route, gain, random):
        """`gain` is the share of its failures that the new version is rid of."""
        chances = random.beta(1.5, 8.5, self.sides[0].outcomes.shape)
        old, new = (
            _answered(side, random.random(chances.shape) < chances * kept)
            for side, kept in zip(self.sides, (1, 1 - gain), strict=True)
        )
        failed, chance_allowance = old.outcomes.any(axis=1), random.random(QUESTIONS)
        asked = {
            "one criterion's failures": old.outcomes[:, 0] > 0,
            "mostly failures": failed | (chance_allowance < 0.25),
            "a random half": chance_allowance < 0.5,
            "everything": chance_allowance < 1,
        }.get(route, failed)
        rows = compare(old[asked] if route == "failures on both sides" else old, new[asked]).rows
        return any(row.difference.change is Change.BETTER for row in rows)


def _answered(side, failed):
    outcomes = failed.astype(np.int8)
    judged_under = {0: JudgedUnder("", "", "")}
    return replace(side, outcomes=outcomes, by_judge=outcomes, judged_under=judged_under)


if __name__ == "__main__":
    repeats, random = int([*sys.argv, 1000][1]), np.random.default_rng(0)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["CHATCHECK_HOME"] = home
        retests = Retests()
        print(f"{'Asked again':28}Unchanged bot  Half the failures gone")
        for route in ROUTES:
            same, better = (
                np.mean([retests.called_better(route, gain, random) for _ in range(repeats)])
                for gain in (0, 0.5)
            )
            print(f"{route:28}{same:<15.1%}{better:.1%}")
