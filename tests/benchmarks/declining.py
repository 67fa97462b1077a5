"""How many questions the built-in judge declines, of those beyond it and of the others.

    python -m tests.benchmarks.declining FILE...

Each file lists questions under `beyond` and `within`, as those in tests/judges/builtin/ do.
"""

import sys
from pathlib import Path

import yaml

from core.domain.checklists import Wording
from core.domain.declining import why_declined


def sorted_wrongly(path):
    """For `beyond` and for `within`: the questions on the wrong side, and how many there are."""
    sides = yaml.safe_load(path.read_text(encoding="utf-8"))
    return {
        side: ([q for q in questions if _is_declined(q) != (side == "beyond")], len(questions))
        for side, questions in sides.items()
    }


def _is_declined(question):
    return why_declined("builtin", Wording(question=question)) is not None


if __name__ == "__main__":
    for name in sys.argv[1:]:
        for side, (wrong, count) in sorted_wrongly(Path(name)).items():
            print(f"{name}, {side}: {count - len(wrong)} of {count} right", *wrong, sep="\n  ")
